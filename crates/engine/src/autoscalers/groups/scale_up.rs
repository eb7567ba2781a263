//! One scan's scale-up: each group's offer, the choice among them, and the events.

use std::sync::Arc;

use podyard_model::clock::SECOND;
use podyard_model::{Millis, Order, Release, SortedMap};

use super::SOURCE;
use super::expanders::{self, Offer, are_similar};
use super::packing::Packing;
use super::survey::{Survey, alike_pods};
use crate::autoscalers::Growth;
use crate::autoscalers::cloud::Cloud;
use crate::scheduler::Failure;
use crate::store::Store;
use crate::{Pod, PodId};

/// While no waiting pod is older, more may be on their way, and the scan leaves them to the next.
const NEW_POD_AGE: Millis = 2 * SECOND;
const MOST_NODES_AT_ONCE: usize = 1000;

pub(super) struct ScaleUp<'a> {
    pub survey: &'a mut Survey,
    pub refusals: &'a mut SortedMap<PodId, Arc<str>>,
    pub cloud: &'a mut Cloud,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub has_grown: bool,
    pub has_only_new_pods: bool,
    /// The next scan after this moment may do more.
    pub look_again: Option<Millis>,
}

/// What a group makes of the waiting pods.
enum Answer {
    Closed(Growth),
    /// For each kind of pod, what keeps it off a new node.
    Open(Vec<Option<Failure>>),
}

impl Answer {
    fn takes(&self, kind: usize) -> bool {
        matches!(self, Answer::Open(misfits) if matches!(misfits.get(kind), Some(None)))
    }
}

impl ScaleUp<'_> {
    pub fn run(&mut self, mut waiting: Vec<Arc<Pod>>, store: &mut Store) -> Outcome {
        let now = store.now();
        let old_enough = |pod: &Arc<Pod>| pod.created + self.survey.settings.new_pod_delay;
        let look_again = waiting.iter().map(old_enough).filter(|at| *at >= now).min();
        waiting.retain(|pod| old_enough(pod) < now);
        self.refusals
            .retain(|id, _| store.cluster().pod(*id).is_some_and(|pod| pod.node.is_none()));
        if waiting.is_empty() {
            return Outcome { look_again, ..Outcome::default() };
        }
        let limit = self.survey.settings.max_nodes;
        if limit > 0 && store.cluster().nodes().filter(|it| it.spec.is_ready()).count() >= limit {
            self.refuse(&waiting, "max total nodes in cluster reached", store);
            return Outcome { look_again, ..Outcome::default() };
        }
        if waiting.iter().all(|pod| now < pod.created + NEW_POD_AGE) {
            return Outcome {
                has_only_new_pods: true,
                look_again: Some(now),
                ..Outcome::default()
            };
        }
        let has_grown = self.grow_for(&alike_pods(&waiting), store);
        Outcome {
            has_grown,
            has_only_new_pods: false,
            look_again: if has_grown { Some(now) } else { look_again },
        }
    }

    fn grow_for(&mut self, kinds: &[Vec<Arc<Pod>>], store: &mut Store) -> bool {
        let samples: Vec<&Pod> = kinds.iter().map(|pods| &*pods[0]).collect();
        let places = 0..self.survey.groups.len();
        let answers: Vec<Answer> =
            places.clone().map(|group| self.answer(group, &samples, store)).collect();
        let offers = places.filter_map(|group| self.offer(group, kinds, &answers, store)).collect();
        if let Some(offer) = expanders::choose(offers, &self.survey.settings.expanders, store) {
            self.accept(&offer, store);
            return true;
        }
        for (kind, pods) in kinds.iter().enumerate() {
            if !answers.iter().any(|answer| answer.takes(kind)) {
                self.refuse(pods, &reasons(kind, &answers, store.release()), store);
            }
        }
        false
    }

    fn answer(&mut self, group: usize, samples: &[&Pod], store: &Store) -> Answer {
        match self.survey.obstacle(group, store) {
            Some(obstacle) => Answer::Closed(obstacle),
            None => Answer::Open(self.survey.misfits(group, samples, store)),
        }
    }

    fn offer(
        &mut self,
        place: usize,
        kinds: &[Vec<Arc<Pod>>],
        answers: &[Answer],
        store: &Store,
    ) -> Option<Offer> {
        let survey = &mut *self.survey;
        let taken: Vec<usize> =
            (0..kinds.len()).filter(|kind| answers[place].takes(*kind)).collect();
        if taken.is_empty() {
            return None;
        }
        let blueprint = survey.blueprint(place, store)?;
        let is_similar = |other: &usize| {
            *other != place
                && taken.iter().all(|kind| answers[*other].takes(*kind))
                && survey
                    .blueprint(*other, store)
                    .is_some_and(|it| are_similar(&blueprint, &it, &survey.settings))
        };
        let similar: Vec<usize> = (0..answers.len())
            .filter(|other| survey.settings.balances && is_similar(other))
            .collect();
        let room: usize = similar
            .iter()
            .chain([&place])
            .map(|it| survey.groups[*it].max - survey.sizes[*it])
            .sum();
        let mut packing = Packing::new(
            &survey.trial,
            &blueprint,
            room.min(survey.room_for_nodes()).min(MOST_NODES_AT_ONCE),
        );
        packing.pack(taken.iter().map(|kind| &kinds[*kind][..]).collect());
        survey.trial.work = packing.trial.work;
        let nodes = packing.used.len();
        let pods = packing.helped;
        (nodes > 0).then(|| Offer {
            place,
            group: survey.groups[place].clone(),
            blueprint,
            nodes,
            pods,
            similar,
        })
    }

    fn accept(&mut self, offer: &Offer, store: &mut Store) {
        let mut changes = Vec::new();
        let mut first_node = None;
        for (place, size) in self.new_sizes(offer) {
            let group = self.survey.groups[place].clone();
            let old = self.survey.sizes[place];
            for _ in old..size {
                first_node.get_or_insert(group.order(self.cloud, store));
            }
            let message = format!(
                "Scale-up: setting group {} size to {size} instead of {old} (max: {})",
                group.name, group.max
            );
            store.event(group.id.clone(), SOURCE, "ScaledUpGroup", message);
            changes.push(format!("{{{} {old}->{size} (max: {})}}", group.name, group.max));
        }
        self.cloud.note_served(&offer.group.id, &offer.pods, store);
        let message = format!("pod triggered scale-up: [{}]", changes.join(" "));
        for pod in &offer.pods {
            self.refusals.remove(&pod.id);
            if let Some(node) = &first_node {
                self.cloud.expect(pod.id, node);
            }
            store.event(pod.reference(), SOURCE, "TriggeredScaleUp", message.clone());
        }
    }

    /// Each new node goes to the smallest of the similar groups that may still grow.
    fn new_sizes(&self, offer: &Offer) -> Vec<(usize, usize)> {
        let survey = &self.survey;
        let limits =
            survey.room_within_limits(&offer.blueprint.capacity).into_iter().map(|(_, room)| room);
        let nodes = limits.fold(offer.nodes.min(survey.room_for_nodes()), usize::min);
        let places = [&offer.place].into_iter().chain(&offer.similar);
        let mut sizes: Vec<(usize, usize)> =
            places.map(|place| (*place, survey.sizes[*place])).collect();
        sizes.order_by_key(|(_, size)| *size);
        for _ in 0..nodes {
            let open = sizes.iter_mut().filter(|(place, size)| *size < survey.groups[*place].max);
            if let Some((_, size)) = open.min_by_key(|(_, size)| *size) {
                *size += 1;
            }
        }
        sizes.retain(|(place, size)| *size > survey.sizes[*place]);
        sizes
    }

    /// The real one repeats itself every five minutes.
    fn refuse(&mut self, pods: &[Arc<Pod>], reasons: &str, store: &mut Store) {
        let message: Arc<str> = format!("pod didn't trigger scale-up: {reasons}").into();
        for pod in pods {
            if self.refusals.insert(pod.id, message.clone()).as_ref() != Some(&message) {
                store.event(pod.reference(), SOURCE, "NotTriggerScaleUp", message.to_string());
            }
        }
    }
}

/// Each reason, after the number of groups that give it.
fn reasons(kind: usize, answers: &[Answer], release: Release) -> String {
    let mut counts: SortedMap<String, usize> = SortedMap::new();
    for answer in answers {
        let messages = match answer {
            Answer::Closed(Growth::AtMaximum { .. }) => vec!["max node group size reached".into()],
            Answer::Closed(Growth::AtResourceLimit { resources }) => {
                vec![format!(
                    "exceeded quota: \"cluster-wide\", resources: {}",
                    resources.join(", ")
                )]
            }
            Answer::Closed(Growth::ZoneIsDown(_)) => {
                vec!["in backoff after failed scale-up".into()]
            }
            Answer::Closed(_) => vec!["not ready for scale-up".into()],
            Answer::Open(misfits) => {
                let failures = misfits.get(kind).into_iter().flatten();
                failures
                    .flat_map(|it| &it.reasons)
                    .map(|reason| reason.message(release).into())
                    .collect()
            }
        };
        for message in messages {
            *counts.entry(message).or_default() += 1;
        }
    }
    counts
        .iter()
        .map(|(message, count)| format!("{count} {message}"))
        .collect::<Vec<_>>()
        .join(", ")
}
