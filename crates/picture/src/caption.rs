//! One line on what is happening in the picture, and why.

use podyard_engine::scheduler::Decision;
use podyard_engine::{Eviction, Evictor, Node, Pod};
use podyard_explain::decision::{Scores, deciding_factor};
use podyard_explain::obstacles::{Obstacle, obstacles};
use podyard_explain::pods::Stage;
use podyard_explain::scaling::growth;
use podyard_explain::words::{counted, joined, listed};
use podyard_explain::{Finding, FindingKind};
use podyard_model::SortedMap;
use podyard_view::{Note, Tone};

use crate::chips::family_name;
use crate::scene::Scene;

/// With more nodes, the caption names none and asks the scheduler nothing.
const FEW_NODES: usize = 12;
const MOST_OBSTACLES: usize = 2;
/// More nodes than this are counted, not named.
const MOST_NAMED: usize = 2;

pub fn caption(scene: &Scene) -> Note {
    let (tone, text) = choice(scene)
        .or_else(|| preemption(scene))
        .or_else(|| pending(scene))
        .or_else(|| Some(trouble(scene, scene.findings.first()?)))
        .unwrap_or_else(|| at_rest(scene));
    Note::new(tone.symbol(), tone, text)
}

type Told = (Tone, String);

/// Why the selected pod is where it is.
fn choice(scene: &Scene) -> Option<Told> {
    let decision = scene.decision.as_ref()?;
    let pod = scene.pod_in_question().filter(|pod| pod.node.is_some())?;
    let node = decision.node.as_ref()?;
    let name = family_name(scene, pod);
    let scores = if decision.tied <= 1 { Scores::of(decision) } else { None };
    let Some(Scores { ranking, telling, .. }) = scores else {
        return Some((Tone::Good, format!("For {name}: {}", deciding_factor(decision))));
    };
    let [winner, rival, ..] = &ranking[..] else { return None };
    let scorer = telling.iter().max_by_key(|it| winner.score(it) - rival.score(it))?.plugin;
    let lead = counted(winner.total - rival.total, "point");
    let text = format!(
        "{name} went to {node}, {lead} ahead of {}. {} made the difference.",
        rival.node,
        scorer.name()
    );
    Some((Tone::Good, text))
}

/// The victims' replacements are Pending too, but that is the lesser news.
fn preemption(scene: &Scene) -> Option<Told> {
    let evictions = &scene.world.logs().evictions;
    let last = evictions.last().filter(|eviction| eviction.by == Evictor::Preemption)?;
    let is_victims = |pod: &Pod| scene.workload_of(pod) == last.workload.as_ref();
    let is_other_trouble = |finding: &Finding| finding.workload != last.workload;
    if !scene.cluster.unscheduled_pods().all(|pod| is_victims(pod))
        || scene.findings.iter().any(is_other_trouble)
    {
        return None;
    }
    let is_alike = |it: &&Eviction| it.by == last.by && it.workload == last.workload;
    let name = last.workload.as_ref().map_or(&last.pod.name, |workload| &workload.key.name);
    let victims = counted(evictions.iter().filter(is_alike).count(), &format!("{name} pod"));
    let mut text = format!("The scheduler evicted {victims} to make room for a higher priority.");
    match scene.cluster.census().unscheduled {
        0 => {}
        waiting => text += &format!(" That leaves {waiting} Pending."),
    }
    Some((Tone::Warning, text))
}

fn pending(scene: &Scene) -> Option<Told> {
    let cluster = scene.cluster;
    if cluster.node_count() > FEW_NODES {
        return None;
    }
    let selected = scene.pod_in_question().filter(|pod| pod.node.is_none());
    let first = cluster.unscheduled_pods().find(|pod| pod.unplaced.is_some()).map(|pod| &**pod);
    let pod = selected.or(first)?;
    let name = family_name(scene, pod);
    let count = cluster.unscheduled_pods().filter(|it| family_name(scene, it) == name).count();
    let verb = if count == 1 { "is" } else { "are" };
    let pods = counted(count, &format!("{name} pod"));
    if let Some(arrival) = scene.world.arrival_for(pod) {
        let coming = growth::on_its_way(scene.world, arrival);
        return Some((Tone::Info, format!("{pods} {verb} Pending. {coming}")));
    }
    let why = if scene.world.is_refused_a_node(pod) {
        growth::answers(scene.world, pod, &scene.world.prospect(pod)?).first()?.to_string()
    } else {
        obstacles_in_words(&scene.world.explain(pod)?, cluster.node_count())?
    };
    let is_stuck = scene.findings.iter().any(|it| it.kind == FindingKind::StuckRollout);
    let lead_in = if is_stuck { "The rollout is stuck: " } else { "" };
    Some((Tone::Bad, format!("{lead_in}{pods} {verb} Pending. {why}")))
}

/// As in "node-1: not enough CPU. 3 nodes: taint not tolerated."
fn obstacles_in_words(decision: &Decision, node_count: usize) -> Option<String> {
    let in_words = |Obstacle { headline, misses }: &Obstacle| {
        let place = match misses.len() {
            count if count == node_count && count > 1 => "Every node".into(),
            ..=MOST_NAMED => listed(misses.iter().map(|miss| miss.node)),
            count => counted(count, "node"),
        };
        let (first, rest) = headline.split_at(1);
        format!("{place}: {}{rest}.", first.to_ascii_lowercase())
    };
    let all = obstacles(decision);
    (!all.is_empty()).then(|| joined(all.iter().take(MOST_OBSTACLES).map(in_words), " "))
}

fn trouble(scene: &Scene, finding: &Finding) -> Told {
    let text = refused_by_budget(scene, finding).unwrap_or_else(|| finding.summary.clone());
    (Tone::Bad, text)
}

fn refused_by_budget(scene: &Scene, finding: &Finding) -> Option<String> {
    if finding.kind != FindingKind::BlockedDrain {
        return None;
    }
    let pod = scene.cluster.pod_named(&finding.subject.key)?;
    let (budget, _) = scene.cluster.budgets_of(pod).next()?;
    let status = scene.cluster.budget_status(budget);
    if status.allowed > 0 || status.failure.is_some() {
        return None;
    }
    Some(format!(
        "The drain of {} is stuck: the budget needs {} and has {}, so none may go.",
        scene.cluster.node_name_of(pod)?,
        counted(status.desired, "healthy pod"),
        status.healthy
    ))
}

fn at_rest(scene: &Scene) -> Told {
    let cluster = scene.cluster;
    let live = cluster.pods().filter(|pod| pod.is_active()).count();
    let ready = scene.ready_pods();
    if let Some(node) = cluster.nodes().find(|node| !scene.world.kubelet_is_up(node.id)) {
        return (Tone::Warning, node_is_down(scene, node));
    }
    if live == 0 {
        return (Tone::Plain, "There are no pods.".into());
    }
    if ready < live {
        return (Tone::Info, format!("{ready} of {} are ready.", counted(live, "pod")));
    }
    let newest = cluster.pods().filter(|pod| Stage::of(pod) == Stage::Running).last();
    match newest {
        Some(pod) if cluster.node_count() <= FEW_NODES => (Tone::Good, placement(scene, pod)),
        _ => (Tone::Good, format!("All {live} pods are ready.")),
    }
}

fn node_is_down(scene: &Scene, node: &Node) -> String {
    let pods = || scene.cluster.resolve(&node.pods).filter(|pod| !pod.is_daemon());
    let waiting = pods().filter(|pod| pod.is_active()).count();
    let fate = if waiting > 0 {
        format!("It keeps {} that nothing has evicted yet.", counted(waiting, "pod"))
    } else if pods().next().is_some() {
        "Its pods were evicted, and show as Terminating until it is back.".into()
    } else {
        String::new()
    };
    format!("{} is down. {fate}", node.spec.name)
}

/// Where the pods of one workload run, and what keeps them off the other nodes.
fn placement(scene: &Scene, pod: &Pod) -> String {
    let cluster = scene.cluster;
    let name = family_name(scene, pod);
    let mut by_node: SortedMap<&str, usize> = SortedMap::new();
    for other in cluster.pods().filter(|it| it.is_active() && family_name(scene, it) == name) {
        *by_node.entry(cluster.node_name_of(other).map_or("", |it| it.as_str())).or_default() += 1;
    }
    let places = listed(by_node.iter().map(|(node, count)| format!("{count} on {node}")));
    let text = format!("{name} runs: {places}.");
    let mut one_more = pod.clone();
    one_more.node = None;
    let Some(mut decision) = scene.world.explain(&one_more) else { return text };
    decision.nodes.retain(|entry| by_node.get(&entry.node.as_str()).is_none());
    match obstacles_in_words(&decision, cluster.node_count()) {
        Some(why) => format!("{text} {why}"),
        None => text,
    }
}
