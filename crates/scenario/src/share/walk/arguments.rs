//! A container's `command` and `args`, of which the simulation reads only the flags of the
//! descheduler and of the Cluster Autoscaler.

use podyard_model::autoscaling;
use podyard_model::pod::command_line::is_variable;
use podyard_model::pod::descheduler::{Flag, FlagWord};

use super::{Private, Walk};

impl Walk<'_> {
    /// One item of the list. `previous` is the item before it, which may end in a flag.
    pub(super) fn argument(&mut self, previous: &str, text: &str) -> String {
        let mut before = previous.split_whitespace().next_back().unwrap_or("");
        let mut kept = Vec::new();
        let mut has_private_words = false;
        for word in text.split_whitespace() {
            if awaits_interval(before) {
                kept.push(self.flag_value(Flag::Interval, word));
            } else if let Some(flag) = FlagWord::of(word) {
                kept.push(self.flag(flag));
            } else if let Some(flag) = self.autoscaler_word(before, word) {
                kept.push(flag);
            } else if !has_private_words {
                has_private_words = true;
                kept.push(self.hide_text(Private::Argument, text));
            }
            before = word;
        }
        if kept.is_empty() { self.hide_text(Private::Argument, text) } else { kept.join(" ") }
    }

    /// One of the Cluster Autoscaler's flags, or the value that follows one.
    fn autoscaler_word(&mut self, before: &str, word: &str) -> Option<String> {
        if !word.starts_with("--")
            && let Some(flag) = autoscaling::Flag::named(before)
        {
            return Some(self.autoscaler_value(flag, word));
        }
        let (name, value) =
            word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let flag = autoscaling::Flag::named(name)?;
        Some(
            value.map_or(name.into(), |value| {
                format!("{name}={}", self.autoscaler_value(flag, value))
            }),
        )
    }

    fn autoscaler_value(&mut self, flag: autoscaling::Flag, value: &str) -> String {
        if flag == autoscaling::Flag::BalancingIgnores {
            self.key(value)
        } else if flag.reads(value) {
            value.into()
        } else {
            self.hide_text(Private::Argument, value)
        }
    }

    fn flag(&mut self, FlagWord { flag, name, value }: FlagWord) -> String {
        match value {
            Some(value) => format!("{name}={}", self.flag_value(flag, value)),
            None => name.into(),
        }
    }

    fn flag_value(&mut self, flag: Flag, value: &str) -> String {
        if flag.reads(value) {
            value.into()
        } else if is_variable(value) {
            "$VARIABLE".into()
        } else {
            self.hide_text(Private::Argument, value)
        }
    }
}

fn awaits_interval(word: &str) -> bool {
    FlagWord::of(word).is_some_and(|word| word.flag == Flag::Interval && word.value.is_none())
}
