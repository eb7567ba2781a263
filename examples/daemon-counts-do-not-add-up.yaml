apiVersion: podyard/v1
kind: Scenario
metadata: {name: daemon-counts-do-not-add-up}
spec:
  title: A DaemonSet runs more pods than it desires
  description: |
    Two nodes get a `NoSchedule` taint. The DaemonSet now says that it desires two pods and has two,
    while four are running.

    `NoSchedule` keeps new pods away and leaves running ones alone. The controller no longer counts
    those nodes as desired, and lists their pods as misscheduled. They get no updates, and one that
    is deleted does not come back.
  view: {panel: daemonsets}
  steps:
  - run: kubectl taint node node-3 node-4 team=data:NoSchedule
    expect:
    - {object: daemonset/proxy, field: status.desiredNumberScheduled, equals: 2}
    - {object: daemonset/proxy, field: status.numberMisscheduled, equals: 2}
    - {pods: {workload: daemonset/proxy, ready: true}, count: 4}
    - {finding: daemonset-gap}
  - kubectl get daemonset proxy
  - run: kubectl delete pods --field-selector spec.nodeName=node-4
    note: The node has lost its proxy, and the counters look better for it.
  expect:
  - {pods: {node: node-4}, count: 0}
  - {object: daemonset/proxy, field: status.numberMisscheduled, equals: 1}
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
apiVersion: v1
kind: Node
metadata: {name: node-4}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: proxy}
spec:
  selector:
    matchLabels: {app: proxy}
  template:
    metadata:
      labels: {app: proxy}
    spec:
      containers:
      - name: proxy
        image: proxy:1
        resources:
          requests: {cpu: 100m, memory: 128Mi}
