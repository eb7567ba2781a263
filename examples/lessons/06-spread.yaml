apiVersion: podyard/v1
kind: Scenario
metadata: {name: 06-spread}
spec:
  title: Spreading over zones
  description: |
    Anti-affinity allows one pod to a domain. A **topology spread constraint** allows many, and
    bounds the difference between the fullest domain and the emptiest: the skew.

    The `east` zone has the most nodes, and the largest, so it got most of `web`. Give every zone an
    equal share of the nine replicas.
  view: {groupBy: topology.kubernetes.io/zone, panel: decisions}
  goal:
  - pods: {workload: deployment/web, ready: true}
    per: topology.kubernetes.io/zone
    count: 3
    note: Each zone has three ready web pods
  - pods: {workload: deployment/web, ready: true}
    count: 9
    note: There are nine in all
  hints:
  - Add a spread constraint over `topology.kubernetes.io/zone`, with a `maxSkew` of 1 and `DoNotSchedule`.
  - "During a rollout the old pods are counted too. `matchLabelKeys: [pod-template-hash]` counts each revision on its own."
  solution:
  - run: |
      kubectl patch deployment web -p '
      spec:
        template:
          spec:
            topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: topology.kubernetes.io/zone
              whenUnsatisfiable: DoNotSchedule
              matchLabelKeys: [pod-template-hash]
              labelSelector:
                matchLabels: {app: web}'
    wait: 25
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {topology.kubernetes.io/zone: east}
status:
  allocatable: {cpu: 16, memory: 32Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {topology.kubernetes.io/zone: east}
status:
  allocatable: {cpu: 16, memory: 32Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {topology.kubernetes.io/zone: east}
status:
  allocatable: {cpu: 16, memory: 32Gi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-4
  labels: {topology.kubernetes.io/zone: north}
---
apiVersion: v1
kind: Node
metadata:
  name: node-5
  labels: {topology.kubernetes.io/zone: west}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 9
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
          requests: {cpu: 700m, memory: 1400Mi}
