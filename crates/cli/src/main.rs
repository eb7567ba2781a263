//! The `podyard` command.

mod check;
mod course;
mod export;
mod input;
mod jobs;
mod link;
mod output;
mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use podyard_scenario::Problem;

/// Copies of a world make and drop many small values, and often on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const WAYS_IN: &str = "To start:
  podyard run issue.txt --fixes     Why is my pod pending? Takes events, the output of
                                    kubectl get or describe, manifests or a whole dump
  podyard check cluster.yaml        Which zone, node or restart would take something down?
  podyard link cluster.yaml         Show it to someone in the page";

/// Simulates where Kubernetes and OpenShift put pods, and says why.
#[derive(Parser)]
#[command(name = "podyard", version, after_help = WAYS_IN)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play a bug report, a dump, manifests or a scenario, and say what is wrong and why
    #[command(after_help = run::EXIT_CODES)]
    Run(run::Run),
    /// Ask what if: a drain, a lost zone, an upgrade or a change. Will all come back?
    #[command(after_help = check::HELP)]
    Check(Box<check::Check>),
    /// Print a link that holds a scenario, without its private values
    Link(link::Link),
    /// Print the scenario in a link
    Unlink(link::Unlink),
    /// Play a scenario with many seeds and count each outcome
    Odds(jobs::Odds),
    /// Shrink a scenario to what still shows a finding for the same reason
    Minimize(jobs::Minimize),
    /// Check lessons, and print one link to a course of them
    Course(course::Course),
    /// Write manifests and a script that replay a scenario on a real test cluster
    Export(export::Export),
}

#[derive(Clone, Copy)]
enum Exit {
    Success = 0,
    /// An expectation, or a check.
    Failed = 1,
    BadInput = 2,
    OutOfBudget = 3,
}

fn main() -> ExitCode {
    let result: Result<Exit, Problem> = match Cli::parse().command {
        Command::Run(command) => command.execute(),
        Command::Check(command) => command.execute(),
        Command::Link(command) => command.execute(),
        Command::Unlink(command) => command.execute(),
        Command::Odds(command) => command.execute(),
        Command::Minimize(command) => command.execute(),
        Command::Course(command) => command.execute(),
        Command::Export(command) => command.execute(),
    };
    let exit = result.unwrap_or_else(|problem| {
        output::say(&format!("error: {problem}"));
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}
