//! The descheduler's log. No container runs, so no other pod has one.

use podyard_model::{Kind, Ref};

use crate::context::Context;
use crate::failure::{Failure, Outcome, bail, error};
use crate::select::kind_of;

fn no_descheduler() -> Failure {
    error("no descheduler is running: apply a DeschedulerPolicy or a KubeDescheduler")
}

pub fn logs(cx: &mut Context) -> Outcome {
    let target = cx.args.words.first().map_or(cx.args.text("selector"), String::as_str);
    if target.is_empty() {
        return Err(cx.usage("expected 'logs [-f] [-p] (POD | TYPE/NAME) [-c CONTAINER]'.\nPOD or TYPE/NAME is a required argument for the logs command"));
    }
    let (kind, name) =
        target.split_once('/').filter(|_| !cx.args.words.is_empty()).unwrap_or(("pod", target));
    let id = Ref::new(kind_of(kind)?, &cx.namespace(), name);
    // OpenShift 4.4 names the pod after its KubeDescheduler, `cluster`.
    let is_operand = name.starts_with("cluster")
        && !cx.world.exists(&id)
        && !cx.world.list(Kind::KubeDescheduler, None).is_empty();
    if !(name.contains("descheduler") || id.key.namespace.contains("descheduler") || is_operand) {
        if !cx.args.words.is_empty() {
            cx.fetch(&id)?;
        }
        bail!(
            "no container runs in Podyard, so only the descheduler has a log: kubectl logs deploy/descheduler"
        );
    }
    let log = cx.world.descheduler_log();
    if log.is_empty() && !cx.world.descheduler().is_running() {
        return Err(no_descheduler());
    }
    let kept =
        cx.args.int("tail").and_then(|count| usize::try_from(count).ok()).unwrap_or(usize::MAX);
    log.iter().skip(log.len().saturating_sub(kept)).for_each(|line| cx.out.say(line));
    Ok(())
}

pub fn run_round(cx: &mut Context) -> Outcome {
    cx.world.deschedule().ok_or_else(no_descheduler)?;
    let lines = cx.world.logs().rounds.last().map(|round| cx.world.round_log(round));
    lines.iter().flatten().for_each(|line| cx.out.say(line));
    Ok(())
}
