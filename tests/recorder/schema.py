"""Field names, types and merge keys of the modelled kinds, from the API server's OpenAPI."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from lab import Lab
from objects import Object

ROOTS = {
    "core.v1": "Pod Node Namespace Service ReplicationController LimitRange ResourceQuota "
               "PersistentVolume PersistentVolumeClaim ConfigMap",
    "apps.v1": "ReplicaSet Deployment DaemonSet StatefulSet ControllerRevision",
    "batch.v1": "Job CronJob",
    "autoscaling.v2": "HorizontalPodAutoscaler",
    "policy.v1": "PodDisruptionBudget",
    "scheduling.v1": "PriorityClass",
    "node.v1": "RuntimeClass",
    "storage.v1": "StorageClass CSINode CSIDriver",
}
SCALARS = {"Quantity": "q", "IntOrString": "x", "Time": "t", "MicroTime": "t",
           "RawExtension": "*", "FieldsV1": "*"}
PRIMITIVES = {"string": "s", "number": "n", "boolean": "b"}


def short(definition: str) -> str:
    return definition.rsplit(".", 1)[1]


def type_code(field: Object, name_of: Callable[[str], str]) -> str:
    if "$ref" in field:
        target = field["$ref"].rsplit("/", 1)[1]
        return SCALARS.get(short(target)) or name_of(target)
    if field["type"] == "array":
        key = field.get("x-kubernetes-patch-merge-key")
        return "[" + type_code(field["items"], name_of) + (f"/{key}" if key else "")
    if field["type"] == "object":
        return "{" + type_code(field["additionalProperties"], name_of)
    if field["type"] == "integer":
        return "l" if field["format"] == "int64" else "i"
    return PRIMITIVES[field["type"]]


def schema_lines(lab: Lab) -> list[str]:
    """One line a type: `TypeName field:type ...`; docs/recording.md has the codes."""
    definitions = lab.call("GET", f"{lab.server}/openapi/v2")["definitions"]
    roots = [f"io.k8s.api.{group}.{kind}" for group, kinds in ROOTS.items()
             for kind in kinds.split()]
    reached: set[str] = set()

    def visit(definition: str) -> str:
        if definition not in reached:
            reached.add(definition)
            for field in definitions[definition].get("properties", {}).values():
                type_code(field, visit)
        return definition

    for root in roots:
        visit(root)
    uses = Counter(map(short, reached))

    def name_of(definition: str) -> str:
        if uses[short(definition)] == 1 or definition in roots:
            return short(definition)
        return definition.split(".")[-3].capitalize() + short(definition)

    def describe(name: str, field: Object) -> str:
        retains = "retainKeys" in field.get("x-kubernetes-patch-strategy", "")
        return f"{name}:{type_code(field, name_of)}{'!' if retains else ''}"

    return sorted(
        " ".join([name_of(definition), *(
            describe(*field)
            for field in sorted(definitions[definition].get("properties", {}).items()))])
        for definition in reached)
