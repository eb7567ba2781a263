apiVersion: podyard/v1
kind: Scenario
metadata: {name: 07-rollouts}
spec:
  title: A rollout needs room
  description: |
    A rolling update may run `maxSurge` extra pods, and may be `maxUnavailable` pods short. Both are
    25% by default; with three replicas that rounds to one extra and none short.

    The release of `web:2` has stalled. Find out what it waits for and let it finish, with the
    replicas still on separate nodes.
  view: {panel: decisions}
  initialWait: 2
  steps:
  - kubectl set image deployment/web web=web:2
  goal:
  - object: deployment/web
    field: spec.template.spec.containers[0].image
    equals: web:2
    note: The Deployment asks for web:2
  - object: deployment/web
    field: status.updatedReplicas
    count: '>=3'
    note: Three pods have the new version
  - pods: {workload: deployment/web, ready: true}
    distinct: kubernetes.io/hostname
    count: '>=3'
    note: They are ready on three different nodes
  - pods: {workload: deployment/web, phase: Pending}
    count: 0
    note: None is waiting
  hints:
  - Select the pending pod. What keeps it off each node?
  - An old pod has to go before a new one can come. Which field of the strategy allows that?
  solution:
  - run: |
      kubectl patch deployment web -p '
      spec:
        strategy:
          rollingUpdate: {maxUnavailable: 1}'
    note: A fourth node would do as well.
    wait: 40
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
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels: {app: web}
      containers:
      - name: web
        image: web:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
