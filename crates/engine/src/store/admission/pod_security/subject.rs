//! The pod that is being checked, and the phrases that the checks' messages share.

use podyard_model::pod_security::Version;
use podyard_model::{Feature, Json, Name, Release, SortedSet};

pub(super) struct Subject<'a> {
    pub spec: &'a Json,
    pub annotations: &'a Json,
    pub containers: Vec<&'a Json>,
    version: Version,
    pub release: Release,
}

/// The later versions of the standard, each with the feature by which an API server knows it.
const REVISIONS: [(u32, Feature); 4] = [
    (31, Feature::PodSecurityAllowsEngineType),
    (32, Feature::PodSecurityAllowsTcpBuffers),
    (34, Feature::PodSecurityChecksProbeHosts),
    (35, Feature::PodSecuritySparesUserNamespaces),
];

pub(super) struct Complaint {
    pub reason: &'static str,
    pub detail: String,
}

pub(super) fn complaint(reason: &'static str, detail: String) -> Option<Complaint> {
    Some(Complaint { reason, detail })
}

impl<'a> Subject<'a> {
    pub fn new(
        spec: &'a Json,
        annotations: &'a Json,
        version: Version,
        release: Release,
    ) -> Subject<'a> {
        let lists = ["initContainers", "containers", "ephemeralContainers"];
        let containers = lists.into_iter().flat_map(|list| spec[list].items()).collect();
        Subject { spec, annotations, containers, version, release }
    }

    /// Whether the checks are those of this minor release or a later one.
    pub fn is_from(&self, minor: u32) -> bool {
        let brought_by = REVISIONS.iter().find(|(revision, _)| *revision == minor);
        let is_known = brought_by.is_none_or(|(_, feature)| self.release.has(*feature));
        is_known && self.version >= Version::Minor(minor)
    }

    /// Root in a user namespace is nobody on the node.
    pub fn is_spared_as_user_namespace(&self) -> bool {
        self.is_from(35) && self.spec["hostUsers"].as_bool() == Some(false)
    }

    /// From 1.25 on, a Windows pod need not set what only Linux has.
    pub fn is_spared_linux_settings(&self) -> bool {
        self.is_from(25) && self.spec.at("os.name").text() == "windows"
    }

    /// The pod's own value at a path below `securityContext`.
    pub fn setting(&self, path: &str) -> &Json {
        self.spec["securityContext"].at(path)
    }

    /// The names of the containers whose value at a path below `securityContext` is bad.
    pub fn containers_where(&self, path: &str, mut is_bad: impl FnMut(&Json) -> bool) -> Vec<Name> {
        let bad = self.containers.iter().filter(|it| is_bad(it["securityContext"].at(path)));
        bad.map(|container| container["name"].name()).collect()
    }

    /// `pod and containers "a", "b"`, for a setting that both can have. `None` if it is bad nowhere.
    pub fn setters(&self, path: &str, mut is_bad: impl FnMut(&Json) -> bool) -> Option<String> {
        let is_pod_bad = is_bad(self.setting(path));
        match (is_pod_bad, named("container", &self.containers_where(path, is_bad))) {
            (true, Some(containers)) => Some(format!("pod and {containers}")),
            (true, None) => Some("pod".into()),
            (false, containers) => containers,
        }
    }

    /// The containers that lack a setting, unless the pod has it for them.
    pub fn containers_lacking(&self, path: &str) -> Option<String> {
        if !self.setting(path).is_null() {
            return None;
        }
        named("container", &self.containers_where(path, Json::is_null))
    }
}

/// The values that a check objects to, sorted and each once.
#[derive(Default)]
pub(super) struct Offences(SortedSet<Name>);

impl Offences {
    /// Notes the value unless it is absent or allowed, and says whether it did.
    pub fn note(&mut self, value: &Json, allowed: &[&str]) -> bool {
        let is_bad = !value.is_empty() && !allowed.contains(&value.text());
        if is_bad {
            self.0.insert(value.some_name().unwrap_or_else(|| value.to_string().into()));
        }
        is_bad
    }

    pub fn note_all<'a>(
        &mut self,
        values: impl IntoIterator<Item = &'a Json>,
        allowed: &[&str],
    ) -> bool {
        let mut has_bad = false;
        for value in values {
            has_bad |= self.note(value, allowed);
        }
        has_bad
    }

    pub fn list(&self) -> Vec<Name> {
        self.0.iter().cloned().collect()
    }
}

pub(super) fn plural(noun: &str, count: usize) -> String {
    if count == 1 { noun.into() } else { format!("{noun}s") }
}

/// `"a", "b"`.
pub(super) fn quoted(names: &[Name]) -> String {
    format!("\"{}\"", names.join("\", \""))
}

/// `volume "a"` or `volumes "a", "b"`. `None` for no names.
pub(super) fn named(noun: &str, names: &[Name]) -> Option<String> {
    if names.is_empty() {
        return None;
    }
    Some(format!("{} {}", plural(noun, names.len()), quoted(names)))
}

/// `volume "a" uses` or `volumes "a", "b" use`.
pub(super) fn users(noun: &str, names: &[Name]) -> Option<String> {
    let verb = if names.len() == 1 { "uses" } else { "use" };
    Some(format!("{} {verb}", named(noun, names)?))
}
