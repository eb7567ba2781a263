use std::sync::Arc;

use podyard_model::{
    Budget, ClaimSpec, Json, Kind, Labels, Millis, NodeSpec, Parsed, Ref, Resources, VolumeSpec,
    Workload, obj,
};

/// The parsed form of the kinds that the engine reads often.
#[derive(Clone, Debug)]
pub enum Body {
    Plain,
    Node(Arc<NodeSpec>),
    Workload(Workload),
    Budget(Budget),
    Claim(ClaimSpec),
    Volume(VolumeSpec),
    /// A Service's selector.
    Service(Labels),
}

/// Any stored object but a pod. Its `json` lacks the status that is computed on request.
#[derive(Clone, Debug)]
pub struct Object {
    pub id: Ref,
    pub json: Json,
    pub labels: Labels,
    pub owner: Option<Ref>,
    pub created: Millis,
    /// Rises in the order of creation.
    pub serial: u64,
    pub body: Body,
}

impl Object {
    pub(crate) fn parse(kind: Kind, json: Json, created: Millis, serial: u64) -> Parsed<Object> {
        let metadata = &json["metadata"];
        Ok(Object {
            id: Ref::new(kind, metadata["namespace"].text(), metadata["name"].text()),
            labels: Labels::of(&metadata["labels"]),
            owner: controller_of(metadata, metadata["namespace"].text()),
            body: Object::parse_body(kind, &json)?,
            json,
            created,
            serial,
        })
    }

    pub(crate) fn parse_body(kind: Kind, json: &Json) -> Parsed<Body> {
        Ok(match kind {
            Kind::Node => Body::Node(Arc::new(NodeSpec::parse(json)?)),
            Kind::PodDisruptionBudget => Body::Budget(Budget::parse(json)?),
            Kind::PersistentVolumeClaim => Body::Claim(ClaimSpec::parse(json)?),
            Kind::PersistentVolume => Body::Volume(VolumeSpec::parse(json)?),
            Kind::Service => Body::Service(json.field("spec.selector", Labels::parse)?),
            _ if kind.is_workload() => Body::Workload(Workload::parse(kind, json)?),
            _ => check_plain(kind, json).map(|()| Body::Plain)?,
        })
    }

    pub fn name(&self) -> &str {
        &self.id.key.name
    }

    pub fn annotation(&self, key: &str) -> &Json {
        &self.json["metadata"]["annotations"][key]
    }

    pub fn generation(&self) -> i64 {
        self.json.at("metadata.generation").int().unwrap_or(1)
    }

    pub fn workload(&self) -> Option<&Workload> {
        if let Body::Workload(workload) = &self.body { Some(workload) } else { None }
    }

    pub fn replicas(&self) -> i64 {
        self.workload().map_or(0, |workload| workload.replicas)
    }

    /// The `ownerReferences` of what this object controls.
    pub(crate) fn as_owner(&self) -> Json {
        Json::list([obj! {
            "apiVersion" => self.id.kind.api_version(),
            "kind" => self.id.kind.name(),
            "name" => self.name(),
            "uid" => self.json.at("metadata.uid"),
            "controller" => true,
            "blockOwnerDeletion" => true,
        }])
    }
}

fn check_plain(kind: Kind, json: &Json) -> Parsed<()> {
    match kind {
        Kind::PriorityClass => {
            json.choice("preemptionPolicy", &["PreemptLowerPriority", "Never"])?;
            let is_system = json.at("metadata.name").text().starts_with("system-");
            if !is_system && json["value"].int() > Some(1_000_000_000) {
                let why =
                    "Forbidden: maximum allowed value of a user defined priority is 1000000000";
                return Err(podyard_model::Invalid::new(why).within("value"));
            }
        }
        Kind::StorageClass => {
            json.required_name("provisioner")?;
            json.choice("volumeBindingMode", &["Immediate", "WaitForFirstConsumer"])?;
        }
        Kind::ResourceQuota => _ = json.field("spec.hard", Resources::parse)?,
        Kind::RuntimeClass => _ = json.field("overhead.podFixed", Resources::parse)?,
        Kind::Namespace => crate::admission::check_namespace(json)?,
        _ => {}
    }
    Ok(())
}

fn controller_reference(metadata: &Json) -> Option<&Json> {
    metadata["ownerReferences"].items().iter().find(|reference| reference["controller"].is_true())
}

/// Owners are known by kind and name, since hand-written files have no matching UIDs.
pub(crate) fn controller_of(metadata: &Json, namespace: &str) -> Option<Ref> {
    let reference = controller_reference(metadata)?;
    Some(Ref::new(Kind::of(reference)?, namespace, reference["name"].text()))
}

/// Whether anything controls the object, be it of a kind that is not modelled.
pub(crate) fn has_controller(metadata: &Json) -> bool {
    controller_reference(metadata).is_some()
}
