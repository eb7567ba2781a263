//! What pods name and need, and Podyard takes to exist: service accounts, ConfigMaps and Secrets.

use podyard_explain::words::listed;
use podyard_model::pod::CONTAINER_LISTS;
use podyard_model::{Invalid, Json, Key, Kind, Name, SortedSet};

use super::{Origin, Remark};
use crate::Object;

struct Need {
    kind: &'static str,
    consequence: &'static str,
    names_in_spec: fn(&Json) -> Vec<Name>,
}

const NEEDS: [Need; 3] = [
    Need {
        kind: "ServiceAccount",
        consequence: "A cluster refuses a pod whose ServiceAccount is missing",
        names_in_spec: accounts,
    },
    Need {
        kind: "ConfigMap",
        consequence: "A real pod does not start while a ConfigMap that it uses is missing",
        names_in_spec: config_maps,
    },
    Need {
        kind: "Secret",
        consequence: "A real pod does not start while a Secret that it uses is missing",
        names_in_spec: secrets,
    },
];

/// Names what the pods that have yet to run need, and the input does not hold.
pub(super) fn remarks(objects: &[Object], others: &[(Json, Origin)]) -> Vec<Remark> {
    let mut remarks = Vec::new();
    for need in NEEDS {
        let needed = need.of(objects);
        if needed.is_empty() {
            continue;
        }
        let all = objects.iter().map(|it| &it.json).chain(others.iter().map(|(json, _)| json));
        let given: SortedSet<Key> = all
            .filter(|json| json["kind"].text() == need.kind)
            .map(|json| beside(json, json.at("metadata.name").text()))
            .collect();
        let missing = listed(needed.iter().filter(|key| !given.contains(*key)));
        if !missing.is_empty() {
            let message = format!("{}. Taken to exist: {missing}.", need.consequence);
            remarks.push(Remark::new(None, String::new(), Invalid::new(message)));
        }
    }
    remarks
}

impl Need {
    fn of(&self, objects: &[Object]) -> SortedSet<Key> {
        let mut needed = SortedSet::new();
        for Object { kind, json, .. } in objects {
            if !kind.runs_pods() || has_run(*kind, json) {
                continue;
            }
            let pod = if *kind == Kind::Pod { json } else { json.at(kind.template_path()) };
            for name in (self.names_in_spec)(&pod["spec"]) {
                needed.insert(beside(json, &name));
            }
        }
        needed
    }
}

fn has_run(kind: Kind, json: &Json) -> bool {
    let is_pending = kind == Kind::Pod && json.at("status.phase").text() == "Pending";
    !json["status"].is_empty() && !is_pending
}

fn accounts(spec: &Json) -> Vec<Name> {
    let name = spec["serviceAccountName"].some_name().or(spec["serviceAccount"].some_name());
    name.into_iter().filter(|name| name != "default").collect()
}

fn config_maps(spec: &Json) -> Vec<Name> {
    const IN_EVERY_NAMESPACE: [&str; 2] = ["kube-root-ca.crt", "openshift-service-ca.crt"];
    let mut names = required(spec, "configMap");
    names.retain(|name| !IN_EVERY_NAMESPACE.contains(&name.as_str()));
    names
}

fn secrets(spec: &Json) -> Vec<Name> {
    required(spec, "secret")
}

/// `source` is `configMap` or `secret`, with which the name of each referring field starts.
fn required(spec: &Json, source: &str) -> Vec<Name> {
    let (whole, one_key) = (format!("{source}Ref"), format!("valueFrom.{source}KeyRef"));
    let mut references: Vec<&Json> = Vec::new();
    for volume in spec["volumes"].items() {
        references.push(&volume[source]);
        references.extend(volume.at("projected.sources").items().iter().map(|it| &it[source]));
    }
    for container in CONTAINER_LISTS.into_iter().flat_map(|list| spec[list].items()) {
        references.extend(container["envFrom"].items().iter().map(|it| it.at(&whole)));
        references.extend(container["env"].items().iter().map(|it| it.at(&one_key)));
    }
    references.retain(|reference| !reference["optional"].is_true());
    let name_in = |it: &Json| it["name"].some_name().or(it["secretName"].some_name());
    references.into_iter().filter_map(name_in).collect()
}

/// A name in the namespace of an object as it was written.
fn beside(object: &Json, name: &str) -> Key {
    Key::new(&object.at("metadata.namespace").some_name().unwrap_or("default".into()), name)
}
