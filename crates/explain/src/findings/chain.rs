//! A finding's causes: in words for people, and as values for the minimiser.

use podyard_engine::World;
use podyard_model::{Millis, Ref};

use super::AnyRoot;
use crate::Phrase;
use crate::provenance::Note;

/// One link in a finding's chain of causes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    pub text: String,
    pub objects: Vec<Ref>,
    pub at: Option<Millis>,
}

impl Cause {
    pub(super) fn about(&mut self, objects: impl IntoIterator<Item = Ref>) -> &mut Cause {
        self.objects.extend(objects);
        self
    }

    /// A dump's past has no moment in the simulation, so that is left out.
    pub(super) fn at(&mut self, moment: Millis) {
        if moment >= 0 {
            self.at = Some(moment);
        }
    }
}

/// The causes without their numbers: two findings with equal roots are the same trouble.
#[derive(Clone, Debug, Default)]
pub struct Roots(Vec<AnyRoot>);

impl Roots {
    pub fn are_within(&self, others: &Roots) -> bool {
        self.0.iter().all(|root| others.0.contains(root))
    }
}

/// In any order.
impl PartialEq for Roots {
    fn eq(&self, other: &Roots) -> bool {
        self.are_within(other) && other.are_within(self)
    }
}

#[derive(Default)]
pub(crate) struct Chain {
    pub causes: Vec<Cause>,
    pub roots: Roots,
}

impl Chain {
    /// Adds a cause, to which the caller may add its objects and its moment.
    pub(super) fn say(&mut self, text: impl Into<String>) -> &mut Cause {
        let place = self.causes.len();
        self.causes.push(Cause { text: text.into(), objects: Vec::new(), at: None });
        &mut self.causes[place]
    }

    pub(super) fn say_phrase(&mut self, world: &World, phrase: &Phrase) {
        let objects = phrase.objects().into_iter().filter(|id| world.exists(id));
        self.say(phrase.to_string()).about(objects);
    }

    /// Adds the notes that it has not got yet.
    pub(super) fn tell(&mut self, world: &World, notes: impl IntoIterator<Item = Note>) {
        for Note { text, objects } in notes {
            if self.causes.iter().all(|cause| cause.text != text) {
                self.say(text).about(objects.into_iter().filter(|id| world.exists(id)));
            }
        }
    }

    /// Notes what a smaller scenario must keep in order to show the same trouble.
    pub(super) fn blame(&mut self, root: impl Into<AnyRoot>) {
        self.roots.0.push(root.into());
    }
}
