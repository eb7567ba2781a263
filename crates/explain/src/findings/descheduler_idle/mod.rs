//! A descheduler is set up, and something keeps it from doing what it seems meant to do.
//!
//! A container that keeps exiting is a trouble. All else may be meant, and is a remark.

#[cfg(test)]
mod tests;
mod thresholds;

use podyard_engine::descheduler::{Round, Strategy};
use podyard_engine::{Pod, World};
use podyard_model::clock::seconds;
use podyard_model::pod::Restart;
use podyard_model::pod::descheduler::{Fault, Flag};
use podyard_model::{Kind, Ref, obj};
use thresholds::Standstill;

use super::objection::descheduler_policy;
use super::{Chain, Finding, FindingKind, Rule, Severity, cures, policy_edit};
use crate::fixes::{Case, Change, Command, Proposal, Remedy, cost};

pub(super) const RULE: Rule = Rule {
    name: "descheduler-idle",
    title: "Descheduler held back",
    severity: Severity::Warning,
    spoils_a_fix: false,
    find,
    trace,
    remedy: Some(Remedy { propose, is_cured, moves_other_pods: true, cost_if_nothing_runs: 0 }),
};

/// The sort of an [`Obstacle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Root {
    Flags,
    Stopped,
    Policy,
    RoundSkipped,
    DryRun,
    Thresholds,
    Unseen,
}

impl Root {
    fn of(obstacle: &Obstacle) -> Root {
        match obstacle {
            Obstacle::BadFlags(_) | Obstacle::NoInterval => Root::Flags,
            Obstacle::Stopped => Root::Stopped,
            Obstacle::NoPolicy | Obstacle::NoStrategy => Root::Policy,
            Obstacle::RoundSkipped(_) => Root::RoundSkipped,
            Obstacle::DryRun => Root::DryRun,
            Obstacle::Thresholds(_) => Root::Thresholds,
            Obstacle::Unseen(_) => Root::Unseen,
        }
    }
}

enum Obstacle<'a> {
    BadFlags(Fault),
    /// It ends after one round, in a pod that is always restarted.
    NoInterval,
    /// Its workload is suspended, or has no replicas.
    Stopped,
    NoPolicy,
    NoStrategy,
    /// No strategy ran, for a reason that the round's remarks give.
    RoundSkipped(&'a Round),
    DryRun,
    Thresholds(Standstill<'a>),
    /// PodLifeTime would take this pod, if it had a node.
    Unseen(&'a Pod),
}

impl Obstacle<'_> {
    fn summary(&self) -> String {
        match self {
            Obstacle::BadFlags(_) => "The descheduler exits as it starts, for its flags.".into(),
            Obstacle::NoInterval => {
                "The descheduler exits after each round, and so goes into CrashLoopBackOff.".into()
            }
            Obstacle::Stopped => "The descheduler has no rounds: no pod of it starts.".into(),
            Obstacle::NoPolicy => "The descheduler has no policy here.".into(),
            Obstacle::NoStrategy => "The descheduler has no strategy enabled.".into(),
            Obstacle::RoundSkipped(_) => "The descheduler's last round ran no strategy.".into(),
            Obstacle::DryRun => "The descheduler is in a dry run, and evicts nothing.".into(),
            Obstacle::Thresholds(standstill) => standstill.summary(),
            Obstacle::Unseen(pod) => format!("PodLifeTime leaves the Pending pod {}.", pod.key),
        }
    }

    fn causes(&self) -> Vec<String> {
        let text = match self {
            Obstacle::BadFlags(Fault::BadValue(flag)) => {
                return vec![format!("The value of {flag} is invalid.")];
            }
            Obstacle::RoundSkipped(round) => return round.remarks.clone(),
            Obstacle::Thresholds(standstill) => return standstill.causes(),
            Obstacle::BadFlags(Fault::ElectionWithoutInterval) => {
                "It has --leader-elect, which needs --descheduling-interval."
            }
            Obstacle::NoInterval => {
                "With no --descheduling-interval it has one round and ends, as suits a Job. Here \
                 the kubelet starts it again each time, after a wait that grows to five minutes."
            }
            Obstacle::Stopped => "Its workload is suspended, or has no replicas.",
            Obstacle::NoPolicy => {
                "No DeschedulerPolicy is given, by itself or in a ConfigMap. If your cluster has \
                 one, add it."
            }
            Obstacle::NoStrategy => {
                "A strategy runs only if a profile lists it under plugins, as deschedule.enabled \
                 or balance.enabled, whichever is its kind. Its pluginConfig alone does nothing."
            }
            Obstacle::DryRun => {
                "With --dry-run, or in the operator's default mode Predictive, it only logs what \
                 it would evict."
            }
            Obstacle::Unseen(_) => {
                "The pod is older than maxPodLifeTimeSeconds, and states lists Pending. But \
                 PodLifeTime goes through the pods of each node, so it never sees one that has no \
                 node. Evicting it would not help: its successor would wait for the same reason."
            }
        };
        vec![text.into()]
    }
}

/// Those that stop everything come first, and hide the rest.
fn obstacles(world: &World) -> Vec<Obstacle<'_>> {
    let descheduler = world.descheduler();
    if let Some(obstacle) = of_its_workload(world) {
        return vec![obstacle];
    }
    if !descheduler.is_running() {
        return Vec::new();
    }
    if !Strategy::all().any(|strategy| descheduler.is_enabled(strategy)) {
        return vec![Obstacle::NoStrategy];
    }
    let round = world.logs().rounds.last().filter(|round| round.at >= descheduler.started());
    let Some(round) = round else { return Vec::new() };
    if round.runs.is_empty() {
        return vec![Obstacle::RoundSkipped(round)];
    }
    let mut all = Vec::new();
    for run in &round.runs {
        all.extend(Standstill::of(world, run).map(Obstacle::Thresholds));
    }
    all.extend(unseen_pod(world, round).map(Obstacle::Unseen));
    // Where it would have evicted a pod, that pod has a finding.
    if round.is_dry_run && round.evicted() == 0 {
        all.push(Obstacle::DryRun);
    }
    all
}

fn of_its_workload(world: &World) -> Option<Obstacle<'static>> {
    let cluster = world.cluster();
    let id = world.descheduler().workload()?;
    let workload = cluster.object(id).and_then(|object| object.workload());
    let spec = match workload {
        Some(workload) => &workload.template.spec,
        None if id.kind == Kind::Pod => cluster.pod_named(&id.key)?.spec(),
        None => return None,
    };
    let flags = spec.descheduler.as_ref()?;
    let is_stopped = workload.is_some_and(|workload| match id.kind {
        Kind::Job | Kind::CronJob => workload.is_paused,
        kind => kind.is_scalable() && workload.replicas == 0,
    });
    if is_stopped {
        Some(Obstacle::Stopped)
    } else if let Some(fault) = flags.fault {
        Some(Obstacle::BadFlags(fault))
    } else if flags.interval == 0 && spec.restart == Restart::Always {
        Some(Obstacle::NoInterval)
    } else {
        (!world.descheduler().is_running()).then_some(Obstacle::NoPolicy)
    }
}

fn unseen_pod<'a>(world: &'a World, round: &Round) -> Option<&'a Pod> {
    let descheduler = world.descheduler();
    let args = policy_edit::args_of(descheduler.policy()?, Strategy::PodLifeTime)?;
    if !descheduler.is_enabled(Strategy::PodLifeTime) || !args["states"].lists("Pending") {
        return None;
    }
    let limit = seconds(args["maxPodLifeTimeSeconds"].int()?);
    let mut waiting = world.cluster().unscheduled_pods().map(|pod| &**pod);
    waiting.find(|pod| round.at - pod.created > limit)
}

fn subject(world: &World) -> Option<Ref> {
    let workload = world.descheduler().workload().filter(|id| world.exists(id));
    workload.cloned().or_else(|| descheduler_policy(world))
}

fn find(world: &World) -> Vec<Finding> {
    let obstacles = obstacles(world);
    let (Some(first), Some(subject)) = (obstacles.first(), subject(world)) else {
        return Vec::new();
    };
    let since = world.descheduler().started();
    let finding = Finding::new(FindingKind::DeschedulerIdle, subject, None, since, first.summary());
    vec![if Root::of(first) == Root::Flags { finding } else { finding.into_remark() }]
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    for (index, obstacle) in obstacles(world).iter().enumerate() {
        chain.blame(Root::of(obstacle));
        if index > 0 {
            chain.say(obstacle.summary());
        }
        for text in obstacle.causes() {
            chain.say(text).about([finding.subject.clone()]);
        }
    }
}

/// The first obstacle is gone, and where it was a threshold, pods have moved.
fn is_cured(_finding: &Finding, start: &World, end: &World) -> bool {
    let Some(first) = obstacles(start).into_iter().next() else { return true };
    let has_moved_pods = end.logs().evictions.total() > start.logs().evictions.total();
    let is_past = match &first {
        Obstacle::Thresholds(_) => has_moved_pods,
        _ => obstacles(end).iter().all(|left| Root::of(left) != Root::of(&first)),
    };
    is_past && cures::evictions_did_no_harm(start, end)
}

fn propose(case: &Case) -> Vec<Proposal> {
    let world = case.world;
    let Some(first) = obstacles(world).into_iter().next() else { return Vec::new() };
    let proposal = match first {
        Obstacle::Thresholds(standstill) => return standstill.proposals(world),
        Obstacle::BadFlags(_) | Obstacle::NoInterval => {
            let title = "give the descheduler --descheduling-interval=5m";
            policy_edit::set_flag(world, title, Flag::Interval, Some("--descheduling-interval=5m"))
        }
        Obstacle::Stopped => start(&case.finding.subject),
        Obstacle::NoStrategy => enable_what_is_configured(world),
        Obstacle::DryRun => policy_edit::end_dry_run(world),
        Obstacle::NoPolicy | Obstacle::RoundSkipped(_) | Obstacle::Unseen(_) => None,
    };
    Vec::from_iter(proposal)
}

fn start(workload: &Ref) -> Option<Proposal> {
    let command = if workload.kind.is_scalable() {
        Command::scale(workload, 1)
    } else {
        Command::patch_spec(workload, obj! {"suspend" => false})
    };
    let title = format!("let {workload} run");
    Proposal::of_commands(&[Change::by_command("start", title, cost::ROOT_CAUSE, command)])
}

fn enable_what_is_configured(world: &World) -> Option<Proposal> {
    let policy = world.descheduler().policy()?;
    let configured = Strategy::all().find(|it| policy_edit::args_of(policy, *it).is_some())?;
    policy_edit::enable(world, configured)
}
