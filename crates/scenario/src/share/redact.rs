//! Replaces every private value with a numbered placeholder.
//!
//! Placeholders are equal where the values were equal, so a changed env value still starts a
//! rollout. A number tells nothing about the value, as a hash would. Numbers follow the order of
//! the walk, so redacting twice changes nothing.

use podyard_explain::words::counted;
use podyard_model::roles::is_known_word;
use podyard_model::schema::is_field_name;
use podyard_model::{Json, Name, SortedMap, SortedSet};

use super::stories::stories;
use super::walk::{Extra, LeftOut, PLACEHOLDER, Private, Rewriter, Text, Walk};
use super::{replace_words, words};
use crate::Scenario;
use crate::load::changes;

/// The words of JSONPath, of column headings, of events, and of the keys that Kubernetes adds.
const COMMON_WORDS: &str = "app apps arch batch completion component controller cpu deployment \
    end eventtime failure firsttimestamp hash ignored index involvedobject io ip job k8s \
    lasttimestamp n node ns pod pods range region reportingcomponent role run statefulset t topology zone";
/// What Kubernetes makes the suffixes of names from.
const GENERATED_LETTERS: &str = "bcdfghjklmnpqrstvwxz2456789";

/// Redacts the scenario, and says what it took out in phrases such as "3 env values".
pub fn redact(scenario: &mut Scenario) -> Vec<String> {
    let mut redactor = Redactor { has_apply: applies(scenario), ..Redactor::default() };
    Walk::new(&mut redactor).scenario(scenario);
    if redactor.has_queries {
        let mut queries = Queries { matched: SortedSet::new(), redactor: &mut redactor };
        if queries.redactor.patterns.iter().any(|it| !queries.redactor.is_public(it)) {
            queries.matched = matched_patterns(scenario);
        }
        Walk::new(&mut queries).scenario(scenario);
    }
    redactor.removed()
}

/// One command line, redacted.
pub(crate) fn public_line(line: &str) -> String {
    let mut redactor = Redactor::default();
    let line = Walk::new(&mut redactor).line(line);
    Walk::new(&mut Queries { matched: SortedSet::new(), redactor: &mut redactor }).line(&line)
}

fn applies(scenario: &Scenario) -> bool {
    let of_variants = scenario.variants.iter().flat_map(|variant| variant.steps.iter().flatten());
    let mut steps = scenario.steps.iter().chain(&scenario.solution).chain(of_variants);
    let (_, changes) = changes::split(&scenario.objects);
    !changes.is_empty() || steps.any(|step| step.run.contains("apply"))
}

/// A pattern that matches what a redacted scenario prints holds nothing private.
fn matched_patterns(redacted: &Scenario) -> SortedSet<String> {
    let mut matched = SortedSet::new();
    for player in stories(redacted).iter().filter_map(|story| story.play().ok()) {
        matched.extend(player.shell().matched_patterns().iter().cloned());
    }
    matched
}

#[derive(Default)]
struct Redactor {
    has_apply: bool,
    numbers: SortedMap<Name, usize>,
    /// The words of all that is kept.
    public: SortedSet<Name>,
    /// Queries and patterns wait until every private value is known.
    has_queries: bool,
    patterns: Vec<String>,
    hidden: SortedMap<Private, usize>,
    left_out: SortedMap<LeftOut, usize>,
}

impl Redactor {
    fn is_public(&self, text: &str) -> bool {
        words(text).all(|word| {
            let lower = word.to_lowercase();
            self.public.contains(word)
                || is_known_word(word)
                || is_field_name(word)
                || is_field_name(&lower)
                || COMMON_WORDS.split_whitespace().any(|common| common == lower)
                || matches!(word.len(), 5 | 10)
                    && word.chars().all(|c| GENERATED_LETTERS.contains(c))
                || word == PLACEHOLDER
                || word.parse().is_ok_and(|number: usize| number <= self.numbers.len().max(999))
        })
    }

    fn removed(&self) -> Vec<String> {
        let hidden = self.hidden.iter().map(|(sort, count)| {
            let noun = match sort {
                Private::Env => "env value",
                Private::Argument => "container argument",
                Private::Annotation => "annotation value",
                Private::Data => "data value",
                Private::CommandWord => "command argument",
                Private::Other => "other value",
            };
            counted(count, noun)
        });
        let left_out = self.left_out.iter().map(|(what, count)| {
            let noun = match what {
                LeftOut::Secret => "Secret",
                LeftOut::UnmodelledObject => "unmodelled object",
                LeftOut::UnparsedLine => "unreadable step",
                LeftOut::StatusMessage => "status message",
            };
            counted(count, noun)
        });
        hidden.chain(left_out).collect()
    }
}

impl Rewriter for Redactor {
    fn text(&mut self, sort: Text, text: &str) -> String {
        match sort {
            Text::Prose | Text::Query => self.has_queries = true,
            Text::Pattern => {
                self.has_queries = true;
                self.patterns.push(text.into());
            }
            _ => self.public.extend(words(text).map(Name::from)),
        }
        text.into()
    }

    fn number(&mut self, sort: Private, value: &Json) -> Option<usize> {
        if !value.text().starts_with(PLACEHOLDER) {
            *self.hidden.entry(sort).or_default() += 1;
        }
        // No text starts with a NUL, so 1 and "1" stay apart.
        let key = value.some_name().unwrap_or_else(|| format!("\0{value}").into());
        let next = self.numbers.len() + 1;
        Some(*self.numbers.entry(key).or_insert(next))
    }

    fn keeps(&self, extra: Extra) -> bool {
        extra != Extra::LastApplied || self.has_apply
    }

    fn left_out(&mut self, what: LeftOut) {
        *self.left_out.entry(what).or_default() += 1;
    }
}

/// The second walk, for the texts that may quote a private value.
struct Queries<'a> {
    redactor: &'a mut Redactor,
    matched: SortedSet<String>,
}

impl Queries<'_> {
    fn placeholder_of(&self, value: &str) -> Option<String> {
        let number = self.redactor.numbers.get(value)?;
        let is_private = !value.starts_with(PLACEHOLDER) && !self.redactor.is_public(value);
        is_private.then(|| format!("{PLACEHOLDER}-{number}"))
    }

    /// Replaces the values that are private elsewhere in the scenario.
    fn prose(&self, text: &str) -> String {
        let is_separator = |c: char| c.is_whitespace() || "\"'`=,(){}[]".contains(c);
        let replaced = |part: &str| {
            let token = part.trim_end_matches(is_separator);
            match self.placeholder_of(token) {
                Some(placeholder) => placeholder + &part[token.len()..],
                None => part.into(),
            }
        };
        self.placeholder_of(text)
            .unwrap_or_else(|| text.split_inclusive(is_separator).map(replaced).collect())
    }

    fn query(&mut self, text: &str) -> String {
        let titles: SortedSet<&str> = column_titles(text).flat_map(words).collect();
        replace_words(&self.prose(text), |word| {
            let is_kept = titles.contains(word) || self.redactor.is_public(word);
            if is_kept { word.into() } else { self.hide(word) }
        })
    }

    /// A pattern that matched nothing still matches nothing as a placeholder.
    fn pattern(&mut self, pattern: &str) -> String {
        if self.matched.contains(pattern) || self.redactor.is_public(pattern) {
            return pattern.into();
        }
        let with_placeholders = self.prose(pattern);
        if self.redactor.is_public(&with_placeholders) {
            return with_placeholders;
        }
        self.hide(pattern)
    }

    fn hide(&mut self, text: &str) -> String {
        let number = self.redactor.number(Private::CommandWord, &text.into());
        format!("{PLACEHOLDER}-{}", number.unwrap_or_default())
    }
}

/// The titles in `NAME:.metadata.name,NODE:.spec.nodeName`, where they are in capitals.
fn column_titles(query: &str) -> impl Iterator<Item = &str> {
    let titles = query.split([',', '=']).filter_map(|column| Some(column.split_once(":.")?.0));
    titles.filter(|title| title.chars().all(|c| c.is_ascii_uppercase() || "-_".contains(c)))
}

impl Rewriter for Queries<'_> {
    fn text(&mut self, sort: Text, text: &str) -> String {
        match sort {
            Text::Prose => self.prose(text),
            Text::Query => self.query(text),
            Text::Pattern => self.pattern(text),
            _ => text.into(),
        }
    }
}
