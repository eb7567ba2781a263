//! The kinds that Podyard stores, and how objects are named.

use std::cmp::Ordering;
use std::fmt;

use crate::Name;

macro_rules! kinds {
    ($($kind:ident $api:literal $plural:literal [$($short:literal)*] $namespaced:literal;)*) => {
        /// In the order that a file's objects are created: what is referred to comes first.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind { $($kind),* }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$kind),*];

            pub fn name(self) -> &'static str {
                match self { $(Kind::$kind => stringify!($kind)),* }
            }

            pub fn api_version(self) -> &'static str {
                match self { $(Kind::$kind => $api),* }
            }

            pub fn plural(self) -> &'static str {
                match self { $(Kind::$kind => $plural),* }
            }

            pub fn short_names(self) -> &'static [&'static str] {
                match self { $(Kind::$kind => &[$($short),*]),* }
            }

            pub fn is_namespaced(self) -> bool {
                match self { $(Kind::$kind => $namespaced),* }
            }
        }
    };
}

kinds! {
    Namespace "v1" "namespaces" ["ns" "project" "projects"] false;
    ConfigMap "v1" "configmaps" ["cm"] true;
    KubeSchedulerConfiguration "kubescheduler.config.k8s.io/v1" "kubeschedulerconfigurations" [] false;
    Policy "v1" "policies" [] false;
    DeschedulerPolicy "descheduler/v1alpha2" "deschedulerpolicies" [] false;
    Scheduler "config.openshift.io/v1" "schedulers" [] false;
    KubeDescheduler "operator.openshift.io/v1" "kubedeschedulers" [] false;
    PriorityClass "scheduling.k8s.io/v1" "priorityclasses" ["pc"] false;
    RuntimeClass "node.k8s.io/v1" "runtimeclasses" [] false;
    StorageClass "storage.k8s.io/v1" "storageclasses" ["sc"] false;
    LimitRange "v1" "limitranges" ["limits"] true;
    ResourceQuota "v1" "resourcequotas" ["quota"] true;
    Node "v1" "nodes" ["no"] false;
    CSINode "storage.k8s.io/v1" "csinodes" [] false;
    PersistentVolume "v1" "persistentvolumes" ["pv"] false;
    PersistentVolumeClaim "v1" "persistentvolumeclaims" ["pvc"] true;
    Service "v1" "services" ["svc"] true;
    PodDisruptionBudget "policy/v1" "poddisruptionbudgets" ["pdb"] true;
    ControllerRevision "apps/v1" "controllerrevisions" [] true;
    Pod "v1" "pods" ["po"] true;
    ReplicaSet "apps/v1" "replicasets" ["rs"] true;
    ReplicationController "v1" "replicationcontrollers" ["rc"] true;
    Deployment "apps/v1" "deployments" ["deploy"] true;
    DeploymentConfig "apps.openshift.io/v1" "deploymentconfigs" ["dc"] true;
    StatefulSet "apps/v1" "statefulsets" ["sts"] true;
    DaemonSet "apps/v1" "daemonsets" ["ds"] true;
    Job "batch/v1" "jobs" [] true;
    CronJob "batch/v1" "cronjobs" ["cj"] true;
}

impl Kind {
    pub fn named(name: &str) -> Option<Kind> {
        Kind::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    /// The kind that kubectl means by `po`, `pods`, `Pod` or `deployments.apps`.
    pub fn from_resource(word: &str) -> Option<Kind> {
        let word = word.to_lowercase();
        let (word, group) = word.split_once('.').unwrap_or((&word, ""));
        Kind::ALL.iter().copied().find(|kind| {
            let named = kind.name().eq_ignore_ascii_case(word)
                || kind.plural() == word
                || kind.short_names().contains(&word);
            named && kind.group().starts_with(group.strip_prefix("v1.").unwrap_or(group))
        })
    }

    /// The API group, empty for the core one.
    pub fn group(self) -> &'static str {
        self.api_version().split_once('/').map_or("", |(group, _)| group)
    }

    /// `word` with the group, as in `deployments.apps`.
    pub fn qualified(self, word: &str) -> String {
        if self.group().is_empty() { word.into() } else { format!("{word}.{}", self.group()) }
    }

    /// A component's configuration: a cluster has at most one of each, whatever its name.
    pub fn is_policy(self) -> bool {
        (Kind::KubeSchedulerConfiguration..=Kind::KubeDescheduler).contains(&self)
    }

    /// Whether it has a pod template.
    pub fn is_workload(self) -> bool {
        self > Kind::Pod
    }

    /// Where a workload keeps its pod template.
    pub fn template_path(self) -> &'static str {
        if self == Kind::CronJob { "spec.jobTemplate.spec.template" } else { "spec.template" }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// An object's name within its kind. The namespace is empty for a cluster-wide one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key {
    pub namespace: Name,
    pub name: Name,
}

/// By namespace, then by name. Most keys share their namespace, and equality is the cheaper test.
impl Ord for Key {
    fn cmp(&self, other: &Key) -> Ordering {
        if self.namespace == other.namespace {
            self.name.cmp(&other.name)
        } else {
            self.namespace.cmp(&other.namespace)
        }
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Key) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Key {
    pub fn new(namespace: &str, name: &str) -> Key {
        Key { namespace: namespace.into(), name: name.into() }
    }

    pub fn global(name: &str) -> Key {
        Key::new("", name)
    }

    /// Reads `namespace/name` or `name`, as `Display` writes them.
    pub fn parse(text: &str) -> Key {
        text.split_once('/')
            .map_or_else(|| Key::global(text), |(space, name)| Key::new(space, name))
    }

    /// Another object of the same namespace.
    pub fn sibling(&self, name: &str) -> Key {
        Key { namespace: self.namespace.clone(), name: name.into() }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.namespace.is_empty() {
            f.write_str(&self.name)
        } else {
            write!(f, "{}/{}", self.namespace, self.name)
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ref {
    pub kind: Kind,
    pub key: Key,
}

impl Ref {
    /// Drops the namespace of a cluster-wide kind.
    pub fn new(kind: Kind, namespace: &str, name: &str) -> Ref {
        Ref { kind, key: Key::new(if kind.is_namespaced() { namespace } else { "" }, name) }
    }
}

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.key)
    }
}
