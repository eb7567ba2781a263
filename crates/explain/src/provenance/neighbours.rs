//! The pods and the domains behind a taken port, an affinity or an uneven spread.

use podyard_engine::{Cluster, Pod};
use podyard_model::pod::{PodTerm, Spread};
use podyard_model::{Key, Kind, Name, Ref, SortedMap};

use super::Note;
use crate::pods::is_filler;
use crate::words::listed;

pub(super) fn port_holder(cluster: &Cluster, pod: &Pod, holder: &Key) -> Option<Note> {
    let holder = cluster.pod_named(holder).filter(|it| it.owner.is_some() && !is_filler(it))?;
    let workload = cluster.workload_or_pod(holder);
    let name = &holder.key.name;
    let mut text = if workload != cluster.workload_or_pod(pod) {
        format!("{name} belongs to {workload}.")
    } else if holder.owner == pod.owner {
        format!(
            "{name} is a replica of the same workload, so each replica needs a node of its own."
        )
    } else {
        format!(
            "{name} is the workload's own old pod. It keeps the port until the rollout stops it."
        )
    };
    if pod.spec().on_host_network {
        text += " With hostNetwork, every containerPort is a host port.";
    }
    Some(Note::new(text, [workload]))
}

/// The namespaces whose pods a term counts, though its selector leaves them out.
pub(super) fn overreach(cluster: &Cluster, pod: &Pod, term: &PodTerm) -> Option<Note> {
    let release = cluster.release();
    if !term.overreaches_in(release) {
        return None;
    }
    let mut excluded: Vec<_> = cluster.objects(Kind::Namespace).collect();
    excluded.retain(|namespace| {
        let name = &namespace.id.key.name;
        !term.covers(&pod.key.namespace, name, &namespace.labels)
            && cluster.pods_matching(name, &term.selector).any(|other| other.id != pod.id)
    });
    let first = excluded.first()?;
    let text = format!(
        "Its namespaceSelector leaves out {}, and yet the pods there count. That is a bug of \
         Kubernetes {release} (kubernetes#141526): a selector with only NotIn or DoesNotExist \
         matches every namespace. A further demand with In or Exists avoids it.",
        listed(excluded.iter().map(|namespace| namespace.name()))
    );
    Some(Note::new(text, [first.id.clone()]))
}

/// The domains that count for a spread, though taints keep the pod off all their nodes.
pub(super) fn closed_domains(cluster: &Cluster, pod: &Pod, rule: &Spread) -> Option<Note> {
    if rule.honors_taints {
        return None;
    }
    let spec = pod.spec();
    let mut is_open: SortedMap<&Name, bool> = SortedMap::new();
    let mut sample = SortedMap::new();
    for node in cluster.nodes().map(|node| &node.spec) {
        let counts = !rule.honors_affinity || spec.node_rule.matches(node);
        if counts && let Some(domain) = node.labels.get(&rule.topology_key) {
            *is_open.entry(domain).or_default() |= node.repelling(&spec.tolerations).is_none();
            sample.insert(domain, &node.name);
        }
    }
    let closed: Vec<&Name> = is_open.into_iter().filter(|it| !it.1).map(|it| it.0).collect();
    let node = sample.get(closed.first()?)?;
    let text = format!(
        "Taints keep the pod out of {}, which the spread counts all the same, since its \
         nodeTaintsPolicy is Ignore.",
        listed(closed.iter().map(|domain| format!("{}={domain}", rule.topology_key)))
    );
    Some(Note::new(text, [Ref::node(node)]))
}
