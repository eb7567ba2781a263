//! The cluster picture.

use crate::{Subject, Tone};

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
        /// One screenful of nodes.
        pub groups: Vec<NodeGroup>,
        pub pending: Vec<PodChip>,
        /// Counts those that the search or the namespace filter hides too.
        pub pending_count: usize,
        pub node_count: usize,
        /// How many nodes the search leaves.
        pub matching_nodes: usize,
        pub pod_count: usize,
        /// The whole cluster in few cells, when it fills more than one screen.
        pub overview: Vec<Cell>,
        pub page: usize,
        pub page_count: usize,
        /// The node labels that are worth grouping by.
        pub group_keys: Vec<String>,
        pub namespaces: Vec<String>,
        /// What the verdicts on the nodes are about.
        pub caption: Option<String>,
    }

    pub struct NodeGroup {
        pub title: Option<String>,
        pub nodes: Vec<NodeCard>,
    }

    pub struct NodeCard {
        pub name: String,
        pub roles: String,
        pub cordoned: bool,
        /// Conditions that are not as they should be, such as `NotReady`.
        pub troubles: Vec<String>,
        pub cpu: Meter,
        pub memory: Meter,
        pub labels: Vec<String>,
        pub taints: Vec<String>,
        pub pods: Vec<PodChip>,
        /// What the selected pod or DaemonSet makes of this node.
        pub verdict: Option<Verdict>,
        /// It holds other pods, or is in another state, in the variant beside it.
        pub differs: bool,
    }

    /// Requested against allocatable.
    pub struct Meter {
        pub percent: u32,
        pub text: String,
    }

    pub struct Verdict {
        pub tone: Tone,
        pub headline: String,
        pub reasons: Vec<String>,
    }

    /// One pod, or a pile of alike pods of which `pod` is the newest.
    pub struct PodChip {
        pub pod: Subject,
        pub label: String,
        pub workload: String,
        pub colour: u8,
        pub state: PodState,
        /// As the STATUS column has it.
        pub status: String,
        pub count: usize,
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
