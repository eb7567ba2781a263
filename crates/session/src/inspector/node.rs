//! A node: its room, labels, taints and pods, each with the way to change it.

use podyard_engine::Node;
use podyard_kubectl::quote;
use podyard_model::{Condition, Kind, Ref, show_amount};
use podyard_view::{Block, Document, FormId, Line, Span, Tone};

use super::{findings, object};
use crate::doc::{
    ROWS, badge, counted, edit, folded, heading, hint, pod_link, quiet, rest, run, spans, table,
};
use crate::picture::{chips, troubles};
use crate::scene::Scene;

pub fn explain(scene: &Scene, node: &Node) -> Document {
    let spec = &node.spec;
    let (id, name) = (Ref::new(Kind::Node, "", &spec.name), quote(&spec.name));
    let mut standing: Line =
        troubles(spec).iter().flat_map(|trouble| spans![badge(Tone::Bad, trouble), " "]).collect();
    if spec.is_ready() {
        standing.extend(spans![badge(Tone::Good, "Ready"), " "]);
    }
    standing.extend(spec.unschedulable.then(|| badge(Tone::Warning, "Cordoned")));
    let cordon = match spec.unschedulable {
        true => run("Uncordon", format!("kubectl uncordon {name}")),
        false => run("Cordon", format!("kubectl cordon {name}")),
    };
    let drain = run(
        "Drain",
        format!("kubectl drain {name} --ignore-daemonsets --delete-emptydir-data --force"),
    );
    let mut document = vec![
        Block::Paragraph(standing),
        Block::Actions([vec![cordon, drain], object::actions(&id)].concat()),
    ];
    document.extend(findings::summary(scene, &|finding| {
        let pod = scene
            .cluster
            .pod_named(&finding.subject.key)
            .filter(|_| finding.subject.kind == Kind::Pod);
        pod.is_some_and(|pod| pod.node == Some(node.id))
    }));
    document.push(room(node));
    let guessed = scene
        .cluster
        .object(&id)
        .and_then(|object| object.annotation(podyard_model::GUESSED).some_name());
    document.extend(
        guessed.map(|guessed| hint(format!("Guessed, since the table did not say: {guessed}."))),
    );
    document.extend(object::labels(&id, &spec.labels));
    document.push(heading("Taints"));
    let tags = spec.taints.iter().map(|taint| {
        let removal = format!("kubectl taint node {name} {}", quote(&format!("{taint}-")));
        Span::Tag(taint.to_string(), run(format!("Remove the taint {taint}"), removal))
    });
    let add = Span::Button(edit("Add taint", FormId::Taint(spec.name.to_string())));
    document.push(Block::Paragraph(tags.chain([add]).flat_map(|tag| spans![tag, " "]).collect()));
    document.extend(pods(scene, node));
    document.push(folded("Make it fail", vec![failures(scene, node, &name)]));
    document
}

fn room(node: &Node) -> Block {
    let rows = node.spec.allocatable.iter().take(ROWS).map(|(resource, size)| {
        let used = node.requested.get(resource);
        let amounts = [used, size.saturating_sub(used).max(0), size]
            .map(|amount| spans![show_amount(resource, amount)]);
        [spans![resource]].into_iter().chain(amounts).collect()
    });
    table(&["Resource", "Requested", "Free", "Of"], rows.collect())
}

fn pods(scene: &Scene, node: &Node) -> Document {
    let mut document = vec![heading("Pods")];
    let rows = scene.cluster.resolve(&node.pods).take(ROWS).map(|pod| {
        let requests = &pod.spec().demand.requests;
        let mut name = vec![pod_link(&pod.key)];
        name.extend(
            (!pod.is_ready() || pod.is_terminating())
                .then(|| quiet(format!(" {}", chips::status(scene, pod)))),
        );
        vec![
            name,
            spans![show_amount("cpu", requests.cpu)],
            spans![show_amount("memory", requests.memory)],
        ]
    });
    document.push(if node.pods.is_empty() {
        hint("No pod runs here.")
    } else {
        table(&["Pod", "CPU", "Memory"], rows.collect())
    });
    document.extend(rest(node.pods.len(), ROWS));
    let ended = scene.cluster.ended_pods_on(node.id).count();
    document.extend(
        (ended > 0)
            .then(|| hint(format!("{} ended here. Those take no room.", counted(ended, "pod")))),
    );
    document
}

fn failures(scene: &Scene, node: &Node, name: &str) -> Block {
    let kubelet = |label, verb| run(label, format!("kubelet {verb} {name}"));
    let mut actions = match scene.world.kubelet_is_up(node.id) {
        true => {
            vec![kubelet("Stop the kubelet", "stop"), kubelet("Restart the kubelet", "restart")]
        }
        false => vec![kubelet("Start the kubelet", "start")],
    };
    for (condition, word) in
        [(Condition::MemoryPressure, "memory"), (Condition::DiskPressure, "disk")]
    {
        let (verb, state) = if node.spec.conditions.contains(&condition) {
            ("End", "off")
        } else {
            ("Cause", "on")
        };
        actions.push(run(
            format!("{verb} {word} pressure"),
            format!("pressure {name} {word} {state}"),
        ));
    }
    Block::Actions(actions)
}
