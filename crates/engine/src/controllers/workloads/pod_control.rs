//! How every controller creates and deletes its pods.

use std::collections::VecDeque;
use std::sync::Arc;

use podyard_model::pod::{PodSpec, REQUIRED, Template};
use podyard_model::{Json, Key, Kind, Name, NodeTerms, Ref, obj};

use super::SyncContext;
use crate::controllers::Wrote;
use crate::store::Provenance;
use crate::{ApiError, Cluster, Event, NodeId, Pod, PodId};

const REMEMBERED_VACANCIES: usize = 500;

/// What sets one pod apart from the others of its template.
pub(crate) enum Instance {
    /// Nothing but its generated name.
    Replica,
    /// A Job's completion index, which its name shows.
    Indexed(i64),
    /// The whole name of a StatefulSet's member.
    Member(Name),
    /// The node that a daemon is meant for.
    Daemon(NodeId),
}

/// What is kept about the making of one workload's pods.
#[derive(Clone, Debug, Default)]
pub(super) struct PodControl {
    admitted: Option<Admitted>,
    vacancies: VecDeque<Vacancy>,
}

/// The last template that passed admission, which the owner's pods share.
#[derive(Clone, Debug)]
struct Admitted {
    epoch: u64,
    source: Json,
    template: Arc<Template>,
    provenance: Provenance,
    /// The source's `nodeName`.
    node: Option<Name>,
}

/// A pod that left and has no successor yet.
#[derive(Clone, Debug)]
struct Vacancy {
    pod: Name,
    node: Option<NodeId>,
}

impl PodControl {
    pub fn note_vacancy(&mut self, pod: &Pod, cluster: &Cluster) {
        if self.vacancies.len() == REMEMBERED_VACANCIES {
            self.vacancies.pop_front();
        }
        let node = cluster.intended_node(pod);
        self.vacancies.push_back(Vacancy { pod: pod.key.name.clone(), node });
    }

    /// The name of the pod whose place a new one takes.
    fn fill_vacancy(&mut self, instance: &Instance) -> Option<Name> {
        let position = self.vacancies.iter().position(|vacancy| match instance {
            Instance::Replica | Instance::Indexed(_) => true,
            Instance::Member(name) => vacancy.pod == *name,
            Instance::Daemon(node) => vacancy.node == Some(*node),
        })?;
        self.vacancies.remove(position).map(|vacancy| vacancy.pod)
    }
}

impl SyncContext<'_> {
    /// No pod that has left will get a successor.
    pub fn forget_vacancies(&mut self) {
        self.pods.vacancies.clear();
    }

    /// A refusal becomes an event and a retry.
    pub fn create_pod(&mut self, template: &Json, instance: Instance) -> Wrote {
        let owner = self.object.name();
        let prefix = match instance {
            Instance::Indexed(index) => format!("{owner}-{index}-"),
            Instance::Replica | Instance::Member(_) | Instance::Daemon(_) => format!("{owner}-"),
        };
        let prefix = self.object.id.key.sibling(&prefix);
        let names_before = self.store.names_generated(&prefix);
        match self.try_to_create(template, &prefix, &instance) {
            Ok(name) => {
                let message = if self.object.id.kind == Kind::StatefulSet {
                    format!("create Pod {name} in StatefulSet {owner} successful")
                } else {
                    format!("Created pod: {name}")
                };
                self.event("SuccessfulCreate", message);
                true
            }
            Err(error) => {
                // How often a controller was refused must not rename its later pods.
                self.store.rewind_names(prefix, names_before);
                self.refused(error);
                false
            }
        }
    }

    fn try_to_create(
        &mut self,
        source: &Json,
        prefix: &Key,
        instance: &Instance,
    ) -> Result<Name, ApiError> {
        let (name, generated_from) = match instance {
            Instance::Member(name) => (name.clone(), None),
            Instance::Replica | Instance::Indexed(_) | Instance::Daemon(_) => {
                (self.store.generate_name(Kind::Pod, prefix), Some(prefix.name.as_str()))
            }
        };
        let key = Key { name, namespace: prefix.namespace.clone() };
        let Admitted { mut template, mut provenance, node, .. } =
            self.admit(source, &key, generated_from)?;
        if generated_from.is_none() && self.cluster().pod_named(&key).is_some() {
            return Err(ApiError::AlreadyExists(Ref { kind: Kind::Pod, key }));
        }
        match instance {
            Instance::Indexed(_) => provenance.metadata.set("generateName", &prefix.name),
            Instance::Daemon(node) => {
                template = Arc::new(pinned(&template, &self.cluster().node(*node).spec.name));
            }
            Instance::Replica | Instance::Member(_) => {}
        }
        let name = key.name.clone();
        let mut pod = self.store.new_pod(key, template, provenance, node.as_ref())?;
        pod.replaces = self.pods.fill_vacancy(instance);
        self.store.insert_pod(pod);
        Ok(name)
    }

    fn admit(
        &mut self,
        source: &Json,
        key: &Key,
        prefix: Option<&str>,
    ) -> Result<Admitted, ApiError> {
        let epoch = self.store.admission_epoch();
        if let Some(known) = &self.pods.admitted
            && known.epoch == epoch
            && known.source == *source
        {
            return Ok(known.clone());
        }
        let template = self.store.admit_template(&self.object.id, key, prefix, source)?;
        let metadata = obj! {
            "generateName" => format!("{}-", self.object.name()),
            "ownerReferences" => self.object.as_owner(),
            "finalizers" => source.at("metadata.finalizers"),
        };
        let node = source.at("spec.nodeName").some_name();
        let provenance = Provenance::of(metadata, &key.namespace);
        let admitted = Admitted { epoch, source: source.clone(), template, provenance, node };
        self.pods.admitted = Some(admitted.clone());
        Ok(admitted)
    }

    pub fn delete_pod(&mut self, id: PodId) -> Wrote {
        let Some(pod) = self.cluster().pod(id).filter(|pod| !pod.is_terminating()) else {
            return false;
        };
        let name = pod.key.name.clone();
        let owner = &self.object.id;
        let event = |message| {
            Event::new(self.now(), owner.clone(), self.source, "SuccessfulDelete", message)
        };
        let event = if owner.kind == Kind::StatefulSet {
            event(format!("delete Pod {name} in StatefulSet {} successful", owner.key.name))
        } else {
            Event { deleted_pod: Some(name.clone()), ..event(format!("Deleted pod: {name}")) }
        };
        self.store.log_event(event);
        self.store.delete_pod(id, None, None);
        true
    }
}

/// A daemon goes through the scheduler, pinned to its node by an affinity that replaces its own.
pub(crate) fn pinned(template: &Template, node: &Name) -> Template {
    let is_node =
        obj! {"key" => "metadata.name", "operator" => "In", "values" => Json::list([node])};
    let required = obj! {"nodeSelectorTerms" => vec![obj! {"matchFields" => vec![is_node]}]};
    let mut spec = PodSpec::clone(&template.spec);
    spec.node_rule.affinity = NodeTerms::parse(&required).ok();
    spec.json.at_mut("affinity.nodeAffinity")[REQUIRED] = required;
    Template { spec: Arc::new(spec), ..template.clone() }
}
