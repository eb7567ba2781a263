apiVersion: podyard/v1
kind: Scenario
metadata: {name: zone-returns-empty}
spec:
  title: A zone comes back and stays empty
  description: |
    Six replicas spread over three zones. One zone is drained, and its pods move to the other two.
    When it returns, nothing moves back: a spread constraint is checked only when a pod is placed.

    The descheduler can restore the balance. This constraint is `ScheduleAnyway`, which its strategy
    ignores unless `constraints` lists it.
  deschedulerInterval: 30
  view: {groupBy: topology.kubernetes.io/zone, panel: descheduler}
  steps:
  - kubectl drain node-3
  - run: kubectl uncordon node-3
    wait: 30
  expect:
  - {pods: {workload: deployment/web, ready: true}, count: 6}
  variants:
  - name: stays-uneven
    description: The strategy has its default args.
    expect:
    - {pods: {node: node-3}, count: 0}
  - name: rebalanced
    description: The strategy takes in soft constraints too.
    objects:
    - apiVersion: descheduler/v1alpha2
      kind: DeschedulerPolicy
      profiles:
      - name: default
        pluginConfig:
        - name: RemovePodsViolatingTopologySpreadConstraint
          args:
            constraints: [DoNotSchedule, ScheduleAnyway]
        plugins:
          balance:
            enabled: [RemovePodsViolatingTopologySpreadConstraint]
    expect:
    - {pods: {ready: true}, per: topology.kubernetes.io/zone, count: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {topology.kubernetes.io/zone: east}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {topology.kubernetes.io/zone: north}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {topology.kubernetes.io/zone: west}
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
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app: web}
      containers:
      - name: web
        image: web:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
---
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
- name: default
  pluginConfig:
  - name: RemovePodsViolatingTopologySpreadConstraint
  plugins:
    balance:
      enabled: [RemovePodsViolatingTopologySpreadConstraint]
