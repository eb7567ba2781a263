"""Random clusters for Karpenter. Each brings its own instance types."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import Any

from karpenter import CAPACITY_TYPE, INSTANCE_TYPE, POOL
from objects import (
    HOST,
    ZONE,
    Object,
    apart_from,
    budget,
    make,
    needs_label,
    node,
    preferred,
    required,
    scenario,
    selecting,
    spread,
)
from scaling_cases import (
    ZONES,
    annotated,
    control_node,
    daemon_set,
    placed,
    pod_spec,
    random_apps,
    workload,
    zonal_disk,
)

ARCH = "kubernetes.io/arch"
DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt"
# name -> (CPUs, GiB, price, architecture). No two sums of a few prices are equal.
TYPES = {"c-2": (2, 4, 0.083, "amd64"), "c-4": (4, 8, 0.161, "amd64"), "c-8": (8, 16, 0.317, "amd64"),
         "c-16": (16, 32, 0.671, "amd64"), "r-2": (2, 16, 0.127, "amd64"), "r-4": (4, 32, 0.257, "amd64"),
         "a-4": (4, 8, 0.137, "arm64")}
DEDICATED = {"key": "dedicated", "value": "batch", "effect": "NoSchedule"}
NODE_CLASS = {"group": "karpenter.kwok.sh", "kind": "KWOKNodeClass", "name": "default"}


def instance_types() -> list[Object]:
    return [make("podyard/v1", "InstanceType", name, spec={
        "capacity": {"cpu": str(cpu), "memory": f"{memory}Gi"}, "labels": {ARCH: arch},
        "price": price, "spotPrice": round(price * 0.4, 4), "zones": list(ZONES), "bootTime": "2s"})
        for name, (cpu, memory, price, arch) in TYPES.items()]


def rule(key: str, operator: str, *values: str) -> Object:
    return {"key": key, "operator": operator, **({"values": list(values)} if values else {})}


ON_DEMAND = rule(CAPACITY_TYPE, "In", "on-demand")
AMD = rule(ARCH, "In", "amd64")
SMALL = rule(INSTANCE_TYPE, "In", "c-2", "c-4", "r-2")


def pool(name: str, *rules: Object, **spec: Any) -> Object:
    template = {"spec": {"nodeClassRef": NODE_CLASS, "requirements": list(rules)}}
    return make("karpenter.sh/v1", "NodePool", name,
                spec={"template": template, "disruption": {"consolidateAfter": "Never"}, **spec})


def packing(rng: Random) -> list[Object]:
    rules = rng.choice([[], [ON_DEMAND], [ON_DEMAND, AMD], [SMALL], [ON_DEMAND, SMALL]])
    return [pool("default", *rules), *random_apps(rng, 4)]


def with_requirements(rng: Random) -> list[Object]:
    rules = rng.sample([ON_DEMAND, AMD, rule("team", "In", "blue"), rule(ZONE, "NotIn", "zone-c"),
                        rule(INSTANCE_TYPE, "NotIn", "c-8", "c-16")], 2)
    made, apps = pool("default", *rules), random_apps(rng)
    if rng.random() < 0.2:
        made["spec"]["template"]["spec"]["taints"] = [DEDICATED]
    for app in apps:
        selector = rng.choice([{ARCH: "arm64"}, {CAPACITY_TYPE: "spot"}, {"team": "blue"}, {"team": "red"},
                               {ZONE: "zone-c"}, {INSTANCE_TYPE: "r-4"}, {INSTANCE_TYPE: "x-1"}, {}])
        pod_spec(app).update(nodeSelector=selector, tolerations=[DEDICATED] if rng.random() < 0.6 else [])
    huge = [workload("Deployment", "huge", 1, "16", "1Gi")] if rng.random() < 0.3 else []
    return [made, *apps, *huge]


def with_pools(rng: Random) -> list[Object]:
    limits = rng.choice([{}, {"cpu": "4"}, {"cpu": "10"}, {"memory": "12Gi"}])
    first = pool("first", ON_DEMAND, AMD, weight=rng.choice([5, 50]), limits=limits)
    second = pool("second", SMALL, weight=10, limits=rng.choice([{}, {"cpu": "6"}, {"cpu": "1"}]))
    if rng.random() < 0.4:
        second["spec"]["template"]["spec"]["taints"] = [DEDICATED]
    apps = random_apps(rng, 1)
    apps[0]["spec"]["replicas"] = rng.randint(3, 10)
    return [first, second, *apps]


def mark(app: Object, zonal: str) -> None:
    app["spec"]["template"]["metadata"]["labels"]["zonal"] = zonal


def with_topology(rng: Random) -> list[Object]:
    apps = random_apps(rng, 2)
    spec, disks = pod_spec(apps[0]), []
    kind = rng.choice(["zones", "zones", "hosts", "apart", "together", "disk", "port"])
    if kind == "zones":
        spec["topologySpreadConstraints"] = [spread(ZONE, "api", minDomains=3)]
        mark(apps[0], "spread")
    elif kind == "hosts":
        spec["topologySpreadConstraints"] = [spread(HOST, "api", 2)]
    elif kind == "apart":
        spec["affinity"] = apart_from("api")
    elif kind == "together":
        beside_api = {"labelSelector": selecting("api"), "topologyKey": ZONE}
        spec["affinity"] = {"podAffinity": required([beside_api])}
        mark(apps[0], "spread")
    elif kind == "disk":
        disks = zonal_disk(apps[0], rng.choice([*ZONES, "zone-d"]))
        mark(apps[0], "pinned")
    else:
        spec["containers"][0]["ports"] = [{"containerPort": 80, "hostPort": 80}]
    return [pool("default", ON_DEMAND, AMD), *disks, *apps]


def with_preferences(rng: Random) -> list[Object]:
    apps = random_apps(rng, 2)
    wishes = rng.sample([rule(ARCH, "In", "arm64"), rule(INSTANCE_TYPE, "In", "r-4"), rule("team", "Exists"),
                         rule(CAPACITY_TYPE, "In", "spot"), rule(ZONE, "In", "zone-d")], 2)
    apart = {"weight": 1, "podAffinityTerm": {"labelSelector": selecting("api"), "topologyKey": HOST}}
    pod_spec(apps[0]).update(rng.choice([
        {"affinity": {"nodeAffinity": preferred(
            [{"weight": 10 * place + 1, "preference": {"matchExpressions": [wish]}}
             for place, wish in enumerate(wishes)])}},
        {"affinity": {"nodeAffinity": required(
            {"nodeSelectorTerms": [{"matchExpressions": [wish]} for wish in wishes]})}},
        {"affinity": {"podAntiAffinity": preferred([apart])}},
        {"topologySpreadConstraints": [spread(ZONE, "api", when="ScheduleAnyway")]}]))
    return [pool("default", ON_DEMAND), *apps]


def with_daemons(rng: Random) -> list[Object]:
    selector = rng.choice([{ARCH: "amd64"}, {ARCH: "arm64"}, {"team": "blue"}, {POOL: "default"}])
    return [pool("default", ON_DEMAND, rng.choice([AMD, SMALL])), *random_apps(rng, 2),
            daemon_set("logs", f"{rng.choice([150, 400, 950])}m", f"{rng.choice([200, 1500])}Mi"),
            daemon_set("agent", f"{rng.choice([50, 700])}m", "100Mi", nodeSelector=selector)]


def launched(index: int, instance_type: str, capacity_type: str = "on-demand") -> Object:
    cpu, memory, _, arch = TYPES[instance_type]
    made = node(f"node-{index}", str(cpu), f"{memory}Gi", {
        POOL: "default", INSTANCE_TYPE: instance_type, CAPACITY_TYPE: capacity_type, ARCH: arch,
        ZONE: ZONES[index % 3], "kubernetes.io/os": "linux", "karpenter.kwok.sh/kwoknodeclass": "default",
        "karpenter.sh/registered": "true", "karpenter.sh/initialized": "true"})
    made["status"]["allocatable"] = {
        "cpu": f"{cpu * 1000 - 100}m", "memory": f"{memory * 1024 - 10}Mi", "pods": "110"}
    return made


def consolidating(*rules: Object, **disruption: Any) -> Object:
    return pool("default", AMD, *rules, disruption={"consolidateAfter": "0s", **disruption})


def emptying(rng: Random) -> list[Object]:
    nodes = [launched(index, "c-4") for index in range(3)]
    if rng.random() < 0.4:
        annotated(nodes[2:], DO_NOT_DISRUPT, "true")
    choices: list[Object] = [
        {}, {"consolidateAfter": "1h"}, {"budgets": [{"nodes": "0"}]}, {"budgets": [{"nodes": "100%"}]},
        {"budgets": [{"nodes": "0", "reasons": ["Underutilized"]}]}, {"consolidateAfter": "Never"}]
    settings = rng.choice(choices)
    return [consolidating(ON_DEMAND, consolidationPolicy="WhenEmpty", **settings), *nodes,
            *placed("api", ["node-0"], "300m"), daemon_set("logs", "100m", "100Mi")]


def one_node(rng: Random) -> list[Object]:
    capacity_type = rng.choice(["on-demand", "on-demand", "spot"])
    rules = [ON_DEMAND] if capacity_type == "on-demand" and rng.random() < 0.7 else []
    app = placed("api", ["node-0"] * rng.randint(1, 3), rng.choice(["300m", "700m", "1250m"]),
                 rng.choice(["500Mi", "2500Mi"]))
    fixed = [node("fixed", "2", "4Gi")] if rng.random() < 0.3 else []
    candidate = launched(0, rng.choice(["c-4", "c-8", "r-4"]), capacity_type)
    return [consolidating(*rules), candidate, *fixed, *app]


def many_nodes(rng: Random) -> list[Object]:
    """No two nodes have as many pods, so the order of candidates is certain."""
    objects = [consolidating(ON_DEMAND, budgets=[{"nodes": rng.choice(["100%", "100%", "2", "10%"])}])]
    for index in range(rng.randint(2, 3)):
        objects.append(launched(index, rng.choice(["c-4", "c-4", "c-8", "r-4"])))
        objects += placed(f"app{index}", [f"node-{index}"] * (index + 1), f"{rng.choice([200, 700, 1200])}m")
    return objects


def guarded(rng: Random) -> list[Object]:
    """Pods can move only to a node that Karpenter does not manage."""
    objects = [consolidating(ON_DEMAND, budgets=[{"nodes": "100%"}]),
               node("fixed", "16", "32Gi", {"role": "any"})]
    for index in range(3):
        name, host = f"app{index}", launched(index, "c-2")
        host["metadata"]["labels"]["role"] = "any"
        app = placed(name, [f"node-{index}"], "200m", affinity=needs_label("role", "any"))
        guard = rng.choice(["pod", "budget", "budgets", "loose", "bare", "none"])
        if guard == "pod":
            annotated(app, DO_NOT_DISRUPT, "true")
        budgets = {"budget": [budget(name, maxUnavailable=0)], "loose": [budget(name, maxUnavailable=1)],
                   "budgets": [budget(name, minAvailable=1)]}.get(guard, [])
        objects += [host, *(app[:1] if guard == "bare" else app), *budgets]
    return objects


def expiring(rng: Random) -> list[Object]:
    made = pool("default", ON_DEMAND, AMD)
    made["spec"]["template"]["spec"]["expireAfter"] = "60s"
    app = placed("api", ["node-0"] * rng.randint(1, 3), rng.choice(["300m", "1200m"]))
    guard = rng.choice(["pod", "budget", "none", "none"])
    if guard == "pod":
        annotated(app, DO_NOT_DISRUPT, "true")
    return [made, launched(0, "c-8"), *app, *([budget("api", maxUnavailable=0)] if guard == "budget" else [])]


FAMILIES: dict[str, Callable[[Random], list[Object]]] = {
    "packing": packing, "requirements": with_requirements, "pools": with_pools, "topology": with_topology,
    "preferences": with_preferences, "daemons": with_daemons, "emptiness": emptying, "single": one_node,
    "multi": many_nodes, "guards": guarded, "expiry": expiring,
}


def generate(family: str, rng: Random) -> list[Object]:
    story = scenario(family, initialWait=90 if family == "expiry" else 600)
    if family == "expiry":
        story["metadata"]["annotations"] = {"reference/never-rests": "true"}
    return [story, control_node(), *instance_types(), *FAMILIES[family](rng)]
