//! Finds a Pending claim its volume, or says why there is none.

use podyard_model::kinds::persistent_volume::Mismatch;
use podyard_model::{ClaimSpec, Json, Key, obj};

use super::provisioner::{provision_anywhere, provision_claim};
use super::{SOURCE, Volumes, claim_ref, volume_ref};
use crate::cluster::ClassRules;
use crate::store::Store;
use crate::{Object, Unbound};

impl Volumes {
    pub(super) fn serve(&mut self, key: &Key, claim: &ClaimSpec, store: &mut Store) {
        let Some(name) = &claim.volume else { return self.find_volume(key, claim, store) };
        match store.cluster().why_unbound(key, claim) {
            None => bind_claim(key, name, store),
            Some(why) => report(key, &why, store),
        }
    }

    /// Gives a claim a free volume or a new one, unless it waits for a pod.
    fn find_volume(&mut self, key: &Key, claim: &ClaimSpec, store: &mut Store) {
        let rules = store.cluster().class_rules(claim);
        let is_immediate = rules.is_assumed || !rules.waits_for_pod;
        let mut best = store.cluster().reserved_volume(key, claim);
        if best.is_none() && is_immediate {
            best = store.cluster().free_volume(key, claim);
        }
        if let Some(name) = best.map(|offer| offer.name.clone()) {
            bind_claim(key, &name, store);
        } else if claim.takes_default_class()
            && let Some(class) = store.cluster().default_storage_class()
        {
            let class = class.id.key.name.clone();
            store.edit(&claim_ref(key), |json| json.set("spec.storageClassName", class));
            let Some(claim) = store.cluster().claim(key).cloned() else { return };
            if !claim.takes_default_class() {
                self.find_volume(key, &claim, store);
            }
        } else if rules.is_assumed {
            suppose_class(key, &claim.shape.class, store);
        } else {
            self.order_volume(key, &rules, store);
        }
    }

    fn order_volume(&mut self, key: &Key, rules: &ClassRules, store: &mut Store) {
        let has_waited = self.overdue.remove(key);
        if rules.waits_for_pod {
            report_waiting(key, has_waited, store);
        }
        match &rules.provisioner {
            Ok(_) if rules.waits_for_pod => {}
            Ok(_) => {
                if !provision_anywhere(key, rules, store) {
                    self.nowhere_to_make.insert(key.clone());
                }
            }
            // A driver hears of such a claim only once it has a pod.
            Err(why @ Unbound::CannotShare { .. }) if has_waited => report(key, why, store),
            Err(_) if rules.waits_for_pod => {}
            Err(why) => report(key, why, store),
        }
    }
}

fn suppose_class(key: &Key, class: &str, store: &mut Store) {
    let class = if class.is_empty() {
        "default storage class".into()
    } else {
        format!("storage class \"{class}\"")
    };
    store.notice(format!(
        "The file has no {class}. Its claims get one that makes a volume in the zone of their \
         first pod."
    ));
    // A pod that names its node never meets the scheduler, which would order the volume.
    let cluster = store.cluster();
    let named = cluster.claim_users(key).find_map(|pod| pod.node);
    if let Some(node) = named.map(|node| cluster.node(node).spec.clone()) {
        provision_claim(key, &node, store);
    }
}

fn report_waiting(key: &Key, has_waited: bool, store: &mut Store) {
    let mut pods = Vec::new();
    if has_waited {
        let unscheduled = store.cluster().claim_users(key).filter(|pod| pod.node.is_none());
        pods.extend(unscheduled.map(|pod| pod.key.name.clone()));
    }
    store.charge(pods.len());
    if pods.is_empty() {
        let message = "waiting for first consumer to be created before binding";
        return store.event(claim_ref(key), SOURCE, "WaitForFirstConsumer", message.into());
    }
    let noun = if pods.len() == 1 { "pod" } else { "pods" };
    let message = format!("waiting for {noun} {} to be scheduled", pods.join(","));
    store.event(claim_ref(key), SOURCE, "WaitForPodScheduled", message);
}

fn report(key: &Key, why: &Unbound, store: &mut Store) {
    const NOT_MADE: &str = "ProvisioningFailed";
    let (reason, message) = match why {
        Unbound::VolumeAbsent(_) | Unbound::SelectedNode(_) => return,
        Unbound::NoDefaultClass | Unbound::RefusesClass => {
            let message =
                "no persistent volumes available for this claim and no storage class is set";
            return store.event(claim_ref(key), SOURCE, "FailedBinding", message.into());
        }
        Unbound::ClassMissing(class) => {
            (NOT_MADE, format!("storageclass.storage.k8s.io \"{class}\" not found"))
        }
        Unbound::NoProvisioner { provisioner, .. } => {
            (NOT_MADE, format!("no volume plugin matched name: {provisioner}"))
        }
        Unbound::CannotShare { class, .. } => {
            let refusal = "ReadWriteMany is not supported";
            (
                NOT_MADE,
                format!("failed to provision volume with StorageClass \"{class}\": {refusal}"),
            )
        }
        Unbound::VolumeTaken(volume) => {
            ("FailedBinding", format!("volume \"{volume}\" already bound to a different claim."))
        }
        Unbound::VolumeUnfit { volume, mismatch } => {
            let fault = match mismatch {
                Mismatch::Size => "requested PV is too small",
                Mismatch::Class => "storageClassName does not match",
                Mismatch::VolumeMode => "incompatible volumeMode",
                Mismatch::AccessMode => "incompatible accessMode",
            };
            ("VolumeMismatch", format!("Cannot bind to requested volume \"{volume}\": {fault}"))
        }
    };
    store.warning(claim_ref(key), SOURCE, reason, message);
}

pub(crate) fn bind_claim(key: &Key, volume: &str, store: &mut Store) {
    let Some(claim) = store.cluster().object(&claim_ref(key)).cloned() else { return };
    let volume = volume_ref(volume);
    store.edit(&volume, |json| {
        json.set("spec.claimRef", reference_to(&claim));
        json.set("status.phase", "Bound");
    });
    let offer = store.cluster().object(&volume).map(|volume| volume.json["spec"].clone());
    let offer = offer.unwrap_or_default();
    let status = obj! {
        "phase" => "Bound",
        "accessModes" => &offer["accessModes"],
        "capacity" => &offer["capacity"],
    };
    store.edit(&claim.id, |json| {
        json.set("spec.volumeName", &volume.key.name);
        json.set("status", status);
    });
}

/// A volume's `claimRef`.
pub(super) fn reference_to(claim: &Object) -> Json {
    obj! {
        "apiVersion" => "v1",
        "kind" => claim.id.kind.name(),
        "namespace" => &claim.id.key.namespace,
        "name" => claim.name(),
        "uid" => claim.json.at("metadata.uid"),
    }
}
