//! Creating objects: their defaults, their names and the metadata that the server gives them.

use podyard_model::{Invalid, Json, Key, Kind, Name, Normalized, Ref, limits, normalize, obj};

use super::delete::protection_of;
use super::{ApiError, RefusedClaim, Store, admission};

/// The most of a `generateName` that leaves room for the suffix.
const LONGEST_STEM: usize = 58;
const SUFFIX_LENGTH: u32 = 5;

impl Store {
    /// Creates any object but a pod or a policy, for a controller.
    pub fn create(&mut self, kind: Kind, json: Json) -> Result<Ref, ApiError> {
        // What there is to say of a template has been said of its owner.
        let name = json.at("metadata.name").name();
        let Normalized { mut json, .. } = normalize(kind, json, self.release())
            .map_err(|cause| ApiError::invalid(kind, &name, cause))?;
        let id = self.admit(kind, &mut json)?;
        self.put(kind, json).map_err(|cause| ApiError::invalid(kind, &id.key.name, cause))
    }

    /// The form in which an object would be stored, with its defaults. Typos become notices.
    pub fn normalized(&mut self, kind: Kind, json: Json) -> Result<Json, ApiError> {
        let name = json.at("metadata.name").name();
        let Normalized { json, notices, caveats, .. } = normalize(kind, json, self.release())
            .map_err(|cause| ApiError::invalid(kind, &name, cause))?;
        self.pass_on(&format!("{kind} {name}"), notices);
        self.pass_on_caveats(&caveats);
        Ok(json)
    }

    /// Turns remarks on an object into notices.
    pub fn pass_on(&mut self, subject: &str, remarks: Vec<Invalid>) {
        for remark in remarks {
            self.notice(format!("{}: {remark}", subject.trim_end()));
        }
    }

    /// The log keeps a repeated notice once.
    pub fn pass_on_caveats(&mut self, caveats: &[&str]) {
        for caveat in caveats {
            self.notice(caveat.to_string());
        }
    }

    /// Does all that comes before storing a new object, other than a pod, that is normalised.
    pub fn admit(&mut self, kind: Kind, json: &mut Json) -> Result<Ref, ApiError> {
        let id = self.name_object(kind, json)?;
        if kind == Kind::Node && self.cluster.node_count() >= limits::NODES {
            let message = format!("the cluster passes the limit of {} nodes", limits::NODES);
            return Err(ApiError::Limit(message));
        }
        self.stamp(&id, json);
        // A hand-written claim or volume that is terminating can only be held by its protection.
        if let Some(protection) = protection_of(kind)
            && json["metadata"].has("deletionTimestamp")
        {
            json.set_default("metadata.finalizers", Json::list([protection]));
        }
        let verdict = admission::admit_object(&self.cluster, &id, json);
        if kind == Kind::PersistentVolumeClaim {
            self.refused_claims.remove(&id.key);
            if let Some(denial) = verdict.as_ref().err().and_then(ApiError::denial) {
                let refused = RefusedClaim { json: json.clone(), denial: denial.clone() };
                self.refused_claims.insert(id.key.clone(), refused);
            }
        }
        verdict.map(|()| id)
    }

    pub fn refused_claim(&self, key: &Key) -> Option<&RefusedClaim> {
        self.refused_claims.get(key)
    }

    /// Settles a new object's name, and creates its namespace on first use.
    pub(super) fn name_object(&mut self, kind: Kind, json: &mut Json) -> Result<Ref, ApiError> {
        let namespace = json.at("metadata.namespace").name();
        if json.at("metadata.name").is_empty() {
            let prefix = Key::new(&namespace, json.at("metadata.generateName").text());
            json.set("metadata.name", self.generate_name(kind, &prefix));
        }
        let id = Ref::new(kind, &namespace, json.at("metadata.name").text());
        if !kind.is_policy() && self.cluster.has(&id) {
            return Err(ApiError::AlreadyExists(id));
        }
        if kind.is_namespaced() && self.cluster.find(Kind::Namespace, "", &namespace).is_none() {
            self.create(Kind::Namespace, obj! {"metadata" => obj! {"name" => namespace}})?;
        }
        Ok(id)
    }

    /// A hash of the seed, the prefix and how many names that prefix has had.
    pub fn generate_name(&mut self, kind: Kind, prefix: &Key) -> Name {
        let chance = self.chance.text(&prefix.namespace).text(&prefix.name);
        let end = prefix.name.char_indices().nth(LONGEST_STEM).map(|(end, _)| end);
        let stem = &prefix.name[..end.unwrap_or(prefix.name.len())];
        let mut ordinal = self.names_generated(prefix);
        loop {
            let suffix = chance.number(ordinal).suffix(SUFFIX_LENGTH);
            ordinal += 1;
            let name = Name::from([stem, &suffix].concat());
            if !self.cluster.has(&Ref::new(kind, &prefix.namespace, &name)) {
                self.ordinals.insert(prefix.clone(), ordinal);
                return name;
            }
        }
    }

    /// How many names a prefix has had.
    pub fn names_generated(&self, prefix: &Key) -> u64 {
        self.ordinals.get(prefix).copied().unwrap_or(0)
    }

    /// Takes back the names that a prefix has had since it stood at `count`.
    pub fn rewind_names(&mut self, prefix: Key, count: u64) {
        self.ordinals.insert(prefix, count);
    }

    /// Adds the metadata that the server gives a new object.
    pub fn stamp(&self, id: &Ref, json: &mut Json) {
        let identity = self.chance.text(id.kind.name()).text(&id.key.namespace).text(&id.key.name);
        json.set_default("metadata.uid", identity.number(self.now() as u64).uid());
        json.set_default("metadata.creationTimestamp", self.clock.timestamp_now());
        if id.kind.is_workload() || id.kind == Kind::PodDisruptionBudget {
            json.set_default("metadata.generation", 1);
        }
    }
}
