//! The picture's signs, so that no state rests on colour alone.

use crate::{LidState, PodState, Tone};

plain_data! {
    #[derive(Copy)]
    pub enum Symbol {
        Barred,
        Check,
        Cross,
        Disk,
        Hourglass,
        Info,
        Label,
        Leaving,
        Lock,
        Port,
        Repel,
        Restart,
        Ring,
        Scale,
        Spread,
        Warning,
    }
}

impl Symbol {
    /// An SVG path of lines on a 16 by 16 grid.
    pub fn path(self) -> &'static str {
        match self {
            Self::Barred => "M8 2.2a5.8 5.8 0 1 0 0 11.6A5.8 5.8 0 0 0 8 2.2M4 12l8-8",
            Self::Check => "m3 8.5 3.3 3.3L13 4.5",
            Self::Cross => "m4 4 8 8m0-8-8 8",
            Self::Disk => "M3 4.5c0-3 10-3 10 0s-10 3-10 0v7c0 3 10 3 10 0v-7",
            Self::Hourglass => "M4.5 2.5h7v2L8 8l3.5 3.5v2h-7v-2L8 8 4.5 4.5z",
            Self::Info => "M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M8 7.5V11M8 5v.1",
            Self::Label => "M2.5 2.5h5l6 6-5 5-6-6zM5.5 5.5h.1",
            Self::Leaving => "M3 8h9M8.5 4.5 12 8l-3.5 3.5",
            Self::Lock => "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5",
            Self::Port => "M6 2v3M10 2v3M4 5h8v2.5a4 4 0 0 1-8 0zM8 11.5V14",
            Self::Repel => "M6.5 8h-5M4 5.5 1.5 8 4 10.5M9.5 8h5M12 5.5 14.5 8 12 10.5",
            Self::Restart => "M3 8a5 5 0 1 0 1.7-3.8M4 1.8v3h3",
            Self::Ring => "M8 4.2a3.8 3.8 0 1 0 0 7.6 3.8 3.8 0 0 0 0-7.6",
            Self::Scale => "M8 2.5v11M5 5.5l3-3 3 3M5 10.5l3 3 3-3",
            Self::Spread => "M3.5 13V6M8 13V3M12.5 13V8",
            Self::Warning => "M8 2 14.5 13.5h-13zM8 6.5v3.2M8 11.6v.1",
        }
    }
}

impl Tone {
    pub fn of(is_good: bool) -> Tone {
        if is_good { Tone::Good } else { Tone::Bad }
    }

    pub fn symbol(self) -> Symbol {
        match self {
            Tone::Plain => Symbol::Ring,
            Tone::Good => Symbol::Check,
            Tone::Info => Symbol::Info,
            Tone::Warning => Symbol::Warning,
            Tone::Bad => Symbol::Cross,
        }
    }
}

impl PodState {
    /// A running pod is solid, and needs none.
    pub fn symbol(self) -> Option<Symbol> {
        Some(match self {
            PodState::Running => return None,
            PodState::Starting => Symbol::Ring,
            PodState::Crashing => Symbol::Restart,
            PodState::Pending => Symbol::Hourglass,
            PodState::Terminating => Symbol::Leaving,
            PodState::Succeeded => Symbol::Check,
            PodState::Failed | PodState::Absent => Symbol::Cross,
        })
    }
}

impl LidState {
    pub fn symbol(self) -> Symbol {
        match self {
            LidState::Shut => Symbol::Barred,
            LidState::Ajar => Symbol::Warning,
            LidState::Open => Symbol::Check,
        }
    }
}
