//! Saves the user's work and their place in it, and finds both again.

use podyard_view::{Material, Millis, Moment, Request, Saved, Source};

use crate::address::{self, Address};
use crate::drafts::{self, Drafts, Kept};
use crate::place::{self, Place};
use crate::shelf::Shelf;
use crate::state::{Action, Beginning, Chore, Opening, Origin, State, Syllabus};

/// A history entry has a draft's id, or one of these before an id of its own.
const VISIT: &str = "visit-";
const VISIT_TO_STARTER: &str = "starter-";
const VISIT_TO_WELCOME: &str = "welcome-";

#[derive(Default)]
pub struct Keeper {
    drafts: Drafts,
    /// The open draft only says which lesson is open.
    is_draft_untouched: bool,
    /// What the history entry calls the open scenario.
    bookmark: String,
    /// As it was last stored.
    place: Option<Place>,
}

impl Keeper {
    pub fn load(&mut self, state: &mut State) {
        self.drafts = Drafts::load();
        self.drafts_changed(state);
    }

    pub fn perform(&mut self, chore: Chore, state: &mut State) {
        match chore {
            Chore::ReadAddress if self.has_gone_to_other_work() => {
                self.perform(Chore::OpenLastWork, state);
            }
            Chore::ReadAddress => {
                let address = Box::new(Address::read());
                let place = place_of_this_tab().map(Box::new);
                state.reduce(Action::AddressRead { address, place });
            }
            Chore::OpenLastWork => state.reduce(Action::Open(Box::new(self.last_work()))),
            Chore::OpenDraft(id) => {
                if let Some(opening) = self.opening_of_draft(id, None) {
                    state.reduce(Action::Open(Box::new(opening)));
                }
            }
            Chore::RemoveDraft(id) => {
                self.drafts.remove(&id);
                self.drafts_changed(state);
            }
            Chore::PutBackDraft(id) => {
                self.drafts.put_back(&id);
                self.drafts_changed(state);
            }
            Chore::Bundle(Syllabus { title, parts }) => {
                let materials =
                    parts.into_iter().filter_map(|it| self.material(it.origin)).collect();
                let title = if title.trim().is_empty() { "Course".into() } else { title };
                state.reduce(Action::Ask(Request::Bundle { title, materials }));
            }
            Chore::Begin(beginning) => self.begin(*beginning, state),
            Chore::Save { saved, at, is_untouched } => {
                if !self.drafts.is_open_as(&saved) {
                    self.is_draft_untouched = is_untouched;
                    self.save(saved, at, state);
                }
            }
        }
    }

    fn material(&self, origin: Origin) -> Option<Material> {
        match origin {
            Origin::Draft(id) => Some(Material::Text(self.drafts.read(&id)?.text)),
            Origin::BuiltIn(name) => Some(Material::BuiltIn(name)),
        }
    }

    pub fn changed_elsewhere(&mut self, id: &str, state: &mut State) {
        self.drafts.changed_elsewhere(id);
        self.drafts_changed(state);
    }

    /// Whether Back or Forward has led to work that has no address of its own, such as a draft.
    fn has_gone_to_other_work(&self) -> bool {
        let is_other = address::bookmark().is_some_and(|entry| entry != self.bookmark);
        is_other && !self.bookmark.is_empty() && Address::read().source.is_none()
    }

    /// What this tab had open, or else the newest draft, or else the welcome.
    fn last_work(&self) -> Opening {
        let bookmark = address::bookmark().unwrap_or_default();
        let place = place_of_this_tab();
        if bookmark.starts_with(VISIT_TO_STARTER) {
            return Opening { place, ..Opening::of(Source::Starter) };
        }
        if bookmark.starts_with(VISIT_TO_WELCOME) {
            return Opening { place, ..Opening::of(Source::Welcome) };
        }
        if let Some(opening) = self.opening_of_draft(bookmark, place) {
            return opening;
        }
        let newest = self.drafts.list().into_iter().next();
        let opening = newest.and_then(|entry| self.opening_of_draft(entry.id, None));
        opening.unwrap_or(Opening::of(Source::Welcome))
    }

    fn opening_of_draft(&self, id: String, place: Option<Place>) -> Option<Opening> {
        let draft = self.drafts.read(&id)?;
        Some(Opening {
            source: Source::Text(draft.text.clone()),
            variant: draft.variant.clone(),
            release: None,
            at: (draft.at > 0).then_some(Moment::At(draft.at)),
            place: place.or_else(|| place::read(&id, Shelf::Lasting)),
            draft: Some(Kept { id, draft }),
            selection: None,
        })
    }

    fn begin(&mut self, Beginning { source, draft, query }: Beginning, state: &mut State) {
        // Leafing through lessons leaves one draft, not one for each.
        if source.is_some() || !self.is_draft_untouched {
            self.drafts.set_open(draft);
        }
        self.is_draft_untouched = false;
        let visit = match source {
            Some(Source::Starter) => VISIT_TO_STARTER,
            Some(Source::Welcome) => VISIT_TO_WELCOME,
            _ => VISIT,
        };
        self.bookmark = match self.drafts.open_id() {
            Some(id) => id.into(),
            None => format!("{visit}{}", drafts::new_id()),
        };
        self.place = None;
        address::replace(query.as_deref(), &self.bookmark);
        if let Some(text) = drafts::take_old_unapplied() {
            state.reduce(Action::OldYamlFound(text));
        }
    }

    fn save(&mut self, saved: Saved, at: Millis, state: &mut State) {
        self.drafts.write(saved, at);
        self.drafts_changed(state);
        // The address may still be a broken link, behind which the last draft was opened.
        if Address::read().source.is_some() {
            address::replace(Some(""), &self.bookmark);
        }
    }

    fn drafts_changed(&mut self, state: &mut State) {
        let drafts = self.drafts.list();
        state.reduce(Action::DraftsListed { drafts, unstored: self.drafts.unstored() });
        if let Some(id) = self.drafts.open_id()
            && id != self.bookmark
        {
            self.bookmark = id.into();
            self.place = None;
            address::replace(Some(""), id);
        }
    }

    pub fn keep_place(&mut self, state: &State) {
        let Some(place) = state.place() else { return };
        if self.place.as_ref() == Some(&place) {
            return;
        }
        place::write(&self.bookmark, &place, Shelf::OfThisTab);
        if self.drafts.is_kept(&self.bookmark) {
            place::write(&self.bookmark, &place, Shelf::Lasting);
        }
        self.place = Some(place);
    }
}

fn place_of_this_tab() -> Option<Place> {
    place::read(&address::bookmark()?, Shelf::OfThisTab)
}
