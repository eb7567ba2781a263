//! A real cluster has a pod as Pending, and here it fits. The cluster knows more than the input.

use podyard_engine::scheduler::Decision;
use podyard_engine::{Pod, World};
use podyard_model::{GUESSED, Kind, Ref};

use super::{Chain, Finding, FindingKind, Rule, Severity};
use crate::InWords;
use crate::recorded::{self, Comparison, Message};
use crate::words::duration;

pub(super) const RULE: Rule = Rule {
    name: "cluster-disagrees",
    title: "Pending in your cluster",
    severity: Severity::Error,
    spoils_a_fix: false,
    find,
    trace,
    remedy: None,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Root;

fn find(world: &World) -> Vec<Finding> {
    let mut found = Vec::new();
    for pod in world.pods_placed_against_the_record() {
        let summary = match recorded::refusal(pod) {
            Some(theirs) => {
                format!("Pod {} finds room here, but your cluster said: {theirs}", pod.key)
            }
            None => format!(
                "Pod {} is Pending in your cluster, and the input does not show why.",
                pod.key
            ),
        };
        found.push(Finding::of_pod(
            FindingKind::ClusterDisagrees,
            world.cluster(),
            pod,
            0,
            summary,
        ));
    }
    for (pod, fleet) in world.pods_served_against_the_record() {
        let summary = format!(
            "Pod {} has been Pending for {} in your cluster, but here {fleet} adds a node for it.",
            pod.key,
            duration(-pod.created)
        );
        let kind = FindingKind::ClusterDisagrees;
        found.push(Finding::of_pod(kind, world.cluster(), pod, 0, summary));
    }
    found
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let Some(pod) = world.cluster().pod_named(&finding.subject.key) else { return };
    chain.blame(Root);
    if let Some((_, fleet)) = world.pods_served_against_the_record().find(|it| it.0.id == pod.id) {
        return tell_of_the_cloud(fleet, chain);
    }
    let Some(theirs) = recorded::refusal(pod) else {
        chain.say(
            "Nothing that was given keeps it off a node, so the cause is among what is missing.",
        );
        let (name, namespace) = (&pod.key.name, &pod.key.namespace);
        if let Some(suspicion) = suspicion(world, pod) {
            chain.say(suspicion);
        }
        chain.say(format!("The events of `kubectl describe pod {name} -n {namespace}` name it."));
        return;
    };
    chain.say("Believe your cluster. By its message, this is how things stood:");
    tell_clauses(theirs, chain);
    chain.say(format!("The nodes that were given do not bear that out. {}", recorded::ALL_GAPS));
}

fn tell_of_the_cloud(fleet: &Ref, chain: &mut Chain) {
    let lead = "Believe your cluster. Nothing that was given stops a new node, so it is likely \
                that the cloud has no such machine, a quota is spent, or new nodes fail to join.";
    chain.say(lead).about([fleet.clone()]);
    let kinds = if fleet.kind == Kind::NodePool { "nodeclaims" } else { "machines -A" };
    chain.say(format!("The pod's events, and `kubectl describe {kinds}`, tell which."));
}

/// What a list of pods alone points to.
fn suspicion(world: &World, pod: &Pod) -> Option<&'static str> {
    let all = world.cluster().pods();
    let schedulers: Vec<_> = all.filter(|it| it.key.name.starts_with("kube-scheduler-")).collect();
    if !schedulers.is_empty() && !schedulers.iter().any(|it| it.is_ready()) {
        Some(
            "No kube-scheduler pod is ready, and without one no pod gets a node. Restore it first.",
        )
    } else if pod.key.name.starts_with("coredns-") {
        Some("In a new cluster, CoreDNS waits until a network plugin makes a node Ready.")
    } else {
        None
    }
}

fn tell_clauses(message: &str, chain: &mut Chain) {
    for sentence in Message::read(message).explained() {
        chain.say(sentence);
    }
}

/// Whether any node is partly made up.
fn rests_on_guesses(world: &World) -> bool {
    world.cluster().objects(Kind::Node).any(|node| !node.annotation(GUESSED).is_empty())
}

/// Opens the causes of an unschedulable pod with the cluster's own message, where that says more
/// than ours, or something else.
pub(super) fn tell_their_side(world: &World, pod: &Pod, decision: &Decision, chain: &mut Chain) {
    let Some(theirs) = recorded::refusal(pod) else { return };
    match recorded::compare(theirs, decision, world.cluster().node_count()) {
        Comparison::Agrees if rests_on_guesses(world) => {
            chain.say(format!("Your cluster said: {theirs}"));
            tell_clauses(theirs, chain);
            chain.say("What the text does not show is supposed, so as to give that message:");
        }
        Comparison::Agrees => {}
        // Its message was of the nodes as they were.
        Comparison::Differs(_) if world.has_edited_nodes() => {}
        Comparison::Differs(gaps) => {
            chain.say(format!("Your cluster said something else, and is to be believed: {theirs}"));
            tell_clauses(theirs, chain);
            let likeliest = gaps.first().map(InWords::in_words).unwrap_or_default();
            chain.say(format!("The input may lack this. {likeliest} With what it has:"));
        }
    }
}

pub(super) fn tell_agreement(world: &World, pod: &Pod, decision: &Decision, chain: &mut Chain) {
    let Some(theirs) = recorded::refusal(pod) else { return };
    let comparison = recorded::compare(theirs, decision, world.cluster().node_count());
    if comparison == Comparison::Agrees && !rests_on_guesses(world) {
        chain.say("Your cluster said the same.");
    }
}
