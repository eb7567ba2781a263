//! Node groups against their bounds, and the nodes that come and go.

use podyard_engine::autoscalers::{Bounds, Fleet, Stay};
use podyard_engine::{Node, World};
use podyard_explain::scaling::fleets::{Allowance, allowances, noun, standing};
use podyard_explain::scaling::stay::{in_brief, is_marked_to_go};
use podyard_model::Order;
use podyard_view::{Gauge, Heading, NodeCard, NodeGroup, Note, Rule, Symbol, Tone};

use crate::canvas::Canvas;
use crate::scene::subject;

const MOST_FLEETS: usize = 4;
const MOST_ARRIVALS: usize = 12;

/// The selected one comes first, and then those that are growing.
pub fn rules(canvas: &Canvas) -> Vec<Rule> {
    let world = canvas.scene.world;
    let mut fleets = world.fleets();
    fleets
        .order_by_key(|it| (canvas.scene.selected.as_ref() != Some(&it.id), it.unregistered == 0));
    fleets.truncate(MOST_FLEETS);
    fleets.order_by(|a, b| a.id.cmp(&b.id));
    fleets.iter().map(|fleet| rule(world, fleet)).collect()
}

fn rule(world: &World, fleet: &Fleet) -> Rule {
    let is_fixed = matches!(fleet.bounds, Bounds::Nodes { min, max } if min == max);
    let gauges = allowances(fleet).into_iter().map(|it| gauge(&it, is_fixed));
    Rule {
        subject: Some(subject(&fleet.id)),
        title: Note::new(
            Symbol::Scale,
            Tone::Plain,
            format!("{} {}", noun(&fleet.id), fleet.id.key.name),
        ),
        gauges: gauges.take(1).collect(),
        remark: standing(world, fleet),
    }
}

fn gauge(allowance: &Allowance, is_fixed: bool) -> Gauge {
    let (label, unit) = match allowance.resource.as_str() {
        "nodes" => ("Nodes", 1),
        "cpu" => ("CPU", 1000),
        "memory" => ("Gi", 1 << 30),
        other => (other, 1),
    };
    let whole = |amount: i64| u32::try_from(amount / unit).unwrap_or(u32::MAX);
    let tone = if allowance.is_spent() && !is_fixed { Tone::Warning } else { Tone::Good };
    Gauge { label: label.into(), count: whole(allowance.used), limit: whole(allowance.limit), tone }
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
        is_in_transit: true,
        size: canvas.scale.size(node),
        meters: canvas.scale.meters(node),
        notes: Vec::from_iter(stay.and_then(|stay| note(world, &stay))),
        ..NodeCard::default()
    }
}

/// They stand after the last node, and under a heading of their own where others have one.
pub fn add_arrivals(groups: &mut Vec<NodeGroup>, cards: Vec<NodeCard>) {
    match groups.last_mut() {
        _ if cards.is_empty() => {}
        Some(last) if last.heading.is_none() => last.nodes.extend(cards),
        last => {
            let heading =
                Heading { key: String::new(), value: "Booting".into(), totals: "".into() };
            let heading = last.is_some().then_some(heading);
            groups.push(NodeGroup { heading, nodes: cards });
        }
    }
}
