//! Podyard's own steps, for what no kubectl command does.

use podyard_engine::Quirk;
use podyard_model::clock::{from_seconds, parse_duration};
use podyard_model::{Condition, limits};

use super::table::OWN;
use crate::context::Context;
use crate::failure::{Failure, Outcome, error};
use crate::tasks::Task;

fn usage(cx: &Context) -> Failure {
    let usage = OWN.iter().find(|spec| spec.path == cx.command).map_or("", |spec| spec.usage);
    Failure(format!("usage: {} {usage}", cx.command).trim_end().into())
}

fn words<'a>(cx: &Context<'a>) -> Vec<&'a str> {
    cx.args.words.iter().map(String::as_str).collect()
}

pub fn sleep(cx: &mut Context) -> Outcome {
    let [text] = words(cx)[..] else { return Err(usage(cx)) };
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds >= 0.0).map(from_seconds);
    let Some(span) = seconds.or_else(|| parse_duration(text)) else {
        return Err(Failure(format!("sleep: invalid time interval '{text}'")));
    };
    // Past the limit of simulated time the story stops, and says so.
    cx.task = Some(Task::Sleep { until: cx.world.now() + span.min(limits::SIMULATED_TIME + 1) });
    Ok(())
}

pub fn deschedule(cx: &mut Context) -> Outcome {
    if !cx.args.words.is_empty() {
        return Err(usage(cx));
    }
    super::logs::run_round(cx)
}

pub fn quirk(cx: &mut Context) -> Outcome {
    let [verb @ ("enable" | "disable"), name] = words(cx)[..] else { return Err(usage(cx)) };
    cx.world.set_quirk(Quirk::named(name).map_err(error)?, verb == "enable");
    cx.out.say(format!("quirk {name} {verb}d"));
    Ok(())
}

pub fn kubelet(cx: &mut Context) -> Outcome {
    let [verb, node] = words(cx)[..] else { return Err(usage(cx)) };
    let done = match verb {
        "stop" => cx.world.stop_kubelet(node).map(|()| "stopped"),
        "start" => cx.world.start_kubelet(node).map(|()| "started"),
        "restart" => cx.world.restart_kubelet(node).map(|()| "restarted"),
        _ => return Err(usage(cx)),
    }?;
    cx.out.say(format!("kubelet on node/{node} {done}"));
    Ok(())
}

pub fn pressure(cx: &mut Context) -> Outcome {
    let [node, resource, state @ ("on" | "off")] = words(cx)[..] else { return Err(usage(cx)) };
    let condition = match resource {
        "memory" => Condition::MemoryPressure,
        "disk" => Condition::DiskPressure,
        "pid" => Condition::PIDPressure,
        _ => return Err(usage(cx)),
    };
    cx.world.set_pressure(node, condition, state == "on")?;
    cx.out.say(format!(
        "node/{node} {}={}",
        condition.name(),
        if state == "on" { "True" } else { "False" }
    ));
    Ok(())
}

pub fn help(cx: &mut Context) -> Outcome {
    cx.out.stdout += &super::overview(None);
    Ok(())
}
