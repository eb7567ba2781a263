//! The panels under the timeline.

mod charts;
pub mod daemon_sets;
mod decisions;
mod descheduler;
mod events;
mod storms;

use podyard_explain::FindingKind;
use podyard_model::Kind;
use podyard_picture::Scene;
use podyard_view::{Document, Panel, Tab, Tone};

use crate::record::Record;

const PANELS: [Panel; 7] = [
    Panel::Decisions,
    Panel::Storms,
    Panel::DaemonSets,
    Panel::Descheduler,
    Panel::Events,
    Panel::Charts,
    Panel::Terminal,
];

/// The panels that have something to show, and the open one.
pub fn tabs(scene: &Scene) -> Vec<Tab> {
    let mut tabs = Vec::new();
    for panel in PANELS {
        let count = count(scene, panel);
        if count > 0 || is_shown_at_zero(scene, panel) || scene.focus.panel == Some(panel) {
            let tone = if alarm_count(scene, panel) > 0 { Tone::Bad } else { Tone::Plain };
            tabs.push(Tab { panel, count, tone });
        }
    }
    tabs
}

/// The number on a panel's tab.
fn count(scene: &Scene, panel: Panel) -> u64 {
    let logs = scene.world.logs();
    match panel {
        Panel::Decisions => logs.decisions.total(),
        Panel::Storms => alarm_count(scene, panel) as u64,
        Panel::DaemonSets => scene.cluster.objects(Kind::DaemonSet).count() as u64,
        Panel::Descheduler => logs.rounds.total(),
        Panel::Events => logs.events.total(),
        Panel::Charts | Panel::Terminal => 0,
    }
}

fn is_shown_at_zero(scene: &Scene, panel: Panel) -> bool {
    match panel {
        Panel::Decisions | Panel::Charts | Panel::Terminal => true,
        Panel::Storms => !scene.world.storms().is_empty(),
        Panel::Descheduler => scene.world.descheduler().is_running(),
        Panel::DaemonSets | Panel::Events => false,
    }
}

/// How many findings stand that the panel has more to say about.
fn alarm_count(scene: &Scene, panel: Panel) -> usize {
    use FindingKind::*;
    let kinds: &[FindingKind] = match panel {
        Panel::Decisions => &[Unschedulable, ScaleUpRefused, PodOnCordonedNode],
        Panel::Storms => &[RetryStorm],
        Panel::DaemonSets => &[DaemonSetGap],
        Panel::Descheduler => &[EvictionLoop, ProtectedPodEvicted, ViolationNotEvicted],
        Panel::Events | Panel::Charts | Panel::Terminal => &[],
    };
    scene.findings.iter().filter(|finding| kinds.contains(&finding.kind)).count()
}

pub fn draw(scene: &Scene, record: &Record) -> Document {
    match scene.focus.panel {
        Some(Panel::Decisions) => decisions::draw(scene),
        Some(Panel::Storms) => storms::draw(scene),
        Some(Panel::DaemonSets) => daemon_sets::draw(scene),
        Some(Panel::Descheduler) => descheduler::draw(scene),
        Some(Panel::Events) => events::draw(scene),
        Some(Panel::Charts) => charts::draw(scene, record),
        Some(Panel::Terminal) | None => Document::new(),
    }
}
