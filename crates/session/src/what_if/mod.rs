//! What if: from a click to a check, and from a row of its verdict to a replay.

mod questions;
mod verdict;

use podyard_check::{Act, Check, Nodes, Question, Seeds, Upgrade, Verdict, zones};
use podyard_engine::Cluster;
use podyard_scenario::{Scenario, Script};
use podyard_view::{Document, Subject, VerdictRow, WhatIf};
pub use questions::{about_node, about_workload, questions};
pub use verdict::fates_table;

use crate::Refusal;
use crate::desk::Desk;
use crate::doc::{reference, subject};
use crate::run::Goal;
use crate::text::missing_steps;

/// `flat` has no variants, and ends with this cluster.
pub fn check(flat: Scenario, cluster: &Cluster, asked: &WhatIf) -> Result<Check, Refusal> {
    podyard_check::check_is_askable(&flat)?;
    let workload = |named: &Subject| reference(named).ok_or("There is no such workload.");
    let questions = match asked {
        WhatIf::Drain(names) => vec![Act::Drain(nodes(cluster, names)).into()],
        WhatIf::Lose(names) => vec![Act::Lose(nodes(cluster, names)).into()],
        &WhatIf::Upgrade { at_once, surge } => {
            vec![
                Act::Upgrade(Upgrade { at_once, surge, ..Upgrade::of(Nodes::all(cluster)) }).into(),
            ]
        }
        WhatIf::Restart(named) => vec![Act::Restart(workload(named)?).into()],
        WhatIf::Fit(named) => vec![Question::default().with_fit(workload(named)?)?],
        WhatIf::WeakSpots => Question::survey(cluster),
    };
    let seeds = Seeds::usual(&questions);
    Ok(Check::new(flat, questions, seeds, 1))
}

/// A whole zone goes by its name.
fn nodes(cluster: &Cluster, names: &[String]) -> Nodes {
    let nodes = Nodes::new(names.iter().map(Into::into));
    let zone = zones(cluster).into_iter().find(|zone| zone.names == nodes.names);
    zone.filter(|zone| zone.names.len() > 1).unwrap_or(nodes)
}

impl Desk {
    pub fn give_verdict(&mut self, verdict: Verdict) -> Document {
        let document = verdict::draw(&verdict, self.world());
        self.verdict = Some(verdict);
        document
    }

    pub fn replay(&mut self, row: VerdictRow) -> Result<String, Refusal> {
        let found = self.verdict.as_ref().and_then(|verdict| verdict::row(verdict, row));
        let (replay, _) = found.ok_or("Ask the question again.")?;
        let script = Script::clone(&replay.script);
        let dropped = missing_steps(&self.draft.script()?.steps, &script.steps);
        let goal = replay.moment.map_or(Goal::End, Goal::at);
        let variant = self.draft.variant.clone();
        let mut scenario = Scenario { seed: replay.seed, ..self.draft.scenario.clone() };
        scenario.set_script(variant.as_deref(), script);
        self.set_up(scenario, variant, goal, "The replay is now part of the story.".into())?;
        Ok(self.own_up_to(dropped, "step"))
    }

    /// What a row of the latest verdict is about.
    pub fn subject_of(&self, row: VerdictRow) -> Option<Subject> {
        let (_, id) = verdict::row(self.verdict.as_ref()?, row)?;
        id.filter(|id| self.world().exists(id)).map(subject)
    }
}
