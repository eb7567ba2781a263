apiVersion: podyard/v1
kind: Scenario
metadata: {name: upgrade-breaks-anti-affinity}
spec:
  title: An upgrade leaves a pod Pending
  description: |
    The `shop` team keeps its `db` pods off the nodes where another team runs one. Its anti-affinity
    says so with a `namespaceSelector`: every namespace whose `team` is `NotIn` `shop`.

    On Kubernetes 1.33 that works, and two of its pods share a node. From 1.34 the scheduler takes
    such a selector to match every namespace, so the team's own pods repel each other. That is
    [a bug of Kubernetes](https://github.com/kubernetes/kubernetes/issues/141526).

    Choose **Compare** to see both releases side by side, or **1.34** and then the pending pod.
  release: "1.33"
  variants:
  - name: "1.33"
    release: "1.33"
    expect: [{pods: {phase: Pending}, count: 0}]
  - name: "1.34"
    release: "1.34"
    expect: [{pods: {phase: Pending}, count: 1}]
  - name: avoided
    release: "1.34"
    description: A second demand, that the label `Exists`, makes the selector work again.
    steps:
    - >-
      kubectl -n shop patch deployment db --type=json -p '[{"op": "add", "path":
      "/spec/template/spec/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution/0/namespaceSelector/matchExpressions/-",
      "value": {"key": "team", "operator": "Exists"}}]'
    expect: [{pods: {phase: Pending}, count: 0}]
---
apiVersion: v1
kind: Namespace
metadata: {name: shop, labels: {team: shop}}
---
apiVersion: v1
kind: Namespace
metadata: {name: billing, labels: {team: billing}}
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
---
apiVersion: v1
kind: Node
metadata: {name: node-2}
---
apiVersion: v1
kind: Pod
metadata: {name: ledger, namespace: billing, labels: {app: db}}
spec:
  nodeName: node-1
  containers:
  - {name: db, image: "postgres:17", resources: {requests: {cpu: "1", memory: 2Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector: {matchLabels: {app: db}}
            namespaceSelector:
              matchExpressions: [{key: team, operator: NotIn, values: [shop]}]
      containers:
      - {name: db, image: "postgres:17", resources: {requests: {cpu: "1", memory: 2Gi}}}
