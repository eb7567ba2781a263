//! Nodes, with what their pods take.

use podyard_engine::{Pod, World};
use podyard_model::{Json, Order, Resources, show_amount};

use super::{CREATED, METADATA, Sheet};
use crate::print::time::human_duration;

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

pub fn node(sheet: &mut Sheet, world: &World, json: &Json) {
    let status = &json["status"];
    sheet.put(
        &["Name:\t{metadata.name}\nRoles:\t{roles:|<none>}\n", METADATA, CREATED].concat(),
        json,
    );
    sheet.put(
        "Taints:\t{taints:taints|<none>}\nUnschedulable:\t{unschedulable|false}\n",
        &json["spec"],
    );
    sheet.rows(
        "Conditions:\n  Type\tStatus\tLastHeartbeatTime\tLastTransitionTime\tReason\tMessage\n\
         \x20 ----\t------\t-----------------\t------------------\t------\t-------",
        "  {type} \t{status} \t{any-date:lastHeartbeatTime} \t{any-date:lastTransitionTime} \t{reason} \t{message}\n",
        status["conditions"].items(),
    );
    sheet.line("Addresses:");
    status["addresses"]
        .items()
        .iter()
        .for_each(|address| sheet.put("  {type}:\t{address}\n", address));
    sheet.amounts("Capacity:", "  ", &status["capacity"]);
    sheet.amounts("Allocatable:", "  ", &status["allocatable"]);
    sheet.put(SYSTEM, &status["nodeInfo"]);
    sheet.put(
        "?PodCIDR:\t{podCIDR}\n?PodCIDRs:\t{list:podCIDRs}\n?ProviderID:\t{providerID}\n",
        &json["spec"],
    );
    if let Some(node) = world.cluster().node_named(json.at("metadata.name").text()) {
        let mut pods: Vec<&Pod> = world.cluster().resolve(&node.pods).map(|pod| &**pod).collect();
        pods.order_by_key(|pod| &pod.key);
        usage(sheet, world, &pods, &node.spec.allocatable);
    }
}

fn usage(sheet: &mut Sheet, world: &World, pods: &[&Pod], allocatable: &Resources) {
    let cells = |resource: &str, amounts: [&Resources; 2]| {
        let cells = amounts.map(|amounts| {
            let (amount, whole) = (amounts.get(resource), allocatable.get(resource));
            let percent = if whole > 0 { (amount as f64 / whole as f64 * 100.0) as i64 } else { 0 };
            let share =
                if resource.contains('/') { String::new() } else { format!(" ({percent}%)") };
            show_amount(resource, amount) + &share
        });
        cells.join("\t")
    };
    sheet.line(&format!("Non-terminated Pods:\t({} in total)", pods.len()));
    sheet
        .line("  Namespace\tName\t\tCPU Requests\tCPU Limits\tMemory Requests\tMemory Limits\tAge");
    sheet
        .line("  ---------\t----\t\t------------\t----------\t---------------\t-------------\t---");
    let (mut requests, mut limits) = (Resources::default(), Resources::default());
    for pod in pods {
        let demand = &pod.spec().demand;
        requests.add(&demand.requests, 1);
        limits.add(&demand.limits, 1);
        let [cpu, memory] =
            ["cpu", "memory"].map(|resource| cells(resource, [&demand.requests, &demand.limits]));
        let age = human_duration(world.now() - pod.created);
        sheet.line(&format!("  {}\t{}\t\t{cpu}\t{memory}\t{age}", pod.key.namespace, pod.key.name));
    }
    sheet.line(
        "Allocated resources:\n  (Total limits may be over 100 percent, i.e., overcommitted.)",
    );
    sheet.line("  Resource\tRequests\tLimits\n  --------\t--------\t------");
    let mut others: Vec<&str> = allocatable.other.iter().map(|(name, _)| name.as_str()).collect();
    others.order_by_key(|name| (!name.starts_with("hugepages-"), *name));
    for resource in ["cpu", "memory", "ephemeral-storage"].into_iter().chain(others) {
        sheet.line(&format!("  {resource}\t{}", cells(resource, [&requests, &limits])));
    }
}
