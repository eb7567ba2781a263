//! Brings objects of API versions that 1.34 no longer serves to today's, with their old defaults.

use crate::{Invalid, Json, Kind, Segment, obj};

/// The kind of an object, unless only the name is one of ours, as with a Knative `Service`.
pub(crate) fn kind_of(json: &Json) -> Option<Kind> {
    let name = json["kind"].text();
    let kind = if name == "Project" { Kind::Namespace } else { Kind::named(name)? };
    let group = json["apiVersion"].text().split_once('/').map_or("", |(group, _)| group);
    let old_groups: &[&str] = match kind {
        Kind::Deployment | Kind::DaemonSet | Kind::ReplicaSet | Kind::Job => &["extensions"],
        Kind::Namespace => &["project.openshift.io"],
        Kind::Policy => &["kubescheduler.config.k8s.io"],
        Kind::KubeSchedulerConfiguration => &["componentconfig"],
        Kind::KubeDescheduler => &["descheduler.io"],
        _ => &[],
    };
    // OpenShift 3 had an authorisation Policy, and the API server has an audit Policy.
    let is_namesake = kind == Kind::Policy && (json.has("roles") || json.has("rules"));
    let is_ours = group.is_empty() || group == kind.group() || old_groups.contains(&group);
    (is_ours && !is_namesake).then_some(kind)
}

pub(crate) fn upgrade(kind: Kind, json: &mut Json) {
    let version = json["apiVersion"].name();
    let is_first_beta = matches!(version.as_str(), "extensions/v1beta1" | "apps/v1beta1");
    if is_first_beta && kind.is_workload() && kind != Kind::Job {
        let labels = json.at("spec.template.metadata.labels").clone();
        json.set_default("metadata.labels", &labels);
        json.set_default("spec.selector", obj! {"matchLabels" => labels});
    }
    match (version.as_str(), kind) {
        ("extensions/v1beta1", Kind::DaemonSet) | ("apps/v1beta1", Kind::StatefulSet) => {
            json.set_default("spec.updateStrategy.type", "OnDelete");
        }
        ("extensions/v1beta1", Kind::Deployment) => {
            if json.at("spec.strategy.type").text() != "Recreate" {
                json.set_default("spec.strategy.rollingUpdate.maxSurge", 1);
                json.set_default("spec.strategy.rollingUpdate.maxUnavailable", 1);
            }
            json.set_default("spec.progressDeadlineSeconds", i32::MAX);
            json.set_default("spec.revisionHistoryLimit", i32::MAX);
        }
        ("apps/v1beta1", Kind::Deployment) => json.set_default("spec.revisionHistoryLimit", 2),
        // An empty selector meant no pod then, and means every pod now.
        ("policy/v1beta1", Kind::PodDisruptionBudget)
            if json.at("spec.selector").entries().iter().all(|(_, part)| part.is_empty()) =>
        {
            json.set("spec.selector", Json::Null);
        }
        _ => {}
    }
    // A configuration file's version decides how it is read, so it stays.
    if !matches!(kind, Kind::KubeSchedulerConfiguration | Kind::DeschedulerPolicy)
        || version.is_empty()
    {
        json.set("apiVersion", kind.api_version());
    }
    json.set("kind", kind.name());
}

/// The scheduler and descheduler configurations that a ConfigMap carries as text.
pub fn wrapped_policies(config_map: &Json) -> Result<Vec<Json>, Invalid> {
    let mut policies = Vec::new();
    for (file, content) in config_map["data"].entries() {
        let text = content.text();
        let is_policy =
            text.contains("Policy") && (text.contains("predicates") || text.contains("priorities"));
        if !is_policy
            && !["KubeSchedulerConfiguration", "DeschedulerPolicy"].iter().any(|k| text.contains(k))
        {
            continue;
        }
        let documents = crate::yaml::documents(text).map_err(|error| {
            let why = format!("the configuration inside does not parse: its {error}");
            Invalid::new(why).under(Segment::Key(file.clone())).within("data")
        })?;
        policies.extend(
            documents.into_iter().filter(|json| kind_of(json).is_some_and(Kind::is_policy)),
        );
    }
    Ok(policies)
}
