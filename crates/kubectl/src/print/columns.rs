//! The columns that the API server gives each kind.

use podyard_model::Kind;

/// A heading and a template for the cell. A heading that starts with `+` is only in `-o wide`.
pub type Column = (&'static str, &'static str);

const NAME: Column = ("NAME", "{metadata.name}");
const AGE: Column = ("AGE", "{age:metadata.creationTimestamp|<unknown>}");
const CONTAINERS: Column = ("+CONTAINERS", "{names:spec.template.spec.containers}");
const IMAGES: Column = ("+IMAGES", "{images:spec.template.spec.containers}");
const SELECTOR: Column = ("+SELECTOR", "{selector:spec.selector|<none>}");
const PLAIN_SELECTOR: Column = ("+SELECTOR", "{pairs:spec.selector|<none>}");
const DESIRED: Column = ("DESIRED", "{spec.replicas|0}");
const CURRENT: Column = ("CURRENT", "{status.replicas|0}");
const READY: Column = ("READY", "{status.readyReplicas|0}");
const READY_OF_DESIRED: Column = ("READY", "{status.readyReplicas|0}/{spec.replicas|0}");
const PHASE: Column = ("STATUS", "{phase:}");
const STORAGE_CLASS: Column = ("STORAGECLASS", "{spec.storageClassName}");
const ATTRIBUTES: Column = ("VOLUMEATTRIBUTESCLASS", "{spec.volumeAttributesClassName|<unset>}");
const VOLUME_MODE: Column = ("+VOLUMEMODE", "{spec.volumeMode|<unset>}");

pub const EVENTS: &[Column] = &[
    ("LAST SEEN", "{age:lastTimestamp}"),
    ("TYPE", "{type}"),
    ("REASON", "{reason}"),
    ("OBJECT", "{lower:involvedObject.kind}/{involvedObject.name}"),
    ("+SUBOBJECT", "{involvedObject.fieldPath}"),
    ("+SOURCE", "{source.component}"),
    ("MESSAGE", "{first-line:message}"),
    ("+FIRST SEEN", "{age:firstTimestamp}"),
    ("+COUNT", "{count|1}"),
    ("+NAME", "{metadata.name}"),
];

/// Those of `kubectl events`.
pub const RECENT_EVENTS: &[Column] = &[
    ("LAST SEEN", "{event-age:}"),
    ("TYPE", "{type}"),
    ("REASON", "{reason}"),
    ("OBJECT", "{involvedObject.kind}/{involvedObject.name}"),
    ("MESSAGE", "{first-line:message}"),
];

const PODS: &[Column] = &[
    NAME,
    ("READY", "{pod-ready:}"),
    ("STATUS", "{pod-status:}"),
    ("RESTARTS", "{pod-restarts:}"),
    AGE,
    ("+IP", "{status.podIP|<none>}"),
    ("+NODE", "{spec.nodeName|<none>}"),
    ("+NOMINATED NODE", "{status.nominatedNodeName|<none>}"),
    ("+READINESS GATES", "{pod-gates:|<none>}"),
];

pub fn of(kind: Kind) -> &'static [Column] {
    match kind {
        Kind::Pod => PODS,
        Kind::Node => &[
            NAME,
            ("STATUS", "{node-status:}"),
            ("ROLES", "{roles:|<none>}"),
            AGE,
            ("VERSION", "{status.nodeInfo.kubeletVersion|v1.34.3}"),
            ("+INTERNAL-IP", "{internal-ip:|<none>}"),
            ("+EXTERNAL-IP", "{external-ip:|<none>}"),
            ("+OS-IMAGE", "{status.nodeInfo.osImage|<unknown>}"),
            ("+KERNEL-VERSION", "{status.nodeInfo.kernelVersion|<unknown>}"),
            ("+CONTAINER-RUNTIME", "{status.nodeInfo.containerRuntimeVersion|<unknown>}"),
        ],
        Kind::Namespace => &[NAME, ("STATUS", "{phase:|Active}"), AGE],
        Kind::Service => &[
            NAME,
            ("TYPE", "{spec.type|ClusterIP}"),
            ("CLUSTER-IP", "{spec.clusterIP|<none>}"),
            ("EXTERNAL-IP", "{list:spec.externalIPs|<none>}"),
            ("PORT(S)", "{service-ports:|<none>}"),
            AGE,
            PLAIN_SELECTOR,
        ],
        Kind::ReplicationController => {
            &[NAME, DESIRED, CURRENT, READY, AGE, CONTAINERS, IMAGES, PLAIN_SELECTOR]
        }
        Kind::ReplicaSet => &[NAME, DESIRED, CURRENT, READY, AGE, CONTAINERS, IMAGES, SELECTOR],
        Kind::Deployment => &[
            NAME,
            READY_OF_DESIRED,
            ("UP-TO-DATE", "{status.updatedReplicas|0}"),
            ("AVAILABLE", "{status.availableReplicas|0}"),
            AGE,
            CONTAINERS,
            IMAGES,
            SELECTOR,
        ],
        Kind::DeploymentConfig => &[
            NAME,
            ("REVISION", "{status.latestVersion|0}"),
            DESIRED,
            ("CURRENT", "{status.updatedReplicas|0}"),
            ("TRIGGERED BY", "{triggers:}"),
            CONTAINERS,
            IMAGES,
            PLAIN_SELECTOR,
        ],
        Kind::DaemonSet => &[
            NAME,
            ("DESIRED", "{status.desiredNumberScheduled|0}"),
            ("CURRENT", "{status.currentNumberScheduled|0}"),
            ("READY", "{status.numberReady|0}"),
            ("UP-TO-DATE", "{status.updatedNumberScheduled|0}"),
            ("AVAILABLE", "{status.numberAvailable|0}"),
            ("NODE SELECTOR", "{pairs:spec.template.spec.nodeSelector|<none>}"),
            AGE,
            CONTAINERS,
            IMAGES,
            SELECTOR,
        ],
        Kind::StatefulSet => &[NAME, READY_OF_DESIRED, AGE, CONTAINERS, IMAGES],
        Kind::ControllerRevision => &[
            NAME,
            ("CONTROLLER", "{controller-resource:|<none>}"),
            ("REVISION", "{revision}"),
            AGE,
        ],
        Kind::Job => &[
            NAME,
            ("STATUS", "{job-status:}"),
            ("COMPLETIONS", "{completions:}"),
            ("DURATION", "{job-duration:}"),
            AGE,
            CONTAINERS,
            IMAGES,
            SELECTOR,
        ],
        Kind::CronJob => &[
            NAME,
            ("SCHEDULE", "{spec.schedule}"),
            ("TIMEZONE", "{spec.timeZone|<none>}"),
            ("SUSPEND", "{Bool:spec.suspend|False}"),
            ("ACTIVE", "{count:status.active}"),
            ("LAST SCHEDULE", "{age:status.lastScheduleTime|<none>}"),
            AGE,
            ("+CONTAINERS", "{names:spec.jobTemplate.spec.template.spec.containers}"),
            ("+IMAGES", "{images:spec.jobTemplate.spec.template.spec.containers}"),
            ("+SELECTOR", "{selector:spec.jobTemplate.spec.selector|<none>}"),
        ],
        Kind::PodDisruptionBudget => &[
            NAME,
            ("MIN AVAILABLE", "{spec.minAvailable|N/A}"),
            ("MAX UNAVAILABLE", "{spec.maxUnavailable|N/A}"),
            ("ALLOWED DISRUPTIONS", "{status.disruptionsAllowed|0}"),
            AGE,
        ],
        Kind::PriorityClass => &[
            NAME,
            ("VALUE", "{value|0}"),
            ("GLOBAL-DEFAULT", "{globalDefault|false}"),
            AGE,
            ("PREEMPTIONPOLICY", "{preemptionPolicy}"),
        ],
        Kind::RuntimeClass => &[NAME, ("HANDLER", "{handler}"), AGE],
        Kind::LimitRange => &[NAME, ("CREATED AT", "{metadata.creationTimestamp}")],
        Kind::ResourceQuota => {
            &[NAME, ("REQUEST", "{quota-requests:}"), ("LIMIT", "{quota-limits:}"), AGE]
        }
        Kind::PersistentVolume => &[
            NAME,
            ("CAPACITY", "{spec.capacity.storage}"),
            ("ACCESS MODES", "{modes:spec.accessModes}"),
            ("RECLAIM POLICY", "{spec.persistentVolumeReclaimPolicy}"),
            PHASE,
            ("CLAIM", "{claim:spec.claimRef}"),
            STORAGE_CLASS,
            ATTRIBUTES,
            ("REASON", "{status.reason}"),
            AGE,
            VOLUME_MODE,
        ],
        Kind::PersistentVolumeClaim => &[
            NAME,
            PHASE,
            ("VOLUME", "{spec.volumeName}"),
            ("CAPACITY", "{status.capacity.storage}"),
            ("ACCESS MODES", "{modes:status.accessModes}"),
            STORAGE_CLASS,
            ATTRIBUTES,
            AGE,
            VOLUME_MODE,
        ],
        Kind::StorageClass => &[
            ("NAME", "{metadata.name}{default-class:}"),
            ("PROVISIONER", "{provisioner}"),
            ("RECLAIMPOLICY", "{reclaimPolicy|Delete}"),
            ("VOLUMEBINDINGMODE", "{volumeBindingMode|Immediate}"),
            ("ALLOWVOLUMEEXPANSION", "{allowVolumeExpansion|false}"),
            AGE,
        ],
        Kind::CSINode => &[NAME, ("DRIVERS", "{count:spec.drivers}"), AGE],
        Kind::ConfigMap => &[NAME, ("DATA", "{count:data}"), AGE],
        _ => &[NAME, AGE],
    }
}
