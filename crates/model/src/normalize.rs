//! From an object as a user wrote it to the form that the API server stores.

use crate::names::{check_dns_label, check_subdomain};
use crate::pod::Life;
use crate::schema::Type;
use crate::{Invalid, Json, Kind, Labels, Parsed, Segment, Toleration, convert, defaults, nearest};

/// An annotation that lists what the source of an object, such as a table, did not say.
pub const GUESSED: &str = "podyard/guessed";

#[derive(Clone, Debug)]
pub struct Normalized {
    pub kind: Kind,
    pub json: Json,
    /// What was ignored on the way.
    pub notices: Vec<Invalid>,
}

impl Kind {
    /// The kind of an object, if Podyard models it.
    pub fn of(json: &Json) -> Option<Kind> {
        convert::kind_of(json)
    }
}

/// Converts, checks and defaults an object. The rules of its spec are checked when it is parsed.
pub fn normalize(kind: Kind, mut json: Json) -> Parsed<Normalized> {
    convert::upgrade(kind, &mut json);
    json.set("metadata.managedFields", Json::Null);
    let mut notices = Type::named(kind.name()).conform(&mut json)?;
    if kind.is_policy() {
        json.set_default("metadata.name", "cluster");
    }
    if !kind.is_namespaced() {
        json.set("metadata.namespace", Json::Null);
    } else if json.at("metadata.namespace").is_empty() {
        json.set("metadata.namespace", "default");
    }
    json.field("metadata", |metadata| check_metadata(kind, metadata))?;
    defaults::apply(kind, &mut json);
    if kind == Kind::Pod {
        notices.extend(unmodelled_in_pod(&json));
    } else if kind.is_workload() {
        let path = kind.template_path();
        notices.extend(unmodelled_in_pod(json.at(path)).into_iter().map(|n| n.within(path)));
        notices.extend(ignored(&json, &WORKLOAD_GAPS));
    }
    Ok(Normalized { kind, json, notices })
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
    metadata.field("labels", Labels::parse).map(drop)
}

const POD_GAPS: [(&str, &str); 2] = [
    (
        "spec.resourceClaims",
        "dynamic resource allocation is not modelled, so the claims restrict nothing",
    ),
    ("spec.readinessGates", "readiness gates are not modelled and count as passed"),
];

const WORKLOAD_GAPS: [(&str, &str); 6] = [
    ("spec.podFailurePolicy", "it is not modelled: every failed pod counts against backoffLimit"),
    ("spec.successPolicy", "it is not modelled: the Job needs all its completions"),
    ("spec.backoffLimitPerIndex", "it is not modelled: backoffLimit applies"),
    ("spec.managedBy", "other Job controllers are not modelled: the built-in one runs this Job"),
    ("spec.timeZone", "time zones are not modelled: the schedule is read as UTC"),
    ("spec.strategy.customParams", "custom deployers are not modelled: it rolls out as Recreate"),
];

fn ignored<'a>(json: &'a Json, gaps: &'a [(&str, &str)]) -> impl Iterator<Item = Invalid> + 'a {
    let present = gaps.iter().filter(|(path, _)| !json.at(path).is_empty());
    present.map(|(path, why)| Invalid::new(*why).within(path))
}

fn unmodelled_in_pod(pod: &Json) -> Vec<Invalid> {
    let mut notices: Vec<Invalid> = ignored(pod, &POD_GAPS).collect();
    for (index, toleration) in pod.at("spec.tolerations").items().iter().enumerate() {
        if Toleration::is_numeric(toleration) {
            let operator = &toleration["operator"];
            let why =
                format!("the operator {operator} is newer than 1.34, so this tolerates nothing");
            let notice = Invalid::new(why).within("operator").under(Segment::Index(index));
            notices.push(notice.within("spec.tolerations"));
        }
    }
    for (key, _) in pod.at("metadata.annotations").entries() {
        if key.starts_with("podyard/")
            && key != GUESSED
            && !Life::ANNOTATIONS.contains(&key.as_str())
        {
            let hint =
                nearest(key, Life::ANNOTATIONS).map(|near| format!("; did you mean \"{near}\"?"));
            let notice =
                Invalid::new(format!("unknown annotation is ignored{}", hint.unwrap_or_default()));
            notices.push(notice.under(Segment::Key(key.clone())).within("metadata.annotations"));
        }
    }
    notices
}
