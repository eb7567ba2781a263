//! A workload: its counters, what holds it up, and its pods.

use podyard_engine::{BudgetStatus, Node, Object, Phase, Pod};
use podyard_explain::pods::Stage;
use podyard_explain::words::counted;
use podyard_explain::workloads::{can_restart, is_batch, live_revisions, readiness};
use podyard_model::{Kind, Name, Order, Ref, SortedMap, ZONE};
use podyard_picture::{Scene, chips};
use podyard_view::{Action, Block, Document, Request, Tone};

use super::pending::why_pending;
use super::{course, findings, object, scaling};
use crate::doc::{
    ROWS, heading, link, node_link, para, pod_link, quiet, request, rest, run, spans, stat,
    subject, table, target, titled,
};
use crate::panels::daemon_sets;
use crate::what_if;

const PODS_SHOWN: usize = 20;
const ENDED_SHOWN: usize = 3;

pub fn draw<'a>(scene: &Scene<'a>, workload: &'a Object) -> Document {
    let id = &workload.id;
    let pods: Vec<&Pod> = scene.pods_of(id).collect();
    let mut document = vec![counters(scene, workload, &pods), actions(workload)];
    document.extend(what_if::about_workload(workload));
    document.extend(course::of_workload(scene.world, id));
    document.extend(findings::about(scene, id));
    if let Some(waiting) = scene.pod_in_question() {
        document.push(Block::Paragraph(spans!["Why ", pod_link(&waiting.key), " is pending:"]));
        document.extend(scaling::prospect(scene.world, waiting));
        document.push(why_pending(scene, waiting));
    }
    document.extend(findings::fixes(scene, id));
    document.extend(scaling::of_workload(scene, id));
    if id.kind == Kind::DaemonSet {
        document.push(heading("Nodes"));
        document.extend(daemon_sets::nodes(scene, id));
    } else if !pods.is_empty() {
        document.extend(revisions(scene, id));
        document.extend(zones(scene, &pods));
        document.extend(budgets(scene, &pods));
        document.extend(pod_table(scene, pods));
    }
    if let Some(workload) = workload.workload() {
        document.push(heading("What its pods ask for"));
        document.push(object::demands(&workload.template.spec, &id.key));
    }
    document
}

fn counters(scene: &Scene, workload: &Object, pods: &[&Pod]) -> Block {
    if workload.id.kind == Kind::DaemonSet {
        return daemon_sets::counters(scene, &workload.id);
    }
    let count = |stage| pods.iter().filter(|pod| Stage::of(pod) == stage).count() as i64;
    // As kubectl has it, a pod is Pending until its containers have started.
    let pending = pods.iter().filter(|pod| pod.phase == Phase::Pending && pod.is_active()).count();
    let readiness = readiness(scene.world, workload);
    let aim = if is_batch(workload.id.kind) {
        stat("Succeeded", count(Stage::Succeeded), Tone::Good)
    } else {
        stat("Wanted", readiness.wanted, Tone::Plain)
    };
    Block::Stats(vec![
        aim,
        stat("Ready", readiness.ready, Tone::Good),
        stat("Pending", pending as i64, Tone::Warning),
        stat("Failed", count(Stage::Failed), Tone::Bad),
    ])
}

fn actions(workload: &Object) -> Block {
    let id = &workload.id;
    let mut actions = scaling(workload);
    if can_restart(id.kind) {
        actions.push(run("Restart", format!("kubectl rollout restart {}", target(id))));
    }
    actions.extend(object::actions(id));
    Block::Actions(actions)
}

/// Buttons for one replica fewer and one more, for the kinds that scale.
pub fn scaling(workload: &Object) -> Vec<Action> {
    let id = &workload.id;
    if !id.kind.is_scalable() {
        return Vec::new();
    }
    let button = |label: &str, count: i64| {
        let by = count - workload.replicas();
        let scale = Request::Scale { workload: subject(id), by };
        let scale = request(label, scale);
        titled(scale, format!("Scale {} to {count}", id.key.name))
    };
    let replicas = workload.replicas();
    let mut buttons = Vec::new();
    if replicas > 0 {
        buttons.push(button("−", replicas - 1));
    }
    buttons.push(button("+", replicas + 1));
    buttons
}

/// During a rollout, how the pods are split between the old and the new.
fn revisions(scene: &Scene, id: &Ref) -> Document {
    let sets = live_revisions(scene.cluster, id);
    if sets.len() < 2 {
        return Document::new();
    }
    let rows = sets.iter().map(|set| {
        let ready = scene.cluster.family(&set.id).ready;
        (vec![link(&set.id)], spans![format!("{ready} of {} ready", set.replicas())])
    });
    vec![
        heading("Rollout"),
        para("Its pods are split between versions, oldest first."),
        Block::Rows(rows.collect()),
    ]
}

/// Every zone is listed, since one that has none of the pods is the news.
fn zones(scene: &Scene, pods: &[&Pod]) -> Document {
    let zone_of = |node: &Node| node.spec.labels.get(ZONE).cloned();
    let mut counts: SortedMap<Name, usize> =
        scene.cluster.nodes().filter_map(zone_of).map(|zone| (zone, 0)).collect();
    if counts.len() < 2 {
        return Document::new();
    }
    for node in pods.iter().filter(|pod| pod.is_active()).filter_map(|pod| pod.node) {
        if let Some(zone) = zone_of(scene.cluster.node(node)) {
            *counts.entry(zone).or_default() += 1;
        }
    }
    let rows = counts
        .iter()
        .take(ROWS)
        .map(|(zone, pods)| (spans![zone.to_string()], spans![counted(pods, "pod")]));
    let mut document = vec![heading("Zones"), Block::Rows(rows.collect())];
    document.extend(rest(counts.len(), ROWS));
    document
}

fn budgets(scene: &Scene, pods: &[&Pod]) -> Document {
    let Some(pod) = pods.iter().find(|pod| pod.is_active()) else { return Document::new() };
    let mut rows = Vec::new();
    for (budget, _) in scene.cluster.budgets_of(pod).take(ROWS) {
        let BudgetStatus { desired, allowed, .. } = scene.cluster.budget_status(budget);
        rows.push((vec![link(&budget.id)], spans![format!("needs {desired}, {allowed} to spare")]));
    }
    if rows.is_empty() { Document::new() } else { vec![heading("Budget"), Block::Rows(rows)] }
}

/// Those that are not ready come first, and those that have ended last.
fn pod_table(scene: &Scene, mut pods: Vec<&Pod>) -> Document {
    pods.order_by_key(|pod| (pod.has_ended(), pod.is_ready()));
    let live = pods.partition_point(|pod| !pod.has_ended());
    let shown = PODS_SHOWN.min(live + ENDED_SHOWN);
    let rows = pods.iter().take(shown).map(|pod| {
        let node = scene.cluster.node_name_of(pod).map_or(quiet("none"), |node| node_link(node));
        vec![vec![pod_link(&pod.key)], vec![node], vec![chips::status_badge(scene, pod)]]
    });
    let mut document = vec![heading("Pods"), table(&["Pod", "Node", "Status"], rows.collect())];
    document.extend(rest(pods.len(), shown));
    document
}
