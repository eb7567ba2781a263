//! How a run ended, reduced to what can be compared between seeds and between releases.

use podyard_engine::{Phase, generated_prefix};
use podyard_explain::words::counted;
use podyard_model::{Kind, Order, Ref, SortedMap, SortedSet, ZONE};

use crate::{Player, RELEASE, Scenario, findings};

/// Sentences about a run's end, in rising detail.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Facts {
    /// The titles of the findings, whatever they are about.
    pub kinds: SortedSet<&'static str>,
    /// The findings, and the steps and expectations that failed.
    pub failures: SortedSet<String>,
    /// Those, and how many pods are ready, pending and evicted.
    pub troubles: SortedSet<String>,
    /// How evenly the pods lie.
    pub balance: SortedSet<String>,
    /// Which nodes they are on.
    pub places: SortedSet<String>,
}

#[derive(Clone, Default)]
struct Tally<'a> {
    ready: usize,
    waiting: usize,
    evicted: usize,
    nodes: SortedMap<&'a str, usize>,
    zones: SortedMap<&'a str, usize>,
}

/// Placement is told apart only for this many workloads; with more, every run would be unique.
const PLACED_WORKLOADS: usize = 12;

impl Player {
    /// A hash of where every pod is, what was evicted and how each step ended. It has no message
    /// in it, so that rewording one does not count as a change. Links store it: keep it as it is.
    pub fn digest(&self) -> String {
        let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
        let mut add = |line: String| {
            for byte in line.bytes().chain([b'\n']) {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
            }
        };
        let cluster = self.world().cluster();
        for pod in cluster.pods() {
            let node = cluster.node_name_of(pod).map_or("", |name| name);
            add(format!("{} {node} {}", pod.key, pod.phase.name()));
        }
        for eviction in self.world().logs().evictions.iter() {
            add(format!("{} {}", eviction.pod, eviction.by.name()));
        }
        for played in self.played() {
            add(played.output.exit_code.to_string());
        }
        format!("{hash:016x}")
    }

    pub(crate) fn facts(&self) -> Facts {
        let mut facts = Facts { failures: self.failures_of_story(), ..Facts::default() };
        for finding in findings(self.world()) {
            let title = finding.kind.title();
            facts.kinds.insert(title);
            facts.failures.insert(format!("{title}: {}", self.in_any_seed(finding.owner())));
        }
        facts.troubles = facts.failures.clone();
        let tallies = tallies(self);
        for (owner, tally) in &tallies {
            facts.troubles.insert(format!("{owner}: {}", tally.states()));
            if tallies.len() > PLACED_WORKLOADS || tally.nodes.is_empty() {
                continue;
            }
            facts.balance.insert(format!("{owner}: {}", spread(&tally.nodes, "node")));
            if !tally.zones.is_empty() {
                facts.balance.insert(format!("{owner}: {}", spread(&tally.zones, "zone")));
            }
            if self.world().cluster().node_count() <= PLACED_WORKLOADS {
                facts.places.insert(format!("{owner}: {}", tally.places()));
            }
        }
        facts
    }

    /// A generated name differs from seed to seed, so such a pod goes by its prefix: `mypod*`.
    fn in_any_seed(&self, id: &Ref) -> Ref {
        match generated_prefix(&id.key.name) {
            Some(prefix) if id.kind == Kind::Pod && !self.source().names(id) => {
                Ref::new(id.kind, &id.key.namespace, &format!("{prefix}*"))
            }
            _ => id.clone(),
        }
    }

    fn failures_of_story(&self) -> SortedSet<String> {
        let mut troubles = SortedSet::new();
        for (played, number) in self.played().iter().zip(1..) {
            let code = played.output.exit_code;
            if code != 0 {
                troubles.insert(format!("Step {number} ends with exit code {code}"));
            }
        }
        for check in self.checks().iter().filter(|check| !check.holds) {
            troubles.insert(format!("Expectation fails: {}", check.wanted));
        }
        if !self.has_ended() {
            troubles.insert("The run stops before the story's end".into());
        }
        troubles
    }
}

/// By workload, or by pod where it has none.
fn tallies(player: &Player) -> SortedMap<Ref, Tally<'_>> {
    let world = player.world();
    let cluster = world.cluster();
    let mut tallies: SortedMap<Ref, Tally> = SortedMap::new();
    for pod in cluster.pods().filter(|pod| pod.is_active()) {
        let tally = tallies.entry(player.in_any_seed(&cluster.workload_or_pod(pod))).or_default();
        tally.ready += usize::from(pod.is_ready());
        tally.waiting += usize::from(pod.phase == Phase::Pending && pod.node.is_none());
        if let Some(node) = pod.node.map(|node| &cluster.node(node).spec) {
            *tally.nodes.entry(&node.name).or_default() += 1;
            if let Some(zone) = node.labels.get(ZONE) {
                *tally.zones.entry(zone).or_default() += 1;
            }
        }
    }
    for eviction in world.logs().evictions.iter() {
        let bare_pod = Ref { kind: Kind::Pod, key: eviction.pod.clone() };
        let owner = eviction.workload.as_ref().unwrap_or(&bare_pod);
        tallies.entry(player.in_any_seed(owner)).or_default().evicted += 1;
    }
    tallies
}

impl Tally<'_> {
    /// "2 ready, 1 pending".
    fn states(&self) -> String {
        let mut text = format!("{} ready", self.ready);
        if self.waiting > 0 {
            text += &format!(", {} pending", self.waiting);
        }
        if self.evicted > 0 {
            text += &format!(", {} evicted", self.evicted);
        }
        text
    }

    /// "2 on node-1, 1 on node-2".
    fn places(&self) -> String {
        let each = self.nodes.iter().map(|(node, count)| format!("{count} on {node}"));
        each.collect::<Vec<_>>().join(", ")
    }
}

/// "3+1+1 over 3 nodes".
fn spread(counts: &SortedMap<&str, usize>, domain: &str) -> String {
    format!("{} over {}", shape(counts), counted(counts.len(), domain))
}

/// "3+1+1", or the range where there are many domains.
fn shape(counts: &SortedMap<&str, usize>) -> String {
    let mut counts: Vec<usize> = counts.values().copied().collect();
    counts.order_by(|a, b| b.cmp(a));
    match counts[..] {
        [most, .., least] if counts.len() > 8 => format!("{least} to {most} each"),
        _ => counts.iter().map(usize::to_string).collect::<Vec<_>>().join("+"),
    }
}

impl Scenario {
    /// Whether the author wrote the name down, in an object or in a file.
    fn names(&self, id: &Ref) -> bool {
        let name = id.key.name.as_str();
        self.files.values().any(|text| text.contains(name))
            || self.objects.iter().any(|object| object.json.at("metadata.name").text() == name)
    }

    /// Says so if a shared scenario no longer ends as it did. `player` plays `variant`, and is at
    /// the story's end.
    pub fn outcome_change(&self, player: &Player, variant: Option<&str>) -> Option<String> {
        let made = self.made_with.as_ref().filter(|made| !made.digest.is_empty())?;
        let name =
            |wanted: Option<&str>| self.variant(wanted).ok().flatten().map(|variant| &variant.name);
        let is_comparable = player.has_ended()
            && player.next_step_at() == Some(player.now())
            && name(variant) == name(made.variant.as_deref());
        if !is_comparable || player.digest() == made.digest {
            return None;
        }
        if made.release == RELEASE {
            let edited = "This scenario ends differently than when it was shared. \
                Its text may have been edited since.";
            return Some(edited.into());
        }
        Some(format!(
            "This scenario was shared with Podyard {}, and ends differently in {RELEASE}.",
            made.release
        ))
    }
}
