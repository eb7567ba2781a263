//! A run as JSON, as a transcript, as Markdown and as a picture.

mod fixes;
mod json;
mod markdown;
mod text;

use podyard_explain::grouped;
use podyard_explain::words::{counted, time};

use crate::{Finding, Player, findings_and_remarks};

/// Findings past this many are only counted in the reports that people read.
const SHOWN_FINDINGS: usize = 20;

/// The standing findings, where those of one kind and workload are one, with how many they are.
/// The remarks come last.
fn grouped_findings(player: &Player) -> Vec<(Finding, usize)> {
    let standing = findings_and_remarks(player.world());
    grouped(&standing).into_iter().map(|alike| (alike.first.clone(), alike.count)).collect()
}

/// The [`grouped_findings`] that are troubles, and those that are remarks.
fn troubles_and_remarks(player: &Player) -> [Vec<(Finding, usize)>; 2] {
    let groups = grouped_findings(player).into_iter();
    let (remarks, troubles) = groups.partition(|(finding, _)| finding.is_remark());
    [troubles, remarks]
}

fn with_others(finding: &Finding, count: usize) -> String {
    match count {
        1 => finding.summary.clone(),
        _ => format!("{} ({} like it of {})", finding.summary, count - 1, finding.owner()),
    }
}

impl Player {
    /// "After 15s: 3 nodes; 4 pods running, 1 pending; 2 evictions."
    pub fn summary(&self) -> String {
        let cluster = self.world().cluster();
        let logs = self.world().logs();
        let census = cluster.census();
        let mut text = format!(
            "After {}: {}; {} running",
            time(self.now()),
            counted(cluster.node_count(), "node"),
            counted(census.running, "pod")
        );
        let others = [
            (census.starting, "starting"),
            (census.unscheduled, "pending"),
            (census.failed, "failed"),
            (census.succeeded, "completed"),
        ];
        for (count, state) in others.into_iter().filter(|(count, _)| *count > 0) {
            text += &format!(", {count} {state}");
        }
        if logs.evictions.total() > 0 {
            text += &format!("; {}", counted(logs.evictions.total(), "eviction"));
        }
        text + "."
    }
}
