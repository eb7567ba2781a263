//! Node groups against their bounds, and the nodes that come and go.

use podyard_engine::autoscalers::{Bounds, Fleet, Stay};
use podyard_engine::{Node, World};
use podyard_explain::scaling::fleets::{
    allowances, bounds, in_transit, noun, spent_allowance, standing,
};
use podyard_explain::scaling::stay::{in_brief, is_marked_to_go};
use podyard_model::{INSTANCE_TYPE, Order};
use podyard_view::{Gauge, Heading, NodeCard, NodeGroup, Note, Rule, Symbol, Tone};

use crate::canvas::Canvas;
use crate::names::shortened;
use crate::scene::subject;

const MOST_GAUGES: usize = 6;
const LONGEST_NAME: usize = 18;
const MOST_ARRIVALS: usize = 12;

/// One for the node groups, and one for the NodePools.
pub fn rules(canvas: &Canvas) -> Vec<Rule> {
    let fleets: Vec<&Fleet> = canvas.fleets.iter().collect();
    let sorts = fleets.chunk_by(|one, next| noun(&one.id) == noun(&next.id));
    let world = canvas.scene.world;
    sorts
        .map(|all| if let [only] = all { of_one(world, only) } else { of_many(canvas, all) })
        .collect()
}

fn title(text: String) -> Note {
    Note::new(Symbol::Scale, Tone::Plain, text)
}

fn of_one(world: &World, fleet: &Fleet) -> Rule {
    let remark = match fleet.bounds {
        Bounds::Nodes { .. } => bounds(fleet) + &in_transit(world, &[fleet]),
        Bounds::Limits { .. } => standing(world, fleet),
    };
    Rule {
        subject: Some(subject(&fleet.id)),
        title: title(format!("{} {}", noun(&fleet.id), fleet.id.key.name)),
        gauges: Vec::from_iter(gauge(fleet)),
        remark,
    }
}

/// Where not all have room, it shows the selection's, and then those that grow or are full.
fn of_many(canvas: &Canvas, all: &[&Fleet]) -> Rule {
    let scene = canvas.scene;
    let is_full = |fleet: &Fleet| spent_allowance(fleet).is_some();
    let node = scene.selected.as_ref().and_then(|id| scene.cluster.node_named(&id.key.name));
    let is_selected = |fleet: &Fleet| {
        scene.selected.as_ref() == Some(&fleet.id)
            || node.is_some_and(|it| fleet.nodes.contains(&it.id))
    };
    let mut shown = all.to_vec();
    shown.order_by_key(|it| (!is_selected(it), it.unregistered == 0, !is_full(it)));
    shown.truncate(MOST_GAUGES);
    shown.order_by(|a, b| a.id.cmp(&b.id));
    let names: Vec<&str> = shown.iter().map(|fleet| fleet.id.key.name.as_str()).collect();
    let gauges = shown.iter().zip(shortened(&names, LONGEST_NAME)).map(|(fleet, name)| {
        let count = fleet.size() as u32;
        match (gauge(fleet), &fleet.bounds) {
            (Some(gauge), Bounds::Nodes { .. }) => Gauge { label: name, ..gauge },
            (Some(gauge), _) => Gauge { label: format!("{name} {}", gauge.label), ..gauge },
            (None, _) => Gauge { label: name, count, limit: count, tone: Tone::Good },
        }
    });
    let mut text = format!("{}s", noun(&all[0].id));
    if all.len() > shown.len() {
        text += &format!(", {} of {}", shown.len(), all.len());
    }
    let full = match all.iter().filter(|fleet| is_full(fleet)).count() {
        0 => "All may grow".into(),
        count => format!("{count} full"),
    };
    let remark = full + &in_transit(scene.world, all);
    Rule { subject: None, title: title(text), gauges: gauges.collect(), remark }
}

/// Of the limit that it has reached, or else of its first.
fn gauge(fleet: &Fleet) -> Option<Gauge> {
    let spent = spent_allowance(fleet);
    let tone = if spent.is_some() { Tone::Warning } else { Tone::Good };
    let allowance = spent.or_else(|| allowances(fleet).into_iter().next())?;
    let (label, unit) = match allowance.resource.as_str() {
        "nodes" => ("Nodes", 1),
        "cpu" => ("CPU", 1000),
        "memory" => ("Gi", 1 << 30),
        other => (other, 1),
    };
    let whole = |amount: i64| u32::try_from(amount / unit).unwrap_or(u32::MAX);
    Some(Gauge {
        label: label.into(),
        count: whole(allowance.used),
        limit: whole(allowance.limit),
        tone,
    })
}

/// Its fleet, where there are several, and its instance type.
pub fn origin(canvas: &Canvas, node: &Node) -> Option<String> {
    let place = canvas.fleets.iter().position(|fleet| fleet.nodes.contains(&node.id))?;
    let names: Vec<&str> = canvas.fleets.iter().map(|fleet| fleet.id.key.name.as_str()).collect();
    let name = (names.len() > 1).then(|| shortened(&names, LONGEST_NAME).swap_remove(place));
    let instance_type = node.spec.labels.get(INSTANCE_TYPE).map(ToString::to_string);
    name.into_iter().chain(instance_type).reduce(|name, kind| format!("{name}, {kind}"))
}

pub fn is_in_transit(stay: &Stay) -> bool {
    match stay {
        Stay::Booting { .. } | Stay::Leaving { .. } => true,
        Stay::Waiting { on, .. } => is_marked_to_go(*on),
        _ => false,
    }
}

pub fn note(world: &World, stay: &Stay) -> Option<Note> {
    let (symbol, tone) = match stay {
        Stay::Booting { .. } => (Symbol::Hourglass, Tone::Info),
        Stay::Pod { .. } => (Symbol::Lock, Tone::Warning),
        _ => (Symbol::Leaving, Tone::Warning),
    };
    Some(Note::new(symbol, tone, in_brief(world, stay)?))
}

/// Stand-ins for the machines that are ordered and have not registered.
pub fn unborn_nodes(world: &World) -> Vec<Node> {
    let unregistered = world.arrivals().filter(|arrival| !arrival.is_registered);
    unregistered.take(MOST_ARRIVALS).map(|arrival| Node::unborn(arrival.node.clone())).collect()
}

pub fn arriving_card(canvas: &Canvas, node: &Node, short_name: String) -> NodeCard {
    let world = canvas.scene.world;
    let booting = world.arrivals().find(|arrival| arrival.node.name == node.spec.name);
    let stay = booting.map(|arrival| Stay::Booting { until: arrival.due });
    NodeCard {
        name: node.spec.name.to_string(),
        short_name,
        roles: node.spec.labels.get(INSTANCE_TYPE).map(ToString::to_string).unwrap_or_default(),
        is_in_transit: true,
        size: canvas.scale.size(node),
        meters: canvas.scale.meters(node),
        notes: Vec::from_iter(stay.and_then(|stay| note(world, &stay))),
        ..NodeCard::default()
    }
}

/// They stand after the last node. They have a heading where others have one, or some are left out.
pub fn add_arrivals(world: &World, groups: &mut Vec<NodeGroup>, cards: Vec<NodeCard>) {
    let count = world.arrivals().filter(|arrival| !arrival.is_registered).count();
    let are_all_shown = count == cards.len();
    match groups.last_mut() {
        _ if cards.is_empty() => {}
        Some(last) if last.heading.is_none() && are_all_shown => last.nodes.extend(cards),
        None if are_all_shown => groups.push(NodeGroup { heading: None, nodes: cards }),
        _ => {
            let totals =
                if are_all_shown { String::new() } else { format!("{} of {count}", cards.len()) };
            let heading = Heading { key: String::new(), value: "Booting".into(), totals };
            groups.push(NodeGroup { heading: Some(heading), nodes: cards });
        }
    }
}
