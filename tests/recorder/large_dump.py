"""What `kubectl get … -A` prints for a large cluster at rest, with no two workloads alike."""

from __future__ import annotations

import random
import uuid

from objects import HOST, ZONE, Object, apart_from, budget, container, make, node, selecting, spread

CREATED = "2025-09-01T10:00:00Z"
DOMAIN = "eu-central-1.compute.internal"
TEAMS = 200
SUFFIX_LETTERS = "bcdfghjklmnpqrstvwxz2456789"
# Five on average.
REPLICAS = (1, 1, 2, 2, 3, 3, 4, 6, 10, 18)


class Dump:
    """Has two workloads and ten pods a node. Each workload has a Service and a budget."""

    def __init__(self, nodes: int) -> None:
        self.chance = random.Random(0)
        self.objects: list[Object] = []
        self.node_names = [f"ip-10-42-{i // 250}-{i % 250}.{DOMAIN}" for i in range(nodes)]
        self.pods = 0
        for team in range(TEAMS):
            self.store(make("v1", "Namespace", f"team-{team}"))
        for number, name in enumerate(self.node_names):
            self.add_node(name, "abc"[number % 3])
        for number in range(2 * nodes):
            self.add_workload(number)

    def in_order(self) -> list[Object]:
        def place(made: Object) -> tuple[str, str, str]:
            return made["kind"], made["metadata"].get("namespace", ""), made["metadata"]["name"]

        return sorted(self.objects, key=place)

    def store(self, made: Object, namespace: str | None = None, owner: Object | None = None) -> Object:
        """Gives the object what an API server would."""
        metadata = made["metadata"]
        metadata |= {"creationTimestamp": CREATED, "uid": str(uuid.UUID(int=self.chance.getrandbits(128)))}
        if namespace:
            metadata["namespace"] = namespace
        if owner:
            metadata["ownerReferences"] = [{
                "apiVersion": "apps/v1", "kind": owner["kind"], "controller": True,
                "name": owner["metadata"]["name"], "uid": owner["metadata"]["uid"]}]
        self.objects.append(made)
        return made

    def suffix(self, length: int) -> str:
        return "".join(self.chance.choices(SUFFIX_LETTERS, k=length))

    def add_node(self, name: str, zone: str) -> None:
        labels = {ZONE: f"eu-central-1{zone}", "topology.kubernetes.io/region": "eu-central-1",
                  "kubernetes.io/arch": "amd64", "kubernetes.io/os": "linux",
                  "node.kubernetes.io/instance-type": "m6i.4xlarge"}
        self.store(node(name, "15890m", "61000Mi", labels))

    def pod_spec(self, app: str, number: int) -> Object:
        cpu, memory = f"{50 * self.chance.randint(1, 15)}m", f"{128 * self.chance.randint(1, 16)}Mi"
        main = container("app", f"images.example.com/{app}:v2.{number % 40}.3", cpu=cpu, memory=memory)
        main |= {"env": [{"name": "SERVICE_NAME", "value": app}], "ports": [{"containerPort": 8080}]}
        rules: list[Object] = [{}, {"affinity": apart_from(app, HOST)},
                               {"topologySpreadConstraints": [spread(ZONE, app, when="ScheduleAnyway")]}]
        return {"containers": [main], **rules[number % len(rules)]}

    def add_workload(self, number: int) -> None:
        app, namespace = f"storefront-service-{number}", f"team-{number % TEAMS}"
        replicas = REPLICAS[number % len(REPLICAS)]
        pod_spec, revision = self.pod_spec(app, number), self.suffix(10)

        def workload(kind: str, name: str, labels: Object) -> Object:
            status = {"replicas": replicas, "readyReplicas": replicas}
            made = make("apps/v1", kind, name, status=status, spec={
                "replicas": replicas, "selector": {"matchLabels": labels},
                "template": {"metadata": {"labels": labels}, "spec": pod_spec}})
            made["metadata"] |= {"labels": labels, "annotations": {"deployment.kubernetes.io/revision": "1"}}
            return made

        labels = {"app": app, "pod-template-hash": revision}
        deployment = self.store(workload("Deployment", app, selecting(app)["matchLabels"]), namespace)
        replica_set = self.store(workload("ReplicaSet", f"{app}-{revision}", labels), namespace, deployment)
        service = make("v1", "Service", app, spec={"selector": {"app": app}, "ports": [{"port": 80}]})
        self.store(service, namespace)
        self.store(budget(app, maxUnavailable=1), namespace)
        for _ in range(replicas):
            self.add_pod(replica_set)

    def add_pod(self, owner: Object) -> None:
        template = owner["spec"]["template"]
        on = self.node_names[self.pods % len(self.node_names)]
        self.pods += 1
        ready = {"type": "Ready", "status": "True"}
        status = {"phase": "Running", "startTime": CREATED, "conditions": [ready]}
        made = make("v1", "Pod", f"{owner['metadata']['name']}-{self.suffix(5)}",
                    spec={**template["spec"], "nodeName": on}, status=status)
        made["metadata"]["labels"] = template["metadata"]["labels"]
        self.store(made, owner["metadata"]["namespace"], owner)
