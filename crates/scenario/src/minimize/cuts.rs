//! The ways to make a scenario smaller.

use std::sync::Arc;

use podyard_model::Feature;
use podyard_model::{Json, Kind, Name, Segment, SortedSet};

use crate::{Scenario, Step};

#[derive(Clone, Debug)]
pub(super) enum Cut {
    Step(usize),
    Quirk(Feature),
    File(String),
    Object(usize),
    /// A node, with the pods that are bound to it and the steps that name it.
    Node(usize),
    Field(usize, Vec<Segment>),
    HalveReplicas(usize),
}

/// Fields lie at most this deep: a value in a CronJob's node affinity is at 14.
const DEEPEST_FIELD: usize = 14;
/// Passes go from coarse to fine. Workloads go before pods, or they would replace them.
const COARSE_PASSES: usize = 5;
/// Nodes, then steps: what is left to cut from a good guess.
pub(super) const ROUGH_PASSES: [usize; 2] = [2, 0];
pub(super) const PASSES: usize = COARSE_PASSES + DEEPEST_FIELD;

/// What an object cannot do without on a real cluster, where Podyard would not miss it.
const KEPT: [&str; 6] = ["apiVersion", "kind", "name", "namespace", "image", "controller"];

pub(super) fn cuts_of_pass(scenario: &Scenario, pass: usize) -> Vec<Cut> {
    let objects = |wanted: fn(Kind) -> bool| {
        (0..scenario.objects.len()).filter(move |index| wanted(scenario.objects[*index].kind))
    };
    match pass {
        0 => {
            let steps = (0..scenario.steps.len()).map(Cut::Step);
            steps
                .chain(scenario.release.quirks().iter().map(Cut::Quirk))
                .chain(scenario.files.keys().cloned().map(Cut::File))
                .collect()
        }
        1 => objects(|kind| !matches!(kind, Kind::Pod | Kind::Node)).map(Cut::Object).collect(),
        2 => objects(|kind| kind == Kind::Node).map(Cut::Node).collect(),
        3 => objects(|kind| kind == Kind::Pod).map(Cut::Object).collect(),
        4 => {
            let replicas =
                |index: usize| scenario.objects[index].json.at("spec.replicas").int().unwrap_or(0);
            let halvings = |index: usize| {
                vec![Cut::HalveReplicas(index); (replicas(index).max(1) * 2 - 1).ilog2() as usize]
            };
            objects(Kind::is_workload).flat_map(halvings).collect()
        }
        _ => {
            let mut cuts = Vec::new();
            for (index, object) in scenario.objects.iter().enumerate() {
                fields(&object.json, pass - COARSE_PASSES, &mut Vec::new(), &mut |path| {
                    cuts.push(Cut::Field(index, path))
                });
            }
            cuts
        }
    }
}

fn fields(
    json: &Json,
    levels: usize,
    path: &mut Vec<Segment>,
    found: &mut dyn FnMut(Vec<Segment>),
) {
    let items = json.items().iter().enumerate().map(|(index, item)| (Segment::Index(index), item));
    let entries = json.entries().iter().filter(|(key, _)| !KEPT.contains(&key.as_str()));
    for (segment, child) in
        items.chain(entries.map(|(key, value)| (Segment::Key(key.clone()), value)))
    {
        let is_needed = path.is_empty() && segment == Segment::Key("metadata".into());
        path.push(segment);
        match levels {
            0 if is_needed => {}
            0 => found(path.clone()),
            _ => fields(child, levels - 1, path, found),
        }
        path.pop();
    }
}

/// `cuts` are of one pass over `base`, in that pass's order.
pub(super) fn apply<'a>(
    base: &Scenario,
    cuts: impl DoubleEndedIterator<Item = &'a Cut>,
) -> Scenario {
    let mut scenario = base.clone();
    let objects = Arc::make_mut(&mut scenario.objects);
    let mut gone = vec![false; objects.len()];
    let mut gone_nodes = SortedSet::new();
    // From the back, so that the positions of the cuts still to come stay true.
    for cut in cuts.rev() {
        match cut {
            Cut::Step(index) => _ = scenario.steps.remove(*index),
            Cut::Quirk(quirk) => scenario.release = scenario.release.with(*quirk, false),
            Cut::File(name) => _ = scenario.files.remove(name),
            Cut::Object(index) => gone[*index] = true,
            Cut::Node(index) => {
                gone[*index] = true;
                gone_nodes.insert(objects[*index].json.at("metadata.name").name());
            }
            Cut::Field(index, path) => remove(&mut objects[*index].json, path),
            Cut::HalveReplicas(index) => {
                let replicas = objects[*index].json.at_mut("spec.replicas");
                *replicas = replicas.int().map(|count| (count + 1) / 2).into();
            }
        }
    }
    let mut gone = gone.into_iter();
    objects.retain(|object| {
        let is_stranded =
            object.kind == Kind::Pod && gone_nodes.contains(object.json.at("spec.nodeName").text());
        gone.next() == Some(false) && !is_stranded
    });
    drop_steps_naming(&gone_nodes, &mut scenario);
    scenario
}

/// The last of them may hold the wait in which the trouble comes about, so the longest wait stays.
fn drop_steps_naming(nodes: &SortedSet<Name>, scenario: &mut Scenario) {
    let mut kept: Vec<Step> = Vec::new();
    for step in std::mem::take(&mut scenario.steps) {
        if !step.run.split(' ').any(|word| nodes.contains(word)) {
            kept.push(step);
        } else if let Some(earlier) = kept.last_mut() {
            earlier.wait = earlier.wait.max(step.wait);
        }
    }
    scenario.steps = kept;
}

fn remove(json: &mut Json, path: &[Segment]) {
    match path {
        [] => {}
        [Segment::Key(key)] => _ = json.remove(key),
        [Segment::Index(index)] => _ = json.items_mut().remove(*index),
        [Segment::Key(key), rest @ ..] => remove(&mut json[key.as_str()], rest),
        [Segment::Index(index), rest @ ..] => remove(&mut json.items_mut()[*index], rest),
    }
}
