//! How a change of release affects one workload, in words.

use podyard_engine::scheduler::{Decision, Verdict};
use podyard_engine::{Reason, Renewal};
use podyard_explain::InWords;
use podyard_explain::words::{counted, listed};
use podyard_model::{Feature, Name, Ref, SortedSet};

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Refused,
    Pending,
    Stalls,
    Preempts,
    Moved,
    /// It had one of the first four troubles, and now does better.
    Relieved,
}

pub struct Affected {
    pub workload: Ref,
    pub effect: Effect,
    pub summary: String,
    /// The API server's or the scheduler's words.
    pub message: Option<String>,
    pub causes: Vec<Feature>,
}

impl Effect {
    pub const ALL: [Effect; 6] = [
        Effect::Refused,
        Effect::Pending,
        Effect::Stalls,
        Effect::Preempts,
        Effect::Moved,
        Effect::Relieved,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Effect::Refused => "refused",
            Effect::Pending => "pending",
            Effect::Stalls => "stalls",
            Effect::Preempts => "preempts",
            Effect::Moved => "moved",
            Effect::Relieved => "relieved",
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Effect::Refused => "would be refused",
            Effect::Pending => "would be left Pending",
            Effect::Stalls => "could no longer roll out",
            Effect::Preempts => "would preempt others",
            Effect::Moved => "would be placed differently",
            Effect::Relieved => "would do better",
        }
    }

    pub fn is_unsafe(self) -> bool {
        self < Effect::Moved
    }
}

impl Affected {
    /// A side is `None` where a cluster refuses the object itself.
    pub(crate) fn of(
        workload: Ref,
        was: Option<&Renewal>,
        is: Option<&Renewal>,
        causes: Vec<Feature>,
    ) -> Affected {
        let is_admitted = |renewal: &&Renewal| renewal.refusal.is_none();
        let (effect, what) = match (was.filter(is_admitted), is.filter(is_admitted)) {
            (_, None) => (Effect::Refused, "its new pods are refused.".into()),
            (None, Some(_)) => (Effect::Relieved, "its new pods are no longer refused.".into()),
            (Some(was), Some(is)) => change_of_place(was, is),
        };
        let message = match effect {
            Effect::Refused => is.and_then(|is| is.refusal.as_ref()).map(ToString::to_string),
            Effect::Pending | Effect::Stalls => {
                is.and_then(|is| is.failure.as_ref()?.summary()).map(String::from)
            }
            Effect::Preempts | Effect::Moved | Effect::Relieved => None,
        };
        Affected { summary: format!("{workload}: {what}"), workload, effect, message, causes }
    }
}

/// What is wrong with a workload's new pods, if anything.
pub(crate) fn trouble(renewal: &Renewal) -> Option<String> {
    if renewal.refusal.is_some() {
        Some("its new pods are refused.".into())
    } else if renewal.pending > 0 {
        Some(left_pending(renewal))
    } else {
        renewal.stalls.then(|| stalled(renewal))
    }
}

fn change_of_place(was: &Renewal, is: &Renewal) -> (Effect, String) {
    if is.pending > was.pending {
        (Effect::Pending, left_pending(is))
    } else if is.stalls && !was.stalls && is.pending == 0 {
        (Effect::Stalls, stalled(is))
    } else if is.victims.len() > was.victims.len() {
        let victims = listed(is.victims.iter().collect::<SortedSet<_>>());
        (Effect::Preempts, format!("its new pods get room only by preempting {victims}."))
    } else if is.pending < was.pending {
        let more = counted(was.pending - is.pending, "more new pod");
        (Effect::Relieved, format!("there is a node for {more}."))
    } else if was.stalls && !is.stalls {
        (Effect::Relieved, "its rollouts have room again.".into())
    } else if is.victims.len() < was.victims.len() {
        (Effect::Relieved, "its new pods preempt fewer others.".into())
    } else {
        let gained = surplus(&is.nodes, &was.nodes);
        let lost = surplus(&was.nodes, &is.nodes);
        let count = of_its_pods(gained.len(), is);
        let names = |nodes: Vec<&Name>| listed(nodes.into_iter().collect::<SortedSet<_>>());
        (Effect::Moved, format!("{count} would go to {}, not {}.", names(gained), names(lost)))
    }
}

fn of_its_pods(count: usize, renewal: &Renewal) -> String {
    match renewal.pending + renewal.nodes.len() {
        1 => "its new pod".into(),
        all => format!("{count} of its {all} new pods"),
    }
}

fn left_pending(renewal: &Renewal) -> String {
    format!("no node takes {}.{}", of_its_pods(renewal.pending, renewal), obstacle(renewal))
}

fn stalled(renewal: &Renewal) -> String {
    format!(
        "a rollout needs one more pod beside the old, and no node takes it.{}",
        obstacle(renewal)
    )
}

/// A sentence with a space before it, or nothing.
fn obstacle(renewal: &Renewal) -> String {
    let found = renewal.failure.as_deref().and_then(telling_reason);
    found.map(|(node, reason)| format!(" On {node}: {}", reason.in_words())).unwrap_or_default()
}

/// That of a node which other pods close to it, where there is one: it would do otherwise.
fn telling_reason(decision: &Decision) -> Option<(&Name, &Reason)> {
    let firsts = decision.nodes.iter().filter_map(|entry| match &entry.verdict {
        Verdict::Rejected(failures) => Some((&entry.node, failures.first()?.reasons.first()?)),
        Verdict::Skipped | Verdict::Feasible(_) => None,
    });
    let named = firsts.filter(|(_, reason)| !matches!(reason, Reason::NotNamed(_)));
    named.min_by_key(|(_, reason)| (!reason.yields_to_preemption(), is_by_design(reason)))
}

/// Whether the node was never meant for the pod.
fn is_by_design(reason: &Reason) -> bool {
    matches!(reason, Reason::Taint(_) | Reason::Cordoned | Reason::NodeRule { .. })
}

/// The entries of one sorted list that the other does not match.
fn surplus<'a>(nodes: &'a [Name], others: &[Name]) -> Vec<&'a Name> {
    let mut others = others.iter().peekable();
    let mut is_unmatched = |node: &&Name| {
        while others.next_if(|other| other < node).is_some() {}
        others.next_if(|other| other == node).is_none()
    };
    nodes.iter().filter(&mut is_unmatched).collect()
}
