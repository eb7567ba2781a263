//! The DaemonSet controller. It looks only at the nodes where something changed.

use std::sync::Arc;

use podyard_model::clock::{MINUTE, SECOND};
use podyard_model::pod::{PodSpec, REQUIRED, Template};
use podyard_model::{Json, Millis, NodeTerms, Order, SortedMap, SortedSet, Workload, obj};

use super::daemon_status::{DaemonRules, daemon_tolerations, seniority};
use super::pod_control::Instance;
use super::revisions::{GENERATION_LABEL, REVISION_LABEL};
use super::{DaemonFit, Wrote, source};
use crate::{NodeId, Object, Phase, Pod, PodId, World};

const LONGEST_BACKOFF: Millis = 15 * MINUTE;

#[derive(Clone, Debug, Default)]
pub(super) struct Daemons {
    rules: Option<DaemonRules>,
    /// The template with the controller's tolerations and label.
    template: Json,
    pods: SortedSet<(NodeId, PodId)>,
    unchecked: SortedSet<NodeId>,
    desired: SortedSet<NodeId>,
    /// The nodes that are to get a pod now.
    lacking: SortedSet<NodeId>,
    /// The nodes that count against `maxUnavailable`, or against `maxSurge` where that is set.
    in_flux: SortedSet<NodeId>,
    /// The available pods of older revisions that wait for their turn.
    outdated: SortedMap<NodeId, PodId>,
    /// Those that a surge cannot replace, since a taint keeps new pods off their nodes.
    irreplaceable: SortedMap<NodeId, PodId>,
    /// The nodes with an available pod.
    served: SortedSet<NodeId>,
    /// For each node, when a failed pod was last deleted and how long to wait from then.
    backoffs: SortedMap<NodeId, (Millis, Millis)>,
    backing_off: SortedSet<(Millis, NodeId)>,
}

impl Daemons {
    pub fn note(&mut self, node: Option<NodeId>, pod: PodId, exists: bool) {
        if let Some(node) = node {
            self.pods.keep_if((node, pod), exists);
            self.recheck(node);
        }
    }

    pub fn recheck(&mut self, node: NodeId) {
        self.unchecked.insert(node);
    }
}

impl World {
    pub(super) fn sync_daemon_set(
        &mut self,
        owner: &Object,
        workload: &Workload,
        is_review: bool,
    ) -> Wrote {
        if is_review {
            self.review_daemons(owner, workload);
        }
        let daemons = &mut self.controllers.memory(&owner.id).daemons;
        while let Some((_, node)) =
            daemons.backing_off.first().copied().filter(|(until, _)| *until <= self.now)
        {
            daemons.backing_off.pop_first();
            daemons.recheck(node);
        }
        while let Some(node) = self.controllers.memory(&owner.id).daemons.unchecked.pop_first() {
            self.work += 4;
            if let Some(unwanted) = self.check_daemon_node(owner, workload, node) {
                return self.delete_pod_of(owner, unwanted);
            }
        }
        let daemons = &self.controllers.memory(&owner.id).daemons;
        let desired = daemons.desired.len() as i64;
        let spare = daemons
            .irreplaceable
            .first_key_value()
            .filter(|_| daemons.served.len() > daemons.desired.len());
        if let Some(pod) = spare.map(|(_, pod)| *pod) {
            return self.delete_pod_of(owner, pod);
        }
        let surge = workload.max_surge.rounded_up(desired);
        let allowed =
            if surge > 0 { surge } else { workload.max_unavailable.rounded_up(desired).max(1) };
        let next = daemons
            .outdated
            .first_key_value()
            .filter(|_| (daemons.in_flux.len() as i64) < allowed)
            .map(|(node, pod)| (*node, *pod));
        let (lacking, retry) = (
            daemons.lacking.first().copied(),
            daemons.backing_off.first().map(|(until, _)| *until),
        );
        if let Some(retry) = retry {
            self.set_alarm(&owner.id, retry);
        }
        match (lacking, next) {
            (Some(node), _) => self.create_daemon(owner, node),
            (None, Some((node, _))) if surge > 0 => self.create_daemon(owner, node),
            (None, Some((_, pod))) => self.delete_pod_of(owner, pod),
            (None, None) => false,
        }
    }

    fn review_daemons(&mut self, owner: &Object, workload: &Workload) {
        self.record_revision(owner);
        let (cluster, rules) = (&self.cluster, Some(self.daemon_rules(owner, workload)));
        let pods = cluster
            .resolve(cluster.family(&owner.id).all())
            .filter_map(|pod| Some((cluster.daemon_node(pod)?, pod.id)));
        let memory = self.controllers.memory(&owner.id);
        let mut template = owner.json.at("spec.template").clone();
        template.set("spec.tolerations", daemon_tolerations(&template["spec"]));
        let generation = owner.annotation("deprecated.daemonset.template.generation").some_name();
        let generation = generation.unwrap_or_else(|| owner.generation().to_string().into());
        template.at_mut("metadata.labels").extend(
            &obj! {REVISION_LABEL => &memory.history.latest, GENERATION_LABEL => generation},
        );
        // Upstream keys the backoff on the generation, so that a mended template is tried at once.
        let backoffs = if template == memory.daemons.template {
            std::mem::take(&mut memory.daemons.backoffs)
        } else {
            SortedMap::new()
        };
        let unchecked = cluster.node_slots().iter().map(|node| node.id).collect();
        memory.daemons = Daemons {
            rules,
            template,
            pods: pods.collect(),
            unchecked,
            backoffs,
            ..Daemons::default()
        };
    }

    /// Files the node under what it needs, and returns a pod that must go.
    fn check_daemon_node(
        &mut self,
        owner: &Object,
        workload: &Workload,
        id: NodeId,
    ) -> Option<PodId> {
        let memory = self.controllers.memory(&owner.id);
        let (daemons, node) = (&mut memory.daemons, self.cluster.node(id));
        let fit = daemons.rules.as_ref().filter(|_| node.exists).map(|rules| rules.fit(&node.spec));
        let here = daemons.pods.range((id, PodId(0))..=(id, PodId(u64::MAX))).map(|(_, pod)| pod);
        let mut pods: Vec<Arc<Pod>> = self.cluster.resolve(here).cloned().collect();
        let had_any = !pods.is_empty();
        pods.retain(|pod| !pod.is_terminating());
        pods.order_by_key(|pod| seniority(pod));
        daemons.desired.keep_if(id, fit.as_ref().is_some_and(DaemonFit::is_desired));
        daemons.lacking.remove(&id);
        daemons.in_flux.remove(&id);
        daemons.outdated.remove(&id);
        daemons.irreplaceable.remove(&id);
        daemons.served.keep_if(id, node.exists && pods.iter().any(|pod| pod.is_available));
        let fits = match fit {
            // Pods that are bound to a missing node are the pod collector's.
            None => return pods.iter().find(|pod| pod.node.is_none()).map(|pod| pod.id),
            Some(fit) if !fit.keeps_pods() => return pods.first().map(|pod| pod.id),
            Some(DaemonFit::OutsideProject { .. }) => return None,
            Some(fit) => fit.is_desired(),
        };
        let surges = workload.is_rolling && workload.max_surge.rounded_up(1) > 0;
        let live = || pods.iter().filter(|pod| !pod.has_ended());
        let [new, old] =
            [true, false].map(|wanted| live().find(|pod| memory.history.is_updated(pod) == wanted));
        let is_kept = |pod: &Pod| {
            if surges {
                [new, old].into_iter().flatten().any(|kept| kept.id == pod.id)
            } else {
                live().next().is_some_and(|kept| kept.id == pod.id)
            }
        };
        if let Some(duplicate) = live().find(|pod| !is_kept(pod)) {
            return Some(duplicate.id);
        }
        match (new, old.filter(|_| workload.is_rolling)) {
            (Some(new), Some(old)) if !old.is_ready() || new.is_available => return Some(old.id),
            (Some(_), Some(_)) => _ = daemons.in_flux.insert(id),
            (None, Some(old)) if !old.is_available && surges && fits => {
                _ = daemons.lacking.insert(id)
            }
            (None, Some(old)) if !old.is_available => return Some(old.id),
            (None, Some(old)) if fits || !surges => _ = daemons.outdated.insert(id, old.id),
            (None, Some(old)) => _ = daemons.irreplaceable.insert(id, old.id),
            (new, None) => {
                daemons.in_flux.keep_if(
                    id,
                    !surges && (fits || had_any) && !new.is_some_and(|new| new.is_available),
                );
                daemons.lacking.keep_if(
                    id,
                    fits && if surges {
                        live().next().is_none() && pods.is_empty()
                    } else {
                        !had_any
                    },
                );
            }
        }
        let ended = pods.iter().find(|pod| pod.has_ended())?;
        self.ended_daemon_may_go(owner, ended, id).then_some(ended.id)
    }

    /// A node's first failed pod is deleted at once, and later ones after 1 s, doubling.
    fn ended_daemon_may_go(&mut self, owner: &Object, pod: &Pod, node: NodeId) -> bool {
        if pod.phase == Phase::Succeeded {
            return true;
        }
        let (now, daemons) = (self.now, &mut self.controllers.memory(&owner.id).daemons);
        let earlier =
            daemons.backoffs.get(&node).copied().filter(|(at, _)| now - at <= 2 * LONGEST_BACKOFF);
        if let Some(until) = earlier.map(|(at, delay)| at + delay).filter(|until| now < *until) {
            daemons.backing_off.insert((until, node));
            return false;
        }
        daemons.backoffs.insert(
            node,
            (now, earlier.map_or(SECOND, |(_, delay)| (2 * delay).min(LONGEST_BACKOFF))),
        );
        let message = format!(
            "Found failed daemon pod {} on node {}, will try to kill it",
            pod.key,
            self.cluster.node(node).spec.name
        );
        self.warning(owner.id.clone(), source(owner.id.kind), "FailedDaemonPod", message);
        true
    }

    /// A daemon goes through the scheduler, pinned to its node by an affinity that replaces its own.
    fn create_daemon(&mut self, owner: &Object, node: NodeId) -> Wrote {
        let name = Json::list([&self.cluster.node(node).spec.name]);
        let fields = vec![obj! {"key" => "metadata.name", "operator" => "In", "values" => name}];
        let required = obj! {"nodeSelectorTerms" => vec![obj! {"matchFields" => fields}]};
        let pin = |template: &Template| {
            let mut spec = PodSpec::clone(&template.spec);
            spec.json.at_mut("affinity.nodeAffinity")[REQUIRED] = required.clone();
            spec.node_rule.affinity = NodeTerms::parse(&required).ok();
            Template { spec: Arc::new(spec), ..template.clone() }
        };
        let template = self.controllers.memory(&owner.id).daemons.template.clone();
        self.create_pod_for(
            owner,
            &template,
            Instance { node: Some(node), adapt: Some(&pin), ..Instance::default() },
        )
    }
}
