apiVersion: podyard/v1
kind: Scenario
metadata: {name: 02-selectors}
spec:
  title: Labels and selectors
  description: |
    A `nodeSelector` lists labels that a node must have, with exactly these values. Nodes that lack
    one are ruled out, however empty they are.

    The database needs a fast disk. `node-2` and `node-3` have one, but only one database pod fits
    on a node, and the second is Pending. Get both running on the fast nodes.
  view: {panel: decisions}
  goal:
  - pods: {workload: deployment/db, ready: true, requests: {memory: 1Gi}}
    count: '>=2'
    note: Two db pods are ready, with memory to run on
  - pods: {workload: deployment/db, node: node-1}
    count: 0
    note: None is on node-1, whose disk is slow
  hints:
  - Select the pending pod and read why node-3 was ruled out.
  - "`kubectl get nodes -L disk` shows the label. Values are case-sensitive."
  solution:
  - run: kubectl label node node-3 disk=ssd --overwrite
    note: The scheduler retries a pending pod when a node changes in a way that could help.
    wait: 15
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {disk: hdd}
status:
  allocatable: {cpu: 8, memory: 16Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {disk: ssd}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {disk: SSD}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db}
spec:
  replicas: 2
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      nodeSelector: {disk: ssd}
      containers:
      - name: db
        image: db:1
        resources:
          requests: {cpu: 1, memory: 5Gi}
