"""What the recordings of both node autoscalers share: a control plane whose new nodes become Ready."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kubelet import kubelets, timestamp
from lab import STATUS_CONTROLLERS, WORKLOAD_CONTROLLERS, Lab, control_plane, wait_for
from objects import HOST, Object
from stand_ins import is_new

POLL_SECONDS = 1
LONGEST_CASE_SECONDS = 300
MERGE = {"Content-Type": "application/merge-patch+json"}


@contextmanager
def stage() -> Iterator[Lab]:
    """New nodes are tainted until they are Ready, so their DaemonSet pods come first."""
    with (control_plane(without=("ServiceAccount", "StorageObjectInUseProtection")) as lab,
          lab.controllers(WORKLOAD_CONTROLLERS + STATUS_CONTROLLERS), lab.scheduler(None),
          kubelets(lab, period=POLL_SECONDS)):
        yield lab


def set_up(lab: Lab, objects: list[Object]) -> None:
    """Returns once the scheduler has tried every pod."""
    for _ in range(2):  # The second pass takes what controllers made during the first.
        lab.reset()
        lab.settle(0.7, 3)
    lab.load([o for o in objects if o["kind"] == "Node"])
    wait_for("nodes", lambda: not any(map(is_new, lab.all("Node"))))
    lab.load([o for o in objects if o["kind"] != "Node"])
    lab.settle(2.5, 15)


def await_text(log: Path, text: str) -> None:
    try:
        wait_for(text, lambda: text in log.read_text())
    except TimeoutError:
        raise RuntimeError(log.read_text()[-3000:]) from None


def is_ready(node: Object) -> bool:
    return any(c["type"] == "Ready" and c["status"] == "True" for c in node["status"].get("conditions", []))


def boot(lab: Lab, node: Object) -> None:
    url = lab.url("Node", name=node["metadata"]["name"])
    if HOST not in node["metadata"]["labels"]:
        lab.http.patch(url, json={"metadata": {"labels": {HOST: node["metadata"]["name"]}}}, headers=MERGE)
    ready = {"type": "Ready", "status": "True", "reason": "KubeletReady",
             "lastHeartbeatTime": timestamp(), "lastTransitionTime": timestamp()}
    lab.http.patch(f"{url}/status", json={"status": {"conditions": [ready]}}, headers=MERGE)


def run_until_quiet(lab: Lab, quiet: float, limit: float = LONGEST_CASE_SECONDS) -> bool:
    """Boots each new node when it is seen a second time. Says whether nodes and pods came to rest."""
    started = changed = time.monotonic()
    revision, state = "", ""
    booting: set[str] = set()
    while time.monotonic() - started < limit:
        time.sleep(POLL_SECONDS)
        if booting or revision != lab.revision():
            revision = lab.revision()
            nodes = lab.all("Node")
            unready = {n["metadata"]["name"]: n for n in nodes if not is_ready(n)}
            for name in booting & unready.keys():
                boot(lab, unready[name])
            booting = unready.keys() - booting
            seen = str([(o["metadata"]["name"], o["spec"].get("taints"), o["spec"].get("nodeName"))
                        for o in nodes + lab.all("Pod")])
            if seen != state:
                state, changed = seen, time.monotonic()
        if time.monotonic() - changed > quiet:
            return True
    return False


def app_of(pod: Object) -> str:
    return str(pod["metadata"]["labels"]["app"])


def pending_pods(lab: Lab) -> list[Object]:
    return [pod for pod in lab.all("Pod") if "nodeName" not in pod["spec"]]


def common_facts(lab: Lab, objects: list[Object]) -> Object:
    given = {o["metadata"]["name"] for o in objects if o["kind"] == "Node"}
    kept = {n["metadata"]["name"]: n for n in lab.all("Node") if n["metadata"]["name"] in given}
    return {"kept": {name: sorted(t["key"] for t in n["spec"].get("taints", [])) for name, n in kept.items()},
            "pending": dict(sorted(Counter(map(app_of, pending_pods(lab))).items()))}


def last_words(lab: Lab, source: str, reason: str) -> dict[str, str]:
    """For each app with a Pending pod, the latest event of this kind about such a pod."""
    apps = {pod["metadata"]["uid"]: app_of(pod) for pod in pending_pods(lab)}
    return {apps[e["involvedObject"]["uid"]]: e["message"] for e in lab.events()
            if e["involvedObject"].get("uid") in apps and e["reason"] == reason
            and e["source"].get("component") == source}
