//! The cluster picture.

use crate::{Subject, Symbol, Tone, counted};

/// An amount, on the picture's one scale: the largest node holds [`WHOLE`].
pub type Portion = u32;
pub const WHOLE: Portion = 10_000;

plain_data! {
    /// How the user has the picture and the list of workloads laid out.
    #[derive(Default)]
    pub struct Arrangement {
        /// What a pod's size stands for. With `None`, the tightest resource.
        pub resource: Option<String>,
        pub fullest_first: bool,
        pub workload_order: WorkloadOrder,
        pub workload_page: usize,
    }

    #[derive(Copy, Default)]
    pub enum WorkloadOrder {
        #[default]
        Age,
        Name,
        Trouble,
        Size,
    }

    #[derive(Default)]
    pub struct Cluster {
        pub distance: Distance,
        /// What a pod's size stands for, as in `CPU`. `None` where no pod requests anything.
        pub measure: Option<String>,
        /// Otherwise there is room to spare, and only the lower part of each node is drawn.
        pub shows_rims: bool,
        pub rules: Vec<Rule>,
        /// One screenful of nodes.
        pub groups: Vec<NodeGroup>,
        pub pending: Vec<PodChip>,
        /// What the pending pod in question asks of a node.
        pub demands: Vec<Note>,
        /// Counts those that the search or the namespace filter hides too.
        pub pending_count: usize,
        pub node_count: usize,
        /// How many nodes the search leaves.
        pub matching_nodes: usize,
        pub pod_count: usize,
        pub failed_count: usize,
        /// The whole cluster in few cells, when it fills more than one screen.
        pub overview: Vec<Region>,
        pub page: usize,
        pub page_count: usize,
        /// The node labels that are worth grouping by.
        pub group_keys: Vec<String>,
        pub namespaces: Vec<String>,
        /// What pods can be sized by.
        pub resources: Vec<String>,
        /// What the verdicts on the nodes are about.
        pub caption: Option<String>,
    }

    #[derive(Copy, Default)]
    pub enum Distance {
        /// A few nodes, with their labels and all that is said of them.
        #[default]
        Close,
        /// Nodes and pods, with few words.
        Middle,
    }

    /// The nodes that share the value of a label.
    pub struct Heading {
        /// Shortened.
        pub key: String,
        pub value: String,
        /// Of all its nodes, shown or not.
        pub totals: String,
    }

    pub struct NodeGroup {
        pub heading: Option<Heading>,
        pub nodes: Vec<NodeCard>,
    }

    #[derive(Default)]
    pub struct NodeCard {
        pub name: String,
        /// The part of the name that differs from other nodes'.
        pub short_name: String,
        pub roles: String,
        pub cordoned: bool,
        /// An autoscaler is bringing it, or means to take it away.
        pub is_in_transit: bool,
        /// Conditions that are not as they should be, such as `NotReady`.
        pub troubles: Vec<String>,
        /// Its capacity.
        pub size: Portion,
        /// Requested against allocatable: first the resource that is drawn.
        pub meters: Vec<Meter>,
        /// A cordon and taints.
        pub lids: Vec<Lid>,
        pub labels: Vec<Tag>,
        pub pods: Vec<PodChip>,
        pub thresholds: Vec<Threshold>,
        pub ghost: Option<Ghost>,
        pub notes: Vec<Note>,
        /// What the pod or DaemonSet in question makes of this node.
        pub verdict: Option<Verdict>,
        /// It holds other pods, or is in another state, in the variant beside it.
        pub differs: bool,
    }

    pub struct Meter {
        pub percent: u32,
        /// As in `1.5 / 4 CPU`.
        pub text: String,
    }

    /// What keeps pods out of a node.
    pub struct Lid {
        pub text: String,
        pub in_full: String,
        pub state: LidState,
    }

    #[derive(Copy)]
    pub enum LidState {
        Shut,
        /// It only lowers the node's score.
        Ajar,
        /// The pod in question tolerates it.
        Open,
    }

    pub struct Tag {
        pub text: String,
        pub in_full: String,
        /// Whether it is as the pod in question wants it, if that has a wish.
        pub suits: Option<bool>,
    }

    /// One of the descheduler's.
    pub struct Threshold {
        pub level: Portion,
        pub text: String,
    }

    /// The pending pod in question, tried on a node.
    pub struct Ghost {
        /// What the node holds already.
        pub level: Portion,
        pub portion: Portion,
        pub fits: bool,
        /// What is short, where it overflows.
        pub text: String,
    }

    pub struct Note {
        pub symbol: Symbol,
        pub tone: Tone,
        pub text: String,
    }

    pub struct Verdict {
        pub tone: Tone,
        pub headline: String,
        pub reasons: Vec<String>,
    }

    /// A budget or a spread constraint.
    pub struct Rule {
        pub subject: Option<Subject>,
        pub title: Note,
        pub gauges: Vec<Gauge>,
        pub remark: String,
    }

    /// A count of pods against a limit.
    pub struct Gauge {
        pub label: String,
        pub count: u32,
        pub limit: u32,
        pub tone: Tone,
    }

    /// One pod, or a pile of pods of which `pod` is the newest.
    pub struct PodChip {
        /// What selecting it selects: for a pile of unlike pods, their node.
        pub pod: Subject,
        pub label: String,
        /// The end of the pod's name, where `label` is not all of it.
        pub suffix: String,
        /// `None` for a pile of unlike pods.
        pub colour: Option<u8>,
        pub state: PodState,
        /// As the STATUS column has it.
        pub status: String,
        pub count: usize,
        /// With 0 it takes no room.
        pub portion: Portion,
        /// The request of what is drawn, as in `250m`.
        pub amount: String,
        /// The part that it has in a rule or a trouble.
        pub mark: Option<Note>,
        /// The selection is this pod or its owner.
        pub selected: bool,
    }

    #[derive(Copy, PartialOrd, Ord)]
    pub enum PodState {
        Running,
        Starting,
        Crashing,
        Pending,
        Terminating,
        Succeeded,
        Failed,
        /// It is gone or was never made, and is drawn because that is the trouble.
        Absent,
    }

    /// A group of nodes, from far away.
    pub struct Region {
        pub heading: Option<Heading>,
        pub cells: Vec<Cell>,
    }

    /// One node or a run of neighbours.
    pub struct Cell {
        pub label: String,
        pub page: usize,
        pub percent: u32,
        pub tone: Tone,
    }
}

/// How many colours workloads are told apart by.
pub const WORKLOAD_COLOURS: u8 = 8;

impl Cluster {
    /// As in `3 nodes · 15 pods · sized by CPU`.
    pub fn census(&self) -> String {
        let mut parts = vec![counted(self.node_count, "node"), counted(self.pod_count, "pod")];
        if self.failed_count > 0 {
            parts.push(format!("{} failed", self.failed_count));
        }
        match &self.measure {
            Some(measure) if self.shows_rims => parts.push(format!("sized by {measure}")),
            Some(measure) => parts.push(format!("sized by {measure}, magnified")),
            None if self.pod_count > 0 => parts.push("no requests".into()),
            None => {}
        }
        parts.join(" · ")
    }

    pub fn tray_name(&self) -> &'static str {
        if self.pending_count > 0 { "Pending" } else { "Not created" }
    }
}

impl Note {
    pub fn new(symbol: Symbol, tone: Tone, text: impl Into<String>) -> Note {
        Note { symbol, tone, text: text.into() }
    }
}

impl PodChip {
    pub fn is_pile(&self) -> bool {
        self.count > 1
    }

    /// All that the picture shows of it, in words.
    pub fn description(&self) -> String {
        let mut text = if self.is_pile() || self.pod.kind == "Node" {
            format!("{} ×{}: {}", self.label, self.count, self.status)
        } else {
            format!("{}: {}", self.pod.name, self.status)
        };
        if let Some(mark) = &self.mark {
            text += &format!(". {}", mark.text);
        }
        text
    }
}

impl Ghost {
    pub fn overflows(&self) -> bool {
        !self.text.is_empty()
    }
}

impl Rule {
    pub const MOST_PIPS: u32 = 12;

    /// Whether its gauges are rows of pips, one a pod, and not bars.
    pub fn shows_each_pod(&self) -> bool {
        self.scale() <= Rule::MOST_PIPS
    }

    /// How many pods each of its gauges has room for.
    pub fn scale(&self) -> u32 {
        self.gauges.iter().map(|gauge| gauge.count.max(gauge.limit)).max().unwrap_or(0).max(1)
    }
}
