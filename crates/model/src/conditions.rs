//! The conditions in an object's status.

use crate::Json;

impl Json {
    /// Of a `status`: its condition of this type.
    pub fn condition(&self, kind: &str) -> Option<&Json> {
        self["conditions"].items().iter().find(|condition| condition["type"].text() == kind)
    }
}
