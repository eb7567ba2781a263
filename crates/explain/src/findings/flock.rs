//! Pods that are replicas of one another, for the findings about how they are spread.

use podyard_engine::{Cluster, Node, Pod, World};
use podyard_model::pod::PodSpec;
use podyard_model::{Kind, Millis, Name, Ref, SortedMap};

use super::{Finding, FindingKind};
use crate::pods::pod_owners;

/// Two or more active pods, which all have a node.
pub(super) struct Flock<'a> {
    /// It may be absent from the cluster. `None` for pods that have only their names in common.
    pub workload: Option<&'a Ref>,
    pub pods: Vec<&'a Pod>,
}

impl<'a> Flock<'a> {
    /// Those whose first pod is `wanted`. A workload in the middle of a rollout has none.
    pub fn all(cluster: &'a Cluster, wanted: &dyn Fn(&Pod) -> bool) -> Vec<Flock<'a>> {
        let mut flocks = Vec::new();
        for (owner, family) in cluster.families() {
            let pods = || cluster.resolve(&family.active).map(|pod| &**pod);
            if family.size() < 2 || owner.kind == Kind::DaemonSet || !pods().take(1).all(wanted) {
                continue;
            }
            let workload = cluster.top_owner(owner);
            let mut others = pod_owners(cluster, workload).filter(|other| *other != owner);
            if others.all(|other| cluster.family(other).size() == 0) {
                flocks.push(Flock { workload: Some(workload), pods: pods().collect() });
            }
        }
        let mut namesakes: SortedMap<(&Name, &str, &[Name]), Vec<&Pod>> = SortedMap::new();
        for pod in cluster.ownerless_pods().filter(|pod| pod.is_active() && wanted(pod)) {
            if !pod.runs_from_file()
                && let Some(stem) = stem(&pod.key.name)
            {
                let key = (&pod.key.namespace, stem, &pod.spec().images[..]);
                namesakes.entry(key).or_default().push(pod);
            }
        }
        flocks.extend(namesakes.into_values().map(|pods| Flock { workload: None, pods }));
        flocks.retain(|it| it.pods.len() >= 2 && it.pods.iter().all(|pod| pod.node.is_some()));
        flocks
    }

    pub fn of(world: &'a World, finding: &Finding) -> Option<Flock<'a>> {
        let mut all = Flock::all(world.cluster(), &|_| true).into_iter();
        all.find(|flock| match flock.workload {
            Some(workload) => workload == finding.owner(),
            None => flock.pods[0].reference() == finding.subject,
        })
    }

    /// "Deployment shop/web", or "shop/client-*".
    pub fn name(&self) -> String {
        let key = &self.pods[0].key;
        match self.workload {
            Some(workload) => workload.to_string(),
            None => format!("{}/{}*", key.namespace, stem(&key.name).unwrap_or(&key.name)),
        }
    }

    pub fn last_placed(&self) -> Millis {
        self.pods.iter().map(|pod| pod.bound).max().unwrap_or(0)
    }

    /// Its subject is the first pod where there is no workload to select.
    pub fn finding(&self, kind: FindingKind, cluster: &Cluster, summary: String) -> Finding {
        match self.workload.filter(|workload| cluster.object(workload).is_some()) {
            Some(workload) => Finding::of_workload(kind, workload, self.last_placed(), summary),
            None => Finding::of_pod(kind, cluster, self.pods[0], self.last_placed(), summary),
        }
    }
}

/// A name without its number, or without the five characters that the API server generates.
fn stem(name: &str) -> Option<&str> {
    let is_generated = |c: char| c.is_ascii_alphanumeric() && !"aeiouy".contains(c);
    if let Some((_, end)) = name.rsplit_once('-')
        && end.len() == 5
        && end.chars().all(is_generated)
    {
        return name.strip_suffix(end);
    }
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.len() < name.len()).then_some(stem)
}

/// Whether the node would take such a pod, room and neighbours aside.
pub(super) fn is_open(node: &Node, spec: &PodSpec) -> bool {
    let node = &node.spec;
    node.is_ready()
        && !node.unschedulable
        && node.repelling(&spec.tolerations).is_none()
        && spec.node_rule.matches(node)
}

pub(super) fn joined_after(cluster: &Cluster, node: &Node, moment: Millis) -> bool {
    cluster.node_object(node).is_some_and(|object| object.created > moment)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_number_or_a_generated_ending_makes_a_replicas_name() {
        let names = ["client-10", "web-7d9c-x2k4p", "pod2", "kube-proxy", "kube-scheduler"];
        let stems = [Some("client-"), Some("web-7d9c-"), Some("pod"), None, None];
        assert_eq!(names.map(super::stem), stems);
    }
}
