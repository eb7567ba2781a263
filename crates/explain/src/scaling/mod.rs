//! The autoscalers in plain words: why this many replicas, why no node comes, why a node stays.

pub mod fleets;
pub mod growth;
pub mod replicas;
pub mod stay;
#[cfg(test)]
mod tests;

use podyard_engine::World;
use podyard_model::Millis;
use podyard_model::clock::SECOND;

use crate::words::duration;

/// "in 4 min 10 s".
fn from_now(world: &World, moment: Millis) -> String {
    format!("in {}", duration((moment - world.now()).max(SECOND)))
}

fn percent(share: f64) -> String {
    format!("{}%", (share * 100.0).round())
}
