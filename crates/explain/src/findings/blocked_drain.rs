//! A drain was refused the eviction of a pod, or gave up over it. It is still on its cordoned node.

use std::mem::{Discriminant, discriminant};

use podyard_engine::{BudgetStatus, Cluster, DrainHindrance, EvictionRefusal, Object, Pod, World};
use podyard_model::{Budget, Json, Ref, Share, obj};

use super::{Chain, Finding, FindingKind, Rule, Severity, hindered_drain, unschedulable};
use crate::InWords;
use crate::fixes::{
    Case, Change, Command, Plans, Proposal, Remedy, cost, lift_veto, scalable_workload,
};
use crate::pods::{is_unschedulable, pods_of};

pub(super) const RULE: Rule = Rule {
    name: "blocked-drain",
    title: "Blocked drain",
    severity: Severity::Error,
    spoils_a_fix: true,
    find,
    trace,
    remedy: Some(Remedy { propose, is_cured, moves_other_pods: true, cost_if_nothing_runs: 0 }),
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Root {
    Refused(Discriminant<EvictionRefusal>),
    SiblingNotReady,
    Hindered(DrainHindrance),
}

fn find(world: &World) -> Vec<Finding> {
    let cluster = world.cluster();
    let mut found = Vec::new();
    for pod in world.pods_blocking_drains() {
        let Some(node) = cluster.node_name_of(pod) else { continue };
        let summary = format!(
            "The drain of {node} was refused the eviction of {}, which is still there.",
            pod.key
        );
        let since = world.drain_refused_at(pod.id).unwrap_or(0);
        found.push(Finding::of_pod(FindingKind::BlockedDrain, cluster, pod, since, summary));
    }
    found.extend(hindered_drain::find(world));
    found
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let cluster = world.cluster();
    let Some(pod) = cluster.pod_named(&finding.subject.key) else { return };
    if let Some(hindrance) = hindered_drain::hindrance(world, pod) {
        chain.blame(Root::Hindered(hindrance));
        return hindered_drain::trace(world, pod, finding, chain);
    }
    let refusal = world.eviction_refusal(pod);
    let is_vetoed = matches!(refusal, Some(EvictionRefusal::Vetoed(_)));
    let refuser = if is_vetoed { "a webhook" } else { "a disruption budget" };
    chain
        .say(format!("A drain asks to evict each pod, and {refuser} may refuse."))
        .about(cluster.node_name_of(pod).map(|name| Ref::node(name)))
        .about([pod.reference()])
        .at(finding.since);
    let Some(refusal) = refusal else {
        chain.say("Nothing would refuse it now: drain the node again.");
        return;
    };
    chain.blame(Root::Refused(discriminant(&refusal)));
    if let EvictionRefusal::Vetoed(vetoed) = &refusal {
        chain.say(refusal.in_words()).about([vetoed.veto.clone()]);
        return;
    }
    let budgets = cluster.budgets_of(pod).map(|(object, _)| object.id.clone());
    chain.say(refusal.in_words()).about(budgets);
    if matches!(&refusal, EvictionRefusal::Budget { status, .. } if status.failure.is_some()) {
        chain.say(
            "maxUnavailable and percentages need the replica count of the pods' controller. A \
             whole number as minAvailable does not.",
        );
        return;
    }
    if matches!(&refusal, EvictionRefusal::Budget { status, .. } if status.has_absent_owner) {
        return;
    }
    let mut siblings = pods_of(cluster, finding.owner()).into_iter();
    match siblings.find(|other| other.is_active() && !other.is_ready() && other.id != pod.id) {
        Some(sibling) => trace_unready_sibling(world, sibling, chain),
        None => {
            chain
                .say("A replacement is created only after the eviction, so waiting does not help.")
                .about(finding.workload.clone());
        }
    }
}

fn trace_unready_sibling(world: &World, sibling: &Pod, chain: &mut Chain) {
    let lead = format!("The pod {} would make up the number", sibling.key.name);
    if is_unschedulable(sibling) {
        let text = format!("{lead}, but it fits no node.");
        chain.say(text).about([sibling.reference()]).at(sibling.created);
        unschedulable::trace_pod(world, sibling, chain);
    } else {
        chain.blame(Root::SiblingNotReady);
        chain.say(format!("{lead}, but it is not ready.")).about([sibling.reference()]);
    }
}

fn is_cured(finding: &Finding, start: &World, end: &World) -> bool {
    let Some(pod) = start.cluster().pod_named(&finding.subject.key) else { return false };
    // A drain that is told to ignore a daemon leaves it where it is.
    if hindered_drain::hindrance(start, pod) == Some(DrainHindrance::DaemonSet) {
        return hindered_drain::hindrance(end, pod).is_none();
    }
    end.cluster().pod(pod.id).is_none()
}

/// Each proposal ends with the drain, run again.
fn propose(case: &Case) -> Vec<Proposal> {
    let cluster = case.world.cluster();
    let Some(pod) = cluster.pod_named(&case.finding.subject.key) else { return Vec::new() };
    let Some(node) = cluster.node_name_of(pod) else { return Vec::new() };
    let flags = allowances(case.commands_run);
    if hindered_drain::hindrance(case.world, pod).is_some() {
        return hindered_drain::propose(case.world, pod, &flags);
    }
    let mut plans = Plans::new(case);
    plans.try_each(pod, replace_unready_sibling(case));
    plans.try_each(pod, changes_to_budgets(cluster, pod));
    let mut title = "delete the pod, which no budget can refuse";
    if let Some(EvictionRefusal::Vetoed(vetoed)) = case.world.eviction_refusal(pod) {
        plans.try_each(pod, [lift_veto(&vetoed)]);
        title = "delete the pod, which is no eviction";
    }
    let delete = Command::delete_at_once(&pod.reference());
    plans.try_each(pod, [Change::by_command("delete", title, cost::OTHER_WORKLOAD, delete)]);
    plans.try_placing_a_waiting_pod();
    plans.try_mending_any_rollout();

    let drain = Command::new(format!("kubectl drain {node} --ignore-daemonsets{flags}"));
    let mut proposals = plans.into_proposals();
    for proposal in &mut proposals {
        proposal.commands.push(drain.clone());
    }
    proposals
}

/// A pod that is not ready uses up the budget, and a new one may do better.
fn replace_unready_sibling(case: &Case) -> Option<Change> {
    let mut pods = pods_of(case.world.cluster(), case.finding.owner()).into_iter();
    let unready = pods.find(|it| {
        it.is_active() && !it.is_ready() && it.node.is_some() && it.key != case.finding.subject.key
    })?;
    let title = format!("delete {}, which is not ready and uses up the budget", unready.key.name);
    let delete = Command::delete_at_once(&unready.reference());
    let change = Change::by_command("unready", title, cost::SLIGHT, delete);
    Some(change.noting("It assumes that its replacement becomes ready."))
}

/// What the user allowed the drain that was blocked.
fn allowances(commands_run: &[&str]) -> String {
    let drain = commands_run.iter().rev().find(|line| line.contains("drain "));
    let mut flags = String::new();
    for word in drain.unwrap_or(&"").split_whitespace() {
        if word.starts_with("--force") || word.starts_with("--delete-") {
            flags += &format!(" {word}");
        }
    }
    flags
}

pub(super) fn changes_to_budgets(cluster: &Cluster, pod: &Pod) -> Vec<Change> {
    let has_several = cluster.budgets_of(pod).count() > 1;
    let mut changes = Vec::new();
    for (object, budget) in cluster.budgets_of(pod) {
        let status = cluster.budget_status(object);
        if has_several {
            changes.push(delete_budget(&object.id));
        }
        if !pod.is_ready() {
            changes.push(free_unhealthy_pods(&object.id));
        }
        if status.failure.is_some() {
            changes.push(count_pods(cluster, &object.id, budget));
            continue;
        }
        changes.push(loosen(&object.id, budget, &status));
        if let Some(workload) = scalable_workload(cluster, pod) {
            changes.push(scale_up(cluster, workload, budget, &status));
        }
    }
    changes
}

fn delete_budget(id: &Ref) -> Change {
    let title = format!("delete the budget {}, so that one is left", id.key.name);
    Change::by_command("one budget", title, cost::OWN_OBJECT, Command::delete(id))
}

fn free_unhealthy_pods(id: &Ref) -> Change {
    let title = format!("let the budget {} give up pods that are not ready", id.key.name);
    let patch = Command::patch_spec(id, obj! {"unhealthyPodEvictionPolicy" => "AlwaysAllow"});
    Change::by_command("unhealthy", title, cost::SLIGHT, patch)
}

/// For a budget that cannot learn how many pods to expect.
fn count_pods(cluster: &Cluster, id: &Ref, budget: &Budget) -> Change {
    let pods = cluster.pods_matching(&id.key.namespace, &budget.selector);
    let least = (pods.filter(|pod| pod.is_active()).count() as i64 - 1).max(0);
    let title = format!("give the budget {} a whole number: minAvailable {least}", id.key.name);
    let spec = Json::map(vec![
        ("maxUnavailable".into(), Json::Null),
        ("minAvailable".into(), least.into()),
    ]);
    let change =
        Change::by_command("budget", title, cost::ROOT_CAUSE, Command::patch_spec(id, spec));
    change.noting("The number must be kept in step when the workload is scaled.")
}

fn loosen(id: &Ref, budget: &Budget, status: &BudgetStatus) -> Change {
    let (field, value) = match budget.min_available {
        Some(_) => ("minAvailable", (status.healthy - 1).max(0)),
        None => ("maxUnavailable", (status.expected - status.healthy).max(0) + 1),
    };
    let title = format!("set {field} of the budget {} to {value}", id.key.name);
    let patch = Command::patch_spec(id, obj! {field => value});
    Change::by_command("budget", title, cost::OWN_OBJECT, patch)
}

fn scale_up(
    cluster: &Cluster,
    workload: &Object,
    budget: &Budget,
    status: &BudgetStatus,
) -> Change {
    let mut replicas = workload.replicas() + 1;
    if let Some(Share::Count(least)) = budget.min_available {
        replicas += (least - status.healthy).max(0);
    }
    let title = format!("scale up to {replicas}, so that the budget can spare a pod");
    Change::by_command(
        "scale up",
        title,
        cost::POD,
        Command::keep_at_least(cluster, &workload.id, replicas),
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn it_passes_with_the_cordon() {
        assert_passes_after("single-replica-blocks-drain", "kubectl uncordon node-1");
    }

    #[test]
    fn a_veto_is_named_and_can_be_lifted() {
        let veto = "---\n{apiVersion: podyard/v1, kind: Veto, metadata: {name: guard}, \
            spec: {operation: Evict, code: 429, message: still syncing}}\n";
        let text = story("steps: [kubectl drain node-1 --timeout=20s]") + &nodes(2) + veto;
        let player = play(&(text + &workload("Deployment", "web", 2, "1", "")));
        assert_has(&root_cause(&player), &["Veto guard", "429", "still syncing", "keeps asking"]);
        assert_has(&fix_titles(&player)[0], &["Have guard give way"]);
    }

    #[test]
    fn the_best_fix_is_a_second_replica() {
        let titles = fix_titles(&play_example("single-replica-blocks-drain"));
        assert_has(&titles[0], &["Scale up to 2"]);
    }
}
