//! Why a pod does not fit a node.

use podyard_engine::{Reason, Unbound};
use podyard_model::pod::{PodSpec, Spread};
use podyard_model::{HOSTNAME, NodeSpec, Selector, ZONE, show_amount};

use super::InWords;
use crate::pods::is_named_as_filler;
use crate::words::{counted, resource_noun};

/// Two or three words that name a kind of reason.
pub fn headline(reason: &Reason) -> String {
    use Reason::*;
    let words = match reason {
        Cordoned => "Cordoned",
        Taint(_) => "Taint not tolerated",
        NodeName(_) | NotNamed(_) | NamesConflict => "Not the node it names",
        NodeRule { .. } | ProfileAffinity(_) | LabelPresence { .. } => "Labels do not match",
        FeatureMissing(_) => "Kubelet lacks a feature",
        HostPort { .. } => "Host port taken",
        Insufficient { resource, .. } if resource == "pods" => "Too many pods",
        Insufficient { resource, .. } => return format!("Not enough {}", resource_noun(resource)),
        SpreadLabelMissing(_) => "No label to spread by",
        Skew { .. } => "Spread too uneven",
        PodAffinity { .. } | ServiceAffinity { .. } => "Not beside its partners",
        PodAntiAffinity { .. } | Repelled { .. } => "Anti-affinity",
        DiskConflict { .. } | ClaimInUse(_) => "Volume in use",
        VolumeCount { .. } => "Too many volumes",
        VolumeNodes { .. } | VolumeZone { .. } => "Volume out of reach",
        ClaimMissing(_) | ClaimNotMade(_) | ClaimDeleted(_) => "No such claim",
        VolumeMissing { .. } | VolumeNotFound(_) | ClaimLost { .. } => "No volume",
        NoVolumeToBind { .. } | ClaimUnbound { .. } => "No volume",
    };
    words.into()
}

impl InWords for Reason {
    fn in_words(&self) -> String {
        use Reason::*;
        match self {
            Cordoned => "The node is cordoned, so it takes no new pods.".into(),
            Taint(taint) => untolerated(taint),
            NodeName(name) => format!("The pod's nodeName is {name}."),
            FeatureMissing(feature) => format!(
                "The pod needs {feature}, which the node does not list in status.declaredFeatures. \
                 A kubelet lists it once it is new enough."
            ),
            NodeRule { pod, node } => unmet_node_rule(pod, node),
            ProfileAffinity(terms) => {
                format!("The scheduler profile only uses nodes with {terms}.")
            }
            NotNamed(names) => {
                format!("The pod's node affinity pins it to {}.", names.join(" or "))
            }
            NamesConflict => {
                "The pod's node affinity asks for a node with two different names.".into()
            }
            HostPort { port, holder } if is_named_as_filler(holder) => {
                format!("Host port {port} is taken by other pods.")
            }
            HostPort { port, holder } => format!("Host port {port} is taken by the pod {holder}."),
            Insufficient { resource, requested, used, capacity } => {
                shortage(resource, *requested, *used, *capacity)
            }
            SpreadLabelMissing(key) => {
                format!("The pod spreads over {key}, and the node has no such label.")
            }
            Skew { rule, domain, count, counts_itself, least, domains } => {
                let with_the_pod = count + i64::from(*counts_itself);
                skew(rule, domain, with_the_pod, *least, *domains)
            }
            PodAffinity { term, domain: None } => format!(
                "The pod must share {} with certain pods, and the node has no such label.",
                term.topology_key
            ),
            PodAffinity { term, domain: Some(domain) } => format!(
                "The pod must run beside {}, and {} has none.",
                pods(1, &term.selector),
                place(&term.topology_key, domain)
            ),
            PodAntiAffinity { term, domain, count } => format!(
                "The pod's anti-affinity keeps it away from {}, which has {}.",
                place(&term.topology_key, domain),
                pods(*count, &term.selector)
            ),
            Repelled { topology_key, domain, .. } => format!(
                "Another pod's anti-affinity keeps this one away from {}.",
                place(topology_key, domain)
            ),
            DiskConflict { disk, holder } => {
                format!("The pod {holder} has the disk {disk} here, and it cannot be shared.")
            }
            ClaimInUse(claim) => {
                format!("The claim {claim} is ReadWriteOncePod, and another pod has it.")
            }
            VolumeCount { driver, attached, new, limit } => format!(
                "The node can attach {limit} volumes of {driver}. It has {attached}, and the pod \
                 brings {new}."
            ),
            VolumeNodes { volume, nodes } => {
                format!("The pod's volume {volume} can only be reached from nodes with {nodes}.")
            }
            VolumeZone { volume, key, zones } => {
                format!("The pod's volume {volume} is in {key}={zones}, and the node is not.")
            }
            VolumeMissing { claim, volume } | ClaimLost { claim, volume } => {
                format!("The claim {claim} is bound to the volume {volume}, which does not exist.")
            }
            NoVolumeToBind {
                claim,
                why: Some(why @ (Unbound::CannotShare { .. } | Unbound::SelectedNode(_))),
                ..
            }
            | ClaimUnbound { claim, why: Some(why) } => {
                format!("The claim {claim} has no volume. {}", why.in_words())
            }
            NoVolumeToBind { claim, bytes, class, .. } => format!(
                "The claim {claim} needs {} of class \"{class}\". This node can reach no such free \
                 volume, and none can be made for it.",
                show_amount("storage", *bytes)
            ),
            ClaimMissing(claim) => {
                format!("The pod mounts the claim {claim}, which does not exist in its namespace.")
            }
            ClaimNotMade(claim) => {
                format!("The claim {claim} of the pod's ephemeral volume has not been made.")
            }
            VolumeNotFound(volume) => {
                format!("A claim of the pod is bound to the volume {volume}, which does not exist.")
            }
            ClaimDeleted(claim) => {
                format!("The pod mounts the claim {claim}, which is being deleted.")
            }
            ClaimUnbound { claim, why: None } => format!(
                "The claim {claim} must have a volume before the pod is placed, and no volume \
                 fits it."
            ),
            LabelPresence { label, is_wanted: true } => {
                format!("The Policy only uses nodes with the label {label}.")
            }
            LabelPresence { label, is_wanted: false } => {
                format!("The Policy avoids nodes with the label {label}.")
            }
            ServiceAffinity { label, value } => format!(
                "The Policy keeps this Service's pods together on nodes with {label}={value}."
            ),
        }
    }
}

/// A topology domain, in the word that people use for it where there is one.
fn place(key: &str, domain: &str) -> String {
    match key {
        HOSTNAME => domain.into(),
        ZONE => format!("zone {domain}"),
        _ => format!("{key}={domain}"),
    }
}

fn pods(count: i64, selector: &Selector) -> String {
    let noun = if count == 1 { "a pod".into() } else { format!("{count} pods") };
    if matches!(selector, Selector::Nothing) {
        format!("{noun} that an absent labelSelector would match")
    } else if selector.is_everything() {
        noun
    } else {
        format!("{noun} with {selector}")
    }
}

fn skew(rule: &Spread, domain: &str, count: i64, least: i64, domains: usize) -> String {
    let floor = if (domains as i64) < rule.min_domains {
        format!(
            "there are {domains} of the {} domains that minDomains asks for, so the least counts \
             as 0",
            rule.min_domains
        )
    } else {
        format!("the emptiest domain has {least}")
    };
    format!(
        "{}={domain} would have {}, and {floor}. That is a skew of {}; maxSkew is {}.",
        rule.topology_key,
        pods(count, &rule.selector),
        count - least,
        rule.max_skew
    )
}

/// The component that takes a taint of this key off a new node, once it has prepared the node.
pub(crate) fn remover_of(key: &str) -> Option<&'static str> {
    match key {
        "node.cloudprovider.kubernetes.io/uninitialized" => Some("the cloud-controller-manager"),
        "node.cluster.x-k8s.io/uninitialized" => Some("Cluster API's machine controller"),
        "node.cilium.io/agent-not-ready" => Some("Cilium's agent"),
        "karpenter.sh/unregistered" => Some("Karpenter"),
        _ => key.ends_with(".csi.aws.com/agent-not-ready").then_some("the CSI driver's agent"),
    }
}

fn untolerated(taint: &podyard_model::Taint) -> String {
    match remover_of(&taint.key) {
        Some(remover) => format!("The node has the taint {taint} until {remover} has prepared it."),
        None => format!("The node has the taint {taint}, and the pod has no toleration for it."),
    }
}

fn unmet_node_rule(pod: &PodSpec, node: &NodeSpec) -> String {
    if let Some((key, value)) = pod.node_rule.selector.first_missing_from(&node.labels) {
        let actual = label_of(node, key);
        return format!(
            "The pod's nodeSelector asks for {key}={value}, and the node has {actual}."
        );
    }
    let Some(terms) = &pod.node_rule.affinity else { return String::new() };
    let mut actual = Vec::new();
    for wanted in terms.0.iter().flat_map(|term| &term.labels) {
        if !wanted.matches(&node.labels) {
            actual.push(label_of(node, &wanted.key));
        }
    }
    actual.dedup();
    if actual.is_empty() {
        return format!("The pod's node affinity asks for {terms}, which is not this node.");
    }
    format!("The pod's node affinity asks for {terms}, and the node has {}.", actual.join(" and "))
}

fn label_of(node: &NodeSpec, key: &str) -> String {
    if let Some(value) = node.labels.get(key) {
        return format!("{key}={value}");
    }
    let is_short_for = |whole: &str| whole.split_once('/').is_some_and(|(_, name)| name == key);
    match node.labels.pairs().iter().find(|(whole, _)| is_short_for(whole)) {
        Some((whole, value)) => {
            format!("no {key} label (it has {whole}={value}, and only the whole key matches)")
        }
        None => format!("no {key} label"),
    }
}

fn shortage(resource: &str, requested: i64, used: i64, capacity: i64) -> String {
    if resource == "pods" {
        return format!("The node takes {} and has {used}.", counted(capacity, "pod"));
    }
    let show = |amount: i64| show_amount(resource, amount);
    let needs = format!("Needs {} {}", show(requested), resource_noun(resource));
    if capacity == 0 {
        format!("{needs}, and the node has none.")
    } else if requested > capacity {
        format!("{needs}, more than the {} that the whole node has.", show(capacity))
    } else {
        let free = capacity.saturating_sub(used).max(0);
        format!(
            "{needs}, and {} is free: other pods request {} of the node's {}.",
            show(free),
            show(used),
            show(capacity)
        )
    }
}
