//! Stand-ins for names.
//!
//! Each word of a name is replaced by itself, so `db`, `db-0` and `data-db-0` stay related. The
//! stand-ins sort as the words do, so lists keep their order.

use podyard_model::autoscaling::is_instance_word;
use podyard_model::roles::is_known_word;
use podyard_model::schema::is_field_name;
use podyard_model::{Order, SortedMap, SortedSet};

use super::walk::{Extra, PLACEHOLDER, Rewriter, Text};
use super::{replace_words, words};

/// Names that Kubernetes makes up or gives a meaning.
const MEANINGFUL_NAMES: [&str; 9] = [
    "default-container",
    "default-scheduler",
    "kube-node-lease",
    "kubernetes",
    "on-demand",
    "openshift-kube-descheduler-operator",
    "spot",
    "system-cluster-critical",
    "system-node-critical",
];
/// The same for the words of names: `openshift-*` is spared by the descheduler, for one.
const MEANINGFUL_WORDS: &str = "amd64 arm64 baseline cluster default descheduler false hypershift \
    karpenter kube latest linux openshift privileged public restricted router system true v1 \
    windows";
const EXTENSIONS: [&str; 7] = ["cfg", "conf", "env", "json", "txt", "yaml", "yml"];

const CONSONANTS: &[u8] = b"bdfglmrstvz";
const VOWELS: &[u8] = b"aeiou";
const SYLLABLES: usize = CONSONANTS.len() * VOWELS.len();
/// None is a consonant above, so a short stand-in never equals one of syllables.
const SHORT_INITIALS: &[u8] = b"chjknpqwxy";
/// A name up to this long may grow. It leaves room for what controllers add, within 63 characters.
const SAFE_LENGTH: usize = 40;
const MANY_WORDS: usize = 5;

/// Walk once to gather the words, call [`Pseudonyms::assign`], and walk again to replace them.
#[derive(Default)]
pub(super) struct Pseudonyms {
    words: SortedMap<String, String>,
    /// The names that could outgrow their limit.
    wordy_names: SortedSet<String>,
    /// Words that may be only the start of one.
    prefixes: SortedSet<String>,
    is_assigned: bool,
    addresses: SortedMap<String, usize>,
    tags: SortedMap<String, usize>,
}

impl Pseudonyms {
    pub fn assign(&mut self) {
        let completions = self.complete_prefixes();
        let count = self.words.len().max(1);
        let syllables = ((count * 4).ilog(SYLLABLES) + 1).max(2);
        let stride = SYLLABLES.pow(syllables) / count;
        let real: SortedSet<String> = self.words.keys().cloned().collect();
        for (index, stand_in) in self.words.values_mut().enumerate() {
            for step in stride / 3..stride {
                *stand_in = spell(index * stride + step, syllables);
                if !real.contains(stand_in) {
                    break;
                }
            }
        }
        self.keep_long_numbers_in_order();
        self.shorten_long_names();
        for (prefix, word) in completions {
            let stand_in = self.words.get(&word).cloned().unwrap_or_default();
            self.words.insert(prefix, stand_in);
        }
        self.is_assigned = true;
    }

    /// Pairs each prefix with a word that starts with it. One that starts none is a word itself.
    fn complete_prefixes(&mut self) -> Vec<(String, String)> {
        let mut completions = Vec::new();
        for prefix in std::mem::take(&mut self.prefixes).iter() {
            let next = self.words.range(prefix.clone()..).next();
            match next.filter(|(word, _)| word.starts_with(prefix)) {
                Some((word, _)) => completions.push((prefix.clone(), word.clone())),
                None => _ = self.name(prefix),
            }
        }
        completions
    }

    /// `Gt` and `Lt` compare them.
    fn keep_long_numbers_in_order(&mut self) {
        let is_long_number = |word: &&String| is_digits(word) && !is_number(word);
        let mut numbers: Vec<String> = self.words.keys().filter(is_long_number).cloned().collect();
        numbers.order_by_key(String::len);
        for (number, stand_in) in numbers.into_iter().zip(1_000_000_000_u64..) {
            self.words.insert(number, stand_in.to_string());
        }
    }

    /// Gives the words of a name that would grow too long stand-ins of their own length.
    fn shorten_long_names(&mut self) {
        let mut used: SortedMap<usize, usize> = SortedMap::new();
        for name in std::mem::take(&mut self.wordy_names).iter() {
            if self.name(name).len() <= name.len().max(SAFE_LENGTH) {
                continue;
            }
            for word in words(name) {
                let Some(stand_in) = self.words.get_mut(word) else { continue };
                if stand_in.len() > word.len() {
                    let ordinal = used.entry(word.len()).or_default();
                    *stand_in = short_code(word, *ordinal).unwrap_or(stand_in.clone());
                    *ordinal += 1;
                }
            }
        }
    }

    pub fn name(&mut self, name: &str) -> String {
        if MEANINGFUL_NAMES.contains(&name) || is_instance_word(name) {
            return name.into();
        }
        let parts: Vec<&str> = words(name).collect();
        if parts.len() >= MANY_WORDS {
            self.wordy_names.insert(name.into());
        }
        // Numbers are ordinals or get compared, so they stay, unless four spell an address.
        let has_address =
            parts.windows(4).any(|run| run.iter().all(|word| word.parse::<u8>().is_ok()));
        replace_words(name, |word| {
            let is_meaningful = MEANINGFUL_WORDS.split_whitespace().any(|kept| kept == word);
            if is_meaningful || is_number(word) && !has_address {
                return word.into();
            }
            cased_like(word, self.words.entry(word.into()).or_insert_with(|| word.into()))
        })
    }

    /// The repository is a name, since `create deployment` calls the container after it.
    fn image(&mut self, image: &str) -> String {
        let last_part = image.rfind('/').map_or(0, |slash| slash + 1);
        let end = image[last_part..].find([':', '@']).map_or(image.len(), |at| last_part + at);
        let (repository, tag) = image.split_at(end);
        let repository = self.name(repository);
        if matches!(tag, "" | ":latest") {
            return repository + tag;
        }
        format!("{repository}:{}", ordinal_of(&mut self.tags, tag))
    }

    /// Host ports on different addresses do not conflict, so addresses must stay apart.
    fn address(&mut self, address: &str) -> String {
        if address.is_empty() || address == "0.0.0.0" {
            return address.into();
        }
        let number = ordinal_of(&mut self.addresses, address);
        format!("198.{}.{}.{}", 18 + (number >> 16), number >> 8 & 255, number & 255)
    }

    fn file_name(&mut self, name: &str) -> String {
        match name.rsplit_once('.') {
            Some((stem, extension)) if EXTENSIONS.contains(&extension) => {
                format!("{}.{extension}", self.name(stem))
            }
            _ => self.name(name),
        }
    }

    /// A JSONPath. Its words that belong to no name are Kubernetes' own.
    fn query(&self, text: &str) -> String {
        replace_words(text, |word| {
            let is_own = is_field_name(word) || is_known_word(word) || is_number(word);
            match self.words.get(word) {
                Some(stand_in) if !is_own => cased_like(word, stand_in),
                _ => word.into(),
            }
        })
    }

    /// A pattern may hold only a part of a name's word, and in another case.
    fn pattern(&self, text: &str) -> String {
        replace_words(text, |word| {
            if word == PLACEHOLDER || is_number(word) {
                return word.into();
            }
            let mut holder = self.words.get_key_value(word);
            if holder.is_none() && word.len() > 2 && !is_known_word(word) {
                holder = self.words.iter().find(|(real, _)| real.contains(word));
            }
            match (holder, self.words.get(&word.to_lowercase())) {
                (Some((real, stand_in)), _) => cased_like(real, stand_in),
                (None, Some(stand_in)) if !word.contains(char::is_lowercase) => stand_in.clone(),
                _ => word.into(),
            }
        })
    }
}

impl Rewriter for Pseudonyms {
    fn text(&mut self, sort: Text, text: &str) -> String {
        match sort {
            Text::Name => self.name(text),
            Text::Prefix if self.is_assigned => self.name(text),
            Text::Prefix => {
                self.prefixes.extend(words(text).map(String::from));
                text.into()
            }
            Text::Key => text.into(),
            Text::Image => self.image(text),
            Text::Address => self.address(text),
            Text::FileName => self.file_name(text),
            Text::Prose | Text::Query => self.query(text),
            Text::Pattern => self.pattern(text),
        }
    }

    fn keeps(&self, extra: Extra) -> bool {
        extra == Extra::LastApplied
    }
}

/// Longer ones are accounts and the like.
fn is_number(word: &str) -> bool {
    word.len() <= 9 && is_digits(word)
}

fn is_digits(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// A name that was refused for its capitals is still refused.
fn cased_like(word: &str, stand_in: &str) -> String {
    if word.contains(char::is_uppercase) { stand_in.to_uppercase() } else { stand_in.into() }
}

fn ordinal_of(seen: &mut SortedMap<String, usize>, text: &str) -> usize {
    let next = seen.len() + 1;
    *seen.entry(text.into()).or_insert(next)
}

fn spell(number: usize, syllables: u32) -> String {
    let mut word = String::new();
    for place in (0..syllables).rev() {
        let syllable = number / SYLLABLES.pow(place) % SYLLABLES;
        word.push(CONSONANTS[syllable / VOWELS.len()].into());
        word.push(VOWELS[syllable % VOWELS.len()].into());
    }
    word
}

/// A code as long as the word, or `None` when all are taken. One letter gives nothing away.
fn short_code(word: &str, mut ordinal: usize) -> Option<String> {
    if word.len() == 1 {
        return Some(word.into());
    }
    let mut code = String::from(char::from(SHORT_INITIALS[ordinal % SHORT_INITIALS.len()]));
    ordinal /= SHORT_INITIALS.len();
    while code.len() < word.len() {
        code.push(char::from(b'a' + (ordinal % 26) as u8));
        ordinal /= 26;
    }
    (ordinal == 0).then_some(code)
}
