//! A node has little to do, and a pod or an annotation keeps the autoscaler from removing it.

use std::mem::{Discriminant, discriminant};

use podyard_engine::autoscalers::{Hindrance, Stay};
use podyard_engine::{EvictionRefusal, Node, Pod, World};
use podyard_model::autoscaling::{DO_NOT_DISRUPT, SAFE_TO_EVICT, SAFE_VOLUMES};
use podyard_model::{Key, Ref};

use super::{Chain, Finding, FindingKind, Rule, Severity, blocked_drain, cures};
use crate::fixes::{Case, Change, Command, Proposal, Remedy, annotate_pods, cost, lift_veto};
use crate::scaling::stay;

pub(super) const RULE: Rule = Rule {
    name: "scale-down-blocked",
    title: "Scale-down blocked",
    severity: Severity::Warning,
    spoils_a_fix: false,
    find,
    trace,
    remedy: Some(Remedy { propose, is_cured, moves_other_pods: true, cost_if_nothing_runs: 0 }),
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Root {
    Pod(Discriminant<Hindrance>),
    Annotated,
}

/// Karpenter names what protects a node before it asks whether the node could be spared.
const LITTLE_TO_DO: f64 = 0.5;

/// A pod that would find no other node needs this one, which is no trouble.
fn blocker(stay: &Stay) -> Option<(&Key, &Hindrance)> {
    let (pod, hindrance) = match stay {
        Stay::Pod { pod, hindrance, .. } => (pod, hindrance),
        Stay::Leaving { held_by: Some((pod, hindrance)), .. } => (pod, hindrance),
        _ => return None,
    };
    (!matches!(hindrance, Hindrance::NoPlace | Hindrance::Stopping)).then_some((pod, hindrance))
}

fn has_little_to_do(world: &World, node: &Node) -> bool {
    let threshold = world.cluster_autoscaler_settings().threshold.max(LITTLE_TO_DO);
    let own = || world.cluster().resolve(&node.pods).filter(|pod| !pod.is_tied_to_node());
    node.spec.allocatable.iter().all(|(resource, size)| {
        let requested: f64 = own().map(|it| it.spec().demand.requests.get(resource) as f64).sum();
        requested <= size as f64 * threshold
    })
}

fn find(world: &World) -> Vec<Finding> {
    world.stays().into_iter().filter_map(|(node, stay)| finding(world, node, &stay)).collect()
}

fn finding(world: &World, node: &Node, stay: &Stay) -> Option<Finding> {
    let cluster = world.cluster();
    let name = &node.spec.name;
    let of_node = |workload: Option<Ref>, since, summary| {
        Finding::new(FindingKind::ScaleDownBlocked, Ref::node(name), workload, since, summary)
    };
    if matches!(stay, Stay::Annotated(_)) && has_little_to_do(world, node) {
        let summary = format!("{name} has little to do, and an annotation keeps it.");
        return Some(of_node(None, 0, summary).into_remark());
    }
    let (pod, hindrance) = blocker(stay)?;
    let pod = cluster.pod_named(pod)?;
    // The verdict is minutes old, and a budget may have recovered.
    if matches!(hindrance, Hindrance::Budget(_)) && world.eviction_refusal(pod).is_none() {
        return None;
    }
    let summary = if matches!(stay, Stay::Leaving { .. }) {
        format!("{name} is being removed, and the pod {} holds that up.", pod.key)
    } else if cluster.node_count() > 1 && has_little_to_do(world, node) {
        format!("{name} has little to do, and the pod {} keeps it.", pod.key)
    } else {
        return None;
    };
    let workload = pod.owner.as_ref().map(|owner| cluster.top_owner(owner).clone());
    Some(of_node(workload, pod.bound, summary))
}

fn stay_of(world: &World, finding: &Finding) -> Option<Stay> {
    world.stay(world.cluster().node_named(&finding.subject.key.name)?)
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let Some(stay) = stay_of(world, finding) else { return };
    let lead = "An autoscaler removes a node only if it may evict every pod there but those of \
                DaemonSets.";
    match blocker(&stay) {
        Some((_, hindrance)) => {
            chain.blame(Root::Pod(discriminant(hindrance)));
            chain.say(lead).about([finding.subject.clone()]).at(finding.since);
        }
        None => chain.blame(Root::Annotated),
    }
    chain.say_phrase(world, &stay::why(world, &stay));
}

/// Where the pod was replaced, another node may go in place of its own. A node that only fills up
/// with the pods of others has not been freed.
fn is_cured(finding: &Finding, start: &World, end: &World) -> bool {
    let held = stay_of(start, finding);
    let pod = held.as_ref().and_then(blocker).and_then(|(key, _)| start.cluster().pod_named(key));
    let is_replaced = pod.is_some_and(|pod| end.cluster().pod(pod.id).is_none());
    let has_shrunk = end.cluster().node_count() < start.cluster().node_count();
    (!end.exists(&finding.subject) || is_replaced && has_shrunk)
        && cures::is_gone(finding, start, end)
        && cures::leaves_none_waiting(start, end)
}

fn propose(case: &Case) -> Vec<Proposal> {
    let Some(stay) = stay_of(case.world, case.finding) else { return Vec::new() };
    let mut changes = Vec::new();
    if let Stay::Annotated(key) = stay {
        let node = &case.finding.subject.key.name;
        let command = Command::new(format!("kubectl annotate node {node} {key}-"));
        let title = format!("remove the annotation {key} from {node}");
        changes.push(Change::by_command("annotation", title, cost::OWN_OBJECT, command));
    } else if let Some((key, hindrance)) = blocker(&stay)
        && let Some(pod) = case.world.cluster().pod_named(key)
    {
        changes = ways_past(case.world, pod, hindrance);
    }
    changes.into_iter().filter_map(|change| Proposal::of_commands(&[change])).collect()
}

fn ways_past(world: &World, pod: &Pod, hindrance: &Hindrance) -> Vec<Change> {
    let annotate = |key, value| annotate_pods(world.cluster(), pod, key, value);
    let safe_to_evict = || annotate(SAFE_TO_EVICT, Some("true"));
    match hindrance {
        Hindrance::Budget(_) | Hindrance::SeveralBudgets => {
            blocked_drain::changes_to_budgets(world.cluster(), pod)
        }
        Hindrance::LocalStorage { volume } => {
            let loss = format!("What is in the volume {volume} is lost when the pod moves.");
            vec![annotate(SAFE_VOLUMES, Some(volume)).noting(&loss), safe_to_evict().noting(loss)]
        }
        Hindrance::Unowned | Hindrance::OwnerGone => {
            vec![safe_to_evict().noting("The pod is deleted, and nothing makes it again.")]
        }
        Hindrance::CustomOwner
        | Hindrance::System { .. }
        | Hindrance::NotSafeToEvict
        | Hindrance::OnCompletion => vec![safe_to_evict()],
        Hindrance::DoNotDisrupt { .. } => vec![annotate(DO_NOT_DISRUPT, None)],
        Hindrance::Vetoed => match world.eviction_refusal(pod) {
            Some(EvictionRefusal::Vetoed(vetoed)) => vec![lift_veto(&vetoed)],
            _ => Vec::new(),
        },
        Hindrance::FewReplicas { .. } | Hindrance::NoPlace | Hindrance::Stopping => Vec::new(),
    }
}
