//! An update, or a StatefulSet's start, can take no step until a pod comes up, and that pod never
//! will.

use podyard_engine::{Cluster, Containers, Object, Pod, Revision, Rollout, RolloutState, World};
use podyard_model::kinds::stateful_set::PodManagement;
use podyard_model::{Kind, Ref};

use super::{Chain, Finding, FindingKind, Rule, Severity, unschedulable, volume_wait};
use crate::fixes::{Case, Plans, Proposal, Remedy, all_pods_are_placed};
use crate::pods::{pod_owners, pods_of};
use crate::words::{counted, listed};

pub(super) const RULE: Rule = Rule {
    name: "stuck-rollout",
    title: "Stuck rollout",
    severity: Severity::Error,
    spoils_a_fix: true,
    find,
    trace,
    remedy: Some(Remedy { propose, is_cured, moves_other_pods: false, cost_if_nothing_runs: 0 }),
};

/// What is wrong with the pod that the rollout waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Root {
    Unschedulable,
    AwaitsVolume,
    UnreadyInDump,
    Crashing,
    NeverReady,
}

const KINDS_THAT_ROLL: [Kind; 4] =
    [Kind::Deployment, Kind::DeploymentConfig, Kind::StatefulSet, Kind::DaemonSet];

fn find(world: &World) -> Vec<Finding> {
    let cluster = world.cluster();
    let mut found = Vec::new();
    for object in KINDS_THAT_ROLL.into_iter().flat_map(|kind| cluster.objects(kind)) {
        // The counters are cheap, and a rollout's state is not.
        let has_one_set =
            object.id.kind == Kind::Deployment && cluster.children(&object.id).count() == 1;
        if has_one_set || !has_unavailable_pod(cluster, &object.id) {
            continue;
        }
        if let Some(rollout) = world.rollout(&object.id).filter(Rollout::is_stuck) {
            let mut blockers = cluster.resolve(&rollout.blockers);
            if !blockers.any(|pod| world.arrival_for(pod).is_some()) {
                found.push(finding(cluster, &object.id, &rollout));
            }
        } else if let Some(pod) = holds_up_its_set(cluster, object) {
            let summary = format!(
                "{} is stuck with {} of {}: it waits for {}, which does not come up.",
                object.id,
                cluster.family(&object.id).size(),
                counted(object.replicas(), "pod"),
                pod.key.name
            );
            let kind = FindingKind::StuckRollout;
            found.push(Finding::of_workload(kind, &object.id, pod.created, summary));
        }
    }
    found
}

/// The pod for which a StatefulSet waits before it creates the rest. One that lacks a node or a
/// volume has a finding of its own.
fn holds_up_its_set<'a>(cluster: &'a Cluster, workload: &'a Object) -> Option<&'a Pod> {
    let set = workload.view.stateful_set()?;
    let family = cluster.family(&workload.id);
    let lacks_pods = family.size() < workload.replicas() && family.terminating.is_empty();
    if set.pod_management == PodManagement::Parallel || !lacks_pods {
        return None;
    }
    let has_working_node = |pod: &Pod| pod.node.is_some_and(|id| cluster.node(id).spec.is_ready());
    let mut pods = cluster.resolve(&family.active).map(|pod| &**pod);
    pods.find(|pod| pod.never_gets_ready() && has_working_node(pod))
}

fn has_unavailable_pod(cluster: &Cluster, workload: &Ref) -> bool {
    let mut families = pod_owners(cluster, workload).map(|owner| cluster.family(owner));
    families.any(|family| family.available < family.size())
}

fn finding(cluster: &Cluster, id: &Ref, rollout: &Rollout) -> Finding {
    let since = cluster.resolve(&rollout.blockers).map(|pod| pod.created).max().unwrap_or(0);
    let deadline = if rollout.state == RolloutState::TimedOut { ", past its deadline" } else { "" };
    let summary = format!(
        "The rollout of {id} is stuck{deadline}: with {} of {} updated, it waits for one that does \
         not come up.",
        rollout.updated,
        counted(rollout.total, "pod")
    );
    Finding::of_workload(FindingKind::StuckRollout, id, since, summary)
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let cluster = world.cluster();
    let id = &finding.subject;
    let Some(rollout) = world.rollout(id) else { return };
    let Some(workload) = cluster.object(id) else { return };
    let blocker = cluster.resolve(&rollout.blockers).next().map(|pod| &**pod);
    let Some(pod) = blocker.or_else(|| holds_up_its_set(cluster, workload)) else { return };
    chain.say(why_it_waits(workload, &rollout)).about([id.clone()]);

    let root = root(pod);
    chain.blame(root);
    let state = match root {
        Root::Unschedulable => "fits no node",
        Root::AwaitsVolume => "cannot get its volume",
        Root::UnreadyInDump => "was not ready when the cluster was dumped",
        Root::Crashing => "keeps crashing",
        Root::NeverReady => "never becomes ready",
    };
    let mut text = format!("The pod that it waits for, {}, {state}.", pod.key.name);
    if !matches!(root, Root::Unschedulable | Root::AwaitsVolume) {
        text += " It has a node, so scheduling is not its problem.";
    }
    chain.say(text).about([pod.reference()]).at(pod.created);
    if root == Root::Unschedulable {
        unschedulable::trace_pod(world, pod, chain);
    } else if root == Root::AwaitsVolume {
        volume_wait::trace_pod(world, pod, chain);
    }
    if id.kind == Kind::StatefulSet {
        tell_old_revision(cluster, &world.revisions(id), pod, chain);
    }
    if !rollout.is_stuck() {
        chain.say(
            "If it can only get ready together with the others, the set needs \
             podManagementPolicy: Parallel, which can be set only as it is created.",
        );
    }
}

/// Says so where a StatefulSet's pod is not of the present template.
fn tell_old_revision(cluster: &Cluster, revisions: &[Revision], pod: &Pod, chain: &mut Chain) {
    let Some((latest, earlier)) = revisions.split_last() else { return };
    let name = pod.labels().get("controller-revision-hash");
    let Some(own) = earlier.iter().find(|it| Some(&it.object.key.name) == name) else { return };
    let serial = |revision: &Revision| cluster.object(&revision.object).map(|it| it.serial);
    // An undo gives an older revision the highest number.
    let (state, remedy) = if serial(latest) < serial(own) {
        ("abandoned", "even after an undo")
    } else {
        ("old", "even when the template changes")
    };
    let text = format!(
        "{} still has the {state} revision {} ({}), and the template is at revision {}. A \
         StatefulSet does not replace a pod that is not ready, {remedy}.",
        pod.key.name,
        own.number,
        listed(&pod.spec().images),
        latest.number
    );
    chain.say(text).about([pod.reference()]);
}

fn why_it_waits(workload: &Object, rollout: &Rollout) -> String {
    if workload.id.kind == Kind::StatefulSet {
        "A StatefulSet goes on to its next pod only when the last one is ready.".into()
    } else if !workload.view.is_rolling() {
        "The old pods are gone, and the rollout ends only when the new ones are ready.".into()
    } else {
        format!(
            "It wants {} and has {} available. Its maxUnavailable lets no more old pods go, and \
             its maxSurge no more new ones come.",
            counted(rollout.desired, "pod"),
            rollout.available
        )
    }
}

fn root(pod: &Pod) -> Root {
    if pod.node.is_none() {
        Root::Unschedulable
    } else if pod.awaits_volume {
        Root::AwaitsVolume
    } else if pod.containers == Containers::Recorded {
        Root::UnreadyInDump
    } else if pod.restarts > 0 || pod.template.life.exit.is_some() {
        Root::Crashing
    } else {
        Root::NeverReady
    }
}

/// Going back to a revision whose pods do not come up either is no cure.
fn is_cured(finding: &Finding, start: &World, end: &World) -> bool {
    let is_broken = |pod: &&Pod| {
        pod.is_active() && pod.containers != Containers::Recorded && pod.never_gets_ready()
    };
    all_pods_are_placed(finding, start, end)
        && !pods_of(end.cluster(), finding.owner()).iter().any(is_broken)
}

fn propose(case: &Case) -> Vec<Proposal> {
    // Where no update is under way, there is nothing to go back from.
    if !case.world.rollout(case.finding.owner()).is_some_and(|rollout| rollout.is_stuck()) {
        return Vec::new();
    }
    let mut plans = Plans::new(case);
    plans.try_placing_a_waiting_pod();
    let pods = pods_of(case.world.cluster(), case.finding.owner());
    if let Some(pod) = pods.into_iter().find(|pod| pod.awaits_volume) {
        plans.try_each(pod, volume_wait::changes(case.world, pod));
    }
    plans.try_mending_the_rollout();
    plans.into_proposals()
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_deadlock_is_traced_to_anti_affinity_and_ends_when_an_old_pod_goes_first() {
        let player = play_example("rollout-anti-affinity-deadlock");
        assert_has(&root_cause(&player), &["anti-affinity"]);
        assert_has(&fix_titles(&player)[0], &["maxSurge 0"]);
    }

    #[test]
    fn it_passes_when_the_update_is_undone() {
        let undo = "kubectl rollout undo deployment/web";
        assert_passes_after("rollout-anti-affinity-deadlock", undo);
    }

    #[test]
    fn a_stateful_set_is_freed_of_its_broken_pod() {
        let patch =
            r#"{"spec":{"template":{"metadata":{"annotations":{"podyard/ready-after":"never"}}}}}"#;
        let broken = format!("{:?}", format!("kubectl patch sts db -p '{patch}'"));
        for (more, title) in [("", "Go back"), ("kubectl rollout undo sts/db", "Delete db-1")] {
            let text = story(&format!("steps: [{broken}, {more}]"))
                + &nodes(1)
                + &workload("StatefulSet", "db", 2, "1", "");
            let player = play(&text);
            assert_has(&fix_titles(&player)[0], &[title]);
            assert_eq!(root_cause(&player).contains("abandoned revision 2"), !more.is_empty());
        }
    }

    #[test]
    fn a_stateful_set_whose_first_pod_never_gets_ready_is_stuck_in_any_revision() {
        let set = workload("StatefulSet", "db", 3, "1", "").replace(
            "template: {metadata: {",
            "template: {metadata: {annotations: {podyard/ready-after: never}, ",
        );
        for step in ["sleep 60", "kubectl set image sts/db main=app:2"] {
            let player = play(&(story(&format!("steps: [{step}]")) + &nodes(1) + &set));
            assert_eq!(kinds(&player), ["stuck-rollout"]);
            assert_eq!(fix_titles(&player), [""; 0]);
        }
    }
}
