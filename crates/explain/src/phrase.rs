//! Words that mention objects, so that the page can link to them.

use std::fmt;

use podyard_model::{Key, Kind, Ref};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase(pub Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    /// It stands for the object's name.
    Object(Ref),
}

impl Phrase {
    pub(crate) fn new(text: impl Into<String>) -> Phrase {
        Phrase::default().text(text)
    }

    pub(crate) fn text(mut self, text: impl Into<String>) -> Phrase {
        self.0.push(Piece::Text(text.into()));
        self
    }

    pub(crate) fn object(mut self, id: Ref) -> Phrase {
        self.0.push(Piece::Object(id));
        self
    }

    pub(crate) fn then(mut self, other: Phrase) -> Phrase {
        self.0.extend(other.0);
        self
    }

    pub(crate) fn objects(&self) -> Vec<Ref> {
        let objects = self.0.iter().filter_map(|piece| match piece {
            Piece::Object(id) => Some(id.clone()),
            Piece::Text(_) => None,
        });
        objects.collect()
    }

    pub(crate) fn node(self, name: &str) -> Phrase {
        self.object(Ref::node(name))
    }

    pub(crate) fn pod(self, key: &Key) -> Phrase {
        self.object(Ref { kind: Kind::Pod, key: key.clone() })
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Text(text) => f.write_str(text),
            Piece::Object(id) => f.write_str(&id.key.name),
        })
    }
}
