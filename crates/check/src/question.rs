//! What can be asked.

use podyard_engine::Cluster;
use podyard_explain::words::{counted, joined};
use podyard_explain::workloads::can_restart;
use podyard_kubectl::quote;
use podyard_model::clock::MINUTE;
use podyard_model::yaml::to_yaml;
use podyard_model::{Kind, Millis, Ref, UNREAD};
use podyard_scenario::{Object, Problem, Scenario, Step};

use crate::naming::{Nodes, workloads, zones};

const APPLY: &str = "kubectl apply -f -";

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
pub struct Change {
    pub title: String,
    /// `None` if it has no object of a kind that is modelled.
    pub step: Option<Step>,
    /// What was ignored in reading it.
    pub(crate) notices: Vec<String>,
    /// The workloads that it holds, in the namespaces that they will have.
    pub(crate) workloads: Vec<Ref>,
    /// Those of them that could state their replicas, and do not.
    pub(crate) without_replicas: Vec<Ref>,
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

impl Change {
    /// `namespace` is for the manifests that name none.
    pub fn new(
        title: String,
        manifests: &Scenario,
        namespace: Option<&str>,
        cluster: &Cluster,
    ) -> Result<Change, Problem> {
        check_is_whole(&title, manifests)?;
        let mut objects = manifests.objects.to_vec();
        for object in &mut objects {
            place(object, namespace, cluster)?;
        }
        let text = joined(objects.iter().map(|object| to_yaml(&object.json)), "---\n");
        let step = (!text.is_empty()).then(|| Step { stdin: Some(text), ..Step::new(APPLY) });
        let notices = manifests.losses.iter().chain(&manifests.notices);
        let notices = notices.map(|notice| notice.message.clone()).collect();
        objects.retain(|object| object.kind.is_workload());
        let workloads = objects.iter().map(Object::id).collect();
        objects.retain(|it| it.kind.is_scalable() && it.json.at("spec.replicas").is_null());
        let without_replicas = objects.iter().map(Object::id).collect();
        Ok(Change { title, step, notices, workloads, without_replicas })
    }
}

/// What is skipped in a paste could be the part that does harm.
fn check_is_whole(title: &str, manifests: &Scenario) -> Result<(), Problem> {
    let mut marks = manifests.objects.iter().map(|it| &it.json.at("metadata.annotations")[UNREAD]);
    if manifests.is_pasted || marks.any(|lines| !["", "0"].contains(&lines.text())) {
        let notices = joined(manifests.notices.iter().take(3), " ");
        return Err(Problem::new(format!("{title} must hold manifests alone. {notices}")));
    }
    Ok(())
}

/// A chart's output often names no namespace. In `default` it would change nothing, and seem safe.
fn place(object: &mut Object, namespace: Option<&str>, cluster: &Cluster) -> Result<(), Problem> {
    if !object.kind.is_namespaced() || !object.json.at("metadata.namespace").is_empty() {
        return Ok(());
    }
    if let Some(namespace) = namespace {
        object.json.set("metadata.namespace", namespace);
        return Ok(());
    }
    let id = object.id();
    let namesake = cluster.objects(id.kind).find(|live| live.id.key.name == id.key.name);
    match namesake {
        Some(live) if cluster.object(&id).is_none() => Err(Problem::new(format!(
            "{} {} names no namespace, and the cluster has one of that name in {2}; \
             give --namespace {2}, or --namespace default for a new one",
            id.kind,
            id.key.name,
            quote(&live.id.key.namespace)
        ))),
        _ => Ok(()),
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
        self.acts.iter().flat_map(|act| match act {
            Act::Apply(change) => &change.workloads[..],
            Act::Restart(workload) => std::slice::from_ref(workload),
            Act::Lose(_) | Act::Drain(_) | Act::Upgrade(_) => &[],
        })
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
