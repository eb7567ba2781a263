//! The panels under the timeline.

mod charts;
pub mod daemon_sets;
mod decisions;
mod descheduler;
mod events;
mod storms;

use podyard_model::Kind;
use podyard_scenario::FindingKind;
use podyard_view::{Document, Panel, Tab, Tone};

use crate::record::Record;
use crate::scene::Scene;

/// The panels that have something to show, and the open one.
pub fn tabs(scene: &Scene) -> Vec<Tab> {
    use FindingKind::*;
    let logs = scene.world.logs();
    let count_of = |kinds: &[FindingKind]| {
        scene.findings.iter().filter(|finding| kinds.contains(&finding.kind)).count()
    };
    let is_descheduling = scene.world.descheduler().is_running();
    let all: [(Panel, u64, &[FindingKind], bool); 7] = [
        (Panel::Decisions, logs.decisions.total(), &[Unschedulable], true),
        (
            Panel::Storms,
            count_of(&[RetryStorm]) as u64,
            &[RetryStorm],
            !scene.world.storms().is_empty(),
        ),
        (
            Panel::DaemonSets,
            scene.cluster.objects(Kind::DaemonSet).count() as u64,
            &[DaemonSetGap],
            false,
        ),
        (
            Panel::Descheduler,
            logs.rounds.total(),
            &[EvictionLoop, ProtectedPodEvicted, ViolationNotEvicted],
            is_descheduling,
        ),
        (Panel::Events, logs.events.total(), &[], false),
        (Panel::Charts, 0, &[], true),
        (Panel::Terminal, 0, &[], true),
    ];
    let shown = all.into_iter().filter(|(panel, count, _, is_kept)| {
        *count > 0 || *is_kept || scene.focus.panel == Some(*panel)
    });
    let tab = |(panel, count, kinds, _)| Tab {
        panel,
        count,
        tone: if count_of(kinds) > 0 { Tone::Bad } else { Tone::Plain },
    };
    shown.map(tab).collect()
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
