"""Runs the real Karpenter on a case, with its kwok provider and the case's own instance types."""

from __future__ import annotations

import copy
import json
import os
import re
import time
from collections import Counter
from datetime import datetime

import cloud
import stories
from facts import GENERATED
from kubelet import timestamp
from lab import Lab, free_port, wait_for
from objects import ZONE, Object, make, pod

POOL = "karpenter.sh/nodepool"
CAPACITY_TYPE = "karpenter.sh/capacity-type"
INSTANCE_TYPE = "node.kubernetes.io/instance-type"
OWN_KINDS = ("NodePool", "InstanceType")
QUIET_SECONDS = 8
# A node is spared for 20 s after a pod was meant for it, a look takes 10 s, and a second look 15 s.
QUIET_SECONDS_WITH_DISRUPTION = 50
CLAIM_NAME = re.compile(r"hostname-placeholder-\d+")


def url(lab: Lab, plural: str) -> str:
    return f"{lab.server}/apis/karpenter.sh/v1/{plural}"


def install(lab: Lab) -> None:
    """$KARPENTER_CRDS lists the folders with its CRDs, and with that of the kwok provider."""
    for folder in os.environ["KARPENTER_CRDS"].split(os.pathsep):
        lab.kubectl(["create", "--validate=false", "-f", folder]).check_returncode()
    node_class = make("karpenter.kwok.sh/v1alpha1", "KWOKNodeClass", "default")
    classes = f"{lab.server}/apis/karpenter.kwok.sh/v1alpha1/kwoknodeclasses"
    wait_for("the node class", lambda: lab.http.post(classes, json=node_class).ok)
    wait_for("the CRDs", lambda: lab.http.get(url(lab, "nodeclaims")).ok)


def clear(lab: Lab) -> None:
    for plural in ("nodeclaims", "nodepools"):
        for item in lab.call("GET", url(lab, plural))["items"]:
            address = f"{url(lab, plural)}/{item['metadata']['name']}"
            lab.http.patch(address, json={"metadata": {"finalizers": None}}, headers=cloud.MERGE)
            lab.http.delete(address)


def catalogue_entry(instance_type: Object) -> Object:
    spec = instance_type["spec"]
    prices = {"on-demand": spec["price"]} | ({"spot": spec["spotPrice"]} if "spotPrice" in spec else {})
    offerings = [{"Price": price, "Requirements": [
        {"key": CAPACITY_TYPE, "operator": "In", "values": [kind]},
        {"key": ZONE, "operator": "In", "values": [zone]}]}
        for kind, price in prices.items() for zone in spec["zones"]]
    return {"name": instance_type["metadata"]["name"], "offerings": offerings, "resources": spec["capacity"],
            "architecture": spec["labels"]["kubernetes.io/arch"], "operatingSystems": ["linux"]}


def as_managed(node: Object) -> Object:
    node = copy.deepcopy(node)
    if POOL in node["metadata"]["labels"]:
        node["metadata"]["finalizers"] = ["karpenter.sh/termination"]
        node["spec"]["providerID"] = f"kwok://{node['metadata']['name']}"
    return node


def claim(lab: Lab, node: Object, pool: Object) -> None:
    """A given node gets the NodeClaim that Karpenter would have made for it."""
    name, labels = node["metadata"]["name"], node["metadata"]["labels"]
    made = lab.call("POST", url(lab, "nodeclaims"), {
        "apiVersion": "karpenter.sh/v1", "kind": "NodeClaim", "spec": pool["spec"]["template"]["spec"],
        "metadata": {"name": name, "labels": labels, "finalizers": ["karpenter.sh/termination"]}})
    conditions = [{"type": kind, "status": "True", "reason": kind, "message": "",
                   "lastTransitionTime": timestamp(), "observedGeneration": made["metadata"]["generation"]}
                  for kind in ("Launched", "Registered", "Initialized", "Ready")]
    lab.call("PATCH", f"{url(lab, 'nodeclaims')}/{name}/status", {"status": {
        "providerID": f"kwok://{name}", "nodeName": name, "conditions": conditions,
        "capacity": node["status"]["capacity"], "allocatable": node["status"]["allocatable"]}})


def describe(item: Object) -> str:
    return " ".join(item["metadata"]["labels"][key] for key in (POOL, INSTANCE_TYPE, CAPACITY_TYPE))


def first_batch(claims: list[Object]) -> list[Object]:
    """Batches are at least a second apart, and a batch may cross into the next second."""
    ages = [datetime.fromisoformat(c["metadata"]["creationTimestamp"]).timestamp() for c in claims]
    return [c for c, age in zip(claims, ages, strict=True) if age <= min(ages) + 1]


def zones_of_apps(lab: Lab) -> Object:
    """A zone is drawn by lot, but for the pods whose label `zonal` says what is certain of it."""
    zones = {n["metadata"]["name"]: n["metadata"]["labels"].get(ZONE) for n in lab.all("Node")}
    counts: dict[tuple[str, str], Counter[str]] = {}
    for item in lab.all("Pod"):
        if (zonal := item["metadata"]["labels"].get("zonal")) and "nodeName" in item["spec"]:
            counts.setdefault((cloud.app_of(item), zonal), Counter())[zones[item["spec"]["nodeName"]]] += 1
    return {app: sorted(count) if zonal == "pinned" else sorted(count.values())
            for (app, zonal), count in counts.items()}


def facts(lab: Lab, objects: list[Object]) -> Object:
    common = cloud.common_facts(lab, objects)
    given = {o["metadata"]["name"] for o in objects if o["kind"] == "Node"}
    new = [c for c in lab.call("GET", url(lab, "nodeclaims"))["items"] if c["metadata"]["name"] not in given]
    of_nodes = [e for e in lab.events() if e["involvedObject"]["kind"] == "Node"]
    blocked = {e["involvedObject"]["name"]: GENERATED.sub("-*", e["message"]) for e in of_nodes
               if e["reason"] == "DisruptionBlocked" and "nominated" not in e["message"]}
    refusals = cloud.last_words(lab, "karpenter", "FailedScheduling")
    return common | {
        "nodes": sorted(describe(n) for n in lab.all("Node") if POOL in n["metadata"]["labels"]),
        "firstBatch": [] if given - {"control"} else sorted(map(describe, first_batch(new))),
        "zones": zones_of_apps(lab),
        "refused": {app: CLAIM_NAME.sub("*", text) for app, text in refusals.items()},
        "blocked": {node: text for node, text in blocked.items() if node in common["kept"]},
        "disrupted": sorted({e["message"] for e in of_nodes if e["reason"] == "DisruptionTerminating"}),
    }


def run_until_consolidated(lab: Lab) -> bool:
    """After a look that found nothing, it waits five minutes for the next, or until a pod is deleted."""
    if not cloud.run_until_quiet(lab, QUIET_SECONDS_WITH_DISRUPTION):
        return False
    lab.call("POST", lab.url("Pod", "default"), pod("nudge", {}, schedulerName="none"))
    time.sleep(cloud.POLL_SECONDS)
    lab.call("DELETE", lab.url("Pod", "default", "nudge"))
    return cloud.run_until_quiet(lab, QUIET_SECONDS_WITH_DISRUPTION)


def play(lab: Lab, objects: list[Object]) -> Object:
    clear(lab)
    cloud.set_up(lab, [as_managed(o) if o["kind"] == "Node" else o
                       for o in objects if o["kind"] not in OWN_KINDS])
    pools = {o["metadata"]["name"]: o for o in objects if o["kind"] == "NodePool"}
    for pool in pools.values():
        lab.call("POST", url(lab, "nodepools"), pool)
    managed = [o for o in objects if o["kind"] == "Node" and POOL in o["metadata"]["labels"]]
    for node in managed:
        claim(lab, node, pools[node["metadata"]["labels"][POOL]])
    catalogue = lab.folder / "instance-types.json"
    catalogue.write_text(json.dumps([catalogue_entry(o) for o in objects if o["kind"] == "InstanceType"]))
    with lab.running(
        "karpenter", "--disable-leader-election", f"--instance-types-file-path={catalogue}",
        f"--metrics-port={free_port()}", f"--health-probe-port={free_port()}",
        env=os.environ | {"KUBECONFIG": str(lab.kubeconfig)},
    ) as log:
        cloud.await_text(log, "starting server")
        wait_for("the pools", lambda: all(map(cloud.is_ready, pools_with_status(lab))))
        if stories.annotation(objects, "never-rests"):
            cloud.run_until_quiet(lab, cloud.LONGEST_CASE_SECONDS, stories.spec_of(objects)["initialWait"])
        elif not (run_until_consolidated(lab) if managed else cloud.run_until_quiet(lab, QUIET_SECONDS)):
            return {}
        return facts(lab, objects)


def pools_with_status(lab: Lab) -> list[Object]:
    return [{"status": {}} | pool for pool in lab.call("GET", url(lab, "nodepools"))["items"]]
