"""Random clusters for the Cluster Autoscaler. Its timers are short, and are flags of its Deployment."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import Any

from objects import (
    HOST,
    ZONE,
    Object,
    apart_from,
    budget,
    make,
    needs_label,
    node,
    priority_class,
    scenario,
    spread,
)
from scaling_cases import (
    CONTROL_TAINT,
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

SIZES = {"small": ("2", "4Gi"), "wide": ("3", "16Gi"), "medium": ("4", "8Gi"), "large": ("8", "12Gi")}
SHRINKING = ["--scale-down-unneeded-time=4s", "--scale-down-delay-after-add=4s",
             "--unremovable-node-recheck-timeout=2s", "--node-delete-delay-after-taint=1s"]
SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict"
DEDICATED = {"key": "dedicated", "value": "batch", "effect": "NoSchedule"}


def group(name: str, size: str, most: int = 12, least: int = 0, labels: Object | None = None,
          **spec: Any) -> Object:
    cpu, memory = SIZES[size]
    template = {"metadata": {"labels": {"pool": name, **(labels or {})}}, "spec": spec,
                "status": {"allocatable": {"cpu": cpu, "memory": memory, "pods": "110"}}}
    return make("podyard/v1", "NodeGroup", name,
                spec={"min": least, "max": most, "bootTime": "2s", "template": template})


def random_groups(rng: Random, fewest: int = 1) -> list[Object]:
    return [group(size, size) for size in rng.sample(list(SIZES), rng.randint(fewest, 3))]


def members(name: str, size: str, count: int) -> list[Object]:
    return [node(f"{name}-{index}", *SIZES[size], {"pool": name}) for index in range(count)]


def autoscaler(*flags: str) -> Object:
    made = workload("Deployment", "cluster-autoscaler", 1, "0", "0", tolerations=[CONTROL_TAINT],
                    nodeSelector={HOST: "control"})
    made["metadata"]["namespace"] = "kube-system"
    pod_spec(made)["containers"][0] |= {
        "image": "registry.k8s.io/autoscaling/cluster-autoscaler:v1.36.0",
        "args": ["--scan-interval=2s", *flags]}
    return made


def growing(rng: Random) -> list[Object]:
    return [autoscaler(), *random_groups(rng), *random_apps(rng)]


def with_rules(rng: Random) -> list[Object]:
    groups, apps = random_groups(rng, 2), random_apps(rng)
    groups[0]["spec"]["template"]["spec"]["taints"] = [DEDICATED]
    groups[-1]["spec"]["template"]["metadata"]["labels"]["disk"] = "ssd"
    for app in apps:
        pod_spec(app).update(rng.choice([
            {"nodeSelector": {"disk": "ssd"}}, {"nodeSelector": {"disk": "nvme"}},
            {"affinity": needs_label("pool", groups[0]["metadata"]["name"])},
            {"affinity": needs_label("pool", groups[0]["metadata"]["name"]), "tolerations": [DEDICATED]},
            {"affinity": apart_from(app["metadata"]["name"])}, {}]))
    if rng.random() < 0.3:
        pod_spec(apps[0])["containers"][0]["ports"] = [{"containerPort": 80, "hostPort": 80}]
    return [autoscaler(), *groups, *apps]


def with_daemons(rng: Random) -> list[Object]:
    groups = random_groups(rng)
    only_some = {"pool": rng.choice(groups)["metadata"]["name"]}
    return [autoscaler(), *groups, *random_apps(rng, 2),
            daemon_set("logs", f"{rng.choice([150, 400, 950])}m", f"{rng.choice([200, 1500])}Mi"),
            daemon_set("agent", f"{rng.choice([50, 700])}m", "100Mi", nodeSelector=only_some)]


def at_limits(rng: Random) -> list[Object]:
    groups, apps = random_groups(rng)[:2], random_apps(rng, 1)
    apps[0]["spec"]["replicas"] = rng.randint(6, 14)
    for made in groups:
        made["spec"]["max"] = rng.randint(1, 3)
    flags = rng.choice([[], [], ["--max-nodes-total=3"], ["--cores-total=0:9"], ["--memory-total=0:20"]])
    spare = workload("Deployment", "spare", 1, "50", "100Mi", priorityClassName="low")
    return [autoscaler(*flags), *groups, *apps, priority_class("low", rng.choice([-10, -11])), spare]


def with_expanders(rng: Random) -> list[Object]:
    groups = random_groups(rng, 2)
    first = rng.choice(groups)["metadata"]["name"]
    priorities = make("v1", "ConfigMap", "cluster-autoscaler-priority-expander",
                      data={"priorities": f"50:\n  - ^{first[:3]}.*\n10:\n  - .*l.*\n"})
    priorities["metadata"]["namespace"] = "kube-system"
    chain = rng.choice(["priority,least-waste", "priority,least-waste", "most-pods,least-waste",
                        "least-nodes,least-waste"])
    groups[0]["spec"]["max"] = rng.choice([1, 12])
    return [autoscaler(f"--expander={chain}"), priorities, *groups, *random_apps(rng, 2)]


def in_zones(rng: Random) -> list[Object]:
    """Equal groups are chosen by lot, so they have different sizes unless they grow together."""
    is_balanced = rng.random() < 0.4
    sizes = ["medium"] * 2 if is_balanced else rng.sample(list(SIZES), 2)
    groups = [group(zone, size, labels={ZONE: zone}) for zone, size in zip(ZONES, sizes, strict=False)]
    if is_balanced:
        app = workload("Deployment", "api", rng.choice([2, 4, 6]), "2500m", "1Gi")
        return [autoscaler("--balance-similar-node-groups", "--balancing-ignore-label=pool"), *groups, app]
    apps = random_apps(rng, 2)
    if len(apps) > 1:
        pod_spec(apps[1])["topologySpreadConstraints"] = [spread(rng.choice([ZONE, HOST]), "web")]
    return [autoscaler(), *groups, *zonal_disk(apps[0], rng.choice(ZONES)), *apps]


def shrinking(rng: Random) -> list[Object]:
    """Pods can move only to a node outside the group, so the order of removals does not matter."""
    count = rng.randint(2, 4)
    nodes = members("medium", "medium", count)
    objects = [group("medium", "medium", most=count, least=rng.choice([0, 0, 0, count])), *nodes,
               node("fixed", "16", "32Gi", {"role": "fixed"})]
    for index, host in enumerate(nodes):
        cpu, memory = rng.choice([(0, 0), (500, 500), (1700, 4000), (2000, 500), (2100, 500), (300, 4200)])
        where = needs_label(HOST, host["metadata"]["name"], *(["fixed"] if rng.random() < 0.8 else []))
        if cpu:
            objects += placed(f"app{index}", [host["metadata"]["name"]], f"{cpu}m", f"{memory}Mi",
                              affinity=where)
    if rng.random() < 0.5:
        objects.append(daemon_set("logs", "400m", "100Mi"))
    flags = rng.choice([[], [], ["--scale-down-utilization-threshold=0.6"], ["--scale-down-enabled=false"],
                        ["--ignore-daemonsets-utilization"], ["--scale-down-unneeded-time=10m"]])
    return [autoscaler(*SHRINKING, *flags), *objects]


def in_kube_system(objects: list[Object]) -> list[Object]:
    for item in objects:
        item["metadata"]["namespace"] = "kube-system"
    return objects


def tenant(rng: Random, name: str, host: Object) -> list[Object]:
    """One small pod, with or without something that keeps its node."""
    hosts = [host["metadata"]["name"]]
    where = needs_label(HOST, *hosts, "fixed")
    plain = placed(name, hosts, "200m", affinity=where)
    scratch = {"name": "scratch", "emptyDir": rng.choice([{}, {}, {"medium": "Memory"}])}
    stateful = placed(name, hosts, "200m", affinity=where, volumes=[scratch])
    choices: list[Callable[[], list[Object]]] = [
        lambda: plain[:1],
        lambda: annotated(plain[:1], SAFE_TO_EVICT, "true"),
        lambda: annotated(plain, SAFE_TO_EVICT, "false"),
        lambda: stateful,
        lambda: annotated(stateful, SAFE_TO_EVICT, "true"),
        lambda: annotated(stateful, f"{SAFE_TO_EVICT}-local-volumes", "scratch"),
        lambda: in_kube_system(plain),
        lambda: in_kube_system([*plain, budget(name, maxUnavailable=1)]),
        lambda: [*plain, budget(name, minAvailable=rng.choice([0, 1, 1]))],
        lambda: plain + annotated([host], "cluster-autoscaler.kubernetes.io/scale-down-disabled", "true")[1:],
        lambda: annotated(placed(name, hosts, "200m", priorityClassName="low"), SAFE_TO_EVICT, "false"),
    ]
    return rng.choice(choices)()


def blocked(rng: Random) -> list[Object]:
    nodes = members("medium", "medium", 3)
    tenants = [item for index, host in enumerate(nodes) for item in tenant(rng, f"app{index}", host)]
    flags = rng.choice([[], [], [], ["--skip-nodes-with-local-storage=false"],
                        ["--skip-nodes-with-system-pods=false"], ["--min-replica-count=2"]])
    return [autoscaler(*SHRINKING, *flags), group("medium", "medium"), *nodes, node("fixed", "16", "32Gi"),
            priority_class("low", -20), *tenants]


def packing_tighter(rng: Random) -> list[Object]:
    """The pods of one app move among the group's own nodes. Which of them stay is by chance."""
    nodes = members("medium", "medium", rng.randint(2, 4))
    rule: Object = rng.choice([{}, {}, {"affinity": apart_from("api")}])
    app = placed("api", [n["metadata"]["name"] for n in nodes], rng.choice(["300m", "900m", "1900m"]), **rule)
    return [autoscaler(*SHRINKING), group("medium", "medium", least=rng.randint(0, 2)), *nodes, *app]


FAMILIES: dict[str, Callable[[Random], list[Object]]] = {
    "growth": growing, "rules": with_rules, "daemons": with_daemons, "limits": at_limits,
    "expanders": with_expanders, "zones": in_zones, "shrinking": shrinking, "blockers": blocked,
    "tighter": packing_tighter,
}


def generate(family: str, rng: Random) -> list[Object]:
    story = scenario(family, initialWait=240)
    if family == "tighter":
        story["metadata"]["annotations"] = {"reference/by-chance": "kept"}
    return [story, control_node(), *FAMILIES[family](rng)]
