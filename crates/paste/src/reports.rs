//! What components said, in events, in a drain's output or quoted in prose.

use podyard_explain::recorded::{Message, Obstacle, between};
use podyard_model::{Kind, Name};

use crate::prompt::{Command, Verb, command_in};
use crate::text::Line;
use crate::{Paste, Why, pod_name, scaling_events};

#[derive(Clone, Debug)]
pub(crate) struct Report {
    pub trouble: Trouble,
    pub subject: Option<Subject>,
    /// The node, where this is the output of a drain.
    pub drained: Option<Name>,
}

#[derive(Clone, Debug)]
pub(crate) struct Subject {
    pub kind: Kind,
    pub namespace: Option<Name>,
    pub name: Name,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Trouble {
    /// A FailedScheduling message.
    Unschedulable(String),
    /// One of its clauses, quoted alone. It counts where there is no whole message.
    Clause(String),
    MultiAttach {
        volume: Name,
        holder: Option<Name>,
    },
    /// By a budget.
    EvictionRefused,
    /// What follows "is forbidden: ".
    CreationRefused(String),
    WebhookDenied {
        name: Name,
        is_of_eviction: bool,
    },
    /// A kubelet's message about a pod that it evicted.
    Evicted(String),
    /// Of a claim.
    ClassMissing,
    AwaitsConsumer,
}

const MESSAGE_STARTS: [&str; 4] = [
    "No nodes are available that match",
    "no nodes available to schedule pods",
    "failed to fit in any node",
    "fit failure on node (",
];
const EVICTION_STARTS: [&str; 4] = [
    "The node was low on resource: ",
    "The node had condition: [",
    "Pod ephemeral local storage usage exceeds",
    "Usage of EmptyDir volume ",
];
/// Warnings that only repeat what the state of an object shows.
const OF_NO_CONCERN: [&str; 4] =
    ["FailedBinding", "NodeNotReady", "Rebooted", "InvalidDiskCapacity"];
const UNNAMED_DISK: &str = "supposed-disk";
const MOST_LINES: usize = 200;
/// A longer stretch that holds no message is not searched again from each of its lines.
const MOST_LINES_RETRIED: usize = 20;
/// How far back an event can end an earlier one's trouble.
const MOST_REPORTS_ENDED: usize = 200;
const LONGEST_MESSAGE: usize = 20_000;

pub(crate) fn is_event_row(line: Line) -> bool {
    event_reason(line).is_some()
}

/// The word after the event's type, wherever the layout has that.
fn event_reason(line: Line<'_>) -> Option<(bool, &str)> {
    const MOST_CELLS_BEFORE: usize = 8;
    let mut words = line.text.split_whitespace().take(MOST_CELLS_BEFORE + 2);
    let kind = words.find(|word| matches!(*word, "Warning" | "Normal"))?;
    let is_reason =
        |word: &&str| word.starts_with(char::is_uppercase) && word.chars().all(char::is_alphabetic);
    Some((kind == "Warning", words.next().filter(is_reason)?))
        .filter(|_| !line.content().ends_with(':'))
}

/// The heading of a list of events, or the rule under it.
fn is_heading(line: Line) -> bool {
    let words = line.words();
    let has = |heading: &str| words.iter().any(|word| word.eq_ignore_ascii_case(heading));
    words.first().is_some_and(|first| *first == "Events:")
        || has("reason") && has("message") && !line.text.contains(':')
        || words.iter().all(|word| word.trim_matches('-').is_empty())
}

fn is_drain_chatter(line: Line) -> bool {
    let content = line.content();
    ["evicting pod ", "WARNING: ignoring DaemonSet", "Warning: ignoring DaemonSet"]
        .iter()
        .any(|it| content.starts_with(it))
        || content.starts_with("pod/") && content.ends_with(" evicted")
}

pub(crate) fn read_all(
    mut lines: &[Line],
    command: &Command,
    about: Option<&Subject>,
    paste: &mut Paste,
) {
    let mut command = command.clone();
    while !lines.is_empty() {
        lines = &lines[read(lines, &mut command, about, paste).unwrap_or(1)..];
    }
}

/// Reads the event or the message that starts on the first line, and says how many lines it has.
pub(crate) fn read(
    lines: &[Line],
    command: &mut Command,
    about: Option<&Subject>,
    paste: &mut Paste,
) -> Option<usize> {
    let first = lines[0];
    if let Some(name) = cordoned_node(first) {
        *command = Command::of(&format!("kubectl drain {name}"));
        return Some(1);
    }
    if is_heading(first) || is_drain_chatter(first) {
        return Some(1);
    }
    let length = 1 + lines
        .windows(2)
        .take(MOST_LINES)
        .take_while(|pair| is_wrapped(pair[0], pair[1]))
        .count();
    let words = lines[..length].iter().flat_map(|line| line.text.split_whitespace());
    let text = words.collect::<Vec<&str>>().join(" ").replace("''", "'").replace("\\\"", "\"");
    let of_autoscaler = scaling_events::meaning_of(&text)
        .or_else(|| scaling_events::meaning_of_row(&first.words()));
    if let Some(meaning) = &of_autoscaler {
        paste.has_full_group |= text.contains(scaling_events::GROUP_IS_FULL);
        paste.skip(first.number, length, Why::Autoscaler(meaning.clone()));
    }
    let Some(trouble) = trouble_in(&text) else {
        if of_autoscaler.is_some() {
            return Some(length);
        }
        if length > MOST_LINES_RETRIED && !is_event_row(first) {
            paste.skip(first.number, length, Why::NotUnderstood);
            return Some(length);
        }
        let (is_warning, reason) = event_reason(first)?;
        if reason == "SuccessfulAttachVolume" {
            end_multi_attach(&text, first.number, paste);
        } else if is_warning && !OF_NO_CONCERN.contains(&reason) {
            paste.skip(first.number, length, why_unused(reason, &text));
        }
        return Some(length);
    };
    let drained = command.name.clone().filter(|_| command.verb == Some(Verb::Drain));
    let subject = about.cloned().or_else(|| subject_of(&text, &trouble, command));
    paste.reports.push(Report { trouble, subject, drained });
    Some(length)
}

fn end_multi_attach(event: &str, line: usize, paste: &mut Paste) {
    let is_over = |report: &Report| match &report.trouble {
        Trouble::MultiAttach { volume, .. } => {
            volume == UNNAMED_DISK || event.contains(volume.as_str())
        }
        _ => false,
    };
    if paste.reports.last().is_some_and(is_over) {
        let recent =
            paste.reports.split_off(paste.reports.len().saturating_sub(MOST_REPORTS_ENDED));
        paste.reports.extend(recent.into_iter().filter(|report| !is_over(report)));
        let passed =
            "the Multi-Attach error has passed. A disk takes a while to leave its old node.";
        paste.skip(line, 0, Why::Passed(passed));
    }
}

/// From `node/a cordoned`, or the `node "a" cordoned` of old releases.
fn cordoned_node(line: Line<'_>) -> Option<&str> {
    match line.words()[..] {
        ["node", name, .., "cordoned"] => Some(name.trim_matches('"')),
        [node, .., "cordoned"] => node.strip_prefix("node/"),
        _ => None,
    }
}

fn why_unused(reason: &str, text: &str) -> Why {
    const REFUSALS: [(&str, &str); 3] = [
        (
            "security context constraint",
            "pods are refused by OpenShift's security context constraints",
        ),
        ("serviceaccount \"", "pods are refused since their ServiceAccount is missing"),
        ("pod security policy", "pods are refused by a PodSecurityPolicy"),
    ];
    if let Some((_, refusal)) = REFUSALS.iter().find(|(phrase, _)| text.contains(phrase)) {
        Why::OtherTrouble(refusal.to_string())
    } else if ["FailedScheduling", "FailedCreate", "FailedAttachVolume", "FailedMount"]
        .iter()
        .any(|it| it.starts_with(reason))
    {
        // One of these that was cut off or follows from another adds nothing to a known cause.
        Why::Symptom(reason.into())
    } else {
        Why::OtherTrouble(reason.chars().take(40).collect())
    }
}

/// Whether a message goes on in the next line.
fn is_wrapped(line: Line, next: Line) -> bool {
    let (ending, content) = (line.content(), next.content());
    if next.is_blank() || next.is_fence() || is_event_row(next) || command_in(content).is_some() {
        return false;
    }
    let is_message = is_event_row(line)
        || Obstacle::named_in(ending).is_some()
        || ["nodes are", "failed to fit", "error when evicting", "reemption"]
            .iter()
            .any(|it| ending.contains(it));
    let goes_on = ["fit failure", "preemption:", "no new claims", "Cannot evict"]
        .iter()
        .any(|it| content.starts_with(it));
    let is_open = !ending.ends_with(['.', '"', '\'', '`'])
        && content.starts_with(|c: char| c.is_ascii_digit() || c.is_lowercase());
    is_message
        && (goes_on
            || is_open && !content.starts_with("error when") && !content.starts_with("evicting"))
}

/// The trouble that a text on one line tells of.
pub(crate) fn trouble_in(text: &str) -> Option<Trouble> {
    if text.len() > LONGEST_MESSAGE {
        return None;
    }
    if let Some(message) = scheduler_message(text) {
        Some(Trouble::Unschedulable(message))
    } else if text.contains("Multi-Attach error for volume") {
        let volume =
            between(text, "volume \"", "\"").filter(|name| is_name(name)).unwrap_or(UNNAMED_DISK);
        let holder =
            text.split_once("used by pod(s) ").and_then(|(_, rest)| rest.split([' ', ',']).next());
        Some(Trouble::MultiAttach {
            volume: volume.into(),
            holder: holder.filter(|it| is_name(it)).map(Name::from),
        })
    } else if text.contains("would violate the pod's disruption budget")
        || text.contains("/eviction 429")
    {
        Some(Trouble::EvictionRefused)
    } else if let Some((_, why)) =
        text.split_once(" is forbidden: ").filter(|(start, _)| start.contains("pods"))
    {
        crate::complete::knows_refusal(why).then(|| Trouble::CreationRefused(why.into()))
    } else if let Some(name) =
        between(text, "admission webhook \"", "\" denied the request").filter(|it| is_name(it))
    {
        Some(Trouble::WebhookDenied {
            name: name.into(),
            is_of_eviction: text.contains("evicting"),
        })
    } else if let Some(at) = EVICTION_STARTS.iter().find_map(|start| text.find(start)) {
        Some(Trouble::Evicted(kubelet_message(&text[at..])))
    } else if text.contains("storageclass.storage.k8s.io \"") && text.contains("not found") {
        Some(Trouble::ClassMissing)
    } else if text.contains("waiting for first consumer") {
        Some(Trouble::AwaitsConsumer)
    } else {
        lone_clause(text).map(Trouble::Clause)
    }
}

fn is_name(word: &str) -> bool {
    podyard_model::names::check_subdomain(word).is_ok()
}

/// Without what stands before and after it, which may be anybody's words.
fn scheduler_message(text: &str) -> Option<String> {
    let ratio = text
        .find(" nodes are available")
        .and_then(|at| text[..at].rfind("0/").filter(|start| at - start < 10));
    let start = ratio.or_else(|| MESSAGE_STARTS.iter().filter_map(|it| text.find(it)).min())?;
    let message = text[start..].split(['`', '|', ';']).next()?;
    let is_part = |sentence: &&str| {
        ["preemption: ", "no new claims"].iter().any(|it| sentence.starts_with(it))
    };
    let mut sentences = message.split_inclusive(". ");
    let verdict = sentences.next()?;
    let message: String = [verdict].into_iter().chain(sentences.take_while(is_part)).collect();
    let message = message.split(".\"").next()?.trim_end_matches([' ', '"', '\'']);
    let message = if message.len() < text[start..].len() && !message.ends_with('.') {
        format!("{message}.")
    } else {
        message.into()
    };
    (!Message::read(&message).clauses.is_empty()).then_some(message)
}

/// Its first sentence, and those after it that tell of the threshold and of what the pod used.
fn kubelet_message(text: &str) -> String {
    let first = text.split(['.', '，', ',']).next().unwrap_or("");
    let is_part = |it: &&str| it.starts_with("Threshold quantity") || it.starts_with("Container ");
    let mut message = format!("{first}.");
    for sentence in text.split(". ").skip(1).take_while(is_part) {
        message += &format!(" {}.", sentence.trim_end_matches(['.', '*', '`', '"', ' ']));
    }
    message
}

/// Prose has phrases such as "had taint" too, so only those count that are surely quoted.
fn lone_clause(text: &str) -> Option<String> {
    const STARTS: [&str; 6] = [
        "node(s) ",
        "pod has unbound",
        "Insufficient ",
        "PodToleratesNodeTaints",
        "MatchNodeSelector",
        "PodFitsHostPorts",
    ];
    let start = STARTS.iter().filter_map(|it| text.find(it)).min()?;
    let clause = text[start..].split(['`', '"', ',']).next()?.split(". ").next()?;
    Obstacle::named_in(clause)?;
    // The count is left out, since the other clauses are.
    Some(clause.trim_end_matches('.').into())
}

fn subject_of(text: &str, trouble: &Trouble, command: &Command) -> Option<Subject> {
    let stated = between(text, " -n \"", "\"").or(between(text, "/namespaces/", "/"));
    let namespace = stated.map(Name::from).or(command.namespace.clone());
    let subject = |kind, name: &str| {
        is_name(name).then(|| Subject { kind, namespace: namespace.clone(), name: name.into() })
    };
    let quoted = [
        ("evicting pods/\"", "\""),
        ("evicting pod \"", "\""),
        (" pod (", ")"),
        ("/pods/", "/eviction"),
    ];
    if let Some(name) = quoted.iter().find_map(|(open, close)| between(text, open, close)) {
        return subject(Kind::Pod, name);
    }
    let before_message =
        text.split(':').next().unwrap_or("").split("Multi-Attach").next().unwrap_or("");
    for word in before_message.split(' ') {
        if let Some((resource, name)) = word.split_once('/')
            && let Some(kind) = Kind::from_resource(resource).filter(|kind| *kind != Kind::Node)
        {
            return subject(kind, name);
        }
        if pod_name::looks_generated(word) {
            return subject(Kind::Pod, word);
        }
    }
    let refused =
        between(text, "pods \"", "\"").filter(|_| matches!(trouble, Trouble::CreationRefused(_)));
    match (command.kind, &command.name) {
        (Some(kind), Some(name)) if kind != Kind::Node => subject(kind, name),
        _ => subject(Kind::Pod, refused?.trim_end_matches('-')),
    }
}
