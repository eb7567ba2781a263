//! Opening a scenario, and coming back to the place where it was left.

use std::rc::Rc;

use podyard_view::{Millis, Moment, Opened, Problem, Request, Source, Subject};

use super::{Beginning, Chore, Dialog, Effect, SETTLING, SPEEDS, State, Target, YamlPane};
use crate::address::{self, Address};
use crate::drafts::Kept;
use crate::place::Place;

/// A story opens at the slowest speed that tells it in about this long.
const STORY_LENGTH: Millis = 30_000;
/// For a story that no speed tells so soon.
const SPEED_OF_LONG_STORIES: u32 = 60;

/// A request to open something, with what the page needs once it is answered.
#[derive(Clone)]
pub struct Opening {
    pub source: Source,
    pub variant: Option<String>,
    pub release: Option<String>,
    pub at: Option<Moment>,
    pub draft: Option<Kept>,
    /// Where it was left. This comes before `variant` and `at`.
    pub place: Option<Place>,
    /// What the address asks to select.
    pub selection: Option<Subject>,
}

impl Opening {
    pub fn of(source: Source) -> Opening {
        Opening {
            source,
            variant: None,
            release: None,
            at: None,
            draft: None,
            place: None,
            selection: None,
        }
    }
}

impl State {
    pub(super) fn open(&mut self, mut opening: Opening) {
        // Other dialogs are about the scenario that is being left.
        self.dialog.take_if(|dialog| !matches!(dialog, Dialog::Import(_)));
        if let Some(place) = &opening.place {
            opening.variant = place.variant.clone();
            opening.at = Some(Moment::At(place.at));
        }
        self.requests.push(Request::Open {
            source: opening.source.clone(),
            variant: opening.variant.clone(),
            at: opening.at,
            release: opening.release.clone(),
        });
        self.openings.push_back(opening);
    }

    /// `place` is where this tab was before a reload.
    pub(super) fn open_address(&mut self, address: Address, place: Option<Box<Place>>) {
        let Address { source, variant, release, at, selection, embed } = address;
        self.embed = embed.map(Rc::new);
        let is_first = self.shown.is_none();
        let source = match source {
            Some(source) => source,
            None if self.embed.is_some() || at.is_some() || release.is_some() => Source::Welcome,
            None if is_first => return self.order(Effect::Keep(Chore::OpenLastWork)),
            None => return,
        };
        let mut opening = Opening { variant, release, at, selection, ..Opening::of(source) };
        if is_first && self.embed.is_none() {
            opening.place = place.map(|place| *place);
        }
        self.open(opening);
    }

    pub(super) fn opened(&mut self, request: &Request, opened: Opened) {
        // The next lesson opens without one.
        let mut opening = None;
        if let Request::Open { .. } = request {
            opening = self.openings.pop_front();
        }
        if std::mem::take(&mut self.is_recovering) {
            if self.has_unapplied_yaml() {
                self.keep_yaml();
            }
            self.look();
            return;
        }
        let is_first = self.restore.is_none();
        if !is_first {
            self.alert = None;
        }
        if opened.is_pasted && opened.focus.selection.is_none() && self.embed.is_none() {
            self.order(Effect::Focus(Target::Findings));
        }
        self.leave_scenario();
        self.begin_scenario(opened, opening.as_ref());
        if self.embed.is_none() {
            self.take_up_work(opening.clone(), is_first);
        }
        if let Some(opening) = opening {
            if let Source::Files(_) = opening.source {
                self.dialog = None;
                self.import_text.clear();
            }
            self.restore = Some(opening.source);
        }
        self.refresh_yaml();
    }

    fn leave_scenario(&mut self) {
        self.requests.withdraw_yaml();
        self.forms.leave_scenario();
        self.fixes = None;
        self.toast = None;
        self.yaml = None;
        self.old_unapplied = None;
    }

    fn begin_scenario(&mut self, opened: Opened, opening: Option<&Opening>) {
        self.scenarios_opened += 1;
        self.focus = opened.focus;
        self.recall_hints();
        self.presenting = None;
        self.playing = !opened.paused;
        if let Some(opening) = opening {
            self.playing &= opening.at.is_none();
            if opening.selection.is_some() {
                self.focus.selection = opening.selection.clone();
            }
        }
        if let Some(embed) = &self.embed {
            self.playing &= embed.autoplay;
            self.focus.panel = embed.panels.first().copied();
        }
        let length = self.shown.as_ref().map_or(0, |shown| shown.timeline.story_end);
        let is_fast_enough = |speed: &u32| length <= STORY_LENGTH * Millis::from(*speed);
        self.speed = SPEEDS.into_iter().find(is_fast_enough).unwrap_or(SPEED_OF_LONG_STORIES);
        self.look();
    }

    /// Brings back what was kept of the scenario, and has it kept from here on.
    fn take_up_work(&mut self, opening: Option<Opening>, is_first: bool) {
        // At first the address is already right, or is a broken link that the user may want to
        // mend.
        let query = if is_first { None } else { query_for(opening.as_ref()) };
        let mut beginning = Beginning { source: None, draft: None, query };
        if let Some(opening) = opening {
            if let Some(place) = opening.place {
                self.return_to(place);
            }
            if let Some(kept) = &opening.draft {
                self.yaml = kept.draft.unapplied.clone().map(YamlPane::from).map(Rc::new);
                // The worker learns of unapplied YAML, and blanks the Secrets of a draft of 0.1.0.
                self.keep_yaml();
            }
            beginning.source = Some(opening.source);
            beginning.draft = opening.draft;
        }
        self.order(Effect::Keep(Chore::Begin(Box::new(beginning))));
    }

    fn return_to(&mut self, place: Place) {
        self.focus = place.focus;
        self.speed = place.speed;
        self.playing = place.playing;
        self.is_panel_tall = place.is_panel_tall;
        self.shows_yaml = place.shows_yaml;
        self.requests.push(Request::Guide(place.guided));
    }

    /// `None` while the clock is on its way somewhere, and in an embed.
    pub fn place(&self) -> Option<Place> {
        let shown = self.shown.as_ref()?;
        if self.embed.is_some() || shown.timeline.seeking.is_some() {
            return None;
        }
        let mut at = self.scrubbing.unwrap_or(shown.timeline.now);
        if self.requests.unanswered().any(|request| *request == Request::Advance(SETTLING)) {
            at += SETTLING;
        } else if shown.timeline.paused_before_step.is_some() {
            // At its very moment the step would have run.
            at = (at - 1).max(0);
        }
        Some(Place {
            at,
            variant: shown.story.variant.clone(),
            focus: self.focus.clone(),
            speed: self.speed,
            playing: self.playing,
            guided: shown.story.guided,
            is_panel_tall: self.is_panel_tall,
            shows_yaml: self.shows_yaml,
        })
    }

    /// With nothing on screen, the page falls back on the last work, and from there on the welcome.
    pub(super) fn refuse_opening(&mut self, problem: Problem) {
        let Some(refused) = self.openings.pop_front() else { return };
        if let Source::Files(_) = refused.source {
            self.refuse_import(problem);
        } else {
            self.alert = Some(problem.message);
        }
        if self.embed.is_some() || self.shown.is_some() {
            return;
        }
        if refused.draft.is_some() {
            self.open(Opening::of(Source::Welcome));
        } else if refused.source != Source::Welcome {
            self.order(Effect::Keep(Chore::OpenLastWork));
        }
    }

    pub(super) fn recover(&mut self, cause: &str) {
        self.playing = false;
        self.busy = None;
        self.dialog = None;
        if self.is_recovering {
            let alert = format!("The engine could not start again ({cause}). Reload the page.");
            self.alert = Some(alert);
            return;
        }
        self.is_recovering = true;
        self.alert = Some(format!(
            "The engine crashed and was restarted; your scenario is intact. ({cause})"
        ));
        self.order(Effect::RestartEngine);
        self.requests = Default::default();
        self.openings.clear();
        let source = self.restore.clone().unwrap_or(Source::Welcome);
        let at = Some(Moment::At(self.now()));
        self.open(Opening { variant: self.variant(), at, ..Opening::of(source) });
        self.requests.push(Request::Examples);
    }
}

/// The address's options for what has opened. `None` for a link, which is its address already.
fn query_for(opening: Option<&Opening>) -> Option<String> {
    match opening {
        Some(Opening { source: Source::Link(_), .. }) => None,
        Some(Opening { source: Source::Example(name), variant, .. }) => {
            Some(address::query(&[("example", Some(name.clone())), ("variant", variant.clone())]))
        }
        _ => Some(String::new()),
    }
}
