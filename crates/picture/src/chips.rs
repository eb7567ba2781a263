//! Pods as chips, alone or in piles.

use podyard_engine::{Phase, Pod, PodId};
use podyard_explain::placed::failure;
use podyard_explain::pods::{Stage, status};
use podyard_model::{Order, groups};
use podyard_view::{PodChip, PodState, Span, Subject, Tone};

use crate::scene::Scene;

/// Up to this many live pods in one place each get a chip.
const LOOSE_PODS: usize = 12;
const MOST_CHIPS: usize = 24;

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

/// The pods of one chip.
struct Pile<'a> {
    newest: &'a Pod,
    count: usize,
}

/// Pods that have all of this in common make one pile.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness<'a> {
    stage: Stage,
    /// Set for a pod that gets a chip of its own.
    alone: Option<PodId>,
    family: &'a str,
    namespace: &'a str,
    failure: Option<&'a str>,
}

pub fn chips<'a>(scene: &Scene<'a>, pods: impl Iterator<Item = &'a Pod>) -> Vec<PodChip> {
    let pods: Vec<&Pod> = pods.filter(|pod| scene.in_namespace(&pod.key)).collect();
    let mut piles = piles(scene, &pods);
    if piles.len() <= MOST_CHIPS {
        return piles.iter().map(|pile| chip(scene, pile)).collect();
    }
    // What the user asked for stays in sight, and then what is not running.
    piles.order_by_key(|Pile { newest, .. }| {
        let is_wanted = is_selected(scene, newest) || is_searched_for(scene, newest);
        (!is_wanted, Stage::of(newest) == Stage::Running)
    });
    let (shown, left_out) = piles.split_at(MOST_CHIPS - 1);
    let count = left_out.iter().map(|pile| pile.count).sum();
    let others = chip(scene, &Pile { newest: left_out[0].newest, count });
    let mut chips: Vec<PodChip> = shown.iter().map(|pile| chip(scene, pile)).collect();
    chips.push(PodChip { label: "others".into(), workload: String::new(), ..others });
    chips
}

fn is_selected(scene: &Scene, pod: &Pod) -> bool {
    scene.selected.as_ref().is_some_and(|id| scene.belongs(pod, id))
}

fn is_searched_for(scene: &Scene, pod: &Pod) -> bool {
    !scene.focus.search.trim().is_empty() && scene.finds(&pod.key.name)
}

fn piles<'a>(scene: &Scene<'a>, pods: &[&'a Pod]) -> Vec<Pile<'a>> {
    let is_crowded = pods.iter().filter(|pod| !pod.has_ended()).count() > LOOSE_PODS;
    let few_are_found = pods.iter().filter(|pod| is_searched_for(scene, pod)).count() <= LOOSE_PODS;
    let mut likenesses = Vec::new();
    for pod in pods {
        let is_picked = scene.selected.as_ref().is_some_and(|id| id.key == pod.key);
        let stands_out = is_picked || (few_are_found && is_searched_for(scene, pod));
        let is_loose = !pod.has_ended() && (!is_crowded || stands_out);
        likenesses.push(Likeness {
            stage: Stage::of(pod),
            alone: is_loose.then_some(pod.id),
            family: family_name(scene, pod),
            namespace: &pod.key.namespace,
            failure: failure(pod).map(|failure| failure.reason),
        });
    }
    let mut piles = Vec::new();
    for members in groups(&likenesses) {
        let count = members.len();
        piles.push(Pile { newest: pods[members[count - 1]], count });
    }
    piles
}

fn chip(scene: &Scene, pile: &Pile) -> PodChip {
    let pod = pile.newest;
    let family = family_name(scene, pod);
    let status = status(scene.world, pod);
    let label = if pile.count == 1 {
        short_name(pod, family)
    } else if pod.phase == Phase::Failed {
        format!("{family} {status}")
    } else {
        family.into()
    };
    let colour = match scene.workload_of(pod) {
        Some(workload) => scene.colour(workload),
        None => scene.spare_colour(family),
    };
    PodChip {
        pod: Subject::pod(&pod.key.namespace, &pod.key.name),
        label,
        workload: family.into(),
        colour,
        state: state(pod),
        status,
        count: pile.count,
        selected: is_selected(scene, pod),
    }
}

/// A ReplicaSet's hash says little on a chip.
fn short_name(pod: &Pod, family: &str) -> String {
    let owner = pod.owner.as_ref().map(|owner| owner.key.name.as_str());
    match owner.and_then(|owner| pod.key.name.strip_prefix(owner)) {
        Some(suffix) => format!("{family}{suffix}"),
        None => pod.key.name.to_string(),
    }
}
