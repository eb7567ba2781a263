//! Runs the commands of a line one after another, and holds what lasts between lines.

mod looking;
mod parts;
mod posix;
mod syntax;
mod tools;

use std::collections::VecDeque;
use std::sync::Arc;

pub use looking::only_looks;
pub use parts::rewrite_line;
use podyard_engine::World;
use podyard_model::{Millis, SortedMap, SortedSet};
pub use posix::Translator;
use syntax::{Command, Joint, Stream};
pub use syntax::{heredoc_mark, is_unfinished};
use tools::Tool;

use crate::failure::{Failure, Outcome};
use crate::tasks::Task;
use crate::{Output, Status, commands};

/// What passes between two commands of a line, so that the second sees the controllers' answer.
const BETWEEN_COMMANDS: Millis = 50;
const WORK_BETWEEN_PAUSES: u64 = 1_000_000;
/// The most that a line may print, or a file that it writes may hold.
const TEXT_BYTES: usize = 64 << 20;

#[derive(Clone, Debug)]
pub struct Environment {
    pub files: Arc<SortedMap<String, String>>,
    pub namespace: String,
    matched_patterns: SortedSet<String>,
}

fn no_such_file(name: &str) -> Failure {
    Failure(format!("{name}: No such file or directory"))
}

fn too_much_text() -> Failure {
    Failure(format!("error: the text passes the limit of {} MB", TEXT_BYTES >> 20))
}

impl Environment {
    /// The file that a redirection writes to, which is made if need be.
    fn file_mut(&mut self, name: &str) -> &mut String {
        let name = name.strip_prefix("./").unwrap_or(name);
        Arc::make_mut(&mut self.files).entry(name.into()).or_default()
    }

    pub fn file(&self, name: &str) -> Option<&String> {
        self.files.get(name).or_else(|| self.files.get(name.strip_prefix("./")?))
    }
}

#[derive(Clone, Debug)]
pub struct Shell {
    pub(crate) environment: Environment,
    line: Option<Line>,
}

#[derive(Clone, Debug, Default)]
struct Line {
    queue: VecDeque<Command>,
    /// The step's input, then what the last command wrote to a pipe.
    input: String,
    current: Option<Running>,
    until: Millis,
    work_at_pause: u64,
    output: Output,
}

#[derive(Clone, Debug)]
struct Running {
    command: Command,
    task: Option<Task>,
    output: Output,
}

/// The word as a POSIX shell, or this one, reads it back.
pub fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./=:,@+".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

impl Shell {
    /// `files` are what `-f NAME` can read.
    pub fn new(files: SortedMap<String, String>) -> Shell {
        let environment = Environment {
            files: Arc::new(files),
            namespace: "default".into(),
            matched_patterns: SortedSet::new(),
        };
        Shell { environment, line: None }
    }

    /// The alternatives of grep's patterns that have matched a line so far, and have no text
    /// that the match did not need.
    pub fn matched_patterns(&self) -> &SortedSet<String> {
        &self.environment.matched_patterns
    }

    pub fn namespace(&self) -> &str {
        &self.environment.namespace
    }

    pub fn is_running(&self) -> bool {
        self.line.is_some()
    }

    /// What the running line has printed so far.
    pub fn printed(&self) -> Output {
        let Some(line) = &self.line else { return Output::default() };
        let mut output = line.output.clone();
        if let Some(current) = &line.current {
            output.append(&current.output);
        }
        output
    }

    /// Starts a line, in place of any that is running.
    pub fn start(&mut self, world: &mut World, line: &str, stdin: &str) -> Status {
        let mut started =
            Line { input: stdin.into(), work_at_pause: world.work(), ..Line::default() };
        match syntax::parse(line) {
            Ok(commands) => started.queue = commands.into(),
            Err(why) => {
                started.output.exit_code = 2;
                started.output.warn(format!("syntax error: {why}"));
            }
        }
        self.line = Some(started);
        self.resume(world)
    }

    pub fn resume(&mut self, world: &mut World) -> Status {
        let Some(line) = &mut self.line else { return Status::Done(Output::default()) };
        while line.until <= world.now() {
            if !line.proceed(world, &mut self.environment) {
                return Status::Done(self.line.take().unwrap_or_default().output);
            }
        }
        Status::Running { until: line.until }
    }

    /// Ends the running line as Ctrl-C does.
    pub fn interrupt(&mut self) -> Output {
        let mut output = self.printed();
        output.exit_code = 130;
        self.line = None;
        output
    }
}

impl Line {
    /// Starts, continues or ends one command. False when none is left.
    fn proceed(&mut self, world: &mut World, environment: &mut Environment) -> bool {
        let Some(mut running) = self.current.take().or_else(|| self.launch(world, environment))
        else {
            return false;
        };
        let next_poll = match &mut running.task {
            Some(task) => task.poll(world, &mut running.output),
            None => None,
        };
        if let Some(until) = next_poll {
            self.until = until;
            self.current = Some(running);
        } else {
            self.finish(running, world, environment);
        }
        true
    }

    fn launch(&mut self, world: &mut World, environment: &mut Environment) -> Option<Running> {
        let command = self.next_command()?;
        let mut output = Output::default();
        let mut task = None;
        match self.take_input(&command, environment) {
            Err(failure) => output.fail(failure),
            Ok(input) => {
                if let Some(tool) = Tool::named(&command.words[0]) {
                    let outcome = tool.run(&command.words[1..], &input, environment, &mut output);
                    output.check(outcome);
                    world.charge(input.len() / 16);
                } else {
                    task = commands::run(world, environment, &command.words, &input, &mut output);
                }
            }
        }
        Some(Running { command, task, output })
    }

    /// Passes over the commands that `&&` and `||` rule out.
    fn next_command(&mut self) -> Option<Command> {
        let mut is_skipped = false;
        loop {
            let command = self.queue.pop_front()?;
            is_skipped = match command.joint {
                Joint::Always | Joint::NewLine => false,
                Joint::IfPassed => self.output.exit_code != 0,
                Joint::IfFailed => self.output.exit_code == 0,
                Joint::Pipe => is_skipped,
            };
            if !is_skipped {
                return Some(command);
            }
        }
    }

    fn take_input(&mut self, command: &Command, environment: &Environment) -> Outcome<String> {
        let piped = std::mem::take(&mut self.input);
        match command.redirect_of(Stream::Input) {
            Some(name) => environment.file(name).cloned().ok_or_else(|| no_such_file(name)),
            None => Ok(command.heredoc.clone().unwrap_or(piped)),
        }
    }

    fn finish(&mut self, running: Running, world: &mut World, environment: &mut Environment) {
        let Running { command, mut output, .. } = running;
        world.charge((output.stdout.len() + output.stderr.len()) / 16);
        write_files(&command, &mut output, environment);
        if self.queue.front().is_some_and(|next| next.joint == Joint::Pipe) {
            self.input = output.take_stdout();
        }
        if self.pauses_after(&command, world) {
            self.until = world.now() + BETWEEN_COMMANDS;
            self.work_at_pause = world.work();
        }
        self.output.append(&output);
        self.output.exit_code = output.exit_code;
        if output.edit.is_some() {
            self.output.edit = output.edit;
        }
        let stored: usize = environment.files.values().map(String::len).sum();
        let has_stored_too_much = !command.redirects.is_empty() && stored > TEXT_BYTES;
        if self.output.stdout.len() > TEXT_BYTES || has_stored_too_much {
            self.queue.clear();
            self.output.fail(too_much_text());
        }
    }

    /// A pause also hands control back, so that no line outruns the caller's work budget.
    fn pauses_after(&self, command: &Command, world: &World) -> bool {
        let is_client = |command: &Command| commands::CLIENTS.contains(&command.words[0].as_str());
        if is_client(command) && self.queue.iter().any(is_client) {
            return true;
        }
        !self.queue.is_empty() && world.work() - self.work_at_pause > WORK_BETWEEN_PAUSES
    }
}

/// Moves what a command printed to where its redirections lead.
fn write_files(command: &Command, output: &mut Output, environment: &mut Environment) {
    if command.redirect_of(Stream::ErrorsToOutput).is_some() {
        output.send_errors_to_stdout();
    }
    for redirect in &command.redirects {
        let text = match redirect.stream {
            Stream::Output | Stream::AppendedOutput => output.take_stdout(),
            Stream::Errors => output.take_stderr(),
            Stream::Input | Stream::ErrorsToOutput => continue,
        };
        if !redirect.writes_a_file() {
            continue;
        }
        let file = environment.file_mut(&redirect.file);
        if redirect.stream == Stream::AppendedOutput {
            *file += &text;
        } else {
            *file = text;
        }
    }
}
