//! What the text in each field is to the simulation, which decides whether sharing keeps it.
//!
//! `fields.txt` lists the fields that have a role, and `settings.txt` the words that Kubernetes
//! gives a meaning. Both are lists of what is safe: a field or a word that they lack is private.

use std::sync::LazyLock;

use crate::clock::{parse_duration, parse_timestamp};
use crate::cron::Schedule;
use crate::fields::{self, ANNOTATION, lines};
use crate::schema::Type;
use crate::{Kind, Quantity, SortedSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The simulation at most compares it with another.
    Private,
    /// What the user calls something, or a label's value.
    Name,
    /// The key of a label or a taint, or the name of a driver, a plugin or a kind.
    Key,
    /// Private unless [`is_setting`] knows it.
    Setting,
    /// Private unless [`is_known_word`], for a place where even a number may be a secret.
    Word,
    NameOrSetting,
    /// Labels or taints in one text: `zone=a,disk in (ssd)`.
    Selector,
    /// The priority expander's file, which names node groups.
    Priorities,
    /// Amounts by the names of metrics: `cpu=1500m`.
    Load,
    Image,
    Address,
    /// Read only if it is the scheduler's.
    SchedulerMessage,
    /// A map in which each key has a role of its own.
    Annotations,
    /// A ConfigMap's files, of which the simulation reads policies.
    Data,
    /// JSON in a text.
    Document,
    /// An AppArmor or seccomp profile. The name of one that lies on the node is private.
    Profile,
    /// Never read, not even to compare, and too long to be worth a placeholder.
    Bulk,
}

const NAMES: [(&str, Role); 16] = [
    ("private", Role::Private),
    ("name", Role::Name),
    ("key", Role::Key),
    ("setting", Role::Setting),
    ("word", Role::Word),
    ("name-or-setting", Role::NameOrSetting),
    ("selector", Role::Selector),
    ("load", Role::Load),
    ("image", Role::Image),
    ("address", Role::Address),
    ("scheduler-message", Role::SchedulerMessage),
    ("annotations", Role::Annotations),
    ("data", Role::Data),
    ("document", Role::Document),
    ("profile", Role::Profile),
    ("bulk", Role::Bulk),
];

/// The fields that the schema leaves open, and what the simulation reads in them.
const OPEN_FIELDS: [(&str, &str, &str); 9] = [
    ("ControllerRevision", "data", "RevisionData"),
    ("DeploymentConfig", "status", "DeploymentConfigStatus"),
    ("DeploymentConfigSpec", "triggers", "[DeploymentTrigger"),
    ("LowNodeUtilizationArgs", "metricsUtilization", "MetricsUtilization"),
    ("OldParams", "failedPods", "RemoveFailedPodsArgs"),
    ("OldParams", "nodeResourceUtilizationThresholds", "LowNodeUtilizationArgs"),
    ("OldParams", "podLifeTime", "OldPodLifeTime"),
    ("OldParams", "podsHavingTooManyRestarts", "RemovePodsHavingTooManyRestartsArgs"),
    ("OldParams", "removeDuplicates", "RemoveDuplicatesArgs"),
];

static SETTINGS: LazyLock<SortedSet<&str>> = LazyLock::new(|| {
    let words = lines(include_str!("settings.txt")).flat_map(|line| line.split(' '));
    words.chain(Kind::ALL.iter().map(|kind| kind.name())).collect()
});

impl Role {
    pub(crate) fn named(name: &str) -> Option<Role> {
        NAMES.iter().find(|(known, _)| *known == name).map(|(_, role)| *role)
    }

    pub fn of_field(owner: Type, field: &str) -> Role {
        fields::of_field(owner, field).map_or(Role::Private, |entry| entry.role)
    }

    /// `None` for an annotation that is not well known.
    pub fn of_annotation(key: &str) -> Option<Role> {
        fields::exactly(ANNOTATION, key).map(|entry| entry.role)
    }
}

/// The type as which the simulation reads a field. `None` if the schema lacks the field.
pub fn read_as(owner: Type, field: &str) -> Option<Type> {
    let declared = owner.declared(field)?;
    if declared != Type::ANY && declared.item() != Type::ANY {
        return Some(declared);
    }
    let open = OPEN_FIELDS.iter().find(|open| open.1 == field && open.0 == owner.name());
    Some(open.map_or(declared, |(.., read)| Type::named(read)))
}

/// Whether the text is one of Kubernetes' own words, an amount, a time, or a list of those.
pub fn is_setting(text: &str) -> bool {
    let is_one = |text: &str| {
        is_known_word(text)
            || text.chars().all(|c| c.is_ascii_digit() || "+-:%".contains(c))
            || Quantity::parse_text(text).is_some()
            || parse_duration(text).is_some()
            || parse_timestamp(text).is_some()
            || is_version(text)
    };
    text.split([',', ' ']).all(is_one) || Schedule::parse(text).is_some()
}

pub fn is_known_word(word: &str) -> bool {
    SETTINGS.contains(word)
}

/// `v1`, `apps/v1beta2` or `v1.33.4-eks-1a2b3c`.
fn is_version(text: &str) -> bool {
    const OLD_GROUPS: [&str; 4] =
        ["componentconfig", "descheduler.io", "extensions", "project.openshift.io"];
    const VENDORS: [&str; 9] =
        ["aliyun", "alpha", "beta", "eks", "gke", "k0s", "k3s", "rc", "rke2r"];
    let (group, version) = text.split_once('/').unwrap_or(("", text));
    let is_known_group =
        Kind::ALL.iter().any(|kind| kind.group() == group) || OLD_GROUPS.contains(&group);
    let Some(rest) = version.strip_prefix("v1").or(version.strip_prefix("v2")) else {
        return false;
    };
    let is_build = |word: &str| {
        let vendor = word.trim_end_matches(|c: char| c.is_ascii_digit());
        VENDORS.contains(&vendor) || word.len() <= 8 && word.chars().all(|c| c.is_ascii_hexdigit())
    };
    let is_release = rest.starts_with('.') && rest.split(['.', '-', '+']).all(is_build);
    let stage = rest.trim_end_matches(|c: char| c.is_ascii_digit());
    is_known_group && (is_release || matches!(stage, "" | "alpha" | "beta"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn open_fields_are_read_as_their_types() {
        for (owner, field, read) in OPEN_FIELDS {
            assert_eq!(read_as(Type::named(owner), field), Some(Type::named(read)));
        }
    }

    #[test]
    fn settings_are_known_words_and_measures() {
        for text in ["NoSchedule", "25%", "1.5Gi", "90s", "0-3,5", "*/5 * * * *", "apps/v1beta2"] {
            assert!(is_setting(text), "{text}");
        }
        for text in ["hunter2", "Always,hunter2", "10.0.3.7", "v1/hunter2", "acme.com/v1"] {
            assert!(!is_setting(text), "{text}");
        }
    }
}
