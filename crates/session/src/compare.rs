//! A second variant on the same clock, and what differs between the two.

use podyard_engine::Node;
use podyard_explain::Finding;
use podyard_explain::pods::Stage;
use podyard_model::{Kind, Millis, Order, SortedMap, SortedSet};
use podyard_picture::{Scene, chips};
use podyard_scenario::{SLICE, Tracing};
use podyard_view::{Cluster, Comparison, Document, Focus, Line};

use crate::desk::Draft;
use crate::doc::{hint, rest, spans, table};
use crate::moves;
use crate::run::{Goal, Run};

const DIFFERENCES_SHOWN: usize = 8;

pub struct Rival {
    pub name: String,
    pub run: Run,
    /// Where the two play as different releases.
    pub tracing: Option<Tracing>,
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
            None => {
                Rival { run: Run::new(&draft.scenario, Some(&name)).ok()?, name, tracing: None }
            }
        };
        rival.run.seek(Goal::at(now));
        rival.run.work();
        rival.trace(draft);
        Some(rival)
    }

    fn trace(&mut self, draft: &Draft) {
        let theirs = self.run.present().world().release().version();
        if self.tracing.is_none()
            && let Ok(ours) = draft.scenario.resolved(draft.variant.as_deref())
            && ours.release.version() != theirs
        {
            let target = ours.release.at(theirs);
            self.tracing = Some(Tracing::new(ours, target));
        }
        if let Some(tracing) = &mut self.tracing {
            tracing.work(SLICE);
        }
    }

    /// In percent, while there is work left.
    pub fn seeking(&self) -> Option<u8> {
        self.run.seeking().or_else(|| self.tracing.as_ref()?.progress())
    }
}

/// Draws the other variant, and marks the nodes that differ in both pictures.
pub fn beside(ours: &Scene, our_picture: &mut Cluster, draft: &Draft, rival: &Rival) -> Comparison {
    let focus = Focus { selection: None, ..ours.focus.clone() };
    let theirs = Scene::new(rival.run.present().world(), &focus);
    let mut their_picture = podyard_picture::draw(&theirs);
    for group in our_picture.groups.iter_mut().chain(&mut their_picture.groups) {
        for card in &mut group.nodes {
            card.differs = node_differs(&card.name, ours, &theirs);
        }
    }
    let head = ["What differs", draft.variant.as_deref().unwrap_or(""), &rival.name];
    let differences = match &rival.tracing {
        Some(tracing) if draft.differs_only_by_release_from(&rival.name) => {
            moves::explain(tracing, &draft.scenario)
        }
        Some(tracing) => {
            [moves::explain(tracing, &draft.scenario), differences(&head, ours, &theirs)].concat()
        }
        None => differences(&head, ours, &theirs),
    };
    Comparison { variant: rival.name.clone(), cluster: their_picture, differences }
}

fn node_differs(name: &str, ours: &Scene, theirs: &Scene) -> bool {
    let Some(our_node) = ours.cluster.node_named(name) else { return true };
    let Some(their_node) = theirs.cluster.node_named(name) else { return true };
    our_node.spec != their_node.spec || residents(ours, our_node) != residents(theirs, their_node)
}

/// Each pod's workload and stage. Names are left out, since they are chance.
fn residents<'a>(scene: &Scene<'a>, node: &Node) -> Vec<(&'a str, Stage)> {
    let pods = scene.cluster.pods_on(node.id);
    let mut all: Vec<_> =
        pods.map(|pod| (chips::family_name(scene, pod), Stage::of(pod))).collect();
    all.order();
    all
}

fn differences(head: &[&str], ours: &Scene, theirs: &Scene) -> Document {
    let mut rows = differing_findings(ours, theirs);
    rows.extend(differing_figures(ours, theirs));
    if rows.is_empty() {
        return vec![hint(
            "So far both have the same findings, pod counts and evictions. Nodes that differ are \
             marked.",
        )];
    }
    let total = rows.len();
    rows.truncate(DIFFERENCES_SHOWN);
    let mut document = vec![table(head, rows)];
    document.extend(rest(total, DIFFERENCES_SHOWN));
    document
}

fn row(name: &str, ours: impl ToString, theirs: impl ToString) -> Vec<Line> {
    vec![spans![name], spans![ours.to_string()], spans![theirs.to_string()]]
}

fn differing_findings(ours: &Scene, theirs: &Scene) -> Vec<Vec<Line>> {
    let mut rows = Vec::new();
    for headline in findings_only_in(ours, theirs) {
        rows.push(row(&headline, "yes", "no"));
    }
    for headline in findings_only_in(theirs, ours) {
        rows.push(row(&headline, "no", "yes"));
    }
    rows
}

fn findings_only_in(scene: &Scene, other: &Scene) -> Vec<String> {
    let mut seen: SortedSet<String> = other.findings.iter().map(Finding::headline).collect();
    let mut headlines: Vec<String> = scene.findings.iter().map(Finding::headline).collect();
    headlines.retain(|headline| seen.insert(headline.clone()));
    headlines
}

/// A figure that one side lacks is 0 there.
fn differing_figures(ours: &Scene, theirs: &Scene) -> Vec<Vec<Line>> {
    let ours = figures(ours);
    let theirs = figures(theirs);
    let our_values: SortedMap<&str, i64> = ours.iter().map(|it| (&*it.name, it.value)).collect();
    let their_values: SortedMap<&str, i64> =
        theirs.iter().map(|it| (&*it.name, it.value)).collect();
    let mut seen = SortedSet::new();
    let mut rows = Vec::new();
    for Figure { name, .. } in ours.iter().chain(&theirs) {
        let our_value = our_values.get(name.as_str()).unwrap_or(&0);
        let their_value = their_values.get(name.as_str()).unwrap_or(&0);
        if seen.insert(name) && our_value != their_value {
            rows.push(row(name, our_value, their_value));
        }
    }
    rows
}

struct Figure {
    name: String,
    value: i64,
}

fn figures(scene: &Scene) -> Vec<Figure> {
    let census = scene.cluster.census();
    let mut figures = vec![
        Figure { name: "Running pods".into(), value: census.running as i64 },
        Figure { name: "Pending pods".into(), value: census.unscheduled as i64 },
        Figure { name: "Failed pods".into(), value: census.failed as i64 },
        Figure { name: "Evictions".into(), value: scene.world.logs().evictions.total() as i64 },
    ];
    for set in scene.cluster.objects(Kind::DaemonSet).take(DIFFERENCES_SHOWN) {
        let name = format!("Pods that {} desires", set.name());
        figures.push(Figure { name, value: scene.world.daemon_counts(&set.id).desired });
    }
    figures
}
