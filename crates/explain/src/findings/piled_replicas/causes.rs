//! Why the replicas came to one node.

use podyard_engine::scheduler::{Decision, Verdict};
use podyard_engine::{Cluster, Pod, World};
use podyard_model::{GUESSED, Kind, Name, Ref};

use super::{Pile, Root};
use crate::InWords;
use crate::findings::flock::{Flock, joined_after};
use crate::findings::{Chain, Finding};
use crate::history::last_decision;
use crate::words::listed;

const SHOWN_NODES: usize = 3;

pub(super) fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let cluster = world.cluster();
    let Some(pile) = Flock::of(world, finding).and_then(|flock| Pile::of(cluster, flock)) else {
        return;
    };
    let on_pile = pile.flock.pods.iter().filter(|pod| pod.node == Some(pile.node.id));
    let Some(pod) = on_pile.max_by_key(|pod| pod.bound) else { return };
    chain
        .say("The scheduler places each pod once, by itself, and never moves one to even them out.")
        .about([pod.reference()])
        .at(finding.since);
    if tell_lack_of_choice(world, &pile, pod, chain) {
        return;
    }
    if let Some(decision) = last_decision(world, &pod.key) {
        tell_scores(decision, chain);
    }
    if !pod.annotation(GUESSED).is_null() {
        chain.say(
            "The text does not show the pods' rules. Without a topology spread constraint over \
             kubernetes.io/hostname, or an anti-affinity, the node with the least requested of it \
             tends to win, above all for pods that request nothing.",
        );
        return;
    }
    if pod.spec().pod_terms.iter().any(|term| !term.repels) {
        chain.say("Their preferred pod affinity draws each of them to the same neighbours.");
    }
    tell_own_rules(cluster, pod, chain);
    let requests = &pod.spec().demand.requests;
    if requests.cpu == 0 && requests.memory == 0 {
        chain.blame(Root::NoRequests);
        chain.say(
            "The pods request no CPU or memory. The scheduler goes by requests, never by real \
             use, so their node hardly looks fuller for having them.",
        );
    }
}

/// Says so if the other nodes could not have had the pods.
fn tell_lack_of_choice(world: &World, pile: &Pile, pod: &Pod, chain: &mut Chain) -> bool {
    let cluster = world.cluster();
    let others = || pile.other_nodes(cluster);
    let names = listed(others().map(|node| &node.spec.name));
    if others().all(|node| joined_after(cluster, node, pod.bound)) {
        chain.blame(Root::NodesCameLater);
        chain.say(format!("{names} joined the cluster only after the pods were placed."));
        return true;
    }
    let mut another = pod.clone();
    another.node = None;
    let forecast = world.explain(&another);
    if let Some(forecast) = forecast.filter(|it| !has_other_choice(it, &pile.node.spec.name)) {
        chain.blame(Root::OnlyOneFits);
        chain.say("No other node can take such a pod.");
        tell_refusals(&forecast, pile, cluster, chain);
        return true;
    }
    if let Some(decision) = last_decision(world, &pod.key).filter(|it| it.feasible == 1) {
        chain.blame(Root::OthersWereClosed);
        chain.say("When they were placed, no other node could take them.").at(decision.at);
        tell_refusals(decision, pile, cluster, chain);
        return true;
    }
    false
}

fn has_other_choice(decision: &Decision, node: &Name) -> bool {
    let mut others = decision.nodes.iter().filter(|entry| entry.node != *node);
    others.any(|entry| !matches!(entry.verdict, Verdict::Rejected(_)))
}

fn tell_refusals(decision: &Decision, pile: &Pile, cluster: &Cluster, chain: &mut Chain) {
    for node in pile.other_nodes(cluster).take(SHOWN_NODES) {
        let name = &node.spec.name;
        if let Some(entry) = decision.nodes.iter().find(|entry| entry.node == *name)
            && let Verdict::Rejected(failures) = &entry.verdict
            && let Some(reason) = failures.iter().flat_map(|failure| &failure.reasons).next()
        {
            chain.say(format!("{name}: {}", reason.in_words())).about([Ref::node(name)]);
        }
    }
}

/// Names the plugin that did the most to put the chosen node ahead of the next.
fn tell_scores(decision: &Decision, chain: &mut Chain) -> Option<()> {
    let scored = decision.nodes.iter().filter_map(|entry| match &entry.verdict {
        Verdict::Feasible(scores) => Some((&entry.node, scores)),
        Verdict::Skipped | Verdict::Rejected(_) => None,
    });
    let total = |scores: &[i64]| scores.iter().sum::<i64>();
    let is_chosen = |node: &Name| decision.node.as_ref() == Some(node);
    let (winner, best) = scored.clone().find(|(node, _)| is_chosen(node))?;
    let others = scored.filter(|(node, _)| !is_chosen(node));
    let (rival, next) = others.max_by_key(|(_, scores)| total(scores))?;
    let leads = decision.scorers.iter().zip(best.iter().zip(next));
    let ((plugin, _), _) = leads.max_by_key(|(_, (ours, theirs))| *ours - *theirs)?;
    let text = if total(best) == total(next) {
        let picker = if decision.ties_go_by_order { "their order" } else { "chance" };
        format!("For the last of them, {winner} tied with {rival}, and {picker} decided.")
    } else {
        format!(
            "For the last of them, {winner} still scored {} against {} for {rival}, mostly by {}.",
            total(best),
            total(next),
            plugin.name()
        )
    };
    chain.say(text).at(decision.at);
    Some(())
}

/// What the pods' rules do, or fail to do, to keep them apart.
fn tell_own_rules(cluster: &Cluster, pod: &Pod, chain: &mut Chain) {
    let spec = pod.spec();
    let repelling = spec.pod_terms.iter().filter(|term| term.repels);
    let of_terms = repelling.map(|term| (&term.topology_key, &term.selector, term.is_required()));
    let of_spread = spec.spread.iter().map(|it| (&it.topology_key, &it.selector, it.is_hard));
    let rules: Vec<_> = of_terms.chain(of_spread).collect();
    for (key, selector, is_hard) in &rules {
        if !cluster.nodes().any(|node| node.spec.labels.has(key)) {
            chain.blame(Root::KeyMissing);
            chain.say(format!(
                "Their rule's topologyKey is {key}, and no node has that label, so it does nothing."
            ));
        } else if !selector.matches(pod.labels()) {
            chain.say(format!(
                "Their rule over {key} selects other pods than these, so it does not part them."
            ));
        } else if !is_hard {
            chain.blame(Root::SoftRule);
            chain.say(format!(
                "Their rule over {key} is only a preference, which other scores can outweigh."
            ));
        }
    }
    if !rules.is_empty() {
        return;
    }
    let spreaders = [Kind::ReplicaSet, Kind::ReplicationController, Kind::StatefulSet];
    if pod.owner.as_ref().is_some_and(|owner| spreaders.contains(&owner.kind)) {
        chain.blame(Root::SoftRule);
        chain.say(
            "They have no rule of their own to keep them apart. The scheduler's built-in spreading \
             is only a preference, which other scores can outweigh.",
        );
    } else {
        chain.blame(Root::NoOwner);
        chain.say(
            "They have no owner to be spread by: the scheduler's built-in spreading knows only \
             the pods of a ReplicaSet, a StatefulSet or a Service.",
        );
    }
}
