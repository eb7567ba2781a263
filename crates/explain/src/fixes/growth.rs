//! For each reason that a group of nodes does not grow for a pod, the changes that would remove it.

use podyard_engine::autoscalers::{Blueprint, Fleet, Growth, PoolRefusal, Prospect, TypeMiss};
use podyard_engine::{Pod, Reason, World};
use podyard_model::autoscaling::{Conflict, Flag, NODE_GROUP, is_of_instance_type};
use podyard_model::kinds::machine_set::capacity_key;
use podyard_model::{HOSTNAME, Json, Kind, Labels, Order, Ref, SortedSet, Taint, obj};

use super::autoscalers::IN_THE_CLOUD;
use super::command::manifest_of;
use super::misfit::lower_request_to;
use super::new_nodes::{enough, with_needed_labels};
use super::{Change, Command, cost, raise_bound, set_autoscaler_flag, tolerate};
use crate::scaling::growth::{distance, hidden_labels, template_holder};
use crate::words::{joined, resource_noun};

const MOST_FLEETS: usize = 6;

/// A pod, and a fleet that has no node for it.
struct Refusal<'a> {
    world: &'a World,
    pod: &'a Pod,
    fleet: &'a Fleet,
}

/// Alternatives.
pub(super) fn ways_to_grow(world: &World, pod: &Pod) -> Vec<Change> {
    let Some(Prospect::Weighed(mut growths)) = world.prospect(pod) else { return Vec::new() };
    growths.order_by_key(|(_, growth)| distance(growth));
    let fleets = world.fleets();
    let mut changes = Vec::new();
    for (id, growth) in growths.iter().take(MOST_FLEETS) {
        if let Some(fleet) = fleets.iter().find(|fleet| fleet.id == *id) {
            changes.extend(Refusal { world, pod, fleet }.changes(growth));
        }
    }
    changes
}

impl Refusal<'_> {
    fn changes(&self, growth: &Growth) -> Vec<Change> {
        match growth {
            Growth::AtMaximum { would_fit: true, .. }
            | Growth::Refused(PoolRefusal::AtLimit { .. }) => self.higher_bounds(),
            Growth::AtNodeLimit { limit } => {
                let raise = |more: &usize| {
                    set_autoscaler_flag(self.world, Flag::MaxNodes, (limit + more).into())
                };
                self.node_counts().iter().filter_map(raise).collect()
            }
            Growth::SizeUnknown => Vec::from_iter(self.state_size()),
            Growth::Misfit { failure, blueprint } => {
                let mut changes = Vec::from_iter(self.declare_labels(blueprint));
                changes
                    .extend(failure.reasons.iter().filter_map(|it| self.adapt_pod(it, blueprint)));
                changes.extend(self.add_group(blueprint, &failure.reasons));
                changes
            }
            Growth::Refused(PoolRefusal::NoTypes(_)) => Vec::from_iter(self.allow_any_size()),
            Growth::Refused(PoolRefusal::Taints(taints)) => vec![tolerate(taints)],
            Growth::Refused(
                PoolRefusal::Requirements(conflicts) | PoolRefusal::VolumeRequirements(conflicts),
            ) => Vec::from_iter(self.widen_pool(conflicts)),
            Growth::Refused(PoolRefusal::NoInstanceType(miss)) => self.fit_a_type(miss),
            _ => Vec::new(),
        }
    }

    /// How many nodes the waiting pods may need, the fewest first.
    fn node_counts(&self) -> SortedSet<usize> {
        let waiting = self.world.cluster().unscheduled_pods().count().max(1);
        [1, 2, waiting.div_ceil(4), waiting.div_ceil(2), waiting].into_iter().collect()
    }

    fn higher_bounds(&self) -> Vec<Change> {
        self.node_counts().iter().filter_map(|count| raise_bound(self.fleet, *count)).collect()
    }

    fn source(&self) -> Option<Ref> {
        template_holder(self.world, &self.fleet.id)
    }

    fn state_size(&self) -> Option<Change> {
        let set = self.source()?;
        let size = obj! {&capacity_key("cpu") => "4", &capacity_key("memory") => "8Gi"};
        let title = format!("tell the autoscaler how large the nodes of {} are", set.key.name);
        let change = Change::by_command("size", title, cost::ROOT_CAUSE, annotate(&set, size));
        Some(change.noting("It assumes 4 CPU and 8Gi. Put in your machine's size."))
    }

    fn declare_labels(&self, blueprint: &Blueprint) -> Option<Change> {
        let source = self.source()?;
        let hidden = hidden_labels(self.world, &self.fleet.id, blueprint);
        hidden.pairs().first()?;
        let title =
            format!("tell the autoscaler that the nodes of {} get {hidden}", source.key.name);
        let change = |command| Change::by_command("declare", title, cost::ROOT_CAUSE, command);
        if source.kind == Kind::MachineSet {
            let mut all = blueprint.node.labels.without(|key| key == HOSTNAME).to_json();
            all.extend(&hidden.to_json());
            let list = joined(
                Labels::of(&all).pairs().iter().map(|(key, value)| format!("{key}={value}")),
                ",",
            );
            return Some(change(annotate(&source, obj! {&capacity_key("labels") => list})));
        }
        let template = obj! {"metadata" => obj! {"labels" => hidden.to_json()}};
        let command = Command::patch_spec(&source, obj! {"template" => template});
        Some(change(command).noting(
            "In a cloud, that is the group's own list of labels. On AWS it is the tags \
             k8s.io/cluster-autoscaler/node-template/label/KEY.",
        ))
    }

    fn adapt_pod(&self, reason: &Reason, blueprint: &Blueprint) -> Option<Change> {
        match reason {
            Reason::Taint(_) => {
                let untolerated = blueprint.node.untolerated(&self.pod.spec().tolerations);
                let hard: Vec<Taint> =
                    untolerated.filter(|it| it.effect.is_hard()).cloned().collect();
                Some(tolerate(&hard))
            }
            Reason::Insufficient { resource, used, capacity, .. } => {
                lower_request_to(self.world.cluster(), self.pod, resource, capacity - used)
            }
            _ => None,
        }
    }

    /// One like this, with the labels and the size that the pod needs.
    fn add_group(&self, blueprint: &Blueprint, reasons: &[Reason]) -> Option<Change> {
        let cluster = self.world.cluster();
        let model = cluster.object(&self.fleet.id).filter(|it| it.id.kind == Kind::NodeGroup)?;
        let mut template = model.json.at("spec.template").clone();
        let mut differences = Vec::new();
        let mut volume_terms = Vec::new();
        for reason in reasons {
            if let Reason::Insufficient { resource, requested, used, .. } = reason {
                let amount = enough(resource, requested.saturating_add(*used));
                differences.push(format!("{amount} {}", resource_noun(resource)));
                template.set(
                    "status",
                    obj! {"allocatable" => sized(blueprint, &template, resource, amount)},
                );
            } else if let Reason::VolumeNodes { nodes, .. } = reason {
                volume_terms.push(nodes);
            }
        }
        let labels =
            with_needed_labels(template.at("metadata.labels").clone(), self.pod, &volume_terms);
        let needed = Labels::of(&labels);
        let new_labels = needed
            .pairs()
            .iter()
            .filter(|(key, value)| blueprint.node.labels.get(key) != Some(value));
        differences.extend(new_labels.map(|(key, value)| format!("{key}={value}")));
        differences.first()?;
        template.set("metadata.labels", labels.or_null());
        let names = (2..).map(|number| format!("{}-{number}", model.name()));
        let name =
            names.into_iter().find(|name| cluster.find(Kind::NodeGroup, "", name).is_none())?;
        let max = self.node_counts().iter().copied().max()?;
        let selector = obj! {"matchLabels" => obj! {NODE_GROUP => &name}};
        let spec = obj! {"max" => max, "selector" => selector, "template" => template};
        let mut group = manifest_of(&model.json, &spec);
        group.set("metadata", obj! {"name" => name});
        let title =
            format!("add a node group like {}, with {}", model.name(), differences.join(" and "));
        let command = Command::apply(&[group]);
        Some(Change::by_command("new group", title, cost::NODE_LABEL, command).noting(IN_THE_CLOUD))
    }

    /// Lets the pool's nodes have the values that are asked for.
    fn widen_pool(&self, conflicts: &[Conflict]) -> Option<Change> {
        let pool = self.world.cluster().object(&self.fleet.id)?;
        let mut requirements = pool.json.at("spec.template.spec.requirements").items().to_vec();
        let mut allowed = Vec::new();
        for Conflict { key, wanted, offered } in conflicts {
            let value = wanted.some_value()?;
            let values = offered.iter().flat_map(|it| it.values()).chain([&value]);
            requirements.retain(|old| old["key"].text() != key);
            requirements
                .push(obj! {"key" => key, "operator" => "In", "values" => Json::list(values)});
            allowed.push(format!("{key}={value}"));
        }
        let mut spec = Json::Null;
        spec.set("template.spec.requirements", requirements);
        let title = format!("let {} launch nodes with {}", pool.name(), allowed.join(" and "));
        Some(Change::by_command(
            "widen",
            title,
            cost::OWN_OBJECT,
            Command::patch_spec(&pool.id, spec),
        ))
    }

    fn fit_a_type(&self, miss: &TypeMiss) -> Vec<Change> {
        let mut changes =
            if miss.is_narrowed_by_limits { self.higher_bounds() } else { Vec::new() };
        changes.extend(self.allow_any_size());
        for (resource, size) in miss.largest.iter().flat_map(|largest| largest.iter()) {
            changes.extend(lower_request_to(
                self.world.cluster(),
                self.pod,
                resource,
                size - miss.daemons.get(resource),
            ));
        }
        changes
    }

    /// Drops the pool's requirements that choose among instance types.
    fn allow_any_size(&self) -> Option<Change> {
        let pool = self.world.cluster().object(&self.fleet.id)?;
        let requirements = pool.json.at("spec.template.spec.requirements").items().iter().cloned();
        let (dropped, kept): (Vec<Json>, Vec<Json>) =
            requirements.partition(|it| is_of_instance_type(it["key"].text()));
        dropped.first()?;
        let keys = joined(dropped.iter().map(|it| it["key"].text()), " and ");
        let mut spec = Json::Null;
        spec.set("template.spec.requirements", kept);
        let title = format!("drop {keys} from the requirements of {}", pool.name());
        Some(Change::by_command("any size", title, cost::UNDO, Command::patch_spec(&pool.id, spec)))
    }
}

fn annotate(id: &Ref, annotations: Json) -> Command {
    Command::merge_patch(id, &obj! {"metadata" => obj! {"annotations" => annotations}})
}

/// What the template gives its pods, with another amount of one resource.
fn sized(blueprint: &Blueprint, template: &Json, resource: &str, amount: String) -> Json {
    let mut allocatable = template.at("status.allocatable").clone();
    if allocatable.is_null() {
        allocatable = blueprint.node.allocatable.to_json();
    }
    allocatable[resource] = amount.into();
    allocatable
}
