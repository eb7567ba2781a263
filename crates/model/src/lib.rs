//! Kubernetes objects as the engine needs them: reading, defaults, validation and matching.
//!
//! This crate is internal to Podyard. Its items change with the engine.

pub mod autoscaling;
mod choice;
pub mod clock;
mod conditions;
pub mod cron;
pub mod drivers;
pub mod fields;
mod invalid;
mod json;
mod key;
pub mod kinds;
mod labels;
pub mod limits;
pub mod names;
mod node_rule;
mod normalize;
mod order;
pub mod pod;
pub mod pod_security;
mod quantity;
mod release;
mod resources;
pub mod roles;
pub mod schema;
mod selector;
mod share;
mod sorted;
mod storage;
mod taint;
pub mod text;
pub mod yaml;

pub use choice::Choice;
pub use clock::Millis;
pub use invalid::{Invalid, Parsed, Path, Segment, nearest};
pub use json::{Json, Name};
pub use key::{Key, Ref};
pub use kinds::config_map::wrapped_policies;
pub use kinds::kube_descheduler::ignored_by_operator;
pub use kinds::node::{Condition, NodeSpec, SYSTEM_LABELS, ZoneKey};
pub use kinds::persistent_volume::VolumeSpec;
pub use kinds::persistent_volume_claim::ClaimSpec;
pub use kinds::pod_disruption_budget::Budget;
pub use kinds::workload::Workload;
pub use kinds::{Kind, View};
pub use labels::{ARCH, BETA_REGION, BETA_ZONE, HOSTNAME, INSTANCE_TYPE, Labels, OS, REGION, ZONE};
pub use node_rule::{NodeRule, NodeTerm, NodeTerms, PreferredNodes};
pub use normalize::{
    GUESSED, NOT_REPRODUCED, Normalized, SUPPOSED_LABEL, SUPPOSED_NODE, UNREAD, normalize,
};
pub use order::{Order, groups};
pub use quantity::{Notation, Quantity};
pub use release::{Feature, Features, Origin, Release, Topic, Version, VersionReading};
pub use resources::{Quantities, Resources, amount_of, show_amount};
pub use selector::{Operator, Requirement, Selector};
pub use share::Share;
pub use sorted::{SortedMap, SortedSet};
pub use storage::{Attachment, class_of};
pub use taint::{Effect, Taint, Toleration};
