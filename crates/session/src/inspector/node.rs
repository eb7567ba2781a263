//! A node: its room, labels, taints and pods, each with the way to change it.

use podyard_engine::{Node, Pod};
use podyard_explain::Finding;
use podyard_explain::pods::status;
use podyard_explain::words::counted;
use podyard_kubectl::quote;
use podyard_model::{Condition, GUESSED, Kind, NodeSpec, Ref, show_amount};
use podyard_picture::{Scene, troubles};
use podyard_view::{Action, Block, Document, FormId, Line, Span, Tone};

use super::{findings, object, scaling};
use crate::doc::{
    ROWS, badge, edit, folded, heading, hint, pod_link, quiet, rest, run, spans, table,
};
use crate::what_if;

pub fn draw(scene: &Scene, node: &Node) -> Document {
    let spec = &node.spec;
    let id = Ref::node(&spec.name);
    let mut document = vec![badges(spec), actions(spec, &id)];
    document.push(what_if::about_node(scene.cluster, &spec.name));
    let own_findings = scene.findings.iter().filter(|it| is_about_a_pod_on(scene, node, it));
    document.extend(findings::summary(own_findings));
    document.extend(findings::about(scene, &id));
    document.extend(findings::fixes(scene, &id));
    if !scene.findings.iter().any(|finding| finding.is_about(&id)) {
        document.extend(scaling::of_node(scene.world, node));
    }
    document.push(room(node));
    if let Some(object) = scene.cluster.object(&id)
        && let Some(guessed) = object.annotation(GUESSED).some_name()
    {
        document.push(hint(format!("Guessed, since the table did not say: {guessed}.")));
    }
    document.extend(object::labels(&id, &spec.labels));
    document.extend([heading("Taints"), taints(spec)]);
    document.extend(pods(scene, node));
    document.push(folded("Make it fail", vec![failures(scene, node)]));
    document
}

fn is_about_a_pod_on(scene: &Scene, node: &Node, finding: &Finding) -> bool {
    let subject = &finding.subject;
    subject.kind == Kind::Pod
        && scene.cluster.pod_named(&subject.key).is_some_and(|pod| pod.node == Some(node.id))
}

fn badges(spec: &NodeSpec) -> Block {
    let mut line = Line::new();
    for trouble in troubles(spec) {
        line.extend(spans![badge(Tone::Bad, &trouble), " "]);
    }
    if spec.is_ready() {
        line.extend(spans![badge(Tone::Good, "Ready"), " "]);
    }
    if spec.unschedulable {
        line.push(badge(Tone::Warning, "Cordoned"));
    }
    Block::Paragraph(line)
}

fn actions(spec: &NodeSpec, id: &Ref) -> Block {
    let name = quote(&spec.name);
    let cordon = if spec.unschedulable {
        run("Uncordon", format!("kubectl uncordon {name}"))
    } else {
        run("Cordon", format!("kubectl cordon {name}"))
    };
    let drain = format!("kubectl drain {name} --ignore-daemonsets --delete-emptydir-data --force");
    let mut actions = vec![cordon, run("Drain", drain)];
    actions.extend(object::actions(id));
    Block::Actions(actions)
}

fn room(node: &Node) -> Block {
    let mut rows = Vec::new();
    for (resource, size) in node.spec.allocatable.iter().take(ROWS) {
        let used = node.requested.get(resource);
        let free = size.saturating_sub(used).max(0);
        let cell = |amount| spans![show_amount(resource, amount)];
        rows.push(vec![spans![resource], cell(used), cell(free), cell(size)]);
    }
    table(&["Resource", "Requested", "Free", "Of"], rows)
}

fn taints(spec: &NodeSpec) -> Block {
    let name = quote(&spec.name);
    let tags = spec.taints.iter().map(|taint| {
        let removal = format!("kubectl taint node {name} {}", quote(&format!("{taint}-")));
        Span::Tag(taint.to_string(), run(format!("Remove the taint {taint}"), removal))
    });
    object::tag_row(tags, edit("Add taint", FormId::Taint(spec.name.to_string())))
}

fn pods(scene: &Scene, node: &Node) -> Document {
    let mut document = vec![heading("Pods")];
    if node.pods.is_empty() {
        document.push(hint("No pod runs here."));
    } else {
        let rows = scene.cluster.resolve(&node.pods).take(ROWS).map(|pod| pod_row(scene, pod));
        document.push(table(&["Pod", "CPU", "Memory"], rows.collect()));
        document.extend(rest(node.pods.len(), ROWS));
    }
    let ended = scene.cluster.ended_pods_on(node.id).count();
    if ended > 0 {
        document.push(hint(format!("{} ended here. Those take no room.", counted(ended, "pod"))));
    }
    document
}

fn pod_row(scene: &Scene, pod: &Pod) -> Vec<Line> {
    let mut name = vec![pod_link(&pod.key)];
    if !pod.is_ready() || pod.is_terminating() {
        name.push(quiet(format!(" {}", status(scene.world, pod))));
    }
    let requests = &pod.spec().demand.requests;
    let cpu = show_amount("cpu", requests.cpu);
    let memory = show_amount("memory", requests.memory);
    vec![name, spans![cpu], spans![memory]]
}

fn failures(scene: &Scene, node: &Node) -> Block {
    let name = quote(&node.spec.name);
    let mut actions = Vec::new();
    if scene.world.kubelet_is_up(node.id) {
        actions.push(run("Stop the kubelet", format!("kubelet stop {name}")));
        actions.push(run("Restart the kubelet", format!("kubelet restart {name}")));
    } else {
        actions.push(run("Start the kubelet", format!("kubelet start {name}")));
    }
    actions.push(switch_pressure(&node.spec, Condition::MemoryPressure, "memory"));
    actions.push(switch_pressure(&node.spec, Condition::DiskPressure, "disk"));
    Block::Actions(actions)
}

fn switch_pressure(spec: &NodeSpec, condition: Condition, resource: &str) -> Action {
    let command = format!("pressure {} {resource}", quote(&spec.name));
    if spec.conditions.contains(&condition) {
        run(format!("End {resource} pressure"), format!("{command} off"))
    } else {
        run(format!("Cause {resource} pressure"), format!("{command} on"))
    }
}
