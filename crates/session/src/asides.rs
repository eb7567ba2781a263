//! Commands that only look. They run on a copy of the present and show in the terminal, but are no
//! part of the story.

use podyard_kubectl::{Output, Shell, Status};
use podyard_model::Millis;
use podyard_scenario::{Player, SLICE};

use crate::run::Run;

const KEPT: usize = 100;
/// The shell pauses between the commands of a line. The copy may run ahead by this much for that.
const PAUSES: Millis = 500;

pub struct Aside {
    pub line: String,
    pub output: Output,
    /// How many steps had started when it was typed.
    pub after_steps: usize,
    at: Millis,
    /// While it waits for the clock.
    running: Option<Shell>,
}

#[derive(Default)]
pub struct Asides {
    /// Oldest first.
    all: Vec<Aside>,
    /// The lines of a command that waits for its next one.
    pub unfinished: Option<String>,
}

impl Aside {
    pub fn run(line: &str, present: &Player) -> Aside {
        let mut world = present.world().clone();
        let mut shell = present.shell().clone();
        let mut status = shell.start(&mut world, line, "");
        while let Status::Running { until } = status
            && until <= present.now() + PAUSES
            && world.work() < present.world().work() + SLICE
        {
            world.advance(until, SLICE);
            status = shell.resume(&mut world);
        }
        let mut aside = Aside::finished(line, Output::default(), present);
        aside.take(status, shell);
        aside
    }

    pub fn finished(line: &str, output: Output, present: &Player) -> Aside {
        let after_steps = present.played().len();
        Aside { line: line.into(), output, after_steps, at: present.now(), running: None }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    fn take(&mut self, status: Status, shell: Shell) {
        match status {
            Status::Done(output) => self.output = output,
            Status::Running { .. } => {
                self.output = shell.printed();
                self.running = Some(shell);
            }
        }
    }

    fn interrupt(&mut self) {
        if let Some(mut shell) = self.running.take() {
            self.output = shell.interrupt();
        }
    }

    fn is_past(&self, present: &Player) -> bool {
        self.at <= present.now() && self.after_steps <= present.played().len()
    }
}

impl Asides {
    pub fn push(&mut self, aside: Aside, present: &Player) {
        self.forget_future(present);
        self.all.drain(..self.all.len().saturating_sub(KEPT));
        self.all.push(aside);
    }

    /// Ends the newest that waits, unless a running step is newer. Says whether it did.
    pub fn interrupt(&mut self, present: &Player) -> bool {
        let step = present.running_steps().last();
        let waiting = self.all.iter_mut().rfind(|it| it.is_running() && it.is_past(present));
        let newest = waiting.filter(|aside| step.is_none_or(|step| step < aside.after_steps));
        newest.map(Aside::interrupt).is_some()
    }

    /// What was seen later than now no longer holds once something else is done now.
    pub fn forget_future(&mut self, present: &Player) {
        self.all.retain(|aside| aside.is_past(present));
    }

    /// Lets the waiting commands see the present.
    pub fn keep_up(&mut self, run: &Run) {
        let present = run.present();
        for aside in self.all.iter_mut().filter(|aside| aside.is_past(present)) {
            if let Some(mut shell) = aside.running.take() {
                let status = shell.resume(&mut present.world().clone());
                aside.take(status, shell);
            }
        }
    }

    /// What the last command printed, if it was one of these and has ended.
    pub fn last_output<'a>(&'a self, present: &'a Player) -> Option<&'a Output> {
        let last = self.up_to(present).last()?;
        let is_after_every_step = last.after_steps == present.played().len();
        (is_after_every_step && !last.is_running()).then_some(&last.output)
    }

    /// Oldest first.
    pub fn up_to<'a>(&'a self, present: &'a Player) -> impl Iterator<Item = &'a Aside> {
        self.all.iter().filter(|aside| aside.is_past(present))
    }
}
