use clap::{Args, ValueEnum};
use podyard_model::clock::format_duration;
use podyard_picture::{poster, svg};
use podyard_scenario::{Halt, Player, Problem, Scenario, ShareOptions, share, work_budget};

use crate::Exit;
use crate::input::Input;
use crate::output::{print, say, stream, warn};

pub const EXIT_CODES: &str = "Exit codes:
  0  it ran and its expectations held
  1  an expectation failed
  2  bad input
  3  it stopped at the work budget; the report shows the run so far";

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    input: Input,
    /// The form of the report
    #[arg(short, long, value_enum, default_value_t = Format::Text, value_name = "FORMAT")]
    output: Format,
    /// Add to the report the changes that are proven to cure its findings
    #[arg(long)]
    fixes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// Each step and its output, then a summary and the findings
    Text,
    /// The final objects, every decision and eviction, and the findings
    Json,
    /// For a bug report
    Markdown,
    /// A picture of the cluster
    Svg,
    /// The opening picture of an embedded figure, as SVG
    Figure,
}

impl Run {
    pub fn execute(self) -> Result<Exit, Problem> {
        if self.fixes && matches!(self.output, Format::Svg | Format::Figure) {
            return Err(Problem::new(
                "--fixes goes with text, json and markdown; a picture has none",
            ));
        }
        let (scenario, variant) = self.input.load()?;
        let mut player = Player::new(&scenario, variant.as_deref())?;
        let halt = player.finish(work_budget(&scenario));
        self.report(&scenario, variant.as_deref(), &player)?;
        if self.output != Format::Text {
            say_notices_and_failures(&player);
        }
        if let Some(change) = scenario.outcome_change(&player, variant.as_deref()) {
            say(&format!("note: {change}"));
        }
        let exit = exit_after(halt, &player);
        // Freeing a large cluster piece by piece takes as long as printing it.
        std::mem::forget((player, scenario));
        exit
    }

    fn report(
        &self,
        scenario: &Scenario,
        variant: Option<&str>,
        player: &Player,
    ) -> Result<(), Problem> {
        match self.output {
            Format::Text if self.fixes => print(&(player.transcript() + &player.fixes_as_text())),
            Format::Text => print(&player.transcript()),
            Format::Json => {
                let public = player.in_public()?;
                warn(public.warning());
                if self.fixes {
                    return stream(|out| public.write_report_with_fixes(out));
                }
                stream(|out| public.write_report(out))
            }
            Format::Markdown => {
                let shared = share(&scenario.resolved(variant)?, &ShareOptions::default())?;
                warn(shared.warning.clone());
                print(&if self.fixes {
                    shared.markdown_with_fixes()
                } else {
                    shared.markdown(None)
                })
            }
            Format::Figure => {
                print(&poster(player.world(), &scenario.view, &player.settings()).svg)
            }
            Format::Svg => print(&svg(player.world(), scenario.view["groupBy"].as_str())),
        }
    }
}

fn say_notices_and_failures(player: &Player) {
    for notice in player.notices() {
        say(&format!("notice: {notice}"));
    }
    for check in player.checks().iter().filter(|check| !check.holds) {
        say(&format!("failed: expected {}; found {}", check.wanted, check.actual));
    }
}

fn exit_after(halt: Halt, player: &Player) -> Result<Exit, Problem> {
    match halt {
        Halt::OutOfTime => Err(Problem::new(
            "the story passes the limit of 7 simulated days; the report ends there",
        )),
        Halt::OutOfBudget => {
            let now = format_duration(player.now());
            say(&format!(
                "stopped: the run used up its work budget after {now} of simulated time; \
                 the report ends there"
            ));
            Ok(Exit::OutOfBudget)
        }
        Halt::Reached if player.checks().iter().all(|check| check.holds) => Ok(Exit::Success),
        Halt::Reached => Ok(Exit::Failed),
    }
}
