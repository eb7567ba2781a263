//! A pod fits no node, and the node autoscalers bring none for it.

use std::mem::{Discriminant, discriminant};

use podyard_engine::autoscalers::{Growth, PoolRefusal, Prospect};
use podyard_engine::{Pod, World};

use super::{Chain, Finding, FindingKind, Rule, Severity, unschedulable};
use crate::fixes::{Remedy, all_pods_are_placed};
use crate::gist::Gist;
use crate::pods::is_unschedulable;
use crate::scaling::growth;

pub(super) const RULE: Rule = Rule {
    name: "scale-up-refused",
    title: "No node will come",
    severity: Severity::Error,
    spoils_a_fix: true,
    find,
    trace: unschedulable::trace,
    remedy: Some(Remedy {
        propose: unschedulable::propose,
        is_cured: all_pods_are_placed,
        moves_other_pods: false,
        cost_if_nothing_runs: 0,
    }),
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Root {
    Misfit(Gist),
    Pool(Discriminant<PoolRefusal>),
    Closed(Discriminant<Growth>),
}

const SHOWN_GROUPS: usize = 8;

fn find(world: &World) -> Vec<Finding> {
    let cluster = world.cluster();
    let waiting = cluster.unscheduled_pods().filter(|pod| is_unschedulable(pod));
    let refused = waiting.filter(|pod| world.is_refused_a_node(pod) && !has_successor(world, pod));
    let findings = refused.map(|pod| {
        let summary = format!("Pod {} fits no node, and no autoscaler adds one for it.", pod.key);
        let since = pod.unplaced.as_ref().map_or(0, |unplaced| unplaced.since);
        Finding::of_pod(FindingKind::ScaleUpRefused, cluster, pod, since, summary)
    });
    findings.collect()
}

/// Whether a later revision of its workload has a node on its way, and so will replace it.
fn has_successor(world: &World, pod: &Pod) -> bool {
    let cluster = world.cluster();
    let Some(owner) = &pod.owner else { return false };
    let others = cluster.children(cluster.top_owner(owner)).filter(|set| set.id != *owner);
    let mut newest = others.filter_map(|set| cluster.pod(*cluster.family(&set.id).active.last()?));
    newest.any(|other| other.id > pod.id && world.arrival_for(other).is_some())
}

/// Ends the causes of any pod that has no node.
pub(super) fn tell_prospect(world: &World, pod: &Pod, chain: &mut Chain) {
    let Some(prospect) = world.prospect(pod) else { return };
    if let Prospect::Weighed(growths) = &prospect {
        for root in growths.iter().flat_map(|(_, growth)| roots(growth)) {
            chain.blame(root);
        }
    }
    let answers = growth::answers(world, pod, &prospect);
    for answer in answers.iter().take(SHOWN_GROUPS) {
        chain.say_phrase(world, answer);
    }
    if answers.len() > SHOWN_GROUPS {
        chain.say(format!("{} more groups are left out here.", answers.len() - SHOWN_GROUPS));
    }
}

fn roots(growth: &Growth) -> Vec<Root> {
    match growth {
        Growth::Would => Vec::new(),
        Growth::Misfit { failure, .. } => {
            failure.reasons.iter().map(|reason| Root::Misfit(Gist::of(reason))).collect()
        }
        Growth::Refused(refusal) => vec![Root::Pool(discriminant(refusal))],
        closed => vec![Root::Closed(discriminant(closed))],
    }
}
