//! Chance is a hash of what it decides about, never a sequence of draws.
//!
//! Saved scenarios name generated pods, so these functions and their inputs must never change.

const ALPHABET: &[u8; 27] = b"bcdfghjklmnpqrstvwxz2456789";
const GENERATED_LENGTH: usize = 5;

/// What is left without its suffix, of a name that looks generated.
pub fn generated_prefix(name: &str) -> Option<&str> {
    let (prefix, suffix) = name.split_at_checked(name.len().checked_sub(GENERATED_LENGTH)?)?;
    let is_generated = !prefix.is_empty() && suffix.bytes().all(|byte| ALPHABET.contains(&byte));
    is_generated.then_some(prefix)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Chance(u64);

impl Chance {
    pub fn new(seed: u64) -> Chance {
        Chance(0xcbf2_9ce4_8422_2325).number(seed)
    }

    /// FNV-1a, ended by a byte that UTF-8 never has.
    pub fn text(self, text: &str) -> Chance {
        let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        Chance(text.bytes().chain([0xff]).fold(self.0, step)).number(0)
    }

    /// The finaliser of SplitMix64.
    #[inline]
    pub fn number(self, number: u64) -> Chance {
        let mut mixed = (self.0 ^ number).wrapping_add(0x9e37_79b9_7f4a_7c15);
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Chance(mixed ^ (mixed >> 31))
    }

    pub fn value(self) -> u64 {
        self.0
    }

    pub fn below(self, count: usize) -> usize {
        (self.0 % count.max(1) as u64) as usize
    }

    /// A name suffix from Kubernetes' alphabet, which has no vowels.
    pub fn suffix(self, length: u32) -> String {
        (0..length)
            .map(|place| ALPHABET[(self.0 / 27u64.pow(place) % 27) as usize] as char)
            .collect()
    }

    pub fn uid(self) -> String {
        let hex = format!("{:016x}{:016x}", self.0, self.number(1).0);
        format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
    }
}
