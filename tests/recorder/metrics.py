"""Stands in for the metrics APIs. A workload's ready pods share the totals in its `podyard/load`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, urlsplit

from https import https_server
from kubelet import timestamp
from lab import Lab, wait_for
from objects import Object

RESOURCE_API, CUSTOM_API, EXTERNAL_API = APIS = (
    "metrics.k8s.io/v1beta1", "custom.metrics.k8s.io/v1beta2", "external.metrics.k8s.io/v1beta1")
UNITS = {"m": Fraction(1, 1000), "k": Fraction(1000), "Mi": Fraction(2**20), "Gi": Fraction(2**30)}


def thousandths(quantity: str) -> int:
    number = quantity.rstrip("mkMGi")
    return int(Fraction(number) * UNITS.get(quantity[len(number):], 1) * 1000)


def is_ready(pod: Object) -> bool:
    ready = any(c["type"] == "Ready" and c["status"] == "True" for c in pod["status"].get("conditions", []))
    return ready and "deletionTimestamp" not in pod["metadata"]


class Readings:
    """Of one namespace, which has one workload with a load."""

    def __init__(self, lab: Lab, namespace: str, selector: str) -> None:
        http = lab.session()
        loads = [workload["metadata"].get("annotations", {}).get("podyard/load", "")
                 for kind in ("Deployment", "StatefulSet")
                 for workload in http.get(lab.url(kind, namespace)).json()["items"]]
        pairs = (pair.split("=") for load in loads for pair in load.split(",") if pair)
        self.totals = {name: thousandths(amount) for name, amount in pairs}
        pods = http.get(lab.url("Pod", namespace), params={"labelSelector": selector}).json()["items"]
        self.pods = [pod for pod in pods if pod["status"]["phase"] == "Running"]

    def share(self, pod: Object, metric: str) -> str:
        return f"{self.totals[metric] // sum(map(is_ready, self.pods))}m" if is_ready(pod) else "0"

    def of_resources(self) -> list[Object]:
        """The first container does all the work."""
        names = [name for name in ("cpu", "memory") if name in self.totals]
        return [{"metadata": {"name": pod["metadata"]["name"]}, "timestamp": timestamp(), "window": "0s",
                 "containers": [
                     {"name": c["name"], "usage": {n: "0" if place else self.share(pod, n) for n in names}}
                     for place, c in enumerate(pod["spec"]["containers"])]}
                for pod in self.pods if names]

    def of_pods(self, metric: str) -> list[Object]:
        return [{"describedObject": {"kind": "Pod", "name": pod["metadata"]["name"]},
                 "metric": {"name": metric}, "timestamp": timestamp(), "value": self.share(pod, metric)}
                for pod in self.pods if metric in self.totals]

    def whole(self, metric: str) -> list[Object]:
        if metric not in self.totals:
            return []
        return [{"metricName": metric, "metric": {"name": metric}, "describedObject": {},
                 "timestamp": timestamp(), "value": f"{self.totals[metric]}m"}]


def answer(lab: Lab, url: str) -> Object | None:
    parts = urlsplit(url).path.split("/")[2:]
    api, path = "/".join(parts[:2]), parts[2:]
    if api not in APIS:
        return None
    if not path:
        listed = {"name": "pods", "namespaced": True, "kind": "PodMetrics", "verbs": ["get", "list"]}
        return {"apiVersion": "v1", "kind": "APIResourceList", "groupVersion": api, "resources": [listed]}
    readings = Readings(lab, path[1], parse_qs(urlsplit(url).query).get("labelSelector", [""])[0])
    if api == RESOURCE_API:
        return {"apiVersion": api, "kind": "PodMetricsList", "items": readings.of_resources()}
    if api == EXTERNAL_API:
        return {"apiVersion": api, "kind": "ExternalMetricValueList", "items": readings.whole(path[-1])}
    items = readings.of_pods(path[-1]) if path[2] == "pods" else readings.whole(path[-1])
    return {"apiVersion": api, "kind": "MetricValueList", "items": items}


@contextmanager
def served(lab: Lab) -> Iterator[None]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            found = answer(lab, self.path)
            body = json.dumps(found).encode()
            self.send_response(200 if found else 404)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
            pass

    with https_server(lab, Handler) as (port, _):
        lab.call("POST", lab.url("Service", "kube-system"), {
            "metadata": {"name": "metrics"}, "spec": {"type": "ExternalName", "externalName": "localhost"}})
        for api in APIS:
            group, version = api.split("/")
            lab.call("POST", f"{lab.server}/apis/apiregistration.k8s.io/v1/apiservices", {
                "metadata": {"name": f"{version}.{group}"},
                "spec": {"group": group, "version": version, "insecureSkipTLSVerify": True,
                         "service": {"namespace": "kube-system", "name": "metrics", "port": port},
                         "groupPriorityMinimum": 100, "versionPriority": 100}})
        wait_for("metrics", lambda: all(lab.http.get(f"{lab.server}/apis/{api}").ok for api in APIS))
        yield
