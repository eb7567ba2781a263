//! The API server's verbs: all that a user can do to a world.

mod delete;
mod dump;
mod error;
mod evict;
mod load;
mod pods;
mod update;

pub use delete::Deletion;
pub use error::ApiError;
pub use evict::EvictionRefusal;
pub use load::{LoadError, LoadNotice, Setup};
pub(crate) use pods::Templates;
use podyard_model::{
    Invalid, Json, Key, Kind, Name, Normalized, Ref, limits, normalize, obj, wrapped_policies,
};

use crate::{Object, World};

impl World {
    pub fn exists(&self, id: &Ref) -> bool {
        match id.kind {
            Kind::Pod => self.cluster.pod_named(&id.key).is_some(),
            _ => self.cluster.object(id).is_some(),
        }
    }

    /// The objects of a kind, in one namespace or in all, by namespace and name.
    pub fn list(&self, kind: Kind, namespace: Option<&str>) -> Vec<Ref> {
        let cluster = &self.cluster;
        match (kind, namespace) {
            (Kind::Pod, None) => cluster.pods().map(|pod| pod.reference()).collect(),
            (Kind::Pod, Some(space)) => cluster.pods_in(space).map(|pod| pod.reference()).collect(),
            (_, None) => cluster.objects(kind).map(|object| object.id.clone()).collect(),
            (_, Some(space)) => {
                cluster.objects_in(kind, space).map(|object| object.id.clone()).collect()
            }
        }
    }

    /// Creates an object of a kind that [`Kind::of`] knows. A policy replaces the one in force.
    pub fn create(&mut self, kind: Kind, json: Json) -> Result<Ref, ApiError> {
        let json = self.normalized(kind, json)?;
        let mut notices = Vec::new();
        let created = self.create_normalized(kind, json, &mut notices);
        self.pass_on(created.as_ref().map_or(kind.name().into(), Ref::to_string), notices);
        created
    }

    /// The form in which an object would be stored, with its defaults. Typos become notices.
    pub fn normalized(&mut self, kind: Kind, json: Json) -> Result<Json, ApiError> {
        let name = json.at("metadata.name").name();
        let Normalized { json, notices, .. } =
            normalize(kind, json).map_err(|cause| ApiError::invalid(kind, &name, cause))?;
        self.pass_on(format!("{kind} {name}"), notices);
        Ok(json)
    }

    fn pass_on(&mut self, subject: String, notices: Vec<Invalid>) {
        for notice in notices {
            self.notice(format!("{}: {notice}", subject.trim_end()));
        }
    }

    fn create_normalized(
        &mut self,
        kind: Kind,
        mut json: Json,
        notices: &mut Vec<Invalid>,
    ) -> Result<Ref, ApiError> {
        let id = self.name_object(kind, &mut json)?;
        let invalid = |cause| ApiError::invalid(kind, &id.key.name, cause);
        if kind == Kind::Pod {
            return self.create_pod(id.key, json, &mut pods::Templates::default());
        }
        if kind == Kind::Node && self.cluster.node_count() >= limits::NODES {
            return Err(ApiError::Limit(format!(
                "the cluster passes the limit of {} nodes",
                limits::NODES
            )));
        }
        self.stamp(&id, &mut json);
        self.admit_object(&id, &mut json)?;
        self.store(kind, json, notices).map_err(invalid)
    }

    /// Stores an object, and puts into force any policy that it is or holds.
    fn store(
        &mut self,
        kind: Kind,
        json: Json,
        notices: &mut Vec<Invalid>,
    ) -> Result<Ref, Invalid> {
        if kind.is_policy() {
            return self.set_policy(kind, json, notices);
        }
        for policy in if kind == Kind::ConfigMap { wrapped_policies(&json)? } else { Vec::new() } {
            let Some(kind) = Kind::of(&policy) else { continue };
            let inside =
                |remark: Invalid| Invalid::new(format!("in its {kind}, {remark}")).within("data");
            let Normalized { json, notices: mut inner, .. } =
                normalize(kind, policy).map_err(inside)?;
            self.set_policy(kind, json, &mut inner).map_err(inside)?;
            notices.extend(inner.into_iter().map(inside));
        }
        self.put(kind, json)
    }

    fn set_policy(
        &mut self,
        kind: Kind,
        json: Json,
        notices: &mut Vec<Invalid>,
    ) -> Result<Ref, Invalid> {
        let rival = match kind {
            Kind::KubeSchedulerConfiguration => Some(Kind::Policy),
            Kind::Policy => Some(Kind::KubeSchedulerConfiguration),
            Kind::DeschedulerPolicy => Some(Kind::KubeDescheduler),
            Kind::KubeDescheduler => Some(Kind::DeschedulerPolicy),
            _ => None,
        };
        if matches!(kind, Kind::DeschedulerPolicy | Kind::KubeDescheduler) {
            self.configure_descheduler(kind, &json, notices)?;
        } else {
            self.configure_scheduler(kind, &json, notices)?;
        }
        for old in [Some(kind), rival]
            .into_iter()
            .flatten()
            .flat_map(|kind| self.list(kind, None))
            .collect::<Vec<_>>()
        {
            if old.kind != kind {
                notices.push(Invalid::new(format!("it takes the place of the {}", old.kind)));
            }
            self.swap_object(&old, None);
        }
        self.put(kind, json)
    }

    /// Settles a new object's name, and creates its namespace on first use.
    fn name_object(&mut self, kind: Kind, json: &mut Json) -> Result<Ref, ApiError> {
        let namespace = json.at("metadata.namespace").name();
        if json.at("metadata.name").is_empty() {
            let name = self.generate_name(
                kind,
                &Key::new(&namespace, json.at("metadata.generateName").text()),
            );
            json.set("metadata.name", name);
        }
        let id = Ref::new(kind, &namespace, json.at("metadata.name").text());
        if !kind.is_policy() && self.exists(&id) {
            return Err(ApiError::AlreadyExists(id));
        }
        if kind.is_namespaced() && self.cluster.find(Kind::Namespace, "", &namespace).is_none() {
            self.create(Kind::Namespace, obj! {"metadata" => obj! {"name" => namespace}})?;
        }
        Ok(id)
    }

    /// A hash of the seed, the prefix and how many names that prefix has had.
    pub(crate) fn generate_name(&mut self, kind: Kind, prefix: &Key) -> Name {
        let chance = self.chance.text(&prefix.namespace).text(&prefix.name);
        let stem: String = prefix.name.chars().take(58).collect();
        loop {
            let suffix = chance.number(self.controllers.next_ordinal(prefix)).suffix(5);
            let name = Name::from(format!("{stem}{suffix}"));
            if !self.exists(&Ref::new(kind, &prefix.namespace, &name)) {
                return name;
            }
        }
    }

    /// Adds the metadata that the server gives a new object.
    pub(crate) fn stamp(&self, id: &Ref, json: &mut Json) {
        let identity = self.chance.text(id.kind.name()).text(&id.key.namespace).text(&id.key.name);
        json.set_default("metadata.uid", identity.number(self.now as u64).uid());
        json.set_default("metadata.creationTimestamp", self.timestamp(self.now));
        if id.kind.is_workload() || id.kind == Kind::PodDisruptionBudget {
            json.set_default("metadata.generation", 1);
        }
    }

    /// Creates an object on behalf of its controller, which is told of any refusal by an event.
    pub(crate) fn create_child(
        &mut self,
        owner: &Object,
        kind: Kind,
        mut json: Json,
    ) -> Option<Ref> {
        json.set("metadata.namespace", &owner.id.key.namespace);
        self.create(kind, json).inspect_err(|error| self.refused(&owner.id, error)).ok()
    }
}
