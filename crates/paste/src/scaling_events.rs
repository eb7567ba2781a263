//! What an autoscaler's event means, in plain words. They quote nothing of the text but names.

use podyard_model::names::check_subdomain;

/// A part of a message, and what follows "Your autoscaler says that".
type Reading = (&'static str, &'static str);

pub(crate) const GROUP_IS_FULL: &str = "max node group size reached";

const NO_SCALE_UP: &str = "didn't trigger scale-up";
const OF_NO_SCALE_UP: [Reading; 11] = [
    (GROUP_IS_FULL, "a node group is at its maximum size"),
    ("max cluster", "the cluster is at its limit of CPU or memory"),
    ("exceeded quota", "the cluster is at its limit of CPU or memory"),
    ("max total nodes", "the cluster has its most nodes (--max-nodes-total)"),
    ("in backoff", "a group is paused, since the cloud failed to start its last node"),
    ("not ready for scale-up", "a group is unhealthy, or its size is unknown"),
    ("Insufficient ", "a group's new node would be too small, once its DaemonSets run"),
    ("taint", "a group's nodes have a taint that the pod does not tolerate"),
    (
        "match Pod's node affinity",
        "a group's new node would lack a label that the pod asks for; a group at zero is known \
         only by its template's labels",
    ),
    ("volume node affinity", "a group is not known to be in the zone of the pod's disk"),
    (
        "PersistentVolume's node affinity",
        "a group is not known to be in the zone of the pod's disk",
    ),
];

const NO_NODE_CLAIM: [&str; 2] = ["Failed to schedule pod", "ould not schedule pod"];
const OF_NO_NODE_CLAIM: [Reading; 8] = [
    ("exceed limits", "a NodePool is at its limits"),
    ("did not tolerate", "a NodePool has a taint that the pod does not tolerate"),
    (
        "does not have known values",
        "a NodePool does not give its nodes a label that the pod asks for",
    ),
    (" not in ", "a NodePool's requirements rule out what the pod asks for"),
    ("no instance type", "no instance type of a NodePool suits both the pod and the DaemonSets"),
    ("filtered out all", "a NodePool's own requirements leave no instance type"),
    ("unsatisfiable topology", "no zone or host of a NodePool meets the pod's spread or affinity"),
    ("failed to validate pvc", "the pod's claim is missing or unbound"),
];

const OTHERS: [Reading; 14] = [
    ("pod triggered scale-up", "a node was ordered, so the pod waits only for it to boot"),
    ("Pod should schedule on", "a node is meant for the pod, which waits only for it to boot"),
    ("Failed adding", "the cloud failed to start a node, which is not simulated"),
    ("Node scale up in zones", "the cloud failed to start a node, which is not simulated"),
    ("InsufficientCapacityError", "the cloud had no such machine, which is not simulated"),
    ("failed to drain and delete node", "a node stays, since its pods could not all be evicted"),
    ("do-not-disrupt\" annotation", "a node stays, since it or a pod has do-not-disrupt"),
    ("prevents pod evictions", "a node stays, since a pod's disruption budget has none to spare"),
    ("replace with a cheaper node", "a node stays, since nothing cheaper holds its pods"),
    ("SpotToSpotConsolidation is disabled", "a spot node is not replaced with another"),
    ("TooManyReplicas", "it wants more replicas than its maxReplicas allows"),
    ("ScaleDownStabilized", "it keeps to an earlier, higher count until its window has passed"),
    ("no metrics returned from", "it gets no metrics: no pod is ready, or no metrics server runs"),
    ("controlled by multiple HPAs", "it does nothing, since the workload has a second autoscaler"),
];

/// `None` for a text that is no autoscaler's.
pub(crate) fn meaning_of(text: &str) -> Option<String> {
    if let Some((_, rest)) = text.split_once("missing request for ") {
        let named = rest.split(' ').nth(3).filter(|name| check_subdomain(name).is_ok());
        let container = named.map_or("a container".into(), |name| format!("the container {name}"));
        return Some(format!("it cannot scale, since {container} lacks a request for its metric"));
    }
    let (lead, readings) = if text.contains(NO_SCALE_UP) {
        ("it adds no node: ", &OF_NO_SCALE_UP[..])
    } else if NO_NODE_CLAIM.iter().any(|start| text.contains(start)) {
        ("it launches no node: ", &OF_NO_NODE_CLAIM[..])
    } else {
        ("", &OTHERS[..])
    };
    let found = readings.iter().filter(|(phrase, _)| text.contains(phrase));
    let mut meanings: Vec<&str> = found.map(|(_, meaning)| *meaning).collect();
    meanings.dedup();
    if meanings.is_empty() && !lead.is_empty() {
        meanings.push("none that it could add would take the pod");
    }
    meanings.first()?;
    Some(format!("{lead}{}", meanings.join("; and ")))
}

/// For a row of `kubectl get hpa` that shows a trouble.
pub(crate) fn meaning_of_row(words: &[&str]) -> Option<String> {
    let [.., _, max, replicas, _] = words else { return None };
    let is_target =
        |word: &&&str| word.starts_with("Deployment/") || word.starts_with("StatefulSet/");
    let (_, name) = words.iter().take(3).find(is_target)?.split_once('/')?;
    check_subdomain(name).ok()?;
    let replicas: u32 = replicas.parse().ok()?;
    if words.iter().any(|word| word.starts_with("<unknown>/")) {
        return Some(format!(
            "it has no metric for {name}: a container lacks a request, no pod is ready, or no \
             metrics server runs. `kubectl describe hpa` tells which"
        ));
    }
    let shares = words.iter().filter_map(|word| word.trim_end_matches([',', '%']).split_once("%/"));
    let ratios = shares.filter_map(|(used, target)| {
        Some(f64::from(used.parse::<u32>().ok()?) / f64::from(target.parse::<u32>().ok()?.max(1)))
    });
    let wanted = (ratios.reduce(f64::max)? * f64::from(replicas)).ceil();
    (max.parse() == Ok(replicas) && wanted > f64::from(replicas)).then(|| {
        format!("{name} is at its maximum of {replicas} replicas, and its load asks for {wanted}")
    })
}
