//! A node group or a NodePool against its bounds.

use podyard_engine::World;
use podyard_engine::autoscalers::{Bounds, Fleet, Stay};
use podyard_model::{Kind, Ref, amount_of, show_amount};

use crate::words::{counted, joined, resource_noun};

/// Something that a fleet may have only so much of.
pub struct Allowance {
    /// `nodes`, or a resource.
    pub resource: String,
    pub used: i64,
    pub limit: i64,
}

const NODES: &str = "nodes";

impl Allowance {
    pub fn is_spent(&self) -> bool {
        self.used >= self.limit
    }

    /// "2 of 3 nodes", "8 of 100 CPU".
    pub fn in_words(&self) -> String {
        let [used, limit] = [self.used, self.limit].map(|it| show_amount(&self.resource, it));
        format!("{used} of {limit} {}", resource_noun(&self.resource))
    }
}

pub fn allowances(fleet: &Fleet) -> Vec<Allowance> {
    match &fleet.bounds {
        Bounds::Nodes { max, .. } => {
            vec![Allowance {
                resource: NODES.into(),
                used: fleet.size() as i64,
                limit: *max as i64,
            }]
        }
        Bounds::Limits { limits, used } => {
            let each = limits.iter().map(|(resource, limit)| Allowance {
                resource: resource.to_string(),
                used: used.get(resource),
                limit: amount_of(resource, limit),
            });
            each.collect()
        }
    }
}

/// A limit that it has reached.
pub fn spent_allowance(fleet: &Fleet) -> Option<Allowance> {
    allowances(fleet).into_iter().find(Allowance::is_spent)
}

/// What people call the thing that the object describes.
pub fn noun(fleet: &Ref) -> &'static str {
    if fleet.kind == Kind::NodePool { "NodePool" } else { "Node group" }
}

/// "2 nodes, between 0 and 3; 1 booting".
pub fn standing(world: &World, fleet: &Fleet) -> String {
    format!("{}, {}{}", counted(fleet.size(), "node"), bounds(fleet), in_transit(world, &[fleet]))
}

pub fn bounds(fleet: &Fleet) -> String {
    match &fleet.bounds {
        Bounds::Nodes { min, max } => format!("between {min} and {max}"),
        Bounds::Limits { limits, .. } if limits.iter().next().is_none() => "no limit".into(),
        Bounds::Limits { .. } => joined(allowances(fleet).iter().map(Allowance::in_words), ", "),
    }
}

/// "; 1 booting; 2 leaving", or nothing.
pub fn in_transit(world: &World, fleets: &[&Fleet]) -> String {
    let mut text = String::new();
    let nodes = fleets.iter().flat_map(|fleet| &fleet.nodes);
    let stays = nodes.filter_map(|id| world.stay(world.cluster().node(*id)));
    let leaving = stays.filter(|stay| matches!(stay, Stay::Leaving { .. })).count();
    let arriving =
        world.arrivals().filter(|arrival| fleets.iter().any(|it| it.id == arrival.fleet)).count();
    for (count, state) in [(arriving, "booting"), (leaving, "leaving")] {
        if count > 0 {
            text += &format!("; {count} {state}");
        }
    }
    text
}
