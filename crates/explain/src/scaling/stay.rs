//! Why an autoscaler has not removed a node.

use podyard_engine::World;
use podyard_engine::autoscalers::{Cause, Hindrance, Stay, Wait};
use podyard_model::autoscaling::{DO_NOT_DISRUPT, SAFE_TO_EVICT};
use podyard_model::{Key, Kind, Name, Ref};

use super::{from_now, percent};
use crate::Phrase;
use crate::words::{counted, duration, resource_noun};

/// A few words for the picture. `None` where a node simply does its work.
pub fn in_brief(world: &World, stay: &Stay) -> Option<String> {
    Some(match stay {
        Stay::Booting { until } => format!("Booting: ready {}", from_now(world, *until)),
        Stay::Leaving { held_by: Some((pod, hindrance)), .. }
            if *hindrance != Hindrance::Stopping =>
        {
            format!("Leaving, but {} holds it", family_name(world, pod))
        }
        Stay::Leaving { .. } => "Leaving".into(),
        Stay::Waiting { on, until } if is_marked_to_go(*on) => match until {
            Some(until) => format!("Unneeded: goes {}", from_now(world, *until)),
            None => "Unneeded: goes next".into(),
        },
        Stay::Pod { hindrance: Hindrance::NoPlace, .. } => return None,
        Stay::Pod { pod, .. } => format!("Kept by {}", family_name(world, pod)),
        _ => return None,
    })
}

fn family_name(world: &World, pod: &Key) -> Name {
    let workload = world.cluster().pod_named(pod).map(|pod| world.cluster().workload_or_pod(pod));
    workload.map_or(pod.name.clone(), |workload| workload.key.name)
}

/// Whether the verdict has been made, and only time is left to pass.
pub fn is_marked_to_go(wait: Wait) -> bool {
    !matches!(wait, Wait::ConsolidateAfter | Wait::Nomination | Wait::Arrivals)
}

pub fn title(stay: &Stay) -> &'static str {
    match stay {
        Stay::Booting { .. } => "It is booting",
        Stay::Leaving { .. } => "It is being removed",
        Stay::Waiting { on, .. } if is_marked_to_go(*on) => "It is marked to go",
        _ => "Why it stays",
    }
}

pub fn why(world: &World, stay: &Stay) -> Phrase {
    Phrase::new(match stay {
        Stay::Booting { until } => format!("It takes pods {}.", from_now(world, *until)),
        Stay::Unseen => {
            "The autoscaler has yet to look at it, which it does every few seconds.".into()
        }
        Stay::Leaving { cause, held_by } => {
            let lead = Phrase::new("It is on its way out. ").text(cause_in_words(*cause));
            let Some((pod, hindrance)) = held_by else { return lead };
            return lead.text(" ").then(hindered(world, pod, hindrance));
        }
        Stay::Waiting { on, until } => {
            let end = until.map(|until| format!(" That ends {}.", from_now(world, until)));
            waiting(world, *on) + &end.unwrap_or_default()
        }
        Stay::Pod { pod, hindrance, recheck } => {
            let next = recheck.map(|at| format!(" It is looked at again {}.", from_now(world, at)));
            return hindered(world, pod, hindrance).text(next.unwrap_or_default());
        }
        Stay::Busy { resource, share, threshold } => format!(
            "Its pods request {} of its {}. The autoscaler tries to empty a node only at {} or \
             less, and goes by requests, not by use.",
            percent(*share),
            resource_noun(resource),
            percent(*threshold)
        ),
        Stay::Annotated(key) => format!("It has the annotation {key}."),
        Stay::AtMinimum { min } => {
            format!("Its group is at its minimum of {}.", counted(min, "node"))
        }
        Stay::AtResourceMinimum { resource } => {
            format!(
                "Without it the cluster would fall below its least {}.",
                resource_noun(resource)
            )
        }
        Stay::TurnedOff => "Its autoscaler is set never to remove a node, or does not run.".into(),
        Stay::Paused => "Scale-down is paused, until the step: cloud scale-down on.".into(),
        Stay::Unhealthy => "So many nodes are not Ready that the autoscaler does nothing.".into(),
        Stay::NotEmpty { pod } => {
            let lead = Phrase::new("Its pool removes only empty nodes (WhenEmpty), and it runs ");
            return lead.pod(pod).text(".");
        }
        Stay::PoolBudget => {
            "Its pool's disruption.budgets, or their schedules, let no further node go now.".into()
        }
        Stay::NoCheaperNode => "Its pods do not fit on the other nodes, and no cheaper instance \
                                type would hold them."
            .into(),
        Stay::NeedsNodes(count) => format!(
            "Its pods would need {count} new nodes, and Karpenter replaces a node with one at most."
        ),
        Stay::SpotToSpot => {
            "Its pods do not fit on the other nodes, and by default Karpenter does \
                             not replace one spot node with another."
                .into()
        }
        Stay::UnknownType => "Its labels name no instance type with a known price.".into(),
    })
}

pub fn cause_in_words(cause: Cause) -> &'static str {
    match cause {
        Cause::Empty => "It had no pod but those of DaemonSets.",
        Cause::Underutilized => "Its pods fit elsewhere for less.",
        Cause::Expired => "It has reached its pool's expireAfter.",
        Cause::Deleted => "It was deleted.",
    }
}

fn waiting(world: &World, wait: Wait) -> String {
    let settings = world.cluster_autoscaler_settings();
    let timer = |length, when: &str, flag: &str| {
        format!(
            "Nothing needs it, but no node goes for {} {when} (--scale-down-{flag}).",
            duration(length)
        )
    };
    match wait {
        Wait::Unneeded => {
            timer(settings.unneeded_time, "after it becomes unneeded", "unneeded-time")
        }
        Wait::Unready => {
            timer(settings.unready_time, "after it is found not Ready", "unready-time")
        }
        Wait::AfterAdd => timer(settings.delay_after_add, "after a scale-up", "delay-after-add"),
        Wait::AfterDelete => {
            timer(settings.delay_after_delete, "after another", "delay-after-delete")
        }
        Wait::AfterFailure => {
            timer(settings.delay_after_failure, "after a failed removal", "delay-after-failure")
        }
        Wait::Turn => "Other nodes are dealt with first.".into(),
        Wait::ConsolidateAfter => {
            "A pod came or went lately, and its pool's consolidateAfter has not passed.".into()
        }
        Wait::Nomination => "A pod was just meant for it, so it is left alone for a while.".into(),
        Wait::Validation => "Karpenter means to remove it, and checks again before it does.".into(),
        Wait::Arrivals => "New nodes are on their way, and consolidation waits for them.".into(),
    }
}

pub(crate) fn hindered(world: &World, pod: &Key, hindrance: &Hindrance) -> Phrase {
    let lead = Phrase::new("The pod ").pod(pod).text(" ");
    lead.text(match hindrance {
        Hindrance::NoPlace => "would find no other node.".into(),
        Hindrance::Unowned => "has no controller, so nothing would make it again.".into(),
        Hindrance::CustomOwner => "belongs to a kind of controller that the autoscaler does not \
                                   know (--skip-nodes-with-custom-controller-pods)."
            .into(),
        Hindrance::OwnerGone => "has lost its controller, so nothing would make it again.".into(),
        Hindrance::FewReplicas { least } => {
            format!("belongs to a set of fewer than {least} replicas (--min-replica-count).")
        }
        Hindrance::System { until } => format!(
            "is in kube-system and has no disruption budget (--skip-nodes-with-system-pods). That \
             protection ends {}.",
            from_now(world, *until)
        ),
        Hindrance::NotSafeToEvict => format!("has the annotation {SAFE_TO_EVICT}=false."),
        Hindrance::OnCompletion => format!("must end first, by its annotation {SAFE_TO_EVICT}."),
        Hindrance::LocalStorage { volume } => format!(
            "keeps the volume {volume} on the node's own disk (--skip-nodes-with-local-storage)."
        ),
        Hindrance::Budget(name) => return held_by_budget(world, pod, name),
        Hindrance::SeveralBudgets => "has several budgets, so it cannot be evicted.".into(),
        Hindrance::DoNotDisrupt { .. } => format!("has the annotation {DO_NOT_DISRUPT}."),
        Hindrance::Vetoed => "cannot be evicted: a webhook refuses that.".into(),
        Hindrance::Stopping => "is still stopping.".into(),
    })
}

fn held_by_budget(world: &World, pod: &Key, name: &str) -> Phrase {
    let id = Ref::new(Kind::PodDisruptionBudget, &pod.namespace, name);
    let status = world.cluster().object(&id).map(|it| world.cluster().budget_status(it));
    let state = match status {
        Some(it) if it.allowed == 0 => {
            format!(" needs {} and has {}.", counted(it.desired, "healthy pod"), it.healthy)
        }
        _ => " had none to spare when the autoscaler looked.".into(),
    };
    Phrase::new("The pod ").pod(pod).text(" may not be evicted: the budget ").object(id).text(state)
}
