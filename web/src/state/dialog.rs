//! The modal dialogs: Import, Share and long jobs.

use std::rc::Rc;

use podyard_view::{Bundle, Document, File, Problem, Request, Share, Source};

use super::{Effect, HandInDialog, Opening, State};
use crate::address;

pub enum Dialog {
    Import(Rc<Import>),
    Share(ShareDialog),
    /// Closing the dialog abandons it.
    Job(Job),
    Odds(Document),
    /// The questions, or a verdict.
    WhatIf(Document),
    HandIn(HandInDialog),
    /// With the result of its checks, once it has one.
    NewCourse(Option<Bundle>),
}

#[derive(Clone, PartialEq, Eq)]
pub struct Import {
    pub text: String,
    /// To the open scenario, rather than in its place.
    pub add: bool,
    pub problem: Option<Problem>,
}

#[derive(Clone, PartialEq)]
pub struct ShareDialog {
    pub options: ShareOptions,
    /// Absent while the engine packs it.
    pub share: Option<Rc<Share>>,
}

#[derive(Clone, Default, PartialEq)]
pub struct ShareOptions {
    pub base: String,
    pub at_this_moment: bool,
    pub anonymise: bool,
}

pub struct Job {
    pub request: Request,
    pub percent: u8,
    pub text: String,
}

impl State {
    pub(super) fn show_import(&mut self, text: String, add: bool) {
        self.import_text = text.clone();
        self.dialog = Some(Dialog::Import(Rc::new(Import { text, add, problem: None })));
    }

    pub(super) fn load(&mut self, files: Vec<File>) {
        let kilobytes = files.iter().map(|file| file.bytes.len()).sum::<usize>().div_ceil(1000);
        self.busy = Some(if kilobytes < 2000 {
            format!("Loading {kilobytes} kB…")
        } else {
            format!("Loading {} MB…", kilobytes / 1000)
        });
        match &self.dialog {
            Some(Dialog::Import(import)) if import.add => self.ask(Request::Include(files)),
            _ => self.open(Opening::of(Source::Files(files))),
        }
    }

    pub(super) fn refuse_import(&mut self, problem: Problem) {
        self.busy = None;
        match &mut self.dialog {
            Some(Dialog::Import(import)) => Rc::make_mut(import).problem = Some(problem),
            _ => self.alert = Some(problem.message),
        }
    }

    pub(super) fn show_share(&mut self, options: ShareOptions) {
        self.order(Effect::RememberPublicBase(options.base.clone()));
        let share = match self.dialog.take() {
            Some(Dialog::Share(open)) if open.options.anonymise == options.anonymise => open.share,
            _ => None,
        };
        if share.is_none() {
            self.requests.push(Request::Share { anonymise: options.anonymise });
        }
        self.dialog = Some(Dialog::Share(ShareDialog { options, share }));
    }

    pub(super) fn receive_share(&mut self, request: &Request, share: Share) {
        if let Some(embed) = &mut self.embed {
            let query = address::query(&[("variant", share.variant)]);
            let embed = Rc::make_mut(embed);
            embed.full_address = format!("{}{query}#{}", embed.base, share.fragment);
        } else if let Some(Dialog::Share(dialog)) = &mut self.dialog
            && *request == (Request::Share { anonymise: dialog.options.anonymise })
        {
            dialog.share = Some(Rc::new(share));
        } else if let Some(Dialog::HandIn(dialog)) = &mut self.dialog
            && matches!(request, Request::HandIn(asked) if asked.learner == dialog.learner)
        {
            dialog.share = Some(Rc::new(share));
        }
    }

    /// A job goes on for as long as its dialog is open.
    pub(super) fn receive_progress(&mut self, progress: Job) {
        if let Some(Dialog::Job(job)) = &mut self.dialog
            && job.request == progress.request
        {
            self.requests.push(progress.request.clone());
            *job = progress;
        }
    }
}
