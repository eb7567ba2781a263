//! Which changes make a retry worthwhile, by the plugin that rejected the pod.

use std::sync::Arc;

use podyard_model::{Kind, NodeSpec};

use super::Plugin;
use super::plugins::spread::constraints;
use crate::{Node, NodeId, Pod, World, fit};

const VOLUME_PLUGINS: [Plugin; 4] = [
    Plugin::VolumeRestrictions,
    Plugin::NodeVolumeLimits,
    Plugin::VolumeBinding,
    Plugin::VolumeZone,
];

impl World {
    fn retry_if(&mut self, plugin: Plugin, could_help: &dyn Fn(&World, &Pod) -> bool) {
        let mut looked_at = 0;
        let rejected = self
            .cluster
            .resolve(self.scheduler.queue.rejected_by(plugin))
            .inspect(|_| looked_at += 1);
        let helped: Vec<_> =
            rejected.filter(|pod| could_help(self, pod)).map(|pod| pod.id).collect();
        self.work += looked_at;
        helped.into_iter().for_each(|pod| self.scheduler.queue.retry(pod));
    }

    pub(crate) fn scheduler_sees_pod(&mut self, old: Option<&Pod>, new: Option<&Pod>) {
        let waits = |pod: &&Pod| pod.node.is_none() && !pod.has_ended();
        let is_edited =
            old.zip(new).is_none_or(|(old, new)| !Arc::ptr_eq(&old.template, &new.template));
        match (old.filter(waits), new.filter(waits)) {
            (_, Some(pod)) if is_edited => self.offer_to_queue(pod),
            (Some(pod), None) => self.scheduler.queue.remove(pod.id),
            _ => {}
        }
        if !self.scheduler.queue.has_parked() {
            return;
        }
        // A nominated pod holds room as a bound one does.
        let place = |pod: &Pod| pod.occupies().or(pod.nominated);
        let left = old.filter(|old| place(old).is_some() && place(old) != new.and_then(place));
        if let Some(left) = left {
            self.room_is_freed(left);
        }
        let [before, after] = [old, new].map(|pod| pod.filter(|pod| pod.occupies().is_some()));
        let before = before.or(left);
        if before.map(Pod::labels) != after.map(Pod::labels) {
            self.neighbours_change(before, after);
        }
    }

    fn room_is_freed(&mut self, left: &Pod) {
        let freed = left.spec();
        self.retry_if(Plugin::NodeResourcesFit, &|_, pod| pod.id != left.id);
        if !freed.host_ports.is_empty() {
            self.retry_if(Plugin::NodePorts, &|_, pod| {
                let mut wanted = pod.spec().host_ports.iter();
                pod.id != left.id
                    && wanted
                        .any(|port| freed.host_ports.iter().any(|other| other.conflicts_with(port)))
            });
        }
        if freed.json.has("volumes") {
            for plugin in [Plugin::VolumeRestrictions, Plugin::NodeVolumeLimits] {
                self.retry_if(plugin, &|_, pod| pod.id != left.id);
            }
        }
    }

    /// A placed pod came, went or was relabelled.
    fn neighbours_change(&mut self, before: Option<&Pod>, after: Option<&Pod>) {
        let Some(other) = before.or(after) else { return };
        let matches = |selector: &podyard_model::Selector, pod: Option<&Pod>| {
            pod.is_some_and(|p| selector.matches(p.labels()))
        };
        self.retry_if(Plugin::PodTopologySpread, &|world, pod| {
            let profile = world.scheduler.config.profile(&pod.spec().scheduler);
            let rules = profile
                .map(|profile| constraints(&world.cluster, profile, pod, true))
                .unwrap_or_default();
            pod.id != other.id
                && pod.key.namespace == other.key.namespace
                && rules
                    .iter()
                    .any(|rule| matches(&rule.selector, before) != matches(&rule.selector, after))
        });
        self.retry_if(Plugin::InterPodAffinity, &|_, pod| {
            let own_term_eases =
                pod.spec().pod_terms.iter().filter(|term| term.is_required()).any(|term| {
                    let (did, does) =
                        (matches(&term.selector, before), matches(&term.selector, after));
                    did != does && does != term.repels
                });
            let its_terms = other.spec().pod_terms.iter().filter(|_| after.is_none());
            let stops_repelling = its_terms
                .filter(|t| t.repels && t.is_required())
                .any(|t| t.selector.matches(pod.labels()));
            pod.id != other.id && (own_term_eases || stops_repelling)
        });
        self.retry_if(Plugin::ServiceAffinity, &|_, pod| pod.key.namespace == other.key.namespace);
    }

    pub(crate) fn scheduler_sees_node(&mut self, old: Option<&Node>, id: NodeId) {
        let node = self.cluster.node(id);
        let (before, after) = (old.map(|old| &*old.seen), node.seen.clone());
        if !node.exists {
            return self.retry_if(Plugin::PodTopologySpread, &|_, _| true);
        }
        let differs = |same: fn(&NodeSpec, &NodeSpec) -> bool| {
            before.is_none_or(|before| !same(before, &after))
        };
        let labels_differ = differs(|a, b| a.labels == b.labels);
        let taints_differ = differs(|a, b| a.taints == b.taints);
        let newly =
            |passes: &dyn Fn(&NodeSpec) -> bool| passes(&after) && !before.is_some_and(passes);
        if newly(&|node| !node.unschedulable) {
            self.retry_if(Plugin::NodeUnschedulable, &|_, _| true);
        }
        if taints_differ {
            self.retry_if(Plugin::TaintToleration, &|_, pod| {
                newly(&|node| fit::taints(pod.spec(), node).is_none())
            });
        }
        if differs(|a, b| a.allocatable == b.allocatable) {
            self.retry_if(Plugin::NodeResourcesFit, &|_, pod| {
                pod.spec()
                    .demand
                    .requests
                    .iter()
                    .all(|(name, amount)| amount <= after.allocatable.get(name))
            });
        }
        if labels_differ || taints_differ {
            self.retry_if(Plugin::PodTopologySpread, &|_, _| true);
        }
        if labels_differ {
            self.retry_if(Plugin::NodeAffinity, &|world, pod| {
                let profile = world.scheduler.config.profile(&pod.spec().scheduler);
                let added = profile.and_then(|profile| profile.args.added_affinity.as_ref());
                newly(&|node| {
                    pod.spec().node_rule.matches(node)
                        && added.is_none_or(|terms| terms.matches(node))
                })
            });
            let by_label = [
                Plugin::InterPodAffinity,
                Plugin::VolumeBinding,
                Plugin::VolumeZone,
                Plugin::NodeLabel,
                Plugin::ServiceAffinity,
            ];
            by_label.into_iter().for_each(|plugin| self.retry_if(plugin, &|_, _| true));
        }
        if before.is_none() {
            // `NodeName` stands for a cluster that had no nodes at all.
            let by_node = [
                Plugin::NodeName,
                Plugin::NodePorts,
                Plugin::VolumeRestrictions,
                Plugin::NodeVolumeLimits,
            ];
            by_node.into_iter().for_each(|plugin| self.retry_if(plugin, &|_, _| true));
        }
    }

    pub(crate) fn scheduler_sees_object(&mut self, kind: Kind) {
        if matches!(
            kind,
            Kind::PersistentVolume
                | Kind::PersistentVolumeClaim
                | Kind::StorageClass
                | Kind::CSINode
        ) {
            VOLUME_PLUGINS.into_iter().for_each(|plugin| self.retry_if(plugin, &|_, _| true));
        }
    }
}
