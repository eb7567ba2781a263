//! An open scenario with all that is remembered about it, and what each request does to it.

use podyard_check::Verdict;
use podyard_engine::World;
use podyard_kubectl::only_looks;
use podyard_model::{Key, Kind, Millis, Name};
use podyard_scenario::{Manuscript, Scenario};
use podyard_view::{Answer, File, Focus, Request, Unapplied};

use crate::asides::Asides;
use crate::compare::Rival;
use crate::forms::{Originals, switches};
use crate::jobs::Job;
use crate::lesson::{Course, bundle};
use crate::recall::Recall;
use crate::run::{Goal, NO_STEP, PATIENCE, Run};
use crate::what_if::questions;
use crate::{Answered, Refusal, opening, timeline};

/// A seek that is already showing progress is better spent simulating than drawing.
const STRIDES_A_LOOK: usize = 3;

/// What undo brings back.
#[derive(Clone)]
pub struct Draft {
    pub scenario: Scenario,
    pub variant: Option<String>,
    /// Drafts with the same number differ only in their steps and their words.
    pub setup: u64,
    pub manuscript: Manuscript,
}

/// A draft as it was before a change, with the moment and the name of that change.
pub struct Snapshot {
    pub draft: Draft,
    pub at: Millis,
    pub change: String,
    pub dropped_steps: usize,
}

pub struct Desk {
    pub draft: Draft,
    pub run: Run,
    pub undo: Vec<Snapshot>,
    pub redo: Vec<Snapshot>,
    pub setups: u64,
    pub is_unsaved: bool,
    pub is_guided: bool,
    /// The step that a guided story has stopped for.
    pub held_step: Option<usize>,
    pub course: Course,
    /// What a dump's own scheduler said of its pending pods.
    pub recorded: Vec<(Key, Name)>,
    /// Without any Secret's data: it is only here to be saved.
    pub unapplied: Option<Unapplied>,
    pub asides: Asides,
    pub originals: Originals,
    pub rival: Option<Rival>,
    pub recall: Option<Recall>,
    pub job: Option<Job>,
    /// The latest, whose rows can be replayed.
    pub verdict: Option<Verdict>,
}

const ADDED: &str = "Added to the scenario.";

pub fn recorded_messages(scenario: &Scenario) -> Vec<(Key, Name)> {
    let mut messages = Vec::new();
    for object in scenario.objects.iter() {
        if object.kind != Kind::Pod || !object.json.at("spec.nodeName").is_empty() {
            continue;
        }
        let scheduled = object.json["status"].condition("PodScheduled");
        if let Some(message) = scheduled.and_then(|condition| condition["message"].some_name()) {
            messages.push((object.id().key, message));
        }
    }
    messages
}

impl Desk {
    pub fn new(
        scenario: Scenario,
        manuscript: Manuscript,
        variant: Option<String>,
    ) -> Result<Desk, Refusal> {
        let variant = scenario.variant(variant.as_deref())?.map(|variant| variant.name.clone());
        Ok(Desk {
            run: Run::new(&scenario, variant.as_deref())?,
            undo: Vec::new(),
            redo: Vec::new(),
            setups: 0,
            is_unsaved: false,
            is_guided: scenario.view["guided"].is_true(),
            held_step: None,
            course: Course::around(&scenario),
            recorded: recorded_messages(&scenario),
            unapplied: None,
            asides: Asides::default(),
            originals: Originals::default(),
            rival: None,
            recall: None,
            job: None,
            verdict: None,
            draft: Draft { scenario, variant, setup: 0, manuscript },
        })
    }

    pub fn world(&self) -> &World {
        self.run.present().world()
    }

    pub fn answer(&mut self, request: Request, focus: &Focus) -> Answered {
        let done = |change: String| Some(Answer::Done(change));
        let is_a_step = match &request {
            Request::Type(line) => !only_looks(line),
            Request::Submit(form) => form.id.runs_commands(),
            Request::Run(_) | Request::Fix(_) | Request::Scale { .. } | Request::Switch { .. } => {
                true
            }
            _ => false,
        };
        if is_a_step {
            self.finish_setting_up();
        }
        Ok(match request {
            // These move the clock or change a setting, and the frame is their answer.
            Request::Look | Request::Examples | Request::Open { .. } | Request::Lesson(_) => {
                for _ in 0..STRIDES_A_LOOK {
                    self.run.work();
                }
                None
            }
            Request::Advance(length) => {
                self.advance(length);
                None
            }
            Request::Seek(moment) => {
                self.go_to(moment.into());
                None
            }
            Request::Skip { forward } => {
                self.go_to(Goal::at(timeline::next_stop(&self.run, forward)));
                None
            }
            Request::GoToStep(place) => {
                self.go_to_step(place);
                None
            }
            Request::ReviewLesson => {
                self.review()?;
                None
            }
            Request::Guide(on) => {
                self.is_guided = on;
                self.held_step = None;
                None
            }
            Request::Keep(unapplied) => {
                self.keep_unapplied(unapplied);
                None
            }
            Request::Variant(name) => {
                self.show_variant(name, focus)?;
                None
            }

            // These ask for something.
            Request::Text => Some(Answer::Text(self.text())),
            Request::Complete(line) => Some(Answer::Completions(self.completions(&line))),
            Request::OpenForm(id) => Some(Answer::Form(self.open_form(id, focus)?)),
            Request::Preview(form) => Some(Answer::Preview(self.preview(&form)?)),
            Request::Type(line) => Some(self.type_line(&line)?),
            Request::Interrupt => Some(self.interrupt()?),
            Request::Share { anonymise } => Some(Answer::Share(self.share(anonymise, focus)?)),
            Request::HandIn(hand_in) => Some(Answer::Share(self.hand_in(&hand_in, focus)?)),
            Request::Bundle { title, materials } => {
                Some(Answer::Bundle(bundle(&title, materials)?))
            }
            Request::ChangeOfRelease(text) => Some(self.change_of_release(&text)?),
            Request::Questions(chosen) => Some(Answer::WhatIf(questions(self, &chosen))),
            Request::Fixes(_) | Request::Odds | Request::WhatIf(_) | Request::Minimise { .. } => {
                Some(self.work_on(request)?)
            }

            // These are edits.
            Request::Run(commands) => done(self.run_commands(commands, None)?),
            Request::Fix(commands) => done(self.apply_fix(commands)?),
            Request::Scale { workload, by } => Some(self.scale(&workload, by)?),
            Request::Switch { name, on } => done(self.flip_switch(&name, on)?),
            Request::Submit(form) => done(self.submit(&form, focus)?),
            Request::ChangeStep { index, change } => done(self.change_step(index, change)?),
            Request::Undo => done(self.undo()?),
            Request::Redo => done(self.redo()?),
            Request::Turn { knob, position } => done(self.turn(knob, position)?),
            Request::Author(step) => done(self.author(step)?),
            Request::Fork => done(self.fork()?),
            Request::StartAgain => done(self.start_again()?),
            Request::Solve => done(self.solve()?),
            Request::Rewrite(unapplied) => done(self.rewrite(unapplied)?),
            Request::Seed(seed) => done(self.reseed(seed)?),
            Request::Release(text) => done(self.set_release(&text)?),
            Request::CompareRelease(text) => Some(self.compare_release(&text)?),
            Request::Replay(row) => done(self.replay(row)?),
            Request::Include(files) => done(self.include(files)?),
            Request::AddStarterNodes => done(self.add_starter_nodes()?),
        })
    }

    fn completions(&self, line: &str) -> Vec<String> {
        self.run.present().shell().complete(self.world(), line)
    }

    fn flip_switch(&mut self, name: &str, on: bool) -> Result<String, Refusal> {
        let note = format!("Switched {name} {}.", if on { "on" } else { "off" });
        self.run_commands(switches::flip(name, on, self.world())?, Some(note))
    }

    fn reseed(&mut self, seed: u64) -> Result<String, Refusal> {
        let scenario = Scenario { seed, made_with: None, ..self.draft.scenario.clone() };
        let change = format!("Running with seed {seed}.");
        self.set_up(scenario, self.draft.variant.clone(), Goal::End, change)
    }

    fn include(&mut self, files: Vec<File>) -> Result<String, Refusal> {
        let sources = opening::without_links(opening::sources(files)?)?;
        let given = self.draft.manuscript.given();
        // More output may settle what was supposed for a paste, so all of it is read anew.
        if self.draft.scenario.is_pasted && !given.is_empty() {
            let all = [given, &sources].concat();
            let scenario = Scenario::load(all.clone())?;
            return self.replace(scenario, Manuscript::new(all), Goal::End, ADDED.into());
        }
        let more = Manuscript::new(sources.clone());
        let mut scenario = self.draft.scenario.clone();
        scenario.include(sources)?;
        let manuscript = self.draft.manuscript.joined(&more, &self.draft.scenario, &scenario);
        // A change to a running cluster is added to see what it does.
        let goal = if scenario.is_dump() { Goal::End } else { Goal::at(0) };
        self.replace(scenario, manuscript, goal, ADDED.into())
    }

    fn add_starter_nodes(&mut self) -> Result<String, Refusal> {
        let mut scenario = self.draft.scenario.clone();
        scenario.add_starter_nodes();
        let change = "Added a starter cluster.".into();
        self.set_up(scenario, self.draft.variant.clone(), Goal::End, change)
    }

    /// Where another telling of the story should stand: at this moment, or at its own end.
    pub fn same_place(&self) -> Goal {
        if self.run.now() >= self.run.story_end() { Goal::End } else { Goal::at(self.run.now()) }
    }

    pub fn go_to(&mut self, goal: Goal) {
        self.held_step = None;
        self.job = None;
        self.run.seek(goal);
        self.run.work();
    }

    pub fn go_to_step(&mut self, place: usize) {
        let times = self.run.schedule();
        if place >= times.len() - 1 {
            return self.go_to(Goal::End);
        }
        // The steps before it may take longer than the schedule supposes.
        self.go_to(Goal::At { moment: times[place] + PATIENCE, before_step: place });
        self.held_step = Some(place);
    }

    /// A cluster that cannot keep up makes the clock run slow; nothing is skipped.
    fn advance(&mut self, length: Millis) {
        if self.run.seeking().is_some() {
            self.run.work();
            return;
        }
        let moment = self.run.now().saturating_add(length.max(0));
        let mut next_step = self.run.present().played().len();
        if self.held_step.take().is_some() {
            // The user lets that one run.
            next_step += 1;
        }
        let before_step = if self.is_guided { next_step } else { NO_STEP };
        self.run.approach(Goal::At { moment, before_step });
        let present = self.run.present();
        let is_due = present.next_step_at() == Some(present.now());
        let is_next = present.played().len() == before_step;
        if is_due && is_next && before_step < present.script().steps.len() {
            self.held_step = Some(before_step);
        }
    }

    fn show_variant(&mut self, name: String, focus: &Focus) -> Result<(), Refusal> {
        // Compared variants share one clock.
        let is_comparing = focus.compare.is_some();
        let goal = if is_comparing { Goal::at(self.run.now()) } else { self.same_place() };
        self.adopt(Draft { variant: Some(name), ..self.draft.clone() }, None)?;
        // Which variant is shown is no change to the scenario.
        self.is_unsaved = false;
        self.go_to(goal);
        Ok(())
    }
}
