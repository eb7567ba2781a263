//! Storing a client's object, and putting into force any policy that it is or holds.

use podyard_model::{
    Invalid, Json, Kind, Normalized, Parsed, Ref, ignored_by_operator, normalize, wrapped_policies,
};

use super::Components;
use crate::ApiError;
use crate::descheduler::Source;
use crate::scheduler::{has_default_profile, is_for_second_scheduler};
use crate::store::{Store, Templates};

/// Two forms of one component's policy, of which a cluster has one at most.
const RIVALS: [(Kind, Kind); 2] = [
    (Kind::KubeSchedulerConfiguration, Kind::Policy),
    (Kind::DeschedulerPolicy, Kind::KubeDescheduler),
];

fn is_for_descheduler(kind: Kind) -> bool {
    matches!(kind, Kind::DeschedulerPolicy | Kind::KubeDescheduler)
}

/// Whether the object is kept. What is not takes no other policy's place.
pub(super) fn is_stored(kind: Kind, json: &Json) -> bool {
    match kind {
        Kind::KubeDescheduler => ignored_by_operator(json).is_none(),
        Kind::KubeSchedulerConfiguration => !is_for_second_scheduler(json),
        _ => true,
    }
}

/// Creates any object that is normalised.
pub(super) fn create(
    kind: Kind,
    mut json: Json,
    templates: &mut Templates,
    remarks: &mut Vec<Invalid>,
    components: &mut Components,
    store: &mut Store,
) -> Result<Ref, ApiError> {
    if kind == Kind::Pod {
        return store.create_pod(json, templates);
    }
    let id = store.admit(kind, &mut json)?;
    put(kind, json, remarks, components, store)
        .map_err(|cause| ApiError::invalid(kind, &id.key.name, cause))
}

/// Stores an object that is admitted.
pub(super) fn put(
    kind: Kind,
    json: Json,
    remarks: &mut Vec<Invalid>,
    components: &mut Components,
    store: &mut Store,
) -> Parsed<Ref> {
    let metadata = &json["metadata"];
    let id = Ref::new(kind, metadata["namespace"].text(), metadata["name"].text());
    if kind == Kind::KubeDescheduler
        && let Some(remark) = ignored_by_operator(&json)
    {
        remarks.push(remark);
        return Ok(id);
    }
    if kind == Kind::KubeSchedulerConfiguration && is_for_second_scheduler(&json) {
        let what = "it has no default-scheduler profile and stays out of that scheduler's \
                    election, so it is taken for a second scheduler's";
        remarks.push(Invalid::new(what).within("leaderElection"));
        let source = Ref::new(kind, "", json["profiles"].items()[0]["schedulerName"].text());
        components.scheduler.configure_second(&source, &json, remarks, store)?;
        return Ok(id);
    }
    if kind.is_policy() {
        return enforce(kind, json, Source::Object, remarks, components, store);
    }
    if kind == Kind::ConfigMap {
        for policy in wrapped_policies(&json)? {
            enforce_wrapped(&id, policy, remarks, components, store)?;
        }
    }
    store.put(kind, json)
}

fn enforce_wrapped(
    config_map: &Ref,
    policy: Json,
    remarks: &mut Vec<Invalid>,
    components: &mut Components,
    store: &mut Store,
) -> Parsed<()> {
    let Some(kind) = Kind::of(&policy) else { return Ok(()) };
    let inside = |remark: Invalid| Invalid::new(format!("in its {kind}, {remark}")).within("data");
    let Normalized { json, mut notices, .. } =
        normalize(kind, policy, podyard_model::Release::default()).map_err(inside)?;
    if kind == Kind::KubeSchedulerConfiguration && !has_default_profile(&json) {
        let scheduler = &mut components.scheduler;
        scheduler.configure_second(config_map, &json, &mut notices, store).map_err(inside)?;
    } else {
        enforce(kind, json, Source::ConfigMap, &mut notices, components, store).map_err(inside)?;
    }
    remarks.extend(notices.into_iter().map(inside));
    Ok(())
}

/// A policy takes the place of any other of its kind, and of its rival.
fn enforce(
    kind: Kind,
    json: Json,
    source: Source,
    remarks: &mut Vec<Invalid>,
    components: &mut Components,
    store: &mut Store,
) -> Parsed<Ref> {
    if is_for_descheduler(kind) {
        components.descheduler.configure(kind, &json, source, remarks, store)?;
    } else {
        components.scheduler.configure(store.cluster(), kind, &json, remarks)?.report_to(store);
    }
    for old in store.cluster().list(kind, None) {
        store.remove_object(&old);
    }
    if let Some(rival) = rival_of(kind) {
        for old in store.cluster().list(rival, None) {
            remarks.push(Invalid::new(format!("it takes the place of the {rival}")));
            store.remove_object(&old);
        }
    }
    store.put(kind, json)
}

fn rival_of(kind: Kind) -> Option<Kind> {
    for (one, other) in RIVALS {
        if kind == one {
            return Some(other);
        }
        if kind == other {
            return Some(one);
        }
    }
    None
}

/// A policy of this kind was deleted.
pub(super) fn withdraw(kind: Kind, components: &mut Components, store: &mut Store) {
    if is_for_descheduler(kind) {
        components.descheduler.stop(store);
    } else {
        components.scheduler.reconfigure(store.cluster()).report_to(store);
    }
}
