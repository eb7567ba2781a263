apiVersion: podyard/v1
kind: Scenario
metadata: {name: quota-stalls-rollout}
spec:
  title: A full quota stalls a rollout, with no pod to show for it
  description: |
    The namespace's quota fits three replicas exactly. An update starts, and nothing happens: no new
    pod, and no pending one.

    The rollout needs a fourth pod before it may remove an old one. Admission refuses that pod, so
    the scheduler never hears of it. The only trace is an event on the new ReplicaSet.
  view: {panel: events}
  steps:
  - run: kubectl set image deployment/web web=web:2
    wait: 15
  - kubectl get replicasets
  variants:
  - name: stalled
    expect:
    - {object: deployment/web, field: status.updatedReplicas, equals: 0}
    - {pods: {phase: Pending}, count: 0}
    - {finding: create-refused}
  - name: room-to-surge
    description: The quota leaves room for the surge, and for a pod that is still terminating.
    objects:
    - apiVersion: v1
      kind: ResourceQuota
      metadata: {name: team}
      spec:
        hard: {requests.cpu: 5}
    expect:
    - {object: deployment/web, field: status.updatedReplicas, equals: 3}
    - {finding: any, count: 0}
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
kind: ResourceQuota
metadata: {name: team}
spec:
  hard: {requests.cpu: 3}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: web:1
        resources:
          requests: {cpu: 1, memory: 512Mi}
