//! What the engine's indexes and caches must equal, computed the slow and obvious way.

use std::collections::{BTreeMap, BTreeSet};

use podyard_engine::scheduler::Verdict;
use podyard_engine::{Cluster, DaemonCounts, Family, Node, Pod, World};
use podyard_model::pod::PodTerm;
use podyard_model::{Kind, Name, Ref, Resources};

fn placed(cluster: &Cluster) -> impl Iterator<Item = (&Pod, &Node)> {
    cluster
        .pods()
        .filter(|pod| !pod.has_ended())
        .filter_map(|pod| Some((&**pod, cluster.node(pod.node?))))
}

pub fn requested<'a>(pods: impl Iterator<Item = &'a Pod>) -> Resources {
    let mut sum = Resources::default();
    pods.for_each(|pod| sum.add(&pod.spec().demand.requests, 1));
    sum
}

pub fn pods_on<'a>(cluster: &'a Cluster, node: &'a Node) -> impl Iterator<Item = &'a Pod> {
    placed(cluster).filter(|(_, host)| host.id == node.id).map(|(pod, _)| pod)
}

pub fn check_indexes(cluster: &Cluster) {
    for node in cluster.nodes() {
        assert_eq!(node.requested, requested(pods_on(cluster, node)));
        assert_eq!(
            BTreeSet::from_iter(node.pods.clone()),
            pods_on(cluster, node).map(|pod| pod.id).collect()
        );
    }
    let mut families: BTreeMap<&Ref, Family> = BTreeMap::new();
    for (pod, owner) in cluster.pods().filter_map(|pod| Some((pod, pod.owner.as_ref()?))) {
        let family = families.entry(owner).or_default();
        let group = if pod.has_ended() {
            &mut family.ended
        } else if pod.is_terminating() {
            &mut family.terminating
        } else {
            &mut family.active
        };
        group.insert(pod.id);
        family.ready += i64::from(pod.is_active() && pod.is_ready());
        family.available += i64::from(pod.is_active() && pod.is_available);
    }
    for object in Kind::ALL.iter().flat_map(|kind| cluster.objects(*kind)) {
        let Some(workload) = object.workload() else { continue };
        assert_eq!(*cluster.family(&object.id), families.remove(&object.id).unwrap_or_default());
        let indexed: BTreeSet<_> =
            cluster.pods_matching("default", &workload.selector).map(|pod| pod.id).collect();
        assert_eq!(
            indexed,
            cluster
                .pods()
                .filter(|pod| workload.selector.matches(pod.labels()))
                .map(|pod| pod.id)
                .collect()
        );
    }
    let waiting = cluster.pods().filter(|pod| pod.node.is_none() && !pod.has_ended()).count();
    assert_eq!(
        (cluster.unscheduled_pods().count(), cluster.census().unscheduled),
        (waiting, waiting)
    );
    assert_eq!(cluster.census().live(), cluster.pods().filter(|pod| !pod.has_ended()).count());
}

/// The filters, for the features that the generator uses and a cluster with no nominated pods.
fn fits(cluster: &Cluster, pod: &Pod, node: &Node) -> bool {
    let (spec, labels) = (pod.spec(), &node.spec.labels);
    let neighbours = || placed(cluster).filter(|(_, host)| host.exists);
    let is_near =
        |host: &Node, key: &str| labels.has(key) && host.spec.labels.get(key) == labels.get(key);
    let is_met = |term: &PodTerm| {
        neighbours().any(|(other, host)| {
            term.selector.matches(other.labels()) && is_near(host, &term.topology_key)
        })
    };
    let is_first = |term: &PodTerm| {
        term.selector.matches(pod.labels())
            && !neighbours().any(|(other, _)| term.selector.matches(other.labels()))
    };
    let repels = |(other, host): (&Pod, &Node)| {
        other.spec().pod_terms.iter().any(|term| {
            term.repels && term.selector.matches(pod.labels()) && is_near(host, &term.topology_key)
        })
    };
    let spreads = spec.spread.iter().all(|rule| {
        let mut counts: BTreeMap<Option<&Name>, i64> = BTreeMap::new();
        for host in cluster.nodes().filter(|host| spec.node_rule.matches(&host.spec)) {
            let matching = pods_on(cluster, host)
                .filter(|other| !other.is_terminating() && rule.selector.matches(other.labels()));
            *counts.entry(host.spec.labels.get(&rule.topology_key)).or_default() +=
                matching.count() as i64;
        }
        let here = counts.get(&labels.get(&rule.topology_key)).unwrap_or(&0)
            + i64::from(rule.selector.matches(pod.labels()));
        here - counts.values().min().unwrap_or(&0) <= rule.max_skew
    });
    let total = requested(pods_on(cluster, node).chain([pod]));
    node.spec.repelling(&spec.tolerations).is_none()
        && spec.node_rule.matches(&node.spec)
        && total.iter().all(|(name, amount)| amount <= node.spec.allocatable.get(name))
        && (spec.host_ports.is_empty()
            || pods_on(cluster, node).all(|other| other.spec().host_ports.is_empty()))
        && spec
            .pod_terms
            .iter()
            .all(|term| if term.repels { !is_met(term) } else { is_met(term) || is_first(term) })
        && !neighbours().any(repels)
        && spreads
}

/// Returns how many verdicts were compared.
pub fn check_verdicts(world: &World) -> usize {
    let cluster = world.cluster();
    if cluster.nominees().next().is_some() {
        return 0;
    }
    let mut compared = 0;
    for pod in cluster.unscheduled_pods() {
        for verdict in world.explain(pod).unwrap().nodes {
            let node = cluster.node_named(&verdict.node).unwrap();
            assert_eq!(
                matches!(verdict.verdict, Verdict::Feasible(_)),
                fits(cluster, pod, node),
                "{}: {verdict:?}",
                pod.key
            );
            compared += 1;
        }
    }
    compared
}

/// A DaemonSet's desired, current and misscheduled counts, and the desired nodes that have no pod.
pub fn recount_daemons(cluster: &Cluster, id: &Ref) -> (DaemonCounts, usize) {
    let spec = &cluster.object(id).unwrap().workload().unwrap().template.spec;
    let (mut counts, mut lacking) = (DaemonCounts::default(), 0);
    for node in cluster.nodes() {
        let own = |pod: &&std::sync::Arc<Pod>| pod.owner.as_ref() == Some(id);
        let is_pinned = |pod: &Pod| {
            pod.spec()
                .node_rule
                .affinity
                .as_ref()
                .is_some_and(|terms| terms.named_nodes() == Some(vec![node.spec.name.clone()]))
        };
        let here = cluster
            .pods()
            .filter(own)
            .filter(|pod| pod.node.map_or_else(|| is_pinned(pod), |host| host == node.id));
        let oldest = here.min_by_key(|pod| (pod.node.is_none(), pod.id));
        let is_tolerated = |key: &str| {
            key.starts_with("node.kubernetes.io/")
                && !key.ends_with("not-ready")
                && !key.ends_with("unreachable")
        };
        let is_desired = spec.node_rule.matches(&node.spec)
            && spec.json["nodeName"].as_str().is_none_or(|name| name == node.spec.name)
            && node.spec.untolerated(&spec.tolerations).all(|taint| is_tolerated(&taint.key));
        counts.desired += i64::from(is_desired);
        counts.current += i64::from(is_desired && oldest.is_some());
        counts.ready += i64::from(is_desired && oldest.is_some_and(|pod| pod.is_ready()));
        counts.misscheduled += i64::from(!is_desired && oldest.is_some());
        lacking += usize::from(is_desired && oldest.is_none());
    }
    (counts, lacking)
}
