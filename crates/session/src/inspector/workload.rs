//! A workload: its counters, what holds it up, and its pods.

use podyard_engine::{Object, Pod};
use podyard_model::{Kind, Order, Ref};
use podyard_view::{Action, Block, Document, PodState, Tone};

use super::demands::demands;
use super::pending::why_pending;
use super::{findings, object};
use crate::doc::{
    badge, heading, node_link, para, pod_link, quiet, rest, run, spans, stat, table, target, titled,
};
use crate::panels::daemon_sets;
use crate::picture::chips;
use crate::scene::Scene;

const PODS_SHOWN: usize = 20;
const ENDED_SHOWN: usize = 3;

/// Buttons for one replica fewer and one more, for the kinds that scale.
pub fn scaling(object: &Object) -> Vec<Action> {
    let (id, replicas) = (&object.id, object.replicas());
    if matches!(id.kind, Kind::DaemonSet | Kind::Job | Kind::CronJob) {
        return Vec::new();
    }
    let button = |label, count: i64| {
        let scale = run(label, format!("kubectl scale {} --replicas={count}", target(id)));
        titled(scale, format!("Scale {} to {count}", id.key.name))
    };
    (replicas > 0)
        .then(|| button("−", replicas - 1))
        .into_iter()
        .chain([button("+", replicas + 1)])
        .collect()
}

/// How many pods are ready, and how many are wanted.
pub fn readiness(scene: &Scene, object: &Object) -> (i64, i64) {
    let owners = || {
        [&object.id].into_iter().chain(scene.cluster.children(&object.id).map(|child| &child.id))
    };
    let families = || owners().map(|owner: &Ref| scene.cluster.family(owner));
    let wanted = match object.id.kind {
        Kind::DaemonSet => scene.world.daemon_counts(&object.id).desired,
        Kind::Job | Kind::CronJob => families().map(|family| family.size()).sum(),
        _ => object.replicas(),
    };
    (families().map(|family| family.ready).sum(), wanted)
}

pub fn explain<'a>(scene: &Scene<'a>, object: &'a Object) -> Document {
    let id = &object.id;
    let mut pods: Vec<&Pod> = scene.pods_of(id).collect();
    let count = |state| pods.iter().filter(|pod| chips::state(pod) == state).count() as i64;
    let (ready, wanted) = readiness(scene, object);
    let mut document = vec![match id.kind {
        Kind::DaemonSet => daemon_sets::counters(scene, id),
        _ => Block::Stats(vec![
            match id.kind {
                Kind::Job | Kind::CronJob => {
                    stat("Succeeded", count(PodState::Succeeded), Tone::Good)
                }
                _ => stat("Wanted", wanted, Tone::Plain),
            },
            stat("Ready", ready, Tone::Good),
            stat("Pending", count(PodState::Pending), Tone::Warning),
            stat("Failed", count(PodState::Failed), Tone::Bad),
        ]),
    }];
    let rolls = matches!(id.kind, Kind::Deployment | Kind::DaemonSet | Kind::StatefulSet);
    let restart = rolls.then(|| run("Restart", format!("kubectl rollout restart {}", target(id))));
    document.push(Block::Actions(
        [scaling(object), restart.into_iter().collect(), object::actions(id)].concat(),
    ));
    document.extend(findings::about(scene, id));
    if let Some(waiting) = scene.pod_in_question() {
        document.push(Block::Paragraph(spans!["Why ", pod_link(&waiting.key), " is pending:"]));
        document.extend(why_pending(scene, waiting));
    }
    document.extend(findings::fixes(scene, id));
    if id.kind == Kind::DaemonSet {
        document.push(heading("Nodes"));
        document.extend(daemon_sets::nodes(scene, id));
    } else if !pods.is_empty() {
        document.extend(revisions(scene, id));
        pods.order_by_key(|pod| (pod.has_ended(), pod.is_ready()));
        let shown = PODS_SHOWN.min(pods.partition_point(|pod| !pod.has_ended()) + ENDED_SHOWN);
        let rows = pods.iter().take(shown).map(|pod| {
            let node =
                scene.cluster.node_name_of(pod).map_or(quiet("none"), |node| node_link(node));
            vec![
                vec![pod_link(&pod.key)],
                vec![node],
                vec![badge(chips::tone(pod), &chips::status(scene, pod))],
            ]
        });
        document.extend([heading("Pods"), table(&["Pod", "Node", "Status"], rows.collect())]);
        document.extend(rest(pods.len(), shown));
    }
    if let Some(workload) = object.workload() {
        document
            .extend([heading("What its pods ask for"), demands(&workload.template.spec, &id.key)]);
    }
    document
}

/// During a rollout, how the pods are split between the old and the new.
fn revisions(scene: &Scene, id: &Ref) -> Document {
    let sets = scene
        .cluster
        .children(id)
        .filter(|child| child.id.kind != Kind::Job && child.replicas() > 0);
    let mut sets: Vec<&Object> = sets.map(|child| &**child).collect();
    if sets.len() < 2 {
        return Document::new();
    }
    sets.order_by_key(|set| set.serial);
    let rows = sets.iter().map(|set| {
        let ready = scene.cluster.family(&set.id).ready;
        (vec![crate::doc::link(&set.id)], spans![format!("{ready} of {} ready", set.replicas())])
    });
    vec![
        heading("Rollout"),
        para("Its pods are split between versions, oldest first."),
        Block::Rows(rows.collect()),
    ]
}
