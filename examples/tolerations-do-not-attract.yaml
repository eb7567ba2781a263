apiVersion: podyard/v1
kind: Scenario
metadata: {name: tolerations-do-not-attract}
spec:
  title: A toleration does not keep pods on their own nodes
  description: |
    A node is set aside for the data team with a taint, and the team's pods tolerate it. Most of
    them run somewhere else.

    A taint keeps other pods out. A toleration only lifts that ban; it asks for nothing. A dedicated
    node takes both a taint and a selector.
  view: {panel: decisions}
  steps:
  - kubectl get pods -o wide
  expect:
  - {pods: {workload: deployment/web, node: data-1}, count: 0}
  variants:
  - name: toleration-only
    expect:
    - {pods: {workload: deployment/etl, ready: true, node: data-1}, count: 1}
  - name: with-selector
    objects:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: etl}
      spec:
        replicas: 3
        selector:
          matchLabels: {app: etl}
        template:
          metadata:
            labels: {app: etl}
          spec:
            nodeSelector: {team: data}
            tolerations:
            - {key: team, value: data, effect: NoSchedule}
            containers:
            - name: etl
              image: etl:1
              resources:
                requests: {cpu: 500m, memory: 512Mi}
    expect:
    - {pods: {workload: deployment/etl, ready: true, node: data-1}, count: 3}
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
metadata:
  name: data-1
  labels: {team: data}
spec:
  taints:
  - {key: team, value: data, effect: NoSchedule}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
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
          requests: {cpu: 500m, memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: etl}
spec:
  replicas: 3
  selector:
    matchLabels: {app: etl}
  template:
    metadata:
      labels: {app: etl}
    spec:
      tolerations:
      - {key: team, value: data, effect: NoSchedule}
      containers:
      - name: etl
        image: etl:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
