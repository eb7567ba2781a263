//! Services, filed under the first label that each selects.

use podyard_model::{Key, Labels, Name, Order, SortedMap};

use super::{Body, Cluster, Pod};

/// By namespace, label key, label value and name.
#[derive(Clone, Debug, Default)]
pub(super) struct Services(SortedMap<[Name; 4], Labels>);

impl Services {
    pub fn index(&mut self, service: &Key, body: &Body, exists: bool) {
        let Body::Service(selector) = body else { return };
        let Some((key, value)) = selector.pairs().first().cloned() else { return };
        let place = [service.namespace.clone(), key, value, service.name.clone()];
        if exists {
            self.0.insert(place, selector.clone())
        } else {
            self.0.remove(&place)
        };
    }
}

impl Cluster {
    /// The selectors of the Services that a pod is behind, by the Services' names.
    pub(crate) fn services_of(&self, pod: &Pod) -> Vec<&Labels> {
        let mut found = Vec::new();
        for (key, value) in pod.labels().pairs() {
            let first = [pod.key.namespace.clone(), key.clone(), value.clone(), Name::default()];
            let filed = self
                .services
                .0
                .range(first.clone()..)
                .take_while(|(place, _)| place[..3] == first[..3]);
            found.extend(filed.filter(|(_, selector)| selector.all_in(pod.labels())));
        }
        found.order_by_key(|(place, _)| &place[3]);
        found.into_iter().map(|(_, selector)| selector).collect()
    }
}
