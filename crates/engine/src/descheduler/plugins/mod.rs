//! The strategies. Where upstream walks a map in no fixed order, these take nodes in the order that
//! they were added and pods by name.

mod anti_affinity;
mod duplicates;
mod lifecycle;
mod node_affinity;
mod spread;
mod taints;
mod utilization;

use std::sync::Arc;

use podyard_model::Order;

use super::config::Args;
use super::evictor::PREFER_NO_EVICTION;
use super::pass::{ListedNode, Pass};
use crate::Pod;

pub(super) fn run(pass: &mut Pass, args: &Args) {
    match args {
        Args::NodeAffinity(kinds) => {
            kinds.iter().for_each(|is_required| node_affinity::run(pass, *is_required))
        }
        Args::NodeTaints { included, excluded, counts_soft } => {
            taints::run(pass, included.as_deref(), excluded, *counts_soft)
        }
        Args::PodAntiAffinity => anti_affinity::run(pass),
        Args::Restarts { threshold, states, sources } => {
            lifecycle::restarts(pass, *threshold, states, *sources)
        }
        Args::LifeTime { limit, states, sources } => {
            lifecycle::life_time(pass, *limit, states, *sources)
        }
        Args::FailedPods(args) => lifecycle::failed(pass, args),
        Args::Spread { hard, soft, needs_fit } => spread::run(pass, *hard, *soft, *needs_fit),
        Args::Duplicates => duplicates::run(pass),
        Args::Utilization(args) => utilization::run(pass, args),
    }
}

fn log_node(pass: &mut Pass, source: &'static str, node: &ListedNode) {
    pass.log(source, format_args!("\"Processing node\" node=\"{}\"", node.spec.name));
}

/// Lowest priority first, then by quality of service, and last those that prefer no eviction.
fn sort_by_priority(pods: &mut [Arc<Pod>]) {
    pods.order_by_key(|pod| {
        (pod.priority(), pod.spec().demand.qos, !pod.annotation(PREFER_NO_EVICTION).is_null())
    });
}
