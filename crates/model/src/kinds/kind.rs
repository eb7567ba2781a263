//! What can be asked of any kind, answered from its definition.

use std::fmt;

use super::definition::{Role, Scope};
use super::{Kind, policy, workload};
use crate::{Json, Parsed};

impl Kind {
    pub fn named(name: &str) -> Option<Kind> {
        Kind::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    /// The kind of an object, unless only the name is one of ours, as with a Knative `Service`.
    pub fn of(json: &Json) -> Option<Kind> {
        let kind = match json["kind"].text() {
            "Project" => Kind::Namespace,
            name => Kind::named(name)?,
        };
        if kind == Kind::Policy && policy::is_namesake(json) {
            return None;
        }
        let group = group_of(json["apiVersion"].text());
        let is_ours = group.is_empty()
            || group == kind.group()
            || kind.definition().old_groups.contains(&group);
        is_ours.then_some(kind)
    }

    /// The kind that kubectl means by `po`, `pods`, `Pod` or `deployments.apps`.
    pub fn from_resource(word: &str) -> Option<Kind> {
        let word = word.to_lowercase();
        let (name, group) = word.split_once('.').unwrap_or((&word, ""));
        let group = group.strip_prefix("v1.").unwrap_or(group);
        let mut kinds = Kind::ALL.iter().copied();
        kinds.find(|kind| kind.is_called(name) && kind.group().starts_with(group))
    }

    fn is_called(self, word: &str) -> bool {
        self.name().eq_ignore_ascii_case(word)
            || self.plural() == word
            || self.short_names().contains(&word)
    }

    pub fn api_version(self) -> &'static str {
        self.definition().api_version
    }

    pub fn plural(self) -> &'static str {
        self.definition().plural
    }

    pub fn short_names(self) -> &'static [&'static str] {
        self.definition().short_names
    }

    /// The API group, empty for the core one.
    pub fn group(self) -> &'static str {
        group_of(self.api_version())
    }

    /// `word` with the group, as in `deployments.apps`.
    pub fn qualified(self, word: &str) -> String {
        if self.group().is_empty() { word.into() } else { format!("{word}.{}", self.group()) }
    }

    pub fn is_namespaced(self) -> bool {
        self.definition().scope == Scope::Namespaced
    }

    /// A component's configuration: a cluster has at most one of each, whatever its name.
    pub fn is_policy(self) -> bool {
        matches!(self.definition().role, Role::Policy)
    }

    /// What pods and nodes are placed under or refer to: a policy, a class, a claim, a quota…
    pub fn is_supporting(self) -> bool {
        matches!(self.definition().role, Role::Policy | Role::Support | Role::Scaling)
    }

    /// What an autoscaler is told to do.
    pub fn is_for_autoscaler(self) -> bool {
        matches!(self.definition().role, Role::Scaling)
    }

    /// Whether a cluster that has Kubernetes alone knows nothing of it, and runs nothing for it.
    pub fn is_for_node_autoscaler(self) -> bool {
        self.is_for_autoscaler() && self != Kind::HorizontalPodAutoscaler
    }

    /// Whether one such object is enough for nodes to come and go.
    pub fn moves_nodes(self) -> bool {
        matches!(self, Kind::NodeGroup | Kind::MachineSet | Kind::NodePool)
    }

    /// Whether it has a pod template.
    pub fn is_workload(self) -> bool {
        matches!(self.definition().role, Role::Workload { .. })
    }

    /// A pod, or a workload.
    pub fn runs_pods(self) -> bool {
        matches!(self.definition().role, Role::Pod | Role::Workload { .. })
    }

    /// Whether it has `spec.replicas` and the scale subresource.
    pub fn is_scalable(self) -> bool {
        matches!(self.definition().role, Role::Workload { is_scalable: true, .. })
    }

    /// Whether a file's objects of this kind are created after those of `other`.
    pub fn is_created_after(self, other: Kind) -> bool {
        self > other
    }

    /// Where a workload keeps its pod template.
    pub fn template_path(self) -> &'static str {
        if let Role::Workload { template_path, .. } = self.definition().role {
            template_path
        } else {
            workload::TEMPLATE
        }
    }

    /// Refuses a new version of an object that changes what is immutable.
    pub fn check_update(self, old: &Json, new: &Json) -> Parsed<()> {
        match self.definition().check_update {
            Some(check) => check(old, new),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}
