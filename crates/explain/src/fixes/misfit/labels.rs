//! Changes for a node whose labels do not meet a pod's selector or affinity.

use podyard_engine::Pod;
use podyard_kubectl::quote;
use podyard_model::kinds::namespace::PROJECT_SELECTOR;
use podyard_model::pod::{PREFERRED, REQUIRED};
use podyard_model::{Json, Name, NodeTerms, OS, Operator, SUPPOSED_LABEL, nearest, obj};

use super::Misfit;
use crate::fixes::spec_edit::delete_waiting_pods;
use crate::fixes::{Change, Command, cost};
use crate::provenance::labels::{Adder, added_selectors, meant_key};
use crate::words::joined;

/// Labels that start so state facts about the machine, so no fix sets them.
const FACTS: [&str; 3] = ["kubernetes.io/", "beta.kubernetes.io/", "topology.kubernetes.io/"];

/// They look like slips of each other, and are not.
const ARCHITECTURES: [&str; 2] = ["amd64", "arm64"];

/// What a pod asks of a node's labels, and does not get.
struct Unmet<'a> {
    /// Keys and values of the `nodeSelector`.
    selector: Vec<(Name, Name)>,
    affinity: Option<&'a NodeTerms>,
}

impl Unmet<'_> {
    fn is_supposed(&self) -> bool {
        let mut wanted = self.affinity.iter().flat_map(|terms| &terms.0).flat_map(|it| &it.labels);
        wanted.any(|requirement| requirement.key == SUPPOSED_LABEL)
    }

    fn selector_as_labels(&self) -> Vec<String> {
        self.selector.iter().map(|(key, value)| format!("{key}={value}")).collect()
    }
}

pub(super) fn changes(misfit: &Misfit) -> Vec<Change> {
    let rule = &misfit.pod.spec().node_rule;
    let node = &misfit.node.spec;
    let mut selector = rule.selector.pairs().to_vec();
    selector.retain(|(key, value)| node.labels.get(key) != Some(value));
    let affinity = rule.affinity.as_ref().filter(|terms| !terms.matches(node));
    let unmet = Unmet { selector, affinity };

    // The real rule is not known, so nothing can be said for dropping it.
    if unmet.is_supposed() {
        let Some(mut label) = label_the_node(misfit, &unmet) else { return Vec::new() };
        label.cost = cost::NEW_NODE + 1;
        return vec![label];
    }
    let mut changes = Vec::new();
    changes.extend(correct_typo(misfit, &unmet));
    changes.extend(label_the_node(misfit, &unmet));
    changes.extend(exempt_project(misfit));
    changes.push(drop_the_rule(unmet));
    changes
}

/// Where one label is all that is amiss, no node has it, and this node has one much like it.
fn correct_typo(misfit: &Misfit, unmet: &Unmet) -> Option<Change> {
    let [(key, value)] = unmet.selector.as_slice() else { return None };
    let is_known = misfit.cluster.nodes().any(|node| node.spec.labels.get(key) == Some(value));
    if is_known || unmet.affinity.is_some() || ARCHITECTURES.contains(&value.as_str()) {
        return None;
    }
    let labels = &misfit.node.spec.labels;
    let meant_key = Name::from(meant_key(misfit.cluster, key).unwrap_or(key));
    let meant_value = Name::from(nearest(value, [labels.get(&meant_key)?.as_str()])?);
    let title = format!("correct the node selector {key}={value} to {meant_key}={meant_value}");
    let key = key.clone();
    Some(Change::of_spec("selector typo", title, cost::SLIGHT, move |spec| {
        spec["nodeSelector"].remove(&key);
        spec["nodeSelector"][meant_key.as_str()] = (&meant_value).into();
    }))
}

fn label_the_node(misfit: &Misfit, unmet: &Unmet) -> Option<Change> {
    let node = &misfit.node.spec;
    let mut labels = unmet.selector_as_labels();
    // Meeting any one term is enough.
    if let Some(term) = unmet.affinity.and_then(|terms| terms.0.first()) {
        for wanted in term.labels.iter().filter(|wanted| !wanted.matches(&node.labels)) {
            if matches!(wanted.operator, Operator::NotIn | Operator::DoesNotExist) {
                labels.push(format!("{}-", wanted.key));
            } else {
                let value = wanted.values.first().map_or("", |value| value);
                labels.push(format!("{}={value}", wanted.key));
            }
        }
    }
    let is_fact = |label: &String| FACTS.iter().any(|start| label.starts_with(start));
    if labels.is_empty() || labels.iter().any(is_fact) {
        return None;
    }
    let title = format!("label {} with {}", node.name, labels.join(" "));
    let labels = joined(labels.iter().map(|label| quote(label)), " ");
    let command = Command::new(format!("kubectl label node {} {labels} --overwrite", node.name));
    let change =
        Change::by_command("label", title, misfit.cost_of_opening(cost::NODE_LABEL), command);
    Some(change.noting(format!("It assumes that {} has what the label stands for.", node.name)))
}

/// An empty selector of its own frees a project of the cluster's default too.
fn exempt_project(misfit: &Misfit) -> Option<Change> {
    let Misfit { cluster, pod, .. } = *misfit;
    let mut added = added_selectors(cluster, pod).into_iter();
    let added = added.find(|it| matches!(it.by, Adder::Project | Adder::ClusterDefault))?.labels;
    let namespace = &pod.key.namespace;
    let title = format!("give the project {namespace} an empty node selector, in place of {added}");
    let run = format!("kubectl annotate namespace {namespace} {PROJECT_SELECTOR}= --overwrite");
    // Where the pod chooses its own nodes, the addition is what went wrong.
    let rule = &pod.spec().node_rule;
    let has_own_rule = !rule.selector.all_in(&added) || rule.affinity.is_some() && !pod.is_daemon();
    let cost = if has_own_rule { cost::POD } else { cost::NODE_LABEL + 3 };
    let change = if pod.owner.is_some() {
        let mut change = Change::by_command("project", title, cost, Command::new(run));
        change.commands.extend(delete_waiting_pods(cluster, pod));
        change
    } else {
        let mut change = Change::of_spec("project", title, cost, move |spec| {
            spec["nodeSelector"].entries_mut().retain(|(key, _)| !added.has(key));
        });
        change.commands.push(Command::new(run));
        change
    };
    Some(change.noting("Every pod of the project may then use any node."))
}

/// For a pod that states an operating system, which kubelets check and the scheduler does not.
pub(crate) fn match_os(pod: &Pod) -> Vec<Change> {
    let Some(os) = pod.spec().os.clone() else { return Vec::new() };
    let title = format!("select nodes with {OS}={os}, since the scheduler does not read os.name");
    let drop = Change::of_spec("os", "drop the pod's os.name", cost::DATA_LOSS, |spec| {
        spec.remove("os");
    });
    let select = Change::of_spec("os label", title, cost::ROOT_CAUSE, move |spec| {
        spec["nodeSelector"][OS] = (&os).into();
    });
    vec![select, drop.noting("It assumes that the image runs on the nodes' own system.")]
}

fn drop_the_rule(unmet: Unmet) -> Change {
    let mut titles = Vec::new();
    if !unmet.selector.is_empty() {
        let labels = unmet.selector_as_labels().join(", ");
        titles.push(format!("drop {labels} from the node selector"));
    }
    let softens_affinity = unmet.affinity.is_some();
    if softens_affinity {
        titles.push("make the node affinity a preference".into());
    }
    let dropped = unmet.selector;
    Change::of_spec("selector", titles.join(" and "), cost::POD_RULE, move |spec| {
        if spec.has("nodeSelector") {
            for (key, _) in &dropped {
                spec["nodeSelector"].remove(key);
            }
        }
        if softens_affinity && spec["affinity"].has("nodeAffinity") {
            soften(spec.at_mut("affinity.nodeAffinity"));
        }
    })
}

fn soften(node_affinity: &mut Json) {
    let required = node_affinity.remove(REQUIRED);
    let preferred = node_affinity[PREFERRED].items_mut();
    for term in required["nodeSelectorTerms"].items() {
        preferred.push(obj! {"weight" => 100, "preference" => term});
    }
}
