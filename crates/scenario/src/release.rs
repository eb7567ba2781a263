//! Which release a scenario plays as: what its nodes say, and what the user chooses.

use podyard_model::{Kind, Version, VersionReading};

use crate::{Object, Problem, ReleaseSource, Scenario};

/// How a line starts that names the control plane's version, the surest first.
const VERSION_HEADINGS: [&str; 3] = ["kubernetes version", "server version", "openshift version"];

/// The control plane's version, where a pasted text names it.
pub(crate) fn of_server(text: &str) -> Option<VersionReading> {
    VERSION_HEADINGS.into_iter().find_map(|heading| {
        text.lines().find_map(|line| {
            let line = line.trim_start_matches(|c: char| !c.is_alphabetic());
            let is_headed = line.get(..heading.len())?.eq_ignore_ascii_case(heading);
            is_headed.then(|| VersionReading::parse(line).ok())?
        })
    })
}

fn kubelets(objects: &[Object]) -> impl Iterator<Item = VersionReading> {
    let nodes = objects.iter().filter(|object| object.kind == Kind::Node);
    let versions = nodes.map(|node| node.json.at("status.nodeInfo.kubeletVersion").text());
    versions.filter_map(|version| VersionReading::parse(version).ok())
}

/// The newest of the kubelets' versions, since no kubelet may be newer than the control plane.
pub(crate) fn of_nodes(objects: &[Object]) -> Option<VersionReading> {
    kubelets(objects).max()
}

impl Scenario {
    /// For objects that came with no Scenario, or with one that need not keep to its default.
    pub fn infer_release(&mut self, of_server: Option<VersionReading>) {
        let reading = of_server.or_else(|| of_nodes(&self.objects));
        self.release = self.release.at(reading.map_or(Version::NEWEST, VersionReading::nearest));
        self.release_source = match (of_server, reading) {
            (Some(_), _) => ReleaseSource::Server,
            (None, Some(_)) => ReleaseSource::Nodes,
            (None, None) => ReleaseSource::Nothing,
        };
        self.notices.extend(reading.and_then(VersionReading::notice).map(Problem::new));
    }

    /// Whether it plays as the default of a Scenario, though its nodes name another release.
    pub fn overrules_its_nodes(&self) -> bool {
        self.release_source == ReleaseSource::Unstated
            && of_nodes(&self.objects).is_some_and(|it| it.nearest() != Version::UNSTATED)
    }

    /// Plays every variant as this release, whatever they name.
    pub fn choose_release(&mut self, reading: VersionReading) {
        let version = reading.nearest();
        let names_another = |own: Option<Version>| own.is_some_and(|own| own != version);
        if self.variants.iter().any(|variant| names_another(variant.release)) {
            self.made_with = None;
        }
        for variant in &mut self.variants {
            variant.release = None;
        }
        self.set_version(version);
        self.notices.extend(reading.notice().map(Problem::new));
    }

    /// The variants that name a release keep theirs.
    pub fn set_version(&mut self, version: Version) {
        if version != self.release.version() {
            self.made_with = None;
        }
        self.release = self.release.at(version);
        self.release_source = ReleaseSource::Chosen;
        self.notices.retain(|notice| !VersionReading::is_notice(&notice.message));
    }

    /// `None` where the release was chosen, and so needs no word.
    pub fn why_this_release(&self) -> Option<String> {
        let why = match self.release_source {
            ReleaseSource::Unstated if self.overrules_its_nodes() => {
                let of_nodes = of_nodes(&self.objects)?;
                format!("since its Scenario names no release, though its nodes run {of_nodes}")
            }
            ReleaseSource::Chosen | ReleaseSource::Unstated => return None,
            ReleaseSource::Server => "by the version that the text gives for the server".into(),
            ReleaseSource::Nodes => match kubelets(&self.objects).min() {
                Some(oldest) if oldest.nearest() != self.release.version() => {
                    format!("by the version of its newest node; the oldest runs {oldest}")
                }
                _ => "by the version of its nodes".into(),
            },
            ReleaseSource::Nothing => "the newest, since the input names no version".into(),
        };
        Some(format!("This plays as Kubernetes {}, {why}.", self.release))
    }
}
