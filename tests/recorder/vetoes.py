"""Plays Podyard's Veto objects as real validating webhooks, which are served on loopback."""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from https import https_server
from lab import KINDS, Lab
from objects import Object


@dataclass
class Webhooks:
    url: str
    certificate: Path

    def configuration(self, veto: Object) -> Object:
        """The path of the webhook's address carries the Veto, so the server keeps no state."""
        spec, name = veto["spec"], veto["metadata"]["name"]
        hook: Object = {
            "name": name, "admissionReviewVersions": ["v1"], "sideEffects": "None",
            "clientConfig": {"url": f"{self.url}/{json.dumps(spec).encode().hex()}",
                             "caBundle": base64.b64encode(self.certificate.read_bytes()).decode()},
        }
        resources = ["pods/eviction"]
        if spec["operation"] == "Create":
            resources = [KINDS[kind][1] for kind in spec.get("kinds", ["Pod"])]
            hook["objectSelector"] = spec.get("selector", {})
        hook["rules"] = [{"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["CREATE"],
                          "resources": resources}]
        if namespaces := spec.get("namespaces"):
            hook["namespaceSelector"] = {"matchExpressions": [
                {"key": "kubernetes.io/metadata.name", "operator": "In", "values": namespaces}]}
        return {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": name},
                "kind": "ValidatingWebhookConfiguration", "webhooks": [hook]}

    def step(self, step: Object | str) -> Object:
        step = {"run": step} if isinstance(step, str) else dict(step)
        step["run"] = re.sub(r"(?<= )veto(?=[ /])", "validatingwebhookconfiguration", step["run"])
        if "kind: Veto" in step.get("stdin", ""):
            step["stdin"] = yaml.safe_dump_all(self.objects(list(yaml.safe_load_all(step["stdin"]))))
        return step

    def objects(self, objects: list[Object]) -> list[Object]:
        """A story with a webhook's configuration in place of each Veto."""
        real = []
        for item in objects:
            if item["kind"] == "Veto":
                real.append(self.configuration(item))
            elif item["kind"] == "Scenario":
                steps = [self.step(step) for step in item["spec"].get("steps", [])]
                real.append(item | {"spec": item["spec"] | {"steps": steps}})
            else:
                real.append(item)
        return real


def selects(lab: Lab, spec: Object, request: Object) -> bool:
    """An eviction carries no labels, so a webhook has to look its pod up."""
    if spec["operation"] == "Create":
        return True
    pod = lab.session().get(lab.url("Pod", request["namespace"], request["name"])).json()
    wanted = spec.get("selector", {}).get("matchLabels", {})
    return bool(wanted.items() <= pod["metadata"].get("labels", {}).items())


@contextmanager
def served(lab: Lab) -> Iterator[Webhooks]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            request = review.pop("request")
            spec = json.loads(bytes.fromhex(urlsplit(self.path).path[1:]))
            review["response"] = {
                "uid": request["uid"], "allowed": not selects(lab, spec, request),
                "status": {key: spec[key] for key in ("code", "message") if key in spec}}
            body = json.dumps(review).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
            pass

    with https_server(lab, Handler) as (port, certificate):
        yield Webhooks(f"https://127.0.0.1:{port}", certificate)
