//! The parts of a pod's request that nobody wrote as a request.

use podyard_engine::{Cluster, Object, Pod};
use podyard_model::kinds::limit_range::LimitType;
use podyard_model::pod::{Container, containers_of};
use podyard_model::{Json, Kind, Quantity, Ref, amount_of, show_amount};

use super::{Note, written_spec};
use crate::words::{counted, listed, resource_noun};

/// What a LimitRange gives the containers of a pod that state no request.
pub(crate) struct DefaultRequest<'a> {
    pub range: &'a Object,
    pub each: Quantity,
    pub containers: Vec<&'a Container>,
}

pub(crate) fn default_request<'a>(
    cluster: &'a Cluster,
    pod: &'a Pod,
    resource: &str,
) -> Option<DefaultRequest<'a>> {
    let mut ranges = cluster.objects_in(Kind::LimitRange, &pod.key.namespace);
    let (range, each) = ranges.find_map(|range| Some((range, default_of(range, resource)?)))?;
    let written = written_spec(cluster, pod);
    let mut containers = Vec::new();
    for container in pod.spec().all_containers.iter() {
        let states_none = written.is_none_or(|spec| {
            let resources = written_resources(spec, container);
            !resources["requests"].has(resource) && !resources["limits"].has(resource)
        });
        if states_none
            && container.requests.get(resource).is_some_and(|it| it.milli() == each.milli())
        {
            containers.push(container);
        }
    }
    if containers.is_empty() { None } else { Some(DefaultRequest { range, each, containers }) }
}

fn default_of(range: &Object, resource: &str) -> Option<Quantity> {
    let limits = &range.view.limit_range()?.limits;
    let defaults =
        &limits.iter().find(|it| it.applies_to == LimitType::Container)?.default_requests;
    defaults.has(resource).then(|| Quantity::of(&defaults[resource]))
}

fn written_resources<'a>(spec: &'a Json, container: &Container) -> &'a Json {
    let mut all = containers_of(spec);
    let found = all.find(|it| container.name == it["name"].text());
    found.map_or(&Json::Null, |it| &it["resources"])
}

/// The containers that state a limit and no request, and so request their limit.
pub(crate) fn limit_only<'a>(
    cluster: &Cluster,
    pod: &'a Pod,
    resource: &str,
) -> Vec<&'a Container> {
    let Some(spec) = written_spec(cluster, pod) else { return Vec::new() };
    // Of a device, the request and the limit must be equal.
    if !matches!(resource, "cpu" | "memory" | "ephemeral-storage") {
        return Vec::new();
    }
    let has_limit_only = |container: &&Container| {
        let resources = written_resources(spec, container);
        resources["limits"].has(resource) && !resources["requests"].has(resource)
    };
    pod.spec().all_containers.iter().filter(has_limit_only).collect()
}

pub(super) fn notes(cluster: &Cluster, pod: &Pod, resource: &str) -> Vec<Note> {
    let noun = resource_noun(resource);
    let mut notes = Vec::new();
    if let Some(DefaultRequest { range, each, containers }) =
        default_request(cluster, pod, resource)
    {
        let total = amount_of(resource, each).saturating_mul(containers.len() as i64);
        let mut text = format!(
            "The LimitRange {} gives a {noun} request of {each} to each container that states \
             none, and that is what {} got",
            range.name(),
            names(&containers)
        );
        if containers.len() > 1 {
            let count = counted(containers.len(), "container");
            text += &format!(": {} for {count}", show_amount(resource, total));
        }
        notes.push(Note::new(text + ".", [range.id.clone()]));
    }
    let limited = limit_only(cluster, pod, resource);
    if !limited.is_empty() {
        let text = format!(
            "A container with a {noun} limit and no request gets its limit as its request. That \
             is the case for {}.",
            names(&limited)
        );
        notes.push(Note::new(text, None));
    }
    notes.extend(overhead(cluster, pod, resource));
    notes
}

fn overhead(cluster: &Cluster, pod: &Pod, resource: &str) -> Option<Note> {
    let spec = &pod.spec().json;
    let amount = spec["overhead"][resource].some_name()?;
    let class = spec["runtimeClassName"].some_name()?;
    let text = format!(
        "The RuntimeClass {class} adds an overhead of {amount} {} to what the containers request.",
        resource_noun(resource)
    );
    let id = Ref::new(Kind::RuntimeClass, "", &class);
    Some(Note::new(text, cluster.object(&id).map(|class| class.id.clone())))
}

fn names(containers: &[&Container]) -> String {
    listed(containers.iter().map(|container| &container.name))
}
