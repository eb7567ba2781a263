//! Which Kubernetes is simulated: a version gives the features that are on, and quirks add to them.
//!
//! Behaviour branches on a [`Feature`], never on a version number.

mod features;
pub(crate) mod gated_fields;
mod version;

use std::fmt;

pub use features::{Feature, Features, Origin, Topic};
pub use version::{Version, VersionReading};

/// A version of Kubernetes, with any features that are turned the other way in it.
///
/// ```
/// use podyard_model::{Feature, Release, Version};
///
/// let release = Release::from(Version::UNSTATED);
/// assert!(release.has(Feature::PodLevelResources) && !release.has(Feature::ImageVolumes));
/// assert!(release.with(Feature::KubeletLegacyReasons, true).has(Feature::KubeletLegacyReasons));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Release {
    version: Version,
    features: Features,
}

impl From<Version> for Release {
    fn from(version: Version) -> Release {
        let is_on = |feature: &Feature| feature.since().is_some_and(|since| since <= version);
        Release { version, features: Feature::all().filter(is_on).collect() }
    }
}

impl Default for Release {
    fn default() -> Release {
        Version::NEWEST.into()
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.version.fmt(f)
    }
}

impl Release {
    pub fn version(self) -> Version {
        self.version
    }

    #[inline]
    pub fn has(self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    pub fn with(self, feature: Feature, on: bool) -> Release {
        Release { features: self.features.with(feature, on), ..self }
    }

    pub fn quirks(self) -> Features {
        Feature::quirks().filter(|quirk| self.has(*quirk)).collect()
    }

    /// The same version with exactly these quirks.
    pub fn with_quirks(self, quirks: Features) -> Release {
        Feature::quirks().fold(self, |release, quirk| release.with(quirk, quirks.has(quirk)))
    }

    /// Another version with the same quirks.
    pub fn at(self, version: Version) -> Release {
        Release::from(version).with_quirks(self.quirks())
    }

    /// The features that one has and the other lacks.
    pub fn differences(self, other: Release) -> impl Iterator<Item = Feature> {
        Feature::all().filter(move |feature| self.has(*feature) != other.has(*feature))
    }
}
