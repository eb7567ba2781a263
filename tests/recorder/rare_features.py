"""Scheduling features that few pods use, or that hold only for a moment."""

from __future__ import annotations

from clusters import APPS, GPU, Cluster
from objects import (
    HOST,
    ZONE,
    Object,
    container,
    make,
    priority_class,
    profile,
    running,
    scheduler_config,
)


def terminate(made: Object, preempted: bool = False) -> None:
    made["metadata"] |= {
        "deletionTimestamp": "2025-01-01T12:00:30Z", "deletionGracePeriodSeconds": 30,
        "annotations": {"podyard/stops-after": "30s"}}
    if preempted:
        made["status"]["conditions"].append(
            {"type": "DisruptionTarget", "status": "True", "reason": "PreemptionByScheduler"})


class RareFeatures(Cluster):
    def add_overhead(self) -> None:
        pick = self.rng.choice
        fixed = {"cpu": pick(["250m", "1", "1900m"]), "memory": pick(["120Mi", "2Gi"])}
        if self.chance(0.2):
            del fixed[pick(["cpu", "memory"])]
        steering = {"nodeSelector": {"disk": pick(["ssd", "hdd"])},
                    "tolerations": [{"key": "dedicated", "operator": "Exists"}]}
        self.others += [
            make("node.k8s.io/v1", "RuntimeClass", "sandbox", handler="sandbox",
                 overhead={"podFixed": fixed},
                 scheduling={key: value for key, value in steering.items() if self.chance(0.4)}),
            make("node.k8s.io/v1", "RuntimeClass", "light", handler="light",
                 overhead={"podFixed": {"cpu": "150m", "memory": "200Mi"}})]
        self.spec["runtimeClassName"] = "sandbox"
        for made in (p for p in self.pods if self.chance(0.4)):
            made["spec"] |= {"runtimeClassName": "light", "overhead": {"cpu": "150m", "memory": "200Mi"}}

    def add_pod_level(self) -> None:
        pick = self.rng.choice
        if self.chance(0.4):
            self.spec["containers"] = [container(), container("helper")]
        for made in [self.probe, *(p for p in self.pods if self.chance(0.4))]:
            sizes = ["600m", "1", "1900m", "3500m", "9"] if made is self.probe else ["500m", "600m"]
            asks = {"cpu": pick(sizes), "memory": pick(["1Gi", "1200Mi"])}
            if self.chance(0.35):
                del asks[pick(["cpu", "memory"])]
            sides = pick([["requests"], ["requests"], ["limits"], ["requests", "limits"]])
            made["spec"]["resources"] = dict.fromkeys(sides, asks)

    def add_terminating(self) -> None:
        for made in (p for p in self.pods if self.chance(0.35)):
            terminate(made)

    def add_nominated(self) -> None:
        """A node drains its preempted pod, and the preemptor (at times the probe) waits for it."""
        pick = self.rng.choice
        self.others += [priority_class("low", 10), priority_class("mid", 100), priority_class("high", 1000)]
        host = pick(self.nodes)
        name = host["metadata"]["name"]
        host["status"]["allocatable"]["cpu"] = "8"
        victim = running(self.some_pod("victim", "default"), name, len(self.pods))
        victim["spec"]["containers"] = [container(cpu="4")]
        terminate(victim, preempted=True)
        self.pods.append(victim)
        self.spec["priorityClassName"] = "mid"
        if self.chance(0.2):
            waiting = self.probe
        else:
            waiting = self.some_pod("waiting", "default")
            waiting["metadata"]["labels"] = self.probe["metadata"]["labels"]
            waiting["spec"]["priorityClassName"] = pick(["low", "mid", "high", "high"])
            self.later.append(waiting)
        waiting["spec"] |= {"containers": [container(cpu="4500m")], "nodeSelector": {HOST: name}}
        waiting["status"] = {"nominatedNodeName": name}

    def add_default_constraints(self) -> None:
        pick = self.rng.choice
        labels = self.probe["metadata"]["labels"]
        for made in (p for p in self.pods if self.chance(0.6)):
            made["metadata"]["labels"]["app"] = labels["app"]
        selectors = {"by-app": ({"app": labels["app"]}, 0.85), "by-rev": ({"rev": labels["rev"]}, 0.25),
                     "other": ({"app": pick(APPS)}, 0.3)}
        self.others += [make("v1", "Service", name, spec={"selector": selector, "clusterIP": "None"})
                        for name, (selector, odds) in selectors.items() if self.chance(odds)]
        constraints = [
            {"maxSkew": pick([1, 1, 2]), "topologyKey": key,
             "whenUnsatisfiable": pick(["DoNotSchedule", "ScheduleAnyway"])}
            for key in self.rng.sample([ZONE, HOST, "rack"], pick([0, 1, 1, 1, 2, 2]))]
        args = {"PodTopologySpread": {"defaultingType": "List", "defaultConstraints": constraints}}
        self.others.append(scheduler_config(profile("default-scheduler", args)))

    def some_profile(self, name: str) -> Object:
        pick = self.rng.choice
        names = self.rng.sample(["cpu", "memory", "ephemeral-storage", GPU], pick([1, 2, 3, 4]))
        ignored: Object = pick([{}, {"ignoredResources": [GPU]}, {"ignoredResourceGroups": ["example.com"]}])
        args = {
            "NodeResourcesFit": ignored | {"scoringStrategy": {
                "type": pick(["MostAllocated", "LeastAllocated"]),
                "resources": [{"name": n, "weight": self.rng.randint(1, 5)} for n in names]}},
            "NodeResourcesBalancedAllocation": {"resources": [
                {"name": n, "weight": 1} for n in ("cpu", "memory", pick(["ephemeral-storage", GPU]))]},
            "InterPodAffinity": {"ignorePreferredTermsOfExistingPods": True},
        }
        scorers = ["NodeResourcesBalancedAllocation", "TaintToleration", "NodeResourcesFit",
                   "InterPodAffinity", "PodTopologySpread"]
        weighted = [{"name": n, "weight": self.rng.randint(1, 9)} for n in self.rng.sample(scorers, 2)]
        plugins: Object = pick([
            {}, {"multiPoint": {"enabled": weighted}},
            {"multiPoint": {"enabled": weighted}, "score": {"enabled": [weighted[0] | {"weight": 11}]}},
            {"score": {"disabled": [{"name": pick(scorers)}]}},
            {"postFilter": {"disabled": [{"name": pick(["*", "DefaultPreemption"])}]}},
            {"multiPoint": {"disabled": [{"name": "*"}], "enabled": [
                {"name": "PrioritySort"}, {"name": "DefaultBinder"}, *weighted]}},
        ])
        return profile(name, {key: value for key, value in args.items() if self.chance(0.6)}, plugins)

    def add_plugin_args(self) -> None:
        pick = self.rng.choice
        for host in self.nodes:
            host["status"]["allocatable"]["ephemeral-storage"] = pick(["20Gi", "100G"])
            if self.chance(0.5):
                host["status"]["allocatable"][GPU] = pick(["2", "4"])
        for made in [self.probe, *self.pods]:
            resources = made["spec"]["containers"][0].setdefault("resources", {})
            if self.chance(0.5):
                resources.setdefault("requests", {})["ephemeral-storage"] = pick(["1Gi", "5G"])
        if self.chance(0.5):
            self.spec["containers"][0]["resources"].setdefault("limits", {})[GPU] = "1"
        names = ["default-scheduler", "packer", "batch"][:pick([2, 3])]
        self.spec["schedulerName"] = pick(names)
        self.others.append(scheduler_config(*map(self.some_profile, names)))
