//! Common slips that a scenario may have, since scheduling does not read them, and a change may not.

use podyard_model::pod::{containers_of, is_forbidden_root};
use podyard_model::{Json, Kind, Quantity, SortedSet};

const LONGEST_PORT_NAME: usize = 15;
const PULL_POLICIES: [&str; 4] = ["", "Always", "IfNotPresent", "Never"];
const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];
const HANDLERS: [&str; 4] = ["exec", "httpGet", "tcpSocket", "grpc"];
/// Less is a slip of the unit, such as `512m` or `512`.
const LEAST_MEMORY: i64 = 1 << 20;

/// Why the API server would refuse the object.
pub(crate) fn refused(kind: Kind, object: &Json, live: Option<&Json>) -> Vec<String> {
    if kind == Kind::Service {
        return of_service(&object["spec"], live);
    }
    let spec = pod_spec(kind, object);
    let claims = object.at("spec.volumeClaimTemplates").items().iter();
    let mut volumes: SortedSet<&str> = claims.map(|it| it.at("metadata.name").text()).collect();
    volumes.extend(spec["volumes"].items().iter().map(|it| it["name"].text()));
    of_each_container(spec, |it| {
        [of_image(it), of_mounts(it, &volumes), of_ports(it), of_probes(it), of_env(it)].concat()
    })
}

/// Why a kubelet would not start the object's pods.
pub(crate) fn unstartable(kind: Kind, object: &Json) -> Vec<String> {
    let spec = pod_spec(kind, object);
    of_each_container(spec, |container| {
        let mut flaws = Vec::new();
        if is_forbidden_root(container, spec) {
            flaws.push("has runAsNonRoot and runAsUser: 0".into());
        }
        let limit = container.at("resources.limits.memory");
        if (1..LEAST_MEMORY).contains(&Quantity::of(limit).value()) {
            flaws.push(format!("has the memory limit {}, which is less than 1Mi", limit.text()));
        }
        flaws
    })
}

fn pod_spec(kind: Kind, object: &Json) -> &Json {
    let pod = if kind == Kind::Pod { object } else { object.at(kind.template_path()) };
    &pod["spec"]
}

fn of_each_container(spec: &Json, flaws_of: impl Fn(&Json) -> Vec<String>) -> Vec<String> {
    let mut flaws = Vec::new();
    for container in containers_of(spec) {
        let name = container["name"].text();
        flaws.extend(flaws_of(container).iter().map(|flaw| format!("container {name} {flaw}")));
    }
    flaws
}

fn of_image(container: &Json) -> Vec<String> {
    let mut flaws = Vec::new();
    if container["image"].text().is_empty() {
        flaws.push("has no image".into());
    }
    let policy = container["imagePullPolicy"].text();
    if !PULL_POLICIES.contains(&policy) {
        flaws.push(format!("has the unknown imagePullPolicy {policy}"));
    }
    flaws
}

fn of_mounts(container: &Json, volumes: &SortedSet<&str>) -> Vec<String> {
    let mounted = container["volumeMounts"].items().iter().map(|it| it["name"].text());
    let missing = mounted.filter(|name| !volumes.contains(name));
    missing.map(|name| format!("mounts {name}, which is not among the volumes")).collect()
}

fn of_ports(container: &Json) -> Vec<String> {
    let mut flaws = Vec::new();
    let mut seen = SortedSet::new();
    for name in container["ports"].items().iter().map(|port| port["name"].text()) {
        if name.len() > LONGEST_PORT_NAME {
            flaws.push(format!("has the port name {name}, of over {LONGEST_PORT_NAME} characters"));
        }
        if !name.is_empty() && !seen.insert(name) {
            flaws.push(format!("has two ports named {name}"));
        }
    }
    flaws
}

fn of_probes(container: &Json) -> Vec<String> {
    let mut flaws = Vec::new();
    for name in PROBES.into_iter().filter(|name| container.has(name)) {
        let probe = &container[name];
        if HANDLERS.iter().filter(|handler| probe.has(handler)).count() != 1 {
            flaws.push(format!("needs exactly one handler in its {name}"));
        }
        if name != "readinessProbe" && probe["successThreshold"].int().is_some_and(|it| it > 1) {
            flaws.push(format!("has a successThreshold above 1 in its {name}"));
        }
    }
    flaws
}

fn of_env(container: &Json) -> Vec<String> {
    let variables = container["env"].items().iter();
    let doubled = variables.filter(|it| it.has("valueFrom") && !it["value"].text().is_empty());
    doubled.map(|it| format!("gives {} both value and valueFrom", it["name"].text())).collect()
}

fn of_service(spec: &Json, live: Option<&Json>) -> Vec<String> {
    let mut flaws = Vec::new();
    let ports = spec["ports"].items();
    if ports.len() > 1 && ports.iter().any(|port| port["name"].text().is_empty()) {
        flaws.push("it has several ports, so each needs a name".into());
    }
    let address = spec["clusterIP"].text();
    let live_address = live.map_or("", |live| live.at("spec.clusterIP").text());
    if !address.is_empty() && !live_address.is_empty() && address != live_address {
        flaws.push("its clusterIP cannot change".into());
    }
    flaws
}
