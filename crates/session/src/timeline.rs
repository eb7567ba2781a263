//! The timeline's marks, and the moments that stepping stops at.

use podyard_engine::Eviction;
use podyard_engine::descheduler::Round;
use podyard_explain::words::counted;
use podyard_model::Millis;
use podyard_model::clock::SECOND;
use podyard_model::text::shortened;
use podyard_scenario::Step;
use podyard_view::{Mark, MarkKind, Timeline};

use crate::record::Onset;
use crate::run::Run;

/// Marks of a kind that fall into one of this many stretches show as one.
const STRETCHES: usize = 100;
const KINDS: usize = MarkKind::Round as usize + 1;

/// What a mark stands for. Most are merged into others, so few need their label written.
enum Happening<'a> {
    Step(&'a Step),
    Round(&'a Round),
    Eviction(&'a Eviction),
    Finding(&'a Onset),
}

impl Happening<'_> {
    fn kind(&self) -> MarkKind {
        match self {
            Happening::Step(_) => MarkKind::Step,
            Happening::Round(_) => MarkKind::Round,
            Happening::Eviction(_) => MarkKind::Eviction,
            Happening::Finding(_) => MarkKind::Finding,
        }
    }

    fn label(&self) -> String {
        match self {
            Happening::Step(step) => shortened(&step.run, 80),
            Happening::Round(round) => {
                let evictions = counted(round.evicted(), "eviction");
                format!("Descheduler round {}: {evictions}", round.number)
            }
            Happening::Eviction(eviction) => {
                format!("{} evicted by {}", eviction.pod.name, eviction.by.name())
            }
            Happening::Finding(onset) => onset.label.clone(),
        }
    }
}

/// Each with its moment.
fn happenings(run: &Run) -> impl Iterator<Item = (Millis, Happening<'_>)> {
    let logs = run.head().world().logs();
    let steps = run.head().script().steps.iter().map(Happening::Step);
    let rounds = logs.rounds.iter().map(|round| (round.at, Happening::Round(round)));
    let evictions = logs.evictions.iter().map(|it| (it.at, Happening::Eviction(it)));
    let findings = run.record.onsets.iter().map(|onset| (onset.at, Happening::Finding(onset)));
    run.schedule().into_iter().zip(steps).chain(rounds).chain(evictions).chain(findings)
}

/// The first mark of its kind in its stretch.
#[derive(Clone)]
struct Merged {
    first: Mark,
    others: usize,
}

fn marks(run: &Run, end: Millis) -> Vec<Mark> {
    let stretch_length = end / STRETCHES as Millis + 1;
    let mut merged: Vec<Option<Merged>> = vec![None; KINDS * STRETCHES];
    for (at, happening) in happenings(run) {
        let kind = happening.kind();
        let stretch = ((at / stretch_length) as usize).min(STRETCHES - 1);
        match &mut merged[kind as usize * STRETCHES + stretch] {
            Some(merged) => merged.others += 1,
            free => {
                let first = Mark { at, kind, label: happening.label() };
                *free = Some(Merged { first, others: 0 });
            }
        }
    }
    let mut marks = Vec::new();
    for Merged { mut first, others } in merged.into_iter().flatten() {
        if others > 0 {
            first.label += &format!(", and {others} more");
        }
        marks.push(first);
    }
    marks
}

pub fn draw(run: &Run) -> Timeline {
    let story_end = run.story_end();
    let end = story_end.max(run.head().now());
    Timeline {
        now: run.now(),
        story_end,
        end,
        marks: marks(run, end),
        seeking: run.seeking(),
        paused_before_step: None,
        stopped: run.stopped.map(Into::into),
    }
}

/// The nearest mark or scheduling decision. Decisions in quick succession count as one.
pub fn next_stop(run: &Run, forward: bool) -> Millis {
    let now = run.now();
    let decisions = run.head().world().logs().decisions.iter().map(|decision| decision.at);
    let mut stops: Vec<Millis> = decisions.filter(|at| (at - now).abs() >= SECOND).collect();
    stops.extend(happenings(run).map(|(at, _)| at));
    stops.push(run.story_end());
    if !forward {
        return stops.into_iter().filter(|at| *at < now).max().unwrap_or(0);
    }
    let unknown = run.head().world().next_due().map(|due| due.max(now + SECOND));
    stops.into_iter().chain(unknown).filter(|at| *at > now).min().unwrap_or(now + 10 * SECOND)
}
