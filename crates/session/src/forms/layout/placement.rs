//! The rules that say where a pod may go. Several kinds have them.

use podyard_model::pod::{PREFERRED, REQUIRED};
use podyard_model::{HOSTNAME, Json, ZONE, obj};

use crate::forms::slot::*;

pub fn tolerations(path: &str) -> Slot {
    let toleration = vec![
        suggest("key", "Key", Suggestions::TaintKeys),
        choice("operator", "Operator", &[DEFAULT, "Equal", "Exists"]),
        text("value", "Value"),
        choice("effect", "Effect", &[DEFAULT, "NoSchedule", "PreferNoSchedule", "NoExecute"]),
        integer("tolerationSeconds", "Seconds").example("for ever"),
    ];
    list(path, "Tolerations", List::of("toleration", toleration))
        .help("A toleration lets the pod onto a tainted node. It does not draw it there.")
}

pub fn node_affinity() -> Vec<Slot> {
    let preference = List::of("preference", vec![weight(), node_rules().below("preference")])
        .starting_from(obj! {"weight" => 50, "preference" => one_node_rule()});
    vec![node_terms().below(REQUIRED), list(PREFERRED, "Preferred", preference)]
}

pub fn node_terms() -> Slot {
    let alternative = List::of("alternative", vec![node_rules()]).starting_from(one_node_rule());
    list("nodeSelectorTerms", "Required", alternative)
        .help("A node must meet all the rules of one alternative.")
}

fn node_rules() -> Slot {
    let rule = vec![
        suggest("key", "Node label", Suggestions::NodeLabelKeys),
        choice("operator", "Operator", &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]),
        words("values", "Values").example("a, b"),
    ];
    list("matchExpressions", "Rules", List::of("rule", rule))
}

fn one_node_rule() -> Json {
    obj! {"matchExpressions" => vec![obj! {"operator" => "In"}]}
}

fn weight() -> Slot {
    integer("weight", "Weight").example("1 to 100")
}

/// `more` are the fields that only a pod's own constraints have.
pub fn spread_constraints(more: Vec<Slot>) -> List {
    let mut constraint = vec![
        suggest("topologyKey", "Over", Suggestions::NodeLabelKeys),
        integer("maxSkew", "Most skew").example("1"),
        choice("whenUnsatisfiable", "If it cannot be met", &["DoNotSchedule", "ScheduleAnyway"]),
        integer("minDomains", "Fewest domains").example("1"),
        choice("nodeAffinityPolicy", "Node affinity policy", &[DEFAULT, "Honor", "Ignore"]),
        choice("nodeTaintsPolicy", "Taints policy", &[DEFAULT, "Ignore", "Honor"]),
    ];
    constraint.extend(more);
    List::of("constraint", constraint).starting_from(obj! {"topologyKey" => ZONE, "maxSkew" => 1})
}

/// Affinity and anti-affinity have the same fields.
pub fn pod_affinity() -> Vec<Slot> {
    let on_one_node = obj! {"topologyKey" => HOSTNAME};
    let rule = List::of("rule", pod_term()).starting_from(on_one_node.clone());
    let mut weighted = vec![weight()];
    weighted.extend(below("podAffinityTerm", pod_term()));
    let preference = List::of("preference", weighted)
        .starting_from(obj! {"weight" => 50, "podAffinityTerm" => on_one_node});
    vec![list(REQUIRED, "Required", rule), list(PREFERRED, "Preferred", preference)]
}

fn pod_term() -> Vec<Slot> {
    let rare = vec![
        words("namespaces", "Namespaces").example("the pod's own"),
        pairs("namespaceSelector.matchLabels", "Namespaces with").example("team=shop"),
        words("matchLabelKeys", "Same value of").example("pod-template-hash"),
        words("mismatchLabelKeys", "Other value of").example("tenant"),
    ];
    vec![
        suggest("topologyKey", "Within the same", Suggestions::NodeLabelKeys),
        labels("labelSelector.matchLabels", "Pods with", Suggestions::PodLabels)
            .example("the pod's own labels"),
        group("Namespaces and label keys", rare),
    ]
}
