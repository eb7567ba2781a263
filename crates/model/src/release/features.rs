//! The one table of what differs between releases. The manual's list is made from it.

use super::Version;
use crate::nearest;

/// Makes the enum and its table from one list, so that they cannot differ.
macro_rules! features {
    ($($feature:ident: $origin:expr, $summary:literal;)*) => {
        /// A behaviour that some releases have and others lack.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Feature { $(#[doc = $summary] $feature),* }

        const ROWS: &[Row] =
            &[$(Row { feature: Feature::$feature, origin: $origin, summary: $summary }),*];
    };
}

features! {
    SleepHooks: since(30, Topic::Fields),
        "A `preStop` hook can `sleep`.";
    AppArmorFields: since(30, Topic::Fields),
        "`appArmorProfile` is a field.";
    InitImagesCount: since(30, Topic::Scheduler),
        "ImageLocality counts the images of init containers.";
    UnnamedNodesAreNotHelpful: since(30, Topic::Wording),
        "Preemption is `not helpful` on the nodes that a pod does not name.";
    DrainSaysThatDeclare: since(30, Topic::Wording),
        "`kubectl drain` says `cannot delete` twice, and `Pods that declare no controller` with \
         the `that`.";

    AffinityLabelKeys: since(31, Topic::Fields),
        "Pod affinity follows `matchLabelKeys` and `mismatchLabelKeys`.";
    JobSuccessPolicy: since(31, Topic::Fields),
        "A Job follows its `successPolicy`.";
    DaemonUpdateCountsUnavailable: since(31, Topic::Controllers),
        "A DaemonSet's update counts old pods that are already down against `maxUnavailable`.";
    JobsEndInTwoSteps: since(31, Topic::Controllers),
        "A Job first has `SuccessCriteriaMet` or `FailureTarget`, and finishes once its last pod \
         has stopped.";
    RecursiveReadOnlyMounts: since(31, Topic::Fields),
        "A mount can be `recursiveReadOnly`.";
    TrafficDistribution: since(31, Topic::Fields),
        "A Service can have a `trafficDistribution`.";
    NewPodsWakeSpread: since(31, Topic::Queue),
        "A pod that waits for an even spread is tried again when another pod is placed.";
    PodSecurityAllowsEngineType: since(31, Topic::Admission),
        "Pod Security allows the SELinux type `container_engine_t`.";
    KubeletSaysWhyPredicateFailed: since(31, Topic::Wording),
        "A kubelet's `Predicate … failed` says why.";
    DrainErrorHasSpace: since(31, Topic::Wording),
        "`kubectl drain` puts a space after `due to error:`.";
    NodesBeyondVolumeAreCounted: since(31, Topic::Wording),
        "FailedScheduling counts the nodes that a volume's hostname leaves out.";
    WaitForCreate: since(31, Topic::Wording),
        "`kubectl wait` takes `--for=create`.";

    JobManagedBy: since(32, Topic::Fields),
        "A Job can be `managedBy` another controller.";
    SidecarsFillNodes: since(32, Topic::Scheduler),
        "NodeResourcesFit's score counts the sidecars of a node's pods beside their other \
         containers.";
    QueueingHints: since(32, Topic::Queue),
        "A waiting pod is tried again only after a change that its plugins think could help it.";
    PodSecurityAllowsTcpBuffers: since(32, Topic::Admission),
        "Pod Security allows the sysctls `tcp_rmem` and `tcp_wmem`.";
    LongerNodeGrace: since(32, Topic::Controllers),
        "A silent node counts as lost after 50 s in place of 40 s.";
    UnnamedNodesAreCounted: since(32, Topic::Wording),
        "FailedScheduling counts the nodes that a pod does not name, as `didn't satisfy \
         plugin(s)`.";
    ScalingSaysFromThenTo: since(32, Topic::Wording),
        "A Deployment's events say `from 1 to 2` in place of `to 2 from 1`.";
    PreemptionPolicyColumn: since(32, Topic::Wording),
        "`kubectl get priorityclass` shows the preemption policy.";
    ScaleNamesWhatIsMissing: since(32, Topic::Wording),
        "`kubectl scale` names the object that it did not find.";
    DrainSaysDeadline: since(32, Topic::Wording),
        "A drain that times out on a stopping pod says `context deadline exceeded`.";

    UserNamespaces: since(33, Topic::Fields),
        "A pod can have `hostUsers` and `procMount`.";
    ResizePolicy: since(33, Topic::Fields),
        "A container can have a `resizePolicy`.";
    VolumeOwnerPolicies: since(33, Topic::Fields),
        "A pod can have a `supplementalGroupsPolicy` and an `seLinuxChangePolicy`.";
    BalanceSkipsPodsWithoutRequests: since(33, Topic::Scheduler),
        "NodeResourcesBalancedAllocation gives no score to a pod that requests nothing.";
    IdleSchedulerEndsBackoff: since(33, Topic::Queue),
        "A scheduler with nothing else to do tries a pod before its backoff is over.";
    AffinityWaitsForNewDomain: since(33, Topic::Queue),
        "A node's change wakes a pod that pod affinity holds back only if it changes the node's \
         domain.";
    NamespacesLosePodsFirst: since(33, Topic::Controllers),
        "A deleted namespace loses its pods first, and all else once they have gone.";
    VolumeAffinityReworded: since(33, Topic::Wording),
        "`had volume node affinity conflict` becomes `didn't match PersistentVolume's node \
         affinity`.";
    QuotaAgeComesLast: since(33, Topic::Wording),
        "`kubectl get quota` shows the age last.";

    PodLevelResources: since(34, Topic::Fields),
        "A pod's own `resources` count, beside its containers'.";
    ResourceClaims: since(34, Topic::Fields),
        "A pod can have `resourceClaims`.";
    VolumeAttributesClasses: since(34, Topic::Fields),
        "A claim can have a `volumeAttributesClassName`.";
    SidecarHostPorts: since(34, Topic::Scheduler),
        "The host ports of sidecar containers count as taken.";
    NamespaceSelectorMatchesUnlabelled: since(34, Topic::Scheduler),
        "By a bug (kubernetes#141526), a pod's own `namespaceSelector` with only `NotIn` or \
         `DoesNotExist` matches every namespace. A further demand with `In` or `Exists` avoids \
         that.";
    DynamicResourcesPlugin: since(34, Topic::Scheduler),
        "DynamicResources is a default plugin, and adds `no new claims to deallocate` to \
         FailedScheduling.";
    SpreadLabelKeysAreStored: since(34, Topic::Admission),
        "A spread's `matchLabelKeys` are written into its selector when the pod is created.";
    PodSecurityChecksProbeHosts: since(34, Topic::Admission),
        "Pod Security refuses a `host` in probes and hooks.";
    AppArmorAnnotationsRetired: since(34, Topic::Wording),
        "A pod's `appArmorProfile` is no longer copied to annotations, which Pod Security named \
         in its refusals.";
    OversizeIsNotHelpful: since(34, Topic::Wording),
        "Preemption is `not helpful` on a node that is smaller than the pod's request.";
    TaintReasonHidesKey: since(34, Topic::Wording),
        "`had untolerated taint {key: value}` becomes `had untolerated taint(s)`.";
    ClaimInUseReworded: since(34, Topic::Wording),
        "The reason for a ReadWriteOncePod claim starts `node(s) unavailable due to`.";
    DeleteNamesNamespace: since(34, Topic::Wording),
        "`kubectl delete` says `from default namespace`.";
    AutoscaleTakesResources: since(34, Topic::Wording),
        "`kubectl autoscale` takes `--cpu` and `--memory`, and warns of `--cpu-percent`.";

    ImageVolumes: since(35, Topic::Fields),
        "A volume can be an `image`.";
    RestartRules: since(35, Topic::Fields),
        "A container can have `restartPolicyRules`.";
    HostnameOverride: since(35, Topic::Fields),
        "A pod can have a `hostnameOverride`.";
    EnvFiles: since(35, Topic::Fields),
        "A variable can come from a `fileKeyRef`.";
    TiesGoByOrder: since(35, Topic::Scheduler),
        "A tie for the top score goes by the order of the nodes, and not by lot.";
    PodsGetTopologyLabels: since(35, Topic::Admission),
        "A pod gets its node's zone and region as labels.";
    PodSecuritySparesUserNamespaces: since(35, Topic::Admission),
        "Pod Security lets a pod with `hostUsers: false` run as root, and at the baseline level \
         set `procMount`.";
    TerminatingReplicas: since(35, Topic::Controllers),
        "Deployments and ReplicaSets report `terminatingReplicas`, so a Deployment hears of each \
         pod that stops.";
    ScaleSaysNotFound: since(35, Topic::Wording),
        "`kubectl scale` gives the server's `NotFound` for a missing object.";
    AutoscalerTolerance: since(35, Topic::Fields),
        "A HorizontalPodAutoscaler's `behavior` can set its `tolerance`.";

    BalanceScoresTheChange: since(36, Topic::Scheduler),
        "NodeResourcesBalancedAllocation prefers the nodes whose use of CPU and memory the pod \
         makes more even, where it preferred those that end most even.";
    ImageVolumesCount: since(36, Topic::Scheduler),
        "ImageLocality counts the images of volumes.";
    NodeDeclaredFeatures: since(36, Topic::Scheduler),
        "A pod that uses `RestartAllContainers` needs a node that lists it among its \
         `declaredFeatures`.";
    SidecarRestartRules: since(36, Topic::Admission),
        "A sidecar can have `restartPolicyRules`, for which 1.35 refuses the pod.";
    RepellerWakesPod: since(36, Topic::Queue),
        "A waiting pod is tried again when a pod whose anti-affinity repelled it goes.";
    DrainSaysCannotDeleteOnce: since(36, Topic::Wording),
        "`kubectl drain` says `cannot delete` once for pods that have no controller, and not \
         twice.";
    UndoWarnsOfApply: since(36, Topic::Wording),
        "`kubectl rollout undo` warns where the workload was applied.";

    DaemonSetCountsExcludedNodes: Origin::Quirk("daemonset-counts-excluded-nodes"),
        "Nodes that a project's selector excludes get no pod but count as desired (OpenShift \
         3.10).";
    KubeletLegacyReasons: Origin::Quirk("kubelet-legacy-reasons"),
        "Rejections carry the Kubernetes 1.0 names, such as HostPortConflict.";
    DeschedulerStaleNodes: Origin::Quirk("descheduler-stale-nodes"),
        "The descheduler reads the node list once, when it starts (0.10).";
    DeschedulerFirstMatchDecides: Origin::Quirk("descheduler-first-match-decides"),
        "The first node with matching labels decides whether a pod fits anywhere (up to 0.10).";
    DeschedulerSpreadCountsAllPods: Origin::Quirk("descheduler-spread-counts-all-pods"),
        "Topology spread counts protected pods too, with the 0.20 choice of victims.";
    DeschedulerSpreadIgnoresProtection: Origin::Quirk("descheduler-spread-ignores-protection"),
        "Topology spread counts all pods and evicts its choice without asking the evictor \
         (0.20).";
    SchedulerMissesCordons: Origin::Quirk("scheduler-misses-cordons"),
        "The scheduler's node cache never hears of a cordon (a hypothesis).";
}

struct Row {
    feature: Feature,
    origin: Origin,
    summary: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It is on in this version and in all later ones.
    Since(Version, Topic),
    /// No modelled version has it. A scenario turns it on by this name.
    Quirk(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Scheduler,
    Queue,
    Fields,
    Admission,
    Controllers,
    /// It changes what is printed, and never where a pod goes.
    Wording,
}

const fn since(minor: u32, topic: Topic) -> Origin {
    Origin::Since(Version::of_minor(minor), topic)
}

impl Feature {
    pub fn all() -> impl Iterator<Item = Feature> {
        ROWS.iter().map(|row| row.feature)
    }

    pub fn quirks() -> impl Iterator<Item = Feature> {
        Feature::all().filter(|feature| feature.since().is_none())
    }

    /// The quirk of this name, or a message that lists the known ones.
    pub fn quirk_named(name: &str) -> Result<Feature, String> {
        if let Some(quirk) = Feature::quirks().find(|quirk| quirk.quirk_name() == name) {
            return Ok(quirk);
        }
        let known: Vec<&str> = Feature::quirks().map(Feature::quirk_name).collect();
        Err(match nearest(name, known.iter().copied()) {
            Some(near) => format!("unknown quirk {name:?}; did you mean \"{near}\"?"),
            None => format!("unknown quirk {name:?}; the quirks are {}", known.join(", ")),
        })
    }

    pub fn origin(self) -> Origin {
        ROWS[self as usize].origin
    }

    /// `None` for a quirk.
    pub fn since(self) -> Option<Version> {
        match self.origin() {
            Origin::Since(version, _) => Some(version),
            Origin::Quirk(_) => None,
        }
    }

    /// Empty for a feature that is no quirk.
    pub fn quirk_name(self) -> &'static str {
        match self.origin() {
            Origin::Since(..) => "",
            Origin::Quirk(name) => name,
        }
    }

    pub fn can_move_pods(self) -> bool {
        !matches!(self.origin(), Origin::Since(_, Topic::Wording))
    }

    /// A sentence or two of Markdown.
    pub fn summary(self) -> &'static str {
        ROWS[self as usize].summary
    }

    fn bit(self) -> u128 {
        1 << self as u32
    }
}

/// A set of features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features(u128);

const _: () = assert!(ROWS.len() <= u128::BITS as usize);

impl Features {
    #[inline]
    pub fn has(self, feature: Feature) -> bool {
        self.0 & feature.bit() != 0
    }

    pub fn with(self, feature: Feature, on: bool) -> Features {
        Features(if on { self.0 | feature.bit() } else { self.0 & !feature.bit() })
    }

    pub fn iter(self) -> impl Iterator<Item = Feature> {
        Feature::all().filter(move |feature| self.has(*feature))
    }
}

impl FromIterator<Feature> for Features {
    fn from_iter<T: IntoIterator<Item = Feature>>(features: T) -> Features {
        features.into_iter().fold(Features::default(), |all, feature| all.with(feature, true))
    }
}
