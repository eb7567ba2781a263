//! A second variant on the same clock, and what differs between the two.

use std::collections::{BTreeMap, BTreeSet};

use podyard_engine::Node;
use podyard_model::{Kind, Millis};
use podyard_view::{Cluster, Comparison, Document, Focus, PodState};

use crate::desk::Draft;
use crate::doc::{hint, rest, spans, table};
use crate::picture::{self, chips};
use crate::run::{Goal, Run};
use crate::scene::Scene;

const DIFFERENCES_SHOWN: usize = 8;

pub struct Rival {
    pub name: String,
    pub run: Run,
}

impl Rival {
    /// The variant that the focus asks for, one slice of work nearer to the present.
    pub fn keep_up(
        earlier: Option<Rival>,
        draft: &Draft,
        focus: &Focus,
        now: Millis,
    ) -> Option<Rival> {
        let name = focus.compare.clone().filter(|name| draft.variant.as_ref() != Some(name))?;
        let mut rival = match earlier.filter(|rival| rival.name == name) {
            Some(rival) => rival,
            None => Rival { run: Run::new(&draft.scenario, Some(&name)).ok()?, name },
        };
        rival.run.seek(Goal::at(now));
        rival.run.work();
        Some(rival)
    }
}

/// Draws the other variant, and marks the nodes that differ in both pictures.
pub fn beside(ours: &Scene, our_picture: &mut Cluster, draft: &Draft, rival: &Rival) -> Comparison {
    let focus = Focus { selection: None, ..ours.focus.clone() };
    let theirs = Scene::new(rival.run.present().world(), &focus);
    let mut cluster = picture::draw(&theirs);
    for card in
        our_picture.groups.iter_mut().chain(&mut cluster.groups).flat_map(|group| &mut group.nodes)
    {
        card.differs =
            match (ours.cluster.node_named(&card.name), theirs.cluster.node_named(&card.name)) {
                (Some(one), Some(other)) => {
                    one.spec != other.spec || residents(ours, one) != residents(&theirs, other)
                }
                _ => true,
            };
    }
    let names = [draft.variant.as_deref().unwrap_or(""), &rival.name];
    Comparison {
        variant: rival.name.clone(),
        cluster,
        differences: differences([ours, &theirs], names),
    }
}

/// How many pods of each workload are in each state. Names are left out, since they are chance.
fn residents<'a>(scene: &Scene<'a>, node: &Node) -> BTreeMap<(&'a str, PodState), usize> {
    let mut counts = BTreeMap::new();
    for pod in scene.cluster.pods_on(node.id) {
        *counts.entry((chips::family_name(scene, pod), chips::state(pod))).or_default() += 1;
    }
    counts
}

/// Figures about a cluster, each under its place in the table and its name.
fn facts(scene: &Scene) -> BTreeMap<(u8, String), i64> {
    let (census, logs) = (scene.cluster.census(), scene.world.logs());
    let mut facts = BTreeMap::new();
    for finding in &scene.findings {
        let name = &finding.owner().key.name;
        facts.insert((0, format!("{}: {name}", finding.kind.title())), 1);
    }
    let counts = [
        ("Running pods", census.running),
        ("Pending pods", census.unscheduled),
        ("Failed pods", census.failed),
    ];
    facts.extend(counts.map(|(name, count)| ((1, name.to_owned()), count as i64)));
    facts.insert((2, "Evictions".into()), logs.evictions.total() as i64);
    for set in scene.cluster.objects(Kind::DaemonSet).take(DIFFERENCES_SHOWN) {
        facts.insert(
            (3, format!("Pods that {} desires", set.name())),
            scene.world.daemon_counts(&set.id).desired,
        );
    }
    facts
}

fn differences(scenes: [&Scene; 2], names: [&str; 2]) -> Document {
    let sides = scenes.map(facts);
    let keys: BTreeSet<&(u8, String)> = sides.iter().flat_map(BTreeMap::keys).collect();
    let differing: Vec<_> =
        keys.into_iter().filter(|key| sides[0].get(key) != sides[1].get(key)).collect();
    if differing.is_empty() {
        return vec![hint(
            "So far both have the same findings, pod counts and evictions. Nodes that differ are marked.",
        )];
    }
    let rows = differing.iter().take(DIFFERENCES_SHOWN).map(|key| {
        let cell = |side: usize| match (key.0, sides[side].get(key)) {
            (0, None) => spans!["no"],
            (0, Some(_)) => spans!["yes"],
            (_, count) => spans![count.unwrap_or(&0).to_string()],
        };
        vec![spans![key.1.clone()], cell(0), cell(1)]
    });
    let mut document = vec![table(&["What differs", names[0], names[1]], rows.collect())];
    document.extend(rest(differing.len(), DIFFERENCES_SHOWN));
    document
}
