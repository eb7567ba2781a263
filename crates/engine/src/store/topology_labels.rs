//! The API server copies a node's zone and region to each pod that is bound to it.

use std::sync::Arc;

use podyard_model::pod::Template;
use podyard_model::{Feature, Labels, REGION, ZONE};

use super::Store;
use crate::NodeId;

/// What was made of the last template, so that replicas in one zone still share theirs.
#[derive(Clone, Debug, Default)]
pub(super) struct Labelled {
    source: Option<Arc<Template>>,
    copies: Vec<Arc<Template>>,
}

/// More than a cluster usually has zones.
const REMEMBERED_COPIES: usize = 16;

impl Labelled {
    fn copy_of(&mut self, source: &Arc<Template>, labels: Labels) -> Arc<Template> {
        let is_same = self.source.as_ref().is_some_and(|known| Arc::ptr_eq(known, source));
        if !is_same || self.copies.len() > REMEMBERED_COPIES {
            *self = Labelled { source: Some(source.clone()), copies: Vec::new() };
        }
        if let Some(copy) = self.copies.iter().find(|copy| copy.labels == labels) {
            return copy.clone();
        }
        let copy = Arc::new(Template { labels, ..Template::clone(source) });
        self.copies.push(copy.clone());
        copy
    }
}

impl Store {
    /// The template that a pod has once it is on this node.
    pub fn bound_template(&mut self, template: &Arc<Template>, node: NodeId) -> Arc<Template> {
        let of_node = &self.cluster.node(node).spec.labels;
        let is_copied = self.release().has(Feature::PodsGetTopologyLabels);
        if !is_copied || !(of_node.has(ZONE) || of_node.has(REGION)) {
            return template.clone();
        }
        let mut labels = template.labels.to_json();
        for key in [REGION, ZONE] {
            if let Some(value) = of_node.get(key) {
                labels[key] = value.into();
            }
        }
        self.labelled.copy_of(template, Labels::of(&labels))
    }
}
