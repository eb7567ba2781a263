//! Node, with what its pods take.

use podyard_engine::{Pod, World};
use podyard_model::{Json, Order, Release, Resources, show_amount};

use super::columns::{AGE, NAME};
use super::{Printer, Subject};
use crate::fields::Field;
use crate::print::sheet::{CREATED, IDENTITY, METADATA};
use crate::print::table::Column;
use crate::print::time::human_duration;
use crate::print::{Sheet, condition};

pub(super) const PRINTER: Printer = Printer {
    columns: &[
        NAME,
        Column::computed("STATUS", status),
        Column::computed("ROLES", roles),
        AGE,
        Column::of_release("VERSION", version),
        Column::computed("INTERNAL-IP", |node| address(node, "InternalIP")).wide(),
        Column::computed("EXTERNAL-IP", |node| address(node, "ExternalIP")).wide(),
        Column::new("OS-IMAGE", "{status.nodeInfo.osImage|<unknown>}").wide(),
        Column::new("KERNEL-VERSION", "{status.nodeInfo.kernelVersion|<unknown>}").wide(),
        Column::new("CONTAINER-RUNTIME", "{status.nodeInfo.containerRuntimeVersion|<unknown>}")
            .wide(),
    ],
    fields: &[Field::mapped("spec.unschedulable", "{spec.unschedulable|false}")],
    describe,
    describes_events: true,
};

const SYSTEM: &str = "\
System Info:
  Machine ID:\t{machineID}
  System UUID:\t{systemUUID}
  Boot ID:\t{bootID}
  Kernel Version:\t{kernelVersion}
  OS Image:\t{osImage}
  Operating System:\t{operatingSystem}
  Architecture:\t{architecture}
  Container Runtime Version:\t{containerRuntimeVersion}
  Kubelet Version:\t{kubeletVersion}
  Kube-Proxy Version:\t{kubeProxyVersion}
";

const CONDITION_HEADINGS: &str = "\
Conditions:
  Type\tStatus\tLastHeartbeatTime\tLastTransitionTime\tReason\tMessage
  ----\t------\t-----------------\t------------------\t------\t-------";

const CONDITION: &str = "  {type} \t{status} \t{any-date:lastHeartbeatTime} \t\
    {any-date:lastTransitionTime} \t{reason} \t{message}\n";

const POD_HEADINGS: &str = concat!(
    "  Namespace\tName\t\tCPU Requests\tCPU Limits\tMemory Requests\tMemory Limits\tAge\n",
    "  ---------\t----\t\t------------\t----------\t---------------\t-------------\t---",
);

const TOTAL_HEADINGS: &str = "\
Allocated resources:
  (Total limits may be over 100 percent, i.e., overcommitted.)
  Resource\tRequests\tLimits
  --------\t--------\t------";

fn describe(sheet: &mut Sheet, Subject { world, id, json }: Subject) {
    let spec = &json["spec"];
    let status = &json["status"];
    sheet.put(IDENTITY, json);
    sheet.field("Roles", &roles(json));
    sheet.put_all(&[METADATA, CREATED], json);
    sheet.put("Taints:\t{taints:taints|<none>}\nUnschedulable:\t{unschedulable|false}\n", spec);
    sheet.rows(CONDITION_HEADINGS, CONDITION, status["conditions"].items());
    sheet.line("Addresses:");
    for address in status["addresses"].items() {
        sheet.put("  {type}:\t{address}\n", address);
    }
    sheet.amounts("Capacity:", &status["capacity"]);
    sheet.amounts("Allocatable:", &status["allocatable"]);
    sheet.put(SYSTEM, &status["nodeInfo"]);
    sheet.put("?PodCIDR:\t{podCIDR}\n?PodCIDRs:\t{list:podCIDRs}\n", spec);
    sheet.put("?ProviderID:\t{providerID}\n", spec);
    if let Some(node) = world.cluster().node_named(&id.key.name) {
        let mut pods: Vec<&Pod> = world.cluster().resolve(&node.pods).map(|pod| &**pod).collect();
        pods.order_by_key(|pod| &pod.key);
        describe_pods(sheet, world, &pods, &node.spec.allocatable);
        describe_totals(sheet, &pods, &node.spec.allocatable);
    }
}

fn describe_pods(sheet: &mut Sheet, world: &World, pods: &[&Pod], allocatable: &Resources) {
    sheet.line(&format!("Non-terminated Pods:\t({} in total)", pods.len()));
    sheet.line(POD_HEADINGS);
    for pod in pods {
        let demand = &pod.spec().demand;
        let cells = [
            share("cpu", &demand.requests, allocatable),
            share("cpu", &demand.limits, allocatable),
            share("memory", &demand.requests, allocatable),
            share("memory", &demand.limits, allocatable),
            human_duration(world.now() - pod.created),
        ];
        sheet.line(&format!("  {}\t{}\t\t{}", pod.key.namespace, pod.key.name, cells.join("\t")));
    }
}

fn describe_totals(sheet: &mut Sheet, pods: &[&Pod], allocatable: &Resources) {
    let mut requests = Resources::default();
    let mut limits = Resources::default();
    for pod in pods {
        requests.add(&pod.spec().demand.requests, 1);
        limits.add(&pod.spec().demand.limits, 1);
    }
    let mut others: Vec<&str> = allocatable.other.iter().map(|(name, _)| name.as_str()).collect();
    others.order_by_key(|name| (!name.starts_with("hugepages-"), *name));
    sheet.line(TOTAL_HEADINGS);
    for resource in ["cpu", "memory", "ephemeral-storage"].into_iter().chain(others) {
        let requested = share(resource, &requests, allocatable);
        let limited = share(resource, &limits, allocatable);
        sheet.line(&format!("  {resource}\t{requested}\t{limited}"));
    }
}

/// Such as `500m (12%)`. An extended resource has no percentage.
fn share(resource: &str, amounts: &Resources, allocatable: &Resources) -> String {
    let amount = amounts.get(resource);
    let shown = show_amount(resource, amount);
    if resource.contains('/') {
        return shown;
    }
    let whole = allocatable.get(resource);
    let percent = if whole > 0 { (amount as f64 / whole as f64 * 100.0) as i64 } else { 0 };
    format!("{shown} ({percent}%)")
}

fn status(node: &Json) -> String {
    let readiness = match condition(node, "Ready")["status"].text() {
        "" => "Unknown",
        "True" => "Ready",
        _ => "NotReady",
    };
    let cordon = if node.at("spec.unschedulable").is_true() { ",SchedulingDisabled" } else { "" };
    [readiness, cordon].concat()
}

fn version(node: &Json, release: Release) -> String {
    let stated = node.at("status.nodeInfo.kubeletVersion").some_name();
    stated.map_or_else(|| format!("v{release}.0"), String::from)
}

fn roles(node: &Json) -> String {
    let labels = node.at("metadata.labels");
    let keys = labels.entries().iter();
    let named = keys.filter_map(|(key, _)| key.strip_prefix("node-role.kubernetes.io/"));
    let mut roles: Vec<&str> = named.chain(labels["kubernetes.io/role"].as_str()).collect();
    roles.order();
    roles.dedup();
    or_none(&roles.join(","))
}

fn address(node: &Json, address_type: &str) -> String {
    let addresses = node.at("status.addresses").items();
    let found = addresses.iter().find(|entry| entry["type"].text() == address_type);
    or_none(found.map_or("", |entry| entry["address"].text()))
}

fn or_none(text: &str) -> String {
    if text.is_empty() { "<none>".into() } else { text.into() }
}
