//! Pods and pod templates.

use podyard_model::Json;

use super::{METADATA, NAME, Sheet, generic};
use crate::print::time::{human_duration, moment};
use crate::print::{filled, join, sorted};

const PLACE: &str = "\
?Priority:\t{spec.priority}
?Priority Class Name:\t{spec.priorityClassName}
?Runtime Class Name:\t{spec.runtimeClassName}
?Service Account:\t{spec.serviceAccountName}
";
const NODE_RULES: &str = "Node-Selectors:\t{labels:nodeSelector|<none>}\nTolerations:\t{tolerations:tolerations|<none>}\n";
const SPREAD: &str = "?Topology Spread Constraints:\t{spread:topologySpreadConstraints}\n";

pub fn pod(sheet: &mut Sheet, pod: &Json) {
    let (spec, status) = (&pod["spec"], &pod["status"]);
    sheet.put(&[NAME, PLACE].concat(), pod);
    sheet.put(
        if spec.has("nodeName") {
            "Node:\t{spec.nodeName}/{status.hostIP}\n"
        } else {
            "Node:\t<none>\n"
        },
        pod,
    );
    sheet.put("?Start Time:\t{date:startTime}\n", status);
    sheet.put(METADATA, pod);
    match moment(pod.at("metadata.deletionTimestamp"))
        .filter(|_| !matches!(status["phase"].text(), "Succeeded" | "Failed"))
    {
        Some(due) => {
            let lasts = if due > sheet.now + 1000 {
                "<invalid>".into()
            } else {
                human_duration(sheet.now - due)
            };
            sheet.line(&format!("Status:\tTerminating (lasts {lasts})"));
            sheet.put("Termination Grace Period:\t{metadata.deletionGracePeriodSeconds}s\n", pod);
        }
        None => sheet.put("Status:\t{phase}\n", status),
    }
    sheet.put("?Reason:\t{reason}\n?Message:\t{message}\nIP:\t{podIP}\n", status);
    sheet.rows_or_none("IPs:", "  IP:\t{ip}\n", status["podIPs"].items());
    sheet.put(
        "?Controlled By:\t{controller:}\n?NominatedNodeName:\t{status.nominatedNodeName}\n",
        pod,
    );
    if !spec["resources"].is_empty() {
        sheet.line("Resources:");
        sheet.indented("  ", &|sheet| resources(sheet, spec));
    }
    containers(sheet, "", spec, status);
    sheet.rows(
        "Conditions:\n  Type\tStatus",
        "  {type} \t{status} \n",
        status["conditions"].items(),
    );
    volumes(sheet, "", spec);
    sheet.put("QoS Class:\t{qosClass}\n", status);
    sheet.put(&[NODE_RULES, SPREAD].concat(), spec);
}

pub fn template(sheet: &mut Sheet, template: &Json) {
    let spec = &template["spec"];
    sheet.put(
        "Pod Template:\n  Labels:\t{labels:metadata.labels|<none>}\n?  Annotations:\t{annotations:metadata.annotations}\n\
         ?  Service Account:\t{spec.serviceAccountName}\n",
        template,
    );
    containers(sheet, "  ", spec, &Json::Null);
    volumes(sheet, "  ", spec);
    sheet.indented("  ", &|sheet| {
        sheet.put(
            &[SPREAD, "?Priority Class Name:\t{priorityClassName}\n", NODE_RULES].concat(),
            spec,
        )
    });
}

/// Starts an item of a list whose heading has this indent.
fn item_name(sheet: &mut Sheet, indent: &str, item: &Json) {
    sheet.put(if indent.is_empty() { "  {name}:\n" } else { "   {name}:\n" }, item);
}

fn containers(sheet: &mut Sheet, indent: &str, spec: &Json, status: &Json) {
    for (heading, list, statuses) in [
        ("Init Containers", "initContainers", "initContainerStatuses"),
        ("Containers", "containers", "containerStatuses"),
    ] {
        if !spec[list].is_empty() {
            sheet.line(&format!("{indent}{heading}:"));
        }
        for item in spec[list].items() {
            item_name(sheet, indent, item);
            let status =
                status[statuses].items().iter().find(|status| status["name"] == item["name"]);
            sheet.indented("    ", &|sheet| container(sheet, item, status));
        }
    }
}

fn container(sheet: &mut Sheet, container: &Json, status: Option<&Json>) {
    status.inspect(|status| sheet.put("Container ID:\t{containerID}\n", status));
    sheet.put("Image:\t{image}\n", container);
    status.inspect(|status| sheet.put("Image ID:\t{imageID}\n", status));
    let ports = container["ports"].items();
    for (heading, number) in [("Port", "{containerPort}"), ("Host Port", "{hostPort|0}")] {
        let shown = join(ports, ", ", |port| {
            [number, "/{protocol|TCP}", "? ({name})"].map(|part| filled(part, port)).concat()
        });
        sheet.line(&format!(
            "{heading}{}:\t{}",
            if ports.len() > 1 { "s" } else { "" },
            if ports.is_empty() { "<none>" } else { &shown }
        ));
    }
    for (heading, list) in [("Command:", "command"), ("Args:", "args")] {
        let lines = container[list].items().iter().flat_map(|word| word.text().split('\n'));
        sheet.rows(heading, "  {}\n", Json::list(lines).items());
    }
    if let Some(status) = status {
        state(sheet, "State:", &status["state"]);
        if status["lastState"].has("terminated") {
            state(sheet, "Last State:", &status["lastState"]);
        }
        sheet.put("Ready:\t{Bool:ready|False}\nRestart Count:\t{restartCount|0}\n", status);
    }
    resources(sheet, container);
    sheet.put("?Liveness:\t{probe:livenessProbe}\n?Readiness:\t{probe:readinessProbe}\n?Startup:\t{probe:startupProbe}\n", container);
    let variables = container["env"].items().iter().map(variable);
    sheet.rows_or_none("Environment:", "  {}\n", Json::list(variables).items());
    let mounts = sorted(&container["volumeMounts"], "{mountPath}").into_iter().map(|mount| {
        let mode = if mount["readOnly"].is_true() { "ro" } else { "rw" };
        format!(
            "{} ({mode}{})",
            filled("{mountPath} from {name}", &mount),
            filled("?,path=\"{subPath}\"", &mount)
        )
    });
    sheet.rows_or_none("Mounts:", "  {}\n", Json::list(mounts).items());
}

fn resources(sheet: &mut Sheet, holder: &Json) {
    sheet.amounts("Limits:", "  ", holder.at("resources.limits"));
    sheet.amounts("Requests:", "  ", holder.at("resources.requests"));
}

fn state(sheet: &mut Sheet, heading: &str, state: &Json) {
    let (name, details) =
        state.entries().first().map_or(("", state), |(name, details)| (name, details));
    sheet.text += heading;
    let template = match name {
        "running" => "\tRunning\n  Started:\t{any-date:startedAt}\n",
        "terminated" => {
            "\tTerminated\n?  Reason:\t{reason}\n?  Message:\t{message}\n  Exit Code:\t{exitCode|0}\n\
             \x20 Started:\t{any-date:startedAt}\n  Finished:\t{any-date:finishedAt}\n"
        }
        _ => "\tWaiting\n?  Reason:\t{reason}\n",
    };
    sheet.put(template, details);
}

fn variable(variable: &Json) -> String {
    let (source, details) = variable["valueFrom"]
        .entries()
        .first()
        .map_or(("", variable), |(source, details)| (source, details));
    let template = match source {
        "fieldRef" => " ({apiVersion|v1}:{fieldPath})",
        "resourceFieldRef" => " ({resource})",
        "secretKeyRef" => "<set to the key '{key}' in secret '{name}'>\tOptional: {optional|false}",
        "configMapKeyRef" => {
            "<set to the key '{key}' of config map '{name}'>\tOptional: {optional|false}"
        }
        _ => "{value}",
    };
    filled("{name}:\t", variable) + &filled(template, details).replace('\n', "\n\t")
}

fn volumes(sheet: &mut Sheet, indent: &str, spec: &Json) {
    sheet.line(&format!(
        "{indent}Volumes:{}",
        if spec["volumes"].is_empty() { "\t<none>" } else { "" }
    ));
    for volume in spec["volumes"].items() {
        item_name(sheet, indent, volume);
        let mut sources = volume.clone();
        sources.remove("name");
        source(sheet, &sources);
    }
}

const SOURCES: [(&str, &str); 8] = [
    (
        "emptyDir",
        "EmptyDir (a temporary directory that shares a pod's lifetime)\nMedium:\t{medium}\nSizeLimit:\t{sizeLimit|<unset>}\n",
    ),
    ("hostPath", "HostPath (bare host directory volume)\nPath:\t{path}\nHostPathType:\t{type}\n"),
    (
        "configMap",
        "ConfigMap (a volume populated by a ConfigMap)\nName:\t{name}\nOptional:\t{optional|false}\n",
    ),
    (
        "secret",
        "Secret (a volume populated by a Secret)\nSecretName:\t{secretName}\nOptional:\t{optional|false}\n",
    ),
    (
        "persistentVolumeClaim",
        "PersistentVolumeClaim (a reference to a PersistentVolumeClaim in the same namespace)\nClaimName:\t{claimName}\n\
         ReadOnly:\t{readOnly|false}\n",
    ),
    (
        "local",
        "LocalVolume (a persistent volume backed by local storage on a node)\nPath:\t{path}\n",
    ),
    (
        "csi",
        "CSI (a Container Storage Interface (CSI) volume source)\nDriver:\t{driver}\nFSType:\t{fsType}\n\
         ?VolumeHandle:\t{volumeHandle}\nReadOnly:\t{readOnly|false}\nVolumeAttributes:\t{labels:volumeAttributes|<none>}\n",
    ),
    ("projected", "Projected (a volume that contains injected data from multiple sources)\n"),
];

/// Describes the source of a volume, out of a map that holds nothing else that is a map.
pub fn source(sheet: &mut Sheet, sources: &Json) {
    for (name, details) in sources.entries().iter().filter(|(_, details)| details.is_map()) {
        sheet.indented("    ", &|sheet| {
            sheet.text += "Type:\t";
            if let Some((_, template)) = SOURCES.iter().find(|(known, _)| known == name) {
                return sheet.put(template, details);
            }
            sheet.line(name);
            generic::tree(sheet, "", details);
        });
    }
}
