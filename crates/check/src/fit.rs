//! How many more replicas fit: it scales up in growing steps, until a pod is left over.

use podyard_engine::{Evictor, Pod, World};
use podyard_explain::fixes::Command;
use podyard_explain::pods::pods_of;
use podyard_explain::words::counted;
use podyard_explain::{FindingKind, findings};
use podyard_model::{Kind, Millis, Ref};

use crate::moves::{self, Move};
use crate::play::{Ending, Play, Replay};

const FIRST_STRIDE: i64 = 8;
/// Each pod that is left over costs a look at every node.
const LONGEST_STRIDE: i64 = 2048;

#[derive(Clone, Debug)]
pub struct Fit {
    pub workload: Ref,
    /// Beyond those that it wants now, and with no other pod preempted.
    pub more: i64,
    /// What stops the next one, from the symptom to the root.
    pub limits: Vec<String>,
    pub replay: Replay,
}

impl Fit {
    /// "12 more replicas of Deployment shop/web fit."
    pub fn in_words(&self) -> String {
        match self.more {
            0 => format!("No more replicas of {} fit.", self.workload),
            1 => format!("1 more replica of {} fits.", self.workload),
            more => format!("{} of {} fit.", counted(more, "more replica"), self.workload),
        }
    }
}

pub(crate) struct Filling {
    workload: Ref,
    wanted_at_first: i64,
    asked: i64,
    stride: i64,
    evictions_seen: u64,
}

impl Filling {
    pub fn begin(workload: &Ref, play: &mut Play) -> Filling {
        let asked = play.world().cluster().object(workload).map_or(0, |it| it.replicas());
        let mut filling = Filling {
            workload: workload.clone(),
            wanted_at_first: asked,
            asked,
            stride: FIRST_STRIDE,
            evictions_seen: 0,
        };
        // A pod autoscaler would take the replicas away again.
        for key in play.world().autoscalers_of(workload).to_vec() {
            let autoscaler = Ref { kind: Kind::HorizontalPodAutoscaler, key };
            play.add([Move::Run(Command::delete(&autoscaler).into()), Move::Await]);
        }
        filling.ask_for_more(play);
        filling
    }

    fn ask_for_more(&mut self, play: &mut Play) {
        self.asked += self.stride;
        self.stride = (2 * self.stride).min(LONGEST_STRIDE);
        self.evictions_seen = play.world().logs().evictions.total();
        play.add(moves::commands(&[Command::scale(&self.workload, self.asked)]));
    }

    /// Gives the answer, or else the play more to do.
    pub fn judge(&mut self, play: &mut Play, ending: Ending) -> Option<Fit> {
        let world = play.world();
        let preemption = self.first_preemption(world);
        let is_in_time = |pod: &Pod| preemption.as_ref().is_none_or(|(at, _)| pod.bound <= *at);
        let pods = pods_of(world.cluster(), &self.workload);
        let placed = pods.iter().filter(|pod| has_its_place(pod) && is_in_time(pod)).count() as i64;
        if placed >= self.asked && ending == Ending::Done {
            self.ask_for_more(play);
            return None;
        }
        let limits = match preemption {
            Some((_, victim)) => {
                vec![format!("Any more would preempt other pods, first {victim}.")]
            }
            None => self.limits(world),
        };
        let more = (placed - self.wanted_at_first).max(0);
        Some(Fit { workload: self.workload.clone(), more, limits, replay: play.replay() })
    }

    fn first_preemption(&self, world: &World) -> Option<(Millis, String)> {
        let log = &world.logs().evictions;
        let mut new = (self.evictions_seen..log.total()).filter_map(|number| log.numbered(number));
        let first = new.find(|eviction| eviction.by == Evictor::Preemption)?;
        Some((first.at, first.pod.to_string()))
    }

    fn limits(&self, world: &World) -> Vec<String> {
        let mut own = findings(world);
        own.retain(|it| *it.owner() == self.workload && it.kind != FindingKind::BlockedDrain);
        let Some(finding) = own.first() else {
            return vec!["The search passed a limit of Podyard's, so more may fit.".into()];
        };
        let causes = finding.causes(world).into_iter().map(|cause| cause.text);
        [finding.summary.clone()].into_iter().chain(causes).collect()
    }
}

fn has_its_place(pod: &Pod) -> bool {
    pod.is_active() && pod.node.is_some() && !pod.awaits_volume
}
