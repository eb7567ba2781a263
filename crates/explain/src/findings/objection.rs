//! What the findings about the descheduler share: a strategy's objection to a pod.

use podyard_engine::World;
use podyard_engine::descheduler::{Strategy, Verdict};
use podyard_model::{Kind, Millis, Ref};

use super::{Chain, Finding, FindingKind};
use crate::InWords;
use crate::pods::policy_ref;

pub(super) struct Objection<'a> {
    pub at: Millis,
    pub strategy: Strategy,
    pub verdict: &'a Verdict,
}

impl Objection<'_> {
    pub fn of_last_round(world: &World) -> Vec<Objection<'_>> {
        let Some(round) = world.logs().rounds.last() else { return Vec::new() };
        let verdicts = round.verdicts();
        verdicts.map(|(strategy, verdict)| Objection { at: round.at, strategy, verdict }).collect()
    }

    fn pod(&self) -> Ref {
        Ref { kind: Kind::Pod, key: self.verdict.pod.clone() }
    }

    pub fn as_finding(&self, kind: FindingKind, summary: String) -> Finding {
        let workload = self.verdict.workload.clone();
        Finding::new(kind, self.pod(), workload, self.at, summary)
    }

    pub fn tell(&self, world: &World, chain: &mut Chain) {
        let verdict = self.verdict;
        let text = format!(
            "{} objects to {} on {}: {}",
            self.strategy.name(),
            verdict.pod.name,
            verdict.node,
            verdict.violation.in_words()
        );
        let mut objects = vec![self.pod(), Ref::node(&verdict.node)];
        objects.retain(|id| world.exists(id));
        chain.say(text).about(objects).at(self.at);
    }

    pub fn tell_outcome(&self, world: &World, chain: &mut Chain) {
        chain.say(self.verdict.outcome.in_words()).about(descheduler_policy(world)).at(self.at);
    }
}

pub(super) fn descheduler_policy(world: &World) -> Option<Ref> {
    policy_ref(world.cluster(), [Kind::DeschedulerPolicy, Kind::KubeDescheduler])
}
