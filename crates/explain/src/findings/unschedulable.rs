//! The scheduler found no node for a pod, and no preemption is making room.

use std::cmp::Reverse;

use podyard_engine::scheduler::{Decision, Verdict};
use podyard_engine::{Evictor, Pod, Reason, World};
use podyard_model::pod::Container;
use podyard_model::{Name, Order, Ref, SortedSet, amount_of};

use super::{Chain, Finding, FindingKind, Rule, Severity, cluster_disagrees, scale_up_refused};
use crate::InWords;
use crate::fixes::{Case, Plans, Proposal, Remedy, all_pods_are_placed};
use crate::gist::{Gist, culprit};
use crate::obstacles::reasons_against;
use crate::pending::next_turn;
use crate::pods::is_unschedulable;
use crate::provenance::{self, priority, volumes};
use crate::words::listed;

pub(super) const RULE: Rule = Rule {
    name: "unschedulable",
    title: "Unschedulable pod",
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Root {
    FitsNow,
    NoNodes,
    Refused(Gist),
}

const SHOWN_REASONS: usize = 6;
const LINKED_NODES: usize = 3;

fn find(world: &World) -> Vec<Finding> {
    let cluster = world.cluster();
    let mut found = Vec::new();
    for pod in cluster.unscheduled_pods().filter(|pod| is_unschedulable(pod)) {
        let Some(unplaced) = &pod.unplaced else { continue };
        if world.is_refused_a_node(pod) {
            continue;
        }
        let finding = |summary| {
            Finding::of_pod(FindingKind::Unschedulable, cluster, pod, unplaced.since, summary)
        };
        found.push(match world.arrival_for(pod) {
            Some(arrival) => {
                let summary = format!("Pod {} waits for {} to boot.", pod.key, arrival.node.name);
                finding(summary).into_remark()
            }
            None => finding(format!("Pod {} fits no node: {}", pod.key, unplaced.summary())),
        });
    }
    found
}

pub(super) fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    if let Some(pod) = world.cluster().pod_named(&finding.subject.key) {
        trace_pod(world, pod, chain);
    }
}

/// Other findings go on with this when they come to a pod that has no node.
pub(super) fn trace_pod(world: &World, pod: &Pod, chain: &mut Chain) {
    let Some(decision) = world.explain(pod) else { return };
    if let Some(node) = &decision.node {
        chain.blame(Root::FitsNow);
        let text = format!("It would fit {node} now. {}", next_turn(world, pod));
        chain.say(text).about([Ref::node(node)]);
        return;
    }
    cluster_disagrees::tell_their_side(world, pod, &decision, chain);
    if world.cluster().node_count() == 0 {
        chain.blame(Root::NoNodes);
        chain.say("The cluster has no nodes.");
        return scale_up_refused::tell_prospect(world, pod, chain);
    }
    tell_refusals(world, pod, &decision, chain);
    tell_origin(world, pod, chain);
    tell_immediate_binding(world, &decision, chain);
    tell_tied_volume(world, &decision, chain);
    cluster_disagrees::tell_agreement(world, pod, &decision, chain);
    scale_up_refused::tell_prospect(world, pod, chain);
}

/// The nodes that refuse a pod for reasons of one gist.
struct Refusal<'a> {
    gist: Gist,
    /// The first node's.
    reason: &'a Reason,
    nodes: Vec<&'a Name>,
}

/// The commonest first.
fn refusals(decision: &Decision) -> Vec<Refusal<'_>> {
    let mut refusals: Vec<Refusal> = Vec::new();
    for entry in &decision.nodes {
        let Verdict::Rejected(failures) = &entry.verdict else { continue };
        // As in the scheduler's message, a node counts for the first rule that it fails.
        let Some(failure) = failures.first() else { continue };
        for reason in &failure.reasons {
            let gist = Gist::of(reason);
            match refusals.iter_mut().find(|known| known.gist == gist) {
                Some(known) => known.nodes.push(&entry.node),
                None => refusals.push(Refusal { gist, reason, nodes: vec![&entry.node] }),
            }
        }
    }
    // Those that are equally common come as in the scheduler's message.
    refusals.order_by_key(|refusal| {
        (Reverse(refusal.nodes.len()), refusal.reason.newest_message(), refusal.gist.detail.clone())
    });
    refusals
}

fn tell_refusals(world: &World, pod: &Pod, decision: &Decision, chain: &mut Chain) {
    let mut refusals = refusals(decision);
    for refusal in &refusals {
        chain.blame(Root::Refused(refusal.gist.clone()));
    }
    // A pod that names its node, as a daemon does, was never meant for the others.
    if refusals.len() > 1 {
        refusals.retain(|refusal| !matches!(refusal.reason, Reason::NotNamed(_)));
    }
    for Refusal { reason, nodes, .. } in refusals.iter().take(SHOWN_REASONS) {
        let mut place = nodes[0].to_string();
        if nodes.len() > 1 {
            place += &format!(" (and likewise {})", listed(&nodes[1..]));
        }
        let cause = chain
            .say(format!("{place}: {}", reason.in_words()))
            .about(nodes.iter().take(LINKED_NODES).map(|node| Ref::node(node)))
            .about(culprit(&pod.key.namespace, reason));
        if let Some(last_attempt) = &pod.unplaced {
            cause.at(last_attempt.at);
        }
    }
    for refusal in refusals.iter().take(SHOWN_REASONS) {
        chain.tell(world, provenance::of_reason(world, pod, refusal.reason, &refusal.nodes));
        if let Reason::Insufficient { resource, requested, .. } = refusal.reason {
            tell_init_request(pod, resource, *requested, chain);
        }
    }
}

/// Says so where the pod's request is an init container's, which few people expect.
fn tell_init_request(pod: &Pod, resource: &str, requested: i64, chain: &mut Chain) {
    let asks_for_it = |container: &&Container| {
        let request = container.requests.get(resource);
        request.is_some_and(|request| amount_of(resource, request) == requested)
    };
    let spec = pod.spec();
    if spec.main_containers().any(|main| asks_for_it(&main)) {
        return;
    }
    if let Some(init) = spec.init_containers().find(asks_for_it) {
        chain.say(format!(
            "That {resource} request is the init container {}'s. It counts for the pod's whole \
             life.",
            init.name
        ));
    }
}

/// The scheduler's message may not mention the volume, where the nodes fail another rule first.
fn tell_immediate_binding(world: &World, decision: &Decision, chain: &mut Chain) {
    let reasons = decision.nodes.iter().flat_map(|entry| reasons_against(&entry.verdict));
    let tied = reasons.filter_map(|reason| match reason {
        Reason::VolumeNodes { volume, .. } | Reason::VolumeZone { volume, .. } => Some(volume),
        _ => None,
    });
    for volume in tied.collect::<SortedSet<_>>() {
        chain.tell(world, volumes::immediate_binding(world.cluster(), volume));
    }
}

/// Says so where a volume can be reached only from nodes that are drained, lost or gone.
fn tell_tied_volume(world: &World, decision: &Decision, chain: &mut Chain) {
    let refusals = refusals(decision);
    let tied = refusals.iter().find_map(|refusal| match refusal.reason {
        Reason::VolumeNodes { volume, nodes } => Some((volume, nodes)),
        _ => None,
    });
    let Some((volume, terms)) = tied else { return };
    let near = world.cluster().nodes().map(|node| &node.spec).filter(|node| terms.matches(node));
    if near.clone().any(|node| node.is_ready() && !node.unschedulable) {
        return;
    }
    let names: Vec<&Name> = near.map(|node| &node.name).collect();
    let place = match names.len() {
        0 => "No node that can reach it is left".into(),
        1 => format!("Only {} can reach it, which is cordoned or not Ready", names[0]),
        _ => format!("Only {} can reach it, which are cordoned or not Ready", listed(&names)),
    };
    let text = format!("The volume {volume} does not move with its pod. {place}.");
    chain.say(text).about(names.iter().take(LINKED_NODES).map(|node| Ref::node(node)));
}

/// Says so if the pod only exists because another was evicted.
fn tell_origin(world: &World, pod: &Pod, chain: &mut Chain) {
    let Some(name) = &pod.replaces else { return };
    let earlier = pod.key.sibling(name);
    let mut evictions = world.logs().evictions.iter().rev();
    let Some(eviction) = evictions.find(|eviction| eviction.pod == earlier) else { return };
    let means = match eviction.by {
        Evictor::Descheduler(strategy) => format!("the descheduler's {strategy}"),
        Evictor::Drain
        | Evictor::Preemption
        | Evictor::Taint
        | Evictor::ClusterAutoscaler
        | Evictor::Karpenter => eviction.by.in_words(),
        Evictor::Kubelet => "node pressure".into(),
        Evictor::CriticalPod => "the kubelet's preemption for a critical pod".into(),
    };
    let text = format!("It takes the place of {name}, which left {} by {means}.", eviction.node);
    chain.say(text).about([Ref::node(&eviction.node)]).at(eviction.at);
    if eviction.by == Evictor::Preemption
        && let Some(preemption) = priority::of_predecessor(world, pod)
    {
        chain.tell(world, preemption.notes(world, pod));
    }
}

pub(super) fn propose(case: &Case) -> Vec<Proposal> {
    let mut plans = Plans::new(case);
    if let Some(pod) = case.world.cluster().pod_named(&case.finding.subject.key) {
        plans.try_placing(pod);
    }
    plans.try_mending_any_rollout();
    plans.into_proposals()
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn the_chain_ends_at_an_init_containers_request() {
        assert_has(&root_cause(&play_example("init-container-keeps-its-cpu")), &["init container"]);
    }

    #[test]
    fn a_pod_that_preempts_is_not_unschedulable() {
        let slow = pod("low", "3", "")
            .replace("name: low", "name: low, annotations: {podyard/stops-after: 20s}");
        let vip = pod("vip", "3", "priorityClassName: high");
        let steps = format!(
            "steps: [kubectl create priorityclass high --value=9, \
             {{run: kubectl apply -f -, stdin: \"{}\"}}]",
            vip.trim_start_matches("---").trim()
        );
        let player = play(&(story(&steps) + &nodes(1) + &slow));
        assert_eq!(player.world().cluster().census().unscheduled, 1);
        assert_eq!(kinds(&player), [""; 0]);
    }

    fn claim_of(class: &str, mode: &str) -> String {
        let mount = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";
        format!(
            "---\n{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: data}}, spec: \
             {{storageClassName: {class}, accessModes: [{mode}], \
             resources: {{requests: {{storage: 1Gi}}}}}}}}\n\
             ---\n{{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {{name: local}}, \
             provisioner: rancher.io/local-path, volumeBindingMode: WaitForFirstConsumer}}\n{}",
            workload("Deployment", "web", 1, "1", mount)
        )
    }

    #[test]
    fn a_claim_that_gets_no_volume_has_its_own_cause_and_cure() {
        for (class, mode, cause, cure) in [
            ("null", "ReadWriteOnce", "no default StorageClass", "Make local the default"),
            ("fast", "ReadWriteOnce", "\"fast\" does not exist", "again with the class local"),
            ("''", "ReadWriteOnce", "made by hand", "again with the class local"),
            ("local", "ReadWriteMany", "disks for one node", "again as ReadWriteOnce"),
        ] {
            let player = play(&(nodes(1) + &claim_of(class, mode)));
            assert_has(&root_cause(&player), &[cause]);
            assert_has(&fix_titles(&player)[0], &[cure]);
        }
    }

    #[test]
    fn a_disk_on_a_drained_node_is_given_up_only_as_a_last_resort() {
        let steps = story("steps: [kubectl uncordon spare, kubectl drain node-1]");
        let spare = node("spare", "", "unschedulable: true");
        let player = play(&(steps + &nodes(1) + &spare + &claim_of("local", "ReadWriteOnce")));
        assert_has(&root_cause(&player), &["Only node-1 can reach it"]);
        let titles = fix_titles(&player);
        assert_eq!(titles[0], "Uncordon node-1");
        assert_has(titles.last().unwrap(), &["Give up the data"]);
    }

    #[test]
    fn the_best_fix_is_the_one_that_an_engineer_would_pick() {
        let titles = |example| fix_titles(&play_example(example));
        assert_has(&titles("control-plane-counts-as-domain")[0], &["nodeTaintsPolicy: Honor"]);
        assert_has(&titles("01-requests").join("\n"), &["Lower the CPU request"]);
        assert_has(&titles("10-preemption")[1], &["priority class"]);
    }
}
