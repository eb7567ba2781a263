//! A pod's spec, parsed once and shared by the pods that have it.

mod life;
mod placement;
mod requests;
mod volumes;

use std::sync::Arc;

pub use life::Life;
pub use placement::{HostPort, PodTerm, Spread};
pub use requests::{Demand, Qos};
pub use volumes::{Disk, Volumes};

use crate::names::check_dns_label;
use crate::{Invalid, Json, Labels, Name, NodeRule, NodeTerms, Parsed, PreferredNodes, Toleration};

pub const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
pub const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
pub const DEFAULT_SCHEDULER: &str = "default-scheduler";
/// The priority of `system-cluster-critical`, from which a pod counts as critical.
pub const CRITICAL_PRIORITY: i64 = 2_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restart {
    Always,
    OnFailure,
    Never,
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
        Ok(Template {
            labels: json.field("metadata.labels", Labels::parse)?,
            annotations: json.at("metadata.annotations").clone(),
            life: json.field("metadata.annotations", Life::parse)?,
            spec,
        })
    }
}

#[derive(Clone, Debug)]
pub struct PodSpec {
    pub json: Json,
    pub scheduler: Name,
    pub priority: i64,
    pub may_preempt: bool,
    pub demand: Demand,
    /// The images of the init containers and then the others, each with a tag.
    pub images: Vec<Name>,
    pub host_ports: Vec<HostPort>,
    pub tolerations: Vec<Toleration>,
    pub node_rule: NodeRule,
    pub preferred_nodes: PreferredNodes,
    pub pod_terms: Vec<PodTerm>,
    pub spread: Vec<Spread>,
    pub gates: Vec<Name>,
    pub volumes: Volumes,
    pub restart: Restart,
}

impl PodSpec {
    pub fn parse(json: &Json) -> Parsed<PodSpec> {
        if json["containers"].is_empty() {
            return Err(Invalid::required().within("containers"));
        }
        let mut images = json.each("initContainers", tagged_image)?;
        images.extend(json.each("containers", tagged_image)?);
        let (affinity, preferred_nodes) = json.field("affinity.nodeAffinity", node_affinity)?;
        let restart = json.choice("restartPolicy", &["Always", "OnFailure", "Never"])?;
        Ok(PodSpec {
            json: json.clone(),
            scheduler: json["schedulerName"].some_name().unwrap_or(DEFAULT_SCHEDULER.into()),
            priority: json["priority"].int().unwrap_or(0),
            may_preempt: json.choice("preemptionPolicy", &["PreemptLowerPriority", "Never"])? == 0,
            demand: Demand::parse(json)?,
            images,
            host_ports: HostPort::parse_all(json)?,
            tolerations: json
                .each("tolerations", Toleration::parse)?
                .into_iter()
                .flatten()
                .collect(),
            node_rule: NodeRule { selector: json.field("nodeSelector", Labels::parse)?, affinity },
            preferred_nodes,
            pod_terms: json.field("affinity", PodTerm::parse_all)?,
            spread: json.field("topologySpreadConstraints", Spread::parse_all)?,
            gates: json.each("schedulingGates", |gate| gate.required_name("name"))?,
            volumes: Volumes::of(&json["volumes"]),
            restart: [Restart::Always, Restart::OnFailure, Restart::Never][restart],
        })
    }

    pub fn containers(&self) -> &[Json] {
        self.json["containers"].items()
    }

    /// The init containers that keep running.
    pub fn sidecars(&self) -> impl Iterator<Item = &Json> {
        self.json["initContainers"].items().iter().filter(|container| is_sidecar(container))
    }
}

/// Reads a `nodeAffinity`: what it requires and what it prefers.
pub fn node_affinity(json: &Json) -> Parsed<(Option<NodeTerms>, PreferredNodes)> {
    Ok((json.optional(REQUIRED, NodeTerms::parse)?, json.field(PREFERRED, PreferredNodes::parse)?))
}

fn is_sidecar(init_container: &Json) -> bool {
    init_container["restartPolicy"].text() == "Always"
}

fn tagged_image(container: &Json) -> Parsed<Name> {
    check_dns_label(&container.required_name("name")?).map_err(|error| error.within("name"))?;
    let image = container["image"].name();
    Ok(if image.rfind(':') > image.rfind('/') { image } else { format!("{image}:latest").into() })
}
