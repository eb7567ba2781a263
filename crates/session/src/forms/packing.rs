//! The settings that together make the scheduler fill one node after another.
//!
//! MostAllocated alone does not: the default spread of a workload's pods outweighs it.

use podyard_engine::scheduler::{Plugin, Profile};
use podyard_model::{Json, obj};

use super::path::Path;
use super::switches::{arguments_of, switch_of};

pub const NAME: &str = "Pack pods";
pub const SUMMARY: &str = "Fills one node after another: MostAllocated, with no default spread \
                           and no balancing to outweigh it.";

pub fn is_on(profile: &Profile) -> bool {
    profile.prefers_full_nodes() && !profile.spreads_by_default()
}

pub fn scoring_type() -> Path {
    arguments_of(Plugin::NodeResourcesFit.name()).then("scoringStrategy.type")
}

/// `profile` is unfolded.
pub fn set(profile: &mut Json, on: bool) {
    let spread = arguments_of(Plugin::PodTopologySpread.name());
    let balance = switch_of(Plugin::NodeResourcesBalancedAllocation.name());
    if on {
        scoring_type().set(profile, "MostAllocated".into());
        spread.set(profile, obj! {"defaultingType" => "List"});
        balance.set(profile, Json::Null);
    } else {
        scoring_type().set(profile, Json::Null);
        spread.set(profile, Json::Null);
        balance.set(profile, obj! {});
    }
}
