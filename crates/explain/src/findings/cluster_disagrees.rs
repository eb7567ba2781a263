//! A real cluster has a pod as Pending, and here it fits. The cluster knows more than the input.

use podyard_engine::scheduler::Decision;
use podyard_engine::{Pod, World};
use podyard_model::{GUESSED, Kind};

use super::{Chain, Finding, FindingKind, Rule, Severity};
use crate::InWords;
use crate::recorded::{self, Comparison, Message};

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
    found
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let Some(pod) = world.cluster().pod_named(&finding.subject.key) else { return };
    chain.blame(Root);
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
