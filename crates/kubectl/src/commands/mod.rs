//! Finds the command that a line names, reads its flags and runs it.
//!
//! All that is known of a command is in its [`Spec`], which has one row in `registry.rs`.

mod apply;
mod autoscale;
mod common_flags;
mod create;
mod create_workload;
mod delete;
mod descheduler;
mod describe;
mod events;
mod expose;
mod find;
mod get;
mod help;
mod manage_node;
mod metadata;
mod nodes;
mod openshift;
mod operands;
mod own;
mod project;
mod registry;
mod revisions;
mod rollout;
mod run;
mod set;
mod settings;
mod spec;
mod taint;
mod update;
mod wait;
mod words;

pub use find::{Found, find};
pub use get::lists_events;
use podyard_engine::World;
pub use registry::CLIENTS;
use registry::{KUBECTL, LACKING, OWN};
pub use spec::{Export, Script, Spec};

use crate::Output;
use crate::context::{Context, DryRun};
use crate::failure::{Outcome, error};
use crate::print::Format;
use crate::shell::Environment;
use crate::tasks::Task;

/// The programs that are worth suggesting, which the alias `k` is not.
pub fn programs() -> impl Iterator<Item = &'static str> {
    let clients = CLIENTS.into_iter().filter(|client| *client != "k");
    clients.chain(OWN.iter().map(|spec| spec.path))
}

/// The words of every command's name, those of real commands that Podyard lacks too.
pub fn command_words() -> impl Iterator<Item = &'static str> {
    let known = KUBECTL.iter().chain(OWN).flat_map(|spec| spec.path.split([' ', '|']));
    let lacking = LACKING.iter().flat_map(|lacking| lacking.names).copied();
    known.chain(lacking).chain(CLIENTS)
}

/// Runs one command. Returns what is left to do, if it lets time pass.
pub fn run(
    world: &mut World,
    environment: &mut Environment,
    words: &[String],
    stdin: &str,
    out: &mut Output,
) -> Option<Task> {
    let (program, words) = words.split_first()?;
    let found = match find(program, words) {
        Ok(found) => found,
        Err(lost) => {
            help::explain_lost(&lost, out);
            return None;
        }
    };
    let program = match program.as_str() {
        "k" => "kubectl",
        "oadm" => "oc",
        other => other,
    };
    match run_found(world, environment, program, &found, stdin, out) {
        Ok(task) => task,
        Err(failure) => {
            out.fail(failure);
            None
        }
    }
}

fn run_found(
    world: &mut World,
    environment: &mut Environment,
    program: &str,
    found: &Found,
    stdin: &str,
    out: &mut Output,
) -> Outcome<Option<Task>> {
    let spec = found.spec;
    let command = spec.name();
    let title =
        if CLIENTS.contains(&program) { format!("{program} {command}") } else { command.clone() };
    let args =
        found.args().map_err(|why| error(format!("{why}\nSee '{title} --help' for usage.")))?;
    if args.on("help") {
        out.say(help::of_command(spec, &title));
        return Ok(None);
    }
    let dry_run = DryRun::of(&args)?;
    let format = Format::parse(args.text("output"))?;
    let mut copy = (dry_run == DryRun::Server).then(|| world.clone());
    let mut cx = Context {
        world: copy.as_mut().unwrap_or(world),
        environment,
        program,
        command: &command,
        args: &args,
        stdin,
        dry_run,
        format,
        out,
        reported: Vec::new(),
        task: None,
    };
    let outcome = (spec.run)(&mut cx).and_then(|()| cx.print_reported());
    cx.out.check(outcome);
    Ok(if dry_run == DryRun::None { cx.task } else { None })
}
