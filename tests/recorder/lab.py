"""A real Kubernetes control plane on loopback, with nodes that exist only as API objects."""

from __future__ import annotations

import json
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests

Object = dict[str, Any]

# kind -> (API prefix, plural, namespaced), in the order objects must be created.
KINDS: dict[str, tuple[str, str, bool]] = {
    "Namespace": ("api/v1", "namespaces", False),
    "PriorityClass": ("apis/scheduling.k8s.io/v1", "priorityclasses", False),
    "RuntimeClass": ("apis/node.k8s.io/v1", "runtimeclasses", False),
    "StorageClass": ("apis/storage.k8s.io/v1", "storageclasses", False),
    "LimitRange": ("api/v1", "limitranges", True),
    "ResourceQuota": ("api/v1", "resourcequotas", True),
    "ValidatingWebhookConfiguration": (
        "apis/admissionregistration.k8s.io/v1", "validatingwebhookconfigurations", False),
    "Node": ("api/v1", "nodes", False),
    "CSIDriver": ("apis/storage.k8s.io/v1", "csidrivers", False),
    "VolumeAttachment": ("apis/storage.k8s.io/v1", "volumeattachments", False),
    "CSINode": ("apis/storage.k8s.io/v1", "csinodes", False),
    "PersistentVolume": ("api/v1", "persistentvolumes", False),
    "PersistentVolumeClaim": ("api/v1", "persistentvolumeclaims", True),
    "ConfigMap": ("api/v1", "configmaps", True),
    "Service": ("api/v1", "services", True),
    "Pod": ("api/v1", "pods", True),
    "ControllerRevision": ("apis/apps/v1", "controllerrevisions", True),
    "ReplicaSet": ("apis/apps/v1", "replicasets", True),
    "ReplicationController": ("api/v1", "replicationcontrollers", True),
    "Deployment": ("apis/apps/v1", "deployments", True),
    "StatefulSet": ("apis/apps/v1", "statefulsets", True),
    "DaemonSet": ("apis/apps/v1", "daemonsets", True),
    "Job": ("apis/batch/v1", "jobs", True),
    "CronJob": ("apis/batch/v1", "cronjobs", True),
    "PodDisruptionBudget": ("apis/policy/v1", "poddisruptionbudgets", True),
    "HorizontalPodAutoscaler": ("apis/autoscaling/v2", "horizontalpodautoscalers", True),
}
NOT_API_OBJECTS = {"Scenario", "KubeSchedulerConfiguration", "DeschedulerPolicy"}
NAMESPACES = ("default", "team-a", "team-b")
WORKLOAD_CONTROLLERS = (
    "deployment,replicaset,replicationcontroller,daemonset,statefulset,job,cronjob,garbagecollector,"
    "podgc,resourcequota,taint-eviction-controller,"
)
CLEANUP_CONTROLLERS = "cronjob,ttl-after-finished,namespace,pvc-protection,pv-protection,"
STATUS_CONTROLLERS = "disruption,nodelifecycle,persistentvolume-binder"
# Admission plugins whose marks only a live cluster's kubelets and controllers take off again.
NEED_KUBELETS = ("ServiceAccount", "TaintNodesByCondition", "StorageObjectInUseProtection")


def freshly_disrupted(status: Object) -> Object:
    """Dates a DisruptionTarget condition, or the disruption controller would clear it as stale."""
    now = {"lastTransitionTime": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())}
    conditions = [now | c if c["type"] == "DisruptionTarget" else c
                  for c in status.get("conditions", [])]
    return status | {"conditions": conditions} if conditions else status


def program(name: str) -> str:
    """Finds a program in $KUBE_BIN, then on PATH."""
    search = os.pathsep.join([os.environ.get("KUBE_BIN", ""), os.environ["PATH"]])
    found = shutil.which(name, path=search)
    if found is None:
        raise SystemExit(f"{name} is not in $KUBE_BIN or on PATH: see docs/recording.md")
    return found


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_for(what: str, ready: Callable[[], Any], seconds: float = 120) -> Any:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if value := ready():
            return value
        time.sleep(0.05)
    raise TimeoutError(what)


class Lab:
    """etcd and kube-apiserver; the scheduler and the controllers run on request."""

    def __init__(self, folder: Path, port: int, token: str) -> None:
        self.folder = folder
        self.server = f"https://127.0.0.1:{port}"
        self.authority = folder / "certs" / "apiserver.crt"
        self.token = token
        self.http = self.session()
        self.kubeconfig = self.write("kubeconfig", {
            "apiVersion": "v1", "kind": "Config", "current-context": "lab",
            "clusters": [{"name": "lab", "cluster": {
                "server": self.server, "certificate-authority": str(self.authority)}}],
            "users": [{"name": "lab", "user": {"token": token}}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab"}}],
        })

    def session(self) -> requests.Session:
        http = requests.Session()
        http.trust_env = False
        http.verify = str(self.authority)
        http.headers["Authorization"] = f"Bearer {self.token}"
        return http

    def write(self, name: str, content: Object) -> Path:
        path = self.folder / name
        path.write_text(json.dumps(content))
        return path

    @contextmanager
    def running(self, name: str, *flags: str, env: dict[str, str] | None = None) -> Iterator[Path]:
        """Runs a component for the length of the block and yields its log."""
        log = self.folder / f"{name}.log"
        with log.open("w") as sink:
            process = subprocess.Popen([program(name), *flags], stdout=sink, stderr=sink, env=env)
        try:
            yield log
        finally:
            process.kill()
            process.wait()

    def scheduler_config(self, config: Object | None) -> Object:
        return {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            **(config or {}),
            "leaderElection": {"leaderElect": False},
            "clientConnection": {"kubeconfig": str(self.kubeconfig), "qps": 5000, "burst": 5000},
        }

    @contextmanager
    def scheduler(self, config: Object | None, *flags: str) -> Iterator[Path]:
        path = self.write("scheduler.json", self.scheduler_config(config))
        with self.running("kube-scheduler", f"--config={path}", "--secure-port=0", *flags) as log:
            yield log

    @contextmanager
    def controllers(self, names: str, node_grace: str | None = "24h") -> Iterator[Path]:
        """With no `node_grace`, the release's default holds."""
        grace = [f"--node-monitor-grace-period={node_grace}"] if node_grace else []
        with self.running(
            "kube-controller-manager", f"--kubeconfig={self.kubeconfig}", "--secure-port=0",
            "--leader-elect=false", f"--controllers={names}", *grace,
            f"--flex-volume-plugin-dir={self.folder}/flex", "--pvclaimbinder-sync-period=1s",
        ) as log:
            wait_for("controllers", lambda: "Caches are synced" in log.read_text())
            time.sleep(3)
            yield log

    def kubectl(self, args: list[str], stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [program("kubectl"), *args], input=stdin, text=True, capture_output=True, timeout=120,
            check=False, cwd=self.folder, env={
                "KUBECONFIG": str(self.kubeconfig), "HOME": str(self.folder), "TZ": "UTC"})

    def url(self, kind: str, namespace: str | None = None, name: str | None = None) -> str:
        prefix, plural, namespaced = KINDS[kind]
        scope = f"namespaces/{namespace}/" if namespaced and namespace else ""
        return f"{self.server}/{prefix}/{scope}{plural}" + (f"/{name}" if name else "")

    def call(self, method: str, url: str, body: Object | None = None) -> Object:
        media = "merge-patch+json" if method == "PATCH" else "json"
        reply = self.http.request(
            method, url, json=body, headers={"Content-Type": f"application/{media}"})
        if not reply.ok:
            raise RuntimeError(f"{method} {url}: {reply.text}")
        return dict(reply.json())

    def all(self, kind: str) -> list[Object]:
        return [{"kind": kind, **item} for item in self.call("GET", self.url(kind))["items"]]

    def load(self, objects: list[Object]) -> None:
        """Creates the API objects among `objects`, with the status and deletion that a pod declares."""
        if unknown := {o["kind"] for o in objects} - KINDS.keys() - NOT_API_OBJECTS:
            raise ValueError(f"add {sorted(unknown)} to KINDS")
        for kind in KINDS:
            for item in (o for o in objects if o["kind"] == kind):
                meta = item["metadata"]
                namespace = meta.get("namespace", "default")
                if kind == "Namespace" and meta["name"] in NAMESPACES:
                    self.call("PUT", self.url(kind, name=meta["name"]), item)
                    continue
                self.call("POST", self.url(kind, namespace), item)
                if kind == "Pod" and "status" in item:
                    url = self.url(kind, namespace, meta["name"]) + "/status"
                    self.call("PATCH", url, {"status": freshly_disrupted(item["status"])})
                if "deletionTimestamp" in meta:
                    self.call("DELETE", self.url(kind, namespace, meta["name"]))

    def reset(self) -> None:
        """Empties the cluster, owners before what they own."""
        now = {"gracePeriodSeconds": 0, "propagationPolicy": "Background"}
        for kind in reversed(KINDS):
            for item in self.all(kind):
                name, namespace = item["metadata"]["name"], item["metadata"].get("namespace")
                url = self.url(kind, namespace, name)
                if kind == "Namespace":
                    if name in NAMESPACES:
                        self.call("PUT", url, {"metadata": {"name": name}})
                elif name != "kubernetes" and not name.startswith("system-"):
                    self.http.delete(url, json=now)
                    if item["metadata"].get("finalizers"):
                        self.http.patch(url, json={"metadata": {"finalizers": None}},
                                        headers={"Content-Type": "application/merge-patch+json"})
        for namespace in NAMESPACES:
            self.http.delete(f"{self.server}/api/v1/namespaces/{namespace}/events")

    def revision(self) -> str:
        """Changes with every write."""
        return str(self.call("GET", self.url("RuntimeClass"))["metadata"]["resourceVersion"])

    def events(self, namespace: str = "default") -> list[Object]:
        """In the order of their latest writes."""
        events = self.call("GET", f"{self.server}/api/v1/namespaces/{namespace}/events")["items"]
        return sorted(events, key=lambda event: int(event["metadata"]["resourceVersion"]))

    def settle(self, quiet: float, limit: float = 60) -> None:
        """Returns once nothing was written for `quiet` seconds, or after `limit`."""
        started = changed = time.monotonic()
        last = None
        while time.monotonic() - changed < quiet and time.monotonic() - started < limit:
            revision = self.revision()
            if revision != last:
                last, changed = revision, time.monotonic()
            time.sleep(0.25)


@contextmanager
def control_plane(without: Sequence[str] = NEED_KUBELETS, also: Sequence[str] = ()) -> Iterator[Lab]:
    """`without` and `also` change upstream's default admission plugins."""
    memory = "/dev/shm" if os.path.isdir("/dev/shm") else None
    with tempfile.TemporaryDirectory(dir=memory) as name:
        folder, port, token = Path(name), free_port(), secrets.token_hex(16)
        (folder / "tokens").write_text(f'{token},lab,lab,"system:masters"\n')
        key = folder / "accounts.key"
        subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
        store, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        lab = Lab(folder, port, token)

        def is_ready() -> bool:
            try:
                return lab.http.get(f"{lab.server}/readyz").ok
            except OSError:
                return False

        with lab.running(
            "etcd", f"--data-dir={folder}/etcd", f"--listen-client-urls={store}",
            f"--advertise-client-urls={store}", f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}", f"--initial-cluster=default={peer}",
        ), lab.running(
            "kube-apiserver", f"--etcd-servers={store}", f"--cert-dir={folder}/certs",
            "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", f"--secure-port={port}",
            "--endpoint-reconciler-type=none", "--service-cluster-ip-range=127.1.0.0/16",
            f"--token-auth-file={folder}/tokens", "--authorization-mode=RBAC",
            f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}",
            "--service-account-issuer=https://127.0.0.1", "--enable-priority-and-fairness=false",
            f"--enable-admission-plugins={','.join(['PodNodeSelector', *also])}",
            f"--disable-admission-plugins={','.join(without)}", "--allow-privileged",
        ):
            wait_for("kube-apiserver", is_ready)
            for namespace in NAMESPACES[1:]:
                lab.call("POST", lab.url("Namespace"), {"metadata": {"name": namespace}})
            yield lab
