"""Plays stories about the HorizontalPodAutoscaler in real time, side by side on one control plane."""

from __future__ import annotations

import copy
import json
import re
import shlex
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import metrics
import stories
from facts import masked_lines
from kubelet import kubelets
from lab import WORKLOAD_CONTROLLERS, Lab, control_plane
from objects import Object

SYNC_SECONDS = 15
SHARED_KINDS = ("Scenario", "Node")
# Ages, and the lines of `describe` that tell the time.
TIMES = re.compile(r"\b(\d+m)?\d+s\b|\b\d+m$|CreationTimestamp:.*|(?s:\nEvents:.*)", re.MULTILINE)
# The controller lists a workload's autoscalers in the order of a map.
RIVALS = re.compile(r"(?<=multiple HPAs: \[)[^\]]*")


def with_rivals_sorted(text: str) -> str:
    return RIVALS.sub(lambda names: " ".join(sorted(names[0].split())), text)


def seconds(time_stamp: str) -> float:
    return datetime.fromisoformat(time_stamp).timestamp()


class Story:
    """It has a namespace to itself. All stories share one node."""

    def __init__(self, lab: Lab, objects: list[Object], namespace: str) -> None:
        self.lab = lab
        self.objects = objects
        self.namespace = namespace

    def load(self) -> None:
        self.lab.call("POST", self.lab.url("Namespace"), {"metadata": {"name": self.namespace}})
        for item in copy.deepcopy([o for o in self.objects if o["kind"] not in SHARED_KINDS]):
            url = self.lab.url(item["kind"], self.namespace)
            self.lab.call("POST", url.replace("autoscaling/v2", item["apiVersion"]), item)

    def run(self, line: str) -> list[str]:
        command, *args = shlex.split(line)
        if command == "load":
            args = ["annotate", "--overwrite", args[0], f"podyard/load={','.join(args[1:])}"]
        done = self.lab.kubectl([f"--namespace={self.namespace}", *args])
        printed = (done.stdout + done.stderr).replace(self.namespace, "default")
        return [] if command == "load" else masked_lines(TIMES.sub("", printed))

    def play(self) -> Object:
        spec = stories.spec_of(self.objects)
        self.load()
        due = time.monotonic() + spec["initialWait"]
        facts: Object = {}
        for index, step in enumerate(stories.steps(spec)):
            time.sleep(max(0, due - time.monotonic()))
            facts[f"output {index}"] = self.run(step["run"])
            due += step["wait"]
        time.sleep(max(0, due - time.monotonic()))
        for scaler in self.lab.call("GET", self.lab.url("HorizontalPodAutoscaler", self.namespace))["items"]:
            name = scaler["metadata"]["name"]
            facts |= {f"{key} {name}": fact for key, fact in self.facts(scaler).items()}
        return dict(json.loads(json.dumps(facts).replace(self.namespace, "default")))

    def facts(self, scaler: Object) -> Object:
        """A rescale is dated by the number of the sync that made it."""
        meta, status = scaler["metadata"], scaler["status"]
        events = [e for e in self.lab.events(self.namespace) if e["involvedObject"].get("uid") == meta["uid"]]
        rescales = [
            [round((seconds(e["firstTimestamp"]) - seconds(meta["creationTimestamp"])) / SYNC_SECONDS),
             e["message"]] for e in events if e["reason"] == "SuccessfulRescale"]
        warnings = "\n".join(f"{e['reason']}: {e['message']}" for e in events if e["type"] == "Warning")
        conditions = "\n".join(" ".join(c[key] for key in ("type", "status", "reason", "message"))
                               for c in status.get("conditions", []))
        return {"rescales": sorted(rescales),
                "warnings": sorted(set(masked_lines(with_rivals_sorted(warnings)))),
                "conditions": masked_lines(with_rivals_sorted(conditions)),
                "replicas": [status.get("currentReplicas", 0), status["desiredReplicas"]]}


def record(all_objects: list[list[Object]]) -> list[Object]:
    """Each story is played twice. They start two seconds apart, so that their syncs do not pile up."""
    plays = [objects for objects in all_objects for _ in range(stories.RUNS)]
    with (control_plane() as lab, metrics.served(lab), lab.scheduler(None), kubelets(lab, period=1),
          lab.controllers(WORKLOAD_CONTROLLERS + "horizontalpodautoscaling"),
          ThreadPoolExecutor(len(plays)) as pool):
        lab.load([o for o in plays[0] if o["kind"] == "Node"])
        begun = []
        for number, objects in enumerate(plays):
            begun.append(pool.submit(Story(lab, objects, f"story-{number}").play))
            time.sleep(2)
        runs = iter(begun)
        return [stories.agreed(objects, [next(runs).result() for _ in range(stories.RUNS)])
                for objects in all_objects]
