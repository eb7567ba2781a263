//! Why a node comes for a pod, or does not.

use podyard_engine::autoscalers::{
    Arrival, Blueprint, Growth, Indifference, PoolRefusal, Prospect, TypeMiss,
};
use podyard_engine::{Pod, Reason, World};
use podyard_model::autoscaling::Conflict;
use podyard_model::{Kind, Labels, Order, Ref, groups, show_amount};

use super::{fleets, from_now};
use crate::words::{counted, joined, listed, resource_noun};
use crate::{InWords, Phrase};

pub fn title(prospect: &Prospect) -> &'static str {
    match prospect {
        Prospect::Coming(_) => "A node is on its way",
        _ if would_grow(prospect) => "An autoscaler is about to add a node",
        Prospect::Ignored(Indifference::Young { .. }) => "The autoscaler is still waiting",
        Prospect::Ignored(_) | Prospect::Weighed(_) => "No node will come for it",
    }
}

pub fn would_grow(prospect: &Prospect) -> bool {
    match prospect {
        Prospect::Coming(_) => true,
        Prospect::Ignored(_) => false,
        Prospect::Weighed(growths) => growths.iter().any(|(_, it)| matches!(it, Growth::Would)),
    }
}

/// One for the groups of each reason, or one for all.
pub fn answers(world: &World, pod: &Pod, prospect: &Prospect) -> Vec<Phrase> {
    match prospect {
        Prospect::Coming(arrival) => vec![on_its_way(world, arrival)],
        Prospect::Ignored(indifference) => vec![ignored(world, pod, indifference)],
        Prospect::Weighed(growths) => answers_by_reason(world, growths),
    }
}

/// Those that come nearest to helping are first.
fn answers_by_reason(world: &World, growths: &[(Ref, Growth)]) -> Vec<Phrase> {
    let mut ranked: Vec<&(Ref, Growth)> = growths.iter().collect();
    ranked.order_by_key(|(_, growth)| distance(growth));
    let texts: Vec<String> = ranked.iter().map(|(fleet, it)| answer(world, fleet, it)).collect();
    let phrases = groups(&texts).into_iter().map(|places| {
        let mut lead = named(&ranked[places[0]].0);
        if places.len() > 1 {
            let others = places[1..].iter().map(|place| &ranked[*place].0.key.name);
            lead = lead.text(format!(" (and likewise {})", listed(others)));
        }
        lead.text(format!(" {}", texts[places[0]]))
    });
    phrases.collect()
}

/// How far a fleet is from growing for the pod.
pub(crate) fn distance(growth: &Growth) -> u8 {
    match growth {
        Growth::Would => 0,
        Growth::AtMaximum { would_fit: true, .. }
        | Growth::AtNodeLimit { .. }
        | Growth::AtResourceLimit { .. }
        | Growth::Refused(PoolRefusal::AtLimit { .. }) => 1,
        _ => 2,
    }
}

fn named(fleet: &Ref) -> Phrase {
    Phrase::new(format!("{} ", fleets::noun(fleet))).object(fleet.clone())
}

pub fn on_its_way(world: &World, arrival: &Arrival) -> Phrase {
    let ready = format!(", which takes pods {}.", from_now(world, arrival.due));
    named(&arrival.fleet).text(" is booting ").node(&arrival.node.name).text(ready)
}

fn ignored(world: &World, pod: &Pod, indifference: &Indifference) -> Phrase {
    Phrase::new(match indifference {
        Indifference::Daemon => {
            "A DaemonSet's pod is meant for its own node, so no autoscaler adds one for it.".into()
        }
        Indifference::Preempting => "It is preempting other pods, so it needs no new node.".into(),
        Indifference::Untried => {
            "An autoscaler looks only at pods that a scheduler has found no node for.".into()
        }
        Indifference::Expendable { cutoff } => format!(
            "Its priority is {}, and the Cluster Autoscaler adds no node below {cutoff} \
             (--expendable-pods-priority-cutoff).",
            pod.priority()
        ),
        Indifference::Young { until } => format!(
            "The Cluster Autoscaler first looks at it {} (--new-pod-scale-up-delay).",
            from_now(world, *until)
        ),
        Indifference::Stopped(host) => {
            let lead = Phrase::new("The autoscaler does not run: its Deployment ");
            return lead.object(host.clone()).text(" has no ready pod.");
        }
        Indifference::Unhealthy { unready } => format!(
            "With {} not Ready, the Cluster Autoscaler calls the cluster unhealthy and does \
             nothing.",
            counted(unready, "node")
        ),
    })
}

/// What follows the fleet's name.
fn answer(world: &World, fleet: &Ref, growth: &Growth) -> String {
    match growth {
        Growth::Would => "can add a node that takes the pod.".into(),
        Growth::Misfit { failure, blueprint } => {
            let reasons = failure.reasons.iter().map(|reason| misfit(reason, blueprint));
            let mut text =
                format!("does not grow: its next node would not do. {}", joined(reasons, " "));
            text.extend(basis(world, fleet, blueprint, &failure.reasons));
            text
        }
        Growth::AtMaximum { max, would_fit } => {
            let sequel = if *would_fit { "" } else { ", and one more would not take the pod" };
            format!("is at its maximum of {}{sequel}.", counted(max, "node"))
        }
        Growth::AtNodeLimit { limit } => {
            format!("may not grow: the cluster has its most nodes, {limit} (--max-nodes-total).")
        }
        Growth::AtResourceLimit { resources } => format!(
            "may not grow: one more node would pass the cluster's limit of {}.",
            listed(resources.iter().map(|it| resource_noun(it)))
        ),
        Growth::SizeUnknown => {
            "cannot grow from zero: it has no node to go by, and no annotations \
                                that say how large one is."
                .into()
        }
        Growth::ZoneIsDown(zone) => format!("cannot grow: it is in zone {zone}, which is down."),
        Growth::Refused(refusal) => refusal.in_words() + catalogue_caveat(world, refusal),
    }
}

pub(crate) fn catalogue_caveat(world: &World, refusal: &PoolRefusal) -> &'static str {
    let is_of_types = matches!(refusal, PoolRefusal::NoTypes(_) | PoolRefusal::NoInstanceType(_));
    if !is_of_types || world.cluster().objects(Kind::InstanceType).next().is_some() {
        return "";
    }
    " That goes by Podyard's built-in types, in the zones that a node or a pool names. Your cloud \
     may have more."
}

/// On a new node, what is used is what its own DaemonSets take.
fn misfit(reason: &Reason, blueprint: &Blueprint) -> String {
    let Reason::Insufficient { resource, requested, used, capacity } = reason else {
        return reason.in_words();
    };
    if requested > capacity || resource == "pods" {
        return reason.in_words();
    }
    let show = |amount: i64| show_amount(resource, amount);
    let shares = blueprint.residents.iter().filter_map(|pod| {
        let amount = pod.spec().demand.requests.get(resource);
        let name = pod.owner.as_ref().map_or(&pod.key.name, |owner| &owner.key.name);
        (amount > 0).then(|| format!("{name} ({})", show(amount)))
    });
    format!(
        "The pod needs {} {}. The node has {}, and starts with {}, which leaves {}.",
        show(*requested),
        resource_noun(resource),
        show(*capacity),
        listed(shares),
        show((capacity - used).max(0)),
    )
}

/// The labels that the group's nodes get as they boot, and that the autoscaler cannot know yet.
pub(crate) fn hidden_labels(world: &World, fleet: &Ref, blueprint: &Blueprint) -> Labels {
    let source = template_holder(world, fleet).and_then(|id| world.cluster().object(&id).cloned());
    let of_boot = source.and_then(|object| {
        let of_group = object.view.node_group().map(|group| group.boot_labels.clone());
        of_group.or_else(|| Some(object.view.machine_set()?.boot_labels.clone()))
    });
    of_boot.unwrap_or_default().without(|key| blueprint.node.labels.has(key))
}

/// The NodeGroup itself, or the MachineSet that a MachineAutoscaler names.
pub(crate) fn template_holder(world: &World, fleet: &Ref) -> Option<Ref> {
    if fleet.kind != Kind::MachineAutoscaler {
        return Some(fleet.clone());
    }
    let scaler = world.cluster().object(fleet)?.view.machine_autoscaler()?;
    scaler.target.in_namespace(&fleet.key.namespace)
}

/// What the autoscaler goes by, where labels are what the pod misses.
fn basis(world: &World, fleet: &Ref, blueprint: &Blueprint, reasons: &[Reason]) -> Option<String> {
    use Reason::{NodeRule, SpreadLabelMissing, VolumeNodes, VolumeZone};
    let is_of_labels = |it: &Reason| {
        matches!(
            it,
            NodeRule { .. } | SpreadLabelMissing(_) | VolumeNodes { .. } | VolumeZone { .. }
        )
    };
    if !reasons.iter().any(is_of_labels) {
        return None;
    }
    if blueprint.is_copy {
        return Some(" The autoscaler goes by a node that the group has, or had.".into());
    }
    let hidden = hidden_labels(world, fleet, blueprint);
    (!hidden.pairs().is_empty()).then(|| {
        format!(
            " A real node would get {hidden} as it boots. But the group has had no node to go by, \
             and its template does not say so."
        )
    })
}

/// What follows the pool's name.
impl InWords for PoolRefusal {
    fn in_words(&self) -> String {
        match self {
            PoolRefusal::NoTypes(culprits) if culprits.is_empty() => {
                "launches nothing: no instance type meets its requirements.".into()
            }
            PoolRefusal::NoTypes(culprits) => format!(
                "launches nothing: no instance type meets {}.",
                culprits.join(" together with ")
            ),
            PoolRefusal::NotReady(reason) => format!(
                "launches nothing: its status says that it is not Ready ({reason}). Look at its \
                 node class."
            ),
            PoolRefusal::AtLimit { resource, .. } => format!(
                "may not grow: any further node would pass its limit of {}.",
                resource_noun(resource)
            ),
            PoolRefusal::Taints(taints) => {
                format!(
                    "taints its nodes with {}, which the pod does not tolerate.",
                    listed(taints)
                )
            }
            PoolRefusal::HostPort(port) => {
                format!("cannot help: on each new node, a DaemonSet takes the host port {port}.")
            }
            PoolRefusal::Requirements(conflicts) => {
                format!("does not suit the pod. {}", in_conflict("The pod", conflicts))
            }
            PoolRefusal::VolumeRequirements(conflicts) => {
                format!("cannot reach the pod's volume. {}", in_conflict("The volume", conflicts))
            }
            PoolRefusal::Claim(claim) => format!(
                "is not asked: the claim {claim} is missing, or waits for a volume that no node \
                 would bring."
            ),
            PoolRefusal::Topology { rule, key, .. } => {
                format!("has no {key} to offer that the pod's {rule} allows.")
            }
            PoolRefusal::NoInstanceType(miss) => no_instance_type(miss),
        }
    }
}

fn in_conflict(asker: &str, conflicts: &[Conflict]) -> String {
    let each = conflicts.iter().map(|Conflict { key, wanted, offered }| match offered {
        Some(offered) => {
            format!("{asker} needs {}, and the pool has {}.", wanted.show(key), offered.show(key))
        }
        None => format!("{asker} needs the label {key}, which the pool does not give its nodes."),
    });
    joined(each, " ")
}

fn no_instance_type(miss: &TypeMiss) -> String {
    let within = if miss.is_narrowed_by_limits { " within its limits" } else { "" };
    let Some(largest) = &miss.largest else {
        return format!("has no instance type{within} that is on offer with {}.", miss.constraints);
    };
    let mut text = format!("has no instance type{within} that is large enough.");
    for (resource, needed) in miss.requests.iter().filter(|(name, it)| *it > largest.get(name)) {
        let show = |amount: i64| show_amount(resource, amount);
        let daemons = match miss.daemons.get(resource) {
            0 => String::new(),
            share => format!(", with {} for DaemonSets", show(share)),
        };
        text += &format!(
            " The node needs {} {}{daemons}, and the largest has {}.",
            show(needed),
            resource_noun(resource),
            show(largest.get(resource))
        );
    }
    text
}
