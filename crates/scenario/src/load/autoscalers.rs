//! What loading does about a file's autoscalers, and about those that it lacks.

use podyard_model::autoscaling::{CommandLine, NODE_POOL};
use podyard_model::clock::MINUTE;
use podyard_model::{Kind, Millis};

use crate::{Object, Problem, Scenario};

const TIME_TO_GROW: Millis = 3 * MINUTE;

/// Manifests with no story are played until a new node can have booted. A dump is shown as it is,
/// before any node has been removed.
pub(super) fn wait_for_nodes(scenario: &mut Scenario) {
    let has_autoscaler = scenario.objects.iter().any(|object| object.kind.is_for_autoscaler());
    if has_autoscaler && scenario.steps.is_empty() && !scenario.is_dump() {
        scenario.initial_wait.get_or_insert(TIME_TO_GROW);
    }
}

/// What was shared carries the notices that it had.
pub(super) fn notices(scenario: &Scenario) -> Vec<Problem> {
    if scenario.made_with.is_some() {
        return Vec::new();
    }
    let mut all = missing_node_classes(scenario);
    all.extend(missing_groups(scenario).or(missing_operand(scenario)).map(String::from));
    all.into_iter().map(Problem::new).collect()
}

/// Only where the file has other classes of the kind.
fn missing_node_classes(scenario: &Scenario) -> Vec<String> {
    let pools = scenario.objects.iter().filter(|object| object.kind == Kind::NodePool);
    let notices = pools.filter_map(|pool| {
        let class = pool.json.at("spec.template.spec.nodeClassRef");
        let mut given = scenario.others.iter().filter(|it| it["kind"] == class["kind"]).peekable();
        given.peek()?;
        given.all(|it| *it.at("metadata.name") != class["name"]).then(|| {
            format!(
                "{} names a node class that the file lacks. Here it launches nodes all the same. \
                 A real pool launches none without its class.",
                pool.id()
            )
        })
    });
    notices.collect()
}

fn missing_operand(scenario: &Scenario) -> Option<&'static str> {
    let mut objects = scenario.objects.iter();
    let is_default =
        |it: &Object| it.kind != Kind::ClusterAutoscaler || it.id().key.name == "default";
    let has_bounds = objects.clone().any(|object| object.kind == Kind::MachineAutoscaler);
    let runs = objects.any(|object| is_cluster_autoscaler(object) && is_default(object));
    (has_bounds && !runs).then_some(
        "The file has no ClusterAutoscaler named default. Here its MachineSets scale all the \
         same. On OpenShift they do not without it.",
    )
}

/// For a cluster that has a node autoscaler, and a file that does not say what it may add.
fn missing_groups(scenario: &Scenario) -> Option<&'static str> {
    let has = |is_such: fn(&Object) -> bool| scenario.objects.iter().any(is_such);
    let makes_groups = scenario.steps.iter().any(|step| step.run.starts_with("node-groups"));
    if makes_groups || has(|it| it.kind.moves_nodes()) || !has(|it| it.kind == Kind::Node) {
        return None;
    }
    let advice = if has(is_karpenters_node) {
        "Karpenter has launched nodes, but the file has no NodePool, so none comes or goes here. \
         Add the output of: kubectl get nodepools -o yaml"
    } else if has(is_cluster_autoscaler) {
        "The Cluster Autoscaler runs, but the file has no node groups, so no node comes or goes \
         here. Add NodeGroups or MachineSets, or run the step: node-groups"
    } else {
        return None;
    };
    Some(advice)
}

fn is_karpenters_node(object: &Object) -> bool {
    object.kind == Kind::Node && object.json.at("metadata.labels").has(NODE_POOL)
}

fn is_cluster_autoscaler(object: &Object) -> bool {
    object.kind == Kind::ClusterAutoscaler
        || object.kind == Kind::Deployment
            && CommandLine::of_pod(object.json.at("spec.template.spec")).is_some()
}
