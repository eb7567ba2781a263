//! A second variant on the same clock, and what differs between the two.

use podyard_engine::Node;
use podyard_model::{Kind, Millis, Order, groups};
use podyard_scenario::Finding;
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

/// Each pod's workload and state. Names are left out, since they are chance.
fn residents<'a>(scene: &Scene<'a>, node: &Node) -> Vec<(&'a str, PodState)> {
    let pods = scene.cluster.pods_on(node.id);
    let mut all: Vec<_> =
        pods.map(|pod| (chips::family_name(scene, pod), chips::state(pod))).collect();
    all.order_by(Ord::cmp);
    all
}

/// A row of the table: its name, its value on one side, and what to show for a side that lacks it.
struct Fact {
    name: String,
    side: usize,
    value: String,
    otherwise: &'static str,
}

fn findings(scene: &Scene, side: usize) -> Vec<Fact> {
    let fact = |finding: &Finding| {
        let name = format!("{}: {}", finding.kind.title(), finding.owner().key.name);
        Fact { name, side, value: "yes".into(), otherwise: "no" }
    };
    scene.findings.iter().map(fact).collect()
}

fn figures(scene: &Scene, side: usize) -> Vec<Fact> {
    let census = scene.cluster.census();
    let mut counts = vec![
        ("Running pods".into(), census.running as i64),
        ("Pending pods".into(), census.unscheduled as i64),
        ("Failed pods".into(), census.failed as i64),
        ("Evictions".into(), scene.world.logs().evictions.total() as i64),
    ];
    for set in scene.cluster.objects(Kind::DaemonSet).take(DIFFERENCES_SHOWN) {
        counts.push((
            format!("Pods that {} desires", set.name()),
            scene.world.daemon_counts(&set.id).desired,
        ));
    }
    counts
        .into_iter()
        .map(|(name, count)| Fact { name, side, value: count.to_string(), otherwise: "0" })
        .collect()
}

fn differences([ours, theirs]: [&Scene; 2], names: [&str; 2]) -> Document {
    let parts = [findings(ours, 0), findings(theirs, 1), figures(ours, 0), figures(theirs, 1)];
    let facts: Vec<&Fact> = parts.iter().flatten().collect();
    let mut rows = Vec::new();
    for members in groups(&facts.iter().map(|fact| fact.name.as_str()).collect::<Vec<_>>()) {
        let first = facts[members[0]];
        let mut values = [first.otherwise; 2];
        members.iter().for_each(|member| values[facts[*member].side] = &facts[*member].value);
        if values[0] != values[1] {
            rows.push(vec![spans![first.name.as_str()], spans![values[0]], spans![values[1]]]);
        }
    }
    if rows.is_empty() {
        return vec![hint(
            "So far both have the same findings, pod counts and evictions. Nodes that differ are marked.",
        )];
    }
    let more = rest(rows.len(), DIFFERENCES_SHOWN);
    rows.truncate(DIFFERENCES_SHOWN);
    [table(&["What differs", names[0], names[1]], rows)].into_iter().chain(more).collect()
}
