//! The minor releases that are modelled, and the ways in which people write them.

use std::fmt;

use crate::Json;

/// A minor release of Kubernetes 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    minor: u32,
}

/// What a user or a node has named, which need not be modelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VersionReading {
    minor: u32,
}

/// For each major version of OpenShift, what to add to its minor to get that of Kubernetes.
const OPENSHIFT: [(u32, u32); 3] = [(3, 0), (4, 13), (5, 36)];

const NOT_MODELLED: &str = "is not modelled, so the nearest plays:";

impl Version {
    pub const OLDEST: Version = Version::of_minor(29);
    pub const NEWEST: Version = Version::of_minor(36);
    /// That of a Scenario which names none. Stored ones rely on it, so it must never change.
    pub const UNSTATED: Version = Version::of_minor(34);

    pub(super) const fn of_minor(minor: u32) -> Version {
        Version { minor }
    }

    /// The oldest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Version> {
        (Version::OLDEST.minor..=Version::NEWEST.minor).map(Version::of_minor)
    }

    /// The version of OpenShift 4 that is built on it.
    pub fn openshift(self) -> String {
        let (major, offset) = OPENSHIFT[1];
        format!("{major}.{}", self.minor - offset)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

impl fmt::Display for VersionReading {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Version::of_minor(self.minor).fmt(f)
    }
}

impl VersionReading {
    /// Reads `1.30`, `v1.33.4-eks-1a2b3c`, `OpenShift 4.20` and the like.
    pub fn parse(text: &str) -> Result<VersionReading, String> {
        let minor = major_and_minor(text).and_then(|(major, minor)| {
            if major == 1 {
                return Some(minor);
            }
            let (_, offset) = OPENSHIFT.into_iter().find(|(known, _)| *known == major)?;
            minor.checked_add(offset)
        });
        minor.map(|minor| VersionReading { minor }).ok_or_else(|| {
            format!(
                "must be a release such as {}, v1.33.4 or OpenShift 4.20; {} to {} are modelled",
                Version::NEWEST,
                Version::OLDEST,
                Version::NEWEST
            )
        })
    }

    /// YAML reads 1.30 without quotes as the number 1.3, which nobody means as a release.
    pub fn of_json(json: &Json) -> Result<VersionReading, String> {
        match json.number() {
            Some(number) if json.int().is_none() => VersionReading::parse(&format!("{number:.2}")),
            _ => VersionReading::parse(json.text()),
        }
    }

    pub fn nearest(self) -> Version {
        Version::of_minor(self.minor.clamp(Version::OLDEST.minor, Version::NEWEST.minor))
    }

    /// For one that is not modelled.
    pub fn notice(self) -> Option<String> {
        let nearest = self.nearest();
        (nearest.minor != self.minor)
            .then(|| format!("Kubernetes {self} {NOT_MODELLED} {nearest}."))
    }

    /// Whether a text is such a notice, which a link carries as text alone.
    pub fn is_notice(text: &str) -> bool {
        text.contains(NOT_MODELLED)
    }
}

/// The first two numbers with a dot between them.
fn major_and_minor(text: &str) -> Option<(u32, u32)> {
    let is_other = |c: char| !c.is_ascii_digit();
    text.match_indices('.').find_map(|(dot, _)| {
        let major = text[..dot].rsplit(is_other).next()?;
        let minor = text[dot + 1..].split(is_other).next()?;
        Some((major.parse().ok()?, minor.parse().ok()?))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::yaml::documents;

    fn read(yaml: &str) -> Result<VersionReading, String> {
        VersionReading::of_json(&documents(&format!("release: {yaml}")).unwrap()[0]["release"])
    }

    #[test]
    fn a_release_is_read_as_people_write_it() {
        for (written, meant) in [
            ("'1.36'", "1.36"),
            ("1.30", "1.30"),
            ("1.29", "1.29"),
            ("1.31.4", "1.31"),
            ("v1.33.4-eks-1a2b3c", "1.33"),
            ("v1.30.5+k3s1", "1.30"),
            ("K8s 1.32", "1.32"),
            ("OpenShift 4.20", "1.33"),
            ("4.20", "1.33"),
            ("ocp-4.16.3", "1.29"),
            ("OpenShift 5.0", "1.36"),
        ] {
            let reading = read(written).unwrap();
            assert_eq!((reading.nearest().to_string(), reading.notice()), (meant.into(), None));
        }
    }

    #[test]
    fn one_outside_the_range_takes_the_nearest_with_a_notice() {
        for (written, named, nearest) in
            [("1.27", "1.27", "1.29"), ("1.40", "1.40", "1.36"), ("OpenShift 3.11", "1.11", "1.29")]
        {
            let notice =
                format!("Kubernetes {named} is not modelled, so the nearest plays: {nearest}.");
            assert_eq!(read(written).unwrap().notice(), Some(notice));
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for written in ["latest", "1", "'2.1'", "[1.30]", "'1.'", "1.99999999999", "true"] {
            assert!(read(written).unwrap_err().contains("1.29 to 1.36"), "{written}");
        }
    }
}
