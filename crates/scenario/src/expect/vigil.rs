//! Watches the expectations that must hold throughout a run.

use podyard_engine::World;
use podyard_explain::words::time;

use super::{Check, Expectation};

#[derive(Clone, Default)]
pub(crate) struct Vigil(Vec<(Expectation, Standing)>);

#[derive(Clone, PartialEq)]
enum Standing {
    /// Pods take a moment to start, so the watch begins when it first holds.
    NotYet,
    Holding,
    /// What was found, and when.
    Lapsed(String),
}

impl Vigil {
    pub fn over<'a>(expectations: impl Iterator<Item = &'a Expectation>) -> Vigil {
        let watched = expectations.filter(|expectation| expectation.is_throughout());
        Vigil(watched.map(|expectation| (expectation.clone(), Standing::NotYet)).collect())
    }

    /// How many it still has to watch.
    pub fn watched(&self) -> usize {
        self.0.iter().filter(|(_, standing)| !matches!(standing, Standing::Lapsed(_))).count()
    }

    pub fn look(&mut self, world: &World) {
        for (expectation, standing) in &mut self.0 {
            if matches!(standing, Standing::Lapsed(_)) {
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
        let Some((_, standing)) = self.0.iter().find(|(watched, _)| watched == expectation) else {
            return check;
        };
        check.wanted += " throughout";
        if let Standing::Lapsed(found) = standing {
            check.holds = false;
            check.actual = found.clone();
            check.has_lapsed = true;
        }
        check
    }
}
