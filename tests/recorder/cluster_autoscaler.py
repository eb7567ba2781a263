"""Runs the real Cluster Autoscaler on a case. Each NodeGroup becomes a template of its kwok provider."""

from __future__ import annotations

import copy
import json
import os
import re
from collections import Counter

import cloud
from lab import Lab, free_port
from objects import Object, make

GROUP_LABEL = "pool"
KWOK = "cluster-autoscaler.kwok.nodegroup"
# It looks for evicted pods every 5 s, and the cases' own timers are shorter.
QUIET_SECONDS = 11
NEXT_REASON = re.compile(r", (?=\d)")


def as_member(node: Object) -> Object:
    """What makes the provider take a given node for one of its own."""
    node = copy.deepcopy(node)
    meta = node["metadata"]
    if group := meta["labels"].get(GROUP_LABEL):
        marks = {f"{KWOK}/name": group, "kwok.x-k8s.io/node": "fake"}
        meta["annotations"] = meta.get("annotations", {}) | marks
        node["spec"]["providerID"] = f"kwok:{meta['name']}"
    return node


def template_of(group: Object) -> Object:
    spec = copy.deepcopy(group["spec"])
    node = {"apiVersion": "v1", "kind": "Node", **spec["template"]}
    node["status"]["capacity"] = node["status"]["allocatable"]
    # As a kubelet registers it. With no condition it would lose its taint before its DaemonSets come.
    node["status"]["conditions"] = [{"type": "Ready", "status": "False", "reason": "KubeletNotReady"}]
    node["metadata"] |= {"name": group["metadata"]["name"], "annotations": {
        f"{KWOK}/min-count": str(spec["min"]), f"{KWOK}/max-count": str(spec["max"]),
        f"{KWOK}/desired-count": str(spec["min"])}}
    return node


def provider_config(groups: list[Object]) -> list[Object]:
    config = {"apiVersion": "v1alpha1", "readNodesFrom": "configmap", "configmap": {"name": "templates"},
              "nodegroups": {"fromNodeLabelKey": GROUP_LABEL}, "nodes": {"skipTaint": True}}
    templates = {"apiVersion": "v1", "kind": "List", "items": list(map(template_of, groups))}
    return [make("v1", "ConfigMap", "kwok-provider-config", data={"config": json.dumps(config)}),
            make("v1", "ConfigMap", "templates", data={"templates": json.dumps(templates)})]


def facts(lab: Lab, objects: list[Object]) -> Object:
    events = [e for e in lab.events() if e["source"].get("component") == "cluster-autoscaler"]
    groups = Counter(n["metadata"]["labels"].get(GROUP_LABEL) for n in lab.all("Node"))
    refusals = cloud.last_words(lab, "cluster-autoscaler", "NotTriggerScaleUp")
    triggers = [e["message"] for e in events if e["reason"] == "TriggeredScaleUp"]
    return cloud.common_facts(lab, objects) | {
        "nodes": {group: count for group, count in groups.items() if group},
        "firstScaleUp": triggers[:1],
        "scaleUps": sorted(set(triggers)),
        # The reasons of one event come in no fixed order.
        "refused": {app: sorted(NEXT_REASON.split(text.partition(": ")[2]))
                    for app, text in refusals.items()},
        "scaleDownEvents": sorted({f"{e['involvedObject']['kind']}: {e['message']}" for e in events
                                   if e["reason"] == "ScaleDown"}),
    }


def play(lab: Lab, objects: list[Object]) -> Object:
    groups = [o for o in objects if o["kind"] == "NodeGroup"]
    given = [as_member(o) if o["kind"] == "Node" else o for o in objects if o["kind"] != "NodeGroup"]
    cloud.set_up(lab, given + provider_config(groups))
    own = next(o for o in objects if o["metadata"]["name"] == "cluster-autoscaler")
    env = os.environ | {"KUBECONFIG": str(lab.kubeconfig), "KWOK_PROVIDER_MODE": "local",
                        "POD_NAMESPACE": "default"}
    with lab.running(
        "cluster-autoscaler", *own["spec"]["template"]["spec"]["containers"][0]["args"],
        "--cloud-provider=kwok", f"--kubeconfig={lab.kubeconfig}", f"--address=127.0.0.1:{free_port()}",
        "--leader-elect=false", "--write-status-configmap=false", "--kube-client-qps=200",
        "--kube-client-burst=200", "--record-duplicated-events", "--v=4",
        # The provider counts a group's nodes in a cache, which a scan right after the last would find stale.
        "--frequent-loops-enabled=false", env=env,
    ) as log:
        cloud.await_text(log, "Starting main loop")
        return facts(lab, objects) if cloud.run_until_quiet(lab, QUIET_SECONDS) else {}
