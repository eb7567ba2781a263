"""Times `podyard check`, and jobs whose time must grow no faster than their size."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from objects import (
    HOST,
    ZONE,
    Object,
    apart_from,
    budget,
    container,
    make,
    node,
    scenario,
    selecting,
    spread,
)

SMALL, LARGE = 100, 1000
RUNS = 3


class Job(NamedTuple):
    objects: list[Object]
    arguments: list[str]
    # A part of the output that shows that the work was done.
    proof: str


def zoned_nodes(count: int, cpu: str = "8") -> list[Object]:
    return [node(f"node-{i}", cpu, "32Gi", {ZONE: "abc"[i % 3]}) for i in range(count)]


def workload(kind: str, app: str, replicas: int, cpu: str, **rules: object) -> Object:
    template = {"metadata": {"labels": {"app": app}}, "spec": {"containers": [container(cpu=cpu)], **rules}}
    return make("apps/v1", kind, app, spec={
        "replicas": replicas, "selector": selecting(app), "template": template})


def with_claim(stateful_set: Object, storage_class: str) -> Object:
    claim = {"storageClassName": storage_class, "accessModes": ["ReadWriteOnce"],
             "resources": {"requests": {"storage": "1Gi"}}}
    stateful_set["spec"]["volumeClaimTemplates"] = [{"metadata": {"name": "data"}, "spec": claim}]
    return stateful_set


def waiting_class(name: str, provisioner: str) -> Object:
    return make("storage.k8s.io/v1", "StorageClass", name, provisioner=provisioner,
                volumeBindingMode="WaitForFirstConsumer")


def local_volumes(nodes: int) -> Job:
    objects = [*zoned_nodes(nodes), waiting_class("local", "kubernetes.io/no-provisioner")]
    for i in range(2 * nodes):
        term = {"matchExpressions": [{"key": HOST, "operator": "In", "values": [f"node-{i // 2}"]}]}
        objects.append(make("v1", "PersistentVolume", f"disk-{i}", spec={
            "storageClassName": "local", "accessModes": ["ReadWriteOnce"], "capacity": {"storage": "10Gi"},
            "local": {"path": f"/mnt/{i}"}, "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}}))
    objects += [with_claim(workload("StatefulSet", f"db-{i}", 4, "100m"), "local") for i in range(nodes // 2)]
    return Job([*objects, scenario("growth", wait=600)], ["run"], f"{2 * nodes} pods ready.")


def zone_drain(nodes: int) -> Job:
    objects = zoned_nodes(nodes)
    for app in (f"app-{i}" for i in range(2 * nodes)):
        objects += [workload("Deployment", app, 3, "100m"), budget(app, maxUnavailable=1)]
    story = scenario("growth", wait=900, steps=[f"kubectl drain -l {ZONE}=a"])
    return Job([*objects, story], ["run"], f"{6 * nodes} pods ready;")


def fixes_when_full(nodes: int) -> Job:
    objects = zoned_nodes(nodes, cpu="4")
    objects += [workload("Deployment", f"app-{i}", 1, "3") for i in range(2 * nodes)]
    return Job([*objects, scenario("growth", wait=240)], ["run", "--fixes"], "# 1. ")


def node_autoscalers() -> dict[str, Object]:
    size = {"cpu": "8", "memory": "32Gi"}
    group = make("podyard/v1", "NodeGroup", "workers", spec={
        "max": 600, "template": {"status": {"allocatable": size}}})
    one_type = {"key": "node.kubernetes.io/instance-type", "operator": "In", "values": ["m7i.2xlarge"]}
    pool = make("karpenter.sh/v1", "NodePool", "workers", spec={
        "template": {"spec": {"requirements": [one_type]}}})
    return {"the Cluster Autoscaler": group, "Karpenter": pool}


def autoscaled(autoscaler: Object, steps: list[Object], proof: str) -> Job:
    """Fifty nodes, each with a daemon and ten pods, and ten workloads with a pod autoscaler."""
    agent = workload("DaemonSet", "agent", 0, "100m")
    del agent["spec"]["replicas"]
    objects = [autoscaler, agent, scenario("growth", initialWait=300, steps=steps)]
    for app in (f"app-{i}" for i in range(10)):
        target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": app}
        spec = {"maxReplicas": 500, "scaleTargetRef": target}
        objects += [workload("Deployment", app, 50, "720m"),
                    make("autoscaling/v1", "HorizontalPodAutoscaler", app, spec=spec)]
    return Job(objects, ["run"], proof)


def autoscaler_jobs() -> list[tuple[str, Job, str]]:
    """Each with its name and its target."""
    def load(cpu: int, wait: str) -> list[Object]:
        return [{"run": f"load deployment {' '.join(f'app-{i}' for i in range(10))} cpu={cpu}", "wait": wait}]

    jobs = []
    for name, autoscaler in node_autoscalers().items():
        jobs += [(f"An idle day of 50 nodes, with {name}",
                  autoscaled(autoscaler, load(28, "24h"), "50 nodes; 550 pods ready"), "1 s"),
                 (f"From 50 to 500 nodes, with {name}",
                  autoscaled(autoscaler, load(400, "20m"), "500 nodes; 5500 pods ready"), "5 s")]
    return jobs


def production(nodes: int) -> list[Object]:
    """Ten pods a node: a daemon, and workloads of many sizes with spreads, disks and budgets."""
    agent = workload("DaemonSet", "agent", 0, "100m")
    del agent["spec"]["replicas"]
    objects = [*zoned_nodes(nodes), waiting_class("disk", "ebs.csi.aws.com"), agent]
    sizes = [1, 2, 3, 3, 6, 6, 9, 12, 18, 30]
    for i in range(nodes):
        app, replicas = f"app-{i}", sizes[i % len(sizes)]
        rules: list[Object] = [{}, {"topologySpreadConstraints": [spread(ZONE, app)]},
                               {"affinity": apart_from(app)}]
        made = workload("StatefulSet" if i % 10 == 3 else "Deployment", app, replicas, "500m", **rules[i % 3])
        objects.append(with_claim(made, "disk") if made["kind"] == "StatefulSet" else made)
        if i % 2 or i % 20 == 0:
            objects.append(budget(app, minAvailable=1) if replicas == 1 else budget(app, maxUnavailable=1))
    return [*objects, scenario("growth", wait=900)]


def write(path: Path, objects: list[Object]) -> Path:
    path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))
    return path


def dump_of(podyard: str, path: Path) -> Path:
    report = subprocess.run([podyard, "run", path, "-o", "json"], capture_output=True, check=True)
    return write(path, json.loads(report.stdout)["objects"])


def seconds(podyard: str, path: Path, arguments: list[str], proof: str) -> float:
    times = []
    for _ in range(RUNS):
        started = time.monotonic()
        done = subprocess.run([podyard, *arguments, path], capture_output=True, text=True, check=False)
        times.append(time.monotonic() - started)
        if proof not in done.stdout:
            raise SystemExit(f"podyard {arguments} did not print {proof!r}: {done.stderr}")
    return statistics.median(times)


JOBS: dict[str, Callable[[int], Job]] = {
    "StatefulSets on local volumes, two a node": local_volumes,
    "A zone's drain, with two budgets a node in one namespace": zone_drain,
    "`--fixes` on a full cluster, with one pending workload a node": fixes_when_full,
}


def rows(podyard: str) -> list[tuple[str, str, str]]:
    """Each is a measure, its result and its target."""
    made = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "cluster.json"
        for nodes, target in ((30, "2 s"), (500, "60 s")):
            given = os.environ.get("PODYARD_CLUSTER") if nodes == 30 else None
            dump = Path(given) if given else dump_of(podyard, write(path, production(nodes)))
            taken = seconds(podyard, dump, ["check"], "Weak spots:")
            measure = f"The full `check` of {nodes} nodes and {10 * nodes:,} pods"
            made.append((measure, f"{taken:.1f} s", target))
        for name, job_of in JOBS.items():
            small, large = (seconds(podyard, write(path, job.objects), job.arguments, job.proof)
                            for job in (job_of(SMALL), job_of(LARGE)))
            result = f"{small:.2f} s at {SMALL} nodes, {large:.2f} s at {LARGE:,}: {large / small:.0f} times"
            made.append((name, result, "15 times"))
        for name, job, target in autoscaler_jobs():
            taken = seconds(podyard, write(path, job.objects), job.arguments, job.proof)
            made.append((name, f"{taken:.2f} s", target))
    return made
