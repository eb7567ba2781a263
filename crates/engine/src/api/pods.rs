//! Creating pods: from a manifest, from a dump with their status, and for a controller.

use std::sync::Arc;

use podyard_model::clock::seconds;
use podyard_model::pod::{PodSpec, Template};
use podyard_model::{Json, Key, Kind, Name, Parsed, Ref, limits, obj};
use rustc_hash::FxHashMap;

use crate::admission::Arrival;
use crate::{ApiError, Containers, NodeId, Phase, Pod, PodId, World, fit};

/// Lets the pods of one file share what they have in common.
#[derive(Default)]
pub(crate) struct Templates {
    templates: FxHashMap<(Json, bool), Arc<Template>>,
    specs: FxHashMap<Json, Arc<PodSpec>>,
    metadata: FxHashMap<Json, Json>,
}

impl Templates {
    pub fn parse(&mut self, pod: &Json) -> Parsed<Arc<Template>> {
        let spec = match self.specs.get(&pod["spec"]) {
            Some(spec) => spec.clone(),
            None => Arc::new(pod.field("spec", PodSpec::parse)?),
        };
        self.specs.insert(spec.json.clone(), spec.clone());
        Template::with_spec(pod, spec).map(Arc::new)
    }
}

/// Splits a pod into what its template holds and the rest of its metadata.
pub(super) fn split(mut json: Json) -> (Json, Json) {
    let mut rest = json.remove("metadata");
    rest.remove("name");
    let shared = obj! {
        "namespace" => rest.remove("namespace"),
        "labels" => rest.remove("labels"),
        "annotations" => rest.remove("annotations"),
    };
    json.set("spec.nodeName", Json::Null);
    (obj! {"metadata" => shared, "spec" => json.remove("spec")}, rest)
}

impl World {
    pub(super) fn create_pod(
        &mut self,
        key: Key,
        mut json: Json,
        known: &mut Templates,
    ) -> Result<Ref, ApiError> {
        let node = json.at("spec.nodeName").some_name();
        let status = json.remove("status");
        let arrival = if status.has("phase") { Arrival::Recorded } else { Arrival::New };
        let (shared, mut metadata) = split(json);
        let lookup = (shared, arrival == Arrival::Recorded);
        let template = match known.templates.get(&lookup) {
            Some(template) => template.clone(),
            None => {
                let template = self.admit_pod(&key, lookup.0.clone(), arrival, known)?;
                known.templates.entry(lookup).or_insert(template).clone()
            }
        };
        let created = self.moment(&metadata.remove("creationTimestamp"));
        let deadline = self.moment(&metadata.remove("deletionTimestamp"));
        let grace = seconds(metadata.remove("deletionGracePeriodSeconds").int().unwrap_or(30));
        if !metadata.has("uid") {
            metadata = known.metadata.entry(metadata.clone()).or_insert(metadata).clone();
        }
        let mut pod = self.new_pod(key, template, metadata, node.as_ref(), arrival)?;
        pod.created = created.unwrap_or(self.now);
        pod.deleted = deadline
            .filter(|_| node.is_some())
            .map(|deadline| ((deadline - grace).min(self.now), grace));
        if arrival == Arrival::Recorded {
            self.restore_status(&mut pod, status)?;
        } else if let Some(name) =
            status["nominatedNodeName"].some_name().filter(|_| node.is_none())
        {
            pod.nominated = Some(self.cluster.node_slot(&name));
        }
        let id = pod.reference();
        self.insert_pod(pod);
        Ok(id)
    }

    /// A pod that has passed the checks that each pod faces, and is not stored yet.
    pub(crate) fn new_pod(
        &mut self,
        key: Key,
        template: Arc<Template>,
        metadata: Json,
        node: Option<&Name>,
        arrival: Arrival,
    ) -> Result<Pod, ApiError> {
        if self.cluster.census().live() >= limits::LIVE_PODS {
            return Err(ApiError::Limit(format!(
                "the cluster passes the limit of {} live pods",
                limits::LIVE_PODS
            )));
        }
        if arrival == Arrival::New {
            self.admit_instance(&key, &template.spec, node)?;
        }
        let mut pod =
            Pod::new(PodId(self.cluster.next_serial()), key, template, metadata, self.now);
        if let Some(name) = node {
            let node = self.cluster.node_slot(name);
            pod.node = Some(node);
            pod.bound_past_cordon = arrival == Arrival::New && self.breaks_cordon(pod.spec(), node);
        }
        Ok(pod)
    }

    pub(crate) fn breaks_cordon(&self, pod: &PodSpec, node: NodeId) -> bool {
        self.cluster.node(node).spec.unschedulable && !fit::tolerates_cordon(pod)
    }

    fn restore_status(&mut self, pod: &mut Pod, status: Json) -> Result<(), ApiError> {
        let phase = status.choice("phase", &Phase::NAMES);
        let phase = phase
            .map_err(|cause| ApiError::invalid(Kind::Pod, &pod.key.name, cause.within("status")))?;
        pod.recorded = status.clone();
        pod.phase = Phase::ALL[phase];
        pod.started = self.moment(&status["startTime"]);
        pod.failure = status["reason"]
            .some_name()
            .map(|why| Arc::new((why, status["message"].text().into())));
        if pod.node.is_none() {
            pod.phase = if pod.has_ended() { pod.phase } else { Phase::Pending };
            pod.nominated =
                status["nominatedNodeName"].some_name().map(|name| self.cluster.node_slot(&name));
            return Ok(());
        }
        let since = |kind: &str| {
            let holding = pod
                .recorded_condition(kind)
                .filter(|condition| condition["status"].text() == "True");
            holding.map(|condition| {
                self.moment(&condition["lastTransitionTime"]).or(pod.started).unwrap_or(pod.created)
            })
        };
        (pod.bound, pod.ready_since) = (
            since("PodScheduled").or(pod.started).unwrap_or(pod.created),
            since("Ready")
                .or(pod.was_recorded_ready().then_some(pod.created))
                .filter(|_| !pod.has_ended()),
        );
        pod.is_available = pod.is_ready();
        pod.containers = Containers::Recorded;
        let statuses = status["containerStatuses"].items().iter();
        pod.restarts = statuses.filter_map(|container| container["restartCount"].int()).sum();
        let target = pod
            .recorded_condition("DisruptionTarget")
            .filter(|found| found["status"].text() == "True");
        let by_scheduler =
            target.is_some_and(|found| found["reason"].text() == crate::scheduler::PREEMPTED);
        pod.disruption = by_scheduler.then_some(crate::scheduler::PREEMPTED);
        Ok(())
    }
}
