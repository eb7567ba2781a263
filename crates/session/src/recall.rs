//! A large cluster's log keeps no verdicts, so a decision that someone asks about is made again.

use podyard_engine::scheduler::Decision;
use podyard_scenario::{Halt, Player};

use crate::run::{Goal, Run, STRIDE};

pub struct Recall {
    number: u64,
    /// The replay, until it has come to the decision.
    player: Option<Player>,
    pub decision: Option<Decision>,
    pub percent: Option<u8>,
}

impl Recall {
    /// Does one slice of the replay, which goes on from `earlier` if that is about the same decision.
    pub fn work(earlier: Option<Recall>, run: &Run, logged: &Decision) -> Recall {
        let mut recall =
            earlier.filter(|recall| recall.number == logged.number).unwrap_or_else(|| {
                let mut player = run.checkpoint_before(Goal::At(logged.at - 1, usize::MAX)).clone();
                player.world_mut().watch_pod(Some(logged.pod.clone()));
                Recall {
                    number: logged.number,
                    player: Some(player),
                    decision: None,
                    percent: None,
                }
            });
        let Some(mut player) = recall.player.take() else { return recall };
        // Short strides, so that the decision is still in the log when it is looked for.
        for _ in 0..10 {
            let halt = player.advance(logged.at, STRIDE / 10);
            let made = &player.world().logs().decisions;
            if made.total() > logged.number || halt != Halt::OutOfBudget {
                return Recall {
                    decision: made.numbered(logged.number).cloned(),
                    percent: None,
                    ..recall
                };
            }
        }
        let percent = player.world().logs().decisions.total() * 100 / (logged.number + 1);
        Recall { player: Some(player), percent: Some(percent as u8), ..recall }
    }
}
