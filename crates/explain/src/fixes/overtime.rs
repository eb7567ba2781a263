//! What a trial must wait for beyond its settling time, before it can be judged.

use podyard_engine::autoscalers::{Hindrance, Stay};
use podyard_engine::descheduler::Pace;
use podyard_engine::{Pod, VolumeWait, World};
use podyard_model::Millis;
use podyard_model::clock::{MINUTE, SECOND};

use crate::findings::LOOP_WINDOW;
use crate::pods::{pods_of, stops_at, time_to_stop};
use crate::provenance::quota;
use crate::{Finding, FindingKind};

/// Longer than the longest backoff of a controller that replaces failed pods.
const QUIET_TIME: Millis = 16 * MINUTE;

/// A pod that starts or stops faster than this is covered by the settling time.
const BRIEF: Millis = 3 * SECOND;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delay {
    Starting,
    Stopping,
    Flush,
    Detach,
    Backoff,
    Recount,
    Round,
    /// A storm that only slows down looks like one that has ended.
    Relapse,
    Boot,
    Shrink,
    /// A loop of nodes takes its time to come round.
    Lap,
}

impl Delay {
    pub fn in_words(self) -> &'static str {
        match self {
            Delay::Starting => "pods take time to become ready",
            Delay::Stopping => "pods take time to stop",
            Delay::Flush => "the scheduler tries the pod again only after five minutes",
            Delay::Detach => "the disk is detached by force only after six minutes",
            Delay::Backoff => "the controller waits longer after each refusal",
            Delay::Recount => "terminating pods count against the quota for a while",
            Delay::Round => "the descheduler must have its next round",
            Delay::Relapse => "the controller waits longer after each failed pod",
            Delay::Boot => "a node takes time to boot",
            Delay::Shrink => "the autoscaler waits before it removes a node",
            Delay::Lap => "a loop takes time to come round",
        }
    }
}

/// A trial at a moment at which it could end.
pub(super) struct Interim<'a> {
    pub finding: &'a Finding,
    pub start: &'a World,
    pub world: &'a World,
    pub is_cured: bool,
    /// What it has waited for so far.
    pub delays: &'a [Delay],
}

impl Interim<'_> {
    /// What is still to come that could change the verdict, and when it has come.
    pub fn next_delay(&self) -> Option<(Delay, Millis)> {
        if self.finding.kind == FindingKind::NodeLoop {
            return self.delays.is_empty().then(|| (Delay::Lap, self.world.now() + LOOP_WINDOW));
        }
        let pods = pods_of(self.world.cluster(), self.finding.owner());
        let mut due = vec![(Delay::Starting, self.last_start(&pods))];
        if self.is_cured {
            due.push((Delay::Relapse, self.end_of_quiet()));
        } else {
            due.push((Delay::Stopping, self.last_stop(&pods)));
            due.push((Delay::Flush, self.flush(&pods)));
            due.push((Delay::Detach, self.detach(&pods)));
            due.extend(self.retry());
            due.push((Delay::Boot, self.last_boot()));
            due.push((Delay::Shrink, self.next_removal()));
        }
        due.push((Delay::Round, self.round()));
        let now = self.world.now();
        due.into_iter().find_map(|(delay, at)| Some((delay, at.filter(|at| *at > now)?)))
    }

    /// A rollout may yet get stuck behind a pod that is starting.
    fn last_start(&self, pods: &[&Pod]) -> Option<Millis> {
        let workload = self.world.cluster().object(self.finding.owner());
        let min_ready = workload.and_then(|it| it.workload()).map_or(0, |it| it.min_ready);
        let starting =
            pods.iter().filter(|pod| pod.is_active() && pod.node.is_some() && !pod.is_available);
        let available_at = |pod: &&Pod| {
            let time = pod.template.life.ready_after?.saturating_add(min_ready);
            (time > BRIEF).then(|| pod.bound.saturating_add(time))
        };
        // A storm or a loop always has such a pod, and waiting would tell nothing new.
        let is_churning =
            matches!(self.finding.kind, FindingKind::RetryStorm | FindingKind::EvictionLoop);
        if is_churning { None } else { starting.filter_map(available_at).max() }
    }

    /// A pod that waits for a node may get the room of any pod that stops.
    fn last_stop(&self, pods: &[&Pod]) -> Option<Millis> {
        let stop =
            |pod: &Pod| if time_to_stop(pod) > BRIEF { stops_at(self.world, pod) } else { None };
        if pods.iter().any(|pod| pod.node.is_none() || pod.awaits_volume) {
            return self.world.cluster().pods().filter_map(|pod| stop(pod)).max();
        }
        pods.iter().filter_map(|pod| stop(pod)).max()
    }

    fn flush(&self, pods: &[&Pod]) -> Option<Millis> {
        let pod = pods.iter().find(|pod| pod.unplaced.is_some() && pod.is_active())?;
        let at = self.world.parked_until(pod.id)?;
        self.world.explain(pod)?.node.map(|_| at)
    }

    fn detach(&self, pods: &[&Pod]) -> Option<Millis> {
        let forced_at = |pod: &&Pod| match self.world.volume_wait(pod)? {
            VolumeWait::Disk(disk) => disk.forced_at,
            VolumeWait::Claim(_) | VolumeWait::OutOfReach(_) => None,
        };
        pods.iter().filter_map(forced_at).max()
    }

    /// Nothing wakes a controller when a quota gets room because pods go.
    fn retry(&self) -> Option<(Delay, Option<Millis>)> {
        let cluster = self.world.cluster();
        let mut refusals = self.world.refusals();
        let refusal = refusals.find(|it| cluster.top_owner(&it.owner) == self.finding.owner())?;
        let object = quota::exceeded(cluster, refusal)?;
        let next_try = Some(refusal.next_try());
        if !quota::leavers(cluster, object, refusal).is_empty() {
            return Some((Delay::Recount, next_try));
        }
        (!self.delays.contains(&Delay::Backoff)).then_some((Delay::Backoff, next_try))
    }

    fn last_boot(&self) -> Option<Millis> {
        let next_look = self.world.nodes_are_in_motion().then(|| self.world.now() + SECOND);
        self.world.arrivals().map(|arrival| arrival.due).max().or(next_look)
    }

    /// The next moment at which an autoscaler may take the node away, or another in its place.
    fn next_removal(&self) -> Option<Millis> {
        if self.finding.kind != FindingKind::ScaleDownBlocked {
            return None;
        }
        let soon = self.world.now() + SECOND;
        let moments = self.world.stays().into_iter().filter_map(|(_, stay)| match stay {
            Stay::Waiting { until, .. } => until.or(Some(soon)),
            Stay::Pod { recheck, .. } => recheck,
            Stay::Leaving { held_by: None | Some((_, Hindrance::Stopping)), .. } => Some(soon),
            _ => None,
        });
        moments.min()
    }

    /// A round may bring a cure about, or undo it.
    fn round(&self) -> Option<Millis> {
        let has_had_one = self.world.logs().rounds.total() > self.start.logs().rounds.total();
        match self.world.descheduler().pace() {
            Pace::Every { next, .. } if !has_had_one => Some(next),
            Pace::Every { .. } | Pace::WithPodOf(_) | Pace::OnRequest => None,
        }
    }

    fn end_of_quiet(&self) -> Option<Millis> {
        let is_needed =
            self.finding.kind == FindingKind::RetryStorm && !self.delays.contains(&Delay::Relapse);
        is_needed.then(|| self.world.now() + QUIET_TIME)
    }
}

/// How many pods of the finding's workload kubelets have ever rejected.
pub(super) fn rejections(world: &World, finding: &Finding) -> u64 {
    let storm = world.storms().into_iter().find(|storm| storm.owner == *finding.owner());
    storm.map_or(0, |storm| storm.total)
}
