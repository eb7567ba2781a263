//! Resource quantities such as `250m` and `1.5Gi`.

use std::fmt;

use crate::{Invalid, Json, Parsed};

const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const NANO: i128 = 1_000_000_000;
/// Amounts are capped here (8 Pi), so that scores can multiply them without overflow.
const LARGEST: i128 = 1 << 53;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    #[default]
    Decimal,
    Binary,
    Exponent,
}

/// Displays in the API server's canonical form.
///
/// ```
/// use podyard_model::Quantity;
///
/// assert_eq!(Quantity::parse_text("1.5Gi").unwrap().to_string(), "1536Mi");
/// assert_eq!(Quantity::parse_text("0.25").unwrap().milli(), 250);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quantity {
    nano: i128,
    pub notation: Notation,
}

impl Quantity {
    pub fn from_milli(milli: i64, notation: Notation) -> Quantity {
        Quantity { nano: i128::from(milli) * 1_000_000, notation }
    }

    pub fn from_value(value: i64, notation: Notation) -> Quantity {
        Quantity { nano: i128::from(value) * NANO, notation }
    }

    pub fn parse(json: &Json) -> Parsed<Quantity> {
        let parsed = match json {
            Json::Int(value) => Some(Quantity::from_value(*value, Notation::Decimal)),
            Json::Float(value) => Quantity::parse_text(&value.to_string()),
            other => Quantity::parse_text(other.text().trim()),
        };
        let why = "quantities must match the regular expression \
            '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$', as 250m, 2 and 512Mi do";
        let plain = "write a number, with a unit if need be: 250m or 2 for CPU, and 512Mi, 16Gi \
            or 16G for bytes";
        parsed.ok_or_else(|| Invalid::value(json, why).plainly(plain))
    }

    /// Reads a field that was validated before; an absent one is zero.
    pub fn of(json: &Json) -> Quantity {
        if json.is_null() { Quantity::default() } else { Quantity::parse(json).unwrap_or_default() }
    }

    pub fn parse_text(text: &str) -> Option<Quantity> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let end = unsigned.find(|c: char| !c.is_ascii_digit() && c != '.');
        let (number, suffix) = unsigned.split_at(end.unwrap_or(unsigned.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if fraction.contains('.') || (whole.is_empty() && fraction.is_empty()) {
            return None;
        }
        let suffix = Suffix::parse(suffix)?;
        let fraction = &fraction[..fraction.len().min(18)];
        let mut digits: i128 = 0;
        for digit in whole.bytes().chain(fraction.bytes()) {
            digits = digits.saturating_mul(10).saturating_add((digit - b'0').into());
        }
        let digits = digits.saturating_mul(1 << suffix.power_of_two);
        let shift = suffix.power_of_ten + 9 - fraction.len() as i64;
        let scale = 10i128.saturating_pow(shift.unsigned_abs().min(40) as u32);
        let nano = if shift >= 0 { digits.saturating_mul(scale) } else { round_up(digits, scale) };
        let nano = nano.min(i128::from(i64::MAX) * NANO);
        let nano = if text.starts_with('-') { -nano } else { nano };
        Some(Quantity { nano, notation: suffix.notation })
    }

    /// Thousandths, rounded up.
    pub fn milli(self) -> i64 {
        round_up(self.nano, 1_000_000).clamp(-LARGEST, LARGEST) as i64
    }

    /// Whole units, rounded up.
    pub fn value(self) -> i64 {
        round_up(self.nano, NANO).clamp(-LARGEST, LARGEST) as i64
    }

    pub fn is_negative(self) -> bool {
        self.nano < 0
    }

    pub fn exceeds(self, other: Quantity) -> bool {
        self.nano > other.nano
    }
}

/// What follows the number, as a factor.
struct Suffix {
    notation: Notation,
    power_of_ten: i64,
    power_of_two: usize,
}

impl Suffix {
    fn parse(text: &str) -> Option<Suffix> {
        if let Some(index) = DECIMAL.iter().position(|known| *known == text) {
            let power_of_ten = 3 * index as i64 - 9;
            return Some(Suffix { notation: Notation::Decimal, power_of_ten, power_of_two: 0 });
        }
        if let Some(index) = BINARY.iter().position(|known| *known == text) {
            let power_of_two = 10 * index;
            return Some(Suffix { notation: Notation::Binary, power_of_ten: 0, power_of_two });
        }
        let exponent: i32 = text.strip_prefix(['e', 'E'])?.parse().ok()?;
        Some(Suffix {
            notation: Notation::Exponent,
            power_of_ten: exponent.into(),
            power_of_two: 0,
        })
    }
}

fn round_up(amount: i128, unit: i128) -> i128 {
    amount / unit + i128::from(amount % unit > 0)
}

/// Divides by `base` while that is exact, at most `most` times, and counts the divisions.
fn reduce(mut amount: i128, base: i128, most: usize) -> (i128, usize) {
    let mut steps = 0;
    while steps < most && amount % base == 0 {
        amount /= base;
        steps += 1;
    }
    (amount, steps)
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.nano == 0 {
            return f.write_str("0");
        }
        let whole = self.nano % NANO == 0 && self.nano.abs() >= 1024 * NANO;
        if self.notation == Notation::Binary && whole {
            let (amount, steps) = reduce(self.nano / NANO, 1024, BINARY.len() - 1);
            return write!(f, "{amount}{}", BINARY[steps]);
        }
        let (amount, steps) = reduce(self.nano, 1000, DECIMAL.len() - 1);
        if self.notation == Notation::Exponent && steps != 3 {
            write!(f, "{amount}e{}", 3 * steps as i32 - 9)
        } else {
            write!(f, "{amount}{}", DECIMAL[steps])
        }
    }
}
