//! Watches the expectations that must hold throughout a run.

use podyard_engine::World;
use podyard_explain::words::time;

use super::{Check, Expectation};
use crate::Scenario;

#[derive(Clone, Default)]
pub(crate) struct Vigil(Vec<Watch>);

#[derive(Clone)]
struct Watch {
    expectation: Expectation,
    /// So many steps must have started before it begins.
    after_steps: usize,
    standing: Standing,
}

#[derive(Clone, PartialEq)]
enum Standing {
    /// Pods take a moment to start, so the watch begins when it first holds.
    NotYet,
    Holding,
    /// What was found, and when.
    Lapsed(String),
}

impl Vigil {
    /// A goal is not held against the lesson's own steps. `flat` has no variants.
    pub fn over(flat: &Scenario) -> Vigil {
        let own_steps = flat.own_steps.unwrap_or(flat.steps.len());
        let mut watches = Vec::new();
        for (list, after_steps) in [(&flat.goal, own_steps), (&flat.expect, 0)] {
            for expectation in list.iter().filter(|it| it.is_throughout()).cloned() {
                watches.push(Watch { expectation, after_steps, standing: Standing::NotYet });
            }
        }
        Vigil(watches)
    }

    /// How many it still has to watch.
    pub fn watched(&self) -> usize {
        self.0.iter().filter(|watch| !matches!(watch.standing, Standing::Lapsed(_))).count()
    }

    pub fn look(&mut self, world: &World, steps_started: usize) {
        for Watch { expectation, after_steps, standing } in &mut self.0 {
            if steps_started < *after_steps || matches!(standing, Standing::Lapsed(_)) {
                continue;
            }
            let check = expectation.check_with(world, None);
            if check.holds {
                *standing = Standing::Holding;
            } else if *standing == Standing::Holding {
                *standing = Standing::Lapsed(format!("{} at {}", check.actual, time(world.now())));
            }
        }
    }

    /// The check of the present moment, with what went before it.
    pub fn judge(&self, expectation: &Expectation, mut check: Check) -> Check {
        let Some(watch) = self.0.iter().find(|watch| watch.expectation == *expectation) else {
            return check;
        };
        check.wanted += " throughout";
        if let Standing::Lapsed(found) = &watch.standing {
            check.holds = false;
            check.actual = found.clone();
            check.has_lapsed = true;
        }
        check
    }
}
