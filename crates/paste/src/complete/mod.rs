//! Makes one cluster of all that was read, and supposes what it takes to show the same trouble.

mod attach;
mod claims;
mod drain;
mod families;
mod fit;
mod labels;
mod node_group;
mod nodes;
mod obstacles;
mod pod_rules;
mod refusals;
mod scene;
mod subjects;
mod summary;
mod validity;

pub(crate) use nodes::size_of;
use podyard_model::{Invalid, Json, Kind};
pub(crate) use refusals::knows_refusal;
use scene::Scene;
pub(crate) use validity::is_valid_spec;

use crate::Paste;
use crate::thing::{Source, Thing};

#[derive(Default)]
pub struct Completed {
    /// The manifests that have changed, by their place among those that were given.
    pub changed: Vec<(usize, Json)>,
    /// Those that no cluster would take.
    pub invalid: Vec<(usize, Invalid)>,
    pub added: Vec<(Kind, Json)>,
    /// The commands that bring the trouble about.
    pub steps: Vec<String>,
    /// What was read and guessed, and what would settle the most. They hold no text but names.
    pub notices: Vec<String>,
    /// How many objects of the output were left out as invalid.
    pub unusable: usize,
    /// Whether the text tells why something is wrong.
    pub has_cause: bool,
    /// Whether it has something to try, and no nodes of its own to try it on.
    pub is_inconclusive: bool,
}

/// Whether manifests have a pod that a scheduler has refused, and no node to try it on.
pub fn needs_nodes_supposed<'a>(
    mut manifests: impl Iterator<Item = (Kind, &'a Json)> + Clone,
) -> bool {
    let is_refused = |(kind, json): (Kind, &Json)| {
        kind == Kind::Pod && Thing::whole(kind, json.clone()).refusal().is_some()
    };
    !manifests.clone().any(|(kind, _)| kind == Kind::Node) && manifests.any(is_refused)
}

fn is_about_node(thing: &Thing) -> bool {
    thing.kind == Kind::Node || thing.source == Source::NodeListing
}

impl Paste {
    /// `manifests` are the whole objects of all texts.
    pub fn complete(self, manifests: &[(Kind, Json)]) -> Completed {
        let has_cause = !self.reports.is_empty();
        let mut scene = Scene::default();
        let invalid = validity::take_manifests(manifests, &mut scene);
        scene.take_all(self.things);
        let read = summary::what_was_read(&scene, &self.reports, &self.fragments);
        let has_nodes = !scene.ids(Kind::Node).is_empty();
        families::link(&mut scene);
        nodes::add_those_that_pods_name(&mut scene);
        nodes::match_totals(&mut scene);
        attach::suppose(&self.reports, &mut scene);
        subjects::tell_evicted(&self.reports, &mut scene);
        subjects::tell_unschedulable(&self.reports, &mut scene);
        subjects::apply_fragments(&self.fragments, &mut scene);
        if self.complains_of_pending && has_nodes && !has_cause {
            subjects::suppose_plain_pod(&mut scene);
        }
        refusals::suppose(&self.reports, &mut scene);
        claims::suppose(&self.reports, &mut scene);
        fit::to_messages(&mut scene);
        drain::suppose(&self.reports, &mut scene);
        nodes::match_daemon_sets(&mut scene);
        nodes::house_the_rest(&mut scene);
        if self.has_full_group {
            node_group::suppose_full_one(&mut scene);
        }
        families::finish(&mut scene);
        // A round is not due within the seconds that a paste is played for.
        if !scene.ids(Kind::DeschedulerPolicy).is_empty() && scene.ids(Kind::Node).len() > 1 {
            scene.steps.push("deschedule".into());
        }
        let has_trouble = has_cause || scene.all().any(|(_, it)| it.is_unschedulable());
        let is_inconclusive = !has_trouble && !has_nodes;
        // A list of pods shows only the nodes that they are on.
        if is_inconclusive && self.complains && scene.ids(Kind::Node).len() == 1 {
            scene.add_node();
        }
        Completed { invalid, has_cause, is_inconclusive, ..summary::close(scene, manifests, read) }
    }

    pub fn has_more_than_nodes(&self) -> bool {
        !self.reports.is_empty() || self.things.iter().any(|thing| !is_about_node(thing))
    }

    /// Beside a Scenario, output is an illustration. Only its nodes are meant to be used.
    pub fn complete_nodes(mut self, manifests: &[(Kind, Json)]) -> Completed {
        self.things.retain(is_about_node);
        let mut scene = Scene::default();
        scene.take_all(self.things);
        nodes::match_totals(&mut scene);
        summary::close(scene, manifests, None)
    }

    /// For texts that have nothing but manifests, in several blocks.
    pub fn invalid_among(manifests: &[(Kind, Json)]) -> Vec<(usize, Invalid)> {
        let faults = manifests.iter().map(|(kind, json)| validity::check(*kind, json));
        faults.enumerate().filter_map(|(place, fault)| Some((place, fault.err()?))).collect()
    }
}
