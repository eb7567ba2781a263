//! The engine's events as the objects that the API server keeps.

use podyard_engine::{Event, World};
use podyard_model::{Json, obj};

/// An event on a cluster-wide object lives in the default namespace.
pub fn namespace_of(event: &Event) -> &str {
    if event.subject.key.namespace.is_empty() { "default" } else { &event.subject.key.namespace }
}

pub fn to_json(world: &World, event: &Event) -> Json {
    let subject = &event.subject;
    let nanoseconds = i128::from(world.unix_time(event.first)) * 1_000_000;
    obj! {
        "apiVersion" => "v1",
        "kind" => "Event",
        "metadata" => obj! {
            "name" => format!("{}.{nanoseconds:x}", subject.key.name),
            "namespace" => namespace_of(event),
            "creationTimestamp" => world.timestamp(event.first),
        },
        "involvedObject" => obj! {
            "apiVersion" => subject.kind.api_version(),
            "kind" => subject.kind.name(),
            "name" => &subject.key.name,
            "namespace" => subject.kind.is_namespaced().then_some(&subject.key.namespace),
        },
        "type" => if event.is_warning { "Warning" } else { "Normal" },
        "reason" => &event.reason,
        "message" => &event.message,
        "count" => event.count,
        "firstTimestamp" => world.timestamp(event.first),
        "lastTimestamp" => world.timestamp(event.at),
        "source" => obj! {"component" => event.source},
        "reportingComponent" => event.source,
    }
}
