//! What changes for a cluster's workloads when it moves to another release.

use podyard_engine::Renewal;
use podyard_explain::words::{counted, listed};
use podyard_model::{Feature, Kind, Name, Order, Ref, Release, SortedMap, SortedSet, Version};
use podyard_scenario::{Halt, Player, Problem, Scenario, causes_of_change, work_budget};

use crate::release_effect::{Affected, Effect, trouble};

const NO_NAMESPACES: &str = "The input has no Namespace, so the labels that Pod Security and \
    namespace selectors read are unknown. Add them.";

pub struct ReleaseChange {
    pub from: Version,
    pub to: Version,
    pub workload_count: usize,
    /// The worst first.
    pub affected: Vec<Affected>,
    /// The troubles that both releases have.
    pub unchanged: Vec<String>,
    pub notices: Vec<String>,
}

/// What counts as the same outcome. A message may be reworded and mean the same.
#[derive(Clone, PartialEq)]
struct Outcome {
    is_refused: bool,
    nodes: Vec<Name>,
    victims: usize,
    stalls: bool,
    pending: usize,
}

struct Survey {
    renewals: SortedMap<Ref, Renewal>,
    notices: Vec<String>,
}

impl Survey {
    fn of(flat: &Scenario, release: Release) -> Result<Survey, Problem> {
        let mut player = Player::new(&Scenario { release, ..flat.clone() }, None)?.for_trial();
        if player.finish(work_budget(flat)) != Halt::Reached {
            return Err(Problem::new("the scenario passes its work budget before any question"));
        }
        let renewals: SortedMap<Ref, Renewal> = player.world().renewals().into_iter().collect();
        let mut notices = Vec::new();
        let adrift = renewals.iter().filter(|(_, it)| it.lacks_scheduler).map(|(id, _)| id);
        let adrift = listed(adrift);
        if !adrift.is_empty() {
            notices.push(format!("The default scheduler stands in for that of {adrift}."));
        }
        if !flat.objects.iter().any(|object| object.kind == Kind::Namespace) {
            notices.push(NO_NAMESPACES.into());
        }
        notices.extend(player.notices().into_iter().map(|notice| notice.message));
        Ok(Survey { renewals, notices })
    }

    fn outcomes(&self) -> SortedMap<Ref, Outcome> {
        let outcome = |renewal: &Renewal| Outcome {
            is_refused: renewal.refusal.is_some(),
            nodes: renewal.nodes.clone(),
            victims: renewal.victims.len(),
            stalls: renewal.stalls && renewal.pending == 0,
            pending: renewal.pending,
        };
        self.renewals.iter().map(|(id, renewal)| (id.clone(), outcome(renewal))).collect()
    }
}

impl ReleaseChange {
    /// `flat` has no variants.
    pub fn find(flat: &Scenario, to: Version) -> Result<ReleaseChange, Problem> {
        crate::check_is_askable(flat)?;
        // Both sides break ties alike, since which of equal nodes wins is no news.
        let old = flat.release.with(Feature::TiesGoByOrder, false);
        let new = flat.release.at(to).with(Feature::TiesGoByOrder, false);
        let before = Survey::of(flat, old)?;
        let after = Survey::of(flat, new)?;
        let causes = causes_of_change(old, new, |release| match release {
            _ if release == old => Ok(before.outcomes()),
            _ if release == new => Ok(after.outcomes()),
            _ => Survey::of(flat, release).map(|survey| survey.outcomes()),
        })?;
        let same = after.renewals.iter().filter(|(workload, _)| !causes.contains_key(*workload));
        let unchanged =
            same.filter_map(|(id, it)| Some(format!("{id}: {}", trouble(it)?))).collect();
        let mut affected = Vec::new();
        for (workload, causes) in causes {
            let was = before.renewals.get(&workload);
            let is = after.renewals.get(&workload);
            affected.push(Affected::of(workload, was, is, causes));
        }
        affected.order_by_key(|it| it.effect);
        let workloads: SortedSet<&Ref> =
            before.renewals.keys().chain(after.renewals.keys()).collect();
        Ok(ReleaseChange {
            from: old.version(),
            to,
            workload_count: workloads.len(),
            affected,
            unchanged,
            notices: after.notices,
        })
    }

    pub fn is_safe(&self) -> bool {
        !self.affected.iter().any(|it| it.effect.is_unsafe())
    }

    pub fn title(&self) -> String {
        format!("What changes from Kubernetes {} to {}?", self.from, self.to)
    }

    pub fn headline(&self) -> String {
        let all = counted(self.workload_count, "workload");
        let count = |effect| self.affected.iter().filter(|it| it.effect == effect).count();
        let parts = Effect::ALL.into_iter().filter(|effect| count(*effect) > 0);
        let parts: Vec<String> = parts.map(|it| format!("{} {}", count(it), it.words())).collect();
        let verdict = if self.is_safe() { "Safe" } else { "Not safe" };
        let changes =
            if parts.is_empty() { "none fares otherwise".into() } else { parts.join(", ") };
        match self.unchanged.len() {
            0 => format!("{verdict}: of {all}, {changes}."),
            count => {
                format!("{verdict}: of {all}, {changes}; {count} would fail on both releases.")
            }
        }
    }
}
