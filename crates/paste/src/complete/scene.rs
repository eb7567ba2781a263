//! The cluster in the making. Pieces about one object become one.

use std::sync::Arc;

use podyard_engine::{Setup, World};
use podyard_kubectl::merge;
use podyard_model::pod::Template;
use podyard_model::{Json, Kind, Name, Release, SUPPOSED_NODE, SortedMap, normalize, obj};

use super::validity;
use crate::describe::owned_by;
use crate::thing::{Aspect, Source, Thing, UNNAMED_NODE};

/// A thing's place in the scene, which it keeps.
pub(super) type Id = usize;

#[derive(Default)]
pub(super) struct Scene {
    things: Vec<Thing>,
    by_name: SortedMap<(Kind, Name), Vec<Id>>,
    /// Where the text is about one namespace.
    namespace: Option<Name>,
    /// A sentence for each thing that was made up.
    pub suppositions: Vec<String>,
    pub steps: Vec<String>,
    /// A PriorityClass that a message says does not exist.
    pub missing_class: Option<Name>,
}

impl std::ops::Index<Id> for Scene {
    type Output = Thing;

    fn index(&self, id: Id) -> &Thing {
        &self.things[id]
    }
}

impl std::ops::IndexMut<Id> for Scene {
    fn index_mut(&mut self, id: Id) -> &mut Thing {
        &mut self.things[id]
    }
}

impl Scene {
    pub fn all(&self) -> impl Iterator<Item = (Id, &Thing)> {
        self.things.iter().enumerate().filter(|(_, thing)| !thing.is_dropped)
    }

    pub fn size(&self) -> usize {
        self.things.len()
    }

    pub fn dropped_manifests(&self) -> Vec<usize> {
        let dropped = self.things.iter().filter(|thing| thing.is_dropped);
        dropped
            .filter_map(
                |it| if let Source::Manifest(place) = it.source { Some(place) } else { None },
            )
            .collect()
    }

    pub fn ids_where(&self, holds: &dyn Fn(&Thing) -> bool) -> Vec<Id> {
        self.all().filter(|(_, thing)| holds(thing)).map(|(id, _)| id).collect()
    }

    pub fn ids(&self, kind: Kind) -> Vec<Id> {
        self.ids_where(&|thing| thing.kind == kind)
    }

    /// A namespace that is not stated may be any.
    pub fn find(&self, kind: Kind, namespace: Option<&str>, name: &str) -> Option<Id> {
        let fits = |id: &Id| {
            let stated = self[*id].stated_namespace().filter(|_| kind.is_namespaced());
            !self[*id].is_dropped && stated.zip(namespace).is_none_or(|(one, other)| one == other)
        };
        self.by_name.get(&(kind, name.into()))?.iter().copied().find(fits)
    }

    pub fn push(&mut self, thing: Thing) -> Id {
        let id = self.things.len();
        self.by_name.entry((thing.kind, thing.name())).or_default().push(id);
        self.things.push(thing);
        id
    }

    /// The thing of this name, which is supposed if the text lacks it.
    pub fn need(&mut self, kind: Kind, namespace: Option<&str>, name: &str) -> Id {
        let usual = self.namespace.clone();
        let supposed = || Thing::supposed(kind, namespace.or(usual.as_deref()), name);
        self.find(kind, namespace, name).unwrap_or_else(|| self.push(supposed()))
    }

    pub fn suppose(&mut self, sentence: impl Into<String>) {
        const MOST: usize = 20;
        let sentence = sentence.into();
        if self.suppositions.len() < MOST && !self.suppositions.contains(&sentence) {
            self.suppositions.push(sentence);
        }
    }

    pub fn take_all(&mut self, things: Vec<Thing>) {
        for thing in things {
            match self.find(thing.kind, thing.stated_namespace().as_deref(), &thing.name()) {
                Some(id) => absorb(&mut self[id], thing),
                None => _ = self.push(thing),
            }
        }
        self.share_out_unnamed_node();
    }

    /// A part of a description is of one of the named nodes, and the best guess for all of them.
    fn share_out_unnamed_node(&mut self) {
        let Some(unnamed) = self.find(Kind::Node, None, UNNAMED_NODE) else { return };
        let mut part = self[unnamed].clone();
        part.json.remove("metadata");
        let named =
            self.ids_where(&|thing| thing.kind == Kind::Node && thing.name() != UNNAMED_NODE);
        for pod in self.ids_where(&|thing| thing.node().is_some_and(|node| node == UNNAMED_NODE)) {
            let name = named.first().map(|node| self[*node].name());
            self[pod].json.set("spec.nodeName", name.unwrap_or(UNNAMED_NODE.into()));
        }
        for (place, node) in named.iter().copied().enumerate() {
            if place == 0 && !self[node].knows(Aspect::Size) {
                absorb(&mut self[node], part.clone());
            } else if !self[node].knows(Aspect::Size) {
                self[node].json.set("status.allocatable", part.json.at("status.allocatable"));
            }
        }
        self[unnamed].is_dropped = !named.is_empty();
    }

    /// Manifests are often applied with `-n`, which only the output shows.
    pub fn settle_namespaces(&mut self) {
        let mut shown = self
            .all()
            .filter(|(_, it)| it.source == Source::Output)
            .filter_map(|(_, it)| it.stated_namespace());
        let only = shown.next().filter(|first| shown.all(|other| other == *first));
        drop(shown);
        for id in self.ids_where(&|thing| thing.kind.is_namespaced() && !thing.kind.is_policy()) {
            self[id].json.set_default("metadata.namespace", only.as_ref());
        }
        let of_manifest = || {
            self.all().filter(|(_, it)| it.is_manifest()).find_map(|(_, it)| it.stated_namespace())
        };
        self.namespace = only.or_else(of_manifest);
    }

    /// A new node, of which nothing is known.
    pub fn add_node(&mut self) -> Id {
        let number = self.by_name.keys().filter(|(kind, _)| *kind == Kind::Node).count() + 1;
        self.add_numbered_node(number)
    }

    fn add_numbered_node(&mut self, number: usize) -> Id {
        self.need(Kind::Node, None, &format!("{SUPPOSED_NODE}{number}"))
    }

    /// Adds nodes like the first of known size, until there are this many. Gives all of them.
    pub fn pad_nodes(&mut self, count: usize) -> Vec<Id> {
        let mut nodes = self.ids(Kind::Node);
        let model = nodes.iter().find(|id| self[**id].knows(Aspect::Size));
        let size =
            model.map(|id| self[*id].json.at("status.allocatable").clone()).unwrap_or_default();
        for number in nodes.len() + 1..=count {
            let node = self.add_numbered_node(number);
            self[node].json.set("status.allocatable", &size);
            nodes.push(node);
        }
        nodes
    }

    /// A running pod that stands for others of which the text tells nothing.
    pub fn add_filler(&mut self, node: Id, namespace: &str) -> Id {
        let node = self[node].name();
        let mut name = format!("others-on-{node}");
        if self.find(Kind::Pod, None, &name).is_some() {
            name = format!("{name}-{}", self.things.len());
        }
        let mut pod = Thing::supposed(Kind::Pod, Some(namespace), &name);
        // With no owner it would stop a drain.
        pod.json.set("metadata.ownerReferences", owned_by(Kind::ReplicaSet, &name));
        pod.json.set("spec.nodeName", node);
        pod.json.set("spec.containers", vec![obj! {"name" => "main"}]);
        pod.set_running(true);
        self.push(pod)
    }

    /// The pods that have not ended, by the name of their node.
    pub fn pods_by_node(&self) -> SortedMap<Name, Vec<Id>> {
        let mut pods: SortedMap<Name, Vec<Id>> = SortedMap::new();
        for (id, pod) in self.all().filter(|(_, it)| it.kind == Kind::Pod && !it.has_ended()) {
            if let Some(node) = pod.node() {
                pods.entry(node).or_default().push(id);
            }
        }
        pods
    }

    /// A pod as the engine sees it.
    pub fn view_of(&self, pod: Id) -> Option<Arc<Template>> {
        let normalized =
            normalize(Kind::Pod, validity::filled_in(&self[pod]), Release::default()).ok()?;
        Template::parse(&normalized.json).ok().map(Arc::new)
    }

    /// The cluster so far, before anything has run. `None` if it is too large to try things on.
    pub fn world(&self) -> Option<World> {
        const MOST_THINGS: usize = 20_000;
        let has_pods = |thing: &Thing| !thing.kind.is_workload() || thing.has_template();
        let usable = self.all().map(|(_, thing)| thing).filter(|thing| has_pods(thing));
        let filled = usable.map(|thing| (thing.kind, validity::filled_in(thing)));
        let valid = filled.filter(|(kind, json)| validity::check(*kind, json).is_ok());
        if self.things.len() > MOST_THINGS {
            return None;
        }
        let objects: Vec<(Kind, Json)> = valid.collect();
        World::load(&Setup::default(), &objects).ok().map(|(world, _)| world)
    }
}

/// What is seen later counts, unless it is less of the object.
fn absorb(known: &mut Thing, mut later: Thing) {
    known.json.set_default("metadata.namespace", later.stated_namespace());
    known.age = later.age.or(known.age);
    if !later.totals.is_null() {
        known.totals = later.totals.clone();
    }
    let is_less = later.source == Source::NodeListing && known.knows(Aspect::Requests)
        || known.kind == Kind::Pod && known.knows(Aspect::Rules) && !later.knows(Aspect::Rules);
    if known.is_manifest() || is_less {
        take_state(known, &later);
    } else {
        make_way(known, &mut later);
        merge(&mut known.json, &later.json);
    }
    if known.source == Source::NodeListing {
        known.source = later.source;
    }
    known.learn_from(&later);
}

/// For a manifest, or a description, that does not say how the object fares.
fn take_state(known: &mut Thing, later: &Thing) {
    if known.phase().is_empty() && !later.phase().is_empty() {
        known.json.set("status", &later.json["status"]);
        known.json.set_default("spec.volumeName", later.json.at("spec.volumeName"));
    }
    if !known.is_unschedulable() {
        known.json.set_default("spec.nodeName", later.node());
    }
}

/// Clears what a merge would keep although it has changed.
fn make_way(known: &mut Thing, later: &mut Thing) {
    // A node's list of pods does not show how they fare.
    if later.source == Source::NodeListing && !known.phase().is_empty() {
        later.json.remove("status");
    }
    if later.knows(Aspect::Labels) {
        known.json.set("metadata.labels", Json::Null);
    } else if known.knows(Aspect::Labels) {
        later.json.set("metadata.labels", Json::Null);
    }
    if later.knows(Aspect::State) {
        known.json.set("spec.unschedulable", Json::Null);
    }
    if later.is_unschedulable() {
        known.json.set("spec.nodeName", Json::Null);
    }
    // A table's row has one condition where a description has them all.
    if known.kind == Kind::Node && known.knows(Aspect::Taints) && !later.knows(Aspect::Taints) {
        later.json.set("status.conditions", Json::Null);
    }
}
