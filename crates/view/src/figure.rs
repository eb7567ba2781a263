//! The author's knobs, and the outcome in short.

use crate::{Cluster, Note};

/// A figure says no more than this under a node or under the tray.
const NOTES_IN_A_FIGURE: usize = 1;

plain_data! {
    pub struct Outcome {
        pub caption: Note,
        pub knobs: Vec<Knob>,
        pub ready_pods: usize,
        /// The names of their kinds, each once.
        pub findings: Vec<String>,
    }

    pub struct Knob {
        pub label: String,
        pub kind: KnobKind,
        /// What each position is called.
        pub positions: Vec<String>,
        /// `None` where the scenario has a value that the knob does not offer.
        pub position: Option<usize>,
        pub value: String,
    }

    #[derive(Copy)]
    pub enum KnobKind {
        Slider,
        Switch,
        Choice,
        Button,
    }
}

impl Cluster {
    /// With fewer words, since a figure's caption has them.
    pub fn for_a_figure(mut self, with_all_resources: bool) -> Cluster {
        self.demands.truncate(NOTES_IN_A_FIGURE);
        for node in self.groups.iter_mut().flat_map(|group| &mut group.nodes) {
            if !with_all_resources {
                node.meters.truncate(1);
            }
            node.notes.truncate(if node.verdict.is_some() { 0 } else { NOTES_IN_A_FIGURE });
            if let Some(verdict) = &mut node.verdict {
                verdict.reasons.clear();
            }
        }
        self
    }
}

impl Knob {
    /// A button has one position, whatever it is called.
    pub fn position_called(&self, name: &str) -> Option<usize> {
        match self.kind {
            KnobKind::Button => Some(0),
            _ => self.positions.iter().position(|position| position == name),
        }
    }
}
