//! Which nodes are unneeded, for how long they have been, and which of them go now.

use std::sync::Arc;

use podyard_model::autoscaling::{DELETION_CANDIDATE, GPU, SCALE_DOWN_DISABLED, Settings};
use podyard_model::{Effect, Key, Millis, Order, Resources, SortedMap};

use super::hindrances::{Judge, goes_with_node, is_left_behind};
use super::removal::{Removals, dated_taint};
use super::survey::{Survey, total_capacity};
use crate::autoscalers::nodes::{add_taint, capacity_of, has_taint, remove_taint};
use crate::autoscalers::{Cause, Hindrance, Stay, Wait, next_beat, passes_for_daemon};
use crate::scheduler::Trial;
use crate::store::Store;
use crate::{Cluster, Node, NodeId, Pod};

const MOST_TAINTS_IN_A_SCAN: usize = 10;

#[derive(Clone, Debug, Default)]
pub(super) struct ScaleDown {
    verdicts: SortedMap<NodeId, Stay>,
    unneeded: SortedMap<NodeId, Unneeded>,
    /// The nodes that a pod keeps, which are not looked at again for a while.
    kept: SortedMap<NodeId, Kept>,
    /// The scan left candidates for the next.
    is_unfinished: bool,
    last_growth: Option<Millis>,
    last_removal: Option<Millis>,
    last_failure: Option<Millis>,
}

#[derive(Clone, Copy, Debug)]
struct Unneeded {
    since: Millis,
    group: usize,
    is_empty: bool,
}

#[derive(Clone, Debug)]
struct Kept {
    pod: Key,
    hindrance: Hindrance,
    since: Millis,
    /// The first of its regular rechecks after which the verdict may be another.
    recheck: Option<Millis>,
}

impl Kept {
    fn plan_recheck(&mut self, not_before: Millis, settings: &Settings) {
        let period = next_beat(settings.recheck_timeout - 1, settings.scan_interval)
            .max(settings.scan_interval);
        let at = self.since + next_beat(not_before - self.since - 1, period);
        self.recheck = Some(self.recheck.map_or(at, |planned| planned.min(at)));
    }
}

impl ScaleDown {
    pub fn stay(&self, node: NodeId) -> Option<Stay> {
        self.verdicts.get(&node).cloned()
    }

    pub fn forget_verdicts(&mut self) {
        self.verdicts.clear();
        self.unneeded.clear();
        self.kept.clear();
    }

    pub fn note_growth(&mut self, now: Millis) {
        self.last_growth = Some(now);
    }

    pub fn note_failure(&mut self, now: Millis) {
        self.last_failure = Some(now);
    }

    /// The next scan after this moment may come to another verdict.
    pub fn next_alarm(&self, now: Millis) -> Option<Millis> {
        let alarms = self.verdicts.values().filter_map(|stay| match stay {
            Stay::Waiting { until, .. } => *until,
            Stay::Pod { recheck, .. } => *recheck,
            _ => None,
        });
        alarms.map(|at| at - 1).chain(self.is_unfinished.then_some(now)).min()
    }

    /// Gives each node of a group its verdict.
    pub fn review(
        &mut self,
        survey: &mut Survey,
        removals: &Removals,
        has_news: bool,
        store: &Store,
    ) {
        let now = store.now();
        let settings = survey.settings.clone();
        self.kept.retain(|node, _| store.cluster().node(*node).exists);
        if has_news {
            for kept in self.kept.values_mut() {
                kept.plan_recheck(now, &settings);
            }
        }
        self.kept.retain(|_, kept| kept.recheck.is_none_or(|at| at > now));
        let earlier = std::mem::take(&mut self.unneeded);
        let mut candidates = self.candidates(survey, removals, store);
        candidates.order_by_cached_key(|(id, _)| {
            let node = store.cluster().node(*id);
            let is_empty = pods_to_move(node, survey.trial.cluster(), now).is_empty();
            (!is_empty, !earlier.contains_key(id), store.chance().text(&node.spec.name).value())
        });
        let nodes = survey.trial.cluster().nodes().map(|node| node.id);
        let mut open: Vec<NodeId> =
            nodes.filter(|id| !removals.has(*id) && !survey.upcoming.contains_key(id)).collect();
        let mut judge = Judge::new(&settings, store.cluster(), now);
        let most = earlier.len() + 2 * settings.max_removals;
        self.is_unfinished = false;
        for (node, group) in candidates {
            if self.unneeded.len() >= most {
                self.is_unfinished = true;
                break;
            }
            match try_to_empty(node, &mut survey.trial, &mut open, &mut judge, now) {
                Ok(is_empty) => {
                    let since = earlier.get(&node).map_or(now, |it| it.since);
                    self.unneeded.insert(node, Unneeded { since, group, is_empty });
                }
                Err((pod, hindrance)) => {
                    self.keep(node, Kept { pod, hindrance, since: now, recheck: None }, &settings)
                }
            }
        }
        for (node, unneeded) in self.unneeded.iter() {
            let stay = self.timer(store.cluster().node(*node), unneeded, &settings, now);
            self.verdicts.insert(*node, stay);
        }
    }

    fn keep(&mut self, node: NodeId, mut kept: Kept, settings: &Settings) {
        if let Some(end) = kept.hindrance.ends() {
            kept.plan_recheck(end + 1, settings);
        }
        self.verdicts.insert(node, kept_stay(&kept));
        self.kept.insert(node, kept);
    }

    /// The nodes that are worth a trial, each with its group. The others get their verdicts.
    fn candidates(
        &mut self,
        survey: &Survey,
        removals: &Removals,
        store: &Store,
    ) -> Vec<(NodeId, usize)> {
        self.verdicts.clear();
        let mut candidates = Vec::new();
        for (group, members) in survey.members.iter().enumerate() {
            let min = survey.groups[group].min;
            for id in members.iter().filter(|id| !removals.has(**id)) {
                let cluster = survey.trial.cluster();
                let node = cluster.node(*id);
                let stay = if survey.sizes[group] <= min {
                    Some(Stay::AtMinimum { min })
                } else if cluster
                    .node_object(node)
                    .is_some_and(|it| it.annotation(SCALE_DOWN_DISABLED).text() == "true")
                {
                    Some(Stay::Annotated(SCALE_DOWN_DISABLED))
                } else {
                    busy(node, cluster, &survey.settings, store.now())
                        .or_else(|| self.kept.get(id).map(kept_stay))
                };
                match stay {
                    Some(stay) => _ = self.verdicts.insert(*id, stay),
                    None => candidates.push((*id, group)),
                }
            }
        }
        candidates
    }

    /// The timer that runs out last, with the scan at which it has.
    fn timer(&self, node: &Node, unneeded: &Unneeded, settings: &Settings, now: Millis) -> Stay {
        let own = match node.spec.is_ready() {
            true => (Wait::Unneeded, settings.unneeded_time),
            false => (Wait::Unready, settings.unready_time),
        };
        let timers = [
            (own.0, Some(unneeded.since + own.1)),
            (Wait::AfterAdd, self.last_growth.map(|at| at + settings.delay_after_add - 1)),
            (Wait::AfterDelete, self.last_removal.map(|at| at + settings.delay_after_delete - 1)),
            (Wait::AfterFailure, self.last_failure.map(|at| at + settings.delay_after_failure - 1)),
        ];
        let running = timers
            .into_iter()
            .filter_map(|(on, last)| Some((on, last.filter(|last| *last >= now)?)));
        match running.max_by_key(|(_, last)| *last) {
            Some((on, last)) => {
                Stay::Waiting { on, until: Some(next_beat(last, settings.scan_interval)) }
            }
            None => Stay::Waiting { on: Wait::Turn, until: None },
        }
    }

    /// Empty nodes go first.
    pub fn start_removals(&mut self, survey: &Survey, removals: &mut Removals, store: &mut Store) {
        let is_due = |node: &NodeId| {
            matches!(self.verdicts.get(node), Some(Stay::Waiting { until: None, .. }))
        };
        let mut due: Vec<(NodeId, Unneeded)> = self
            .unneeded
            .iter()
            .filter(|(node, _)| is_due(node))
            .map(|(node, it)| (*node, *it))
            .collect();
        due.order_by_key(|(_, unneeded)| !unneeded.is_empty);
        for (node, unneeded) in due {
            let group = &survey.groups[unneeded.group];
            if survey.sizes[unneeded.group] - removals.count_in(&group.id) <= group.min {
                self.verdicts.insert(node, Stay::AtMinimum { min: group.min });
            } else if !removals.has_room(unneeded.is_empty, &survey.settings) {
                continue;
            } else if let Some(resource) =
                resource_at_minimum(node, removals, &survey.settings, store.cluster())
            {
                self.verdicts.insert(node, Stay::AtResourceMinimum { resource });
            } else {
                let cause = if unneeded.is_empty { Cause::Empty } else { Cause::Underutilized };
                removals.start(node, &group.id, cause, &survey.settings, store);
                self.last_removal = Some(store.now());
            }
        }
    }

    /// A soft taint keeps new pods off the unneeded nodes, where there is a choice.
    pub fn mark_unneeded(&self, survey: &Survey, removals: &Removals, store: &mut Store) {
        let cluster = store.cluster();
        let members = survey
            .members
            .iter()
            .flatten()
            .filter(|id| !removals.has(**id))
            .map(|id| cluster.node(*id));
        let mut wrong: Vec<_> = members
            .map(|node| (has_taint(node, DELETION_CANDIDATE), node))
            .filter(|(is_marked, node)| *is_marked != self.unneeded.contains_key(&node.id))
            .map(|(is_marked, node)| (is_marked, node.spec.name.clone()))
            .collect();
        wrong.order_by_key(|(is_marked, _)| !is_marked);
        for (is_marked, name) in wrong.into_iter().take(MOST_TAINTS_IN_A_SCAN) {
            if is_marked {
                remove_taint(&name, DELETION_CANDIDATE, store);
            } else {
                add_taint(
                    &name,
                    &dated_taint(DELETION_CANDIDATE, Effect::PreferNoSchedule, store),
                    store,
                );
            }
        }
    }
}

fn kept_stay(kept: &Kept) -> Stay {
    Stay::Pod { pod: kept.pod.clone(), hindrance: kept.hindrance.clone(), recheck: kept.recheck }
}

fn pods_to_move(node: &Node, cluster: &Cluster, now: Millis) -> Vec<Arc<Pod>> {
    cluster
        .resolve(&cluster.node(node.id).pods)
        .filter(|pod| !is_left_behind(pod, now))
        .cloned()
        .collect()
}

/// A node with GPUs is judged by those alone.
fn busy(node: &Node, cluster: &Cluster, settings: &Settings, now: Millis) -> Option<Stay> {
    let mut requested = Resources::default();
    let mut room = node.spec.allocatable.clone();
    for pod in cluster.resolve(&node.pods) {
        if (settings.ignores_daemons && passes_for_daemon(pod))
            || (settings.ignores_mirrors && pod.is_mirror())
        {
            room.add(&pod.spec().demand.requests, -1);
        } else if goes_with_node(pod) || !is_left_behind(pod, now) {
            requested.add(&pod.spec().demand.requests, 1);
        }
    }
    let share = |resource: &str| requested.get(resource) as f64 / room.get(resource).max(1) as f64;
    let (resource, threshold) = if room.get(GPU) > 0 {
        (GPU, settings.gpu_threshold)
    } else if share("cpu") > share("memory") {
        ("cpu", settings.threshold)
    } else {
        ("memory", settings.threshold)
    };
    (share(resource) > threshold).then(|| Stay::Busy {
        resource,
        share: share(resource),
        threshold,
    })
}

/// Moves the node's pods to the open nodes and takes it away, or leaves all as it was. Says
/// whether it had none to move.
fn try_to_empty(
    id: NodeId,
    trial: &mut Trial,
    open: &mut Vec<NodeId>,
    judge: &mut Judge,
    now: Millis,
) -> Result<bool, (Key, Hindrance)> {
    let pods = pods_to_move(trial.cluster().node(id), trial.cluster(), now);
    for pod in &pods {
        if let Some(hindrance) = judge.hindrance(pod) {
            return Err((pod.key.clone(), hindrance));
        }
    }
    open.retain(|other| *other != id);
    for pod in &pods {
        trial.put(pod.id, None);
    }
    if let Some(stuck) = pods.iter().find(|pod| trial.place_among(pod, open).is_none()) {
        for pod in &pods {
            trial.put(pod.id, Some(id));
        }
        open.push(id);
        return Err((stuck.key.clone(), Hindrance::NoPlace));
    }
    trial.remove_node(id);
    for pod in &pods {
        judge.count(pod);
    }
    Ok(pods.is_empty())
}

fn resource_at_minimum(
    node: NodeId,
    removals: &Removals,
    settings: &Settings,
    cluster: &Cluster,
) -> Option<&'static str> {
    if settings.cpu.0 == 0 && settings.memory.0 == 0 {
        return None;
    }
    let mut left = total_capacity(cluster);
    for going in
        removals.nodes().chain([node]).filter_map(|id| cluster.node_object(cluster.node(id)))
    {
        left.add(&capacity_of(&going.json), -1);
    }
    let minima = [("cpu", settings.cpu.0), ("memory", settings.memory.0)];
    minima.into_iter().find(|(name, least)| left.get(name) < *least).map(|(name, _)| name)
}
