//! Building a world from a scenario's objects.

use podyard_model::clock::parse_timestamp;
use podyard_model::pod::CRITICAL_PRIORITY;
use podyard_model::{
    Invalid, Json, Kind, Millis, Normalized, Order, Ref, Release, limits, normalize, obj,
};

use super::policies;
use crate::cluster::{Evidence, NamespaceRule};
use crate::controllers::mend_dump;
use crate::store::{Store, Templates};
use crate::{ApiError, World};

/// The start of a world whose objects have no timestamps: 2025-01-01.
const DEFAULT_START: Millis = 1_735_689_600_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Setup {
    pub seed: u64,
    pub release: Release,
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

pub(super) fn load(
    setup: &Setup,
    objects: &[(Kind, Json)],
) -> Result<(World, Vec<LoadNotice>), LoadError> {
    check_size(objects)?;
    let start = objects.iter().filter_map(|(_, json)| latest_timestamp(json)).max();
    let mut loader = Loader {
        world: World::empty(setup, start.unwrap_or(DEFAULT_START)),
        templates: Templates::default(),
        notices: Vec::new(),
    };
    loader.world.store.set_storage_evidence(Evidence::of(objects));
    // What others refer to comes first; pods and workloads keep the file's order.
    let mut order: Vec<usize> = (0..objects.len()).collect();
    order.order_by_key(|position| objects[*position].0.min(Kind::Pod));
    let mut has_built_ins = false;
    for position in order {
        let (kind, json) = objects[position].clone();
        if !has_built_ins && kind.is_created_after(Kind::PriorityClass) {
            add_built_ins(&mut loader.world);
            has_built_ins = true;
        }
        loader.add(position, kind, json)?;
    }
    let Loader { mut world, notices, .. } = loader;
    add_built_ins(&mut world);
    let lists_namespaces = objects.iter().any(|(kind, _)| *kind == Kind::Namespace);
    let rule = if lists_namespaces { NamespaceRule::Listed } else { NamespaceRule::OnFirstUse };
    world.store.set_namespace_rule(rule);
    world.act(|components, store| {
        mend_dump(&mut components.workloads, store);
        components.descheduler.begin(store);
        components.autoscalers.begin(store);
    });
    world.forget_uptimes();
    Ok((world, notices))
}

struct Loader {
    world: World,
    templates: Templates,
    notices: Vec<LoadNotice>,
}

impl Loader {
    /// An object that a cluster would refuse is left out. One that is invalid ends the loading.
    fn add(&mut self, object: usize, kind: Kind, json: Json) -> Result<(), LoadError> {
        let mut remarks = Vec::new();
        match self.create(kind, json, &mut remarks) {
            Ok(_) => {}
            // Stored files have these kinds from when they were not read.
            Err(ApiError::Invalid { cause, .. })
                if kind.is_for_autoscaler() && !is_podyards(kind) =>
            {
                let message = format!(
                    "{}. A cluster would refuse that, so the whole {kind} is left out",
                    cause.message
                );
                remarks.push(Invalid { path: cause.path, ..Invalid::new(message) });
            }
            Err(ApiError::Invalid { cause, .. }) => {
                return Err(LoadError::Invalid(LoadNotice { object, remark: cause }));
            }
            Err(ApiError::Limit(message)) => return Err(LoadError::Limit(message)),
            Err(refusal) => {
                let remark = format!("left out, as a cluster would refuse it: {refusal}");
                remarks.push(Invalid::new(remark));
            }
        }
        for remark in remarks {
            self.notices.push(LoadNotice { object, remark });
        }
        Ok(())
    }

    fn create(
        &mut self,
        kind: Kind,
        json: Json,
        remarks: &mut Vec<Invalid>,
    ) -> Result<Ref, ApiError> {
        let Normalized { json, notices, caveats, .. } = normalize(kind, json, self.world.release())
            .map_err(|cause| ApiError::invalid(kind, "", cause))?;
        remarks.extend(notices);
        let metadata = &json["metadata"];
        let id = Ref::new(kind, metadata["namespace"].text(), metadata["name"].text());
        if policies::is_stored(kind, &json) && self.is_repeat(&id) {
            remarks.push(Invalid::new("it is given twice, and this later one holds"));
            self.world.act(|_, store| remove_earlier(&id, store));
        }
        self.world.act(|components, store| {
            store.pass_on_caveats(&caveats);
            policies::create(kind, json, &mut self.templates, remarks, components, store)
        })
    }

    /// A cluster has one policy of a kind, whatever its name.
    fn is_repeat(&self, id: &Ref) -> bool {
        if id.kind.is_policy() {
            self.world.cluster().objects(id.kind).next().is_some()
        } else {
            self.world.exists(id)
        }
    }
}

fn is_podyards(kind: Kind) -> bool {
    kind.group() == "podyard"
}

fn remove_earlier(id: &Ref, store: &mut Store) {
    if id.kind != Kind::Pod {
        store.remove_object(id);
    } else if let Some(pod) = store.cluster().pod_named(&id.key) {
        store.remove_pod(pod.id);
    }
}

/// What every cluster has. Creating one fails if the file brought its own, which then stands.
fn add_built_ins(world: &mut World) {
    _ = world.create(Kind::Namespace, obj! {"metadata" => obj! {"name" => "default"}});
    let classes = [
        ("system-cluster-critical", CRITICAL_PRIORITY),
        ("system-node-critical", CRITICAL_PRIORITY + 1000),
    ];
    for (name, value) in classes {
        let class = obj! {"metadata" => obj! {"name" => name}, "value" => value};
        _ = world.create(Kind::PriorityClass, class);
    }
}

/// Refuses a cluster that is too large before any of it is built.
fn check_size(objects: &[(Kind, Json)]) -> Result<(), LoadError> {
    let mut nodes = 0;
    let mut given_pods = 0;
    let mut asked_pods: usize = 0;
    for (kind, json) in objects {
        if *kind == Kind::Node {
            nodes += 1;
        } else if *kind == Kind::Pod {
            let has_ended = matches!(json.at("status.phase").text(), "Succeeded" | "Failed");
            given_pods += usize::from(!has_ended);
        } else if kind.is_workload() && json.at("metadata.ownerReferences").is_empty() {
            asked_pods = asked_pods.saturating_add(replicas_within_limit(json).unwrap_or(0));
        }
    }
    if nodes > limits::NODES {
        let message = format!("{nodes} nodes pass the limit of {} nodes", limits::NODES);
        return Err(LoadError::Limit(message));
    }
    let pods = given_pods.max(asked_pods);
    if pods > limits::LIVE_PODS {
        let message = format!("{pods} pods pass the limit of {} live pods", limits::LIVE_PODS);
        return Err(LoadError::Limit(message));
    }
    Ok(())
}

/// A single count above the limit is refused where it stands, with its line.
fn replicas_within_limit(workload: &Json) -> Option<usize> {
    let replicas = usize::try_from(workload.at("spec.replicas").int()?).ok()?;
    (replicas <= limits::LIVE_PODS).then_some(replicas)
}

fn latest_timestamp(object: &Json) -> Option<Millis> {
    let created = object.at("metadata.creationTimestamp").as_str().and_then(parse_timestamp);
    created.max(latest_timestamp_within(&object["status"]))
}

fn latest_timestamp_within(json: &Json) -> Option<Millis> {
    let mut latest = json.items().iter().filter_map(latest_timestamp_within).max();
    for (key, value) in json.entries() {
        let names_time = key.ends_with("Time") || key.ends_with("At");
        let found = match value.as_str() {
            Some(text) if names_time => parse_timestamp(text),
            _ => latest_timestamp_within(value),
        };
        latest = latest.max(found);
    }
    latest
}
