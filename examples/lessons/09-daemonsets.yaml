apiVersion: podyard/v1
kind: Scenario
metadata: {name: 09-daemonsets}
spec:
  title: DaemonSets
  description: |
    A **DaemonSet** runs one pod on each node that its selector and tolerations allow. A node that
    it may not use is not counted as desired, so the counters can look perfect while nodes go
    without.

    The monitoring agent reports 2 of 2 ready, and the cluster has four nodes. Get it onto all four,
    and leave the control plane's taint in place.
  view: {panel: daemonsets}
  goal:
  - pods: {workload: daemonset/agent, ready: true}
    per: kubernetes.io/hostname
    count: 1
    note: Every node has a ready agent
  - object: node/control-plane
    field: spec.taints[0].effect
    equals: NoSchedule
    note: The control plane is still tainted
  - pods: {workload: daemonset/agent, ready: true}
    count: '>=4'
    note: That makes four
  hints:
  - The DaemonSets panel gives a reason for each node. The two missing nodes have different ones.
  - One lacks a label that the agent selects. The other has a taint that the agent must tolerate.
  solution:
  - kubectl label node node-3 monitored=true
  - run: |
      kubectl patch daemonset agent -p '
      spec:
        template:
          spec:
            tolerations:
            - {key: node-role.kubernetes.io/control-plane, operator: Exists}'
    wait: 20
---
apiVersion: v1
kind: Node
metadata:
  name: control-plane
  labels: {monitored: 'true'}
spec:
  taints:
  - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {monitored: 'true'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {monitored: 'true'}
---
apiVersion: v1
kind: Node
metadata: {name: node-3}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      nodeSelector: {monitored: 'true'}
      containers:
      - name: agent
        image: agent:1
        resources:
          requests: {cpu: 100m, memory: 128Mi}
