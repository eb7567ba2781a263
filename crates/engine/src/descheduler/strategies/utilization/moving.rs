//! Evicts pods from some nodes, for as long as others have room for them.

use podyard_model::{Name, show_amount};

use super::{Load, Settings};
use crate::Pod;
use crate::descheduler::strategies::{Listing, Pass, sort_by_priority};
use crate::descheduler::{Exclusion, Outcome, Violation, pod_facts};

/// What is to become of the sources.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::descheduler::strategies) enum Aim {
    /// To be brought down to their ceilings.
    Relieve,
    Empty,
}

/// Pods are to leave the sources, in this order, for the targets.
pub(in crate::descheduler::strategies) struct Move<'a> {
    pub settings: &'a Settings,
    pub aim: Aim,
    pub sources: Vec<Load<'a>>,
    pub targets: Vec<Load<'a>>,
}

/// Why nothing moves.
struct Standstill {
    logged: &'static str,
    remark: &'static str,
}

/// What all the targets together can still take of one resource.
struct Room {
    resource: Name,
    left: i64,
}

impl Move<'_> {
    /// `log_source` is where upstream says that there is nothing to do.
    pub fn carry_out(mut self, pass: &mut Pass, log_source: &'static str) {
        if let Some(Standstill { logged, remark }) = self.standstill(pass.nodes.len()) {
            pass.log(log_source, format_args!("\"{logged}\""));
            pass.remark(remark.into());
            return;
        }
        let mut rooms = self.pooled_room();
        let amounts: Vec<String> = rooms
            .iter()
            .map(|room| format!("{}={}", room.resource, show_amount(&room.resource, room.left)))
            .collect();
        pass.log(
            "nodeutilization.go:186",
            format_args!("\"Total capacity to be moved\" {}", amounts.join(" ")),
        );
        for source in std::mem::take(&mut self.sources) {
            self.move_pods_off(pass, source, &mut rooms);
        }
    }

    fn standstill(&self, all_nodes: usize) -> Option<Standstill> {
        let underutilized = match self.aim {
            Aim::Relieve => self.targets.len(),
            Aim::Empty => self.sources.len(),
        };
        if underutilized == 0 {
            Some(Standstill {
                logged: "No node is underutilized, nothing to do here, you might tune your \
                         thresholds further",
                remark: "No node is at or below every one of the thresholds, so nothing moves.",
            })
        } else if underutilized <= self.settings.number_of_nodes {
            Some(Standstill {
                logged: "Number of nodes underutilized is less or equal than NumberOfNodes, \
                         nothing to do here",
                remark: "No more nodes are underutilized than numberOfNodes allows, so nothing \
                         moves.",
            })
        } else if underutilized == all_nodes {
            Some(Standstill {
                logged: "All nodes are underutilized, nothing to do here",
                remark: "Every node is underutilized, so nothing moves.",
            })
        } else if self.sources.is_empty() {
            Some(Standstill {
                logged: "All nodes are under target utilization, nothing to do here",
                remark: "No node is above a target threshold, so nothing moves.",
            })
        } else if self.targets.is_empty() {
            Some(Standstill {
                logged: "No node is available to schedule the pods, nothing to do here",
                remark: "Every other node is cordoned, so nothing moves.",
            })
        } else {
            None
        }
    }

    /// In the order of each node's levels.
    fn pooled_room(&self) -> Vec<Room> {
        let levels = self.targets.first().map_or(&[][..], |first| &first.levels);
        let mut rooms: Vec<Room> =
            levels.iter().map(|level| Room { resource: level.resource.clone(), left: 0 }).collect();
        for target in &self.targets {
            for (room, level) in rooms.iter_mut().zip(&target.levels) {
                room.left = room.left.saturating_add(level.ceiling.saturating_sub(level.used));
            }
        }
        rooms
    }

    /// Evicts a node's pods, lowest priority first, while that is needed and the targets have room.
    fn move_pods_off(&self, pass: &mut Pass, mut source: Load, rooms: &mut [Room]) {
        let violation = match self.aim {
            Aim::Relieve => Violation::OnBusyNode,
            Aim::Empty => Violation::OnIdleNode,
        };
        let mut pods = pass.pods_on(source.node.id, Listing::Live);
        pods.retain(|pod| !pod.is_terminating());
        sort_by_priority(&mut pods);
        let mut evicted = 0;
        for pod in pods {
            let outcome = match self.reason_to_stay(pass, &pod, &source, rooms, evicted) {
                Some(outcome) => outcome,
                None => pass.evict(&pod),
            };
            let is_gone = pass.record(&pod, violation.clone(), outcome);
            if is_gone {
                evicted += 1;
                let requests = pod_facts::requests(pod.spec());
                for (level, room) in source.levels.iter_mut().zip(rooms.iter_mut()) {
                    let amount = requests.get(&level.resource);
                    level.used = level.used.saturating_sub(amount);
                    room.left = room.left.saturating_sub(amount);
                }
            }
        }
    }

    fn reason_to_stay(
        &self,
        pass: &mut Pass,
        pod: &Pod,
        source: &Load,
        rooms: &[Room],
        evicted: i64,
    ) -> Option<Outcome> {
        let protections = pass.protections(pod);
        if !protections.is_empty() {
            return Some(Outcome::Protected(protections));
        }
        if let Some(exclusion) = pass.scope.exclusion(pod) {
            return Some(Outcome::OutOfScope(exclusion));
        }
        if self.settings.needs_request && !self.settings.has_threshold_for_a_request_of(pod) {
            return Some(Outcome::OutOfScope(Exclusion::NoRequest));
        }
        if self.aim == Aim::Relieve && source.is_within_ceilings() {
            return Some(Outcome::NotNeeded);
        }
        // The room is pooled and only has to be above zero, so the last pod may fit nowhere.
        if let Some(full) = rooms.iter().find(|room| room.left <= 0) {
            return Some(Outcome::TargetsFull(full.resource.clone()));
        }
        if let Some(most) = self.settings.most_per_node
            && evicted >= most
        {
            return Some(Outcome::Limit { field: "evictionLimits.node", most });
        }
        if !self.has_tolerated_target(pass, pod) {
            return Some(Outcome::TargetsTainted);
        }
        pass.veto(pod)
    }

    /// Upstream counts taints of every effect, and wants at least as many tolerations as taints.
    fn has_tolerated_target(&self, pass: &mut Pass, pod: &Pod) -> bool {
        let tolerations = &pod.spec().tolerations;
        let found = self.targets.iter().position(|target| {
            let node = &target.node.spec;
            tolerations.len() >= node.taints.len() && node.untolerated(tolerations).next().is_none()
        });
        pass.charge(found.unwrap_or(self.targets.len()));
        found.is_some()
    }
}
