//! Changes for a node that lacks room.

use podyard_engine::scheduler::Verdict;
use podyard_engine::{Node, Pod, Reason};
use podyard_model::{Json, Kind, Name, Quantity, amount_of, show_amount};

use super::change::{Change, cost, stored_workload, target};
use super::placement::Refusal;
use crate::Step;

impl Refusal<'_> {
    pub(super) fn for_shortage(&self, resource: &Name, requested: i64) -> Vec<Change> {
        let mut changes: Vec<Change> =
            self.make_room(resource).into_iter().chain(self.outrank()).collect();
        // Devices and pod slots come whole: a pod that asks for one cannot do with less.
        let (unit, roundings) = match resource.as_str() {
            "cpu" => (10, [50, 10, 5]),
            "memory" | "ephemeral-storage" => (1 << 20, [512, 64, 16]),
            _ => return changes,
        };
        // A rollout needs room for a new pod while the old ones still hold theirs.
        let free_now = self
            .node
            .spec
            .allocatable
            .get(resource)
            .saturating_sub(self.node.requested.get(resource));
        let largest = self.largest_fitting_request(resource, requested);
        for (fitting, extra_cost) in [(largest / unit, 0), (largest.min(free_now) / unit, 1)] {
            let rounding = roundings.into_iter().find(|step| fitting >= step * 3).unwrap_or(1);
            let lowered = fitting / rounding * rounding * unit;
            if lowered <= 0 {
                continue;
            }
            let noun = if resource == "cpu" { "CPU" } else { resource };
            let title = format!(
                "lower the {noun} request from {} to {}",
                show_amount(resource, requested),
                show_amount(resource, lowered)
            );
            let cost =
                extra_cost + if lowered < requested / 4 { cost::NEW_NODE + 1 } else { cost::POD };
            let resource = resource.clone();
            changes.push(Change::of_spec(&format!("lower {resource}"), title, cost, move |spec| {
                scale_requests(spec, &resource, lowered, requested, unit)
            }));
        }
        changes
    }

    /// Gives the pod the least priority class with which it can preempt here, a new one if need be.
    fn outrank(&self) -> Option<Change> {
        let cluster = self.world.cluster();
        let others = cluster.resolve(&self.node.pods).filter(|other| !self.is_sibling(other));
        let to_beat = others.map(|other| other.priority()).min()?.max(self.pod.priority());
        let classes = cluster.objects(Kind::PriorityClass).filter(|class| {
            !class.name().starts_with("system-") && class.json["value"].int() > Some(to_beat)
        });
        let existing = classes.min_by_key(|class| class.json["value"].int());
        let name = existing.map_or(format!("above-{to_beat}"), |class| class.name().into());
        let create = format!("kubectl create priorityclass {name} --value={}", to_beat + 1000);
        let (which, cost) =
            if existing.is_some() { ("the", cost::POD_RULE) } else { ("a new", cost::NEW_NODE) };
        let title =
            format!("use {which} priority class {name}, so that the pod can preempt others");
        let mut change = Change::of_spec("priority", title, cost, move |spec| {
            spec.remove("priority");
            spec.set("priorityClassName", &name);
        });
        change.steps.extend(existing.is_none().then(|| Step::new(create)));
        Some(change)
    }

    pub(super) fn is_sibling(&self, other: &Pod) -> bool {
        let cluster = self.world.cluster();
        let top = |pod: &Pod| stored_workload(cluster, pod).map(|owner| &owner.id);
        other.id == self.pod.id || top(other).is_some() && top(other) == top(self.pod)
    }

    /// The largest request with which all of the workload's pods have room on this node and on
    /// those that lack nothing but room.
    fn largest_fitting_request(&self, resource: &str, requested: i64) -> i64 {
        let cluster = self.world.cluster();
        let lacks_only_room = |verdict: &Verdict| match verdict {
            Verdict::Rejected(failures) => failures
                .iter()
                .flat_map(|failure| &failure.reasons)
                .all(|reason| matches!(reason, Reason::Insufficient { .. })),
            _ => false,
        };
        let others =
            self.decision.iter().flat_map(|decision| &decision.nodes).filter(|entry| {
                entry.node != self.node.spec.name && lacks_only_room(&entry.verdict)
            });
        let nodes: Vec<&Node> =
            others.filter_map(|entry| cluster.node_named(&entry.node)).chain([self.node]).collect();
        let owner = stored_workload(cluster, self.pod);
        let is_replaced = |other: &Pod| {
            self.is_sibling(other)
                && owner.is_some_and(|owner| {
                    !matches!(owner.id.kind, Kind::ReplicaSet | Kind::ReplicationController)
                })
        };
        let (mut needed, mut room) = (
            cluster.unscheduled_pods().filter(|other| self.is_sibling(other)).count().max(1) as i64,
            Vec::new(),
        );
        for node in nodes {
            let replaced: Vec<i64> = cluster
                .resolve(&node.pods)
                .filter(|other| is_replaced(other))
                .map(|other| other.spec().demand.requests.get(resource))
                .collect();
            needed += replaced.len() as i64;
            let freed = replaced.into_iter().fold(0, i64::saturating_add);
            room.push(
                node.spec
                    .allocatable
                    .get(resource)
                    .saturating_sub(node.requested.get(resource))
                    .saturating_add(freed)
                    .max(0),
            );
        }
        if owner.is_some_and(|owner| owner.id.kind == Kind::DaemonSet) {
            return room.last().copied().unwrap_or(0).min(requested - 1);
        }
        let (mut fits, mut too_large) = (0, requested);
        while too_large - fits > 1 {
            let middle = fits + (too_large - fits) / 2;
            let places = room.iter().map(|free| free / middle).fold(0, i64::saturating_add);
            if places >= needed { fits = middle } else { too_large = middle }
        }
        fits
    }

    /// Scales down the other workload that holds the most of a resource here.
    fn make_room(&self, resource: &str) -> Option<Change> {
        let cluster = self.world.cluster();
        let others = cluster
            .resolve(&self.node.pods)
            .filter(|other| !self.is_sibling(other) && !other.is_critical());
        let scalable = others.filter_map(|other| Some((other, stored_workload(cluster, other)?)));
        let (_, owner) = scalable
            .filter(|(_, owner)| owner.json["spec"].has("replicas"))
            .max_by_key(|(other, _)| other.spec().demand.requests.get(resource))?;
        let fewer = owner.replicas() - 1;
        let command = format!("kubectl scale {} --replicas={fewer}", target(&owner.id));
        Some(Change::by_command(
            "make room",
            format!("scale {} down to {fewer}", owner.id),
            cost::OTHER_WORKLOAD,
            command,
        ))
    }
}

/// Lowers a request of every container that has one, in the same proportion.
fn scale_requests(spec: &mut Json, resource: &str, to: i64, from: i64, unit: i64) {
    let lower = |holder: &mut Json| {
        // A limit with no request is the request.
        let given = ["requests", "limits"]
            .map(|side| &holder["resources"][side][resource])
            .into_iter()
            .find(|amount| !amount.is_null());
        if let Some(amount) = given.map(|amount| amount_of(resource, Quantity::of(amount))) {
            let lowered =
                (i128::from(amount) * i128::from(to) / i128::from(from)) as i64 / unit * unit;
            let written = if resource == "cpu" {
                format!("{lowered}m")
            } else {
                format!("{}Mi", lowered >> 20)
            };
            holder["resources"]["requests"][resource] =
                Quantity::of(&written.into()).to_string().into();
        }
    };
    lower(spec);
    ["containers", "initContainers"]
        .into_iter()
        .for_each(|list| spec.each_mut(list).iter_mut().for_each(lower));
}
