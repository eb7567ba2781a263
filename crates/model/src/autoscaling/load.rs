//! The demand on a workload, which its ready pods share.

use std::fmt;

use crate::{Name, Quantity};

/// The workload's annotation that holds it: `cpu=1500m,memory=2Gi`.
pub const LOAD: &str = "podyard/load";

/// A total for each metric's name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Load(pub Vec<(Name, Quantity)>);

impl Load {
    /// The error is the part that is no `NAME=AMOUNT`.
    pub fn parse(text: &str) -> Result<Load, &str> {
        let mut totals = Vec::new();
        for pair in text.split([',', ' ']).filter(|pair| !pair.is_empty()) {
            let (name, amount) = pair.split_once('=').ok_or(pair)?;
            let amount = Quantity::parse_text(amount).ok_or(pair)?;
            if name.is_empty() || amount.is_negative() {
                return Err(pair);
            }
            totals.push((name.into(), amount));
        }
        Ok(Load(totals))
    }

    pub fn of(&self, metric: &str) -> Option<Quantity> {
        self.0.iter().rfind(|(name, _)| name == metric).map(|(_, amount)| *amount)
    }
}

impl fmt::Display for Load {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let pairs: Vec<String> =
            self.0.iter().map(|(name, total)| format!("{name}={total}")).collect();
        f.write_str(&pairs.join(","))
    }
}
