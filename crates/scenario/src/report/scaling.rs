//! What the autoscalers have come to: each group with why its nodes stay, and each count of
//! replicas with its arithmetic.

use podyard_engine::World;
use podyard_engine::autoscalers::Fleet;
use podyard_explain::scaling::{fleets, replicas, stay};
use podyard_model::{Json, Kind, Ref, obj};

use super::SHOWN_FINDINGS;

const SHOWN_NODES: usize = 10;

struct Entry {
    subject: Ref,
    summary: String,
    /// Of each of a group's nodes, or the steps to a count.
    reasons: Vec<String>,
}

fn entries(world: &World) -> Vec<Entry> {
    let mut entries: Vec<Entry> = world.fleets().iter().map(|it| of_fleet(world, it)).collect();
    for autoscaler in world.cluster().objects(Kind::HorizontalPodAutoscaler) {
        let Some(spec) = autoscaler.view.horizontal_pod_autoscaler() else { continue };
        let target = &spec.target;
        entries.push(Entry {
            subject: autoscaler.id.clone(),
            summary: format!(
                "{} {}, between {} and {}",
                target.kind, target.name, spec.min, spec.max
            ),
            reasons: replicas::why_this_many(world, autoscaler),
        });
    }
    entries
}

fn of_fleet(world: &World, fleet: &Fleet) -> Entry {
    let nodes = fleet.nodes.iter().map(|id| world.cluster().node(*id));
    let reasons = nodes.filter_map(|node| {
        Some(format!("{}: {}", node.spec.name, stay::why(world, &world.stay(node)?)))
    });
    Entry {
        subject: fleet.id.clone(),
        summary: fleets::standing(world, fleet),
        reasons: reasons.collect(),
    }
}

pub(super) fn as_text(world: &World) -> String {
    let entries = entries(world);
    if entries.is_empty() {
        return String::new();
    }
    let mut text = String::from("\nAutoscalers:\n");
    for Entry { subject, summary, reasons } in entries.iter().take(SHOWN_FINDINGS) {
        text += &format!("  {subject}: {summary}\n");
        for reason in reasons.iter().take(SHOWN_NODES) {
            text += &format!("    - {reason}\n");
        }
        text.extend(more("    - ", reasons.len(), SHOWN_NODES));
    }
    text + &more("  ", entries.len(), SHOWN_FINDINGS).unwrap_or_default()
}

fn more(lead: &str, count: usize, shown: usize) -> Option<String> {
    (count > shown).then(|| format!("{lead}And {} more, which -o json lists.\n", count - shown))
}

pub(super) fn as_json(world: &World) -> impl Iterator<Item = Json> {
    entries(world).into_iter().map(|Entry { subject, summary, reasons }| {
        obj! {
            "subject" => subject.key.to_string(),
            "subjectKind" => subject.kind.name(),
            "summary" => summary,
            "reasons" => Json::list(reasons),
        }
    })
}
