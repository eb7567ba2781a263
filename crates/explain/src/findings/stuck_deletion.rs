//! A deleted object stays, and nothing that is under way will let it go.

use std::mem::{Discriminant, discriminant};

use podyard_engine::{Cluster, Hold, Pod, World};
use podyard_model::kinds::job::Job;
use podyard_model::{Json, Kind, Millis, Name, Ref, SortedMap, obj};

use super::{Chain, Finding, FindingKind, Rule, Severity};
use crate::InWords;
use crate::deletion::{awaited, finalizers_of, holds_of, reported};
use crate::fixes::{Case, Change, Command, Proposal, Remedy, cost};
use crate::words::listed;

pub(super) const RULE: Rule = Rule {
    name: "stuck-deletion",
    title: "Stuck deletion",
    severity: Severity::Error,
    spoils_a_fix: false,
    find,
    trace,
    remedy: Some(Remedy { propose, is_cured, moves_other_pods: false, cost_if_nothing_runs: 0 }),
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Root(Discriminant<Hold>);

const MOST_PODS_DELETED: usize = 20;

fn find(world: &World) -> Vec<Finding> {
    let cluster = world.cluster();
    let kind = FindingKind::StuckDeletion;
    let mut found = Vec::new();
    let finalizing = cluster.finalizing_pods().filter(|pod| pod.is_past_grace() || pod.has_ended());
    for pod in finalizing.chain(awaited_on_lost_nodes(world)) {
        let id = pod.reference();
        if let Some(hold) = lasting_holds(world, &id).first() {
            let summary = format!("Pod {} was deleted, but {}.", pod.key, gist(hold));
            found.push(Finding::of_pod(kind, cluster, pod, deleted_at(world, &id), summary));
        }
    }
    for object in cluster.terminating_objects() {
        let id = &object.id;
        if let Some(hold) = lasting_holds(world, id).first() {
            let workload = id.kind.is_workload().then(|| cluster.top_owner(id).clone());
            let summary = format!("{id} was deleted, but {}.", gist(hold));
            found.push(Finding::new(kind, id.clone(), workload, deleted_at(world, id), summary));
        }
    }
    found
}

/// The overdue pods of lost nodes for which something waits. Any other has been replaced.
fn awaited_on_lost_nodes(world: &World) -> Vec<&Pod> {
    let cluster = world.cluster();
    let mut awaited = Vec::new();
    // A DaemonSet's answer takes a look at every node.
    let mut waits: SortedMap<&Ref, bool> = SortedMap::new();
    let mut is_awaited = |owner| {
        let known = waits.get(&owner).copied();
        *waits.entry(owner).or_insert(known.unwrap_or_else(|| wait_of(world, owner).is_some()))
    };
    for node in cluster.nodes().filter(|node| !node.spec.is_ready()) {
        for pod in
            cluster.resolve(&node.pods).filter(|pod| !pod.is_past_grace() && !pod.has_ended())
        {
            let is_overdue = pod.deleted.is_some_and(|it| it.deadline() < world.now());
            if is_overdue
                && (node.spec.unschedulable || pod.owner.as_ref().is_some_and(&mut is_awaited))
            {
                awaited.push(&**pod);
            }
        }
    }
    awaited
}

/// How a workload waits for a terminating pod of this owner. It follows the workload's name.
fn wait_of(world: &World, owner: &Ref) -> Option<&'static str> {
    let cluster = world.cluster();
    let set = cluster.object(owner)?;
    let workload = cluster.object(cluster.top_owner(owner))?;
    if owner.kind == Kind::StatefulSet || set.view.job().is_some_and(Job::awaits_ends_of_pods) {
        return Some("makes no other pod in its place until then");
    }
    if owner.kind == Kind::DaemonSet {
        let family = cluster.family(owner);
        let is_at_rest = set.view.is_rolling() && family.available == family.size();
        let is_frozen = is_at_rest && world.rollout(owner).is_some_and(|it| it.updated < it.total);
        return is_frozen.then_some(
            "counts it against maxUnavailable, so its rollout updates no other node until then",
        );
    }
    let recreates = workload.view.rollout().is_some() && !workload.view.is_rolling();
    let is_old_set = set.replicas() == 0 && workload.replicas() > 0;
    (recreates && is_old_set)
        .then_some("has the strategy Recreate, so it starts no new pod until every old one is gone")
}

fn gist(hold: &Hold) -> String {
    match hold {
        Hold::Finalizer(name) => format!("the finalizer {name} holds it"),
        Hold::JobTracking => "its Job waits for a kubelet that is down".into(),
        Hold::Kubelet => "its node is lost".into(),
        Hold::Mounted => "a pod uses it".into(),
        Hold::Bound(claim) => format!("it is bound to the claim {claim}"),
        Hold::Dependents | Hold::Contents | Hold::Reported(_) => "something of it is left".into(),
    }
}

fn deleted_at(world: &World, id: &Ref) -> Millis {
    let cluster = world.cluster();
    let at = match cluster.object(id) {
        Some(object) => world.moment(object.json.at("metadata.deletionTimestamp")),
        None => cluster.pod_named(&id.key).and_then(|pod| Some(pod.deleted?.at)),
    };
    at.unwrap_or(0).max(0)
}

/// What waits for another deletion is not stuck by itself: that one has the finding, if any.
fn lasting_holds(world: &World, id: &Ref) -> Vec<Hold> {
    let cluster = world.cluster();
    let mut holds = holds_of(cluster, id);
    holds.retain(|hold| match hold {
        Hold::Finalizer(_) | Hold::Reported(_) => true,
        Hold::JobTracking | Hold::Kubelet => {
            let node = cluster.pod_named(&id.key).and_then(|pod| pod.node);
            node.is_some_and(|node| cluster.node(node).exists && !world.kubelet_is_up(node))
        }
        Hold::Mounted => cluster.claim_holders(&id.key).any(|pod| stays(cluster, pod)),
        Hold::Bound(claim) => {
            let claim = Ref { kind: Kind::PersistentVolumeClaim, key: claim.clone() };
            !cluster.is_terminating(&claim)
        }
        Hold::Dependents | Hold::Contents => false,
    });
    holds
}

/// Whether neither the pod nor its owner was deleted.
fn stays(cluster: &Cluster, pod: &Pod) -> bool {
    !pod.is_terminating() && !pod.owner.as_ref().is_some_and(|it| cluster.is_terminating(it))
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let cluster = world.cluster();
    let id = &finding.subject;
    let holds = lasting_holds(world, id);
    let rule = if holds.first() == Some(&Hold::Kubelet) {
        "Deleting a pod only marks it. It goes when it is known to have stopped."
    } else {
        "Deleting an object only marks it. It goes when its last finalizer has been removed."
    };
    chain.say(rule).about([id.clone()]).at(finding.since);
    trace_waiters(world, id, chain);
    for hold in holds {
        chain.blame(Root(discriminant(&hold)));
        let text = reported(cluster, id, &hold).unwrap_or_else(|| hold.in_words());
        chain.say(text).about(awaited(cluster, id, &hold));
    }
    if let Some(volume) = doomed_volume(cluster, id) {
        let text = format!(
            "A deletion cannot be taken back. When the claim goes, the volume {} is deleted with \
             its data, since its reclaim policy is Delete.",
            volume.key.name
        );
        chain.say(text).about([volume.clone()]);
    }
}

/// The volume whose data goes when this claim or volume does.
fn doomed_volume<'a>(cluster: &'a Cluster, id: &Ref) -> Option<&'a Ref> {
    let mut object = cluster.object(id)?;
    if id.kind == Kind::PersistentVolumeClaim {
        object =
            cluster.find(Kind::PersistentVolume, "", object.json.at("spec.volumeName").text())?;
    }
    (object.json.at("spec.persistentVolumeReclaimPolicy").text() == "Delete").then_some(&object.id)
}

/// What else cannot go on while the object is there.
fn trace_waiters(world: &World, id: &Ref, chain: &mut Chain) {
    let cluster = world.cluster();
    let owner = match cluster.object(id) {
        Some(object) => object.owner.as_ref(),
        None => cluster.pod_named(&id.key).and_then(|pod| pod.owner.as_ref()),
    };
    if id.kind == Kind::Pod
        && let Some(node) = cluster.pod_named(&id.key).and_then(|pod| pod.node)
        && let node = cluster.node(node)
        && node.exists
        && node.spec.unschedulable
    {
        let name = &node.spec.name;
        let text = format!("A drain of {name} waits until the pod is gone, so it cannot end.");
        chain.say(text).about([Ref::node(name)]);
    }
    if let Some(owner) = owner.filter(|owner| cluster.object(owner).is_some()) {
        if holds_of(cluster, owner).contains(&Hold::Dependents) {
            chain.say(format!("The deletion of {owner} waits for it.")).about([owner.clone()]);
        } else if id.kind == Kind::Pod
            && let Some(wait) = wait_of(world, owner)
        {
            let workload = cluster.top_owner(owner);
            chain.say(format!("{workload} {wait}.")).about([workload.clone()]);
        }
    }
    let namespace = Ref::new(Kind::Namespace, "", &id.key.namespace);
    if cluster.is_terminating(&namespace) {
        chain.say("Its namespace stays Terminating until then.").about([namespace]);
    }
}

fn is_cured(finding: &Finding, start: &World, end: &World) -> bool {
    let id = &finding.subject;
    let uid = |world: &World| world.get(id).map(|json| json.at("metadata.uid").clone());
    uid(start) != uid(end)
}

/// One change for each hold, all made together.
fn propose(case: &Case) -> Vec<Proposal> {
    let cluster = case.world.cluster();
    let id = &case.finding.subject;
    let mut foreign = Vec::new();
    let mut changes = Vec::new();
    for hold in lasting_holds(case.world, id) {
        match hold {
            Hold::Finalizer(name) => foreign.push(name),
            Hold::JobTracking | Hold::Kubelet => {
                changes.extend(declare_out_of_service(cluster, id))
            }
            Hold::Mounted => changes.push(delete_users(cluster, id)),
            Hold::Bound(key) => {
                let claim = Ref { kind: Kind::PersistentVolumeClaim, key };
                let title = format!("delete the claim {}", claim.key.name);
                let delete = Command::delete_at_once(&claim);
                changes.push(Change::by_command("claim", title, cost::OTHER_WORKLOAD, delete));
                if cluster.claim_holders(&claim.key).next().is_some() {
                    changes.push(delete_users(cluster, &claim));
                }
            }
            Hold::Dependents | Hold::Contents | Hold::Reported(_) => {}
        }
    }
    if !foreign.is_empty() {
        changes.insert(0, remove_finalizers(cluster, id, &foreign));
    }
    let Some(volume) = doomed_volume(cluster, id) else {
        return Vec::from_iter(Proposal::of_commands(&changes));
    };
    let name = &volume.key.name;
    let retain = Command::patch_spec(volume, obj! {"persistentVolumeReclaimPolicy" => "Retain"});
    let title = format!("keep the data by setting the volume {name} to Retain");
    changes.insert(0, Change::by_command("retain", title, cost::SLIGHT, retain));
    Vec::from_iter(Proposal::of_commands(&changes))
}

fn remove_finalizers(cluster: &Cluster, id: &Ref, names: &[Name]) -> Change {
    let others = finalizers_of(cluster, id).iter().filter(|it| !names.contains(&it.name()));
    let patch = Command::set_finalizers(id, Json::list(others.cloned()));
    let title = format!("remove {} by hand, and do without its clean-up", listed(names));
    Change::by_command("finalizer", title, cost::OWN_OBJECT, patch)
}

fn declare_out_of_service(cluster: &Cluster, pod: &Ref) -> Option<Change> {
    let node = cluster.node_name_of(cluster.pod_named(&pod.key)?)?;
    let taint = "node.kubernetes.io/out-of-service=nodeshutdown:NoExecute";
    let command = Command::new(format!("kubectl taint node {node} {taint}"));
    let title = format!("mark {node} as out of service, if it is off for certain");
    Some(Change::by_command("out of service", title, cost::NODE_TAINT, command))
}

fn delete_users(cluster: &Cluster, claim: &Ref) -> Change {
    let users = cluster.claim_holders(&claim.key).take(MOST_PODS_DELETED);
    let names: Vec<&str> = users.map(|pod| pod.key.name.as_str()).collect();
    let namespace = &claim.key.namespace;
    let line = format!("kubectl delete pod {} -n {namespace} --wait=false", names.join(" "));
    let title = format!("delete the pods that use the claim: {}", listed(names));
    Change::by_command("users", title, cost::OTHER_WORKLOAD, Command::new(line))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    const CLAIM: &str = "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, \
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}\n";
    const MOUNT: &str = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";

    fn held(manifest: &str) -> String {
        manifest.replacen("metadata: {", "metadata: {finalizers: [example.com/hold], ", 1)
    }

    #[test]
    fn the_chain_tells_of_the_drain_and_ends_at_the_finalizer() {
        let player = play_example("finalizer-blocks-drain");
        assert_has(&player.transcript(), &["A drain of node-1 waits until the pod is gone"]);
        assert_has(&root_cause(&player), &["backup.example.com/snapshot"]);
        assert_has(&fix_titles(&player)[0], &["Remove backup.example.com/snapshot"]);
    }

    #[test]
    fn storage_in_use_is_freed_by_deleting_its_users() {
        for (what, fix) in [("pvc", "delete the pods"), ("pv", "delete the claim data, and")] {
            let steps = story(&format!("steps: [kubectl delete {what} --all --wait=false]"));
            let player = play(&(steps + &nodes(1) + CLAIM + &pod("user", "1", MOUNT)));
            assert_eq!(kinds(&player), ["stuck-deletion"]);
            assert_has(&root_cause(&player), &["is deleted with its data"]);
            assert_has(&fix_titles(&player)[0], &["Keep the data", fix]);
        }
    }

    #[test]
    fn only_the_object_that_the_others_wait_for_is_stuck() {
        let steps = story("steps: [kubectl delete namespace shop --wait=false]");
        let user = held(&pod("user", "1", MOUNT));
        let objects = (user + CLAIM).replace("metadata: {", "metadata: {namespace: shop, ");
        let player = play(&(steps + &nodes(1) + &objects));
        assert_eq!(kinds(&player), ["stuck-deletion"]);
        assert_has(&player.transcript(), &["Its namespace stays Terminating"]);
        assert_eq!(fix_titles(&player).len(), 1);
    }

    #[test]
    fn a_node_and_a_pod_with_no_node_can_be_held() {
        for (what, objects) in [("node", held(&nodes(1))), ("pod", held(&pod("big", "99", "")))] {
            let steps = story(&format!("steps: [kubectl delete {what} --all --wait=false]"));
            let player = play(&(steps + &objects));
            assert_eq!(kinds(&player), ["stuck-deletion"]);
            assert_eq!(fix_titles(&player).len(), 1);
        }
    }

    #[test]
    fn a_lost_nodes_pod_is_stuck_only_if_its_successor_waits() {
        let steps =
            story("steps: [kubectl uncordon node-2, {run: kubelet stop node-1, wait: 10m}]");
        let cluster = steps + &nodes(1) + &node("node-2", "", "unschedulable: true");
        assert_eq!(
            kinds(&play(&(cluster.clone() + &workload("Deployment", "web", 1, "1", "")))),
            [""; 0]
        );
        let player = play(&(cluster + &workload("StatefulSet", "db", 1, "1", "")));
        assert_has(&root_cause(&player), &["its node does not report"]);
        assert_has(&fix_titles(&player)[0], &["out of service"]);
    }

    #[test]
    fn a_rollout_that_waits_for_a_lost_nodes_pod_is_told() {
        let recreating = workload("Deployment", "web", 1, "1", "")
            .replace("replicas: 1,", "replicas: 1, strategy: {type: Recreate},");
        for (object, name, cause) in [
            (recreating, "deploy/web", "has the strategy Recreate"),
            (daemon_set("agent", ""), "ds/agent", "counts it against maxUnavailable"),
        ] {
            let steps = story(&format!(
                "steps: [kubectl uncordon node-2, {{run: kubelet stop node-1, wait: 400}}, \
                 {{run: kubectl rollout restart {name}, wait: 10m}}]"
            ));
            let spare = node("node-2", "", "unschedulable: true");
            let player = play(&(steps + &nodes(1) + &spare + &object));
            assert_eq!(kinds(&player), ["stuck-deletion"]);
            assert_has(&player.transcript(), &[cause]);
            assert_has(&fix_titles(&player)[0], &["out of service"]);
        }
    }

    #[test]
    fn a_namespaces_conditions_are_quoted() {
        let namespace = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: shop, \
            deletionTimestamp: '2025-03-01T10:00:00Z'}, status: {phase: Terminating, conditions: \
            [{type: NamespaceDeletionDiscoveryFailure, status: 'True', message: 'a.io/v1: stale'}]}}";
        let cause = root_cause(&play(&(nodes(1) + namespace)));
        assert_has(&cause, &["a.io/v1: stale", "kubectl get apiservice"]);
    }

    #[test]
    fn a_job_keeps_the_pod_of_a_lost_node_until_that_is_out_of_service() {
        let steps = story(
            "steps: [{run: kubelet stop node-1, wait: 60}, \
             kubectl delete pod --all --force --wait=false]",
        );
        let job = format!(
            "---\n{{apiVersion: batch/v1, kind: Job, metadata: {{name: batch}}, \
             spec: {{podReplacementPolicy: Failed, template: {{spec: {}}}}}}}",
            pod_spec("1", "restartPolicy: Never")
        );
        let player = play(&(steps + &nodes(1) + &job));
        assert_has(&fix_titles(&player)[0], &["out of service"]);
    }
}
