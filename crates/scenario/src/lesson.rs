//! Lessons, which are scenarios with a goal.

use podyard_kubectl::Output;
use podyard_model::clock::{MINUTE, SECOND};
use podyard_model::{Kind, Millis};

use crate::{Check, Halt, Player, Problem, SLICE, Scenario, Step, work_budget};

/// A goal must still hold this much later: long enough for three descheduler rounds at the
/// default interval, which is what an eviction loop takes to show.
const LASTS: Millis = 3 * MINUTE + 10 * SECOND;
/// The look ahead runs between two frames of the page.
const LOOK_AHEAD_BUDGET: u64 = 5 * SLICE;

/// When a learner is shown the ready-made fixes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FixesShown {
    #[default]
    AfterHints,
    Always,
    Never,
}

impl FixesShown {
    pub const ALL: [FixesShown; 3] =
        [FixesShown::AfterHints, FixesShown::Always, FixesShown::Never];

    pub(crate) fn name(self) -> &'static str {
        match self {
            FixesShown::AfterHints => "afterHints",
            FixesShown::Always => "always",
            FixesShown::Never => "never",
        }
    }
}

/// A lesson's goal, held against the cluster.
#[derive(Clone, Debug, Default)]
pub struct Goal {
    pub checks: Vec<Check>,
    /// What goes wrong again if the clock runs on, although every check holds now.
    pub relapse: Option<String>,
}

impl Goal {
    /// Costs little while a check fails. Once all hold, it plays a copy of the story on.
    pub fn check(lesson: &Scenario, player: &Player) -> Goal {
        Goal::check_after(lesson, player, None)
    }

    /// `look` is what a command printed that was typed last, and only read, and so is no step.
    pub fn check_after(lesson: &Scenario, player: &Player, look: Option<&Output>) -> Goal {
        let checks = checks(lesson, player, look);
        let holds_now = !checks.is_empty() && checks.iter().all(|check| check.holds);
        let relapse = if holds_now { relapse(lesson, player.clone(), look) } else { None };
        Goal { checks, relapse }
    }

    pub fn is_met(&self) -> bool {
        !self.checks.is_empty() && self.shortfall().is_none()
    }

    fn shortfall(&self) -> Option<String> {
        self.checks
            .iter()
            .find(|check| !check.holds)
            .map(shortfall)
            .or_else(|| self.relapse.clone())
    }
}

fn checks(lesson: &Scenario, player: &Player, look: Option<&Output>) -> Vec<Check> {
    let output = look.or(player.last_output());
    lesson.goal.iter().map(|expectation| expectation.check_after(player, output)).collect()
}

fn shortfall(check: &Check) -> String {
    format!("wanted {}, found {}", check.wanted, check.actual)
}

fn relapse(lesson: &Scenario, mut copy: Player, look: Option<&Output>) -> Option<String> {
    let has_settled = copy.finish(LOOK_AHEAD_BUDGET) == Halt::Reached
        && copy.advance(copy.now() + LASTS, LOOK_AHEAD_BUDGET) != Halt::OutOfBudget;
    match checks(lesson, &copy, look).iter().find(|check| !check.holds) {
        Some(check) => {
            Some(format!("The goal holds now, but not a few minutes later: {}.", shortfall(check)))
        }
        None if has_settled => None,
        None => Some(
            "The goal holds now, but the cluster is too busy to tell whether that lasts.".into(),
        ),
    }
}

impl Scenario {
    pub fn is_lesson(&self) -> bool {
        !self.goal.is_empty()
    }

    /// The lesson with its solution added to its steps.
    pub fn solved(&self) -> Scenario {
        self.followed_by(&self.solution)
    }

    fn followed_by(&self, steps: &[Step]) -> Scenario {
        let mut longer = self.clone();
        let own = self.resolved(None).map_or(0, |flat| flat.steps.len());
        longer.own_steps.get_or_insert(own);
        longer.steps.extend_from_slice(steps);
        for own in longer.variants.iter_mut().filter_map(|variant| variant.steps.as_mut()) {
            own.extend_from_slice(steps);
        }
        longer
    }
}

/// One test of a lesson itself.
#[derive(Clone, Debug)]
pub struct Trial {
    pub title: String,
    pub holds: bool,
    /// Why the goal was not met, where it was not.
    pub detail: String,
}

impl Trial {
    /// What went wrong, for one that does not hold.
    pub fn fault(&self) -> &str {
        if self.detail.is_empty() { "the goal is met" } else { &self.detail }
    }
}

/// Tests a lesson, or that a demonstration plays and does as it expects.
pub fn review_part(part: &Scenario) -> Result<Vec<Trial>, Problem> {
    if part.is_lesson() {
        return review_lesson(part);
    }
    let mut player = Player::new(part, None)?;
    let has_ended = player.finish(work_budget(part)) == Halt::Reached;
    let failed = player.checks().iter().find(|check| !check.holds).map(|check| shortfall(check));
    let fault = if has_ended { failed } else { Some("it does not end".into()) };
    let title = "It has no goal, and plays as a demonstration".into();
    Ok(vec![Trial { title, holds: fault.is_none(), detail: fault.unwrap_or_default() }])
}

/// Tests that the solution meets the goal, and that two ways of cheating do not.
pub fn review_lesson(lesson: &Scenario) -> Result<Vec<Trial>, Problem> {
    if !lesson.is_lesson() {
        return Err(Problem::new("this is no lesson: its Scenario has no spec.goal"));
    }
    let mut trials = vec![
        trial("The solution passes", true, &lesson.solved())?,
        trial("Doing nothing does not pass", false, lesson)?,
    ];
    let mut player = Player::new(lesson, None)?;
    player.finish(work_budget(lesson));
    let deletions = deletions(&player);
    if !deletions.is_empty() {
        trials.push(trial(
            "Deleting the workloads does not pass",
            false,
            &lesson.followed_by(&deletions),
        )?);
    }
    Ok(trials)
}

/// Steps that delete every workload and bare pod.
fn deletions(player: &Player) -> Vec<Step> {
    let cluster = player.world().cluster();
    let workloads =
        Kind::ALL.iter().filter(|kind| kind.is_workload()).flat_map(|kind| cluster.objects(*kind));
    let workloads =
        workloads.filter(|object| object.owner.is_none()).map(|object| object.id.clone());
    let pods = cluster.pods().filter(|pod| pod.owner.is_none()).map(|pod| pod.reference());
    let commands = workloads.chain(pods).map(|id| {
        format!(
            "kubectl delete {} {} -n {} --wait=false",
            id.kind.plural(),
            id.key.name,
            id.key.namespace
        )
    });
    commands.map(|run| Step { wait: Some(0), ..Step::new(run) }).collect()
}

/// A learner passes at any moment at which the goal is met, so a cheat is watched for a while. The
/// solution has to be there when its last step's wait ends.
fn trial(title: &str, should_pass: bool, story: &Scenario) -> Result<Trial, Problem> {
    let budget = work_budget(story);
    let mut player = Player::new(story, None)?;
    if player.finish(budget) != Halt::Reached {
        return Err(Problem::new(
            "the lesson's steps do not end within the limits of work and time",
        ));
    }
    let mut goal = Goal::check(story, &player);
    let end = player.now() + LASTS;
    while !should_pass && !goal.is_met() && player.now() < end {
        let left = budget.saturating_sub(player.world().work());
        if player.advance(player.now() + 10 * SECOND, left) != Halt::Reached {
            break;
        }
        goal = Goal::check(story, &player);
    }
    Ok(Trial {
        title: title.into(),
        holds: goal.is_met() == should_pass,
        detail: goal.shortfall().unwrap_or_default(),
    })
}
