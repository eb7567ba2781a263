//! kube-controller-manager. Each controller sleeps until something that it watches changes.
//!
//! A sync makes the next write that its object needs and says so, and is run until it has none.

mod attach_detach;
mod availability;
mod cron_job;
mod daemon_set;
mod deployment;
mod garbage;
mod job;
mod node_lifecycle;
mod queue;
mod replica_set;
mod restore;
mod stateful_set;
mod taint_eviction;
mod volumes;
mod workloads;

pub(crate) use attach_detach::{AttachDetach, Link};
pub use attach_detach::{HeldDisk, VolumeWait};
pub(crate) use availability::Availability;
pub(crate) use daemon_set::{Daemon, daemon_nodes};
pub use daemon_set::{DaemonCounts, DaemonFit, DaemonNode};
pub(crate) use garbage::{Garbage, GarbageTimer};
pub(crate) use node_lifecycle::NodeLifecycle;
pub(crate) use queue::{Task, WorkQueues};
pub(crate) use restore::mend_dump;
pub(crate) use taint_eviction::TaintEviction;
pub(crate) use volumes::{Volumes, bind_claim, provision_claim};
pub use workloads::{Refusal, Rollout, RolloutState};
pub(crate) use workloads::{Workloads, pinned};

/// Whether a sync wrote something, and so must run again.
pub(crate) type Wrote = bool;
