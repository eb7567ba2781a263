//! A pod: why it is where it is, and why it was or was not evicted.

use podyard_engine::{Phase, Pod};
use podyard_explain::decision::deciding_factor;
use podyard_explain::history::{self, Entry};
use podyard_explain::recorded::{self, Comparison};
use podyard_explain::{InWords, placed, provenance, standing};
use podyard_model::{Key, Kind, Ref};
use podyard_picture::{Scene, chips};
use podyard_view::{Block, Document, FormId, Span, Tone, clock_text};

use super::pending::why_pending;
use super::{decision, findings, object, scaling};
use crate::desk::Desk;
use crate::doc::{
    bullets, callout, code, edit, folded, heading, hint, line, link, moment, node_link, para,
    pod_link, quotation, spans, subject, table,
};

const HISTORY_SHOWN: usize = 12;

pub fn draw(scene: &Scene, desk: &Desk, pod: &Pod) -> Document {
    let mut document = vec![whereabouts(scene, pod)];
    let record = beside_the_record(scene, desk, pod);
    if pod.node.is_none() && pod.is_terminating() {
        document.extend(findings::about(scene, &pod.reference()));
        document.extend(findings::fixes(scene, &pod.reference()));
    } else if pod.node.is_none() {
        document.extend(while_pending(scene, pod, record));
    } else {
        document.extend(on_its_node(scene, pod, record));
    }
    document.extend(history(scene, &pod.key));
    document.push(heading("What it asks for"));
    document.push(object::demands(pod.spec(), &pod.key));
    if let Some(defaults) = pod.annotation("kubernetes.io/limit-ranger").as_str() {
        document.push(hint(defaults));
    }
    for note in provenance::of_values(scene.world.cluster(), pod) {
        document.push(hint(note.text));
    }
    document.extend(object::labels(&pod.reference(), pod.labels()));
    document.push(actions(scene, pod));
    document
}

pub fn draw_gone(scene: &Scene, id: &Ref) -> Document {
    let departure = history::departure(scene.world, &id.key);
    let found = findings::about(scene, id);
    let mut body = Document::new();
    // A finding about it has the verdict among its causes.
    if let Some(verdict) = departure.verdict
        && found.is_empty()
    {
        body.push(para(verdict.in_words()));
    }
    for phrase in departure.sequel {
        body.push(Block::Paragraph(line(phrase)));
    }
    let mut document = vec![callout(Tone::Info, departure.title, body)];
    document.extend(found);
    document.extend(history(scene, &id.key));
    document
}

fn whereabouts(scene: &Scene, pod: &Pod) -> Block {
    let mut line = vec![chips::status_badge(scene, pod)];
    if let Some(node) = scene.cluster.node_name_of(pod) {
        line.extend(spans![" on ", node_link(node)]);
    }
    if let Some(workload) = scene.workload_of(pod) {
        line.extend(spans![format!(" · {} ", workload.kind), link(workload)]);
    }
    Block::Paragraph(line)
}

/// The plain words first, and then the scheduler's figures for those who want more.
fn while_pending(scene: &Scene, pod: &Pod, record: Option<Block>) -> Document {
    let id = pod.reference();
    let mut document = Document::from_iter(scaling::prospect(scene.world, pod));
    document.push(why_pending(scene, pod));
    if let Some(unplaced) = &pod.unplaced {
        document.push(quotation("The scheduler's message", &unplaced.message));
    }
    document.extend(record);
    document.extend(findings::fixes(scene, &id));
    document.extend(last_preemption(scene, pod));
    if let Some(forecast) = &scene.decision {
        document.extend(decision::spread(forecast));
        let nodes = [decision::scores(forecast), decision::unscored_nodes(forecast)].concat();
        document.push(folded("Every node", nodes));
    }
    document.extend(findings::chain(scene, &id));
    document
}

fn on_its_node(scene: &Scene, pod: &Pod, record: Option<Block>) -> Document {
    let mut document = Document::from_iter(trouble(scene, pod));
    if let Some(deadline) = scene.world.toleration_deadline(pod.id) {
        let title = format!("A NoExecute taint evicts it at {}", clock_text(deadline));
        document.push(callout(Tone::Warning, title, Document::new()));
    }
    document.extend(findings::about(scene, &pod.reference()));
    document.extend(fixes(scene, pod));
    document.extend(record);
    document.push(heading("Why this node"));
    document.extend(why_here(scene, pod));
    if !pod.is_terminating() {
        document.push(why_not_evicted(scene, pod));
    }
    document
}

/// A failed pod may be one of a storm, whose fixes are its workload's.
fn fixes(scene: &Scene, pod: &Pod) -> Option<Block> {
    let own = findings::fixes(scene, &pod.reference());
    if own.is_none() && pod.phase == Phase::Failed {
        return findings::fixes(scene, scene.workload_of(pod)?);
    }
    own
}

fn trouble(scene: &Scene, pod: &Pod) -> Option<Block> {
    if let Some(failure) = placed::failure(pod) {
        let mut body = vec![quotation("The kubelet's message", failure.message)];
        body.extend(failure.remark.map(para));
        return Some(callout(Tone::Bad, format!("It failed: {}", failure.reason), body));
    }
    if let Some(cause) = placed::why_still_stopping(pod) {
        return Some(callout(Tone::Warning, "It is still stopping", vec![para(cause)]));
    }
    let cause = placed::why_not_ready(scene.world, pod)?;
    let body = vec![para(format!("It has a node. {cause}"))];
    Some(callout(Tone::Warning, "Scheduling is not its problem", body))
}

/// What a dumped cluster's own scheduler said of the pod, beside what ours says.
fn beside_the_record(scene: &Scene, desk: &Desk, pod: &Pod) -> Option<Block> {
    // Once the story has given it a node, the dump's message is about another cluster.
    if pod.node.is_some() && pod.bound != 0 {
        return None;
    }
    let (_, theirs) = desk.recorded.iter().find(|(key, _)| *key == pod.key)?;
    let decision = scene.decision.as_ref()?;
    let mut body = vec![quotation("Your cluster said", theirs)];
    match recorded::compare(theirs, decision, scene.cluster.node_count()) {
        Comparison::Agrees => Some(callout(Tone::Good, "Your cluster agrees", body)),
        Comparison::Differs(gaps) => {
            if let Some(node) = &decision.node {
                body.push(para(format!("Here the pod fits on {node}.")));
            }
            body.push(para("What the dump may lack:"));
            body.push(bullets(gaps.iter().map(|gap| spans![gap.in_words()]).collect()));
            Some(callout(Tone::Warning, "Your cluster said something else", body))
        }
    }
}

fn why_here(scene: &Scene, pod: &Pod) -> Document {
    let Some(made) = scene.decision.as_ref().filter(|decision| decision.node.is_some()) else {
        return vec![para(placed::why_no_decision(scene.world, pod))];
    };
    let mut document = vec![para(deciding_factor(made))];
    document.extend(decision::scores(made));
    if let Some(obstacles) = decision::obstacles(made, None) {
        document.extend([heading("Nodes that were ruled out"), obstacles]);
    }
    document.extend(decision::spread(made));
    document.extend(last_preemption(scene, pod));
    document
}

fn last_preemption(scene: &Scene, pod: &Pod) -> Document {
    history::last_preemption(scene.world, pod).map(decision::preemption).unwrap_or_default()
}

fn why_not_evicted(scene: &Scene, pod: &Pod) -> Block {
    let standing = standing::why_not_evicted(scene.world, pod);
    let mut body = vec![para(standing.summary)];
    body.extend(standing.protection.map(para));
    if standing.opinions.len() > 1 {
        let opinions = standing.opinions.into_iter();
        body.push(bullets(
            opinions.map(|it| spans![code(it.strategy.name()), " ", it.text]).collect(),
        ));
    }
    if let Some(refusal) = scene.world.eviction_refusal(pod) {
        body.push(para(format!("A drain would be refused. {}", refusal.in_words())));
    }
    let summary = vec![Span::Strong("Why was it not evicted?".into())];
    Block::Details { summary, open: standing.was_judged, body }
}

fn history(scene: &Scene, key: &Key) -> Document {
    let entries = history::history(scene.world, key);
    if entries.is_empty() {
        return Document::new();
    }
    let too_old = entries.len().saturating_sub(HISTORY_SHOWN);
    let mut rows = Vec::new();
    for Entry { at, pod, what } in entries.into_iter().skip(too_old) {
        let mut sentence = if pod == *key { spans!["It "] } else { spans![pod_link(&pod), " "] };
        sentence.extend(line(what));
        rows.push(vec![vec![moment(at, Some(&Ref { kind: Kind::Pod, key: pod }))], sentence]);
    }
    vec![heading("History"), table(&["At", "What happened"], rows)]
}

/// A pod that has a workload is edited through that.
fn actions(scene: &Scene, pod: &Pod) -> Block {
    let id = pod.reference();
    let Some(workload) = scene.workload_of(pod).filter(|it| scene.world.exists(it)) else {
        return Block::Actions(object::actions(&id));
    };
    let label = format!("Edit {}", workload.key.name);
    let mut actions = vec![edit(&label, FormId::Edit(subject(workload)))];
    actions.extend(object::yaml_and_delete(&id));
    Block::Actions(actions)
}
