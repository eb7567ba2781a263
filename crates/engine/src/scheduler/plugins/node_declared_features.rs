//! NodeDeclaredFeatures: a pod goes only where the kubelet has the abilities that it needs.

use super::{
    Arguments, Attempt, Definition, Event, Filtering, Point, Prepared, Topology, per_node, retry,
};
use crate::Reason;

pub(super) const DEFINITION: Definition = Definition {
    name: "NodeDeclaredFeatures",
    summary: "Needs a kubelet that has the features which the pod uses.",
    is_default: true,
    points: &[Point::PreFilter, Point::Filter],
    arguments: Arguments::NotModelled,
    filter: Some(Filtering {
        prepare,
        needs_pre_filter: true,
        retry_on: &[Event::NodeAdded, Event::NodeFeaturesChanged],
        could_help: retry::always,
    }),
    post_filter: None,
    score: None,
};

fn prepare<'a>(attempt: &Attempt<'a>, _: &mut Topology) -> Prepared<'a> {
    let Some(needed) = attempt.pod.spec().needed_feature else { return Ok(None) };
    per_node(move |node| {
        let is_declared = node.seen.declared_features.iter().any(|feature| feature == needed);
        (!is_declared).then_some(Reason::FeatureMissing(needed))
    })
}
