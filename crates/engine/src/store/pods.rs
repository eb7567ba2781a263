//! Creating pods: from a manifest, from a dump with their status, and for a controller.

use std::sync::Arc;

use podyard_model::clock::seconds;
use podyard_model::pod::{PodSpec, Template};
use podyard_model::{Json, Key, Kind, Name, Parsed, Ref, Release, limits, normalize, obj};
use rustc_hash::FxHashMap;

use super::admission::{self, Arrival};
use super::{ApiError, Store};
use crate::cluster::controller_of;
use crate::{Cluster, Deleted, Pod, PodId};

const DEFAULT_GRACE_SECONDS: i64 = 30;

/// Lets the pods of one file share what they have in common.
#[derive(Default)]
pub(crate) struct Templates {
    admitted: FxHashMap<(Json, Arrival), Arc<Template>>,
    specs: FxHashMap<Json, Arc<PodSpec>>,
    metadata: FxHashMap<Json, Json>,
}

impl Templates {
    pub(super) fn parse(&mut self, pod: &Json, release: Release) -> Parsed<Arc<Template>> {
        let spec = match self.specs.get(&pod["spec"]) {
            Some(spec) => spec.clone(),
            None => Arc::new(pod.field("spec", PodSpec::parse)?.counted_as_in(release)),
        };
        self.specs.insert(spec.json.clone(), spec.clone());
        Template::with_spec(pod, spec).map(Arc::new)
    }

    fn admit(
        &mut self,
        cluster: &Cluster,
        key: &Key,
        template: Json,
        arrival: Arrival,
    ) -> Result<Arc<Template>, ApiError> {
        let lookup = (template.clone(), arrival);
        if let Some(admitted) = self.admitted.get(&lookup) {
            return Ok(admitted.clone());
        }
        let admitted = admission::admit_pod(cluster, key, None, template, arrival, self)?;
        self.admitted.insert(lookup, admitted.clone());
        Ok(admitted)
    }

    fn share_metadata(&mut self, metadata: Json) -> Json {
        if metadata.has("uid") {
            // A copy has no room to spare.
            return Json::map(metadata.entries().to_vec());
        }
        self.metadata.entry(metadata.clone()).or_insert(metadata).clone()
    }
}

/// What a pod has for metadata beside its name and its template's, and the owner that this names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Provenance {
    pub metadata: Json,
    owner: Option<Ref>,
}

impl Provenance {
    pub fn of(metadata: Json, namespace: &str) -> Provenance {
        Provenance { owner: controller_of(&metadata, namespace), metadata }
    }
}

/// A pod's manifest, in the parts that are stored apart.
pub(super) struct PodParts {
    /// Its namespace, labels, annotations and spec.
    pub template: Json,
    /// The rest of its metadata, but for its name.
    pub metadata: Json,
    pub node: Option<Name>,
    pub status: Json,
}

impl PodParts {
    pub fn of(mut json: Json) -> PodParts {
        let node = json.at("spec.nodeName").some_name();
        json.set("spec.nodeName", Json::Null);
        let mut metadata = json.remove("metadata");
        metadata.remove("name");
        let shared = obj! {
            "namespace" => metadata.remove("namespace"),
            "labels" => metadata.remove("labels"),
            "annotations" => metadata.remove("annotations"),
        };
        let template = obj! {"metadata" => shared, "spec" => json.remove("spec")};
        PodParts { template, metadata, node, status: json.remove("status") }
    }
}

impl Store {
    /// Creates a pod from a manifest that is normalised.
    pub fn create_pod(&mut self, mut json: Json, known: &mut Templates) -> Result<Ref, ApiError> {
        let id = self.name_object(Kind::Pod, &mut json)?;
        let PodParts { template, mut metadata, node, status } = PodParts::of(json);
        let arrival = if status.has("phase") { Arrival::Recorded } else { Arrival::New };
        let template = known.admit(&self.cluster, &id.key, template, arrival)?;

        let created = self.clock.moment(&metadata.remove("creationTimestamp"));
        let gone_by = self.clock.moment(&metadata.remove("deletionTimestamp"));
        let grace_seconds = metadata.remove("deletionGracePeriodSeconds").int();
        let provenance = Provenance::of(known.share_metadata(metadata), &id.key.namespace);

        let mut pod =
            self.build_pod(id.key.clone(), template, provenance, node.as_ref(), arrival)?;
        pod.created = created.unwrap_or(self.now());
        if let Some(gone_by) = gone_by {
            let usual = if node.is_some() { DEFAULT_GRACE_SECONDS } else { 0 };
            let grace = seconds(grace_seconds.unwrap_or(usual));
            pod.deleted = Some(Deleted { at: (gone_by - grace).min(self.now()), grace });
        }
        let nominated = status["nominatedNodeName"].some_name();
        if arrival == Arrival::Recorded {
            super::recorded::restore_status(&mut pod, status, self.clock).map_err(|cause| {
                ApiError::invalid(Kind::Pod, &id.key.name, cause.within("status"))
            })?;
        }
        if node.is_none() {
            pod.nominated = nominated.map(|name| self.cluster.node_slot(&name));
        }
        self.insert_pod(pod);
        Ok(id)
    }

    /// Admits a workload's pod template. The answer holds until `admission_epoch` rises.
    /// `prefix` is what the name was generated from, if it was.
    pub fn admit_template(
        &self,
        owner: &Ref,
        key: &Key,
        prefix: Option<&str>,
        source: &Json,
    ) -> Result<Arc<Template>, ApiError> {
        let asked = Ref::new(Kind::Pod, &key.namespace, prefix.unwrap_or(&key.name));
        self.cluster.check_namespace(&asked)?;
        let metadata = obj! {
            "name" => "template",
            "namespace" => &key.namespace,
            "labels" => source.at("metadata.labels"),
            "annotations" => source.at("metadata.annotations"),
        };
        let mut pod = obj! {"metadata" => metadata, "spec" => &source["spec"]};
        pod.set("spec.nodeName", Json::Null);
        self.inject(owner, &mut pod["spec"]);
        let pod = normalize(Kind::Pod, pod, self.release())
            .map_err(|cause| ApiError::invalid(Kind::Pod, &key.name, cause))?;
        admission::admit_pod(
            &self.cluster,
            key,
            prefix,
            pod.json,
            Arrival::New,
            &mut Templates::default(),
        )
    }

    pub fn admission_epoch(&self) -> u64 {
        self.admission_epoch
    }

    /// A pod of an admitted template that has passed its own checks, and is not stored yet.
    pub fn new_pod(
        &mut self,
        key: Key,
        template: Arc<Template>,
        provenance: Provenance,
        node: Option<&Name>,
    ) -> Result<Pod, ApiError> {
        self.build_pod(key, template, provenance, node, Arrival::New)
    }

    fn build_pod(
        &mut self,
        key: Key,
        template: Arc<Template>,
        Provenance { metadata, owner }: Provenance,
        node: Option<&Name>,
        arrival: Arrival,
    ) -> Result<Pod, ApiError> {
        let most = limits::LIVE_PODS;
        if self.cluster.census().live() >= most {
            let message = format!("the cluster passes the limit of {most} live pods");
            return Err(ApiError::Limit(message));
        }
        if arrival == Arrival::New {
            admission::admit_instance(&self.cluster, &key, &template.spec, node)?;
        }
        let id = PodId(self.cluster.next_serial());
        let mut pod = Pod { metadata, owner, ..Pod::new(id, key, template, self.now()) };
        if self.is_lifelike && arrival == Arrival::New {
            let is_of_job = pod.owner.as_ref().is_some_and(|owner| owner.kind == Kind::Job);
            pod.template = Arc::new(pod.template.lifelike(is_of_job));
        }
        if let Some(name) = node {
            let node = self.cluster.node_slot(name);
            pod.node = Some(node);
            if arrival == Arrival::New {
                pod.template = self.bound_template(&pod.template, node);
            }
            pod.bound_past_cordon =
                arrival == Arrival::New && self.cluster.breaks_cordon(pod.spec(), node);
        }
        Ok(pod)
    }

    /// The uid that a pod came with, or else one that follows from its name and age.
    pub fn pod_uid(&self, pod: &Pod) -> Name {
        if let Some(uid) = pod.metadata["uid"].some_name() {
            return uid;
        }
        let identity = self.chance.text(&pod.key.namespace).text(&pod.key.name);
        identity.number(pod.created as u64).uid().into()
    }
}
