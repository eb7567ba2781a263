"""What the real kubectl prints for each step of a scenario."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kubelet import kubelets
from lab import KINDS, STATUS_CONTROLLERS, WORKLOAD_CONTROLLERS, Lab
from objects import Object
from stories import read

EVERY_KIND = ",".join(plural for _, plural, _ in KINDS.values())
READ_ONLY = ("get", "describe")


def scenario_of(path: Path) -> tuple[list[Object], Object]:
    """The objects, with those of the file that `reference/cluster` names, and the Scenario."""
    objects = read(path)
    story = next(o for o in objects if o["kind"] == "Scenario")
    if cluster := story["metadata"].get("annotations", {}).get("reference/cluster"):
        objects += read(path.parent / cluster)
    return [o for o in objects if o["kind"] != "Scenario"], story


@contextmanager
def live(lab: Lab, objects: list[Object]) -> Iterator[None]:
    with lab.controllers(f"{WORKLOAD_CONTROLLERS}cronjob,namespace,{STATUS_CONTROLLERS}"):
        lab.load(objects)
        with lab.scheduler(None), kubelets(lab):
            lab.settle(3)
            yield


def run_steps(lab: Lab, story: Object) -> Iterator[Object]:
    for step in story["spec"]["steps"]:
        step = {"run": step} if isinstance(step, str) else step
        _, *args = shlex.split(step["run"])
        done = lab.kubectl(args, step.get("stdin", ""))
        yield step | {"exitCode": done.returncode, "stdout": done.stdout, "stderr": done.stderr}
        if args[0] not in READ_ONLY and not done.returncode:
            lab.settle(1.2, 20)


def dump(lab: Lab, path: Path, output: str = "yaml") -> str:
    """Plays the scenario, stops every component and lists what is left."""
    objects, story = scenario_of(path)
    with live(lab, objects):
        if failed := [step for step in run_steps(lab, story) if step["exitCode"]]:
            raise RuntimeError(failed)
    return lab.kubectl(["get", EVERY_KIND, "-A", "-o", output]).stdout


def record(lab: Lab, path: Path) -> Iterator[Object]:
    """First the objects, then each step with its result.

    With `reference/frozen`, the steps only read, and the objects are a dump of that other scenario,
    so that generated names, times and uids are the same for both sides.
    """
    objects, story = scenario_of(path)
    if frozen := story["metadata"].get("annotations", {}).get("reference/frozen"):
        yield {"objects": json.loads(dump(lab, path.parent / frozen, "json"))["items"]}
        lab.kubectl(["delete", "events", "--all", "-A", "--wait=false"]).check_returncode()
        yield from run_steps(lab, story)
    else:
        yield {"objects": objects}
        with live(lab, objects):
            yield from run_steps(lab, story)
