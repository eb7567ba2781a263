//! Podyard's own steps, for what no kubectl command does.

use podyard_model::Condition;
use podyard_model::Feature;
use podyard_model::clock::{from_seconds, parse_duration, to_seconds};
use podyard_model::limits;

use super::help::overview;
use super::operands;
use super::spec::{Effect, Export, Script, Spec};
use crate::context::Context;
use crate::failure::{Failure, Outcome, error};
use crate::flags::Args;
use crate::meaning::{Meaning, Part};
use crate::tasks::Task;

const NO_KUBELET: &str = "a fake node has no kubelet";

pub(super) fn usage(spec: &Spec) -> Failure {
    Failure(format!("usage: {} {}", spec.path, spec.usage).trim_end().into())
}

pub(super) fn words(args: &Args) -> Vec<&str> {
    args.words.iter().map(String::as_str).collect()
}

pub(super) static SLEEP: Spec = Spec {
    path: "sleep",
    usage: "SECONDS",
    summary: "Let simulated time pass",
    flags: &[],
    operands: |_, _| Meaning::SETTING,
    effect: Effect::Changes,
    export: Export::ByArgs(export_sleep),
    run: sleep,
};

fn export_sleep(args: &Args) -> Result<Script, &'static str> {
    let text = args.first_word();
    match text.parse::<f64>().ok().or(parse_duration(text).map(to_seconds)) {
        Some(seconds) if seconds.is_finite() && seconds >= 0.0 => {
            Ok(Script::Line(format!("sleep {seconds}")))
        }
        _ => Err("it names no time"),
    }
}

fn sleep(cx: &mut Context) -> Outcome {
    let [text] = words(cx.args)[..] else {
        return Err(usage(&SLEEP));
    };
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds >= 0.0);
    let Some(span) = seconds.map(from_seconds).or_else(|| parse_duration(text)) else {
        return Err(Failure(format!("sleep: invalid time interval '{text}'")));
    };
    // Past the limit of simulated time the story stops, and says so.
    cx.task = Some(Task::Sleep { until: cx.world.now() + span.min(limits::SIMULATED_TIME + 1) });
    Ok(())
}

pub(super) static QUIRK: Spec = Spec {
    path: "quirk",
    usage: "enable|disable QUIRK",
    summary: "Switch a past behaviour",
    flags: &[],
    operands: quirk_operand,
    effect: Effect::Changes,
    export: Export::Impossible("a quirk needs the old release that had it"),
    run: quirk,
};

fn quirk_operand(position: usize, word: &str) -> Meaning {
    if position == 0 {
        Meaning::SETTING
    } else if Feature::quirk_named(word).is_ok() {
        Meaning::Public
    } else {
        Meaning::Private
    }
}

fn quirk(cx: &mut Context) -> Outcome {
    let [verb @ ("enable" | "disable"), name] = words(cx.args)[..] else {
        return Err(usage(&QUIRK));
    };
    cx.world.set_quirk(Feature::quirk_named(name).map_err(error)?, verb == "enable");
    cx.out.say(format!("quirk {name} {verb}d"));
    Ok(())
}

pub(super) static KUBELET: Spec = Spec {
    path: "kubelet",
    usage: "stop|start|restart NODE",
    summary: "Make a node fail or return",
    flags: &[],
    operands: kubelet_operand,
    effect: Effect::Changes,
    export: Export::Impossible(NO_KUBELET),
    run: kubelet,
};

fn kubelet_operand(position: usize, _: &str) -> Meaning {
    if position == 0 { Meaning::SETTING } else { Meaning::Reference(Part::Name) }
}

fn kubelet(cx: &mut Context) -> Outcome {
    let [verb, node] = words(cx.args)[..] else {
        return Err(usage(&KUBELET));
    };
    let done = match verb {
        "stop" => cx.world.stop_kubelet(node).map(|()| "stopped")?,
        "start" => cx.world.start_kubelet(node).map(|()| "started")?,
        "restart" => cx.world.restart_kubelet(node).map(|()| "restarted")?,
        _ => return Err(usage(&KUBELET)),
    };
    cx.out.say(format!("kubelet on node/{node} {done}"));
    Ok(())
}

pub(super) static PRESSURE: Spec = Spec {
    path: "pressure",
    usage: "NODE memory|disk|pid on|off",
    summary: "Set a node's pressure condition",
    flags: &[],
    operands: pressure_operand,
    effect: Effect::Changes,
    export: Export::Impossible(NO_KUBELET),
    run: pressure,
};

fn pressure_operand(position: usize, _: &str) -> Meaning {
    if position == 0 { Meaning::Reference(Part::Name) } else { Meaning::SETTING }
}

fn pressure(cx: &mut Context) -> Outcome {
    let [node, resource, state @ ("on" | "off")] = words(cx.args)[..] else {
        return Err(usage(&PRESSURE));
    };
    let condition = match resource {
        "memory" => Condition::MemoryPressure,
        "disk" => Condition::DiskPressure,
        "pid" => Condition::PIDPressure,
        _ => return Err(usage(&PRESSURE)),
    };
    let is_on = state == "on";
    cx.world.set_pressure(node, condition, is_on)?;
    let status = if is_on { "True" } else { "False" };
    cx.out.say(format!("node/{node} {}={status}", condition.name()));
    Ok(())
}

pub(super) static LIFELIKE: Spec = Spec {
    path: "lifelike",
    usage: "",
    summary: "Give new pods lifelike times",
    flags: &[],
    operands: operands::none,
    effect: Effect::Changes,
    export: Export::Impossible("a cluster's pods take their own time"),
    run: lifelike,
};

fn lifelike(cx: &mut Context) -> Outcome {
    cx.world.make_lifelike();
    cx.out
        .say("new pods are ready after 5s and their probes' initial delay; a Job's end after 30s");
    Ok(())
}

pub(super) static CLEAR: Spec = Spec {
    path: "clear",
    usage: "",
    summary: "Empty the page's terminal",
    flags: &[],
    operands: operands::none,
    effect: Effect::Looks,
    export: Export::Impossible("it is interactive"),
    run: clear,
};

fn clear(cx: &mut Context) -> Outcome {
    cx.out.clears_screen = true;
    Ok(())
}

pub(super) static HELP: Spec = Spec {
    path: "help",
    usage: "",
    summary: "List the commands",
    flags: &[],
    operands: operands::none,
    effect: Effect::Looks,
    export: Export::Impossible("it is interactive"),
    run: help,
};

fn help(cx: &mut Context) -> Outcome {
    cx.out.stdout += &overview(None);
    Ok(())
}
