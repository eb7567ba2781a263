//! A pod's spec, parsed once and shared by the pods that have it.

pub mod command_line;
mod container;
pub mod descheduler;
mod life;
mod placement;
mod requests;
mod sysctls;
mod volumes;

use std::sync::Arc;

pub(crate) use container::peak;
pub use container::{
    CONTAINER_LISTS, Container, ContainerRole, Side, containers_of, is_forbidden_root,
};
pub use life::{Exit, Life};
pub use placement::{HostPort, PodTerm, Protocol, Spread};
pub use requests::{Compute, Demand, Qos};
pub use sysctls::unsafe_sysctl;
pub use volumes::{Disk, Volumes};

use crate::choice::choices;
use crate::clock::seconds;
use crate::names::check_dns_label;
use crate::{
    Feature, Invalid, Json, Labels, Millis, Name, NodeRule, NodeTerms, Parsed, PreferredNodes,
    Release, Resources, Toleration,
};

pub const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
pub const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
/// The one declared feature that a pod can need under the default feature gates.
pub const RESTARTS_ALL: &str = "RestartAllContainersOnContainerExits";
pub const DEFAULT_SCHEDULER: &str = "default-scheduler";
/// The priority of `system-cluster-critical`, from which a pod counts as critical.
pub const CRITICAL_PRIORITY: i64 = 2_000_000_000;

choices! {
    pub enum Restart { Always, OnFailure, Never }
}

choices! {
    pub enum PreemptionPolicy { PreemptLowerPriority, Never }
}

#[derive(Clone, Debug)]
pub struct Template {
    pub labels: Labels,
    pub annotations: Json,
    pub life: Life,
    pub spec: Arc<PodSpec>,
}

impl Template {
    /// Reads a pod, or a workload's pod template.
    pub fn parse(json: &Json) -> Parsed<Template> {
        Template::with_spec(json, Arc::new(json.field("spec", PodSpec::parse)?))
    }

    /// Reads only the metadata, for a spec that is already parsed.
    pub fn with_spec(json: &Json, spec: Arc<PodSpec>) -> Parsed<Template> {
        let mut life = json.field("metadata.annotations", Life::parse)?;
        life.exit = life.exit.or_else(|| spec.descheduler.as_ref()?.exit());
        Ok(Template {
            labels: json.field("metadata.labels", Labels::parse)?,
            annotations: json.at("metadata.annotations").clone(),
            life,
            spec,
        })
    }
}

#[derive(Clone, Debug)]
pub struct PodSpec {
    pub json: Json,
    pub scheduler: Name,
    pub priority: i64,
    pub priority_class: Option<Name>,
    pub may_preempt: bool,
    /// The init containers, and then the others.
    pub all_containers: Arc<[Container]>,
    pub demand: Demand,
    /// Whether it has `resources` of its own, beside its containers'.
    pub has_pod_resources: bool,
    pub has_resource_claims: bool,
    /// The images of the init containers and then the others, each with a tag.
    pub images: Vec<Name>,
    /// Those of its volumes, likewise.
    pub volume_images: Vec<Name>,
    /// What its node must list among its `declaredFeatures`.
    pub needed_feature: Option<&'static str>,
    pub on_host_network: bool,
    pub host_ports: Vec<HostPort>,
    pub tolerations: Vec<Toleration>,
    pub node_rule: NodeRule,
    pub preferred_nodes: PreferredNodes,
    pub pod_terms: Vec<PodTerm>,
    pub spread: Vec<Spread>,
    pub gates: Vec<Name>,
    pub volumes: Volumes,
    pub restart: Restart,
    pub active_deadline: Option<Millis>,
    /// `terminationGracePeriodSeconds`.
    pub grace_seconds: i64,
    /// The longest `sleep` among its containers' `preStop` hooks.
    pub pre_stop: Millis,
    pub unsafe_sysctls: Vec<Name>,
    /// `os.name`.
    pub os: Option<Name>,
    /// The command line, where a container runs the descheduler.
    pub descheduler: Option<Arc<descheduler::Flags>>,
}

impl PodSpec {
    pub fn parse(json: &Json) -> Parsed<PodSpec> {
        if json["containers"].is_empty() {
            return Err(Invalid::required().within("containers"));
        }
        let mut images = json.each("initContainers", tagged_image)?;
        images.extend(json.each("containers", tagged_image)?);
        let (affinity, preferred_nodes) = json.field("affinity.nodeAffinity", node_affinity)?;
        let restart = json.chosen("restartPolicy")?;
        let preemption: PreemptionPolicy = json.chosen("preemptionPolicy")?;
        let containers = Container::all_of(json);
        Ok(PodSpec {
            json: json.clone(),
            scheduler: json["schedulerName"].some_name().unwrap_or(DEFAULT_SCHEDULER.into()),
            priority: json["priority"].int().unwrap_or(0),
            priority_class: json["priorityClassName"].some_name(),
            may_preempt: preemption == PreemptionPolicy::PreemptLowerPriority,
            demand: Demand::parse(json, &containers)?,
            all_containers: containers.into(),
            has_pod_resources: !json["resources"].is_empty(),
            has_resource_claims: !json["resourceClaims"].is_empty(),
            images,
            volume_images: volume_images(json),
            needed_feature: needed_feature(json),
            on_host_network: json["hostNetwork"].is_true(),
            host_ports: HostPort::parse_all(json)?,
            tolerations: json.field("tolerations", Toleration::parse_all)?,
            node_rule: NodeRule { selector: json.field("nodeSelector", Labels::parse)?, affinity },
            preferred_nodes,
            pod_terms: json.field("affinity", PodTerm::parse_all)?,
            spread: json.field("topologySpreadConstraints", Spread::parse_all)?,
            gates: json.each("schedulingGates", |gate| gate.required_name("name"))?,
            volumes: Volumes::of(json),
            restart,
            active_deadline: json["activeDeadlineSeconds"].int().map(seconds),
            grace_seconds: json["terminationGracePeriodSeconds"].int().unwrap_or(30),
            pre_stop: life::pre_stop(json),
            unsafe_sysctls: sysctls::parse_unsafe(json)?,
            os: json.at("os.name").as_str().map(Name::from),
            descheduler: descheduler::Flags::of_pod(json).map(Arc::new),
        })
    }

    /// What only some releases refuse.
    pub fn check_in(&self, release: Release) -> Parsed<()> {
        if release.has(Feature::SidecarRestartRules) {
            return Ok(());
        }
        let check = |container: &Json| {
            if is_sidecar(container) && container.has("restartPolicyRules") {
                let why = "restartPolicyRules are not allowed for init containers with restart \
                           policy Always";
                return Err(Invalid::forbidden(why).within("restartPolicyRules"));
            }
            Ok(())
        };
        self.json.each("initContainers", check).map(drop)
    }

    /// As the scheduler and the kubelet of a release count it.
    pub fn counted_as_in(mut self, release: Release) -> PodSpec {
        if !release.has(Feature::SidecarHostPorts) {
            self.host_ports.retain(|port| !port.is_of_sidecar);
        }
        if !release.has(Feature::SidecarsFillNodes) {
            self.demand.placed =
                requests::with_sidecars_as_init(&self.all_containers, &self.overhead());
        }
        self
    }

    /// The containers that are not init containers. There is at least one.
    pub fn main_containers(&self) -> impl Iterator<Item = &Container> {
        self.all_containers.iter().filter(|container| container.role == ContainerRole::Main)
    }

    /// The init containers, sidecars among them.
    pub fn init_containers(&self) -> impl Iterator<Item = &Container> {
        self.all_containers.iter().filter(|container| container.role != ContainerRole::Main)
    }

    /// The main containers as they were written, for printing.
    pub fn containers(&self) -> &[Json] {
        self.json["containers"].items()
    }

    /// What its runtime takes beside the containers.
    pub fn overhead(&self) -> Resources {
        Resources::parse(&self.json["overhead"]).unwrap_or_default()
    }

    /// A template's `nodeName`. A stored pod keeps its node apart, so that pods can share a spec.
    pub fn node_name(&self) -> Option<Name> {
        self.json["nodeName"].some_name()
    }

    /// Whether it has a `nodeAffinity` at all, be it empty.
    pub fn has_node_affinity(&self) -> bool {
        self.json["affinity"].has("nodeAffinity")
    }
}

/// Reads a `nodeAffinity`: what it requires and what it prefers.
pub fn node_affinity(json: &Json) -> Parsed<(Option<NodeTerms>, PreferredNodes)> {
    let required = json.optional(REQUIRED, NodeTerms::parse)?;
    let preferred = json.field(PREFERRED, PreferredNodes::parse)?;
    Ok((required, preferred))
}

fn is_sidecar(init_container: &Json) -> bool {
    init_container["restartPolicy"].text() == "Always"
}

fn tagged_image(container: &Json) -> Parsed<Name> {
    check_dns_label(&container.required_name("name")?).map_err(|error| error.within("name"))?;
    Ok(with_tag(container["image"].name()))
}

fn with_tag(image: Name) -> Name {
    let has_tag = image.rfind(':') > image.rfind('/');
    if has_tag { image } else { format!("{image}:latest").into() }
}

fn volume_images(spec: &Json) -> Vec<Name> {
    let volumes = spec["volumes"].items().iter();
    volumes.filter_map(|volume| volume.at("image.reference").some_name()).map(with_tag).collect()
}

fn needed_feature(spec: &Json) -> Option<&'static str> {
    let mut rules = containers_of(spec).flat_map(|it| it["restartPolicyRules"].items());
    rules.any(|rule| rule["action"].text() == "RestartAllContainers").then_some(RESTARTS_ALL)
}
