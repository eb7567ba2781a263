//! From an object as a user wrote it to the form that the API server stores.

use crate::kinds::kube_descheduler::OPERATOR_NAMESPACE;
use crate::names::{check_dns_label, check_subdomain};
use crate::schema::{Remarks, Type};
use crate::{Invalid, Json, Kind, Labels, Parsed, Release};

/// An annotation that lists what the source of an object, such as a table, did not say.
pub const GUESSED: &str = "podyard/guessed";

/// How the name of a node starts that a text does not describe at all.
pub const SUPPOSED_NODE: &str = "supposed-";

/// The label that a pod is supposed to ask for, where a message shows only that it asks for some.
pub const SUPPOSED_LABEL: &str = "supposed/pool";

/// An annotation that counts the lines of a pasted text which were not understood. With 0 all
/// was, and it is too little to show a trouble.
pub const UNREAD: &str = "podyard/unread-lines";
/// Its value where all was read, and the trouble that the text reports does not come about.
pub const NOT_REPRODUCED: &str = "not-reproduced";

#[derive(Clone, Debug)]
pub struct Normalized {
    pub json: Json,
    /// What was ignored on the way.
    pub notices: Vec<Invalid>,
    /// The same, for what a scenario is told only once.
    pub caveats: Vec<&'static str>,
}

/// Converts, checks and defaults an object. The rules of its spec are checked when it is parsed.
pub fn normalize(kind: Kind, mut json: Json, release: Release) -> Parsed<Normalized> {
    let definition = kind.definition();
    let version = json["apiVersion"].name();
    json.set("apiVersion", kind.api_version());
    json.set("kind", kind.name());
    if let Some(convert) = definition.convert {
        convert(&version, &mut json);
    }
    json.set("metadata.managedFields", Json::Null);
    let Remarks { mut notices, caveats, .. } =
        Type::named(kind.name()).conform_to(release, &mut json)?;
    set_metadata_defaults(kind, &mut json);
    json.field("metadata", |metadata| check_metadata(kind, metadata))?;
    if let Some(set_defaults) = definition.set_defaults {
        set_defaults(&mut json);
    }
    if let Some(unmodelled) = definition.notices {
        notices.extend(unmodelled(&json));
    }
    Ok(Normalized { json, notices, caveats })
}

fn set_metadata_defaults(kind: Kind, json: &mut Json) {
    if kind.is_policy() {
        json.set_default("metadata.name", "cluster");
    }
    if kind == Kind::KubeDescheduler {
        // There is one to a cluster, but its namespace decides whether the operator reads it.
        json.set_default("metadata.namespace", OPERATOR_NAMESPACE);
    } else if !kind.is_namespaced() {
        json.set("metadata.namespace", Json::Null);
    } else if json.at("metadata.namespace").is_empty() {
        json.set("metadata.namespace", "default");
    }
}

fn check_metadata(kind: Kind, metadata: &Json) -> Parsed<()> {
    let check = if kind == Kind::Namespace { check_dns_label } else { check_subdomain };
    if !metadata["name"].is_empty() {
        metadata.field("name", |name| check(name.text()))?;
    } else if metadata["generateName"].is_empty() {
        return Err(Invalid::new("Required value: name or generateName is required").within("name"));
    } else {
        metadata.field("generateName", |prefix| check(prefix.text().trim_end_matches('-')))?;
    }
    metadata.optional("namespace", |namespace| check_dns_label(namespace.text()))?;
    metadata.field("labels", Labels::parse)?;
    Ok(())
}
