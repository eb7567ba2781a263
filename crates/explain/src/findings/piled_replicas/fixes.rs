//! Ways to part the replicas.

use podyard_engine::descheduler::Strategy;
use podyard_engine::{Object, Pod, World};
use podyard_model::{GUESSED, HOSTNAME, Json, obj};

use crate::findings::cures::{self, TEMPLATE_HASH};
use crate::findings::flock::Flock;
use crate::findings::policy_edit;
use crate::fixes::{Case, Change, Command, Plans, Proposal, cost};
use crate::history::last_decision;
use crate::workloads::can_restart;

const SPREAD: &str = "spread the pods over the nodes with a topology spread constraint";
/// The label that pods with no owner are given, so that a constraint can select them.
const GROUP: &str = "spread-group";

pub(super) fn propose(case: &Case) -> Vec<Proposal> {
    let world = case.world;
    let Some(flock) = Flock::of(world, case.finding) else { return Vec::new() };
    let Some(id) = flock.workload else {
        return Vec::from_iter(recreate_apart(world, &flock.pods));
    };
    let Some(workload) = world.cluster().object(id) else { return Vec::new() };
    let pod = flock.pods[0];
    let mut plans = Plans::new(case);
    plans.try_each(pod, spread(workload));
    if can_restart(id.kind) {
        // Where the pods had a choice, they may well pile up again.
        let had_no_choice = last_decision(world, &pod.key).is_some_and(|it| it.feasible == 1);
        let price = if had_no_choice { cost::ROOT_CAUSE } else { cost::POD_RULE };
        plans.try_each(pod, [Change::restart(id, price)]);
    }
    let mut proposals = plans.into_proposals();
    proposals.extend(policy_edit::enable(world, Strategy::Duplicates));
    proposals
}

fn constraint(labels: Json) -> Json {
    obj! {
        "maxSkew" => 1,
        "topologyKey" => HOSTNAME,
        "whenUnsatisfiable" => "DoNotSchedule",
        "nodeTaintsPolicy" => "Honor",
        "labelSelector" => obj! {"matchLabels" => labels},
    }
}

/// It takes the place of any other over the nodes.
fn add(spec: &mut Json, constraint: &Json) {
    let rules = spec["topologySpreadConstraints"].items_mut();
    rules.retain(|rule| rule["topologyKey"].text() != HOSTNAME);
    rules.push(constraint.clone());
}

fn spread(workload: &Object) -> Option<Change> {
    let labels = &workload.workload()?.template.labels;
    let mut rule = constraint(labels.without(|key| key.ends_with("controller-uid")).to_json());
    if cures::has_template_hash(&workload.id) {
        rule.set("matchLabelKeys", Json::list([TEMPLATE_HASH]));
    }
    Some(Change::of_spec("spread", SPREAD, cost::SLIGHT, move |spec| add(spec, &rule)))
}

/// Only for pods that are known whole, and that no controller would make again.
fn recreate_apart(world: &World, pods: &[&Pod]) -> Option<Proposal> {
    let is_own = |pod: &&Pod| !pod.has_controller() && pod.annotation(GUESSED).is_null();
    if pods.len() > cures::MOST_PODS_NAMED || !pods.iter().all(is_own) {
        return None;
    }
    let group = &pods[0].key.name;
    let rule = constraint(obj! {GROUP => group});
    let mut manifests = Vec::new();
    for pod in pods {
        let old = world.render_pod(pod);
        let mut fresh = obj! {"apiVersion" => "v1", "kind" => "Pod", "spec" => &old["spec"]};
        for field in ["name", "namespace", "labels", "annotations"] {
            fresh.set(&format!("metadata.{field}"), &old["metadata"][field]);
        }
        fresh.at_mut("metadata.labels")[GROUP] = group.into();
        fresh["spec"].remove("nodeName");
        add(&mut fresh["spec"], &rule);
        manifests.push(fresh);
    }
    let title = "create the pods again, with a common label and a topology spread constraint";
    let replace =
        Command { run: "kubectl replace --force -f -".into(), ..Command::apply(&manifests) };
    Proposal::of_commands(&[Change::by_command("spread", title, cost::POD, replace)])
}
