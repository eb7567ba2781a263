//! Stand-ins for names.
//!
//! Each word of a name is replaced by itself, so `db`, `db-0` and `data-db-0` stay related. The
//! stand-ins sort as the words do, so lists keep their order.

use podyard_kubectl::is_command_word;
use podyard_model::{Kind, SortedMap};

/// Names and values that mean something to Kubernetes.
const MEANINGFUL: &str =
    "default default-scheduler cluster hypershift linux windows amd64 arm64 true false";
const MEANINGFUL_PREFIXES: [&str; 4] = ["kube-", "openshift", "system-", "redacted"];
/// Beside the commands' own names, the words in them that must never be mistaken for names.
const VOCABULARY: &str =
    "adm all clear descheduler disable enable ev event generic off on policy secret start stop top";

#[derive(Default)]
pub(super) struct Pseudonyms {
    words: SortedMap<String, String>,
    addresses: SortedMap<String, usize>,
    images: SortedMap<String, usize>,
}

impl Pseudonyms {
    /// Gives every word that was asked for so far its stand-in. Until then a word stands for itself.
    pub fn assign(&mut self) {
        const CONSONANTS: &[u8] = b"bdfglmrstvz";
        const VOWELS: &[u8] = b"aeiou";
        const SYLLABLES: usize = CONSONANTS.len() * VOWELS.len();
        let count = self.words.len().max(1);
        let length = (count.ilog(SYLLABLES) + 1).max(2);
        let stride = SYLLABLES.pow(length) / count;
        for (index, stand_in) in self.words.values_mut().enumerate() {
            let syllables = (0..length)
                .rev()
                .map(|place| (index * stride + stride / 3) / SYLLABLES.pow(place) % SYLLABLES);
            *stand_in = syllables
                .flat_map(|s| [CONSONANTS[s / VOWELS.len()], VOWELS[s % VOWELS.len()]])
                .map(char::from)
                .collect();
        }
    }

    pub fn name(&mut self, name: &str) -> String {
        let stem = name.trim_end_matches('-');
        let is_kept = MEANINGFUL.split(' ').chain(VOCABULARY.split(' ')).any(|word| word == stem)
            || is_command_word(stem)
            || MEANINGFUL_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || !name.contains(['.', '-']) && Kind::from_resource(name).is_some()
            || stem.bytes().all(|byte| byte.is_ascii_digit());
        if is_kept {
            return name.into();
        }
        let is_separator = |c: char| !c.is_alphanumeric();
        let parts: Vec<&str> = name.split_inclusive(is_separator).collect();
        let is_number = |part: &&str| part.trim_end_matches(is_separator).parse::<u16>().is_ok();
        // Small numbers are ordinals, which must stay, unless four in a row spell an address.
        let has_address = parts.windows(4).any(|run| run.iter().all(is_number));
        let mut out = String::new();
        for part in parts {
            let word = part.trim_end_matches(is_separator);
            if word.is_empty() || is_number(&part) && !has_address {
                out += part;
            } else {
                out += self.words.entry(word.into()).or_insert_with(|| word.into());
                out += &part[word.len()..];
            }
        }
        out
    }

    pub fn image(&mut self, image: &str) -> String {
        let tagged = if image.rfind(':') > image.rfind('/') {
            image.into()
        } else {
            format!("{image}:latest")
        };
        let next = self.images.len() + 1;
        format!("image-{}:1", self.images.entry(tagged).or_insert(next))
    }

    /// Host ports on different addresses do not conflict, so addresses must stay apart.
    pub fn address(&mut self, address: &str) -> String {
        if address.is_empty() || address == "0.0.0.0" {
            return address.into();
        }
        let next = self.addresses.len() + 1;
        let number = *self.addresses.entry(address.into()).or_insert(next);
        format!("198.{}.{}.{}", 18 + (number >> 16), number >> 8 & 255, number & 255)
    }

    /// `app=web,tier in (a,b)`, or a taint's `key=value:NoSchedule`: the values, and not the keys.
    pub fn selector(&mut self, text: &str) -> String {
        let (mut out, mut is_value, mut in_set) = (String::new(), false, false);
        let is_separator = |c: char| "=!,:() ".contains(c);
        for part in text.split_inclusive(is_separator) {
            let word = part.trim_end_matches(is_separator);
            out += &if is_value || in_set { self.name(word) } else { word.into() };
            let separator = &part[word.len()..];
            out += separator;
            in_set = separator == "(" || in_set && separator != ")";
            is_value = separator == "=" || is_value && word.is_empty() && separator == " ";
        }
        out
    }
}
