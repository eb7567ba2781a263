//! A HorizontalPodAutoscaler cannot act, whatever the load, or a NodePool can launch nothing.

use podyard_engine::autoscalers::{Course, MetricFault, request_for};
use podyard_engine::{Object, Pod, World};
use podyard_model::autoscaling::{Metric, Target};
use podyard_model::pod::CONTAINER_LISTS;
use podyard_model::{Key, Kind, Ref};

use super::{Chain, Finding, FindingKind, Rule, Severity, cures};
use crate::InWords;
use crate::fixes::{Case, Change, Command, Plans, Proposal, Remedy, cost};
use crate::pods::pods_of;
use crate::scaling::growth::catalogue_caveat;
use crate::scaling::replicas::{unread, why_this_many};
use crate::words::resource_noun;

pub(super) const RULE: Rule = Rule {
    name: "autoscaler-blind",
    title: "Autoscaler cannot act",
    severity: Severity::Warning,
    spoils_a_fix: false,
    find,
    trace,
    remedy: Some(Remedy {
        propose,
        is_cured: cures::is_gone_with_pods_placed,
        moves_other_pods: false,
        cost_if_nothing_runs: 0,
    }),
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Root {
    Rivals,
    NoRequest,
    NoTarget,
    Recorded,
    Pool,
}

enum Blindness<'a> {
    Rivals(&'a [Key]),
    NoTarget,
    /// A dump's status gives this reason.
    Recorded(&'a str),
    NoRequest {
        pod: &'a Pod,
        metric: &'a Metric,
        fault: MetricFault,
    },
}

fn blindness<'a>(world: &'a World, autoscaler: &'a Object) -> Option<Blindness<'a>> {
    let spec = autoscaler.view.horizontal_pod_autoscaler()?;
    let reckoning = world.reckoning(&autoscaler.id.key)?;
    if let Course::Ambiguous(rivals) = &reckoning.course {
        return Some(Blindness::Rivals(rivals));
    }
    let Some(target) = &reckoning.target else {
        // A file may leave all the workloads of a kind out.
        let missing = spec.target.in_namespace(&autoscaler.id.key.namespace)?;
        return world.cluster().objects(missing.kind).next().map(|_| Blindness::NoTarget);
    };
    let pod = pods_of(world.cluster(), target).into_iter().find(|pod| pod.is_active())?;
    let mut of_requests =
        spec.metrics.iter().filter(|it| matches!(it.target, Target::Utilization(_)));
    let no_request = of_requests.find_map(|metric| {
        Some(Blindness::NoRequest { pod, metric, fault: request_for(metric, pod).err()? })
    });
    let is_as_dumped = autoscaler.created < 0 && !matches!(reckoning.course, Course::Measured(_));
    if no_request.is_none() && is_as_dumped {
        return spec.recorded_fault.as_deref().map(Blindness::Recorded);
    }
    no_request
}

fn find(world: &World) -> Vec<Finding> {
    let finding = |id: &Ref, workload, trouble: &str| {
        Finding::new(
            FindingKind::AutoscalerBlind,
            id.clone(),
            workload,
            0,
            format!("{id} {trouble}."),
        )
    };
    let mut found = Vec::new();
    for autoscaler in world.cluster().objects(Kind::HorizontalPodAutoscaler) {
        let trouble = match blindness(world, autoscaler) {
            None => continue,
            Some(Blindness::Rivals(_)) => "does nothing: its workload has another",
            Some(Blindness::NoTarget) => "has nothing to scale",
            Some(Blindness::Recorded(_)) => "does not scale, by its own status",
            Some(Blindness::NoRequest { .. }) => "cannot work out how much its pods use",
        };
        let target = world.reckoning(&autoscaler.id.key).and_then(|it| it.target.clone());
        found.push(finding(&autoscaler.id, target, trouble));
    }
    let pools = world.cluster().objects(Kind::NodePool);
    let idle = pools.filter(|pool| world.pool_fault(&pool.id).is_some());
    found.extend(idle.map(|pool| finding(&pool.id, None, "can launch no node")));
    found
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let Some(subject) = world.cluster().object(&finding.subject) else { return };
    let Some(spec) = subject.view.horizontal_pod_autoscaler() else {
        chain.blame(Root::Pool);
        let Some(fault) = world.pool_fault(&subject.id) else { return };
        chain.say(format!("It {}{}", fault.in_words(), catalogue_caveat(world, &fault)));
        return;
    };
    let (root, text) = match blindness(world, subject) {
        None => return,
        Some(Blindness::NoRequest { metric, fault, .. }) => {
            (Root::NoRequest, unread(metric, &fault, spec))
        }
        Some(Blindness::Rivals(_)) => (Root::Rivals, why_this_many(world, subject).join(" ")),
        Some(Blindness::NoTarget) => (Root::NoTarget, why_this_many(world, subject).join(" ")),
        Some(Blindness::Recorded(reason)) => (
            Root::Recorded,
            format!(
                "Its condition ScalingActive is False: {reason}. Most often the metrics server, or \
                 the adapter for its metric, does not answer."
            ),
        ),
    };
    chain.blame(root);
    chain.say(text).about(finding.workload.clone());
}

fn propose(case: &Case) -> Vec<Proposal> {
    let id = &case.finding.subject;
    let mut plans = Plans::new(case);
    match case.world.cluster().object(id).and_then(|it| blindness(case.world, it)) {
        Some(Blindness::NoRequest { pod, metric, .. }) => {
            plans.try_each(pod, [state_requests(metric)])
        }
        Some(Blindness::Rivals(rivals)) => {
            let title = format!("delete {}, and keep {}", id.key.name, rivals[0].name);
            let delete = Change::by_command("rival", title, cost::OWN_OBJECT, Command::delete(id));
            return Vec::from_iter(Proposal::of_commands(&[delete]));
        }
        Some(Blindness::NoTarget | Blindness::Recorded(_)) | None => {}
    }
    plans.into_proposals()
}

fn state_requests(metric: &Metric) -> Change {
    let resource = metric.name.clone();
    let amount = if resource == "cpu" { "100m" } else { "128Mi" };
    let title = format!(
        "request {amount} {} in each container that has no request",
        resource_noun(&resource)
    );
    let change = Change::of_spec("request", title, cost::ROOT_CAUSE, move |spec| {
        for list in CONTAINER_LISTS {
            for container in spec.each_mut(list) {
                container.set_default(&format!("resources.requests.{resource}"), amount);
            }
        }
    });
    change.noting(format!("{amount} only stands for what the container really uses."))
}
