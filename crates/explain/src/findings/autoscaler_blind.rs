//! A HorizontalPodAutoscaler cannot act, whatever the load.

use podyard_engine::autoscalers::{Course, MetricFault, request_for};
use podyard_engine::{Object, Pod, World};
use podyard_model::autoscaling::{Metric, Target};
use podyard_model::pod::CONTAINER_LISTS;
use podyard_model::{Key, Kind};

use super::{Chain, Finding, FindingKind, Rule, Severity, cures};
use crate::fixes::{Case, Change, Command, Plans, Proposal, Remedy, cost};
use crate::pods::pods_of;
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
}

enum Blindness<'a> {
    Rivals(&'a [Key]),
    NoRequest { pod: &'a Pod, metric: &'a Metric, fault: MetricFault },
}

fn blindness<'a>(world: &'a World, autoscaler: &'a Object) -> Option<Blindness<'a>> {
    let reckoning = world.reckoning(&autoscaler.id.key)?;
    if let Course::Ambiguous(rivals) = &reckoning.course {
        return Some(Blindness::Rivals(rivals));
    }
    let pods = pods_of(world.cluster(), reckoning.target.as_ref()?);
    let pod = pods.into_iter().find(|pod| pod.is_active())?;
    let metrics = &autoscaler.view.horizontal_pod_autoscaler()?.metrics;
    let mut of_requests = metrics.iter().filter(|it| matches!(it.target, Target::Utilization(_)));
    of_requests.find_map(|metric| {
        Some(Blindness::NoRequest { pod, metric, fault: request_for(metric, pod).err()? })
    })
}

fn find(world: &World) -> Vec<Finding> {
    let autoscalers = world.cluster().objects(Kind::HorizontalPodAutoscaler);
    let findings = autoscalers.filter_map(|autoscaler| {
        let id = &autoscaler.id;
        let summary = match blindness(world, autoscaler)? {
            Blindness::Rivals(_) => format!("{id} does nothing: its workload has another."),
            Blindness::NoRequest { metric, .. } => {
                format!(
                    "{id} cannot work out how much {} its pods use.",
                    resource_noun(&metric.name)
                )
            }
        };
        let target = world.reckoning(&id.key)?.target.clone();
        Some(Finding::new(FindingKind::AutoscalerBlind, id.clone(), target, 0, summary))
    });
    findings.collect()
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let Some(autoscaler) = world.cluster().object(&finding.subject) else { return };
    let Some(spec) = autoscaler.view.horizontal_pod_autoscaler() else { return };
    if let Some(Blindness::NoRequest { pod, metric, fault }) = blindness(world, autoscaler) {
        chain.blame(Root::NoRequest);
        chain.say(unread(metric, &fault, spec)).about([pod.reference()]);
    } else {
        chain.blame(Root::Rivals);
        chain.say(why_this_many(world, autoscaler).join(" "));
    }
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
        None => {}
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
