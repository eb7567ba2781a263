//! `logs`, `deschedule` and `descheduler`. No container runs, so only the descheduler has a log.

use podyard_model::{Kind, Ref};

use super::common_flags::SELECTOR;
use super::operands;
use super::own::usage;
use super::spec::{Effect, Export, Spec};
use crate::context::Context;
use crate::failure::{Failure, Outcome, bail, error};
use crate::flags::Flag;
use crate::meaning::Meaning;
use crate::select::kind_of;

const NEEDS_DESCHEDULER: &str = "it needs a descheduler, with the policy in config/";

pub(super) static LOGS: Spec = Spec {
    path: "logs",
    usage: "POD",
    summary: "Print the descheduler's log",
    flags: &[&[
        Flag::switch("follow").short('f').not_exported(),
        Flag::integer("tail"),
        SELECTOR,
        Flag::text("container").short('c').means(Meaning::NAME),
        Flag::switch("all-containers"),
        Flag::unsupported("timestamps"),
        Flag::unsupported("since"),
        Flag::unsupported("previous").short('p'),
    ]],
    operands: operands::names,
    effect: Effect::Looks,
    export: Export::Impossible(NEEDS_DESCHEDULER),
    run: logs,
};

fn logs(cx: &mut Context) -> Outcome {
    let pod = cx.args.words.first();
    let target = pod.map_or(cx.args.text("selector"), String::as_str);
    if target.is_empty() {
        return Err(cx.usage(
            "expected 'logs [-f] [-p] (POD | TYPE/NAME) [-c CONTAINER]'.\n\
             POD or TYPE/NAME is a required argument for the logs command",
        ));
    }
    let id = match pod.and_then(|word| word.split_once('/')) {
        Some((kind, name)) => Ref::new(kind_of(kind)?, &cx.namespace(), name),
        None => Ref::new(Kind::Pod, &cx.namespace(), target),
    };
    if !is_descheduler(cx, &id) {
        if pod.is_some() {
            cx.fetch(&id)?;
        }
        bail!(
            "no container runs in Podyard, so only the descheduler has a log: \
             kubectl logs deploy/descheduler"
        );
    }
    let log = cx.world.descheduler_log();
    if log.is_empty() && !cx.world.descheduler().is_running() {
        return Err(no_descheduler());
    }
    let kept = cx.args.int("tail").and_then(|count| usize::try_from(count).ok());
    let skipped = kept.map_or(0, |kept| log.len().saturating_sub(kept));
    for line in log.iter().skip(skipped) {
        cx.out.say(line);
    }
    Ok(())
}

fn is_descheduler(cx: &Context, id: &Ref) -> bool {
    // OpenShift 4.4 names the pod after its KubeDescheduler, `cluster`.
    let is_operand = id.key.name.starts_with("cluster")
        && !cx.world.exists(id)
        && !cx.world.list(Kind::KubeDescheduler, None).is_empty();
    is_operand || id.key.name.contains("descheduler") || id.key.namespace.contains("descheduler")
}

pub(super) static DESCHEDULE: Spec = Spec {
    path: "deschedule",
    usage: "",
    summary: "Run one descheduler round",
    flags: &[],
    operands: operands::none,
    effect: Effect::Changes,
    export: Export::Impossible(NEEDS_DESCHEDULER),
    run: deschedule,
};

fn deschedule(cx: &mut Context) -> Outcome {
    if !cx.args.words.is_empty() {
        return Err(usage(&DESCHEDULE));
    }
    cx.world.deschedule().ok_or_else(no_descheduler)?;
    if let Some(round) = cx.world.logs().rounds.last() {
        for line in cx.world.round_log(round) {
            cx.out.say(line);
        }
    }
    Ok(())
}

pub(super) static RESTART: Spec = Spec {
    path: "descheduler",
    usage: "restart",
    summary: "Start the descheduler anew",
    flags: &[],
    operands: |_, _| Meaning::SETTING,
    effect: Effect::Changes,
    export: Export::Impossible(NEEDS_DESCHEDULER),
    run: restart,
};

fn restart(cx: &mut Context) -> Outcome {
    if cx.args.words != ["restart"] {
        return Err(usage(&RESTART));
    }
    if !cx.world.descheduler().is_running() {
        return Err(no_descheduler());
    }
    if let Some(host) = cx.world.descheduler().workload() {
        bail!("this descheduler runs in {host}: use kubectl rollout restart, or delete its pod");
    }
    cx.world.restart_descheduler();
    cx.out.say("descheduler restarted");
    Ok(())
}

fn no_descheduler() -> Failure {
    error("no descheduler is running: apply a DeschedulerPolicy or a KubeDescheduler")
}
