//! What the selected pod or DaemonSet makes of each node.

use podyard_engine::scheduler::{Decision, NodeVerdict, Verdict as Judged};
use podyard_engine::{Node, NodeId, Reason};
use podyard_model::{Kind, Order, Taint};
use podyard_view::{Tone, Verdict, clock_text};

use crate::panels::daemon_sets;
use crate::scene::Scene;

#[derive(Default)]
pub struct Verdicts<'a> {
    pub caption: Option<String>,
    decision: Option<&'a Decision>,
    /// Sorted by name.
    by_node: Vec<&'a NodeVerdict>,
    /// The decision is what would happen now, not one that was made.
    is_forecast: bool,
    /// Sorted by node.
    daemons: Vec<(NodeId, Verdict)>,
}

/// Two or three words that name a kind of reason.
pub fn headline(reason: &Reason) -> String {
    use Reason::*;
    let words = match reason {
        Cordoned => "Cordoned",
        Reason::Taint(_) => "Taint not tolerated",
        NodeName(_) | NotNamed(_) | NamesConflict => "Not the node it names",
        NodeRule { .. } | ProfileAffinity(_) | LabelPresence { .. } => "Labels do not match",
        HostPort { .. } => "Host port taken",
        Insufficient { resource, .. } => match resource.as_str() {
            "pods" => "Too many pods",
            "cpu" => "Not enough CPU",
            other => return format!("Not enough {other}"),
        },
        SpreadLabelMissing(_) => "No label to spread by",
        Skew { .. } => "Spread too uneven",
        PodAffinity { .. } | ServiceAffinity { .. } => "Not beside its partners",
        PodAntiAffinity { .. } | Repelled { .. } => "Anti-affinity",
        DiskConflict { .. } | ClaimInUse(_) => "Volume in use",
        VolumeCount { .. } => "Too many volumes",
        VolumeNodes { .. } | VolumeZone { .. } => "Volume out of reach",
        ClaimMissing(_) | ClaimDeleted(_) => "No such claim",
        _ => "No volume",
    };
    words.into()
}

/// Every reason against a node, starting with the one that the scheduler counts.
pub fn reasons(verdict: &Judged) -> impl Iterator<Item = &Reason> {
    let failures = if let Judged::Rejected(failures) = verdict { &failures[..] } else { &[] };
    let all = || failures.iter().flat_map(|failure| &failure.reasons);
    // A cordon brings its own taint along, which is no second reason.
    let is_cordoned = all().any(|reason| matches!(reason, Reason::Cordoned));
    all().filter(move |reason| {
        !(is_cordoned
            && matches!(reason, Reason::Taint(taint) if taint.key == Taint::UNSCHEDULABLE))
    })
}

/// `None` where the node was not scored.
pub fn total(verdict: &Judged) -> Option<i64> {
    match verdict {
        Judged::Feasible(scores) if !scores.is_empty() => Some(scores.iter().sum()),
        _ => None,
    }
}

pub const SKIPPED: &str = "The scheduler had found enough nodes before it came to this one.";

impl<'a> Verdicts<'a> {
    pub fn of(scene: &'a Scene) -> Verdicts<'a> {
        // The refusals of a pod that is gone would make a cured cluster look ill.
        let is_telling = |decision: &&Decision| {
            !decision.nodes.is_empty()
                && (decision.node.is_some() || scene.pod_in_question().is_some())
        };
        if let Some(decision) = scene.decision.as_ref().filter(is_telling) {
            let is_forecast = scene.pod_in_question().is_some_and(|pod| pod.node.is_none());
            let (name, at) = (&decision.pod.name, clock_text(decision.at));
            let mut by_node: Vec<&NodeVerdict> = decision.nodes.iter().collect();
            by_node.order_by(|a, b| a.node.cmp(&b.node));
            return Verdicts {
                caption: Some(match is_forecast {
                    true => format!("Could {name} go on each node now?"),
                    false => format!("How the scheduler saw each node for {name}, at {at}"),
                }),
                decision: Some(decision),
                by_node,
                is_forecast,
                daemons: Vec::new(),
            };
        }
        let Some(id) = scene
            .selected
            .as_ref()
            .filter(|id| id.kind == Kind::DaemonSet && scene.world.exists(id))
        else {
            return Verdicts::default();
        };
        Verdicts {
            caption: Some(format!("Does {} want a pod on each node?", id.key.name)),
            daemons: scene
                .world
                .daemon_nodes(id)
                .into_iter()
                .map(|node| (node.node, daemon_sets::standing(scene.cluster, &node)))
                .collect(),
            ..Verdicts::default()
        }
    }

    fn judged(&self, node: &Node) -> Option<&'a Judged> {
        let place = self.by_node.binary_search_by(|judged| judged.node.cmp(&node.spec.name));
        Some(&self.by_node[place.ok()?].verdict)
    }

    fn daemon(&self, node: &Node) -> Option<&Verdict> {
        Some(&self.daemons[self.daemons.binary_search_by_key(&node.id, |(id, _)| *id).ok()?].1)
    }

    fn is_chosen(&self, node: &Node) -> bool {
        self.decision.is_some_and(|decision| decision.node.as_ref() == Some(&node.spec.name))
    }

    pub fn tone(&self, node: &Node) -> Option<Tone> {
        Some(match self.judged(node) {
            None => self.daemon(node)?.tone,
            Some(Judged::Skipped) => Tone::Plain,
            Some(Judged::Rejected(_)) => Tone::Bad,
            Some(Judged::Feasible(_)) if self.is_chosen(node) => Tone::Good,
            Some(Judged::Feasible(_)) => Tone::Info,
        })
    }

    pub fn on(&self, node: &Node) -> Option<Verdict> {
        let tone = self.tone(node)?;
        let Some(verdict) = self.judged(node) else {
            return self.daemon(node).cloned();
        };
        let mut why: Vec<String> = reasons(verdict).map(Reason::explanation).collect();
        let headline = match (verdict, reasons(verdict).next()) {
            (_, Some(first)) => headline(first),
            (Judged::Skipped, _) => {
                why.push(SKIPPED.into());
                "Not looked at".into()
            }
            _ => {
                let word = match (self.is_chosen(node), self.is_forecast) {
                    (true, true) => "Would be chosen",
                    (true, false) => "Chosen",
                    (false, _) => "Fits",
                };
                total(verdict).map_or(word.into(), |total| format!("{word} · score {total}"))
            }
        };
        Some(Verdict { tone, headline, reasons: why })
    }
}
