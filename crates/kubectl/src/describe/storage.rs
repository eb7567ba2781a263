//! Volumes, claims, their classes and the drivers of a node.

use podyard_engine::World;
use podyard_model::{Json, Ref};

use super::{CREATED, METADATA, NAME, Sheet, pod};
use crate::print::{filled, join};

const VOLUME: &str = "\
Finalizers:\t{metadata.finalizers|[]}
StorageClass:\t{spec.storageClassName}
Status:\t{phase:}
Claim:\t{claim:spec.claimRef}
Reclaim Policy:\t{spec.persistentVolumeReclaimPolicy}
Access Modes:\t{modes:spec.accessModes}
VolumeMode:\t{spec.volumeMode}
Capacity:\t{spec.capacity.storage}
";

const CLAIM_STATE: &str =
    "StorageClass:\t{spec.storageClassName}\nStatus:\t{phase:}\nVolume:\t{spec.volumeName}\n";
const CLAIM_SHAPE: &str = "\
Finalizers:\t{metadata.finalizers|[]}
Capacity:\t{status.capacity.storage}
Access Modes:\t{modes:status.accessModes}
VolumeMode:\t{spec.volumeMode}
";

const CLASS: &str = "\
IsDefaultClass:\t{is-default-class:|No}
Annotations:\t{pairs:metadata.annotations|<none>}
Provisioner:\t{provisioner}
Parameters:\t{pairs:parameters|<none>}
AllowVolumeExpansion:\t{Bool:allowVolumeExpansion|<unset>}
MountOptions:\t{list:mountOptions|<none>}
ReclaimPolicy:\t{reclaimPolicy}
VolumeBindingMode:\t{volumeBindingMode}
";

fn terms(sheet: &mut Sheet, indent: &str, terms: &Json, list: &str) {
    for (number, term) in terms.items().iter().enumerate() {
        let rules = join(term[list].items(), "\n\t", |rule| {
            let values = join(rule["values"].items(), ", ", |value| value.text().into());
            filled("{key} {lower:operator|in}", rule)
                + &if values.is_empty() { values } else { format!(" [{values}]") }
        });
        sheet.line(&format!("{indent}Term {number}:\t{rules}"));
    }
}

pub fn volume(sheet: &mut Sheet, json: &Json) {
    sheet.put(&[NAME, METADATA, VOLUME].concat(), json);
    let required = json.at("spec.nodeAffinity.required.nodeSelectorTerms");
    sheet.line(if required.is_empty() {
        "Node Affinity:\t<none>"
    } else {
        "Node Affinity:\t\n  Required Terms:\t"
    });
    terms(sheet, "    ", required, "matchExpressions");
    sheet.put("Message:\t{status.message}\nSource:\n", json);
    let mut sources = json["spec"].clone();
    for other in ["capacity", "claimRef", "nodeAffinity"] {
        sources.remove(other);
    }
    pod::source(sheet, &sources);
}

pub fn claim(sheet: &mut Sheet, world: &World, id: &Ref, json: &Json) {
    sheet.put(&[NAME, CLAIM_STATE, METADATA, CLAIM_SHAPE].concat(), json);
    let users = world.cluster().pods_in(&id.key.namespace).filter(|pod| {
        pod.spec().volumes.claims_of(&pod.key.name).any(|claim| claim == id.key.name)
    });
    let users: Vec<&str> = users.map(|pod| pod.key.name.as_str()).collect();
    sheet.put("Used By:\t{|<none>}\n", &users.join("\n\t").into());
}

pub fn class(sheet: &mut Sheet, json: &Json) {
    sheet.put(&[NAME, CLASS].concat(), json);
    if !json["allowedTopologies"].is_empty() {
        sheet.line("AllowedTopologies:\t");
    }
    terms(sheet, "  ", &json["allowedTopologies"], "matchLabelExpressions");
}

pub fn csi_node(sheet: &mut Sheet, json: &Json) {
    sheet.put(&[NAME, METADATA, CREATED, "Spec:\n"].concat(), json);
    sheet.line("  Drivers:");
    for driver in json.at("spec.drivers").items() {
        sheet.put("    {name}:\n      Node ID:\t{nodeID}\n", driver);
        if driver["allocatable"].has("count") {
            sheet.put("      Allocatables:\n        Count:\t{allocatable.count}\n", driver);
        }
        sheet.put("?      Topology Keys:\t{topologyKeys}\n", driver);
    }
}
