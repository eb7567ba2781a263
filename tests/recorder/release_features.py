"""Scheduling features on which releases are known to differ."""

from __future__ import annotations

from clusters import APPS, Cluster
from objects import HOST, ZONE, Object, container, make, preferred, required, selecting

BIG_IMAGES = {"registry.example/big:2": 900_000_000, "registry.example/model:3": 2_400_000_000,
              "registry.example/proxy:1": 310_000_000}


class ReleaseFeatures(Cluster):
    def namespace_term(self) -> Object:
        pick = self.rng.choice
        demands: list[Object] = [
            {"key": "team", "operator": pick(["In", "NotIn", "NotIn"]), "values": [pick("ab")]},
            {"key": "team", "operator": pick(["Exists", "DoesNotExist"])},
            {"key": "kubernetes.io/metadata.name", "operator": "NotIn",
             "values": [pick(["default", "team-a"])]}]
        term = {"labelSelector": selecting(pick(APPS[:2])), "topologyKey": pick([HOST, HOST, ZONE]),
                "namespaceSelector": {"matchExpressions": [pick(demands)]}}
        return term | {"namespaces": ["team-b"]} if self.chance(0.15) else term

    def add_namespace_selectors(self) -> None:
        pick = self.rng.choice
        for team in "ab":
            namespace = make("v1", "Namespace", f"team-{team}")
            namespace["metadata"]["labels"] = {"team": team}
            self.others.append(namespace)
        for made in self.pods:
            made["metadata"]["namespace"] = pick(["default", "team-a", "team-b"])
            made["metadata"]["labels"]["app"] = pick(APPS[:2])
        for made in [self.probe, *(p for p in self.pods if self.chance(0.15))]:
            wish = [{"weight": self.rng.randint(1, 100), "podAffinityTerm": self.namespace_term()}]
            rule = required([self.namespace_term()]) if self.chance(0.65) else preferred(wish)
            made["spec"]["affinity"] = {pick(["podAffinity", "podAntiAffinity"]): rule}

    def add_init_containers(self) -> None:
        """Init containers and sidecars, with images that some nodes have and with host ports."""
        pick = self.rng.choice
        for host in self.nodes:
            host["status"]["images"] = [{"names": [name], "sizeBytes": size}
                                        for name, size in BIG_IMAGES.items() if self.chance(0.4)]
        for made in [self.probe, *(p for p in self.pods if self.chance(0.5))]:
            helper = container("helper", pick(list(BIG_IMAGES)))
            if self.chance(0.7):
                helper["restartPolicy"] = "Always"
            if self.chance(0.7):
                holder = pick([helper, helper, made["spec"]["containers"][0]])
                holder["ports"] = [{"containerPort": 80, "hostPort": 80}]
            made["spec"]["initContainers"] = [helper]

    def add_name_lists(self) -> None:
        """The probe names its nodes, as a DaemonSet's pod does."""
        names = [host["metadata"]["name"] for host in self.nodes] + ["node-gone"]
        terms = [{"matchFields": [{"key": "metadata.name", "operator": "In", "values": [name]}]}
                 for name in self.rng.sample(names, self.rng.choice([1, 1, 2]))]
        self.spec.setdefault("affinity", {})["nodeAffinity"] = required({"nodeSelectorTerms": terms})
