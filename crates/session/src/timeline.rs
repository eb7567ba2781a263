//! The timeline's marks, and the moments that stepping stops at.

use podyard_model::Millis;
use podyard_model::clock::SECOND;
use podyard_view::{Mark, MarkKind, Timeline};

use crate::doc::{counted, shortened};
use crate::run::Run;

/// Marks of a kind that fall into one of this many stretches show as one.
const STRETCHES: usize = 100;
const KINDS: usize = MarkKind::Round as usize + 1;

/// Most marks are merged into others, so a label is only written when it is asked for.
type Label<'a> = &'a dyn Fn() -> String;

fn each_mark(run: &Run, visit: &mut dyn FnMut(Millis, MarkKind, Label)) {
    let (head, logs) = (run.head(), run.head().world().logs());
    for (step, at) in head.script().steps.iter().zip(run.schedule()) {
        visit(at, MarkKind::Step, &|| shortened(&step.run, 80));
    }
    for round in logs.rounds.iter() {
        visit(round.at, MarkKind::Round, &|| {
            format!("Descheduler round {}: {}", round.number, counted(round.evicted(), "eviction"))
        });
    }
    for eviction in logs.evictions.iter() {
        visit(eviction.at, MarkKind::Eviction, &|| {
            format!("{} evicted by {}", eviction.pod.name, eviction.by.name())
        });
    }
    for onset in &run.record.onsets {
        visit(onset.at, MarkKind::Finding, &|| onset.label.clone());
    }
}

pub fn draw(run: &Run) -> Timeline {
    let story_end = run.story_end();
    let end = story_end.max(run.head().now());
    let mut merged: Vec<Option<(Mark, usize)>> = vec![None; KINDS * STRETCHES];
    each_mark(run, &mut |at, kind, label| {
        let stretch = (at / (end / STRETCHES as Millis + 1)) as usize;
        let slot = &mut merged[kind as usize * STRETCHES + stretch.min(STRETCHES - 1)];
        slot.get_or_insert_with(|| (Mark { at, kind, label: label() }, 0)).1 += 1;
    });
    let marks = merged.into_iter().flatten().map(|(mark, count)| match count {
        1 => mark,
        _ => Mark { label: format!("{}, and {} more", mark.label, count - 1), ..mark },
    });
    Timeline {
        now: run.now(),
        story_end,
        end,
        marks: marks.collect(),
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
    each_mark(run, &mut |at, _, _| stops.push(at));
    stops.push(run.story_end());
    if !forward {
        return stops.into_iter().filter(|at| *at < now).max().unwrap_or(0);
    }
    let unknown = run.head().world().next_due().map(|due| due.max(now + SECOND));
    stops.into_iter().chain(unknown).filter(|at| *at > now).min().unwrap_or(now + 10 * SECOND)
}
