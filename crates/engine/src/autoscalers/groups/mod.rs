//! The Cluster Autoscaler. Each scan grows one node group for the pods that wait, and then looks
//! for nodes whose pods would fit elsewhere.

mod blueprints;
mod expanders;
mod group;
mod hindrances;
mod packing;
mod pools;
mod removal;
mod scale_down;
mod scale_up;
mod survey;

use std::sync::Arc;

use blueprints::Blueprints;
use group::Group;
use podyard_model::autoscaling::{CommandLine, Settings};
use podyard_model::clock::SECOND;
use podyard_model::{Json, Kind, Millis, Ref, SortedMap};
pub use pools::groups_of_pools;
use removal::Removals;
use scale_down::ScaleDown;
use scale_up::ScaleUp;
use survey::Survey;

use super::cloud::Cloud;
use super::home::Home;
use super::{Alarm, Bounds, Fleet, Growth, Indifference, Plan, Stay, next_beat};
use crate::store::{ObjectChange, Store};
use crate::{Node, Object, Pod, PodId};

/// By then a file's pods are ready, or old enough to bring a node.
const FIRST_SCAN: Millis = 2 * SECOND;
const SOURCE: &str = "cluster-autoscaler";
/// It does nothing while more nodes than this, and than this share, are not Ready.
const TOLERATED_UNREADY: usize = 3;
const TOLERATED_UNREADY_PERCENT: usize = 45;

#[derive(Clone, Debug, Default)]
pub(crate) struct ClusterAutoscaler {
    groups: Vec<Arc<Group>>,
    pub settings: Arc<Settings>,
    /// It has the flags.
    home: Option<Home>,
    plan: Plan,
    /// Whether the cluster has changed since the last scan.
    has_news: bool,
    blueprints: Blueprints,
    /// What each pod was last told of why it brings no node.
    refusals: SortedMap<PodId, Arc<str>>,
    scale_down: ScaleDown,
    removals: Removals,
}

impl ClusterAutoscaler {
    #[inline]
    pub fn is_on(&self) -> bool {
        !self.groups.is_empty()
    }

    pub fn is_about_to_scan(&self, store: &Store) -> bool {
        self.plan.0.is_some_and(|at| at <= store.now() + self.settings.scan_interval)
    }

    pub fn object_changed(&mut self, change: &ObjectChange, store: &mut Store) {
        match change.id.kind {
            Kind::NodeGroup
            | Kind::MachineSet
            | Kind::MachineAutoscaler
            | Kind::ClusterAutoscaler => {
                if template_of(change.old.as_deref()) != template_of(change.new.as_deref())
                    && change.old.is_some()
                {
                    self.blueprints.forget(&change.id, store.now());
                }
                self.groups = Group::all(store.cluster());
                self.configure(store);
            }
            Kind::Deployment if self.is_on() && self.is_own(change) => self.configure(store),
            _ => {}
        }
        self.wake(store);
    }

    fn is_own(&self, change: &ObjectChange) -> bool {
        self.host() == Some(&change.id) || change.new.as_deref().and_then(command_line).is_some()
    }

    /// The fields of a ClusterAutoscaler come after the flags of a Deployment.
    fn configure(&mut self, store: &mut Store) {
        let cluster = store.cluster();
        let host = cluster.objects(Kind::Deployment).find_map(|it| Some((it, command_line(it)?)));
        if self.host() != host.as_ref().map(|(it, _)| &it.id) {
            self.home = host.as_ref().map(|(it, _)| Home::new(&it.id, cluster));
        }
        let line = host.map(|(_, line)| line).unwrap_or_default();
        let objects =
            cluster.objects(Kind::ClusterAutoscaler).filter_map(|it| it.view.cluster_autoscaler());
        let mut settings = Settings::default();
        for (flag, value) in line.flags.iter().chain(objects.flat_map(|it| &it.flags)) {
            settings.set(*flag, value);
        }
        self.settings = Arc::new(settings);
        // New flags mean a new process, which remembers no verdict.
        self.scale_down.forget_verdicts();
        for flag in line.unread {
            store.notice(format!(
                "The Cluster Autoscaler's {flag} is ignored: it is not modelled, or its value is \
                 not understood. The real one does not start with a value that it does not know."
            ));
        }
    }

    /// A file's groups have their fewest nodes from the start.
    pub fn begin(&mut self, store: &mut Store) {
        let has_nodes = store.cluster().node_count() > 0;
        for group in self.groups.clone() {
            let cluster = store.cluster();
            let size = cluster.nodes().filter(|node| group.has(node, cluster)).count();
            let wanted = if has_nodes { group.floor } else { group.floor.max(group.initial_size) };
            for _ in size..wanted {
                let json = group.new_node(store);
                if let Err(error) = store.create(Kind::Node, json) {
                    return store.notice(format!("{} could not add a node: {error}", group.id));
                }
            }
        }
    }

    pub fn pod_changed(&mut self, pod: &Pod, store: &mut Store) {
        if let Some(home) = &mut self.home {
            home.note(pod, store.cluster());
        }
        self.wake(store);
    }

    #[inline]
    pub fn wake(&mut self, store: &mut Store) {
        if self.is_on() {
            self.has_news = true;
            self.scan_after(store.now(), store);
        }
    }

    fn scan_after(&mut self, moment: Millis, store: &mut Store) {
        let at = if moment < FIRST_SCAN {
            FIRST_SCAN
        } else {
            next_beat(moment, self.settings.scan_interval)
        };
        self.plan.no_later_than(at, Alarm::Scan, store);
    }

    pub fn scan(&mut self, cloud: &mut Cloud, store: &mut Store) {
        if !self.plan.take(store.now()) {
            return;
        }
        self.keep_floors(cloud, store);
        if self.halt(store).is_some() {
            self.refusals.clear();
            return self.scale_down.forget_verdicts();
        }
        let settings = self.settings.clone();
        self.blueprints.take_samples(&self.groups, store);
        let mut survey = self.survey(cloud, store);
        let waiting = survey.place_waiting_pods(&self.removals, cloud, store);
        let mut scale_up = ScaleUp { survey: &mut survey, refusals: &mut self.refusals, cloud };
        let outcome = scale_up.run(waiting, store);
        if outcome.has_grown {
            self.scale_down.note_growth(store.now());
        }
        let has_news = std::mem::take(&mut self.has_news);
        let mut alarms = vec![outcome.look_again, self.blueprints.next_sample(&survey, store)];
        if cloud.keeps_nodes {
            self.scale_down.forget_verdicts();
            self.scale_down.mark_unneeded(&survey, &self.removals, store);
        } else if settings.scales_down {
            self.scale_down.review(&mut survey, &self.removals, has_news, store);
            if !outcome.has_only_new_pods {
                self.scale_down.start_removals(&survey, &mut self.removals, store);
            }
            self.scale_down.mark_unneeded(&survey, &self.removals, store);
            alarms.push(self.scale_down.next_alarm(store.now()));
        }
        store.charge(survey.trial.work);
        if let Some(alarm) = alarms.into_iter().flatten().min() {
            self.scan_after(alarm.max(store.now()), store);
        }
    }

    fn survey(&self, cloud: &Cloud, store: &Store) -> Survey {
        Survey::new(&self.groups, self.settings.clone(), self.blueprints.clone(), cloud, store)
    }

    /// The cloud itself replaces nodes that a group lacks for its minimum.
    fn keep_floors(&self, cloud: &mut Cloud, store: &mut Store) {
        for (group, fleet) in self.groups.iter().zip(self.fleets(cloud, store)) {
            if group.lost_zone(cloud, store.cluster()).is_some() {
                continue;
            }
            for _ in fleet.size()..group.floor {
                group.order(cloud, store);
            }
        }
    }

    fn halt(&self, store: &Store) -> Option<Indifference> {
        let cluster = store.cluster();
        if let Some(home) = self.home.as_ref().filter(|home| home.is_down(cluster)) {
            return Some(Indifference::Stopped(home.deployment.clone()));
        }
        let unready = cluster.nodes().filter(|node| !node.spec.is_ready()).count();
        let is_unhealthy = unready > TOLERATED_UNREADY
            && unready * 100 > cluster.node_count() * TOLERATED_UNREADY_PERCENT;
        is_unhealthy.then_some(Indifference::Unhealthy { unready })
    }

    pub fn go_on_removing(&mut self, cloud: &mut Cloud, store: &mut Store) {
        if self.removals.go_on(&self.settings, cloud, store).has_failed {
            self.scale_down.note_failure(store.now());
        }
    }

    pub fn fleets(&self, cloud: &Cloud, store: &Store) -> Vec<Fleet> {
        let members = group::members(&self.groups, store.cluster());
        let fleets = self.groups.iter().zip(members).map(|(group, nodes)| Fleet {
            id: group.id.clone(),
            bounds: Bounds::Nodes { min: group.min, max: group.max },
            nodes,
            unregistered: cloud.arrivals_of(&group.id).filter(|it| !it.is_registered).count(),
        });
        fleets.collect()
    }

    pub fn has_refused(&self, pod: PodId) -> bool {
        self.refusals.contains_key(&pod)
    }

    pub fn host(&self) -> Option<&Ref> {
        self.home.as_ref().map(|home| &home.deployment)
    }

    pub fn indifference_to(&self, pod: &Pod, store: &Store) -> Option<Indifference> {
        let cutoff = self.settings.priority_cutoff;
        let until = pod.created + self.settings.new_pod_delay;
        if pod.priority() < cutoff {
            Some(Indifference::Expendable { cutoff })
        } else if until > store.now() {
            Some(Indifference::Young { until })
        } else {
            self.halt(store)
        }
    }

    pub fn growths_for(&self, pod: &Pod, cloud: &Cloud, store: &Store) -> Vec<(Ref, Growth)> {
        if !self.is_on() || self.indifference_to(pod, store).is_some() {
            return Vec::new();
        }
        let mut survey = self.survey(cloud, store);
        let growths = (0..self.groups.len()).map(|group| survey.growth(group, pod, store));
        self.groups.iter().map(|group| group.id.clone()).zip(growths).collect()
    }

    pub fn stay(&self, node: &Node, store: &Store) -> Option<Stay> {
        self.groups.iter().find(|group| group.has(node, store.cluster()))?;
        if let Some(leaving) = self.removals.stay(node.id) {
            return Some(leaving);
        }
        let is_stopped = self.home.as_ref().is_some_and(|home| home.is_down(store.cluster()));
        if is_stopped || !self.settings.scales_down {
            return Some(Stay::TurnedOff);
        }
        let verdict = self.scale_down.stay(node.id);
        verdict.or_else(|| {
            Some(if self.halt(store).is_some() { Stay::Unhealthy } else { Stay::Unseen })
        })
    }
}

fn command_line(deployment: &Object) -> Option<CommandLine> {
    CommandLine::of_pod(&deployment.template_json()["spec"])
}

fn template_of(group: Option<&Object>) -> Option<&Json> {
    group.map(|it| it.json.at("spec.template"))
}
