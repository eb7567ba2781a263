//! Building a world from a scenario's objects.

use podyard_model::clock::parse_timestamp;
use podyard_model::pod::CRITICAL_PRIORITY;
use podyard_model::{Invalid, Json, Kind, Millis, Normalized, Order, Ref, limits, normalize, obj};

use super::pods::Templates;
use crate::{ApiError, Quirks, World};

/// The start of a world whose objects have no timestamps: 2025-01-01.
const DEFAULT_START: Millis = 1_735_689_600_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    pub seed: u64,
    pub quirks: Quirks,
    /// `None` leaves it to a KubeDescheduler, or to the default of a minute. 0 means no rounds.
    pub descheduler_interval: Option<Millis>,
}

/// A remark on the object at this position of the input.
#[derive(Clone, Debug)]
pub struct LoadNotice {
    pub object: usize,
    pub remark: Invalid,
}

#[derive(Clone, Debug)]
pub enum LoadError {
    Invalid(LoadNotice),
    Limit(String),
}

impl World {
    /// The world at second 0, before any component has run, and what was ignored on the way.
    pub fn load(
        setup: &Setup,
        objects: &[(Kind, Json)],
    ) -> Result<(World, Vec<LoadNotice>), LoadError> {
        check_size(objects)?;
        let start = objects.iter().filter_map(|(_, json)| latest_timestamp(json)).max();
        let mut world = World::empty(setup, start.unwrap_or(DEFAULT_START));
        // What others refer to comes first; pods and workloads keep the file's order.
        let mut order: Vec<usize> = (0..objects.len()).collect();
        order.order_by_key(|index| objects[*index].0.min(Kind::Pod));
        let (mut notices, mut templates) = (Vec::new(), Templates::default());
        let mut has_built_ins = false;
        for object in order {
            let (kind, json) = objects[object].clone();
            if !has_built_ins && kind > Kind::PriorityClass {
                world.add_built_ins();
                has_built_ins = true;
            }
            let mut remarks = Vec::new();
            match world.load_one(kind, json, &mut templates, &mut remarks) {
                Ok(()) => {}
                Err(ApiError::Invalid { cause, .. }) => {
                    return Err(LoadError::Invalid(LoadNotice { object, remark: cause }));
                }
                Err(ApiError::Limit(message)) => return Err(LoadError::Limit(message)),
                Err(refusal) => remarks.push(Invalid::new(format!(
                    "left out, as a cluster would refuse it: {refusal}"
                ))),
            }
            notices.extend(remarks.into_iter().map(|remark| LoadNotice { object, remark }));
        }
        world.add_built_ins();
        world.mend_dump();
        world.restart_descheduler();
        Ok((world, notices))
    }

    fn load_one(
        &mut self,
        kind: Kind,
        json: Json,
        templates: &mut Templates,
        remarks: &mut Vec<Invalid>,
    ) -> Result<(), ApiError> {
        let Normalized { mut json, notices, .. } =
            normalize(kind, json).map_err(|cause| ApiError::invalid(kind, "", cause))?;
        remarks.extend(notices);
        let id =
            Ref::new(kind, json.at("metadata.namespace").text(), json.at("metadata.name").text());
        let replaces = if kind.is_policy() {
            self.cluster.objects(kind).next().is_some()
        } else {
            self.exists(&id)
        };
        if replaces {
            remarks.push(Invalid::new("it is given twice, and this later one holds"));
            match self.cluster.pod_named(&id.key).filter(|_| kind == Kind::Pod) {
                Some(pod) => self.remove_pod(pod.id),
                None => self.swap_object(&id, None),
            }
        }
        if kind == Kind::Pod {
            let id = self.name_object(kind, &mut json)?;
            return self.create_pod(id.key, json, templates).map(drop);
        }
        self.create_normalized(kind, json, remarks).map(drop)
    }

    /// What every cluster has, unless the file brought its own.
    fn add_built_ins(&mut self) {
        let named = |name: &str| obj! {"metadata" => obj! {"name" => name}};
        _ = self.create(Kind::Namespace, named("default"));
        for (name, value) in [
            ("system-cluster-critical", CRITICAL_PRIORITY),
            ("system-node-critical", CRITICAL_PRIORITY + 1000),
        ] {
            let mut class = named(name);
            class.set("value", value);
            _ = self.create(Kind::PriorityClass, class);
        }
    }
}

/// Refuses a cluster that is too large before any of it is built.
fn check_size(objects: &[(Kind, Json)]) -> Result<(), LoadError> {
    let of_kind = |wanted: Kind| {
        objects.iter().filter(move |(kind, _)| *kind == wanted).map(|(_, json)| json)
    };
    let nodes = of_kind(Kind::Node).count();
    if nodes > limits::NODES {
        return Err(LoadError::Limit(format!(
            "{nodes} nodes pass the limit of {} nodes",
            limits::NODES
        )));
    }
    let given = of_kind(Kind::Pod)
        .filter(|pod| !matches!(pod.at("status.phase").text(), "Succeeded" | "Failed"));
    let top_level = objects.iter().filter(|(kind, json)| {
        kind.is_workload() && json.at("metadata.ownerReferences").is_empty()
    });
    // A single count above the limit is refused where it stands, with its line.
    let counts =
        top_level.filter_map(|(_, json)| usize::try_from(json.at("spec.replicas").int()?).ok());
    let asked = counts.filter(|count| *count <= limits::LIVE_PODS).fold(0, usize::saturating_add);
    let pods = given.count().max(asked);
    if pods > limits::LIVE_PODS {
        return Err(LoadError::Limit(format!(
            "{pods} pods pass the limit of {} live pods",
            limits::LIVE_PODS
        )));
    }
    Ok(())
}

fn latest_timestamp(object: &Json) -> Option<Millis> {
    fn latest(json: &Json) -> Option<Millis> {
        let fields = json.entries().iter().filter_map(|(key, value)| match value {
            Json::Str(text) if key.ends_with("Time") || key.ends_with("At") => {
                parse_timestamp(text)
            }
            _ => latest(value),
        });
        fields.chain(json.items().iter().filter_map(latest)).max()
    }
    let created = object.at("metadata.creationTimestamp").as_str().and_then(parse_timestamp);
    created.max(latest(&object["status"]))
}
