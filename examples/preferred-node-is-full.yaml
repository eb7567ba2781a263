apiVersion: podyard/v1
kind: Scenario
metadata: {name: preferred-node-is-full}
spec:
  title: The descheduler chases a preference that cannot be met
  description: |
    The pod prefers a node with `disk=ssd`. That node is full, so the pod runs on another.

    `RemovePodsViolatingNodeAffinity` can act on preferences too. It checks that a better node
    exists, and that the pod fits some node, but not that it fits the better one. So it evicts the
    pod in every round, and the scheduler puts it back where it was.
  deschedulerInterval: 10
  initialWait: 35
  view: {panel: descheduler}
  steps:
  - run: kubectl get pods -o wide
    wait: 1
    expect:
    - {finding: eviction-loop, subject: default/web}
  - run: kubectl scale deployment db --replicas=0
    note: With room on the preferred node, the next eviction is the last.
    wait: 30
  expect:
  - {pods: {workload: deployment/web, ready: true, node: node-1}, count: 1}
  - {finding: any, count: 0}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {disk: ssd}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {disk: hdd}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db}
spec:
  replicas: 1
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
          requests: {cpu: 3500m, memory: 4Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference:
              matchExpressions:
              - {key: disk, operator: In, values: [ssd]}
      containers:
      - name: web
        image: web:1
        resources:
          requests: {cpu: 1, memory: 1Gi}
---
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
- name: default
  pluginConfig:
  - name: RemovePodsViolatingNodeAffinity
    args:
      nodeAffinityType: [preferredDuringSchedulingIgnoredDuringExecution]
  plugins:
    deschedule:
      enabled: [RemovePodsViolatingNodeAffinity]
