//! A HorizontalPodAutoscaler wants more than its maximum, or a group of nodes has reached its own.

use podyard_engine::autoscalers::{Bound, Bounds, Scaling};
use podyard_engine::{Object, World};
use podyard_model::{Kind, obj};

use super::{Chain, Finding, FindingKind, Rule, Severity, cures};
use crate::fixes::{Case, Change, Command, Proposal, Remedy, cost, raise_bound};
use crate::scaling::fleets::spent_allowance;
use crate::scaling::replicas::why_this_many;
use crate::words::counted;

pub(super) const RULE: Rule = Rule {
    name: "autoscaler-at-limit",
    title: "Autoscaler at its limit",
    severity: Severity::Warning,
    spoils_a_fix: false,
    find,
    trace,
    remedy: Some(Remedy {
        propose,
        is_cured: cures::is_gone_with_pods_placed,
        moves_other_pods: false,
        cost_if_nothing_runs: 0,
    }),
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Root {
    Replicas,
    Nodes,
}

/// Not where only the memory of an earlier load keeps it up there.
fn capped<'a>(world: &'a World, autoscaler: &Object) -> Option<&'a Scaling> {
    let scaling = world.reckoning(&autoscaler.id.key)?.scaling()?;
    (scaling.bound == Some(Bound::Max) && scaling.proposal > scaling.desired).then_some(scaling)
}

fn find(world: &World) -> Vec<Finding> {
    let kind = FindingKind::AutoscalerAtLimit;
    let mut found = Vec::new();
    for autoscaler in world.cluster().objects(Kind::HorizontalPodAutoscaler) {
        let Some(scaling) = capped(world, autoscaler) else { continue };
        let target = world.reckoning(&autoscaler.id.key).and_then(|it| it.target.clone());
        let summary = format!(
            "{} wants {}, and may set no more than {}.",
            autoscaler.id,
            counted(scaling.proposal, "replica"),
            scaling.desired
        );
        found.push(Finding::new(kind, autoscaler.id.clone(), target, 0, summary));
    }
    // A pod that was refused has a finding which tells of the limit.
    if world.cluster().unscheduled_pods().any(|pod| world.is_refused_a_node(pod)) {
        return found;
    }
    for fleet in world.fleets() {
        let is_fixed = matches!(fleet.bounds, Bounds::Nodes { min, max } if min == max);
        if !is_fixed && let Some(allowance) = spent_allowance(&fleet) {
            let summary = format!("{} has {}, and cannot grow.", fleet.id, allowance.in_words());
            found.push(Finding::new(kind, fleet.id, None, 0, summary).into_remark());
        }
    }
    found
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let Some(subject) = world.cluster().object(&finding.subject) else { return };
    if subject.id.kind != Kind::HorizontalPodAutoscaler {
        chain.blame(Root::Nodes);
        chain.say("A pod that needs one more of its nodes stays Pending.");
        return;
    }
    chain.blame(Root::Replicas);
    for step in why_this_many(world, subject) {
        chain.say(step);
    }
}

fn propose(case: &Case) -> Vec<Proposal> {
    let id = &case.finding.subject;
    let fleets = case.world.fleets();
    let scaling = case.world.cluster().object(id).and_then(|it| capped(case.world, it));
    let Some(scaling) = scaling else {
        let own = fleets.iter().filter(|fleet| fleet.id == *id);
        return own.filter_map(|fleet| Proposal::of_commands(&[raise_bound(fleet, 1)?])).collect();
    };
    let title = format!("raise maxReplicas of {} to {}", id.key.name, scaling.proposal);
    let patch = Command::patch_spec(id, obj! {"maxReplicas" => scaling.proposal});
    let raise = Change::by_command("maximum", title, cost::OWN_OBJECT, patch);
    let missing = (scaling.proposal - scaling.desired) as usize;
    let with_nodes = fleets.iter().filter_map(|fleet| raise_bound(fleet, missing));
    let plans =
        [vec![raise.clone()]].into_iter().chain(with_nodes.map(|it| vec![raise.clone(), it]));
    plans.filter_map(|changes| Proposal::of_commands(&changes)).collect()
}
