//! What a run notes on its way, for the charts and the timeline's marks.

use podyard_engine::{Census, World};
use podyard_model::clock::SECOND;
use podyard_model::{Kind, Millis, Ref};
use podyard_scenario::{FindingKind, findings};

/// Past this many samples, every other one goes and they are taken half as often.
const MOST_SAMPLES: usize = 240;
const MOST_ONSETS: usize = 500;
const MOST_TROUBLES_A_SAMPLE: usize = 20;

pub struct Sample {
    pub at: Millis,
    pub census: Census,
    pub evictions: u64,
    /// What pods request, in percent of what the nodes have.
    pub cpu: u64,
    pub memory: u64,
    pub cpu_of_fullest_node: u64,
    pub nodes: u64,
    pub booting: u64,
    /// Of the workloads that are autoscaled: their replicas, and how many their load asks for.
    pub replicas: u64,
    pub demand: u64,
    standing: Vec<Trouble>,
}

/// A finding, whichever of a workload's pods it is about.
#[derive(PartialEq)]
struct Trouble {
    kind: FindingKind,
    subject: Ref,
}

/// What the nodes' pods request of one resource, and what the nodes have.
#[derive(Default)]
struct Total {
    requested: i64,
    allocatable: i64,
}

impl Total {
    fn add(&mut self, requested: i64, allocatable: i64) {
        self.requested = self.requested.saturating_add(requested);
        self.allocatable = self.allocatable.saturating_add(allocatable);
    }

    fn percent(&self) -> u64 {
        percent(self.requested, self.allocatable).into()
    }
}

/// The moment when a finding came up.
pub struct Onset {
    pub at: Millis,
    pub label: String,
}

pub struct Record {
    pub samples: Vec<Sample>,
    pub onsets: Vec<Onset>,
    interval: Millis,
}

impl Default for Record {
    fn default() -> Record {
        Record { samples: Vec::new(), onsets: Vec::new(), interval: SECOND }
    }
}

pub fn percent(part: i64, whole: i64) -> u32 {
    (part as f64 * 100.0 / whole.max(1) as f64).round() as u32
}

/// Where an autoscaler has no opinion, the demand counts as met.
fn replicas_and_demand(world: &World) -> (u64, u64) {
    let cluster = world.cluster();
    let counts = cluster.objects(Kind::HorizontalPodAutoscaler).filter_map(|autoscaler| {
        let target = &autoscaler.view.horizontal_pod_autoscaler()?.target;
        let replicas =
            cluster.object(&target.in_namespace(&autoscaler.id.key.namespace)?)?.replicas();
        let scaling = world.reckoning(&autoscaler.id.key).and_then(|it| it.scaling());
        Some((replicas as u64, scaling.map_or(replicas, |it| it.proposal) as u64))
    });
    counts.fold((0, 0), |sum, each| (sum.0 + each.0, sum.1 + each.1))
}

impl Sample {
    pub fn of(world: &World) -> Sample {
        let mut cpu = Total::default();
        let mut memory = Total::default();
        let mut fullest = 0;
        for node in world.cluster().nodes() {
            let size = &node.spec.allocatable;
            cpu.add(node.requested.cpu, size.cpu);
            memory.add(node.requested.memory, size.memory);
            fullest = fullest.max(percent(node.requested.cpu, size.cpu));
        }
        let (replicas, demand) = replicas_and_demand(world);
        Sample {
            nodes: world.cluster().node_count() as u64,
            booting: world.arrivals().filter(|arrival| !arrival.is_registered).count() as u64,
            replicas,
            demand,
            at: world.now(),
            census: world.cluster().census(),
            evictions: world.logs().evictions.total(),
            cpu: cpu.percent(),
            memory: memory.percent(),
            cpu_of_fullest_node: fullest.into(),
            standing: Vec::new(),
        }
    }
}

impl Record {
    /// Whether copying the world, or listing its findings, is next to free.
    pub fn is_small(world: &World) -> bool {
        world.cluster().node_count() + world.cluster().census().live() <= 3000
    }

    pub fn next_sample(&self) -> Millis {
        self.samples.last().map_or(0, |last| (last.at / self.interval + 1) * self.interval)
    }

    /// Takes a sample if one is due, and returns the work that it took.
    pub fn sample(&mut self, world: &World) -> u64 {
        if world.now() < self.next_sample() {
            return 0;
        }
        let mut sample = Sample::of(world);
        let found = if Record::is_small(world) { findings(world) } else { Vec::new() };
        let work = 100 + world.cluster().node_count() + 50 * found.len();
        for finding in found {
            let subject = finding.workload.unwrap_or(finding.subject);
            let trouble = Trouble { kind: finding.kind, subject };
            let has_room = sample.standing.len() < MOST_TROUBLES_A_SAMPLE;
            if has_room && !sample.standing.contains(&trouble) {
                self.note_onset(&trouble, finding.since, sample.at);
                sample.standing.push(trouble);
            }
        }
        self.samples.push(sample);
        if self.samples.len() > MOST_SAMPLES {
            self.samples = std::mem::take(&mut self.samples).into_iter().step_by(2).collect();
            self.interval *= 2;
        }
        work as u64
    }

    /// Marks the trouble on the timeline, unless the last sample had it too.
    fn note_onset(&mut self, trouble: &Trouble, since: Millis, now: Millis) {
        let last = self.samples.last();
        let is_known = last.is_some_and(|last| last.standing.contains(trouble));
        if is_known || self.onsets.len() >= MOST_ONSETS {
            return;
        }
        let is_recent = last.is_some_and(|last| since > last.at);
        let label = format!("{}: {}", trouble.kind.title(), trouble.subject.key.name);
        self.onsets.push(Onset { at: if is_recent { since } else { now }, label });
    }

    pub fn forget_from(&mut self, moment: Millis) {
        self.samples.retain(|sample| sample.at < moment);
        let last = self.samples.last().map_or(-1, |last| last.at);
        self.onsets.retain(|onset| onset.at <= last);
        while self.interval > SECOND && moment / self.interval < MOST_SAMPLES as Millis / 4 {
            self.interval /= 2;
        }
    }
}
