use std::fmt;

use podyard_model::{Invalid, Json, Parsed};

/// A range of whole numbers: `3`, `>=2`, `<4` or `1..2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Count {
    least: i64,
    most: i64,
}

impl Count {
    pub const SOME: Count = Count { least: 1, most: i64::MAX };

    pub fn parse(json: &Json) -> Parsed<Count> {
        let written =
            json.int().map_or_else(|| json.text().replace(' ', ""), |number| number.to_string());
        let number = |text: &str| text.parse::<u32>().ok().map(i64::from);
        let digits = written.trim_start_matches(['<', '>', '=']);
        let range = match (&written[..written.len() - digits.len()], digits.split_once("..")) {
            ("", Some((least, most))) => number(least).zip(number(most)),
            ("", None) => number(digits).map(|exact| (exact, exact)),
            (">=", _) => number(digits).map(|least| (least, i64::MAX)),
            (">", _) => number(digits).map(|below| (below + 1, i64::MAX)),
            ("<=", _) => number(digits).map(|most| (0, most)),
            ("<", _) => number(digits).map(|above| (0, above - 1)),
            _ => None,
        };
        let count =
            range.filter(|(least, most)| least <= most).map(|(least, most)| Count { least, most });
        count.ok_or_else(|| {
            Invalid::value(json, "must be a count such as 3, \">=2\", \"<4\" or \"1..2\"")
        })
    }

    pub fn admits(self, number: i64) -> bool {
        (self.least..=self.most).contains(&number)
    }

    /// "no pod", "at least 2 pods".
    pub fn of(self, noun: &str) -> String {
        let last = if self.most == i64::MAX { self.least } else { self.most };
        match last {
            0 if self.most == 0 => format!("no {noun}"),
            1 => format!("{self} {noun}"),
            _ => format!("{self} {noun}s"),
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.least, self.most) {
            (least, most) if least == most => write!(f, "{least}"),
            (least, i64::MAX) => write!(f, "at least {least}"),
            (0, most) => write!(f, "at most {most}"),
            (least, most) => write!(f, "{least} to {most}"),
        }
    }
}
