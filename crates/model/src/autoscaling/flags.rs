//! The Cluster Autoscaler's settings, and the command line that gives them.

use crate::clock::{MINUTE, SECOND, parse_duration};
use crate::pod::command_line::{is_variable, parse_switch, program, unquoted, words};
use crate::{Json, Millis, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    ScanInterval,
    Expander,
    NewPodDelay,
    PriorityCutoff,
    MaxNodes,
    Cores,
    Memory,
    Balance,
    BalancingIgnores,
    ScaleDown,
    Threshold,
    GpuThreshold,
    IgnoreDaemons,
    IgnoreMirrors,
    UnneededTime,
    UnreadyTime,
    DelayAfterAdd,
    DelayAfterDelete,
    DelayAfterFailure,
    RecheckTimeout,
    SkipSystemPods,
    SystemPodTimeout,
    SkipLocalStorage,
    SkipCustomControllers,
    MinReplicaCount,
    Cordon,
    DelayAfterTaint,
    MaxGrace,
    MaxRemovals,
    MaxDrains,
}

const FLAGS: [(&str, Flag); 30] = [
    ("--scan-interval", Flag::ScanInterval),
    ("--expander", Flag::Expander),
    ("--new-pod-scale-up-delay", Flag::NewPodDelay),
    ("--expendable-pods-priority-cutoff", Flag::PriorityCutoff),
    ("--max-nodes-total", Flag::MaxNodes),
    ("--cores-total", Flag::Cores),
    ("--memory-total", Flag::Memory),
    ("--balance-similar-node-groups", Flag::Balance),
    ("--balancing-ignore-label", Flag::BalancingIgnores),
    ("--scale-down-enabled", Flag::ScaleDown),
    ("--scale-down-utilization-threshold", Flag::Threshold),
    ("--scale-down-gpu-utilization-threshold", Flag::GpuThreshold),
    ("--ignore-daemonsets-utilization", Flag::IgnoreDaemons),
    ("--ignore-mirror-pods-utilization", Flag::IgnoreMirrors),
    ("--scale-down-unneeded-time", Flag::UnneededTime),
    ("--scale-down-unready-time", Flag::UnreadyTime),
    ("--scale-down-delay-after-add", Flag::DelayAfterAdd),
    ("--scale-down-delay-after-delete", Flag::DelayAfterDelete),
    ("--scale-down-delay-after-failure", Flag::DelayAfterFailure),
    ("--unremovable-node-recheck-timeout", Flag::RecheckTimeout),
    ("--skip-nodes-with-system-pods", Flag::SkipSystemPods),
    ("--blocking-system-pod-distruption-timeout", Flag::SystemPodTimeout),
    ("--skip-nodes-with-local-storage", Flag::SkipLocalStorage),
    ("--skip-nodes-with-custom-controller-pods", Flag::SkipCustomControllers),
    ("--min-replica-count", Flag::MinReplicaCount),
    ("--cordon-node-before-terminating", Flag::Cordon),
    ("--node-delete-delay-after-taint", Flag::DelayAfterTaint),
    ("--max-graceful-termination-sec", Flag::MaxGrace),
    ("--max-scale-down-parallelism", Flag::MaxRemovals),
    ("--max-drain-parallelism", Flag::MaxDrains),
];

/// Flags that change what the real one does, and are not modelled.
const UNMODELLED: [&str; 8] = [
    "--balancing-label",
    "--nodes",
    "--enforce-node-group-min-size",
    "--gpu-total",
    "--scale-down-delay-type-local",
    "--scale-up-from-zero",
    "--scheduler-config-file",
    "--startup-taint",
];

impl Flag {
    pub fn named(name: &str) -> Option<Flag> {
        FLAGS.into_iter().find(|(known, _)| *known == name).map(|(_, flag)| flag)
    }

    pub fn name(self) -> &'static str {
        FLAGS[self as usize].0
    }

    /// Whether the simulation makes sense of this value.
    pub fn reads(self, value: &str) -> bool {
        Settings::default().set(self, unquoted(value)).is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expander {
    LeastWaste,
    LeastNodes,
    MostPods,
    Priority,
    Random,
}

impl Expander {
    const NAMES: [(&str, Expander); 5] = [
        ("least-waste", Expander::LeastWaste),
        ("least-nodes", Expander::LeastNodes),
        ("most-pods", Expander::MostPods),
        ("priority", Expander::Priority),
        ("random", Expander::Random),
    ];

    fn named(name: &str) -> Option<Expander> {
        Expander::NAMES.into_iter().find(|(known, _)| *known == name).map(|(_, found)| found)
    }

    pub fn name(self) -> &'static str {
        Expander::NAMES[self as usize].0
    }

    pub(crate) fn of_word(word: &str) -> Option<Expander> {
        Expander::NAMES.into_iter().map(|(_, found)| found).find(|it| it.word() == word)
    }

    /// As a ClusterAutoscaler writes it.
    pub fn word(self) -> &'static str {
        match self {
            Expander::LeastWaste => "LeastWaste",
            Expander::Priority => "Priority",
            Expander::Random => "Random",
            Expander::LeastNodes | Expander::MostPods => self.name(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub scan_interval: Millis,
    pub expanders: Vec<Expander>,
    pub new_pod_delay: Millis,
    /// A pod of lower priority brings no node, and keeps none.
    pub priority_cutoff: i64,
    /// 0 for no limit.
    pub max_nodes: usize,
    /// The least and the most that all nodes may have, in millicores.
    pub cpu: (i64, i64),
    /// The same, in bytes.
    pub memory: (i64, i64),
    pub balances: bool,
    pub balancing_ignores: Vec<Name>,
    pub scales_down: bool,
    pub threshold: f64,
    pub gpu_threshold: f64,
    pub ignores_daemons: bool,
    pub ignores_mirrors: bool,
    pub unneeded_time: Millis,
    pub unready_time: Millis,
    pub delay_after_add: Millis,
    pub delay_after_delete: Millis,
    pub delay_after_failure: Millis,
    pub recheck_timeout: Millis,
    pub skips_system_pods: bool,
    /// The age from which a pod of kube-system keeps no node.
    pub system_pod_timeout: Millis,
    pub skips_local_storage: bool,
    pub skips_custom_controllers: bool,
    pub min_replica_count: i64,
    pub cordons: bool,
    pub delay_after_taint: Millis,
    pub max_grace_seconds: i64,
    pub max_removals: usize,
    pub max_drains: usize,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            scan_interval: 10 * SECOND,
            expanders: vec![Expander::LeastWaste],
            new_pod_delay: 0,
            priority_cutoff: -10,
            max_nodes: 0,
            cpu: (0, i64::MAX),
            memory: (0, i64::MAX),
            balances: false,
            balancing_ignores: Vec::new(),
            scales_down: true,
            threshold: 0.5,
            gpu_threshold: 0.5,
            ignores_daemons: false,
            ignores_mirrors: false,
            unneeded_time: 10 * MINUTE,
            unready_time: 20 * MINUTE,
            delay_after_add: 10 * MINUTE,
            delay_after_delete: 0,
            delay_after_failure: 3 * MINUTE,
            recheck_timeout: 5 * MINUTE,
            skips_system_pods: true,
            system_pod_timeout: 60 * MINUTE,
            skips_local_storage: true,
            skips_custom_controllers: true,
            min_replica_count: 0,
            cordons: true,
            delay_after_taint: 5 * SECOND,
            max_grace_seconds: 600,
            max_removals: 10,
            max_drains: 1,
        }
    }
}

impl Settings {
    /// `None`, and no change, for a value that the flag cannot take.
    pub fn set(&mut self, flag: Flag, value: &str) -> Option<()> {
        match flag {
            Flag::ScanInterval => self.scan_interval = parse_duration(value)?.max(SECOND),
            Flag::Expander => {
                self.expanders = value.split(',').map(Expander::named).collect::<Option<_>>()?
            }
            Flag::NewPodDelay => self.new_pod_delay = parse_duration(value)?,
            Flag::PriorityCutoff => self.priority_cutoff = value.parse().ok()?,
            Flag::MaxNodes => self.max_nodes = value.parse().ok()?,
            Flag::Cores => self.cpu = parse_range(value, 1000)?,
            Flag::Memory => self.memory = parse_range(value, 1 << 30)?,
            Flag::Balance => self.balances = parse_switch(value)?,
            Flag::BalancingIgnores => {
                self.balancing_ignores.extend(value.split(',').map(Name::from))
            }
            Flag::ScaleDown => self.scales_down = parse_switch(value)?,
            Flag::Threshold => self.threshold = parse_ratio(value)?,
            Flag::GpuThreshold => self.gpu_threshold = parse_ratio(value)?,
            Flag::IgnoreDaemons => self.ignores_daemons = parse_switch(value)?,
            Flag::IgnoreMirrors => self.ignores_mirrors = parse_switch(value)?,
            Flag::UnneededTime => self.unneeded_time = parse_duration(value)?,
            Flag::UnreadyTime => self.unready_time = parse_duration(value)?,
            Flag::DelayAfterAdd => self.delay_after_add = parse_duration(value)?,
            Flag::DelayAfterDelete => self.delay_after_delete = parse_duration(value)?,
            Flag::DelayAfterFailure => self.delay_after_failure = parse_duration(value)?,
            Flag::RecheckTimeout => self.recheck_timeout = parse_duration(value)?,
            Flag::SkipSystemPods => self.skips_system_pods = parse_switch(value)?,
            Flag::SystemPodTimeout => self.system_pod_timeout = parse_duration(value)?,
            Flag::SkipLocalStorage => self.skips_local_storage = parse_switch(value)?,
            Flag::SkipCustomControllers => self.skips_custom_controllers = parse_switch(value)?,
            Flag::MinReplicaCount => self.min_replica_count = value.parse().ok()?,
            Flag::Cordon => self.cordons = parse_switch(value)?,
            Flag::DelayAfterTaint => self.delay_after_taint = parse_duration(value)?,
            Flag::MaxGrace => self.max_grace_seconds = value.parse().ok()?,
            Flag::MaxRemovals => self.max_removals = value.parse().ok()?,
            Flag::MaxDrains => self.max_drains = value.parse().ok()?,
        }
        Some(())
    }
}

/// Reads `MIN:MAX`.
fn parse_range(value: &str, unit: i64) -> Option<(i64, i64)> {
    let (min, max) = value.split_once(':')?;
    let amount = |text: &str| Some(text.parse::<i64>().ok()?.saturating_mul(unit));
    amount(min).zip(amount(max))
}

fn parse_ratio(value: &str) -> Option<f64> {
    value.parse().ok().filter(|ratio| (0.0..=1.0).contains(ratio))
}

/// The command line of a container that runs the Cluster Autoscaler.
#[derive(Clone, Debug, Default)]
pub struct CommandLine {
    pub flags: Vec<(Flag, Name)>,
    /// Those that are not modelled, and those whose value is not understood.
    pub unread: Vec<&'static str>,
}

impl CommandLine {
    /// `None` unless one of the pod's containers is the Cluster Autoscaler.
    pub fn of_pod(spec: &Json) -> Option<CommandLine> {
        spec["containers"].items().iter().find(|it| is_autoscaler(it)).map(CommandLine::parse)
    }

    fn parse(container: &Json) -> CommandLine {
        let mut line = CommandLine::default();
        let mut words = words(container).peekable();
        while let Some(word) = words.next() {
            let name = word.split('=').next().unwrap_or(word);
            line.unread.extend(UNMODELLED.into_iter().filter(|known| *known == name));
            let Some(flag) = Flag::named(name) else { continue };
            let value = match word.split_once('=') {
                Some((_, value)) => value,
                None => words.next_if(|next| !next.starts_with("--")).unwrap_or("true"),
            };
            if flag.reads(value) && !is_variable(value) {
                line.flags.push((flag, unquoted(value).into()));
            } else {
                line.unread.push(flag.name());
            }
        }
        line
    }
}

/// By its image or program, or by a flag that only it has, since a link may hide the first two.
fn is_autoscaler(container: &Json) -> bool {
    let is_program = |path: &str| program(path) == "cluster-autoscaler";
    let is_own_flag = |word: &str| {
        word.starts_with("--") && word.split('=').next().and_then(Flag::named).is_some()
    };
    is_program(container["image"].text())
        || container["command"].items().first().is_some_and(|first| is_program(first.text()))
        || words(container).any(|word| is_own_flag(word) && !word.starts_with("--scan-interval"))
}
