//! A run as JSON, as a transcript, as Markdown and as a picture.

mod course;
mod fixes;
mod json;
mod markdown;
mod scaling;
mod text;

pub use course::{fates_as_markdown, fates_as_text};
pub use fixes::{fix_as_json, fix_as_markdown, fix_as_text};
pub use json::finding_as_json;
pub use markdown::{escaped, fenced, hyperlink};
use podyard_explain::grouped;
use podyard_explain::pods::Stage;
use podyard_explain::words::{counted, time};
use podyard_model::SortedMap;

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
    /// "After 15s: 3 nodes; 4 pods ready, 1 pending; 2 evictions." Then the steps that failed, and
    /// the troubles that came and went.
    pub fn summary(&self) -> String {
        let mut parts = vec![self.nodes_in_words(), self.pods_in_words()];
        let evictions = self.world().logs().evictions.total();
        if evictions > 0 {
            parts.push(counted(evictions, "eviction"));
        }
        let mut sentences = vec![format!("After {}: {}.", time(self.now()), parts.join("; "))];
        sentences.extend(self.failed_steps_in_words());
        sentences.extend(self.passed_troubles_in_words());
        sentences.join(" ")
    }

    fn nodes_in_words(&self) -> String {
        let world = self.world();
        let nodes = world.cluster().nodes();
        let lost = nodes.filter(|node| !node.spec.is_ready() || !world.kubelet_is_up(node.id));
        let all = counted(world.cluster().node_count(), "node");
        match lost.count() {
            0 => all,
            lost => format!("{all}, {lost} lost"),
        }
    }

    fn pods_in_words(&self) -> String {
        let mut counts: SortedMap<Stage, usize> = SortedMap::new();
        for pod in self.world().cluster().pods() {
            *counts.entry(Stage::of(pod)).or_default() += 1;
        }
        let ready = counts.remove(&Stage::Running).unwrap_or(0);
        let mut text = format!("{} ready", counted(ready, "pod"));
        for (stage, count) in counts {
            let state = match stage {
                Stage::Pending => "pending",
                Stage::Starting => "not ready",
                Stage::Running => "ready",
                Stage::Crashing => "crashing",
                Stage::Terminating => "terminating",
                Stage::Succeeded => "completed",
                Stage::Failed => "failed",
            };
            text += &format!(", {count} {state}");
        }
        text
    }
}
