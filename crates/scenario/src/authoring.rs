//! Finds the waits that a story needs: for a lesson's start and its solution, which are made from
//! what its author has done in the page, and for a control's command.

use std::sync::Arc;

use podyard_engine::World;
use podyard_explain::pods::Stage;
use podyard_model::clock::{MINUTE, SECOND};
use podyard_model::{Json, Kind, Millis, Name, Order, Ref, SortedMap, obj};

use crate::{DEFAULT_WAIT, FindingKind, Goal, Halt, Object, Player, SLICE, Scenario, Step};
use crate::{findings, work_budget};

/// An author's pauses are cut to the first of these that leaves the outcome as it was.
const PAUSES: [Millis; 6] =
    [2 * SECOND, DEFAULT_WAIT, 15 * SECOND, 40 * SECOND, 2 * MINUTE, 10 * MINUTE];
/// The last is long enough for a lost node's pods to be replaced.
const RESTS: [Millis; 5] = [DEFAULT_WAIT, 30 * SECOND, 2 * MINUTE, 7 * MINUTE, 15 * MINUTE];
/// A knob is moved between two frames of the page.
const REST_BUDGET: u64 = SLICE;
/// The server keeps these for itself.
const BOOKKEEPING: [&str; 3] = [
    "deployment.kubernetes.io/revision",
    "deprecated.daemonset.template.generation",
    "kubectl.kubernetes.io/last-applied-configuration",
];

/// A scenario without variants that ends as the player stands now. It has only objects, where
/// those lead to the same state, and otherwise the steps so far.
pub fn start_from(player: &Player) -> Scenario {
    let script = player.script_so_far();
    let story = Scenario {
        initial_wait: Some(script.initial_wait),
        steps: script.steps,
        expect: Vec::new(),
        made_with: None,
        ..player.source().clone()
    };
    if story.steps.is_empty() {
        return Scenario { initial_wait: None, ..story };
    }
    let settled = Scenario { steps: with_last_wait(&story.steps, DEFAULT_WAIT), ..story.clone() };
    let wanted = end_of(&settled).map(|end| State::of(end.world()));
    let ends_so =
        |candidate: &Scenario| end_of(candidate).map(|it| State::of(it.world())) == wanted;
    let hurried = PAUSES.into_iter().map(|pause| Scenario {
        initial_wait: Some(script.initial_wait.min(pause)),
        steps: with_pauses_cut(&settled.steps, pause),
        ..story.clone()
    });
    as_objects(&story, player.world()).into_iter().chain(hurried).find(ends_so).unwrap_or(story)
}

/// The steps, with the shortest pauses with which they meet the lesson's goal. `None` if none do.
pub fn solution_from(lesson: &Scenario, steps: &[Step]) -> Option<Vec<Step>> {
    let meets_goal = |solution: &Vec<Step>| {
        let solved = Scenario { solution: solution.clone(), ..lesson.clone() }.solved();
        end_of(&solved).is_some_and(|end| Goal::check(&solved, &end).is_met())
    };
    for pause in PAUSES {
        let mut brisk = with_pauses_cut(steps, pause);
        brisk.last_mut()?.wait = Some(0);
        let mut endings = PAUSES.into_iter().map(|wait| with_last_wait(&brisk, wait));
        if let Some(solution) = endings.find(meets_goal) {
            return Some(solution);
        }
    }
    None
}

/// The wait after which a story's last step has had all its effects. `None` if it never rests.
pub(crate) fn wait_for_rest(scenario: &Scenario, variant: Option<&str>) -> Option<Millis> {
    let mut player = Player::new(scenario, variant).ok()?;
    player.finish(REST_BUDGET);
    let ended = player.played().last()?.ended?;
    let mut states = Vec::new();
    for wait in RESTS {
        if player.advance(ended + wait, REST_BUDGET) != Halt::Reached {
            return None;
        }
        states.push(State::of(player.world()));
    }
    let last = states.last()?;
    Some(RESTS[states.iter().rposition(|state| state != last).map_or(0, |place| place + 1)])
}

fn end_of(scenario: &Scenario) -> Option<Player> {
    let mut player = Player::new(scenario, None).ok()?;
    (player.finish(work_budget(scenario)) == Halt::Reached).then_some(player)
}

fn with_pauses_cut(steps: &[Step], pause: Millis) -> Vec<Step> {
    let cut = |step: &Step| Step {
        wait: step.wait.map(|wait| wait.min(pause)),
        interrupt_after: step.interrupt_after.map(|wait| wait.min(pause)),
        expect: Vec::new(),
        ..step.clone()
    };
    steps.iter().map(cut).collect()
}

/// The last step waits at least so long.
fn with_last_wait(steps: &[Step], wait: Millis) -> Vec<Step> {
    let mut steps = steps.to_vec();
    if let Some(last) = steps.last_mut() {
        last.wait = last.wait.max(Some(wait));
    }
    steps
}

/// What a learner would notice. Which of two alike nodes has a pod is chance, and is left out.
#[derive(PartialEq)]
struct State {
    /// For each workload and stage, how many pods each node has, from few to many.
    pods: SortedMap<(Ref, Stage), Vec<usize>>,
    kubelets_down: Vec<Name>,
    findings: Vec<FindingKind>,
}

impl State {
    fn of(world: &World) -> State {
        let cluster = world.cluster();
        let mut counts: SortedMap<_, usize> = SortedMap::new();
        for pod in cluster.pods().filter(|pod| pod.is_active()) {
            *counts.entry((cluster.workload_or_pod(pod), Stage::of(pod), pod.node)).or_default() +=
                1;
        }
        let mut pods: SortedMap<_, Vec<usize>> = SortedMap::new();
        for ((workload, stage, _), count) in counts {
            let by_node = pods.entry((workload, stage)).or_default();
            by_node.push(count);
            by_node.order();
        }
        let down = cluster.nodes().filter(|node| !world.kubelet_is_up(node.id));
        State {
            pods,
            kubelets_down: down.map(|node| node.spec.name.clone()).collect(),
            findings: findings(world).iter().map(|finding| finding.kind).collect(),
        }
    }
}

/// An object that no step has changed stays as its author wrote it.
fn as_objects(story: &Scenario, world: &World) -> Option<Scenario> {
    let at_first = manifests(Player::new(story, None).ok()?.world());
    let mut now = manifests(world);
    let mut objects = Vec::new();
    for given in story.objects.iter() {
        match now.remove(&given.id()) {
            Some(json) if at_first.get(&given.id()) == Some(&json) => objects.push(given.clone()),
            Some(json) => objects.push(Object::new(given.kind, json)),
            None => {}
        }
    }
    for (id, json) in now {
        if at_first.get(&id) != Some(&json) {
            objects.push(Object::new(id.kind, json));
        }
    }
    Some(Scenario {
        objects: Arc::new(objects),
        release: world.release(),
        initial_wait: None,
        steps: Vec::new(),
        ..story.clone()
    })
}

/// All that nothing owns, as it would be written in a file.
fn manifests(world: &World) -> SortedMap<Ref, Json> {
    let cluster = world.cluster();
    let mut objects = Vec::new();
    for stored in Kind::ALL.iter().flat_map(|kind| cluster.objects(*kind)) {
        // A namespace exists on first use, with a label that holds its name.
        let is_implied = stored.id.kind == Kind::Namespace
            && stored.labels.pairs().len() <= 1
            && stored.json.at("metadata.annotations").is_empty();
        if stored.owner.is_none() && !is_implied {
            objects.push(Object::new(stored.id.kind, manifest(stored.id.kind, &stored.json)));
        }
    }
    for pod in cluster.ownerless_pods().filter(|pod| pod.is_active()) {
        let mut json = manifest(Kind::Pod, &world.render_pod(pod));
        json["spec"] = pod.spec().json.clone();
        objects.push(Object::new(Kind::Pod, json));
    }
    objects.into_iter().map(|object| (object.id(), object.json)).collect()
}

fn manifest(kind: Kind, stored: &Json) -> Json {
    let mut json = stored.clone();
    let status = json.remove("status");
    let mut metadata = json.remove("metadata");
    let mut annotations = metadata.remove("annotations");
    for key in BOOKKEEPING {
        annotations.remove(key);
    }
    let metadata = obj! {
        "name" => &metadata["name"],
        "namespace" => &metadata["namespace"],
        "labels" => &metadata["labels"],
        "annotations" => annotations.or_null(),
    };
    json.set("metadata", metadata.or_null());
    if kind == Kind::Node {
        json.set("status.allocatable", &status["allocatable"]);
    }
    json
}
