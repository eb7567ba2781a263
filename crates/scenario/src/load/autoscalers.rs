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

/// For a cluster that has a node autoscaler, and a file that does not say what it may add.
pub(super) fn notice(scenario: &Scenario) -> Option<Problem> {
    let has = |is_such: fn(&Object) -> bool| scenario.objects.iter().any(is_such);
    if scenario.made_with.is_some() || has(|object| object.kind.moves_nodes()) {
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
    Some(Problem::new(advice))
}

fn is_karpenters_node(object: &Object) -> bool {
    object.kind == Kind::Node && object.json.at("metadata.labels").has(NODE_POOL)
}

fn is_cluster_autoscaler(object: &Object) -> bool {
    object.kind == Kind::ClusterAutoscaler
        || object.kind == Kind::Deployment
            && CommandLine::of_pod(object.json.at("spec.template.spec")).is_some()
}
