"""Follows how many pods of each app are ready, through every write that the API server sees."""

from __future__ import annotations

import json
import threading
from collections import Counter
from contextlib import suppress

import requests

from lab import Lab
from objects import Object


def ready_app(pod: Object) -> str | None:
    conditions = pod["status"].get("conditions", [])
    is_ready = any(c["type"] == "Ready" and c["status"] == "True" for c in conditions)
    if not is_ready or "deletionTimestamp" in pod["metadata"]:
        return None
    return str(pod["metadata"]["labels"]["app"])


class Readiness:
    """It watches until the API server ends."""

    def __init__(self, lab: Lab) -> None:
        listed = lab.call("GET", lab.url("Pod"))
        self.apps = {pod["metadata"]["uid"]: ready_app(pod) for pod in listed["items"]}
        self.before = self.counts()
        self.lowest = self.counts()
        query = f"?watch=1&resourceVersion={listed['metadata']['resourceVersion']}"
        self.events = lab.session().get(lab.url("Pod") + query, stream=True)
        self.watcher = threading.Thread(target=self.watch, daemon=True)
        self.watcher.start()

    def counts(self) -> Counter[str]:
        return Counter(app for app in self.apps.values() if app)

    def watch(self) -> None:
        with suppress(requests.RequestException):
            for event in map(json.loads, self.events.iter_lines(chunk_size=None)):
                pod = event["object"]
                self.apps[pod["metadata"]["uid"]] = None if event["type"] == "DELETED" else ready_app(pod)
                self.lowest &= self.counts()

    def facts(self) -> Object:
        """Of the apps that lost a ready pod since this was made."""
        if not self.watcher.is_alive():
            raise RuntimeError("the watch of pods ended early")
        after = self.counts()
        return {"dips": {app: {"before": before, "lowest": self.lowest[app], "after": after[app]}
                         for app, before in sorted(self.before.items()) if self.lowest[app] < before}}
