"""Plays a story in real time, on a control plane of its own with upstream's default timers."""

from __future__ import annotations

import os
import shlex
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import stories
from facts import STATUS_FIELDS, cluster_facts
from hollow import HollowKubelets, is_static
from lab import Lab, control_plane
from objects import Object
from readiness import Readiness
from stand_ins import StandInKubelets

CONTROLLERS = (
    "deployment,replicaset,replicationcontroller,daemonset,statefulset,job,cronjob,garbagecollector,"
    "podgc,resourcequota,taint-eviction-controller,disruption,nodelifecycle,persistentvolume-binder,"
    "pvc-protection,pv-protection,attachdetach,ephemeral-volume,namespace,ttl-after-finished"
)


def isolate() -> None:
    """Starts this program again in a network namespace, since kubemark listens on every address."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        os.execvp("unshare", ["unshare", "--net", "--map-root-user", sys.executable, *sys.argv])
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def kubelets_for(lab: Lab, objects: list[Object]) -> HollowKubelets | StandInKubelets:
    """Hollow kubelets attach no disks, so a story about those asks for stand-ins."""
    if stories.annotation(objects, "kubelets") == ["stand-in"]:
        return StandInKubelets(lab, objects)
    return HollowKubelets(lab, objects)


def signal_kubelet(kubelets: HollowKubelets | StandInKubelets, action: str, node: str) -> Object:
    if action in ("stop", "restart"):
        kubelets.stop(node)
    if action in ("start", "restart"):
        kubelets.start(node)
    return {"exitCode": 0}


def play(objects: list[Object], spec: Object) -> Object:
    config = next((o for o in objects if o["kind"] == "KubeSchedulerConfiguration"), None)
    results: list[Object] = []
    evictions: list[Object] = []
    with (control_plane(without=("ServiceAccount",), also=stories.admission_plugins(objects)) as lab,
          lab.controllers(CONTROLLERS, node_grace=None),
          closing(kubelets_for(lab, objects)) as kubelets):
        kubelets.open()
        lab.load([o for o in objects if o["kind"] != "Node" and not is_static(o)])
        with lab.scheduler(config):
            time.sleep(spec["initialWait" if "initialWait" in spec else "wait"])
            readiness = Readiness(lab) if stories.annotation(objects, "question") else None
            for step in stories.steps(spec):
                command, *args = shlex.split(step["run"])
                if command == "kubelet":
                    results.append(signal_kubelet(kubelets, *args))
                else:
                    results.append(stories.run_step(lab, objects, step, evictions))
                time.sleep(step["wait"])
            end = [item for kind in ("Node", "Pod", *STATUS_FIELDS) for item in lab.all(kind)]
            dips = readiness.facts() if readiness else {}
    return cluster_facts(end, results) | {"evictedCount": len(evictions)} | dips


def runs(objects: list[Object]) -> Iterator[Object]:
    while True:
        yield play(objects, stories.spec_of(objects))


def record(objects: list[Object], count: int) -> Object:
    spec = stories.spec_of(objects)
    with ThreadPoolExecutor(count) as pool:
        return stories.agreed(objects, list(pool.map(lambda _: play(objects, spec), range(count))))
