//! A command's words, read against its flags.

use podyard_model::clock::parse_duration;
use podyard_model::text::parse_bool;
use podyard_model::{Millis, SortedSet};

use super::{Flag, Value};

#[derive(Clone, Debug, Default)]
pub struct Args {
    /// The operands.
    pub words: Vec<String>,
    /// What follows `--`.
    pub rest: Vec<String>,
    /// The flags in the order in which they were given.
    pub given: Vec<Given>,
    /// Where each piece of free text stood. Switches, numbers and durations are not among them.
    pub texts: Vec<Text>,
}

#[derive(Clone, Debug)]
pub struct Given {
    pub flag: &'static Flag,
    pub value: String,
}

/// The end of one of the parsed words, or all of it.
#[derive(Clone, Copy, Debug)]
pub struct Text {
    pub slot: Slot,
    /// The word's index.
    pub word: usize,
    /// The byte at which the text starts: 2 in `-nshop`.
    pub start: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Slot {
    /// The index in [`Args::words`].
    Operand(usize),
    AfterDashes,
    Flag(&'static Flag),
}

impl Args {
    pub fn parse(flags: &[&'static Flag], words: &[String]) -> Result<Args, String> {
        let mut parser = Parser { flags, words, taken: 0, args: Args::default() };
        while let Some(word) = parser.next_word() {
            if word == "--" {
                parser.take_rest();
            } else if let Some(long) = word.strip_prefix("--") {
                parser.take_long(long)?;
            } else if word.len() > 1 && word.starts_with('-') {
                parser.take_shorts(&word[1..])?;
            } else {
                parser.note_text(Slot::Operand(parser.args.words.len()), word);
                parser.args.words.push(word.into());
            }
        }
        Ok(parser.args)
    }

    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        let named = self.given.iter().filter(move |given| given.flag.long == name);
        named.map(|given| given.value.as_str())
    }

    /// The values of a flag that may be repeated or hold commas, each once.
    pub fn list(&self, name: &str) -> Vec<&str> {
        let mut seen = SortedSet::new();
        let items = self.all(name).flat_map(|value| value.split(','));
        items.filter(|item| !item.is_empty() && seen.insert(*item)).collect()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).last()
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn text(&self, name: &str) -> &str {
        self.get(name).unwrap_or("")
    }

    pub fn switch(&self, name: &str) -> Option<bool> {
        self.get(name).and_then(parse_bool)
    }

    pub fn on(&self, name: &str) -> bool {
        self.switch(name) == Some(true)
    }

    /// For a switch that is on unless it is given as false.
    pub fn off(&self, name: &str) -> bool {
        self.switch(name) == Some(false)
    }

    pub fn int(&self, name: &str) -> Option<i64> {
        self.get(name)?.parse().ok()
    }

    /// `None` if it is absent or negative, which is how kubectl writes "not set".
    pub fn count(&self, name: &str) -> Option<i64> {
        self.int(name).filter(|count| *count >= 0)
    }

    /// `None` if it is absent or negative.
    pub fn duration(&self, name: &str) -> Option<Millis> {
        parse_duration(self.get(name)?)
    }

    /// The first operand, or `""`.
    pub fn first_word(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }
}

struct Parser<'a> {
    flags: &'a [&'static Flag],
    words: &'a [String],
    taken: usize,
    args: Args,
}

impl<'a> Parser<'a> {
    fn next_word(&mut self) -> Option<&'a str> {
        let word = self.words.get(self.taken)?;
        self.taken += 1;
        Some(word)
    }

    /// Notes the place of `text`, with which the last word ends.
    fn note_text(&mut self, slot: Slot, text: &str) {
        let word = self.taken - 1;
        self.args.texts.push(Text { slot, word, start: self.words[word].len() - text.len() });
    }

    fn take_rest(&mut self) {
        while let Some(word) = self.next_word() {
            self.note_text(Slot::AfterDashes, word);
            self.args.rest.push(word.into());
        }
    }

    /// Reads `name` or `name=value`.
    fn take_long(&mut self, text: &'a str) -> Result<(), String> {
        let (name, attached) = match text.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (text, None),
        };
        let Some(flag) = self.flags.iter().find(|flag| flag.long == name) else {
            return Err(format!("unknown flag: --{name}"));
        };
        self.take_value(flag, attached, &|| format!("--{name}"))
    }

    /// Reads `Aowide`: switches, then at most one flag with a value.
    fn take_shorts(&mut self, mut letters: &'a str) -> Result<(), String> {
        while let Some(letter) = letters.chars().next() {
            // Made only for an error, since a copy for each letter is quadratic work.
            let spelling = move || format!("'{letter}' in -{letters}");
            let Some(flag) = self.flags.iter().find(|flag| flag.short == Some(letter)) else {
                return Err(format!("unknown shorthand flag: {}", spelling()));
            };
            letters = &letters[letter.len_utf8()..];
            if let Some(value) = letters.strip_prefix('=') {
                return self.take_value(flag, Some(value), &spelling);
            }
            if !letters.is_empty() && flag.value != Value::Switch {
                return self.take_value(flag, Some(letters), &spelling);
            }
            self.take_value(flag, None, &spelling)?;
        }
        Ok(())
    }

    fn take_value(
        &mut self,
        flag: &'static Flag,
        attached: Option<&'a str>,
        spelling: &dyn Fn() -> String,
    ) -> Result<(), String> {
        let may_stand_alone =
            matches!(flag.value, Value::Switch | Value::OptionalText | Value::Unsupported);
        if attached.is_none() && may_stand_alone {
            return self.accept(flag, "true");
        }
        let Some(value) = attached.or_else(|| self.next_word()) else {
            return Err(format!("flag needs an argument: {}", spelling()));
        };
        if matches!(flag.value, Value::Text | Value::OptionalText) {
            self.note_text(Slot::Flag(flag), value);
        }
        self.accept(flag, value)
    }

    fn accept(&mut self, flag: &'static Flag, value: &str) -> Result<(), String> {
        flag.check(value)?;
        self.args.given.push(Given { flag, value: value.into() });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FLAGS: &[&Flag] = &[
        &Flag::switch("all").short('A'),
        &Flag::switch("force"),
        &Flag::text("output").short('o'),
        &Flag::optional_text("dry-run"),
        &Flag::integer("replicas"),
        &Flag::unsupported("kustomize").short('k'),
    ];

    fn parse(line: &str) -> Result<Args, String> {
        let words: Vec<String> = line.split(' ').map(String::from).collect();
        Args::parse(FLAGS, &words)
    }

    #[test]
    fn values_attach_in_every_way() {
        for line in ["-o wide", "-owide", "-o=wide", "--output wide", "--output=wide", "-Aowide"] {
            assert_eq!(parse(line).unwrap().text("output"), "wide", "{line}");
        }
    }

    #[test]
    fn a_switch_never_takes_the_next_word() {
        let args = parse("--force false --all=false --dry-run client -- --force").unwrap();
        assert!(args.on("force"));
        assert_eq!(args.switch("all"), Some(false));
        assert_eq!(args.words, ["false", "client"]);
        assert_eq!(args.rest, ["--force"]);
    }

    #[test]
    fn a_flag_that_we_cannot_honour_is_named() {
        assert_eq!(parse("-k dir").unwrap_err(), "Podyard does not support --kustomize");
        assert_eq!(parse("-é").unwrap_err(), "unknown shorthand flag: 'é' in -é");
    }
}
