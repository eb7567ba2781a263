//! The scheduling semantics: a deterministic, discrete-event simulation of a cluster.
//!
//! A [`World`] is plain data. It does no I/O and reads no clock, and only the API verbs and
//! [`World::advance`] change it. This crate is internal to Podyard.
//!
//! The `store` is the API server. The `scheduler`, the `kubelet`s, the `controllers`, the
//! `autoscalers` and the `descheduler` each own their state, and are given the store and nothing
//! else. The `world` runs them in turn and tells each what the others changed.

pub mod autoscalers;
mod chance;
mod clock;
mod cluster;
mod controllers;
pub mod descheduler;
mod fit;
mod kubelet;
mod log;
mod reason;
mod render;
pub mod scheduler;
mod sharded;
mod store;
mod timers;
mod world;

pub use chance::generated_prefix;
pub use cluster::{
    BudgetStatus, Census, Cluster, Containers, Deleted, Family, Hold, Node, NodeId, Object, Phase,
    Pod, PodFailure, PodId, Revision, Unbound, Unplaced,
};
pub use controllers::{DaemonCounts, DaemonFit, DaemonNode, Refusal, Rollout, RolloutState};
pub use controllers::{HeldDisk, VolumeWait};
pub use kubelet::{Rejection, Storm};
pub use log::{Event, Eviction, Evictor, Log, Logs};
pub use reason::Reason;
pub use store::{
    ApiError, Cascade, Deletion, Denial, DrainHindrance, EvictionRefusal, HinderedDrain,
    LimitBreach, LimitFinding, LimitRule, Loss, LossCause, QuotaExcess, RefusedClaim,
    SecurityCheck, SelectorSource, UnstatedAmount, Uptime, Vetoed, Violation, harden,
};
pub use world::{LoadError, LoadNotice, Progress, Renewal, Setup, World};
