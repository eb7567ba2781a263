"""Parts of the random clusters for both node autoscalers."""

from __future__ import annotations

from random import Random
from typing import Any

from objects import Object, container, make, node, pod, selecting

APPS = ("api", "web", "batch", "cache")
ZONES = ("zone-a", "zone-b", "zone-c")
CONTROL_TAINT = {"key": "node-role.kubernetes.io/control-plane", "effect": "NoSchedule"}


def control_node() -> Object:
    return node("control", "2", "4Gi", taints=[CONTROL_TAINT])


def workload(kind: str, name: str, replicas: int | None, cpu: str, memory: str, **spec: Any) -> Object:
    template = {"metadata": {"labels": {"app": name}},
                "spec": {"containers": [container(cpu=cpu, memory=memory)], **spec}}
    count = {} if replicas is None else {"replicas": replicas}
    return make("apps/v1", kind, name, spec={**count, "selector": selecting(name), "template": template})


def pod_spec(made: Object) -> Object:
    spec: Object = made["spec"]["template"]["spec"]
    return spec


def random_apps(rng: Random, most: int = 3) -> list[Object]:
    """No two ask for the same CPU, since the order of equals is by chance."""
    count = rng.randint(1, most)
    sizes = rng.sample([250, 400, 550, 700, 950, 1000, 1300, 1900, 2500], count)
    return [workload("Deployment", name, rng.randint(1, 6), f"{cpu}m",
                     f"{rng.choice([256, 500, 1024, 1500, 3000])}Mi")
            for name, cpu in zip(APPS, sizes, strict=False)]


def daemon_set(name: str, cpu: str, memory: str, **spec: Any) -> Object:
    return workload("DaemonSet", name, None, cpu, memory, tolerations=[{"operator": "Exists"}], **spec)


def placed(name: str, hosts: list[str], cpu: str, memory: str = "200Mi", **spec: Any) -> list[Object]:
    """Pods that are bound from the start, and the ReplicaSet that adopts them."""
    owner = workload("ReplicaSet", name, len(hosts), cpu, memory, **spec)
    return [*(pod(f"{name}-{index}", {"app": name}, nodeName=host, **pod_spec(owner))
              for index, host in enumerate(hosts)), owner]


def annotated(objects: list[Object], key: str, value: str) -> list[Object]:
    for item in objects:
        meta = item["metadata"] if item["kind"] in ("Pod", "Node") else item["spec"]["template"]["metadata"]
        meta["annotations"] = {key: value}
    return objects


def zonal_disk(app: Object, zone: str) -> list[Object]:
    """Gives the app a bound claim whose volume is in one zone."""
    name = app["metadata"]["name"]
    term = {"matchExpressions": [{"key": "topology.kubernetes.io/zone", "operator": "In", "values": [zone]}]}
    shared = {"accessModes": ["ReadWriteMany"], "storageClassName": ""}
    pod_spec(app)["volumes"] = [{"name": "data", "persistentVolumeClaim": {"claimName": name}}]
    return [
        make("v1", "PersistentVolume", name, spec={
            **shared, "capacity": {"storage": "1Gi"}, "nfs": {"server": "disks", "path": "/"},
            "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}}),
        make("v1", "PersistentVolumeClaim", name, spec={
            **shared, "volumeName": name, "resources": {"requests": {"storage": "1Gi"}}})]
