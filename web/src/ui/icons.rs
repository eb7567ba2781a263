//! Line icons on a 16 by 16 grid.

use podyard_view::{Symbol, Tone};
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Back,
    Check,
    Close,
    Down,
    Edit,
    Forward,
    Hourglass,
    Info,
    More,
    Out,
    Pause,
    Play,
    Plus,
    Redo,
    Ring,
    Start,
    End,
    Undo,
    Up,
    Warning,
}

impl Icon {
    pub fn html(self) -> Html {
        let path = match self {
            Self::Back => "M10 3.5 5.5 8l4.5 4.5",
            Self::Check => Symbol::Check.path(),
            Self::Close => Symbol::Cross.path(),
            Self::Down => "m4 6 4 4 4-4",
            Self::Edit => "m3 13 .7-3L11 2.7 13.3 5 6 12.3z",
            Self::Forward => "M6 3.5 10.5 8 6 12.5",
            Self::Hourglass => Symbol::Hourglass.path(),
            Self::Info => Symbol::Info.path(),
            Self::More => "M3 7.5v1M8 7.5v1M13 7.5v1",
            Self::Out => "M9 3h4v4M13 3 7.5 8.5M6.5 4H3v9h9V9.5",
            Self::Pause => "M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z",
            Self::Play => "M5 3.2v9.6L12.8 8z",
            Self::Plus => "M8 3v10M3 8h10",
            Self::Redo => "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
            Self::Ring => Symbol::Ring.path(),
            Self::Start => "M4 3.5v9M12 3.5 7.5 8l4.5 4.5",
            Self::End => "M12 3.5v9M4 3.5 8.5 8 4 12.5",
            Self::Undo => "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
            Self::Up => "m4 10 4-4 4 4",
            Self::Warning => Symbol::Warning.path(),
        };
        let is_filled = matches!(self, Self::Pause | Self::Play);
        let class = if is_filled { "glyph filled" } else { "glyph" };
        glyph(class, path)
    }

    /// A tone's shape, so that it never rests on colour alone.
    pub fn of(tone: Tone) -> Self {
        match tone {
            Tone::Plain => Self::Ring,
            Tone::Good => Self::Check,
            Tone::Info => Self::Info,
            Tone::Warning => Self::Warning,
            Tone::Bad => Self::Close,
        }
    }
}

pub fn symbol(symbol: Symbol) -> Html {
    glyph("glyph", symbol.path())
}

fn glyph(class: &'static str, path: &'static str) -> Html {
    html! { <svg {class} viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
}
