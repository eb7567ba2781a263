apiVersion: podyard/v1
kind: Scenario
metadata: {name: 04-drain}
spec:
  title: Cordon and drain
  description: |
    A **cordon** keeps new pods off a node and leaves the running ones. A **drain** cordons the node
    and then evicts its pods. Nothing is moved: each pod is deleted, and its owner makes a new one.

    `node-2` is due for a kernel update. Close it, and clear it of everything but the log agent,
    which belongs on every node.
  view: {panel: terminal}
  goal:
  - object: node/node-2
    field: spec.unschedulable
    equals: true
    note: node-2 is cordoned
  - pods: {node: node-2, selector: app!=logs}
    count: 0
    note: Only the log agent is left on it
  - pods: {workload: daemonset/logs, node: node-2, ready: true}
    note: The log agent still runs there
  - pods: {workload: deployment/web, ready: true}
    count: '>=6'
    note: Six web pods are ready
  hints:
  - Try `kubectl drain node-2` in the terminal, and read why it refuses.
  - A drain wants your word that it may leave DaemonSet pods and delete `emptyDir` data.
  solution:
  - kubectl drain node-2 --ignore-daemonsets --delete-emptydir-data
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
kind: Node
metadata: {name: node-3}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs}
spec:
  selector:
    matchLabels: {app: logs}
  template:
    metadata:
      labels: {app: logs}
    spec:
      containers:
      - name: logs
        image: logs:1
        resources:
          requests: {cpu: 100m, memory: 128Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 6
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      volumes:
      - {name: cache, emptyDir: {}}
      containers:
      - name: web
        image: web:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
