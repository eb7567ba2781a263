//! Every command, with its flags. `docs/commands.md` lists them for users.

use super::{
    Spec, apply, create, delete, get, logs, metadata, nodes, openshift, own, rollout, set,
    settings, taint, update,
};
use crate::context::Context;
use crate::failure::Outcome;
use crate::{describe, edit, tasks};

const FILES: &str = "filename|f= recursive|R kustomize|k!";
const CHOICE: &str = "selector|l= all";
const LISTING: &str = "selector|l= all-namespaces|A chunk-size#";
const WRITE: &str = "output|o= dry-run? field-manager= validate? save-config record";
const METADATA: &[&str] = &[
    FILES,
    CHOICE,
    WRITE,
    "all-namespaces|A field-selector= overwrite list local! resource-version!",
];
const CORDON: &[&str] = &["selector|l= dry-run?"];
const ROLLOUT: &[&str] = &[FILES, WRITE, "selector|l="];

const fn spec(
    path: &'static str,
    usage: &'static str,
    summary: &'static str,
    flags: &'static [&'static str],
    run: fn(&mut Context) -> Outcome,
) -> Spec {
    Spec { path, usage, summary, flags, run }
}

#[rustfmt::skip]
pub static KUBECTL: &[Spec] = &[
    spec("get", "TYPE [NAME...]", "List objects or events",
        &[FILES, LISTING, "output|o= field-selector= show-labels label-columns|L= sort-by= no-headers show-kind \
          ignore-not-found watch|w show-managed-fields show-all|a template! raw! watch-only!"], get::get),
    spec("describe", "TYPE [NAME...]", "Show objects in detail, with their events",
        &[FILES, LISTING, "show-events"], describe::describe),
    spec("events", "", "List events", &["all-namespaces|A for= types= no-headers output|o= watch|w"], get::events),
    spec("logs", "POD", "Print the descheduler's log",
        &["follow|f tail# selector|l= container|c= all-containers timestamps! since! previous|p!"], logs::logs),
    spec("apply", "-f FILE", "Create or update objects",
        &[FILES, WRITE, "overwrite server-side force-conflicts wait selector|l! prune! force!"], apply::apply),
    spec("replace", "-f FILE", "Replace objects", &[FILES, WRITE, "force"], apply::replace),
    spec("create", "-f FILE", "Create objects", &[FILES, WRITE, "selector|l! edit!"], apply::create),
    spec("create namespace|ns", "NEW", "Create a namespace", &[WRITE], create::namespace),
    spec("create deployment|deploy", "NEW", "Create a Deployment", &[WRITE, "image= replicas|r# port#"], create::deployment),
    spec("create deploymentconfig|dc", "NEW", "Create a DeploymentConfig", &[WRITE, "image="], openshift::create_config),
    spec("create priorityclass|pc", "NEW", "Create a PriorityClass",
        &[WRITE, "value# description= global-default preemption-policy="], create::priority_class),
    spec("create poddisruptionbudget|pdb", "NEW", "Create a disruption budget",
        &[WRITE, "selector= min-available= max-unavailable="], create::budget),
    spec("create quota|resourcequota", "NEW", "Create a ResourceQuota", &[WRITE, "hard= scopes="], create::quota),
    spec("create job", "NEW", "Create a Job", &[WRITE, "image= from="], create::job),
    spec("create cronjob|cj", "NEW", "Create a CronJob", &[WRITE, "image= schedule= restart="], create::cron_job),
    spec("create configmap|cm", "NEW", "Create a ConfigMap", &[WRITE, "from-file= from-literal= from-env-file!"], create::config_map),
    spec("run", "NEW", "Create a pod",
        &[WRITE, "image= labels|l= annotations= env= port# hostport# restart= command overrides= override-type= \
          replicas|r# requests= limits= image-pull-policy= stdin|i! tty|t! rm! expose! privileged! attach!"], create::run),
    spec("expose", "TYPE NAME", "Create a Service", &[FILES, WRITE, "port# target-port= name= type= selector="], create::expose),
    spec("delete", "TYPE [NAME...]", "Delete objects",
        &[FILES, CHOICE, "all-namespaces|A field-selector= output|o= dry-run? cascade? force grace-period# now \
          ignore-not-found wait timeout@"], delete::delete),
    spec("edit", "TYPE NAME", "Open an object in the editor", &[FILES, "output|o="], edit::edit),
    spec("patch", "TYPE NAME", "Change fields of an object", &[FILES, WRITE, "patch|p= patch-file= type= subresource= local!"], update::patch),
    spec("scale", "TYPE [NAME...]", "Set the number of replicas",
        &[FILES, CHOICE, WRITE, "replicas# current-replicas# timeout@"], update::scale),
    spec("label", "TYPE NAME KEY=VALUE...", "Set or remove labels", METADATA, metadata::label),
    spec("annotate", "TYPE NAME KEY=VALUE...", "Set or remove annotations", METADATA, metadata::annotate),
    spec("taint", "nodes NODE KEY=VALUE:EFFECT...", "Set or remove taints", &[CHOICE, WRITE, "overwrite"], taint::taint),
    spec("cordon", "NODE...", "Keep new pods off nodes", CORDON, nodes::cordon),
    spec("uncordon", "NODE...", "Let new pods onto nodes", CORDON, nodes::cordon),
    spec("drain", "NODE...", "Cordon nodes and evict their pods",
        &["selector|l= dry-run? force ignore-daemonsets delete-emptydir-data delete-local-data disable-eviction \
          grace-period# pod-selector= timeout@ skip-wait-for-delete-timeout# chunk-size#"], nodes::drain),
    spec("set image", "TYPE NAME CONTAINER=IMAGE...", "Change images", &[FILES, CHOICE, WRITE, "local!"], set::image),
    spec("set resources", "TYPE NAME", "Change requests and limits",
        &[FILES, CHOICE, WRITE, "containers|c= requests= limits= local!"], set::resources),
    spec("set env", "TYPE NAME KEY=VALUE...", "Change environment variables", &[FILES, CHOICE, WRITE, 
        "containers|c= env|e= overwrite list! from! keys! prefix! resolve! local!"], set::env),
    spec("rollout status", "TYPE NAME", "Wait for a rollout", &[FILES, "selector|l= watch|w timeout@ revision#"], tasks::rollout::status),
    spec("rollout history", "TYPE NAME", "List revisions", &[FILES, "selector|l= revision#"], rollout::history),
    spec("rollout restart", "TYPE NAME", "Replace all pods", ROLLOUT, rollout::restart),
    spec("rollout undo", "TYPE NAME", "Go back to an earlier revision", &[FILES, WRITE, "selector|l= to-revision#"], rollout::undo),
    spec("rollout pause", "TYPE NAME", "Hold a rollout", ROLLOUT, rollout::pause),
    spec("rollout resume", "TYPE NAME", "Let a rollout go on", ROLLOUT, rollout::pause),
    spec("rollout latest", "NAME", "Roll a DeploymentConfig out anew", &[WRITE], rollout::latest),
    spec("wait", "TYPE [NAME...]", "Wait for a condition",
        &[FILES, CHOICE, "all-namespaces|A field-selector= for= timeout@"], tasks::wait::wait),
    spec("config set-context", "", "Choose the namespace", &["current"], settings::set_context),
    spec("config current-context", "", "Name the context", &[], settings::current_context),
    spec("project", "[PROJECT]", "Show or choose the project", &["short|q"], openshift::project),
    spec("new-project", "NEW", "Create a project", &["node-selector= display-name= description= admin="], openshift::new_project),
    spec("manage-node", "NODE...", "Cordon, list or evacuate nodes (OpenShift 3)",
        &["schedulable evacuate list-pods selector= pod-selector= force dry-run? grace-period#"], openshift::manage_node),
    spec("router", "[NEW]", "Create a router (OpenShift 3)",
        &["create credentials= service-account= replicas# selector= ports= images= host-network stats-port# stats-user= stats-password= \
          output|o= dry-run?"], openshift::router),
    spec("api-resources", "", "List the kinds that Podyard models",
        &["namespaced! api-group! verbs! sort-by! output|o!"], settings::api_resources),
    spec("version", "", "Name the modelled release", &["client short"], settings::version),
];

#[rustfmt::skip]
pub static OWN: &[Spec] = &[
    spec("sleep", "SECONDS", "Let simulated time pass", &[], own::sleep),
    spec("deschedule", "", "Run one descheduler round", &[], own::deschedule),
    spec("quirk", "enable|disable QUIRK", "Switch a past behaviour", &[], own::quirk),
    spec("kubelet", "stop|start|restart NODE", "Make a node fail or return", &[], own::kubelet),
    spec("pressure", "NODE memory|disk|pid on|off", "Set a node's pressure condition", &[], own::pressure),
    spec("help", "", "List the commands", &[], own::help),
];

/// Real commands that Podyard lacks, and the nearest that it has.
pub const LACKING: [(&str, &str); 10] = [
    ("get-contexts view", "config current-context"),
    ("use-context", "config set-context"),
    ("top", "describe nodes"),
    ("exec attach debug cp port-forward rsh", "describe pod"),
    ("autoscale idle", "scale"),
    ("explain api-versions", "api-resources"),
    ("diff", "apply --dry-run=server -o yaml"),
    ("new-app", "create deployment"),
    ("cluster-info status", "get all"),
    ("projects", "get namespaces"),
];
