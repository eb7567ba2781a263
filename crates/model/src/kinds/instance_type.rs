//! InstanceType: a machine that Karpenter can launch. A file's own replace the built-in catalogue.

use std::sync::Arc;

use super::definition::{Definition, Role, Scope};
use crate::autoscaling::DEFAULT_BOOT_TIME;
use crate::{ARCH, INSTANCE_TYPE, Invalid, Json, Labels, Millis, Name, OS, Parsed, Resources, obj};

pub(super) const DEFINITION: Definition = Definition {
    api_version: "podyard/v1",
    plural: "instancetypes",
    short_names: &[],
    scope: Scope::Cluster,
    role: Role::Scaling,
    old_groups: &[],
    convert: None,
    set_defaults: None,
    notices: None,
    check_update: None,
};

/// What a node keeps for itself, where `allocatable` does not say.
const RESERVED_CPU: i64 = 100;
const RESERVED_MEMORY: i64 = 10 << 20;
const DEFAULT_PODS: i64 = 110;
const HIGHEST_PRICE: f64 = 1e6;

#[derive(Clone, Debug)]
pub struct InstanceType {
    pub name: Name,
    pub capacity: Resources,
    pub allocatable: Resources,
    /// Its name, architecture and operating system are among them.
    pub labels: Labels,
    /// Empty where it is offered in all of the cluster's zones.
    pub zones: Vec<Name>,
    /// For an hour, on demand.
    pub price: f64,
    pub spot_price: Option<f64>,
    pub boot_time: Millis,
}

pub(super) fn parse(json: &Json) -> Parsed<Arc<InstanceType>> {
    InstanceType::parse(json).map(Arc::new)
}

impl InstanceType {
    pub(crate) fn parse(json: &Json) -> Parsed<InstanceType> {
        let name = json.at("metadata.name").name();
        let capacity = json.field("spec.capacity", parse_capacity)?;
        let mut labels = obj! {ARCH => "amd64", OS => "linux", INSTANCE_TYPE => &name};
        labels.extend(json.at("spec.labels"));
        let price = json.optional("spec.price", parse_price)?;
        Ok(InstanceType {
            allocatable: json.field("spec.allocatable", |given| allocatable(&capacity, given))?,
            name,
            capacity,
            labels: Labels::parse(&labels).map_err(|error| error.within("spec.labels"))?,
            zones: json.at("spec.zones").names(),
            price: price.ok_or_else(|| Invalid::required().within("spec.price"))?,
            spot_price: json.optional("spec.spotPrice", parse_price)?,
            boot_time: json.duration("spec.bootTime")?.unwrap_or(DEFAULT_BOOT_TIME),
        })
    }
}

fn parse_capacity(json: &Json) -> Parsed<Resources> {
    let mut capacity = Resources::parse(json)?;
    for needed in ["cpu", "memory"] {
        if capacity.get(needed) == 0 {
            return Err(Invalid::required().within(needed));
        }
    }
    if !json.has("pods") {
        capacity.pods = DEFAULT_PODS;
    }
    Ok(capacity)
}

fn allocatable(capacity: &Resources, given: &Json) -> Parsed<Resources> {
    let stated = Resources::parse(given)?;
    let mut room = capacity.clone();
    room.cpu = (room.cpu - RESERVED_CPU).max(0);
    room.memory = (room.memory - RESERVED_MEMORY).max(0);
    for (name, _) in given.entries() {
        *room.slot(name) = stated.get(name);
    }
    Ok(room)
}

fn parse_price(json: &Json) -> Parsed<f64> {
    let price = json.number().filter(|price| (0.0..=HIGHEST_PRICE).contains(price));
    price.ok_or_else(|| Invalid::value(json, "must be a number from 0 to a million"))
}
