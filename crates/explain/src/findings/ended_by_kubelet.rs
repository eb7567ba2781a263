//! A kubelet evicted, rejected or preempted pods, and they stay behind as Failed.
//!
//! It is a trouble while the node is still under pressure, or where nothing replaces the pod.
//! Otherwise the pods are only a record, and it is a remark.

use podyard_engine::{Cluster, Containers, Evictor, Node, Phase, Pod, World};
use podyard_model::{Condition, GUESSED, Kind, Millis, Name, Ref, SortedMap};

use super::{Chain, Finding, FindingKind, Rule, Severity, cures, pressure};
use crate::fixes::{Case, Change, Plans, Proposal, Remedy, all_pods_are_placed, cost};
use crate::pods::pods_of;
use crate::words::counted;

pub(super) const RULE: Rule = Rule {
    name: "ended-by-kubelet",
    title: "Ended by a kubelet",
    severity: Severity::Error,
    spoils_a_fix: false,
    find,
    trace,
    remedy: Some(Remedy { propose, is_cured, moves_other_pods: false, cost_if_nothing_runs: 0 }),
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Root {
    Evicted,
    Rejected,
    Preempted,
    NodeShutDown,
}

impl Root {
    /// By the pod's `status.reason`.
    fn of(pod: &Pod) -> Option<Root> {
        if pod.phase != Phase::Failed {
            return None;
        }
        let failure = pod.failure.as_deref()?;
        match failure.reason.as_str() {
            "Evicted" if pod.containers == Containers::Absent => Some(Root::Rejected),
            "Evicted" => Some(Root::Evicted),
            "Preempting" => Some(Root::Preempted),
            "Terminated" | "Shutdown" | "NodeShutdown" => Some(Root::NodeShutDown),
            // The first is the pod's own wish, and the second the node controller's word.
            "DeadlineExceeded" | "NodeLost" => None,
            _ => Some(Root::Rejected),
        }
    }

    fn verb(self) -> &'static str {
        match self {
            Root::Evicted => "evicted",
            Root::Rejected => "rejected",
            Root::Preempted => "preempted",
            Root::NodeShutDown => "stopped",
        }
    }
}

/// The pods of one workload that ended in one way.
#[derive(Clone)]
struct Ended<'a> {
    count: usize,
    /// The last on a node that is still under pressure, or else the last of all.
    shown: &'a Pod,
}

fn node_of<'a>(cluster: &'a Cluster, pod: &Pod) -> Option<&'a Node> {
    pod.node.map(|id| cluster.node(id))
}

fn is_under_pressure(cluster: &Cluster, pod: &Pod) -> bool {
    pod.failure.as_ref().is_some_and(|failure| failure.reason == "Evicted")
        && node_of(cluster, pod).and_then(pressure::on).is_some()
}

/// A pod from a table or a description may have an owner that the text does not show.
fn is_lost_for_good(pod: &Pod) -> bool {
    !pod.has_controller() && pod.annotation(GUESSED).is_null()
}

fn find(world: &World) -> Vec<Finding> {
    let cluster = world.cluster();
    let mut all: SortedMap<(Ref, Root), Ended> = SortedMap::new();
    for pod in cluster.ended_pods().filter(|pod| !pod.is_terminating()) {
        let Some(root) = Root::of(pod) else { continue };
        let key = (cluster.workload_or_pod(pod), root);
        let ended = all.entry(key).or_insert(Ended { count: 0, shown: pod });
        ended.count += 1;
        if is_under_pressure(cluster, pod) || !is_under_pressure(cluster, ended.shown) {
            ended.shown = pod;
        }
    }
    // A storm and a DaemonSet's gap are findings of their own.
    let storms = if all.is_empty() { Vec::new() } else { world.storms() };
    for storm in storms.into_iter().filter(|storm| storm.is_raging()) {
        all.remove(&(storm.owner, Root::Rejected));
    }
    all.retain(|(owner, _), _| owner.kind != Kind::DaemonSet || !world.exists(owner));
    all.iter().map(|((owner, root), ended)| finding(cluster, owner, *root, ended)).collect()
}

fn finding(cluster: &Cluster, owner: &Ref, root: Root, ended: &Ended) -> Finding {
    let pod = ended.shown;
    let node = cluster.node_name_of(pod).map_or("its node", Name::as_str);
    let reason = pod.failure.as_ref().map_or("", |failure| &failure.reason);
    let verb = root.verb();
    let mut summary = if ended.count == 1 {
        format!("The kubelet on {node} {verb} the pod {} ({reason}).", pod.key)
    } else {
        let pods = counted(ended.count, "pod");
        format!("Kubelets {verb} {pods} of {owner}, such as {} on {node} ({reason}).", pod.key.name)
    };
    let is_pressed = is_under_pressure(cluster, pod);
    if is_pressed && let Some(condition) = node_of(cluster, pod).and_then(pressure::on) {
        summary += &format!(" {node} still reports {}.", condition.name());
    }
    if is_lost_for_good(pod) {
        summary += " Nothing replaces it.";
    }
    let since = pod.started.unwrap_or(pod.created);
    let finding = Finding::of_pod(FindingKind::EndedByKubelet, cluster, pod, since, summary);
    if is_pressed || is_lost_for_good(pod) { finding } else { finding.into_remark() }
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let cluster = world.cluster();
    let Some(pod) = cluster.pod_named(&finding.subject.key) else { return };
    let Some(root) = Root::of(pod) else { return };
    chain.blame(root);
    let fate = if is_lost_for_good(pod) {
        "The pod has no controller, so it stays Failed and no other node is tried."
    } else {
        "A failed pod is never started again or moved: its controller makes another. It holds no \
         room, and stays in the list until someone deletes it."
    };
    chain.say(fate).about([pod.reference()]);
    if let Some(failure) = pod.failure.as_deref().filter(|failure| !failure.message.is_empty()) {
        let at = evicted_at(world, pod).unwrap_or(finding.since);
        chain.say(format!("The kubelet said: {}", failure.message.trim_end())).at(at);
    }
    let node = node_of(cluster, pod).filter(|node| node.exists);
    let text = match root {
        Root::Evicted => why_evicted(pod, node.and_then(pressure::on)),
        Root::Rejected => why_rejected(world, pod).into(),
        Root::Preempted => format!(
            "A critical pod came to the node and found no room. The kubelet then stops other pods \
             by their quality of service, and this one's is {}.",
            pod.spec().demand.qos.name()
        ),
        Root::NodeShutDown => {
            "The node was shut down, as happens to a spot machine or in an upgrade.".into()
        }
    };
    chain.say(text).about(node.map(|node| Ref::node(&node.spec.name)));
}

fn evicted_at(world: &World, pod: &Pod) -> Option<Millis> {
    let mut evictions = world.logs().evictions.iter().rev();
    let by_kubelet = |by| matches!(by, Evictor::Kubelet | Evictor::CriticalPod);
    evictions.find(|it| it.pod == pod.key && by_kubelet(it.by)).map(|eviction| eviction.at)
}

fn why_evicted(pod: &Pod, pressure: Option<Condition>) -> String {
    let resource = match pressure {
        Some(Condition::MemoryPressure) => "memory",
        Some(Condition::DiskPressure) => "ephemeral-storage",
        Some(Condition::PIDPressure) => {
            return format!(
                "A kubelet that is short of process IDs evicts the lowest priority first, and \
                 this pod's is {}.",
                pod.priority()
            );
        }
        Some(Condition::NetworkUnavailable) | None => {
            return "A kubelet evicts pods when its node is short of memory or disk, first those \
                that use more than they request. It also evicts a pod that passes its own limit \
                for local storage. No PodDisruptionBudget stops it. Requests that cover what a \
                pod really uses put it last in line, and keep the node from being overfilled."
                .into();
        }
    };
    let mut text = format!(
        "A kubelet that is short of {resource} evicts pods until it has enough, whatever their \
         PodDisruptionBudget says: first those that use more than they request, and of those the \
         lowest priority."
    );
    if !pod.annotation(GUESSED).is_null() {
        return text;
    }
    if pod.spec().demand.requests.get(resource) == 0 {
        text += &format!(" This pod requests no {resource}, so any use is too much.");
    }
    text + &format!(" Its priority is {}.", pod.priority())
}

fn why_rejected(world: &World, pod: &Pod) -> &'static str {
    let was_scheduled = crate::history::last_decision(world, &pod.key).is_some();
    if !pod.recorded.is_null() {
        "A kubelet checks each pod again, as it arrives and after a restart. It rejects one that \
         skipped the scheduler with nodeName, or whose node has changed or filled up meanwhile."
    } else if pod.containers != Containers::Absent {
        "It was running. A kubelet that restarts checks its pods again, and the node no longer \
         suited this one."
    } else if was_scheduled {
        "The scheduler had no objection to the node: only the kubelet refuses this pod."
    } else {
        "It came with a nodeName, so it skipped the scheduler and its checks."
    }
}

fn is_cured(finding: &Finding, start: &World, end: &World) -> bool {
    let is_bare = finding.workload.is_none() && !finding.is_remark();
    cures::is_gone(finding, start, end) && (!is_bare || all_pods_are_placed(finding, start, end))
}

fn propose(case: &Case) -> Vec<Proposal> {
    let cluster = case.world.cluster();
    let Some(pod) = cluster.pod_named(&case.finding.subject.key) else { return Vec::new() };
    let mut failed = pods_of(cluster, case.finding.owner());
    failed.retain(|pod| Root::of(pod).is_some());
    if is_lost_for_good(pod) {
        let title = "create the pod again, and let the scheduler choose its node";
        let anew = Change::of_spec("node name", title, cost::SLIGHT, |spec| {
            spec.remove("nodeName");
        });
        let mut plans = Plans::new(case);
        plans.try_placing_after(pod, anew);
        return plans.into_proposals();
    }
    let mut changes = Vec::new();
    if case.finding.is_remark() {
        let title = "delete the failed pods, which are only a record";
        let delete = cures::delete_pods(&failed);
        changes.extend(delete.map(|it| Change::by_command("tidy", title, cost::SLIGHT, it)));
    } else {
        let nodes = cluster.nodes().filter(|node| pressure::on(node).is_some());
        for node in nodes.filter(|node| failed.iter().any(|pod| pod.node == Some(node.id))) {
            changes.extend(pressure::reliefs(node));
        }
    }
    Vec::from_iter(Proposal::of_commands(&changes))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    const KIND: &str = "ended-by-kubelet";

    #[test]
    fn an_eviction_is_a_trouble_while_the_pressure_lasts_and_then_a_remark() {
        let cluster = nodes(3) + &workload("Deployment", "web", 3, "1", "");
        let on = "{run: pressure node-1 disk on, wait: 60}";
        let player = play(&(story(&format!("steps: [{on}]")) + &cluster));
        assert_eq!(kinds(&player), [KIND]);
        let causes = ["node-1 still reports DiskPressure", "requests no ephemeral-storage"];
        assert_has(&causes_of(&player, KIND), &causes);
        assert_eq!(fix_titles(&player), ["Relieve the disk pressure on node-1"]);

        let player = play(&(story(&format!("steps: [{on}, pressure node-1 disk off]")) + &cluster));
        assert_eq!((kinds(&player), remarks(&player)), (vec![], vec![KIND]));
        assert_has(&fix_titles(&player)[0], &["Delete the failed pods"]);
    }

    #[test]
    fn a_bare_pod_that_is_rejected_is_created_again_where_it_fits() {
        let player = play(&(nodes(1) + &pod("big", "6", "nodeName: node-1")));
        assert_has(&causes_of(&player, KIND), &["OutOfcpu", "Nothing replaces it", "nodeName"]);
        assert_has(&fix_titles(&player)[0], &["Create the pod again", ", and "]);

        let steps = story("steps: [kubectl label node a disk-, kubelet restart a]");
        let picky = pod("picky", "1", "nodeSelector: {disk: ssd}");
        let player = play(&(steps + &node("a", "disk: ssd", "") + &picky));
        assert_has(&causes_of(&player, KIND), &["NodeAffinity", "A kubelet that restarts"]);
        assert_ne!(fix_titles(&player), [""; 0]);
    }

    #[test]
    fn a_dumps_evicted_pod_has_its_message_quoted() {
        let evicted = format!(
            "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: web-x, ownerReferences: \
             [{{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: u, controller: true}}]}}, \
             spec: {}, status: {{phase: Failed, reason: Evicted, message: Low on memory.}}}}",
            pod_spec("1", "nodeName: node-1")
        );
        let player = play(&(nodes(1) + &evicted));
        assert_eq!(remarks(&player), [KIND]);
        assert_has(&causes_of(&player, KIND), &["The kubelet said: Low on memory."]);
    }
}
