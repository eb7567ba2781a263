//! An object's labels.

use std::fmt;
use std::sync::Arc;

use crate::names::{check_label_key, check_label_value};
use crate::{Invalid, Json, Name, Parsed, Segment};

pub const HOSTNAME: &str = "kubernetes.io/hostname";
pub const ZONE: &str = "topology.kubernetes.io/zone";
pub const REGION: &str = "topology.kubernetes.io/region";
pub const BETA_ZONE: &str = "failure-domain.beta.kubernetes.io/zone";
pub const BETA_REGION: &str = "failure-domain.beta.kubernetes.io/region";
pub const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
pub const ARCH: &str = "kubernetes.io/arch";
pub const OS: &str = "kubernetes.io/os";

/// Labels, sorted by key.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Labels(Arc<[(Name, Name)]>);

impl Labels {
    pub fn parse(json: &Json) -> Parsed<Labels> {
        for (key, value) in json.entries() {
            check_label_key(key)
                .and_then(|()| check_label_value(value.text()))
                .map_err(|error| error.under(Segment::Key(key.clone())))?;
        }
        Ok(Labels::of(json))
    }

    /// Reads a map that was validated before.
    pub fn of(json: &Json) -> Labels {
        Labels(json.entries().iter().map(|(key, value)| (key.clone(), value.name())).collect())
    }

    /// Reads `a=b,c=d`, the form of a namespace's node selector.
    pub fn parse_list(text: &str) -> Parsed<Labels> {
        let mut entries = Vec::new();
        for pair in text.split(',').filter(|pair| !pair.trim().is_empty()) {
            let malformed = || Invalid::value(&text.into(), "must be a list of key=value");
            let (key, value) = pair.split_once('=').ok_or_else(malformed)?;
            entries.push((key.trim().into(), value.trim().into()));
        }
        Labels::parse(&Json::map(entries)).map_err(|error| Invalid::new(error.message))
    }

    pub fn get(&self, key: &str) -> Option<&Name> {
        self.0.iter().find(|(name, _)| name.len() == key.len() && name == key).map(|(_, v)| v)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn pairs(&self) -> &[(Name, Name)] {
        &self.0
    }

    pub fn without(&self, is_dropped: impl Fn(&str) -> bool) -> Labels {
        Labels(self.0.iter().filter(|(key, _)| !is_dropped(key)).cloned().collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first of these labels that `others` lack or give another value.
    pub fn first_missing_from(&self, others: &Labels) -> Option<&(Name, Name)> {
        self.0.iter().find(|(key, value)| others.get(key) != Some(value))
    }

    pub fn all_in(&self, others: &Labels) -> bool {
        self.first_missing_from(others).is_none()
    }

    /// The first key that both have, with different values.
    pub fn conflict_with(&self, others: &Labels) -> Option<&Name> {
        let differs = |(key, value): &&(Name, Name)| others.get(key).is_some_and(|v| v != value);
        self.0.iter().find(differs).map(|(key, _)| key)
    }

    pub fn to_json(&self) -> Json {
        Json::map(self.0.iter().map(|(key, value)| (key.clone(), value.into())).collect())
    }
}

impl fmt::Display for Labels {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let pairs: Vec<String> =
            self.0.iter().map(|(key, value)| format!("{key}={value}")).collect();
        f.write_str(&pairs.join(","))
    }
}
