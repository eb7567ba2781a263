//! Emptying a terminating namespace: first its pods, and all else once the last of them has gone.

use podyard_model::{Feature, Json, Kind, Ref};

use crate::Deletion;
use crate::render::namespace::{CONTENT_REMAINS, FINALIZERS_REMAIN};
use crate::store::Store;

pub(super) fn delete_pods(namespace: &Ref, store: &mut Store) {
    let name = &namespace.key.name;
    // What a dump says remains is taken to be what the file has, if that has anything.
    if store.cluster().contents(name).next().is_some() {
        store.edit(namespace, forget_what_remained);
    }
    delete_all(store.cluster().list(Kind::Pod, Some(name)), store);
    if !store.release().has(Feature::NamespacesLosePodsFirst) {
        delete_the_rest(namespace, store);
    }
}

pub(super) fn delete_the_rest(namespace: &Ref, store: &mut Store) {
    let cluster = store.cluster();
    let name = &namespace.key.name;
    if !cluster.namespace_waits_for_pods(name) {
        let staying = cluster.contents(name).filter(|id| !cluster.is_terminating(id));
        delete_all(staying.collect(), store);
    }
}

fn delete_all(ids: Vec<Ref>, store: &mut Store) {
    store.charge(10 * ids.len());
    for id in ids {
        store.delete(&id, Deletion::default());
    }
}

fn forget_what_remained(namespace: &mut Json) {
    let conditions = namespace.at("status.conditions").items().iter();
    let others = conditions.filter(|condition| {
        ![CONTENT_REMAINS, FINALIZERS_REMAIN].contains(&condition["type"].text())
    });
    let others = Json::list(others.cloned()).or_null();
    namespace.set("status.conditions", others);
}
