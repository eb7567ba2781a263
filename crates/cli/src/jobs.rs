//! The commands that replay a scenario many times, on every core.

use clap::Args;
use podyard_scenario::{FindingKind, Minimizer, Outcome, Problem, Target, finding_named};

use crate::Exit;
use crate::input::Input;
use crate::output::{print, progress, say};

const SHOWN_SEEDS: usize = 8;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

#[derive(Args)]
pub struct Odds {
    #[command(flatten)]
    input: Input,
    /// How many seeds to play, counting up from the scenario's
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=100_000))]
    seeds: u64,
}

impl Odds {
    pub fn execute(self) -> Result<Exit, Problem> {
        let (scenario, variant) = self.input.load()?;
        if let Some(why) = scenario.why_this_release() {
            say(&format!("note: {why}"));
        }
        let mut odds = podyard_scenario::Odds::new(
            &scenario,
            variant.as_deref(),
            scenario.seed..scenario.seed + self.seeds,
        )?;
        while !odds.work_on_threads(cores()) {
            progress("Playing seeds", odds.progress());
        }
        progress("", 100);
        let mut paragraphs: Vec<String> =
            odds.outcomes().iter().map(|outcome| self.paragraph(outcome)).collect();
        let certainties = odds.certainties();
        // A lone outcome lists them itself.
        if paragraphs.len() > 1 && !certainties.is_empty() {
            let facts = certainties.join("\n  ");
            paragraphs.insert(0, format!("With all {} seeds\n  {facts}\n", self.seeds));
        }
        print(&paragraphs.join("\n"))?;
        Ok(Exit::Success)
    }

    fn paragraph(&self, outcome: &Outcome) -> String {
        let count = outcome.seeds.len();
        let percent = 100.0 * count as f64 / self.seeds as f64;
        let mut seeds: Vec<String> =
            outcome.seeds.iter().take(SHOWN_SEEDS).map(u64::to_string).collect();
        if count > SHOWN_SEEDS {
            seeds.push("…".into());
        }
        let seeds = seeds.join(", ");
        let facts = outcome.facts.join("\n  ");
        format!("{percent:.0}% ({count} of {}), with --seed {seeds}\n  {facts}\n", self.seeds)
    }
}

#[derive(Args)]
pub struct Minimize {
    #[command(flatten)]
    input: Input,
    /// The kind of finding to keep, such as unschedulable [default: the first that stands]
    #[arg(long, value_name = "KIND", value_parser = finding_named)]
    finding: Option<FindingKind>,
    /// The pod or workload that the finding is about
    #[arg(long, value_name = "[NAMESPACE/]NAME")]
    subject: Option<String>,
}

impl Minimize {
    pub fn execute(self) -> Result<Exit, Problem> {
        let (scenario, variant) = self.input.load()?;
        let mut minimizer = Minimizer::new(
            &scenario,
            variant.as_deref(),
            Target::Finding { kind: self.finding, subject: self.subject },
        )?;
        while !minimizer.work_on_threads(cores()) {
            progress("Minimising", minimizer.progress());
        }
        progress("", 100);
        let whole = scenario.resolved(variant.as_deref())?;
        let small = minimizer.result()?;
        print(&small.to_text())?;
        say(&format!(
            "kept {} of {} objects and {} of {} steps",
            small.objects.len(),
            whole.objects.len(),
            small.steps.len(),
            whole.steps.len()
        ));
        Ok(Exit::Success)
    }
}
