//! Every command, in the order of the help. `docs/commands.md` lists them for users.

use super::spec::Spec;
use super::{
    apply, autoscale, create, create_workload, delete, descheduler, describe, events, expose, get,
    manage_node, metadata, nodes, openshift, own, project, revisions, rollout, run, set, settings,
    taint, update, wait,
};

/// The programs that run kubectl's commands.
pub const CLIENTS: [&str; 4] = ["kubectl", "oc", "oadm", "k"];

pub static KUBECTL: &[&Spec] = &[
    &get::GET,
    &describe::DESCRIBE,
    &events::EVENTS,
    &descheduler::LOGS,
    &apply::APPLY,
    &apply::REPLACE,
    &apply::CREATE,
    &create::NAMESPACE,
    &create_workload::DEPLOYMENT,
    &openshift::CREATE_CONFIG,
    &create::PRIORITY_CLASS,
    &create::BUDGET,
    &create::QUOTA,
    &create_workload::JOB,
    &create_workload::CRON_JOB,
    &create::CONFIG_MAP,
    &run::RUN,
    &expose::EXPOSE,
    &delete::DELETE,
    &update::EDIT,
    &update::PATCH,
    &update::SCALE,
    &autoscale::AUTOSCALE,
    &metadata::LABEL,
    &metadata::ANNOTATE,
    &taint::TAINT,
    &nodes::CORDON,
    &nodes::UNCORDON,
    &nodes::DRAIN,
    &set::SET_IMAGE,
    &set::SET_RESOURCES,
    &set::SET_ENV,
    &rollout::STATUS,
    &revisions::HISTORY,
    &rollout::RESTART,
    &revisions::UNDO,
    &rollout::PAUSE,
    &rollout::RESUME,
    &rollout::LATEST,
    &wait::WAIT,
    &settings::SET_CONTEXT,
    &settings::CURRENT_CONTEXT,
    &project::PROJECT,
    &project::NEW_PROJECT,
    &manage_node::MANAGE_NODE,
    &openshift::ROUTER,
    &settings::API_RESOURCES,
    &settings::VERSION,
];

/// Podyard's own steps, each a program by itself.
pub static OWN: &[&Spec] = &[
    &own::SLEEP,
    &descheduler::DESCHEDULE,
    &descheduler::RESTART,
    &own::QUIRK,
    &own::KUBELET,
    &own::PRESSURE,
    &autoscale::SET_LOAD,
    &autoscale::NODE_GROUPS,
    &autoscale::CLOUD,
    &own::LIFELIKE,
    &own::CLEAR,
    &own::HELP,
];

/// Real commands that Podyard lacks, and the nearest that it has.
pub struct Lacking {
    pub names: &'static [&'static str],
    pub nearest: &'static str,
}

pub const LACKING: &[Lacking] = &[
    Lacking { names: &["get-contexts", "view"], nearest: "config current-context" },
    Lacking { names: &["use-context"], nearest: "config set-context" },
    Lacking { names: &["top"], nearest: "describe nodes" },
    Lacking {
        names: &["exec", "attach", "debug", "cp", "port-forward", "rsh"],
        nearest: "describe pod",
    },
    Lacking { names: &["idle"], nearest: "scale" },
    Lacking { names: &["explain", "api-versions"], nearest: "api-resources" },
    Lacking { names: &["diff"], nearest: "apply --dry-run=server -o yaml" },
    Lacking { names: &["new-app"], nearest: "create deployment" },
    Lacking { names: &["cluster-info", "status"], nearest: "get all" },
    Lacking { names: &["projects"], nearest: "get namespaces" },
];
