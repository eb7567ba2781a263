//! What an answer rests on: the inputs of which none can be given, and what is taken for granted.

use podyard_engine::Cluster;
use podyard_explain::words::listed;
use podyard_model::{GUESSED, Kind, SUPPOSED_NODE, SortedSet};
use podyard_scenario::{Object, Problem, Scenario};

use crate::{Act, Verdict};

const NO_BUDGETS: &str = "The input has no PodDisruptionBudget. If the cluster has any, add them.";
const SUPPOSED_NODES: &str = "The text does not describe all its nodes, so some are supposed, and \
    an answer would say nothing of your cluster. Ask it of a dump.";

/// Refuses an input of which "safe" would mean nothing.
pub fn check_is_askable(scenario: &Scenario) -> Result<(), Problem> {
    if let Some(loss) = scenario.losses.first() {
        let message = format!("{}. No answer would be sure, so mend that first", loss.message);
        return Err(Problem { message, ..loss.clone() });
    }
    if scenario.objects.iter().any(is_supposed_node) {
        return Err(Problem::new(SUPPOSED_NODES));
    }
    Ok(())
}

fn is_supposed_node(Object { kind, json, .. }: &Object) -> bool {
    *kind == Kind::Node
        && json.at("metadata.name").text().starts_with(SUPPOSED_NODE)
        && json.at("metadata.annotations").has(GUESSED)
}

impl Verdict {
    /// What it takes for granted of the cluster that was asked about.
    pub fn premises(&self, cluster: &Cluster) -> Vec<String> {
        let mut acts = self.answers.iter().flat_map(|answer| &answer.question.acts);
        let drains = acts.any(|act| matches!(act, Act::Drain(_) | Act::Upgrade(_)));
        let mut premises = Vec::new();
        if drains && cluster.objects(Kind::PodDisruptionBudget).next().is_none() {
            premises.push(NO_BUDGETS.into());
        }
        let unready = cluster.pods().filter(|pod| pod.is_unready_as_dumped());
        let workloads: SortedSet<_> = unready.map(|pod| cluster.workload_or_pod(pod)).collect();
        if !workloads.is_empty() {
            premises.push(format!(
                "Pods run and are not ready, and their replacements are taken to be healthy: {}.",
                listed(workloads.iter())
            ));
        }
        premises.extend(self.notices.iter().cloned());
        premises
    }
}
