//! The volume controller and a zonal provisioner: claims get volumes, and give them back.

use podyard_model::{Json, Key, Kind, Name, NodeSpec, Ref, ZONE, obj};

use super::{Wrote, source};
use crate::{Body, Deletion, Object, Pod, World};

fn claim_ref(key: &Key) -> Ref {
    Ref { kind: Kind::PersistentVolumeClaim, key: key.clone() }
}

/// Someone has removed the volume's `claimRef`, or the uid that tied it to one claim of that name.
fn is_set_free(volume: &Object) -> bool {
    volume.json.at("status.phase").text() != "Bound"
        && volume.json.at("spec.claimRef.uid").is_empty()
}

impl World {
    /// Whether a pod on a node uses the claim, which keeps it from being deleted.
    pub(crate) fn claim_is_mounted(&self, claim: &Key) -> bool {
        self.cluster.claim_users(claim).any(|pod| pod.node.is_some())
    }

    pub(super) fn volumes_see_object(
        &mut self,
        id: &Ref,
        old: Option<&Object>,
        new: Option<&Object>,
    ) {
        match (old.map(|old| &old.body), new.map(|new| &new.body)) {
            (_, Some(Body::Claim(_))) => self.controllers.wake(id),
            (Some(Body::Claim(claim)), None) => {
                if let Some(volume) = claim.volume.as_ref().filter(|_| claim.is_bound) {
                    self.controllers.wake(&Ref::new(Kind::PersistentVolume, "", volume));
                }
                // A StatefulSet makes the claim again for a pod that is pending.
                let owners = self.cluster.claim_users(&id.key).filter_map(|pod| pod.owner.as_ref());
                for owner in owners.filter(|owner| self.cluster.object(owner).is_some()) {
                    self.controllers.review(owner);
                }
            }
            (Some(Body::Volume(volume)), None) => {
                let claim = volume.claim.as_ref().filter(|key| {
                    self.cluster
                        .claim(key)
                        .is_some_and(|it| it.volume.as_ref() == Some(&id.key.name))
                });
                claim.into_iter().for_each(|key| {
                    self.edit(&claim_ref(key), |json| json.set("status.phase", "Lost"))
                });
            }
            (Some(Body::Volume(_)), Some(Body::Volume(volume))) if !volume.is_available => {
                if new.is_some_and(is_set_free) {
                    self.controllers.wake(id);
                }
            }
            (_, Some(Body::Volume(volume))) if !volume.is_available => {}
            _ => self
                .cluster
                .pending_claims()
                .for_each(|claim| self.controllers.wake(&claim_ref(claim))),
        }
    }

    pub(super) fn volumes_see_pod(&mut self, old: Option<&Pod>, new: Option<&Pod>) {
        let Some(pod) = new.or(old) else { return };
        let volumes = &pod.spec().volumes;
        if new.and_then(Pod::occupies).is_none() {
            volumes
                .claims_of(&pod.key.name)
                .for_each(|claim| self.controllers.wake(&claim_ref(&pod.key.sibling(&claim))));
        }
        for (volume, model) in &volumes.ephemeral {
            let claim = claim_ref(&pod.key.sibling(&format!("{}-{volume}", pod.key.name)));
            if new.is_none() {
                _ = self.delete(&claim, Deletion::default());
            } else if old.is_none() && !self.exists(&claim) {
                let metadata = obj! {"name" => &claim.key.name, "namespace" => &claim.key.namespace, "labels" => model.at("metadata.labels")};
                if let Err(error) =
                    self.create(claim.kind, obj! {"metadata" => metadata, "spec" => &model["spec"]})
                {
                    self.warning(
                        pod.reference(),
                        "ephemeral_volume",
                        "FailedBinding",
                        format!("ephemeral volume {volume}: {error}"),
                    );
                }
            }
        }
    }

    pub(super) fn sync_claim(&mut self, id: &Ref) -> Wrote {
        let (Some(object), Some(claim)) =
            (self.cluster.object(id), self.cluster.claim(&id.key).cloned())
        else {
            return false;
        };
        if object.json["metadata"].has("deletionTimestamp") {
            if !self.claim_is_mounted(&id.key) {
                self.delete_object(id, false);
            }
            return false;
        }
        if claim.is_bound || claim.is_lost {
            return false;
        }
        if let Some(name) = claim.volume.clone() {
            // A released volume still names its old claim, and a new one of that name is not that claim.
            let stored = self.cluster.find(Kind::PersistentVolume, "", &name);
            let is_released =
                stored.is_some_and(|it| it.json.at("status.phase").text() == "Released");
            let volume = self.cluster.volume(&name).filter(|_| !is_released);
            if volume.is_some_and(|volume| {
                volume
                    .claim
                    .as_ref()
                    .map_or_else(|| volume.can_serve(&id.key, &claim), |holder| *holder == id.key)
            }) {
                self.supply_claim(&id.key, Some(name), None);
            }
            return false;
        }
        let (rules, free) =
            (self.cluster.class_rules(&claim), self.cluster.volumes_for(&id.key, &claim));
        self.work += free.len() as u64;
        let is_immediate = rules.is_assumed || !rules.waits_for_pod;
        if let Some(name) = free
            .first()
            .filter(|(_, volume)| is_immediate || volume.claim.is_some())
            .map(|(name, _)| Name::clone(name))
        {
            self.supply_claim(&id.key, Some(name), None);
        } else if rules.is_assumed {
            let class = if claim.shape.class.is_empty() {
                "default storage class".into()
            } else {
                format!("storage class \"{}\"", claim.shape.class)
            };
            self.notice(format!("The file has no {class}. Its claims get one that makes a volume in the zone of their first pod."));
        } else if rules.waits_for_pod {
            self.event(
                id.clone(),
                source(id.kind),
                "WaitForFirstConsumer",
                "waiting for first consumer to be created before binding".into(),
            );
        } else {
            // The provisioner picks a zone with no pod in sight, which is how volumes end up in the wrong one.
            let nodes: Vec<_> =
                self.cluster.nodes().filter(|node| rules.provisions_for(&node.spec)).collect();
            self.work += nodes.len() as u64;
            if let Some(node) = nodes
                .get(self.chance.text(&id.key.namespace).text(&id.key.name).below(nodes.len()))
                .map(|node| node.spec.clone())
            {
                self.supply_claim(&id.key, None, Some(&node));
            }
        }
        false
    }

    /// Binds a claim to the named volume, or to a new one that `node` can reach.
    pub(crate) fn supply_claim(
        &mut self,
        key: &Key,
        volume: Option<Name>,
        node: Option<&NodeSpec>,
    ) {
        let id = claim_ref(key);
        let Some(claim) = self.cluster.object(&id).cloned() else { return };
        let holder = obj! {"apiVersion" => "v1", "kind" => id.kind.name(), "namespace" => &key.namespace, "name" => &key.name, "uid" => claim.json.at("metadata.uid")};
        let Some(name) = volume.or_else(|| self.provision(&claim, &holder, node)) else { return };
        let volume = Ref::new(Kind::PersistentVolume, "", &name);
        self.edit(&volume, |json| {
            json.set("spec.claimRef", holder);
            json.set("status.phase", "Bound");
        });
        let offer = self
            .cluster
            .object(&volume)
            .map(|volume| volume.json["spec"].clone())
            .unwrap_or_default();
        self.edit(&id, |json| {
            json.set("spec.volumeName", name);
            json.set("status", obj! {"phase" => "Bound", "accessModes" => &offer["accessModes"], "capacity" => &offer["capacity"]});
        });
    }

    fn provision(
        &mut self,
        claim: &Object,
        holder: &Json,
        node: Option<&NodeSpec>,
    ) -> Option<Name> {
        let (rules, wish) =
            (self.cluster.class_rules(self.cluster.claim(&claim.id.key)?), &claim.json["spec"]);
        let name = format!(
            "pvc-{}",
            self.chance
                .text(&claim.id.key.namespace)
                .text(claim.name())
                .number(self.now as u64)
                .uid()
        );
        let affinity = node.and_then(|node| node.labels.get(ZONE)).map(|zone| {
            let in_zone = vec![obj! {"key" => ZONE, "operator" => "In", "values" => Json::list([zone])}];
            obj! {"required" => obj! {"nodeSelectorTerms" => vec![obj! {"matchExpressions" => in_zone}]}}
        });
        let spec = obj! {
            "accessModes" => &wish["accessModes"], "volumeMode" => &wish["volumeMode"], "storageClassName" => &wish["storageClassName"],
            "capacity" => obj! {"storage" => wish.at("resources.requests.storage")},
            "csi" => obj! {"driver" => rules.provisioner, "volumeHandle" => &name},
            "persistentVolumeReclaimPolicy" => rules.reclaim_policy, "nodeAffinity" => affinity, "claimRef" => holder,
        };
        let volume = obj! {"metadata" => obj! {"name" => &name}, "spec" => spec, "status" => obj! {"phase" => "Bound"}};
        let created = self
            .create(Kind::PersistentVolume, volume)
            .inspect_err(|error| self.notice(format!("{} got no volume: {error}", claim.id)))
            .ok()?;
        self.event(
            claim.id.clone(),
            source(claim.id.kind),
            "ProvisioningSucceeded",
            format!("Successfully provisioned volume {name}"),
        );
        Some(created.key.name)
    }

    /// The volume's claim was deleted, or its tie to that claim.
    pub(super) fn sync_volume(&mut self, id: &Ref) -> Wrote {
        let Some(volume) = self.cluster.object(id) else { return false };
        if is_set_free(volume) {
            self.edit(id, |json| json.set("status.phase", "Available"));
        } else if volume.json.at("spec.persistentVolumeReclaimPolicy").text() == "Delete" {
            self.delete_object(id, false);
        } else {
            self.edit(id, |json| json.set("status.phase", "Released"));
        }
        false
    }
}
