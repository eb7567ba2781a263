//! Past behaviours that can be turned on by name.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    DaemonSetCountsExcludedNodes,
    KubeletLegacyReasons,
    DeschedulerStaleNodes,
    DeschedulerFirstMatchDecides,
    DeschedulerSpreadCountsAllPods,
    DeschedulerSpreadIgnoresProtection,
    SchedulerMissesCordons,
}

const TABLE: [(Quirk, &str, &str); 7] = [
    (
        Quirk::DaemonSetCountsExcludedNodes,
        "daemonset-counts-excluded-nodes",
        "Nodes that a project's selector excludes get no pod but count as desired (OpenShift 3.10).",
    ),
    (
        Quirk::KubeletLegacyReasons,
        "kubelet-legacy-reasons",
        "Rejections carry the Kubernetes 1.0 names, such as HostPortConflict.",
    ),
    (
        Quirk::DeschedulerStaleNodes,
        "descheduler-stale-nodes",
        "The descheduler reads the node list once, when it starts (0.10).",
    ),
    (
        Quirk::DeschedulerFirstMatchDecides,
        "descheduler-first-match-decides",
        "The first node with matching labels decides whether a pod fits anywhere (up to 0.10).",
    ),
    (
        Quirk::DeschedulerSpreadCountsAllPods,
        "descheduler-spread-counts-all-pods",
        "Topology spread counts protected pods too, with the 0.20 choice of victims.",
    ),
    (
        Quirk::DeschedulerSpreadIgnoresProtection,
        "descheduler-spread-ignores-protection",
        "Topology spread counts all pods and evicts its choice without asking the evictor (0.20).",
    ),
    (
        Quirk::SchedulerMissesCordons,
        "scheduler-misses-cordons",
        "The scheduler's node cache never hears of a cordon (a hypothesis).",
    ),
];

impl Quirk {
    pub fn all() -> impl Iterator<Item = Quirk> {
        TABLE.iter().map(|(quirk, ..)| *quirk)
    }

    /// The quirk of this name, or a message that lists the known ones.
    pub fn named(name: &str) -> Result<Quirk, String> {
        Quirk::all().find(|quirk| quirk.name() == name).ok_or_else(|| {
            let known: Vec<&str> = Quirk::all().map(Quirk::name).collect();
            match podyard_model::nearest(name, known.iter().copied()) {
                Some(near) => format!("unknown quirk {name:?}; did you mean \"{near}\"?"),
                None => format!("unknown quirk {name:?}; the quirks are {}", known.join(", ")),
            }
        })
    }

    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub fn summary(self) -> &'static str {
        TABLE[self as usize].2
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quirks(u8);

impl Quirks {
    pub fn has(self, quirk: Quirk) -> bool {
        self.0 >> quirk as u8 & 1 == 1
    }

    pub fn with(self, quirk: Quirk, on: bool) -> Quirks {
        Quirks(self.0 & !(1 << quirk as u8) | u8::from(on) << quirk as u8)
    }

    pub fn iter(self) -> impl Iterator<Item = Quirk> {
        Quirk::all().filter(move |quirk| self.has(*quirk))
    }
}

impl FromIterator<Quirk> for Quirks {
    fn from_iter<T: IntoIterator<Item = Quirk>>(quirks: T) -> Quirks {
        quirks.into_iter().fold(Quirks::default(), |all, quirk| all.with(quirk, true))
    }
}
