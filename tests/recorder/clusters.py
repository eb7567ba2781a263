"""Random clusters with one pending pod, `probe`."""

from __future__ import annotations

from random import Random

from objects import (
    HOST,
    ZONE,
    Object,
    budget,
    container,
    make,
    node,
    pod,
    preferred,
    priority_class,
    profile,
    required,
    running,
    scheduler_config,
    selecting,
    spread,
)

APPS = ("web", "db", "cache")
IMAGES = ("app:1", "registry.example/big:2", "busybox")
GPU = "example.com/gpu"


class Cluster:
    """A random cluster; each `add_*` method brings one scheduling feature into play."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.nodes = [self.some_node(f"node-{i}") for i in range(rng.randint(3, 8))]
        self.pods: list[Object] = []
        for host in self.nodes:
            for _ in range(rng.randint(0, 3)):
                made = self.some_pod(f"pod-{len(self.pods)}",
                                     rng.choice(["default"] * 4 + ["team-a", "team-b"]))
                self.pods.append(running(made, host["metadata"]["name"], len(self.pods)))
        self.probe = self.some_pod("probe", "default")
        self.spec = self.probe["spec"]
        self.others: list[Object] = []
        self.later: list[Object] = []  # Pending pods that queue behind the probe.

    def chance(self, odds: float) -> bool:
        return self.rng.random() < odds

    def some_node(self, name: str) -> Object:
        pick = self.rng.choice
        labels = {"disk": pick(["ssd", "hdd"]), "rack": str(self.rng.randint(1, 4))}
        if self.chance(0.9):
            labels[ZONE] = pick(["a", "b", "c"])
        return node(name, pick(["2", "3920m", "8"]), pick(["4Gi", "7901332Ki", "16G"]), labels)

    def some_pod(self, name: str, namespace: str) -> Object:
        pick = self.rng.choice
        asks = {"cpu": pick(["100m", "0.25", "500m"]), "memory": pick(["128Mi", "500M", "1Gi"])}
        asks = {key: value for key, value in asks.items() if self.chance(0.85)}
        labels = {"app": pick(APPS), "rev": pick(["1", "2"])}
        return pod(name, labels, namespace, containers=[container(image=pick(IMAGES), **asks)])

    def add_resources(self) -> None:
        pick = self.rng.choice
        main = self.spec["containers"][0]
        asks = {"cpu": pick(["0", "300m", "1", "1.5", "3", "7800m"]),
                "memory": pick(["64Mi", "1.5Gi", "3e9", "6Gi", "15G"])}
        main["resources"] = {pick(["requests", "requests", "limits"]): asks}
        if self.chance(0.3):
            self.spec["containers"].append(container("helper", "busybox", cpu="200m"))
        if self.chance(0.4):
            inits = [container(f"init-{i}", cpu=pick(["200m", "1", "2"]), memory="256Mi")
                     for i in range(self.rng.randint(1, 3))]
            self.spec["initContainers"] = [
                c | {"restartPolicy": "Always"} if self.chance(0.4) else c for c in inits]
        wants_gpu = self.chance(0.2)
        if wants_gpu:
            main["resources"].setdefault("limits", {})[GPU] = pick(["1", "2"])
        for host in self.nodes:
            room = host["status"]["allocatable"]
            if wants_gpu and self.chance(0.6):
                room[GPU] = pick(["1", "4"])
            if self.chance(0.15):
                room["pods"] = "3"
            if self.chance(0.3):
                host["status"]["images"] = [
                    {"names": ["registry.example/big:2"], "sizeBytes": 900_000_000},
                    {"names": ["busybox:latest"], "sizeBytes": 150_000_000}]
        for done in (p for p in self.pods if self.chance(0.1)):
            done["status"] = {"phase": pick(["Succeeded", "Failed"])}

    def add_taints(self) -> None:
        pick = self.rng.choice
        for host in self.nodes:
            keys = self.rng.sample(["dedicated", "spot", "gpu"], pick([0, 0, 1, 1, 2]))
            host["spec"]["taints"] = [
                {"key": key, "value": pick(["x", "y"]),
                 "effect": pick(["NoSchedule", "PreferNoSchedule"])} for key in keys]
            if self.chance(0.15):
                host["spec"]["unschedulable"] = True
        self.spec["tolerations"] = self.rng.sample([
            {"key": "dedicated", "value": "x", "effect": "NoSchedule"},
            {"key": "spot", "operator": "Exists"},
            {"key": "gpu", "operator": "Equal", "value": "y"},
            {"operator": "Exists", "effect": "PreferNoSchedule"},
            {"key": "node.kubernetes.io/unschedulable", "operator": "Exists"},
        ], pick([0, 1, 2]))

    def node_term(self) -> Object:
        pick = self.rng.choice
        if self.chance(0.1):
            return {"matchFields": [{"key": "metadata.name", "operator": pick(["In", "NotIn"]),
                                     "values": [pick(self.nodes)["metadata"]["name"]]}]}
        return {"matchExpressions": self.rng.sample([
            {"key": ZONE, "operator": pick(["In", "NotIn"]),
             "values": self.rng.sample("abc", pick([1, 2]))},
            {"key": "disk", "operator": "In", "values": [pick(["ssd", "hdd"])]},
            {"key": "rack", "operator": pick(["Gt", "Lt"]), "values": [pick(["2", "3"])]},
            {"key": ZONE, "operator": pick(["Exists", "Exists", "DoesNotExist"])},
        ], pick([1, 1, 2]))}

    def add_node_affinity(self) -> None:
        rule: Object = {}
        if self.chance(0.25):
            self.spec["nodeSelector"] = {"disk": self.rng.choice(["ssd", "hdd"])}
        if self.chance(0.5):
            terms = [self.node_term() for _ in range(self.rng.randint(1, 2))]
            rule |= required({"nodeSelectorTerms": terms})
        if self.chance(0.7):
            rule |= preferred([{"weight": self.rng.randint(1, 100), "preference": self.node_term()}
                               for _ in range(self.rng.randint(1, 3))])
        self.spec.setdefault("affinity", {})["nodeAffinity"] = rule

    def add_ports(self) -> None:
        pick = self.rng.choice
        for made in [self.probe, *(p for p in self.pods if self.chance(0.35))]:
            port = {"containerPort": 80, "protocol": pick(["TCP", "TCP", "UDP"])}
            if self.chance(0.2):
                made["spec"]["hostNetwork"] = True
            else:
                port |= {"hostPort": pick([80, 80, 443]),
                         "hostIP": pick(["", "", "127.0.0.1", "127.0.0.2"])}
            made["spec"]["containers"][0]["ports"] = [port]

    def pod_term(self) -> Object:
        pick = self.rng.choice
        by_set = {"matchExpressions": [
            {"key": "app", "operator": pick(["In", "NotIn"]), "values": self.rng.sample(APPS, 2)}]}
        scopes: list[Object] = [
            {}, {}, {}, {"namespaces": ["team-a", "default"]}, {"namespaceSelector": {}},
            {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "team-a"}}},
            {pick(["matchLabelKeys", "mismatchLabelKeys"]): ["rev"]}]
        scope = pick(scopes)
        return {"labelSelector": by_set if self.chance(0.2) else selecting(pick(APPS)),
                "topologyKey": pick([HOST, HOST, ZONE, "rack"]), **scope}

    def add_pod_affinity(self) -> None:
        for made in [self.probe, *(p for p in self.pods if self.chance(0.3))]:
            for side in ("podAffinity", "podAntiAffinity"):
                rule: Object = {}
                if self.chance(0.35):
                    rule |= required([self.pod_term() for _ in range(self.rng.choice([1, 1, 2]))])
                if self.chance(0.5):
                    rule |= preferred([{"weight": self.rng.randint(1, 100),
                                        "podAffinityTerm": self.pod_term()}])
                if rule:
                    made["spec"].setdefault("affinity", {})[side] = rule

    def add_spread(self) -> None:
        pick = self.rng.choice
        app = self.probe["metadata"]["labels"]["app"]
        for made in (p for p in self.pods if self.chance(0.5)):
            made["metadata"]["labels"]["app"] = app
        if self.chance(0.2):  # No constraints of its own: the cluster defaults apply.
            self.others.append(make("v1", "Service", app, spec={
                "selector": {"app": app}, "clusterIP": "None"}))
            return
        constraints = []
        for key in self.rng.sample([ZONE, HOST, "rack"], pick([1, 1, 2])):
            rule = spread(key, app if self.chance(0.85) else pick(APPS), pick([1, 1, 2]),
                          pick(["DoNotSchedule", "ScheduleAnyway"]))
            extras: Object = {"nodeTaintsPolicy": "Honor", "nodeAffinityPolicy": "Ignore",
                              "matchLabelKeys": ["rev"]}
            if rule["whenUnsatisfiable"] == "DoNotSchedule":
                extras["minDomains"] = pick([2, 4])
            constraints.append(rule | {k: v for k, v in extras.items() if self.chance(0.25)})
        self.spec["topologySpreadConstraints"] = constraints

    def add_preemption(self) -> None:
        pick = self.rng.choice
        self.others += [priority_class("low", 10), priority_class("mid", 100),
                        priority_class("high", 1000),
                        priority_class("polite", 1000, preemptionPolicy="Never")]
        for host in self.nodes:
            name = host["metadata"]["name"]
            host["status"]["allocatable"]["cpu"] = "4"
            here = [p for p in self.pods if p["spec"]["nodeName"] == name]
            while len(here) < 3:
                here.append(running(self.some_pod(f"pod-{len(self.pods)}", "default"),
                                    name, len(self.pods)))
                self.pods.append(here[-1])
            for made in here:
                made["spec"]["containers"][0]["resources"] = {
                    "requests": {"cpu": pick(["900m", "1100m", "1300m"])}}
                made["spec"]["priorityClassName"] = pick(["low", "low", "mid", "high"])
        self.spec["containers"][0]["resources"] = {"requests": {"cpu": pick(["1500m", "2", "3"])}}
        self.spec["priorityClassName"] = pick(["high"] * 6 + ["mid"] * 3 + ["polite"])
        self.others += [budget(app, minAvailable=self.rng.randint(1, 6))
                        for app in APPS if self.chance(0.35)]

    def add_volumes(self) -> None:
        pick = self.rng.choice
        self.others += [
            make("storage.k8s.io/v1", "StorageClass", name,
                 provisioner="kubernetes.io/no-provisioner", volumeBindingMode=mode)
            for name, mode in (("late", "WaitForFirstConsumer"), ("early", "Immediate"))]
        state = pick(["bound"] * 4 + ["late"] * 4 + ["unbound", "missing"])
        storage_class = "late" if state == "late" else "early"
        shape = {"accessModes": ["ReadWriteOnce"], "storageClassName": storage_class}
        self.spec["volumes"] = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
        if state == "missing":
            return
        claim = {**shape, "resources": {"requests": {"storage": "5Gi"}}}
        if state == "bound":
            claim["volumeName"] = "pv-0"
        self.others.append(make("v1", "PersistentVolumeClaim", "data", spec=claim))
        for i in range({"bound": 1, "late": self.rng.randint(0, 4), "unbound": 0}[state]):
            key, value = pick([(ZONE, pick("abc")), (HOST, pick(self.nodes)["metadata"]["name"])])
            term = {"matchExpressions": [{"key": key, "operator": "In", "values": [value]}]}
            self.others.append(make("v1", "PersistentVolume", f"pv-{i}", spec={
                **shape, "local": {"path": "/data"},
                "capacity": {"storage": "10Gi" if state == "bound" else pick(["1Gi", "10Gi"])},
                "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}}))

    def add_profile(self) -> None:
        pick = self.rng.choice
        strategy: Object = {
            "type": pick(["MostAllocated", "LeastAllocated", "RequestedToCapacityRatio"]),
            "resources": [{"name": n, "weight": self.rng.randint(1, 5)} for n in ("cpu", "memory")]}
        if strategy["type"] == "RequestedToCapacityRatio":
            strategy["requestedToCapacityRatio"] = {"shape": [
                {"utilization": u, "score": self.rng.randint(0, 10)} for u in (0, 40, 100)]}
        args = {
            "NodeResourcesFit": {"scoringStrategy": strategy},
            "InterPodAffinity": {"hardPodAffinityWeight": pick([0, 20, 100])},
            "NodeAffinity": {"addedAffinity": pick([
                required({"nodeSelectorTerms": [self.node_term()]}),
                preferred([{"weight": 30, "preference": self.node_term()}])])},
        }
        names = ["NodePorts", "TaintToleration", "NodeAffinity", "NodeResourcesFit"]
        choices: list[Object] = [
            {}, {"filter": {"disabled": [{"name": pick(names)}]}},
            {"multiPoint": {"disabled": [{"name": pick([*names, "ImageLocality"])}]}},
            {"score": {"enabled": [{"name": pick(names[1:]), "weight": self.rng.randint(2, 9)}]}},
            {"score": {"disabled": [{"name": "*"}], "enabled": [{"name": "NodeResourcesFit"}]}},
        ]
        plugins = pick(choices)
        chosen = {name: value for name, value in args.items() if self.chance(0.5)}
        self.others.append(scheduler_config(profile("default-scheduler", chosen, plugins)))
