//! What is worth trying for each kind of finding. Nothing here needs to be right: a trial decides.

use podyard_engine::scheduler::{Plugin, Verdict};
use podyard_engine::{Node, Object, Pod, Reason, World};
use podyard_model::{HOSTNAME, Json, Kind, NodeTerms, Order, Quantity, Share, SortedSet, obj};

use super::change::{Change, Proposal, apply, cost, merge_patch, stored_workload, target};
use super::placement::{Refusal, is_control_plane};
use crate::findings::{pods_of, storm_of};
use crate::words::counted;
use crate::{Finding, FindingKind, Player, Step};

/// Nodes that refuse a pod for different reasons are each tried, up to this many.
const MOST_SORTS_OF_NODE: usize = 8;
const MOST_COMBINATIONS: usize = 12;
const MOST_NEW_NODES: usize = 20;

/// Changes to be made together, and the pod whose spec they may edit.
type Plan<'a> = (&'a Pod, Vec<Change>);

pub(super) fn for_finding(player: &Player, finding: &Finding) -> Vec<Proposal> {
    let world = player.world();
    let cluster = world.cluster();
    let subject = cluster
        .pod_named(&finding.subject.key)
        .filter(|_| finding.subject.kind == Kind::Pod)
        .map(|pod| &**pod);
    let pods = pods_of(cluster, finding.owner());
    let pending = pods.iter().copied().find(|pod| pod.unplaced.is_some());
    let mut plans: Vec<Plan> = Vec::new();
    match (finding.kind, subject, pods.last().copied()) {
        (FindingKind::Unschedulable, Some(pod), _) => plans = with(pod, for_pending(world, pod)),
        (FindingKind::RetryStorm, _, Some(pod)) => {
            plans = with(pod, for_storm(world, finding, pod))
        }
        (FindingKind::BlockedDrain, Some(pod), _) => {
            plans = with(pod, singly(for_drain(world, pod)))
        }
        _ => {}
    }
    if matches!(finding.kind, FindingKind::StuckRollout | FindingKind::BlockedDrain) {
        plans.extend(pending.into_iter().flat_map(|pod| with(pod, for_pending(world, pod))));
    }
    let is_rolling = pods.iter().any(|pod| pod.owner != pods[0].owner)
        || finding.kind == FindingKind::StuckRollout;
    if let Some((pod, owner)) =
        pods.first().zip(cluster.object(finding.owner())).filter(|_| is_rolling)
    {
        plans.extend(with(pod, singly(for_rollout(world, owner))));
    }
    // An edit starts a rollout, which in a full cluster goes on only if an old pod goes first.
    if let Some(strategy) = cluster.object(finding.owner()).and_then(|owner| old_pod_first(owner)) {
        let edits = plans.iter().filter(|(_, changes)| changes.iter().any(Change::edits_spec));
        let eased = edits
            .map(|(pod, changes)| (*pod, changes.iter().chain([&strategy]).cloned().collect()));
        plans.extend(eased.collect::<Vec<Plan>>());
    }
    let mut proposals: Vec<Proposal> =
        plans.iter().filter_map(|(pod, changes)| Proposal::of(world, pod, changes)).collect();
    let mut titles = SortedSet::new();
    proposals.retain(|proposal| titles.insert(proposal.title.clone()));
    if let Some(node) = subject
        .and_then(|pod| cluster.node_name_of(pod))
        .filter(|_| finding.kind == FindingKind::BlockedDrain)
    {
        let drain =
            Step::new(format!("kubectl drain {node} --ignore-daemonsets{}", drain_flags(player)));
        proposals.iter_mut().for_each(|proposal| proposal.steps.push(drain.clone()));
    }
    proposals
}

fn with(pod: &Pod, alternatives: Vec<Vec<Change>>) -> Vec<Plan<'_>> {
    alternatives.into_iter().map(|changes| (pod, changes)).collect()
}

fn singly(changes: Vec<Change>) -> Vec<Vec<Change>> {
    changes.into_iter().map(|change| vec![change]).collect()
}

/// What the user allowed the drain that was blocked.
fn drain_flags(player: &Player) -> String {
    let last = player.played().iter().rev().find(|step| step.run.contains("drain "));
    let is_allowance =
        |word: &&str| ["--force", "--delete-"].iter().any(|flag| word.starts_with(flag));
    last.iter()
        .flat_map(|step| step.run.split_whitespace())
        .filter(is_allowance)
        .map(|flag| format!(" {flag}"))
        .collect()
}

fn for_pending(world: &World, pod: &Pod) -> Vec<Vec<Change>> {
    let cluster = world.cluster();
    let Some(decision) = world.explain(pod) else { return Vec::new() };
    let mut refusals: Vec<(&Node, Vec<&Reason>)> = Vec::new();
    for entry in &decision.nodes {
        if let (Verdict::Rejected(failures), Some(node)) =
            (&entry.verdict, cluster.node_named(&entry.node))
        {
            refusals.push((node, failures.iter().flat_map(|failure| &failure.reasons).collect()));
        }
    }
    // Of the nodes that refuse for the same reasons, the emptiest stands for all.
    refusals.order_by_key(|(node, reasons)| {
        (
            reasons.len(),
            is_control_plane(node),
            node.requested.cpu.saturating_sub(node.spec.allocatable.cpu),
        )
    });
    let mut seen = SortedSet::new();
    refusals.retain(|(_, reasons)| {
        seen.insert(reasons.iter().map(|reason| crate::findings::gist(reason)).collect::<Vec<_>>())
    });
    let mut plans = Vec::new();
    for (node, reasons) in refusals.iter().take(MOST_SORTS_OF_NODE) {
        plans.extend(combinations(
            &Refusal { world, pod, node, decision: Some(&decision) },
            reasons,
        ));
    }
    let reasons = refusals.iter().flat_map(|(_, reasons)| reasons);
    let of_volumes: Vec<&NodeTerms> =
        reasons
            .filter_map(|reason| {
                if let Reason::VolumeNodes { nodes, .. } = reason { Some(nodes) } else { None }
            })
            .collect();
    let models = refusals
        .iter()
        .map(|(node, _)| Some(*node))
        .filter(|node| !node.is_some_and(is_control_plane));
    let waiting = cluster
        .unscheduled_pods()
        .filter(|other| other.id == pod.id || other.owner.is_some() && other.owner == pod.owner)
        .count();
    for model in models.take(2).chain([None]).take(2) {
        let counts: SortedSet<usize> = [1, 2, waiting.div_ceil(2), waiting]
            .into_iter()
            .filter(|count| *count <= waiting.min(MOST_NEW_NODES))
            .collect();
        plans.extend(
            counts.into_iter().map(|count| vec![new_nodes(world, pod, model, &of_volumes, count)]),
        );
    }
    plans.extend(singly(scale_to_what_runs(world, pod).into_iter().collect()));
    plans
}

/// One remedy for each of a node's reasons, in every combination.
fn combinations(refusal: &Refusal, reasons: &[&Reason]) -> Vec<Vec<Change>> {
    let mut plans: Vec<Vec<Change>> = vec![Vec::new()];
    for reason in reasons {
        let remedies = refusal.remedies(reason);
        let extended = plans.iter().flat_map(|plan| {
            remedies.iter().map(move |remedy| {
                let is_new = plan.iter().all(|chosen| chosen.sort != remedy.sort);
                plan.iter().chain(is_new.then_some(remedy)).cloned().collect::<Vec<_>>()
            })
        });
        plans = extended.collect();
        plans.order_by_key(|plan| plan.iter().map(|change| change.cost).sum::<u32>());
        plans.truncate(MOST_COMBINATIONS);
    }
    plans
}

/// Nodes like `model`, with the labels and the size that the pod needs.
fn new_nodes(
    world: &World,
    pod: &Pod,
    model: Option<&Node>,
    of_volumes: &[&NodeTerms],
    count: usize,
) -> Change {
    let cluster = world.cluster();
    let original = model.and_then(|node| cluster.find(Kind::Node, "", &node.spec.name));
    let mut labels = original.map_or(Json::Null, |node| node.labels.to_json());

    let rule = &pod.spec().node_rule;
    labels.extend(&rule.selector.to_json());
    for wanted in rule
        .affinity
        .iter()
        .chain(of_volumes.iter().copied())
        .flat_map(|terms| terms.0.iter().take(1))
        .flat_map(|term| &term.labels)
    {
        if wanted.is_inclusion()
            && !wanted.accepts(labels[wanted.key.as_str()].some_name().as_ref())
        {
            labels[wanted.key.as_str()] = wanted.values.first().into();
        }
    }
    // A new node cannot pose as one that the pod or its volume names.
    labels.remove(HOSTNAME);
    let mut size = original.map_or(Json::Null, |node| node.json.at("status.allocatable").clone());
    let mut differences = Vec::new();
    for (resource, needed) in
        pod.spec().demand.requests.iter().filter(|(resource, _)| *resource != "pods")
    {
        if model.is_some_and(|node| node.spec.allocatable.get(resource) < needed) {
            let (unit, suffix) = match resource {
                "cpu" => (1000, ""),
                "memory" | "ephemeral-storage" => (1 << 30, "Gi"),
                _ => (1, ""),
            };
            // With something to spare for the DaemonSets' pods.
            let amount =
                Quantity::of(&format!("{}{suffix}", needed / unit + i64::from(unit > 1)).into())
                    .to_string();
            differences
                .push(format!("{amount} {}", if resource == "cpu" { "CPU" } else { resource }));
            size[resource] = amount.into();
        }
    }
    let has_labels = |node: &Node| {
        rule.matches(&node.spec) && of_volumes.iter().all(|terms| terms.matches(&node.spec))
    };
    if !model.map_or(rule.is_empty(), has_labels) {
        differences.push("the labels that the pod needs".into());
    }
    if model.is_some_and(|node| node.spec.repelling(&pod.spec().tolerations).is_some()) {
        differences.push("no taints".into());
    }
    let names = (1..)
        .map(|number| format!("new-node-{number}"))
        .filter(|name| cluster.node_named(name).is_none());
    let nodes = names.take(count).map(|name| {
        let status = (!size.is_null()).then(|| obj! {"allocatable" => &size});
        obj! {"apiVersion" => "v1", "kind" => "Node", "metadata" => obj! {"name" => name, "labels" => Some(&labels).filter(|labels| !labels.is_empty())}, "status" => status}
    });
    let like = model.map(|node| format!(" like {}", node.spec.name)).unwrap_or_default();
    let but = if differences.is_empty() {
        String::new()
    } else {
        format!(", with {}", differences.join(" and "))
    };
    let title = format!(
        "add {}{like}{but}",
        if count == 1 { "a node".into() } else { counted(count, "node") }
    );
    Change::by_steps(
        "new node",
        title,
        cost::NEW_NODE + count as u32 - 1,
        vec![apply(&nodes.collect::<Vec<_>>())],
    )
}

fn scale_to_what_runs(world: &World, pod: &Pod) -> Option<Change> {
    let cluster = world.cluster();
    let owner = stored_workload(cluster, pod).filter(|owner| owner.json["spec"].has("replicas"))?;
    let running =
        pods_of(cluster, &owner.id).iter().filter(|pod| pod.is_ready() && pod.is_active()).count()
            as i64;
    let command = format!("kubectl scale {} --replicas={running}", target(&owner.id));
    let title = format!("scale down to the {} with a place", counted(running, "pod"));
    (1..owner.replicas())
        .contains(&running)
        .then(|| Change::by_command("scale down", title, cost::SCALE_DOWN, command))
}

fn for_storm(world: &World, finding: &Finding, pod: &Pod) -> Vec<Vec<Change>> {
    let Some(storm) = storm_of(world, finding) else { return Vec::new() };
    let (node, reason) = (&storm.latest.node, &storm.latest.cause);
    let mut changes = Vec::new();
    changes.extend(reason.as_ref().and_then(|reason| restore_filter(world, reason)));
    changes.push(Change::of_spec(
        "node name",
        "drop nodeName, so that the scheduler chooses".into(),
        cost::POD,
        |spec| _ = spec.remove("nodeName"),
    ));
    if let Some(node) = world.cluster().node_named(node) {
        changes.extend(
            reason
                .iter()
                .flat_map(|reason| Refusal { world, pod, node, decision: None }.remedies(reason)),
        );
        let troubles = node
            .spec
            .conditions
            .iter()
            .filter_map(|condition| condition.name().strip_suffix("Pressure"));
        changes.extend(troubles.map(str::to_lowercase).map(|resource| {
            let (title, command) = (
                format!("relieve the {resource} pressure on {}", node.spec.name),
                format!("pressure {} {resource} off", node.spec.name),
            );
            Change::by_command("repair", title, cost::NODE_LABEL, command)
        }));
    }
    changes.extend(scale_to_what_runs(world, pod));
    singly(changes)
}

/// Has the scheduler make the check that the kubelet is failing pods on.
fn restore_filter(world: &World, reason: &Reason) -> Option<Change> {
    let (plugin, predicate) = crate::findings::filter_for(reason)?;
    let cluster = world.cluster();
    let config = cluster
        .objects(Kind::Policy)
        .chain(cluster.objects(Kind::KubeSchedulerConfiguration))
        .next()?;
    let mut json = config.json.clone();
    json.remove("metadata");
    let title = if config.id.kind == Kind::Policy {
        json["predicates"].items_mut().push(obj! {"name" => predicate});
        format!("add {predicate} to the scheduler's Policy")
    } else {
        json.each_mut("profiles").iter_mut().for_each(|profile| enable(profile, plugin));
        format!("enable the scheduler's {} plugin", plugin.name())
    };
    // It is the root of the trouble, so it comes before any change to the pod.
    Some(Change::by_steps("filter", title, 0, vec![apply(&[json])]))
}

fn enable(profile: &mut Json, plugin: Plugin) {
    let points = profile["plugins"].entries_mut().iter_mut();
    for (_, set) in points.filter(|(point, set)| {
        (point == "multiPoint" || plugin.extends(point)) && set.has("disabled")
    }) {
        set["disabled"].items_mut().retain(|entry| entry["name"].text() != plugin.name());
        if set["disabled"].items().iter().any(|entry| entry["name"].text() == "*") {
            set["enabled"].items_mut().push(obj! {"name" => plugin.name()});
        }
    }
}

fn for_rollout(world: &World, owner: &Object) -> Vec<Change> {
    let command = format!("kubectl rollout undo {}", target(&owner.id));
    let mut undo = Change::by_command(
        "undo",
        "go back to the previous revision".into(),
        cost::POD_RULE + 5,
        command,
    );
    let mut changes: Vec<Change> = old_pod_first(owner).into_iter().collect();
    // A StatefulSet waits for its broken pod even after the template has gone back.
    let blockers = world.rollout(&owner.id).map(|rollout| rollout.blockers).unwrap_or_default();
    if let Some(pod) =
        world.cluster().resolve(&blockers).next().filter(|_| owner.id.kind == Kind::StatefulSet)
    {
        let delete = format!("kubectl delete {} --wait=false", target(&pod.reference()));
        undo.steps.push(Step::new(&delete));
        let title =
            format!("delete {}, so that it comes back with the present template", pod.key.name);
        changes.push(Change::by_command("delete", title, cost::POD, delete));
    }
    changes.push(undo);
    changes
}

fn old_pod_first(owner: &Object) -> Option<Change> {
    let limits = obj! {"maxSurge" => 0, "maxUnavailable" => 1};
    let strategy = match owner.id.kind {
        Kind::Deployment => obj! {"strategy" => obj! {"rollingUpdate" => limits}},
        Kind::DeploymentConfig => obj! {"strategy" => obj! {"rollingParams" => limits}},
        Kind::DaemonSet => obj! {"updateStrategy" => obj! {"rollingUpdate" => limits}},
        _ => return None,
    };
    let title = "let an old pod go before a new one comes (maxSurge 0, maxUnavailable 1)".into();
    let command = merge_patch(&owner.id, &obj! {"spec" => strategy});
    owner
        .workload()?
        .is_rolling
        .then(|| Change::by_command("strategy", title, cost::POD / 2, command))
}

fn for_drain(world: &World, pod: &Pod) -> Vec<Change> {
    let cluster = world.cluster();
    let budgets: Vec<_> = cluster.budgets_of(pod).collect();
    let mut changes = Vec::new();
    for (object, budget) in &budgets {
        let (id, status) = (&object.id, cluster.budget_status(object));
        let name = &id.key.name;
        let patch = |spec: Json| merge_patch(id, &obj! {"spec" => spec});
        if budgets.len() > 1 {
            let title = format!("delete the budget {name}, so that one is left");
            changes.push(Change::by_command(
                "one budget",
                title,
                cost::OWN_OBJECT,
                format!("kubectl delete {}", target(id)),
            ));
        }
        if !pod.is_ready() {
            let title = format!("let the budget {name} give up pods that are not ready");
            changes.push(Change::by_command(
                "unhealthy",
                title,
                cost::POD / 2,
                patch(obj! {"unhealthyPodEvictionPolicy" => "AlwaysAllow"}),
            ));
        }
        let (field, value) = match budget.min_available {
            Some(_) => ("minAvailable", (status.healthy - 1).max(0)),
            None => ("maxUnavailable", (status.expected - status.healthy).max(0) + 1),
        };
        let title = format!("set {field} of the budget {name} to {value}");
        changes.push(Change::by_command(
            "budget",
            title,
            cost::OWN_OBJECT,
            patch(obj! {field => value}),
        ));
        let owner = stored_workload(cluster, pod);
        if let Some(owner) = owner.filter(|owner| owner.json["spec"].has("replicas")) {
            let short = if let Some(Share::Count(least)) = budget.min_available {
                (least - status.healthy).max(0)
            } else {
                0
            };
            let more = owner.replicas() + short + 1;
            let command = format!("kubectl scale {} --replicas={more}", target(&owner.id));
            changes.push(Change::by_command(
                "scale up",
                format!("scale up to {more}, so that the budget can spare a pod"),
                cost::POD,
                command,
            ));
        }
    }
    let delete = format!("kubectl delete {} --wait=false", target(&pod.reference()));
    changes.push(Change::by_command(
        "delete",
        "delete the pod, which no budget can refuse".into(),
        cost::OTHER_WORKLOAD,
        delete,
    ));
    changes
}
