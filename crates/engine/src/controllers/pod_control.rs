//! How every controller creates and deletes its pods, and what it does when it is refused.

use std::sync::Arc;

use podyard_model::clock::SECOND;
use podyard_model::pod::Template;
use podyard_model::{Json, Key, Kind, Millis, Name, Ref, obj};

use super::{Wrote, source};
use crate::admission::Arrival;
use crate::{ApiError, NodeId, Object, PodId, World};

/// Admission keeps refusing what a controller creates.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub owner: Ref,
    pub since: Millis,
    pub at: Millis,
    pub count: u32,
    pub error: ApiError,
}

/// The last template that passed admission, which the owner's pods share.
#[derive(Clone, Debug)]
pub(super) struct Admitted {
    epoch: u64,
    source: Json,
    template: Arc<Template>,
    metadata: Json,
}

/// What sets one pod apart from the others of its template.
#[derive(Default)]
pub(super) struct Instance<'a> {
    /// Its whole name, where that is not generated.
    pub name: Option<Name>,
    /// What follows the owner's name in `generateName`.
    pub infix: &'a str,
    /// The node that a daemon is meant for.
    pub node: Option<NodeId>,
    pub adapt: Option<&'a dyn Fn(&Template) -> Template>,
}

impl World {
    /// The controllers whose last attempt to create something was refused.
    pub fn refusals(&self) -> impl Iterator<Item = &Refusal> {
        self.controllers.refusals.values()
    }

    pub(crate) fn refusal_of(&self, owner: &Ref) -> Option<&Refusal> {
        self.controllers.refusals.get(owner)
    }

    pub(super) fn create_pod_for(
        &mut self,
        owner: &Object,
        template: &Json,
        instance: Instance,
    ) -> Wrote {
        let prefix = owner.id.key.sibling(&format!("{}-{}", owner.name(), instance.infix));
        let ordinal = self.controllers.ordinals.get(&prefix).copied();
        match self.try_to_create(owner, template, &prefix, &instance) {
            Ok(name) => {
                let message = match owner.id.kind {
                    Kind::StatefulSet => {
                        format!("create Pod {name} in StatefulSet {} successful", owner.name())
                    }
                    _ => format!("Created pod: {name}"),
                };
                self.event(owner.id.clone(), source(owner.id.kind), "SuccessfulCreate", message);
                true
            }
            Err(error) => {
                // How often a controller was refused must not rename its later pods.
                self.controllers.ordinals.insert(prefix, ordinal.unwrap_or(0));
                self.refused(&owner.id, &error);
                false
            }
        }
    }

    fn try_to_create(
        &mut self,
        owner: &Object,
        source: &Json,
        prefix: &Key,
        instance: &Instance,
    ) -> Result<Name, ApiError> {
        let named = instance.name.as_ref().map(|name| prefix.sibling(name));
        let (template, mut metadata) =
            self.admitted_template(owner, source, named.as_ref().unwrap_or(prefix))?;
        let key = named.unwrap_or_else(|| prefix.sibling(&self.generate_name(Kind::Pod, prefix)));
        if instance.name.is_some() && self.cluster.pod_named(&key).is_some() {
            return Err(ApiError::AlreadyExists(Ref { kind: Kind::Pod, key }));
        }
        if !instance.infix.is_empty() {
            metadata.set("generateName", &prefix.name);
        }
        let template = instance.adapt.map_or(template.clone(), |adapt| Arc::new(adapt(&template)));
        let (name, node) = (key.name.clone(), source.at("spec.nodeName").some_name());
        let mut pod = self.new_pod(key, template, metadata, node.as_ref(), Arrival::New)?;
        let vacancies = &mut self.controllers.memory(&owner.id).vacancies;
        let vacancy = vacancies.iter().position(|(node, left)| match &instance.name {
            Some(name) => name == left,
            None => instance.node.is_none() || instance.node == *node,
        });
        pod.replaces = vacancy.and_then(|place| vacancies.remove(place)).map(|(_, name)| name);
        self.insert_pod(pod);
        Ok(name)
    }

    fn admitted_template(
        &mut self,
        owner: &Object,
        source: &Json,
        key: &Key,
    ) -> Result<(Arc<Template>, Json), ApiError> {
        let epoch = self.controllers.admission_epoch;
        let known = self.controllers.recall(&owner.id).and_then(|memory| memory.admitted.as_ref());
        if let Some(known) = known.filter(|known| known.epoch == epoch && known.source == *source) {
            return Ok((known.template.clone(), known.metadata.clone()));
        }
        let shared = obj! {
            "namespace" => &key.namespace,
            "labels" => source.at("metadata.labels"),
            "annotations" => source.at("metadata.annotations"),
        };
        let template =
            self.admit_templated(key, obj! {"metadata" => shared, "spec" => &source["spec"]})?;
        let metadata = obj! {"generateName" => format!("{}-", owner.name()), "ownerReferences" => owner.as_owner()};
        let admitted = Admitted {
            epoch,
            source: source.clone(),
            template: template.clone(),
            metadata: metadata.clone(),
        };
        self.controllers.memory(&owner.id).admitted = Some(admitted);
        Ok((template, metadata))
    }

    pub(super) fn delete_pod_of(&mut self, owner: &Object, id: PodId) -> Wrote {
        let Some(name) = self.cluster.pod(id).map(|pod| pod.key.name.clone()) else { return false };
        let message = match owner.id.kind {
            Kind::StatefulSet => {
                format!("delete Pod {name} in StatefulSet {} successful", owner.name())
            }
            _ => format!("Deleted pod: {name}"),
        };
        self.event(owner.id.clone(), source(owner.id.kind), "SuccessfulDelete", message);
        self.delete_pod(id, None, None);
        true
    }

    /// The controller tries again after 5 ms, doubling up to 1,000 s.
    pub(crate) fn refused(&mut self, owner: &Ref, error: &ApiError) {
        let earlier = self.controllers.refusals.get(owner);
        let (since, count) =
            earlier.map_or((self.now, 0), |earlier| (earlier.since, earlier.count));
        let refusal = Refusal {
            owner: owner.clone(),
            since,
            at: self.now,
            count: count.saturating_add(1),
            error: error.clone(),
        };
        self.controllers.refusals.insert(owner.clone(), refusal);
        self.warning(
            owner.clone(),
            source(owner.kind),
            "FailedCreate",
            format!("Error creating: {error}"),
        );
        self.set_alarm(owner, self.now + (5 << count.min(18)).min(1000 * SECOND));
    }
}
