use crate::{Invalid, Json, Labels, Name, Parsed, Resources, Segment, Taint, Toleration};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    MemoryPressure,
    DiskPressure,
    PIDPressure,
    NetworkUnavailable,
}

impl Condition {
    pub const ALL: [Condition; 4] = [
        Condition::MemoryPressure,
        Condition::DiskPressure,
        Condition::PIDPressure,
        Condition::NetworkUnavailable,
    ];

    pub fn name(self) -> &'static str {
        ["MemoryPressure", "DiskPressure", "PIDPressure", "NetworkUnavailable"][self as usize]
    }

    pub fn taint_key(self) -> &'static str {
        [
            "node.kubernetes.io/memory-pressure",
            "node.kubernetes.io/disk-pressure",
            "node.kubernetes.io/pid-pressure",
            "node.kubernetes.io/network-unavailable",
        ][self as usize]
    }
}

/// What a Node object says that bears on placement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeSpec {
    pub name: Name,
    pub labels: Labels,
    pub taints: Vec<Taint>,
    pub unschedulable: bool,
    pub allocatable: Resources,
    /// `None` while the node does not report.
    pub ready: Option<bool>,
    /// The troubles that the node reports.
    pub conditions: Vec<Condition>,
    /// Image names with their sizes in bytes.
    pub images: Vec<(Name, i64)>,
}

impl NodeSpec {
    pub fn parse(json: &Json) -> Parsed<NodeSpec> {
        let taints = json.each("spec.taints", Taint::parse)?;
        for (index, taint) in taints.iter().enumerate() {
            if taints[..index].iter().any(|t| t.key == taint.key && t.effect == taint.effect) {
                let why = format!(
                    "Duplicate value: \"{taint}\": taints must be unique by key and effect pair"
                );
                return Err(Invalid::new(why).under(Segment::Index(index)).within("spec.taints"));
            }
        }
        let status_of = |kind: &str| {
            let mut conditions = json.at("status.conditions").items().iter();
            conditions.find(|c| c["type"].text() == kind).map_or("", |c| c["status"].text())
        };
        let images = json.at("status.images").items().iter().flat_map(|image| {
            let size = image["sizeBytes"].int().unwrap_or(0).clamp(0, 1 << 45);
            image["names"].items().iter().map(move |name| (name.name(), size))
        });
        json.field("status.capacity", Resources::parse)?;
        Ok(NodeSpec {
            name: json.at("metadata.name").name(),
            labels: Labels::of(json.at("metadata.labels")),
            taints,
            unschedulable: json.at("spec.unschedulable").is_true(),
            allocatable: json.field("status.allocatable", Resources::parse)?,
            ready: Some(status_of("Ready")).filter(|s| *s != "Unknown").map(|s| s != "False"),
            conditions: Condition::ALL
                .into_iter()
                .filter(|c| status_of(c.name()) == "True")
                .collect(),
            images: images.collect(),
        })
    }

    pub fn is_ready(&self) -> bool {
        self.ready == Some(true)
    }

    pub fn untolerated<'a>(&'a self, by: &'a [Toleration]) -> impl Iterator<Item = &'a Taint> {
        self.taints.iter().filter(move |taint| !taint.is_tolerated_by(by))
    }

    /// The first taint that keeps a pod with these tolerations from being scheduled here.
    pub fn repelling<'a>(&'a self, tolerations: &'a [Toleration]) -> Option<&'a Taint> {
        self.untolerated(tolerations).find(|taint| taint.effect.is_hard())
    }
}
