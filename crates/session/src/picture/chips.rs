//! Pods as chips, alone or in piles.

use podyard_engine::{Containers, Phase, Pod};
use podyard_model::{Order, groups};
use podyard_view::{PodChip, PodState, Subject, Tone};

use crate::scene::Scene;

/// Up to this many live pods in one place each get a chip.
const LOOSE_PODS: usize = 12;
const MOST_CHIPS: usize = 24;

pub fn state(pod: &Pod) -> PodState {
    match (pod.phase, pod.containers) {
        (Phase::Failed, _) => PodState::Failed,
        (Phase::Succeeded, _) => PodState::Succeeded,
        _ if pod.is_terminating() => PodState::Terminating,
        _ if pod.node.is_none() => PodState::Pending,
        _ if pod.is_ready() => PodState::Running,
        (_, Containers::BackingOff { .. } | Containers::Exited { .. }) => PodState::Crashing,
        _ => PodState::Starting,
    }
}

/// As the STATUS column has it.
pub fn status(scene: &Scene, pod: &Pod) -> String {
    match state(pod) {
        PodState::Running => Phase::Running.name().into(),
        _ => podyard_kubectl::pod_status(&scene.world.render_pod(pod)),
    }
}

pub fn tone(pod: &Pod) -> Tone {
    match state(pod) {
        PodState::Running => Tone::Good,
        PodState::Pending => Tone::Warning,
        PodState::Crashing | PodState::Failed => Tone::Bad,
        PodState::Starting => Tone::Info,
        PodState::Terminating | PodState::Succeeded => Tone::Plain,
    }
}

/// The name that a pod shares with its like: its workload's, or else its `app` label.
pub fn family_name<'a>(scene: &Scene<'a>, pod: &'a Pod) -> &'a str {
    let workload = scene.workload_of(pod).map(|workload| &workload.key.name);
    workload.or(pod.labels().get("app")).unwrap_or(&pod.key.name)
}

pub fn chips<'a>(scene: &Scene<'a>, pods: impl Iterator<Item = &'a Pod>) -> Vec<PodChip> {
    let pods: Vec<&Pod> = pods.filter(|pod| scene.in_namespace(&pod.key)).collect();
    let is_crowded = pods.iter().filter(|pod| !pod.has_ended()).count() > LOOSE_PODS;
    let is_searching = !scene.focus.search.trim().is_empty();
    let is_found = |pod: &Pod| is_searching && scene.finds(&pod.key.name);
    let few_are_found = pods.iter().filter(|pod| is_found(pod)).count() <= LOOSE_PODS;
    let pile_of = |pod: &&'a Pod| {
        let is_picked = scene.selected.as_ref().is_some_and(|id| id.key == pod.key);
        let is_loose =
            !pod.has_ended() && (!is_crowded || is_picked || (few_are_found && is_found(pod)));
        let reason = pod.failure.as_ref().map(|failure| &failure.0);
        (
            state(pod),
            is_loose.then_some(pod.id),
            family_name(scene, pod),
            &pod.key.namespace,
            reason,
        )
    };
    // Each pile as its newest pod and its size.
    let piles = groups(&pods.iter().map(pile_of).collect::<Vec<_>>());
    let mut piles: Vec<(&Pod, usize)> =
        piles.iter().map(|pile| (pods[pile[pile.len() - 1]], pile.len())).collect();
    let mut others = None;
    if piles.len() > MOST_CHIPS {
        let is_wanted = |pod: &Pod| {
            scene.selected.as_ref().is_some_and(|id| scene.belongs(pod, id)) || is_found(pod)
        };
        piles.order_by_key(|(pod, _)| (!is_wanted(pod), state(pod) == PodState::Running));
        let left_out = piles.split_off(MOST_CHIPS - 1);
        let count = left_out.iter().map(|(_, count)| count).sum();
        others = Some(PodChip {
            label: "others".into(),
            workload: String::new(),
            ..chip(scene, left_out[0].0, count)
        });
    }
    piles.into_iter().map(|(pod, count)| chip(scene, pod, count)).chain(others).collect()
}

fn chip(scene: &Scene, pod: &Pod, count: usize) -> PodChip {
    let (family, workload) = (family_name(scene, pod), scene.workload_of(pod));
    let status = status(scene, pod);
    // A ReplicaSet's hash says little on a chip.
    let suffix =
        pod.owner.as_ref().and_then(|owner| pod.key.name.strip_prefix(owner.key.name.as_str()));
    let label = match (count, suffix) {
        (2.., _) if pod.phase == Phase::Failed => format!("{family} {status}"),
        (2.., _) => family.into(),
        (_, Some(suffix)) => format!("{family}{suffix}"),
        (_, None) => pod.key.name.to_string(),
    };
    PodChip {
        pod: Subject::pod(&pod.key.namespace, &pod.key.name),
        label,
        workload: family.into(),
        colour: workload
            .map_or_else(|| scene.spare_colour(family), |workload| scene.colour(workload)),
        state: state(pod),
        status,
        count,
        selected: scene.selected.as_ref().is_some_and(|id| scene.belongs(pod, id)),
    }
}
