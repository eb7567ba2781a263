//! A pod has a node, and stays in ContainerCreating for want of a volume.

use podyard_engine::{HeldDisk, Node, Pod, VolumeWait, World};
use podyard_model::{HOSTNAME, Json, Kind, Name, Ref, Taint};

use super::{Chain, Finding, FindingKind, Rule, Severity};
use crate::InWords;
use crate::fixes::{
    Case, Change, Command, Plans, PodClaim, Proposal, Remedy, all_pods_are_placed, cost,
    recreate_strategy, scale_to_what_runs, stop_holder, ways_to_a_claim,
};
use crate::pods::stored_workload;
use crate::provenance::volumes;
use crate::words::{duration, listed};

pub(super) const RULE: Rule = Rule {
    name: "volume-wait",
    title: "Waiting for a volume",
    severity: Severity::Error,
    spoils_a_fix: true,
    find,
    trace,
    remedy: Some(Remedy {
        propose,
        is_cured: all_pods_are_placed,
        moves_other_pods: false,
        cost_if_nothing_runs: 0,
    }),
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Root {
    /// The pod named its node, and its claim is not bound.
    Claim,
    /// The pod named a node that cannot reach its volume.
    OutOfReach,
    /// No kubelet is there to let go of the disk.
    LostNode,
    /// A pod of an earlier revision has the disk.
    OldPod,
    Replica,
    OtherWorkload,
    /// The disk is about to be free.
    Leaving,
}

fn find(world: &World) -> Vec<Finding> {
    let cluster = world.cluster();
    let mut found = Vec::new();
    for pod in world.pods_awaiting_volumes() {
        let lack = match world.volume_wait(pod) {
            Some(VolumeWait::Claim(claim)) if cluster.claim(&pod.key.sibling(&claim)).is_none() => {
                format!("its claim {claim} does not exist")
            }
            Some(VolumeWait::Claim(claim)) => format!("its claim {claim} is not bound"),
            Some(VolumeWait::OutOfReach(volume)) => format!("its node cannot reach {volume}"),
            Some(VolumeWait::Disk(disk)) if root(world, pod, &disk) != Root::Leaving => {
                let node = &cluster.node(disk.node).spec.name;
                format!("its volume {} is attached to {node} (Multi-Attach)", disk.volume)
            }
            Some(VolumeWait::Disk(_)) | None => continue,
        };
        let summary = format!("Pod {} stays in ContainerCreating: {lack}.", pod.key);
        found.push(Finding::of_pod(FindingKind::VolumeWait, cluster, pod, pod.bound, summary));
    }
    found
}

/// The first pod that has the disk, and is not on its way out.
fn holder<'a>(world: &'a World, disk: &'a HeldDisk) -> Option<&'a Pod> {
    world.cluster().resolve(&disk.users).find(|user| !user.is_terminating()).map(|user| &**user)
}

fn root(world: &World, pod: &Pod, disk: &HeldDisk) -> Root {
    let cluster = world.cluster();
    if !world.kubelet_is_up(disk.node) {
        return Root::LostNode;
    }
    match holder(world, disk) {
        None => Root::Leaving,
        Some(holder) if cluster.workload_or_pod(holder) != cluster.workload_or_pod(pod) => {
            Root::OtherWorkload
        }
        Some(holder) if holder.owner == pod.owner => Root::Replica,
        Some(_) => Root::OldPod,
    }
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    if let Some(pod) = world.cluster().pod_named(&finding.subject.key) {
        trace_pod(world, pod, chain);
    }
}

/// Other findings go on with this when they come to a pod that waits for a volume.
pub(super) fn trace_pod(world: &World, pod: &Pod, chain: &mut Chain) {
    match world.volume_wait(pod) {
        Some(VolumeWait::Claim(claim)) => trace_claim(world, pod, &claim, chain),
        Some(VolumeWait::OutOfReach(volume)) => trace_reach(world, pod, &volume, chain),
        Some(VolumeWait::Disk(disk)) => trace_disk(world, pod, &disk, chain),
        None => {}
    }
}

fn trace_reach(world: &World, pod: &Pod, volume: &str, chain: &mut Chain) {
    chain.blame(Root::OutOfReach);
    let text = "It came with a nodeName, so no scheduler looked at where its volume is.";
    chain.say(text).about([pod.reference()]).at(pod.bound);
    if let Some(nodes) = world.cluster().volume(volume).and_then(|it| it.nodes.as_ref()) {
        let text = format!("The volume {volume} can only be reached from nodes with {nodes}.");
        chain.say(text).about([Ref::new(Kind::PersistentVolume, "", volume)]);
    }
}

fn trace_claim(world: &World, pod: &Pod, name: &Name, chain: &mut Chain) {
    chain.blame(Root::Claim);
    let text = "It came with a nodeName, so no scheduler waited for its claim to be bound.";
    chain.say(text).about([pod.reference()]).at(pod.bound);
    let key = pod.key.sibling(name);
    let Some(claim) = world.cluster().claim(&key) else {
        chain.say(format!("The claim {name} does not exist in its namespace."));
        chain.tell(world, volumes::refused_claim(world, &key));
        return;
    };
    let why = match world.cluster().why_unbound(&key, claim) {
        Some(why) => why.in_words(),
        None => "Its class makes one only when the scheduler has chosen a node.".into(),
    };
    let text = format!("The claim {name} has no volume. {why}");
    chain.say(text).about([Ref { kind: Kind::PersistentVolumeClaim, key }]);
}

fn trace_disk(world: &World, pod: &Pod, disk: &HeldDisk, chain: &mut Chain) {
    let cluster = world.cluster();
    let node = cluster.node(disk.node);
    let mut objects =
        vec![Ref::new(Kind::PersistentVolume, "", &disk.volume), Ref::node(&node.spec.name)];
    objects.retain(|id| world.exists(id));
    let text = format!(
        "A ReadWriteOnce disk is attached to one node at a time, and {} is attached to {}. The \
         scheduler does not look at that, so it was free to put {} on {}.",
        disk.volume,
        node.spec.name,
        pod.key.name,
        listed(cluster.node_name_of(pod))
    );
    chain.say(text).about(objects).at(pod.bound);

    let root = root(world, pod, disk);
    chain.blame(root);
    let users = || cluster.resolve(&disk.users);
    let names = listed(users().map(|user| &user.key.name));
    let text = match root {
        Root::LostNode => why_a_lost_node_holds_it(world, node, disk, &names),
        Root::OldPod => format!(
            "The old pod {names} uses it there. A rolling update stops the old pod only when the \
             new one is ready, so each waits for the other."
        ),
        Root::Replica => format!(
            "It is in use there by {names}, of the same workload. Replicas can share such a disk \
             only on one node; a StatefulSet gives each its own."
        ),
        Root::OtherWorkload => format!("It is in use there by {names}."),
        Root::Leaving | Root::Claim | Root::OutOfReach => {
            "It is free once its last pod there has stopped.".into()
        }
    };
    chain.say(text).about(users().take(1).map(|user| user.reference()));
}

fn why_a_lost_node_holds_it(world: &World, node: &Node, disk: &HeldDisk, users: &str) -> String {
    let name = &node.spec.name;
    let loss = if node.exists { "does not report" } else { "is gone" };
    let lead = format!("{name} {loss}, so nothing confirms that the disk is unmounted.");
    match disk.forced_at {
        Some(at) => format!(
            "{lead} It is detached by force six minutes after its last pod there went, which is \
             in {}.",
            duration(at - world.now())
        ),
        None => format!(
            "{lead} It stays attached for as long as the pod {users} exists, be it Terminating, \
             and for six minutes after."
        ),
    }
}

fn propose(case: &Case) -> Vec<Proposal> {
    let mut plans = Plans::new(case);
    if let Some(pod) = case.world.cluster().pod_named(&case.finding.subject.key) {
        plans.try_each(pod, changes(case.world, pod));
    }
    plans.try_mending_any_rollout();
    plans.into_proposals()
}

/// All that might get the pod its volume.
pub(super) fn changes(world: &World, pod: &Pod) -> Vec<Change> {
    let cluster = world.cluster();
    let disk = match world.volume_wait(pod) {
        Some(VolumeWait::Disk(disk)) => disk,
        Some(VolumeWait::OutOfReach(_)) => {
            let title = "drop the nodeName, so that the scheduler goes by the volume";
            let free = |spec: &mut Json| spec.set("nodeName", Json::Null);
            return vec![Change::of_spec("node name", title, cost::SLIGHT, free)];
        }
        Some(VolumeWait::Claim(name)) => return changes_for_claim(world, pod, &name),
        None => return Vec::new(),
    };
    let mut changes = Vec::new();
    match root(world, pod, &disk) {
        Root::LostNode => return changes_to_lost_node(cluster.node(disk.node)),
        Root::OldPod => {
            let workload = stored_workload(cluster, pod);
            changes.extend(workload.and_then(|it| recreate_strategy(it, cost::ROOT_CAUSE)));
        }
        Root::Replica => changes.extend(scale_to_what_runs(cluster, pod)),
        Root::OtherWorkload => {
            let held = format!("the volume {}", disk.volume);
            changes.extend(holder(world, &disk).map(|holder| stop_holder(cluster, holder, &held)));
        }
        Root::Leaving | Root::Claim | Root::OutOfReach => {}
    }
    let claim = PodClaim::of_volume(cluster, pod, &disk.volume);
    changes.extend(claim.and_then(|claim| claim.move_to_shared_files()));
    changes
}

fn changes_for_claim(world: &World, pod: &Pod, name: &str) -> Vec<Change> {
    let cluster = world.cluster();
    let title = "name the node in a nodeSelector, so that the scheduler orders the volume";
    let host = pod.node.and_then(|id| cluster.node(id).spec.labels.get(HOSTNAME)).cloned();
    let mut changes = Vec::from_iter(host.map(|host| {
        Change::of_spec("node name", title, cost::SLIGHT, move |spec| {
            spec["nodeSelector"][HOSTNAME] = host.as_str().into();
            spec.set("nodeName", Json::Null);
        })
    }));
    let key = pod.key.sibling(name);
    if cluster.claim(&key).is_none() {
        // A new claim may wait for the scheduler in its turn.
        let alone = ways_to_a_claim(world, pod, name);
        let Some(unpin) = changes.pop() else { return alone };
        let unpinned = alone.iter().map(|change| change.clone().and(unpin.clone()));
        return alone.iter().cloned().chain(unpinned).collect();
    }
    if let Some(why) = cluster.claim(&key).and_then(|claim| cluster.why_unbound(&key, claim))
        && let Some(claim) = PodClaim::named(cluster, pod, name)
    {
        changes.extend(claim.ways_to_bind(&why));
    }
    changes
}

fn changes_to_lost_node(node: &Node) -> Vec<Change> {
    if !node.exists {
        return Vec::new();
    }
    let name = &node.spec.name;
    let start = Command::start_kubelet(name);
    let taint =
        format!("kubectl taint node {name} {}=nodeshutdown:NoExecute", Taint::OUT_OF_SERVICE);
    let title = format!("make sure that {name} is powered off, and taint it out-of-service");
    vec![
        Change::by_command("out of service", title, cost::SLIGHT, Command::new(taint)),
        Change::by_command("kubelet", format!("bring {name} back"), cost::CORDON, start),
    ]
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    const EXAMPLE: &str = "rollout-hangs-on-its-disk";
    const MOUNT: &str = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";
    const STORAGE: &str = "---\n{apiVersion: storage.k8s.io/v1, kind: StorageClass, \
        metadata: {name: gp3}, provisioner: ebs.csi.aws.com, volumeBindingMode: WaitForFirstConsumer}\n\
        ---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: \
        {storageClassName: gp3, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}\n";

    /// A Deployment on node-1, and then these steps.
    fn after(steps: &str) -> podyard_scenario::Player {
        let steps = story(&format!("steps: [kubectl uncordon node-2, {steps}]"));
        let web = workload("Deployment", "web", 1, "1", MOUNT);
        play(&(steps + &nodes(1) + &node("node-2", "", "unschedulable: true") + STORAGE + &web))
    }

    #[test]
    fn a_rollout_is_freed_by_recreate_or_by_shared_files() {
        let player = play_example(EXAMPLE);
        assert_eq!(kinds(&player), ["volume-wait", "stuck-rollout"]);
        assert_has(&root_cause(&player), &["each waits for the other"]);
        let titles = fix_titles(&player);
        assert_has(&titles[0], &["Recreate"]);
        assert_has(&titles.join("\n"), &["ReadWriteMany"]);
    }

    #[test]
    fn replicas_on_other_nodes_are_scaled_away() {
        let player = after("kubectl scale deployment web --replicas=2");
        assert_has(&root_cause(&player), &["same workload"]);
        assert_has(&fix_titles(&player).join("\n"), &["ReadWriteMany", "Scale down to the 1 pod"]);
    }

    #[test]
    fn a_lost_node_is_put_out_of_service() {
        let player = after("{run: kubelet stop node-1, wait: 20m}");
        assert_has(&root_cause(&player), &["node-1 does not report", "Terminating"]);
        assert_has(&fix_titles(&player).join("\n"), &["out-of-service", "Bring node-1 back"]);
    }

    #[test]
    fn waiting_for_a_forced_detach_is_a_fix_among_faster_ones() {
        let player =
            after("{run: kubelet stop node-1, wait: 60}, kubectl delete pod --all --force");
        let titles: Vec<_> = fixes_of(&player, u64::MAX).into_iter().map(|fix| fix.title).collect();
        assert_has(
            &titles.join("\n"),
            &["out-of-service", "Wait: it passes by itself within 7 min"],
        );
    }

    #[test]
    fn a_disk_that_is_being_handed_over_is_no_trouble() {
        let player =
            after("kubectl cordon node-1, {run: kubectl delete pod --all --wait=false, wait: 0.5}");
        assert_eq!(player.world().pods_awaiting_volumes().count(), 1);
        assert_eq!(kinds(&player), [""; 0]);
    }

    #[test]
    fn a_named_node_must_reach_the_volume() {
        let volume = "---\n{apiVersion: v1, kind: PersistentVolume, metadata: {name: far}, spec: \
            {storageClassName: gp3, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, \
            local: {path: /d}, claimRef: {namespace: default, name: data}, nodeAffinity: {required: \
            {nodeSelectorTerms: [{matchExpressions: \
            [{key: kubernetes.io/hostname, operator: In, values: [node-2]}]}]}}}}\n";
        let mounting = "image: 'app:1', volumeMounts: [{name: data, mountPath: /data}]";
        let db = pod("db", "1", &format!("nodeName: node-1, {MOUNT}"));
        let player = play(&(nodes(2) + STORAGE + volume + &db.replace("image: 'app:1'", mounting)));
        assert_has(&root_cause(&player), &["only be reached from", "node-2"]);
        assert_has(&fix_titles(&player)[0], &["Drop the nodeName"]);
    }

    #[test]
    fn a_node_name_keeps_a_waiting_claim_from_its_volume() {
        let mounting = "image: 'app:1', volumeMounts: [{name: data, mountPath: /data}]";
        let db = pod("db", "1", &format!("nodeName: node-1, {MOUNT}"));
        let player = play(&(nodes(1) + STORAGE + &db.replace("image: 'app:1'", mounting)));
        assert_has(&root_cause(&player), &["only when the scheduler has chosen"]);
        assert_has(&fix_titles(&player)[0], &["nodeSelector"]);
    }
}
