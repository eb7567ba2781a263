//! What could be done beforehand, so that a workload keeps a ready pod through an operation.

use podyard_engine::{Cluster, Object, World};
use podyard_kubectl::LAST_APPLIED;
use podyard_model::{HOSTNAME, Json, Kind, Ref, SortedSet, ZONE, obj};

use super::command::target;
use super::{Command, Fix};
use crate::pods::pods_of;

/// What takes the pods away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threat {
    Drain,
    Loss,
    Rollout,
    /// `kubectl apply` resets the replicas that it once set, and is no longer given.
    LastApplied,
}

struct Measure {
    title: String,
    command: Command,
    caveat: Option<&'static str>,
}

/// It has yet to be proven.
pub fn precaution(world: &World, id: &Ref, threat: Threat) -> Option<Fix> {
    let cluster = world.cluster();
    let workload = cluster.object(id).filter(|it| it.id.kind.is_scalable())?;
    let measures = match threat {
        Threat::Drain => [second_replica(cluster, workload), budget(cluster, workload)],
        Threat::Loss => [Some(spread(cluster, workload)), second_replica(cluster, workload)],
        Threat::Rollout => [rolling_update(workload), second_replica(cluster, workload)],
        Threat::LastApplied => [Some(forget_last_applied(id)), None],
    };
    together(measures.into_iter().flatten().collect())
}

fn together(measures: Vec<Measure>) -> Option<Fix> {
    let titles: Vec<&str> = measures.iter().map(|measure| measure.title.as_str()).collect();
    let title = titles.join(", and ");
    let (first, rest) = title.split_at_checked(1)?;
    let caveats = measures.iter().filter_map(|measure| measure.caveat);
    let effects = caveats.chain(["With it, the same run had no such trouble."]).map(String::from);
    Some(Fix {
        title: first.to_uppercase() + rest,
        effects: effects.collect(),
        commands: measures.into_iter().map(|measure| measure.command).collect(),
    })
}

fn second_replica(cluster: &Cluster, workload: &Object) -> Option<Measure> {
    (workload.replicas() == 1).then(|| Measure {
        title: "run two replicas".into(),
        command: Command::keep_at_least(cluster, &workload.id, 2),
        caveat: Some("It assumes that two of the program can run side by side."),
    })
}

fn budget(cluster: &Cluster, workload: &Object) -> Option<Measure> {
    let title = "let a budget spare one pod at a time".into();
    let pod = *pods_of(cluster, &workload.id).first()?;
    if let Some((budget, _)) = cluster.budgets_of(pod).next() {
        let limits = vec![("maxUnavailable".into(), 1.into()), ("minAvailable".into(), Json::Null)];
        let command = Command::patch_spec(&budget.id, Json::map(limits));
        return Some(Measure { title, command, caveat: None });
    }
    let key = &workload.id.key;
    let manifest = obj! {
        "apiVersion" => "policy/v1",
        "kind" => "PodDisruptionBudget",
        "metadata" => obj! {"name" => &key.name, "namespace" => &key.namespace},
        "spec" => obj! {"maxUnavailable" => 1, "selector" => selector(workload)},
    };
    Some(Measure { title, command: Command::apply(&[manifest]), caveat: None })
}

fn selector(workload: &Object) -> Json {
    let selector = workload.json.at("spec.selector");
    let is_plain_map = !selector.has("matchLabels") && !selector.has("matchExpressions");
    if is_plain_map {
        obj! {"matchLabels" => selector}
    } else {
        selector.clone()
    }
}

/// Over the zones where there are several, and otherwise over the nodes.
fn spread(cluster: &Cluster, workload: &Object) -> Measure {
    let zones: SortedSet<_> = cluster.nodes().filter_map(|it| it.spec.labels.get(ZONE)).collect();
    let (key, domain) = if zones.len() > 1 { (ZONE, "zones") } else { (HOSTNAME, "nodes") };
    let mut rule = obj! {
        "maxSkew" => 1,
        "topologyKey" => key,
        "whenUnsatisfiable" => "DoNotSchedule",
        // Or a lost zone would count as empty, and no replacement could go anywhere else.
        "nodeTaintsPolicy" => "Honor",
        "labelSelector" => selector(workload),
    };
    if workload.id.kind == Kind::Deployment {
        rule.set("matchLabelKeys", Json::list(["pod-template-hash"]));
    }
    let mut rules = workload.json.at("spec.template.spec.topologySpreadConstraints").clone();
    rules.items_mut().retain(|other| other["topologyKey"].text() != key);
    rules.items_mut().push(rule);
    let spec = obj! {"template" => obj! {"spec" => obj! {"topologySpreadConstraints" => rules}}};
    Measure {
        title: format!("spread the pods over the {domain}"),
        command: Command::patch_spec(&workload.id, spec),
        caveat: Some("The workload is rolled out anew."),
    }
}

fn rolling_update(workload: &Object) -> Option<Measure> {
    let pace = obj! {"maxSurge" => 1, "maxUnavailable" => 0};
    let strategy = obj! {"type" => "RollingUpdate", "rollingUpdate" => pace};
    (workload.id.kind == Kind::Deployment).then(|| Measure {
        title: "start each new pod before an old one stops".into(),
        command: Command::patch_spec(&workload.id, obj! {"strategy" => strategy}),
        caveat: Some("It assumes that old and new pods can run side by side."),
    })
}

fn forget_last_applied(id: &Ref) -> Measure {
    Measure {
        title: "have kubectl forget what it last applied".into(),
        command: Command::new(format!("kubectl annotate {} {LAST_APPLIED}-", target(id))),
        caveat: Some("The next apply then removes no field, not even one that it should."),
    }
}
