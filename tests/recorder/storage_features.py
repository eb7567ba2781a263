"""Volumes that steer a pod by zone, by exclusive use, by a node's attach limit or by their class."""

from __future__ import annotations

from clusters import Cluster
from objects import ZONE, Object, make

DRIVER = "disk.example.com"
REGION = "topology.kubernetes.io/region"
OLD_ZONE = "failure-domain.beta.kubernetes.io/zone"


def mount(made: Object, source: Object) -> None:
    volumes = made["spec"].setdefault("volumes", [])
    volumes.append({"name": f"volume-{len(volumes)}", **source})


def claimed(name: str) -> Object:
    return {"persistentVolumeClaim": {"claimName": name}}


def claim(name: str, storage_class: str, mode: str = "ReadWriteOnce", **spec: str) -> Object:
    return make("v1", "PersistentVolumeClaim", name, spec={
        "accessModes": [mode], "storageClassName": storage_class,
        "resources": {"requests": {"storage": "1Gi"}}, **spec})


class StorageFeatures(Cluster):
    def bound_claim(self, name: str, mode: str = "ReadWriteOnce", driver: str = DRIVER) -> Object:
        """Adds a claim and returns the volume that it is bound to."""
        volume = make("v1", "PersistentVolume", f"pv-{name}", spec={
            "accessModes": [mode], "storageClassName": "", "capacity": {"storage": "1Gi"},
            "csi": {"driver": driver, "volumeHandle": name}})
        self.others += [volume, claim(name, "", mode, volumeName=f"pv-{name}")]
        return volume

    def neighbours(self, odds: float) -> list[Object]:
        return [p for p in self.pods if p["metadata"]["namespace"] == "default" and self.chance(odds)]

    def add_volume_zones(self) -> None:
        pick = self.rng.choice
        for labels in (n["metadata"]["labels"] for n in self.nodes):
            if self.chance(0.6):
                labels[REGION] = pick(["east", "east", "west"])
            if ZONE in labels and self.chance(0.2):
                labels[OLD_ZONE] = labels.pop(ZONE) if self.chance(0.5) else labels[ZONE]
        for name in ["data", "logs"][:pick([1, 1, 2])]:
            labels = {pick([ZONE, ZONE, OLD_ZONE]): pick(["a", "b", "c", "a__b", "b__c", "d"])}
            if self.chance(0.3):
                labels[REGION] = "east"
            self.bound_claim(name)["metadata"]["labels"] = labels
            mount(self.probe, claimed(name))

    def add_volume_restrictions(self) -> None:
        pick = self.rng.choice
        kind = pick(["claim", "claim", "gcePersistentDisk", "awsElasticBlockStore", "iscsi", "rbd"])
        if kind == "claim":
            self.bound_claim("data", pick(["ReadWriteOncePod"] * 3 + ["ReadWriteOnce"]))
            for made in [self.probe, *self.neighbours(0.3)[:1]]:
                mount(made, claimed("data"))
            return
        for made in [self.probe, *(p for p in self.pods if self.chance(0.6))]:
            disk = pick(["one", "one", "one", "two"])
            sources: dict[str, Object] = {
                "gcePersistentDisk": {"pdName": disk},
                "awsElasticBlockStore": {"volumeID": f"vol-{disk}"},
                "iscsi": {"targetPortal": "127.0.0.1", "iqn": f"iqn.2025-01.com.example:{disk}", "lun": 0},
                "rbd": {"monitors": [pick(["mon-a", "mon-a", "mon-b"])], "image": disk},
            }
            mount(made, {kind: sources[kind] | {"readOnly": self.chance(0.4)}})

    def add_volume_limits(self) -> None:
        pick = self.rng.choice
        for name in (n["metadata"]["name"] for n in self.nodes if self.chance(0.92)):
            limit = {"allocatable": {"count": pick([1, 1, 2, 3])}} if self.chance(0.9) else {}
            self.others.append(make("storage.k8s.io/v1", "CSINode", name, spec={
                "drivers": [{"name": DRIVER, "nodeID": name, **limit}]}))
        for made in self.neighbours(0.7):
            name = made["metadata"]["name"]
            self.bound_claim(name, driver=pick([DRIVER] * 4 + ["other.example.com"]))
            mount(made, claimed(name))
        for name in ["data", "logs"][:pick([1, 2])]:
            self.bound_claim(name, "ReadWriteMany")
            for made in [self.probe, *self.neighbours(0.1)]:
                mount(made, claimed(name))

    def add_provisioning(self) -> None:
        pick = self.rng.choice
        for name in ["data", "logs"][:pick([1, 1, 2])]:
            zones = {"matchLabelExpressions": [
                {"key": ZONE, "values": self.rng.sample("abcd", pick([1, 2, 3]))}]}
            self.others += [
                make("storage.k8s.io/v1", "StorageClass", name, provisioner=DRIVER,
                     volumeBindingMode="WaitForFirstConsumer",
                     **({"allowedTopologies": [zones]} if self.chance(0.8) else {})),
                claim(name, name)]
            mount(self.probe, claimed(name))
