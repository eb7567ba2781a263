//! What can be asked.

use podyard_engine::Cluster;
use podyard_explain::words::{counted, joined};
use podyard_explain::workloads::can_restart;
use podyard_model::clock::MINUTE;
use podyard_model::{Kind, Millis, Ref};
use podyard_scenario::{Problem, Scenario};

use crate::Change;
use crate::naming::{Nodes, workloads, zones};

/// Acts that are played one after another, each until the cluster is at rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Question {
    pub acts: Vec<Act>,
    /// The workload of which it is then asked how many more replicas fit.
    pub fit: Option<Ref>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    Apply(Change),
    Lose(Nodes),
    Drain(Nodes),
    Upgrade(Upgrade),
    Restart(Ref),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Upgrade {
    pub nodes: Nodes,
    pub at_once: usize,
    /// How many spare nodes each pool has while it is upgraded.
    pub surge: usize,
    /// How long a node is away after its drain, and back before the next drain.
    pub pause: Millis,
}

impl Upgrade {
    pub const PAUSE: Millis = MINUTE;

    pub fn of(nodes: Nodes) -> Upgrade {
        Upgrade { nodes, at_once: 1, surge: 0, pause: Upgrade::PAUSE }
    }
}

impl Act {
    /// "drain node-1".
    fn title(&self) -> String {
        match self {
            Act::Apply(change) => format!("apply {}", change.title),
            Act::Lose(nodes) => format!("lose {}", nodes.title),
            Act::Drain(nodes) => format!("drain {}", nodes.title),
            Act::Restart(workload) => format!("restart {workload}"),
            Act::Upgrade(Upgrade { nodes, at_once, surge, .. }) => {
                let title = format!("upgrade {}, {at_once} at a time", nodes.title);
                if *surge == 0 {
                    return title;
                }
                format!("{title}, with {} a pool", counted(surge, "surge node"))
            }
        }
    }
}

impl From<Act> for Question {
    fn from(act: Act) -> Question {
        Question { acts: vec![act], fit: None }
    }
}

impl Question {
    /// The loss of each zone, the drain of each node, and a restart of each workload.
    pub fn survey(cluster: &Cluster) -> Vec<Question> {
        let mut acts: Vec<Act> = zones(cluster).into_iter().map(Act::Lose).collect();
        // To lose the only zone is to lose the cluster, and tells nothing.
        if acts.len() == 1 {
            acts.clear();
        }
        let nodes = Nodes::all(cluster).names;
        acts.extend(nodes.into_iter().map(|name| Act::Drain(Nodes::new([name]))));
        let restartable = workloads(cluster).into_iter().filter(|id| is_restartable(cluster, id));
        acts.extend(restartable.cloned().map(Act::Restart));
        acts.into_iter().map(Question::from).collect()
    }

    pub fn with_fit(self, workload: Ref) -> Result<Question, Problem> {
        if !workload.kind.is_scalable() {
            return Err(Problem::new(format!("{workload} has no number of replicas to raise")));
        }
        Ok(Question { fit: Some(workload), ..self })
    }

    /// "lose zone b, then drain node-1".
    pub fn title(&self) -> String {
        let fit = self.fit.iter().map(|workload| format!("scale up {workload}"));
        joined(self.acts.iter().map(Act::title).chain(fit), ", then ")
    }

    pub(crate) fn changes(&self) -> impl Iterator<Item = &Change> {
        self.acts.iter().filter_map(|act| match act {
            Act::Apply(change) => Some(change),
            _ => None,
        })
    }

    /// The workloads whose rollouts are part of the operation.
    pub(crate) fn rolled_out(&self) -> impl Iterator<Item = &Ref> {
        let changed = self.acts.iter().flat_map(|act| match act {
            Act::Apply(change) => &change.objects[..],
            Act::Restart(workload) => std::slice::from_ref(workload),
            Act::Lose(_) | Act::Drain(_) | Act::Upgrade(_) => &[],
        });
        changed.filter(|id| id.kind.is_workload())
    }

    /// Takes the private values out of both, with the same placeholders.
    pub fn redact_with(&mut self, scenario: &mut Scenario) {
        let own_steps = scenario.steps.len();
        scenario.steps.extend(self.changes().filter_map(|change| change.step.clone()));
        podyard_scenario::redact(scenario);
        let mut redacted = scenario.steps.split_off(own_steps).into_iter();
        for act in &mut self.acts {
            if let Act::Apply(Change { step: step @ Some(_), .. }) = act {
                *step = redacted.next();
            }
        }
    }
}

fn is_restartable(cluster: &Cluster, id: &Ref) -> bool {
    let Some(workload) = cluster.object(id).and_then(|object| object.workload()) else {
        return false;
    };
    let has_pods = workload.replicas > 0 || id.kind == Kind::DaemonSet;
    can_restart(id.kind) && has_pods && !workload.is_paused
}
