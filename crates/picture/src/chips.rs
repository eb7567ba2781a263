//! Pods as chips: alone, in piles of alike ones, or folded away.

use podyard_engine::{Node, Phase, Pod, PodId};
use podyard_explain::placed::failure;
use podyard_explain::pods::{Stage, status};
use podyard_explain::workloads::live_revisions;
use podyard_model::{Order, Ref, groups};
use podyard_view::{Distance, Note, PodChip, PodState, Span, Subject, Symbol, Tone};

use crate::canvas::Canvas;
use crate::marks::mark;
use crate::scene::{Scene, subject};

/// Up to this many live pods on a node each get a chip.
const LOOSE_ON_A_NODE: usize = 16;
const LOOSE_IN_THE_TRAY: usize = 3;
const MOST_CHIPS: usize = 24;
/// Close up, fewer daemon pods than this on a node are not folded.
const MANY_DAEMONS: usize = 3;

fn state(pod: &Pod) -> PodState {
    match Stage::of(pod) {
        Stage::Pending => PodState::Pending,
        Stage::Starting => PodState::Starting,
        Stage::Running => PodState::Running,
        Stage::Crashing => PodState::Crashing,
        Stage::Terminating => PodState::Terminating,
        Stage::Succeeded => PodState::Succeeded,
        Stage::Failed => PodState::Failed,
    }
}

pub fn status_badge(scene: &Scene, pod: &Pod) -> Span {
    let tone = match Stage::of(pod) {
        Stage::Running => Tone::Good,
        Stage::Pending => Tone::Warning,
        Stage::Crashing | Stage::Failed => Tone::Bad,
        Stage::Starting => Tone::Info,
        Stage::Terminating | Stage::Succeeded => Tone::Plain,
    };
    Span::Badge(tone, status(scene.world, pod))
}

/// The name that a pod shares with its like: its workload's, or else its `app` label.
pub fn family_name<'a>(scene: &Scene<'a>, pod: &'a Pod) -> &'a str {
    let workload = scene.workload_of(pod).map(|workload| &workload.key.name);
    workload.or(pod.labels().get("app")).unwrap_or(&pod.key.name)
}

/// The pods of one chip, oldest first. There is at least one.
struct Pile<'a>(Vec<&'a Pod>);

impl<'a> Pile<'a> {
    fn newest(&self) -> &'a Pod {
        self.0[self.0.len() - 1]
    }
}

/// Pods that have all of this in common make one pile.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness<'a> {
    /// Set for a pod that gets a chip of its own.
    alone: Option<PodId>,
    stage: Stage,
    family: &'a str,
    namespace: &'a str,
    failure: Option<&'a str>,
}

/// All that takes room on the node is drawn, so that it looks as full as it is.
pub(crate) fn on_node(canvas: &Canvas, node: &Node) -> Vec<PodChip> {
    let scene = canvas.scene;
    let mut own = Vec::new();
    let mut daemons = Vec::new();
    let mut strangers = Vec::new();
    for pod in scene.cluster.pods_on(node.id).map(|pod| &**pod) {
        if !scene.in_namespace(&pod.key) {
            strangers.push(pod);
        } else if pod.is_daemon() && is_routine(canvas, pod, node) {
            daemons.push(pod);
        } else {
            own.push(pod);
        }
    }
    strangers.retain(|pod| !pod.has_ended());
    let least_folded = if canvas.distance == Distance::Close { MANY_DAEMONS } else { 2 };
    if daemons.len() < least_folded {
        own.append(&mut daemons);
        own.order_by_key(|pod| pod.id);
    }
    let mut chips = Vec::new();
    chips.extend(fold(canvas, "other namespaces", Pile(strangers), Some(node)));
    chips.extend(fold(canvas, "daemons", Pile(daemons), Some(node)));
    chips.extend(first_few(canvas, piles(canvas, &own, LOOSE_ON_A_NODE), Some(node)));
    chips
}

pub(crate) fn in_tray(canvas: &Canvas) -> Vec<PodChip> {
    let pending = canvas.scene.cluster.unscheduled_pods().map(|pod| &**pod);
    let shown: Vec<&Pod> = pending.filter(|pod| canvas.scene.shows(&pod.key)).collect();
    first_few(canvas, piles(canvas, &shown, LOOSE_IN_THE_TRAY), None)
}

/// For a pod that is gone, or a workload's pod that was never made.
pub(crate) fn absent(scene: &Scene, id: &Ref, status: &str, mark: Note) -> PodChip {
    PodChip {
        pod: subject(id),
        label: id.key.name.to_string(),
        suffix: String::new(),
        colour: None,
        state: PodState::Absent,
        status: status.into(),
        count: 1,
        portion: 0,
        amount: String::new(),
        mark: Some(mark),
        selected: scene.selected.as_ref() == Some(id),
    }
}

fn is_routine(canvas: &Canvas, pod: &Pod, node: &Node) -> bool {
    Stage::of(pod) == Stage::Running
        && !is_wanted(canvas.scene, pod)
        && mark(canvas, pod, node).is_none()
}

fn is_wanted(scene: &Scene, pod: &Pod) -> bool {
    scene.is_selected(pod) || is_searched_for(scene, pod)
}

fn is_searched_for(scene: &Scene, pod: &Pod) -> bool {
    !scene.focus.search.trim().is_empty() && scene.finds(&pod.key.name)
}

fn first_few(canvas: &Canvas, mut piles: Vec<Pile>, node: Option<&Node>) -> Vec<PodChip> {
    let mut left_out = Vec::new();
    if piles.len() > MOST_CHIPS {
        // What the user asked for stays in sight, and then what is not running.
        piles.order_by_key(|pile| {
            (!is_wanted(canvas.scene, pile.newest()), Stage::of(pile.newest()) == Stage::Running)
        });
        left_out = piles.split_off(MOST_CHIPS - 1).into_iter().flat_map(|pile| pile.0).collect();
    }
    let mut chips: Vec<PodChip> = piles.iter().map(|pile| chip(canvas, pile, node)).collect();
    chips.extend(fold(canvas, "others", Pile(left_out), node));
    chips
}

fn piles<'a>(canvas: &Canvas<'a>, pods: &[&'a Pod], most_loose: usize) -> Vec<Pile<'a>> {
    let scene = canvas.scene;
    let is_crowded = pods.iter().filter(|pod| !pod.has_ended()).count() > most_loose;
    let few_are_found = pods.iter().filter(|pod| is_searched_for(scene, pod)).count() <= most_loose;
    let mut likenesses = Vec::new();
    for pod in pods {
        let is_picked = scene.selected.as_ref().is_some_and(|id| id.key == pod.key);
        let stands_out = is_picked || (few_are_found && is_searched_for(scene, pod));
        let is_loose = !pod.has_ended() && (!is_crowded || stands_out);
        likenesses.push(Likeness {
            alone: is_loose.then_some(pod.id),
            stage: Stage::of(pod),
            family: family_name(scene, pod),
            namespace: &pod.key.namespace,
            failure: failure(pod).map(|failure| failure.reason),
        });
    }
    let pile = |members: Vec<usize>| Pile(members.into_iter().map(|it| pods[it]).collect());
    groups(&likenesses).into_iter().map(pile).collect()
}

/// One grey chip for pods of several workloads.
fn fold(canvas: &Canvas, label: &str, pile: Pile, node: Option<&Node>) -> Option<PodChip> {
    if pile.0.is_empty() {
        return None;
    }
    let chip = chip(canvas, &pile, node);
    let pod = node.map_or(chip.pod, |node| Subject::node(&node.spec.name));
    let label = label.into();
    Some(PodChip { pod, label, suffix: String::new(), colour: None, mark: None, ..chip })
}

fn chip(canvas: &Canvas, pile: &Pile, node: Option<&Node>) -> PodChip {
    let Canvas { scene, scale, .. } = canvas;
    let pod = pile.newest();
    let family = family_name(scene, pod);
    let status = status(scene.world, pod);
    let (label, suffix) = if pile.0.len() == 1 {
        name_in_parts(pod, family)
    } else if pod.phase == Phase::Failed {
        (format!("{family} {status}"), String::new())
    } else {
        (family.into(), String::new())
    };
    let label = match revision(scene, pod) {
        Some(age) if pile.0.iter().all(|other| other.owner == pod.owner) => {
            format!("{age} {label}")
        }
        _ => label,
    };
    let colour = match scene.workload_of(pod) {
        Some(workload) => scene.colour(workload),
        None => scene.spare_colour(family),
    };
    // On a node a pile takes the room of all its pods. In the tray, it shows the size of one.
    let request = match node {
        Some(_) => pile.0.iter().fold(0, |sum, pod| scale.request(pod).saturating_add(sum)),
        None => scale.request(pod),
    };
    let mut amount = if request > 0 { scale.in_words(request) } else { String::new() };
    if node.is_none() && pile.0.len() > 1 && !amount.is_empty() {
        amount += " each";
    }
    PodChip {
        pod: Subject::pod(&pod.key.namespace, &pod.key.name),
        label,
        suffix,
        colour: Some(colour),
        state: state(pod),
        status,
        count: pile.0.len(),
        portion: scale.portion(request),
        amount,
        mark: match node {
            Some(node) => mark(canvas, pod, node),
            None => tried(canvas, pile),
        },
        selected: scene.is_selected(pod),
    }
}

/// Where several pods wait, it says which one the nodes are held against.
fn tried(canvas: &Canvas, pile: &Pile) -> Option<Note> {
    let pod = canvas.question.as_ref()?.pending?;
    let has_company = canvas.scene.cluster.census().unscheduled > pile.0.len();
    let is_tried = has_company && pile.0.iter().any(|other| other.id == pod.id);
    let text = format!("Trying {} on each node", family_name(canvas.scene, pod));
    is_tried.then(|| Note::new(Symbol::Leaving, Tone::Info, text))
}

/// During a Deployment's rollout, whether the pod is of the new template or of an old one.
fn revision(scene: &Scene, pod: &Pod) -> Option<&'static str> {
    let sets = live_revisions(scene.cluster, scene.workload_of(pod)?);
    let [_, .., newest] = sets[..] else { return None };
    Some(if pod.owner.as_ref() == Some(&newest.id) { "new" } else { "old" })
}

/// A ReplicaSet's hash says little, and gives way to an ellipsis.
fn name_in_parts(pod: &Pod, family: &str) -> (String, String) {
    let name = &pod.key.name;
    let Some(rest) = name.strip_prefix(family) else { return (name.to_string(), String::new()) };
    let suffix = match rest.rsplit_once('-') {
        Some((hash, end)) if !hash.is_empty() && pod.owner.is_some() => format!("…{end}"),
        _ => rest.into(),
    };
    (family.into(), suffix)
}
