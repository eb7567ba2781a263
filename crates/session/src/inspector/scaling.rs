//! What the autoscalers say of a pod, a node, a workload and a group of nodes.

use podyard_engine::autoscalers::{Arrival, Fleet, Prospect, Stay, groups_of_pools};
use podyard_engine::{Node, Object, Pod, World};
use podyard_explain::scaling::{fleets, growth, replicas, stay};
use podyard_explain::words::counted;
use podyard_kubectl::quote;
use podyard_model::autoscaling::{LOAD, Load};
use podyard_model::{Kind, Notation, Quantity, Ref};
use podyard_picture::Scene;
use podyard_view::{Action, Block, Document, FormId, Line, Tone};

use crate::doc::{
    ROWS, bullets, callout, create, edit, heading, hint, line, link, node_link, para, rest, run,
    spans, subject, target,
};

/// Why a node comes for a pod, or does not.
pub fn prospect(world: &World, pod: &Pod) -> Option<Block> {
    // What keeps the scheduler from trying it is told below.
    pod.unplaced.as_ref()?;
    let prospect = world.prospect(pod)?;
    let tone = if growth::would_grow(&prospect) { Tone::Info } else { Tone::Bad };
    let answers = growth::answers(world, pod, &prospect);
    let count = answers.len();
    let mut body: Document =
        answers.into_iter().take(ROWS).map(line).map(Block::Paragraph).collect();
    body.extend(rest(count, ROWS));
    let is_news = !matches!(&prospect, Prospect::Weighed(growths) if growths.is_empty());
    is_news.then(|| callout(tone, growth::title(&prospect), body))
}

pub fn of_node(world: &World, node: &Node) -> Option<Block> {
    let stay = world.stay(node)?;
    let mut body = vec![Block::Paragraph(line(stay::why(world, &stay)))];
    if let Some(fleet) = world.fleets().iter().find(|fleet| fleet.nodes.contains(&node.id)) {
        body.push(Block::Hint(membership(world, fleet)));
    }
    Some(callout(Tone::Info, stay::title(&stay), body))
}

fn membership(world: &World, fleet: &Fleet) -> Line {
    let noun = format!("{} ", fleets::noun(&fleet.id));
    spans![noun, link(&fleet.id), format!(": {}.", fleets::standing(world, fleet))]
}

/// For a machine that has no Node yet.
pub fn of_arrival(world: &World, arrival: &Arrival) -> Document {
    let title = stay::title(&Stay::Booting { until: arrival.due });
    let body = vec![Block::Paragraph(line(growth::on_its_way(world, arrival)))];
    vec![
        callout(Tone::Info, title, body),
        hint("It has not registered, so kubectl does not list it."),
    ]
}

pub fn of_fleet(world: &World, id: &Ref) -> Document {
    let Some(fleet) = world.fleets().into_iter().find(|fleet| fleet.id == *id) else {
        return Document::new();
    };
    let mut document = vec![para(format!("It has {}.", fleets::standing(world, &fleet)))];
    let nodes = fleet.nodes.iter().take(ROWS).map(|id| world.cluster().node(*id));
    let lines = nodes.filter_map(|node| {
        let mut words = spans![node_link(&node.spec.name), ": "];
        words.extend(line(stay::why(world, &world.stay(node)?)));
        Some(words)
    });
    if !fleet.nodes.is_empty() {
        document.extend([heading("Why its nodes stay"), bullets(lines.collect())]);
        document.extend(rest(fleet.nodes.len(), ROWS));
    }
    document
}

pub fn of_workload(scene: &Scene, workload: &Ref) -> Document {
    let keys = scene.world.autoscalers_of(workload).iter().cloned();
    let ids = keys.map(|key| Ref { kind: Kind::HorizontalPodAutoscaler, key });
    ids.filter_map(|id| Some(of_pod_autoscaler(scene, scene.cluster.object(&id)?))).collect()
}

pub fn of_pod_autoscaler(scene: &Scene, autoscaler: &Object) -> Block {
    let mut actions = load_buttons(scene, autoscaler).unwrap_or_default();
    if scene.selected.as_ref() != Some(&autoscaler.id) {
        actions.push(edit("Edit the autoscaler", FormId::Edit(subject(&autoscaler.id))));
    }
    // A finding about it has told the steps.
    if scene.findings.iter().any(|finding| finding.subject == autoscaler.id) {
        return Block::Actions(actions);
    }
    let steps = replicas::why_this_many(scene.world, autoscaler).into_iter();
    let list = Block::List { ordered: true, items: steps.map(|step| vec![para(step)]).collect() };
    callout(Tone::Info, "Why this many replicas?", vec![list, Block::Actions(actions)])
}

fn load_buttons(scene: &Scene, autoscaler: &Object) -> Option<Vec<Action>> {
    let spec = autoscaler.view.horizontal_pod_autoscaler()?;
    let workload =
        scene.cluster.object(&spec.target.in_namespace(&autoscaler.id.key.namespace)?)?;
    let load = Load::parse(workload.annotation(LOAD).text()).unwrap_or_default();
    let mut buttons = vec![edit("Set the load", FormId::Load(subject(&workload.id)))];
    let scaled = |label, scale: fn(i64) -> i64| {
        let totals =
            load.0.iter().map(|(name, total)| (name.clone(), load_of(name, scale(total.milli()))));
        run(
            label,
            format!("load {} {}", target(&workload.id), quote(&Load(totals.collect()).to_string())),
        )
    };
    if !load.0.is_empty() {
        buttons.extend([
            scaled("Halve it", |it| it / 2),
            scaled("Double it", |it| it.saturating_mul(2)),
        ]);
    }
    Some(buttons)
}

fn load_of(metric: &str, thousandths: i64) -> Quantity {
    Quantity::from_milli(
        thousandths,
        if metric == "memory" { Notation::Binary } else { Notation::Decimal },
    )
}

/// For the overview's settings. `None` where there is nothing to scale, or to offer.
pub fn settings(world: &World, is_dump: bool) -> Option<(String, Document)> {
    let all = world.fleets();
    let mut actions = Vec::new();
    if is_dump && !groups_of_pools(world, None).is_empty() {
        actions.push(run("Make node groups of the pools", "node-groups".into()));
    }
    if all.iter().any(|fleet| fleet.id.kind != Kind::NodePool) {
        let label = "The Cluster Autoscaler's flags";
        actions.push(match world.cluster().objects(Kind::ClusterAutoscaler).next() {
            Some(object) => edit(label, FormId::Edit(subject(&object.id))),
            None => create(label, Kind::ClusterAutoscaler),
        });
    }
    let mut body: Document =
        all.iter().take(ROWS).map(|it| Block::Paragraph(membership(world, it))).collect();
    if all.is_empty() {
        actions.first()?;
        body.push(hint(
            "A dump does not show a cloud's node groups, but its labels tell the pools.",
        ));
    }
    body.push(Block::Actions(actions));
    Some((if all.is_empty() { "none".into() } else { counted(all.len(), "group") }, body))
}
