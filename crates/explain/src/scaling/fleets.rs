//! A node group or a NodePool against its bounds.

use podyard_engine::World;
use podyard_engine::autoscalers::{Bounds, Fleet, Stay};
use podyard_model::{Kind, Ref, amount_of, show_amount};

use crate::words::{counted, resource_noun};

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

/// What people call the thing that the object describes.
pub fn noun(fleet: &Ref) -> &'static str {
    if fleet.kind == Kind::NodePool { "NodePool" } else { "Node group" }
}

/// "2 nodes, between 0 and 3; 1 on its way".
pub fn standing(world: &World, fleet: &Fleet) -> String {
    let mut text = counted(fleet.size(), "node");
    match &fleet.bounds {
        Bounds::Nodes { min, max } => text += &format!(", between {min} and {max}"),
        Bounds::Limits { limits, .. } if limits.iter().next().is_none() => text += ", no limit",
        Bounds::Limits { .. } => {
            for allowance in allowances(fleet) {
                text += &format!(", {}", allowance.in_words());
            }
        }
    }
    let stays = fleet.nodes.iter().filter_map(|id| world.stay(world.cluster().node(*id)));
    let leaving = stays.filter(|stay| matches!(stay, Stay::Leaving { .. })).count();
    let arriving = world.arrivals().filter(|arrival| arrival.fleet == fleet.id).count();
    for (count, state) in [(arriving, "booting"), (leaving, "leaving")] {
        if count > 0 {
            text += &format!("; {count} {state}");
        }
    }
    text
}
