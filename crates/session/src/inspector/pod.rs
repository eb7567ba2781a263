//! Why a pod is pending, why it is where it is, and why it was or was not evicted.

use podyard_engine::descheduler::Outcome;
use podyard_engine::scheduler::Decision;
use podyard_engine::{Phase, Pod};
use podyard_kubectl::quote;
use podyard_model::{Json, Key, Kind, Name, Ref, obj, show_amount};
use podyard_view::{Block, Document, FormId, Line, PodState, Tone};

use super::{decision, findings, history, object};
use crate::doc::{
    badge, callout, code, counted, duration, edit, folded, heading, hint, link, node_link, para,
    pod_link, quiet, quotation, run, spans, subject, target,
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
            .flat_map(|owner| spans![format!(", of the {} ", owner.kind), link(owner)]),
    );
    let mut document = vec![Block::Paragraph(standing)];
    if pod.node.is_none() {
        document.extend(why_pending(scene, pod));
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
    document.push(Block::Rows(demands(pod.spec(), &pod.key)));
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
    let title = match newest_first.find(|eviction| eviction.pod == *key) {
        Some(eviction) => format!("It was evicted by {}", history::evictor(eviction.by)),
        None => "There is no such pod at this moment".into(),
    };
    let mut body = Document::new();
    let verdicts = scene.world.logs().rounds.iter().rev().flat_map(|round| round.verdicts());
    let mut evicted =
        verdicts.filter(|(_, verdict)| verdict.pod == *key && verdict.outcome.is_eviction());
    body.extend(evicted.next().map(|(_, verdict)| para(verdict.explanation())));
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
    let mut document = vec![callout(Tone::Info, title, body)];
    document.extend(findings::about(scene, &Ref { kind: Kind::Pod, key: key.clone() }));
    document.extend(history::history(scene, key));
    document
}

pub fn why_pending(scene: &Scene, pod: &Pod) -> Document {
    let (spec, id) = (pod.spec(), pod.reference());
    let Some(forecast) = &scene.decision else {
        if scene.world.scheduler_config().profile(&spec.scheduler).is_none() {
            let text = format!(
                "It asks for the scheduler \"{}\", and no profile has that name. A real cluster shows no event for this.",
                spec.scheduler
            );
            return vec![callout(Tone::Bad, "No scheduler looks at this pod", vec![para(text)])];
        }
        let patch =
            obj! {"spec" => Json::map(vec![("schedulingGates".into(), Json::Null)])}.to_string();
        let lift = run(
            "Remove the gates",
            format!("kubectl patch {} --type=merge -p {}", target(&id), quote(&patch)),
        );
        let text = format!(
            "The scheduler leaves it alone until these are removed: {}.",
            spec.gates.join(", ")
        );
        return vec![callout(
            Tone::Warning,
            "Its scheduling gates hold it back",
            vec![para(text), Block::Actions(vec![lift])],
        )];
    };
    if let Some(node) = pod.nominated.map(|node| &scene.cluster.node(node).spec.name) {
        let text = spans![
            "Pods of lower priority are leaving ",
            node_link(node),
            ". It is tried again when they are gone."
        ];
        return vec![callout(
            Tone::Info,
            "Room is being made for it",
            vec![Block::Paragraph(text)],
        )];
    }
    if let Some(node) = &forecast.node {
        let text = match pod.unplaced {
            Some(_) => {
                ". It waits out its backoff, or for a change that makes the scheduler try it again."
            }
            None => ". It waits for its turn in the scheduler's queue.",
        };
        return vec![callout(
            Tone::Info,
            "It fits now",
            vec![Block::Paragraph(spans!["It would go to ", node_link(node), text])],
        )];
    }
    let mut body = decision::obstacles(forecast, Some(scene.cluster));
    let title = match scene.cluster.node_count() {
        0 => "The cluster has no nodes".into(),
        1 => "The one node cannot take it".into(),
        count => format!("None of the {count} nodes can take it"),
    };
    let why_no_preemption = match forecast.nomination() {
        Some(chosen) => format!("At its next try it will preempt pods on {}.", chosen.node),
        None if !spec.may_preempt => "It may not preempt: its preemptionPolicy is Never.".into(),
        None => format!("Its priority is {}, and preemption makes no room for it.", spec.priority),
    };
    let waited = pod.unplaced.as_ref().map_or(0, |unplaced| scene.world.now() - unplaced.since);
    let waited = if waited >= 1000 {
        format!(" It has waited {}.", duration(waited))
    } else {
        String::new()
    };
    body.push(hint(why_no_preemption + &waited));
    vec![callout(Tone::Bad, title, body)]
}

/// The scheduler's own words and figures, after the plain ones.
fn workings(scene: &Scene, pod: &Pod) -> Document {
    let mut document = Document::new();
    document.extend(
        pod.unplaced
            .as_ref()
            .map(|unplaced| quotation("The scheduler's message", &unplaced.message)),
    );
    document.extend(last_preemption(scene, pod));
    if let Some(forecast) = &scene.decision {
        document.extend(decision::spread(forecast));
        document.push(folded("Every node", decision::every_node(forecast, false)));
    }
    document.extend(findings::chain(scene, &pod.reference()));
    document
}

fn last_preemption(scene: &Scene, pod: &Pod) -> Document {
    let own =
        scene.world.logs().decisions.iter().rev().take_while(|decision| decision.at >= pod.created);
    let found = { own }.find(|decision| decision.preemption.is_some() && decision.pod == pod.key);
    found.map(decision::preemption).unwrap_or_default()
}

/// The counts of reasons in a message, without what preemption adds.
fn gist(message: &str) -> &str {
    message.split(". ").next().unwrap_or("").trim_end_matches('.')
}

fn node_count_in(message: &str) -> Option<usize> {
    message.strip_prefix("0/")?.split(' ').next()?.parse().ok()
}

/// Older schedulers name each taint, where 1.34 counts them together.
fn without_taints(message: &str) -> Vec<&str> {
    let reasons = gist(message).split_once(": ").map_or("", |(_, reasons)| reasons);
    reasons
        .split(", ")
        .filter(|reason| !reason.contains("taint") && !reason.contains("tolerate"))
        .collect()
}

fn beside_the_record(scene: &Scene, recorded: Option<&Name>) -> Document {
    let (Some(theirs), Some(decision)) = (recorded, &scene.decision) else {
        return Document::new();
    };
    let ours = decision.message.as_deref().unwrap_or("");
    let mut body = vec![quotation("Your cluster said", theirs)];
    let same_nodes = node_count_in(theirs).is_none_or(|count| count == scene.cluster.node_count());
    if decision.node.is_none() && same_nodes && without_taints(theirs) == without_taints(ours) {
        return vec![callout(Tone::Good, "Your cluster agrees", body)];
    }
    body.push(match &decision.node {
        Some(node) => para(format!("Here the pod fits on {node}.")),
        None => quotation("Podyard says", ours),
    });
    let mentions = |words: &[&str]| {
        words.iter().any(|word| gist(theirs).contains(word) != gist(ours).contains(word))
    };
    let gaps = [
        (!same_nodes, "Nodes: your cluster counted a different number than the file has."),
        (
            mentions(&["Insufficient", "Too many pods", "free ports", "anti-affinity", "spread"]),
            "Pods of other namespaces, which take up room. Dump them with -A.",
        ),
        (mentions(&["olume"]), "Claims, volumes, storage classes or CSINodes."),
        (true, "The scheduler's own configuration and any extenders, which kubectl does not dump."),
        (true, "Changes between that message and the dump: the message may be minutes old."),
    ];
    body.push(para("What the dump may lack:"));
    body.push(crate::doc::bullets(
        gaps.into_iter().filter(|(applies, _)| *applies).map(|(_, gap)| spans![gap]).collect(),
    ));
    vec![callout(Tone::Warning, "Your cluster said something else", body)]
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

/// The parts of a spec that steer scheduling, as admission left them.
pub fn demands(spec: &podyard_model::pod::PodSpec, key: &Key) -> Vec<(Line, Line)> {
    let mut rows = Vec::new();
    let mut row = |name: &str, values: Vec<String>| {
        rows.extend((!values.is_empty()).then(|| (vec![quiet(name)], spans![values.join("; ")])));
    };
    let requests = spec.demand.requests.iter().filter(|(name, _)| *name != "pods");
    let requests: Vec<String> =
        requests.map(|(name, amount)| format!("{name} {}", show_amount(name, amount))).collect();
    row(
        "Requests",
        vec![if requests.is_empty() {
            "none, so it takes no room".into()
        } else {
            requests.join(", ")
        }],
    );
    let is_composed =
        ["initContainers", "overhead", "resources"].iter().any(|part| !spec.json[*part].is_empty());
    row(
        "Counting",
        is_composed.then(|| "init containers, sidecars and overhead".into()).into_iter().collect(),
    );
    let class = spec.json["priorityClassName"].some_name();
    row(
        "Priority",
        class
            .iter()
            .map(|class| {
                if spec.json.has("priority") {
                    format!("{} ({class})", spec.priority)
                } else {
                    class.to_string()
                }
            })
            .collect(),
    );
    row(
        "Node selector",
        Some(spec.node_rule.selector.to_string())
            .into_iter()
            .filter(|text| !text.is_empty())
            .collect(),
    );
    row("Node affinity", spec.node_rule.affinity.iter().map(ToString::to_string).collect());
    row(
        "Prefers nodes",
        spec.preferred_nodes
            .0
            .iter()
            .map(|(weight, term)| format!("{term} (weight {weight})"))
            .collect(),
    );
    row("Host ports", spec.host_ports.iter().map(ToString::to_string).collect());
    let chosen = spec.tolerations.iter().filter(|toleration| {
        !toleration.key.starts_with("node.kubernetes.io/")
            || toleration.seconds.is_some_and(|s| s != 300)
    });
    row(
        "Tolerates",
        chosen
            .map(|toleration| {
                if toleration.key.is_empty() {
                    "every taint".into()
                } else {
                    toleration.key.to_string()
                }
            })
            .collect(),
    );
    for (name, repels) in [("Beside", false), ("Away from", true)] {
        let terms = spec.pod_terms.iter().filter(|term| term.repels == repels);
        let strength = |weight: Option<i64>| {
            weight.map_or("required".into(), |weight| format!("weight {weight}"))
        };
        row(
            name,
            terms
                .map(|term| {
                    format!(
                        "{} by {} ({})",
                        term.selector,
                        term.topology_key,
                        strength(term.weight)
                    )
                })
                .collect(),
        );
    }
    row(
        "Spread",
        spec.spread
            .iter()
            .map(|rule| format!("{} within {}", rule.topology_key, rule.max_skew))
            .collect(),
    );
    for claim in spec.volumes.claims_of(&key.name) {
        rows.push((
            vec![quiet("Claim")],
            vec![link(&Ref::new(Kind::PersistentVolumeClaim, &key.namespace, &claim))],
        ));
    }
    rows
}
