//! What the API server adds to every pod, whatever the cluster holds.

use podyard_model::pod::{CONTAINER_LISTS, PREFERRED, REQUIRED};
use podyard_model::pod_security::APP_ARMOR_PREFIX;
use podyard_model::{Effect, Feature, Json, Release, Taint, Toleration, obj};

/// Every pod waits five minutes for a failed node, unless it says otherwise.
pub(super) fn tolerate_failed_nodes(spec: &mut Json) {
    for key in [Taint::NOT_READY, Taint::UNREACHABLE] {
        let taint = Taint::new(key, Effect::NoExecute);
        if spec["tolerations"].items().iter().any(|own| speaks_of(own, &taint)) {
            continue;
        }
        spec["tolerations"].items_mut().push(obj! {
            "key" => key,
            "operator" => "Exists",
            "effect" => "NoExecute",
            "tolerationSeconds" => 300,
        });
    }
}

/// Whether a toleration has the taint's key and effect, whatever its value.
fn speaks_of(toleration: &Json, taint: &Taint) -> bool {
    let Ok(Some(toleration)) = Toleration::parse(toleration) else { return false };
    Toleration { value: None, ..toleration }.tolerates(taint)
}

/// Writes the pod's own values for `matchLabelKeys` and `mismatchLabelKeys` into the selectors.
pub(super) fn resolve_label_keys(spec: &mut Json, labels: &Json, release: Release) {
    if release.has(Feature::SpreadLabelKeysAreStored) {
        for constraint in spec.each_mut("topologySpreadConstraints") {
            resolve_term(constraint, labels);
        }
    }
    for side in ["podAffinity", "podAntiAffinity"] {
        if !spec["affinity"].has(side) {
            continue;
        }
        let rules = &mut spec["affinity"][side];
        for term in rules.each_mut(REQUIRED) {
            resolve_term(term, labels);
        }
        for weighted in rules.each_mut(PREFERRED) {
            if weighted.has("podAffinityTerm") {
                resolve_term(&mut weighted["podAffinityTerm"], labels);
            }
        }
    }
}

fn resolve_term(term: &mut Json, labels: &Json) {
    if !term.has("labelSelector") {
        return;
    }
    for (field, operator) in [("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")] {
        for key in term[field].names().iter().filter(|key| labels.has(key)) {
            let values = Json::list([&labels[key.as_str()]]);
            let expression = obj! {"key" => key, "operator" => operator, "values" => values};
            let expressions = term.at_mut("labelSelector.matchExpressions").items_mut();
            if !expressions.contains(&expression) {
                expressions.push(expression);
            }
        }
    }
}

const APP_ARMOR_TYPE: &str = "securityContext.appArmorProfile.type";

/// The API server keeps the field and the old annotation alike. Only this value of them can get a
/// pod refused.
pub(super) fn copy_unconfined_app_armor(pod: &mut Json, release: Release) {
    if !release.has(Feature::AppArmorFields) {
        return;
    }
    if !release.has(Feature::AppArmorAnnotationsRetired) {
        annotate_unconfined(pod);
    }
    let annotations = pod.at("metadata.annotations").clone();
    if annotations.is_empty() || pod["spec"].at(APP_ARMOR_TYPE).text() == "Unconfined" {
        return;
    }
    for list in CONTAINER_LISTS {
        for container in pod["spec"].each_mut(list) {
            if annotations[app_armor_key(container).as_str()].text() == "unconfined" {
                container.set_default(APP_ARMOR_TYPE, "Unconfined");
            }
        }
    }
}

fn annotate_unconfined(pod: &mut Json) {
    let spec = pod["spec"].clone();
    for container in CONTAINER_LISTS.into_iter().flat_map(|list| spec[list].items()) {
        let profile = container.at(APP_ARMOR_TYPE).as_str().or(spec.at(APP_ARMOR_TYPE).as_str());
        let key = app_armor_key(container);
        if profile == Some("Unconfined") && !pod.at("metadata.annotations").has(&key) {
            pod.at_mut("metadata.annotations")[key.as_str()] = "unconfined".into();
        }
    }
}

fn app_armor_key(container: &Json) -> String {
    format!("{APP_ARMOR_PREFIX}{}", container["name"].text())
}
