//! A pod: why it is where it is, and why it was or was not evicted.

use podyard_engine::descheduler::Outcome;
use podyard_engine::scheduler::Decision;
use podyard_engine::{Phase, Pod};
use podyard_model::{Key, Kind, Name, Ref};
use podyard_view::{Block, Document, FormId, PodState, Tone};

use super::demands::demands;
use super::dump::beside_the_record;
use super::pending::{last_preemption, why_pending, workings};
use super::{decision, findings, history, object};
use crate::doc::{
    badge, callout, code, counted, duration, edit, heading, link, node_link, para, pod_link,
    quotation, spans, subject,
};
use crate::picture::chips;
use crate::scene::Scene;

/// `recorded` is what the pod's own cluster said of it, in a dump.
pub fn explain(scene: &Scene, pod: &Pod, recorded: Option<&Name>) -> Document {
    let id = pod.reference();
    let mut standing = spans![badge(chips::tone(pod), &chips::status(scene, pod))];
    standing.extend(
        scene
            .cluster
            .node_name_of(pod)
            .into_iter()
            .flat_map(|node| spans![" on ", node_link(node)]),
    );
    standing.extend(
        scene
            .workload_of(pod)
            .into_iter()
            .flat_map(|owner| spans![format!(" · {} ", owner.kind), link(owner)]),
    );
    let mut document = vec![Block::Paragraph(standing)];
    if pod.node.is_none() {
        document.extend(why_pending(scene, pod));
        let message = pod.unplaced.as_ref().map(|unplaced| &unplaced.message);
        document.extend(message.map(|message| quotation("The scheduler's message", message)));
        document.extend(beside_the_record(scene, recorded));
        document.extend(findings::fixes(scene, &id));
        document.extend(workings(scene, pod));
    } else {
        document.extend(trouble(scene, pod));
        document.extend(scene.world.toleration_deadline(pod.id).map(|at| {
            callout(
                Tone::Warning,
                format!("A NoExecute taint evicts it at {}", podyard_view::clock_text(at)),
                Document::new(),
            )
        }));
        document.extend(findings::about(scene, &id));
        let storm = scene.workload_of(pod).filter(|_| pod.phase == Phase::Failed);
        document.extend(findings::fixes(scene, &id).or_else(|| findings::fixes(scene, storm?)));
        document.extend(beside_the_record(scene, recorded));
        document.extend(why_here(scene, pod));
        document.extend(why_not_evicted(scene, pod));
    }
    document.extend(history::history(scene, &pod.key));
    document.push(heading("What it asks for"));
    document.push(demands(pod.spec(), &pod.key));
    let defaulted = pod.annotation("kubernetes.io/limit-ranger").as_str();
    document.extend(defaulted.map(crate::doc::hint));
    document.extend(object::labels(&id, pod.labels()));
    let mut actions = object::actions(&id);
    if let Some(owner) = scene.workload_of(pod).filter(|owner| scene.world.exists(owner)) {
        actions[0] = edit(&format!("Edit {}", owner.key.name), FormId::Edit(subject(owner)));
    }
    document.push(Block::Actions(actions));
    document
}

pub fn gone(scene: &Scene, key: &Key) -> Document {
    let mut newest_first = scene.world.logs().evictions.iter().rev();
    let last_decision = scene.last_decision(key);
    let title = match newest_first.find(|eviction| eviction.pod == *key) {
        Some(eviction) => format!("It was evicted by {}", history::evictor(eviction.by)),
        None if last_decision.is_some() => "It has been deleted".into(),
        None => "There is no such pod at this moment".into(),
    };
    let mut body = Document::new();
    let verdicts = scene.world.logs().rounds.iter().rev().flat_map(|round| round.verdicts());
    let mut evicted =
        verdicts.filter(|(_, verdict)| verdict.pod == *key && verdict.outcome.is_eviction());
    let found = findings::about(scene, &Ref { kind: Kind::Pod, key: key.clone() });
    let verdict = evicted.next().filter(|_| found.is_empty());
    body.extend(verdict.map(|(_, verdict)| para(verdict.explanation())));
    let decisions = scene.world.logs().decisions.iter().rev();
    let takes_it = |decision: &&Decision| {
        decision.nomination().is_some_and(|chosen| chosen.victims.iter().any(|(pod, _)| pod == key))
    };
    let preemptor = { decisions }.find(takes_it);
    body.extend(preemptor.map(|decision| {
        Block::Paragraph(spans!["It made room for ", pod_link(&decision.pod), "."])
    }));
    body.extend(
        history::successor(scene, key)
            .map(|next| Block::Paragraph(spans![pod_link(&next), " took its place."])),
    );
    let owner = last_decision.and_then(|decision| decision.owner.as_ref());
    let workload = owner.map(|owner| scene.cluster.top_owner(owner));
    body.extend(workload.filter(|id| scene.world.exists(id)).map(|id| {
        let pods = || scene.pods_of(id).filter(|pod| pod.is_active());
        let ready = pods().filter(|pod| pod.is_ready()).count();
        let state = format!(" now has {ready} of {} ready.", counted(pods().count(), "pod"));
        Block::Paragraph(spans![format!("Its {} ", id.kind), link(id), state])
    }));
    let mut document = vec![callout(Tone::Info, title, body)];
    document.extend(found);
    document.extend(history::history(scene, key));
    document
}

/// What is wrong with a pod that has its node.
fn trouble(scene: &Scene, pod: &Pod) -> Option<Block> {
    if let Some(failure) = &pod.failure {
        let mut body = vec![quotation("The kubelet's message", &failure.1)];
        if pod.disruption.is_none() && pod.recorded.is_null() {
            body.push(para("The kubelet checks each pod again before it starts it. A pod that it rejects stays Failed, and is never tried on another node."));
        }
        return Some(callout(Tone::Bad, format!("It failed: {}", failure.0), body));
    }
    let is_stuck = match chips::state(pod) {
        PodState::Crashing => true,
        PodState::Starting => !pod.recorded.is_null() || scene.world.now() - pod.bound > 5000,
        _ => false,
    };
    let node = &scene.cluster.node(pod.node?).spec;
    let cause = match (pod.restarts, pod.template.life.ready_after) {
        _ if !node.is_ready() => format!("{} is not Ready.", node.name),
        (count @ 1.., _) => format!(
            "Its containers keep exiting, with {} so far.",
            counted(count as usize, "restart")
        ),
        _ if !pod.recorded.is_null() => {
            format!("The file has it as {}.", chips::status(scene, pod))
        }
        (_, Some(delay)) => format!("It takes {} to become Ready.", duration(delay)),
        (_, None) => "It never becomes Ready.".into(),
    };
    is_stuck.then(|| {
        callout(
            Tone::Warning,
            "Scheduling is not its problem",
            vec![para(format!("It has a node. {cause}"))],
        )
    })
}

fn why_here(scene: &Scene, pod: &Pod) -> Document {
    let mut document = vec![heading("Why this node")];
    let Some(made) = scene.decision.as_ref().filter(|decision| decision.node.is_some()) else {
        let oldest = scene.world.logs().decisions.numbered(0);
        document.push(para(match () {
            _ if !pod.recorded.is_null() => "It was already there in the file, so no decision was made here.",
            _ if oldest.is_none() && scene.world.logs().decisions.total() > 0 => {
                "The log no longer has its decision. Go back to when it was placed to see it."
            }
            _ => "It came with a nodeName, so it never met the scheduler. Cordons and NoSchedule taints do not stop such a pod.",
        }));
        return document;
    };
    document.push(para(decision::deciding_factor(made)));
    document.extend(decision::scores(made));
    let obstacles = decision::obstacles(made, None);
    if !obstacles.is_empty() {
        document.push(heading("Nodes that were ruled out"));
        document.extend(obstacles);
    }
    document.extend(decision::spread(made));
    document.extend(last_preemption(scene, pod));
    document
}

fn why_not_evicted(scene: &Scene, pod: &Pod) -> Option<Block> {
    if pod.is_terminating() {
        return None;
    }
    let standing = scene.world.why_not_evicted(pod);
    let mut body = vec![para(&standing.summary)];
    if standing.verdicts.is_empty() && !standing.protections.is_empty() {
        body.push(para(Outcome::Protected(standing.protections.clone()).explanation()));
    }
    if standing.strategies.len() > 1 {
        let rows = standing
            .strategies
            .iter()
            .map(|(strategy, text)| spans![code(strategy.name()), " ", text.as_str()]);
        body.push(crate::doc::bullets(rows.collect()));
    }
    body.extend(
        scene
            .world
            .eviction_refusal(pod)
            .map(|refusal| para(format!("A drain would be refused. {}", refusal.explanation()))),
    );
    let summary = vec![podyard_view::Span::Strong("Why was it not evicted?".into())];
    Some(Block::Details { summary, open: !standing.verdicts.is_empty(), body })
}
