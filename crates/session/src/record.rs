//! What a run notes on its way, for the charts and the timeline's marks.

use podyard_engine::{Census, World};
use podyard_model::clock::SECOND;
use podyard_model::{Millis, Ref};
use podyard_scenario::{FindingKind, findings};

/// Past this many samples, every other one goes and they are taken half as often.
const MOST_SAMPLES: usize = 240;
const MOST_ONSETS: usize = 500;

pub struct Sample {
    pub at: Millis,
    pub census: Census,
    pub evictions: u64,
    /// Requests as a percentage of all nodes' CPU, of their memory, and of the fullest node's CPU.
    pub usage: [u64; 3],
    standing: Vec<(FindingKind, Ref)>,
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

impl Sample {
    pub fn of(world: &World) -> Sample {
        let (mut used, mut room, mut fullest) = ([0i64; 2], [0i64; 2], 0);
        for node in world.cluster().nodes() {
            let (requested, size) = (&node.requested, &node.spec.allocatable);
            used =
                [used[0].saturating_add(requested.cpu), used[1].saturating_add(requested.memory)];
            room = [room[0].saturating_add(size.cpu), room[1].saturating_add(size.memory)];
            fullest = fullest.max(percent(requested.cpu, size.cpu));
        }
        Sample {
            at: world.now(),
            census: world.cluster().census(),
            evictions: world.logs().evictions.total(),
            usage: [percent(used[0], room[0]), percent(used[1], room[1]), fullest].map(u64::from),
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
        let last = self.samples.last();
        for finding in found {
            let key = (finding.kind, finding.workload.unwrap_or(finding.subject));
            if sample.standing.contains(&key) || sample.standing.len() == 20 {
                continue;
            }
            if last.is_none_or(|last| !last.standing.contains(&key))
                && self.onsets.len() < MOST_ONSETS
            {
                let is_recent = last.is_some_and(|last| finding.since > last.at);
                let at = if is_recent { finding.since } else { sample.at };
                self.onsets
                    .push(Onset { at, label: format!("{}: {}", key.0.title(), key.1.key.name) });
            }
            sample.standing.push(key);
        }
        self.samples.push(sample);
        if self.samples.len() > MOST_SAMPLES {
            let mut is_kept = false;
            self.samples.retain(|_| {
                is_kept = !is_kept;
                is_kept
            });
            self.interval *= 2;
        }
        work as u64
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
