//! What the page shows, and the messages that it exchanges with the engine's worker.
//!
//! These are plain data. The page draws them and sends back what the user asks for; every rule and
//! every sentence about the cluster comes from the other side. A view holds only what is on screen,
//! so its size does not grow with the cluster.

/// Gives each type the derives that a message needs. With `Eq`, two `Rc`s of one value compare
/// equal without a look inside.
macro_rules! plain_data {
    ($($item:item)*) => {
        $(#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)] $item)*
    };
}

mod cluster;
mod document;
mod figure;
mod form;
mod frame;
pub mod layout;
mod lesson;
mod protocol;
mod symbol;

pub use cluster::*;
pub use document::*;
pub use figure::*;
pub use form::*;
pub use frame::*;
pub use lesson::*;
pub use protocol::*;
pub use symbol::*;

/// Simulated milliseconds since the scenario began.
pub type Millis = i64;

/// A moment as the page's clock shows it: `1:05`, `2:01:05`.
pub fn clock_text(at: Millis) -> String {
    let seconds = at / 1000;
    match seconds / 3600 {
        0 => format!("{}:{:02}", seconds / 60, seconds % 60),
        hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_gains_hours_only_when_it_needs_them() {
        assert_eq!(clock_text(0), "0:00");
        assert_eq!(clock_text(65_999), "1:05");
        assert_eq!(clock_text(7_265_000), "2:01:05");
    }

    #[test]
    fn subjects_survive_a_trip_through_an_address() {
        for subject in [
            Subject::node("a"),
            Subject::pod("shop", "web-1"),
            Subject::new("ClusterRole", "", "x:y"),
        ] {
            assert_eq!(Subject::from_path(&subject.path()), Some(subject));
        }
        assert_eq!(Subject::from_path("web-1"), None);
    }
}
