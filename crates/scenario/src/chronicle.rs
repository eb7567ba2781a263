//! The troubles that have stood during a run, so that a report can name those that have passed.

use podyard_engine::World;
use podyard_explain::grouped;
use podyard_explain::workloads::readiness_on_live_nodes;
use podyard_model::clock::SECOND;
use podyard_model::{Millis, Order, Ref, SortedMap};

use crate::{Finding, FindingKind, findings};

/// It looks whenever nothing is due for this long.
const LULL: Millis = 2 * SECOND;
/// In a cluster that is never still, it looks this often.
const PERIOD: Millis = 30 * SECOND;
/// A look costs one for each node and pod. So much is free, and the rest is earned by the run's
/// work, so that looking never comes to dominate.
const FREE_COST: u64 = 200_000;
const WORK_PER_COST: u64 = 40;
const MOST_TROUBLES: usize = 1000;

/// A trouble that stood at some time.
#[derive(Clone, Debug)]
pub struct Episode {
    /// As it was first seen.
    pub finding: Finding,
    /// When it was first seen to be gone, after it last stood.
    pub until: Option<Millis>,
}

#[derive(Clone, Default)]
pub(crate) struct Chronicle {
    episodes: SortedMap<(FindingKind, Ref), Episode>,
    looked_at: Millis,
    cost: u64,
}

impl Chronicle {
    /// To be called when all that was due at this moment is done.
    pub fn follow(&mut self, world: &World) {
        let is_lull = world.next_due().is_none_or(|due| due >= world.now() + LULL);
        if is_lull || world.now() >= self.looked_at + PERIOD {
            self.look(world);
        }
    }

    /// The next step may clear away what made this one fail.
    pub fn follow_step(&mut self, world: &World, exit_code: i32) {
        if exit_code == 0 { self.follow(world) } else { self.look(world) }
    }

    fn look(&mut self, world: &World) {
        let cost = (world.cluster().node_count() + world.cluster().census().live()) as u64;
        if self.cost + cost > FREE_COST + world.work() / WORK_PER_COST {
            return;
        }
        self.cost += cost;
        self.note(world);
    }

    fn note(&mut self, world: &World) {
        self.looked_at = world.now();
        for episode in self.episodes.values_mut() {
            if !is_still_short(world, &episode.finding) {
                episode.until.get_or_insert(world.now());
            }
        }
        let mut standing = findings(world);
        standing.retain(|finding| !is_before_autoscalers_look(world, finding));
        for alike in grouped(&standing) {
            let key = (alike.first.kind, alike.first.owner().clone());
            if let Some(episode) = self.episodes.get_mut(&key) {
                episode.until = None;
            } else if self.episodes.len() < MOST_TROUBLES {
                self.episodes.insert(key, Episode { finding: alike.first.clone(), until: None });
            }
        }
    }

    /// Those that no longer stand, oldest first.
    pub fn passed(&self, world: &World) -> Vec<Episode> {
        if self.episodes.is_empty() {
            return Vec::new();
        }
        let mut present = self.clone();
        present.note(world);
        let episodes = present.episodes.into_values();
        let mut passed: Vec<Episode> = episodes.filter(|it| it.until.is_some()).collect();
        passed.order_by_key(|episode| episode.finding.since);
        passed
    }
}

/// Every pod that brings a node fits none until an autoscaler has seen it.
fn is_before_autoscalers_look(world: &World, finding: &Finding) -> bool {
    finding.kind == FindingKind::Unschedulable && world.nodes_are_in_motion()
}

/// A shortfall gives way to a finding that tells its cause, but it has not passed for that.
fn is_still_short(world: &World, finding: &Finding) -> bool {
    if finding.kind != FindingKind::WorkloadShort {
        return false;
    }
    world.cluster().object(&finding.subject).is_some_and(|workload| {
        let readiness = readiness_on_live_nodes(world, workload);
        readiness.ready < readiness.wanted
    })
}
