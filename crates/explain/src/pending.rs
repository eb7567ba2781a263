//! Why a pod has no node.

use podyard_engine::scheduler::Decision;
use podyard_engine::{Pod, World};
use podyard_model::clock::SECOND;
use podyard_model::{Name, Ref};

use crate::Phrase;
use crate::words::duration;

#[derive(Clone, Copy)]
pub enum Wait<'a> {
    /// No profile has the pod's `schedulerName`.
    NoScheduler,
    /// The second scheduler of this workload has no running pod.
    SchedulerIsDown(&'a Ref),
    Gated,
    /// Pods are being preempted on this node.
    RoomIsBeingMade(&'a Name),
    Fits(&'a Name),
    FitsNowhere(&'a Decision),
}

impl<'a> Wait<'a> {
    /// `forecast` is what the scheduler would decide now, if it would look at the pod at all.
    pub fn of(world: &'a World, pod: &Pod, forecast: Option<&'a Decision>) -> Wait<'a> {
        let Some(forecast) = forecast else {
            let scheduler = &pod.spec().scheduler;
            if world.scheduler_profile(scheduler).is_some() {
                return Wait::Gated;
            }
            return world
                .second_scheduler(scheduler)
                .map_or(Wait::NoScheduler, Wait::SchedulerIsDown);
        };
        if let Some(node) = pod.nominated {
            return Wait::RoomIsBeingMade(&world.cluster().node(node).spec.name);
        }
        match &forecast.node {
            Some(node) => Wait::Fits(node),
            None => Wait::FitsNowhere(forecast),
        }
    }

    pub fn title(self, world: &World) -> String {
        match self {
            Wait::NoScheduler => "No scheduler looks at this pod".into(),
            Wait::SchedulerIsDown(_) => "Its scheduler is not running".into(),
            Wait::Gated => "Its scheduling gates hold it back".into(),
            Wait::RoomIsBeingMade(_) => "Room is being made for it".into(),
            Wait::Fits(_) => "It fits now".into(),
            Wait::FitsNowhere(_) => match world.cluster().node_count() {
                0 => "The cluster has no nodes".into(),
                1 => "The one node cannot take it".into(),
                count => format!("None of the {count} nodes can take it"),
            },
        }
    }

    /// What the pod waits for, and what comes next.
    pub fn outlook(self, world: &World, pod: &Pod) -> Phrase {
        let spec = pod.spec();
        match self {
            Wait::NoScheduler => Phrase::new(format!(
                "It asks for the scheduler \"{}\", and no profile has that name. A real cluster \
                 shows no event for this.",
                spec.scheduler
            )),
            Wait::SchedulerIsDown(host) => Phrase::new(format!(
                "It asks for the scheduler \"{}\", and no pod of {host} runs with that \
                 profile. A real cluster shows no event for this.",
                spec.scheduler
            )),
            Wait::Gated => Phrase::new(format!(
                "The scheduler leaves it alone until these are removed: {}.",
                spec.gates.join(", ")
            )),
            Wait::RoomIsBeingMade(node) => Phrase::new("Pods of lower priority are leaving ")
                .node(node)
                .text(". It is tried again when they are gone."),
            Wait::Fits(node) => Phrase::new("It would go to ")
                .node(node)
                .text(format!(". {}", next_turn(world, pod))),
            Wait::FitsNowhere(forecast) => Phrase::new(next_attempt(world, pod, forecast)),
        }
    }
}

/// What a pod that fits now is still waiting for.
pub(crate) fn next_turn(world: &World, pod: &Pod) -> String {
    match world.parked_until(pod.id) {
        Some(flush) => format!(
            "The change that made room is not one that wakes it, so the scheduler tries it again \
             only five minutes after its last attempt, at second {}.",
            flush / SECOND
        ),
        None if pod.unplaced.is_some() => "It waits out its backoff.".into(),
        None => "It waits for its turn in the scheduler's queue.".into(),
    }
}

fn next_attempt(world: &World, pod: &Pod, forecast: &Decision) -> String {
    let mut text = if let Some(chosen) = forecast.nomination() {
        format!("At its next try it will preempt pods on {}.", chosen.node)
    } else if pod.spec().may_preempt {
        format!("Its priority is {}, and preemption makes no room for it.", pod.priority())
    } else {
        "It may not preempt: its preemptionPolicy is Never.".into()
    };
    let waited = pod.unplaced.as_ref().map_or(0, |unplaced| world.now() - unplaced.since);
    if waited >= SECOND {
        text += &format!(" It has waited {}.", duration(waited));
    }
    if world.arrival_for(pod).is_some() {
        return text;
    }
    text + " It is tried again after a change that could help, or in five minutes."
}
