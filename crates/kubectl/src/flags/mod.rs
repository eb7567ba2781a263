//! How a command declares its flags. [`Args`] reads them the way kubectl does.

mod args;

pub use args::{Args, Slot};
use podyard_model::clock::parse_duration;
use podyard_model::text::parse_bool;

use crate::meaning::Meaning;

const MOST_ITEMS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Switch,
    Text,
    /// Text that is given only after `=`.
    OptionalText,
    Integer,
    Duration,
    /// A real flag that Podyard cannot honour.
    Unsupported,
}

#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub long: &'static str,
    pub short: Option<char>,
    pub value: Value,
    /// What its text is to sharing.
    pub meaning: Meaning,
    /// Whether a script for a real cluster keeps it.
    pub is_exported: bool,
    has_item_limit: bool,
}

impl Flag {
    const fn new(long: &'static str, value: Value) -> Flag {
        Flag {
            long,
            short: None,
            value,
            meaning: Meaning::Private,
            is_exported: true,
            has_item_limit: false,
        }
    }

    pub const fn switch(long: &'static str) -> Flag {
        Flag::new(long, Value::Switch)
    }

    /// Its text stays out of links unless [`Flag::means`] says what it is.
    pub const fn text(long: &'static str) -> Flag {
        Flag::new(long, Value::Text)
    }

    pub const fn optional_text(long: &'static str) -> Flag {
        Flag::new(long, Value::OptionalText)
    }

    pub const fn integer(long: &'static str) -> Flag {
        Flag::new(long, Value::Integer)
    }

    pub const fn duration(long: &'static str) -> Flag {
        Flag::new(long, Value::Duration)
    }

    pub const fn unsupported(long: &'static str) -> Flag {
        Flag::new(long, Value::Unsupported)
    }

    pub const fn short(self, letter: char) -> Flag {
        Flag { short: Some(letter), ..self }
    }

    pub const fn means(self, meaning: Meaning) -> Flag {
        Flag { meaning, ..self }
    }

    pub const fn not_exported(self) -> Flag {
        Flag { is_exported: false, ..self }
    }

    /// For a list of which each item is work for every object listed.
    pub const fn with_item_limit(self) -> Flag {
        Flag { has_item_limit: true, ..self }
    }

    fn is_spelt(&self, word: &str) -> bool {
        if let Some(long) = word.strip_prefix("--") {
            return long == self.long;
        }
        self.short.is_some_and(|letter| word.chars().eq(['-', letter]))
    }

    fn check(&self, text: &str) -> Result<(), String> {
        let complaint = match self.value {
            Value::Unsupported => return Err(format!("Podyard does not support --{}", self.long)),
            Value::Switch if parse_bool(text).is_none() => {
                format!("strconv.ParseBool: parsing {text:?}: invalid syntax")
            }
            Value::Integer if text.parse::<i64>().is_err() => {
                format!("strconv.ParseInt: parsing {text:?}: invalid syntax")
            }
            Value::Duration if parse_duration(text.trim_start_matches('-')).is_none() => {
                let fault = if text.parse::<f64>().is_ok() { "missing unit in" } else { "invalid" };
                format!("time: {fault} duration {text:?}")
            }
            Value::Text if self.has_item_limit && text.matches(',').count() >= MOST_ITEMS => {
                format!("it passes the limit of {MOST_ITEMS} items")
            }
            _ => return Ok(()),
        };
        let short = self.short.map(|letter| format!("-{letter}, ")).unwrap_or_default();
        Err(format!("invalid argument {text:?} for \"{short}--{}\" flag: {complaint}", self.long))
    }
}

/// The flags that a user may give, as `--name`.
pub fn spellings(flags: &[&Flag]) -> Vec<String> {
    let supported = flags.iter().filter(|flag| flag.value != Value::Unsupported);
    supported.map(|flag| format!("--{}", flag.long)).collect()
}

/// Whether `word` is one of these flags and takes the next word as its value.
pub fn takes_next(flags: &[&Flag], word: &str) -> bool {
    let flag = flags.iter().find(|flag| flag.is_spelt(word));
    flag.is_some_and(|flag| !matches!(flag.value, Value::Switch | Value::OptionalText))
}
