apiVersion: podyard/v1
kind: Scenario
metadata: {name: one-domain-cannot-be-skewed}
spec:
  title: A hard zone spread puts every pod in one zone
  description: |
    The pods must spread over zones, with `DoNotSchedule`. All four run in one zone, and nothing
    complains.

    Skew is measured among the zones that have a node which the pod's `nodeSelector` allows. Only
    `east` has one, and a single zone is always even with itself. `minDomains` says how many zones
    there ought to be.
  view: {groupBy: topology.kubernetes.io/zone, panel: decisions}
  steps:
  - kubectl get pods -o wide
  variants:
  - name: one-zone
    expect:
    - {pods: {ready: true}, distinct: topology.kubernetes.io/zone, count: 1}
    - {pods: {workload: deployment/api, ready: true}, count: 4}
  - name: min-domains
    description: With `minDomains` at 2 the pods wait, until a second zone has a node for them.
    objects:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: api}
      spec:
        replicas: 4
        selector:
          matchLabels: {app: api}
        template:
          metadata:
            labels: {app: api}
          spec:
            nodeSelector: {pool: apps}
            topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: topology.kubernetes.io/zone
              whenUnsatisfiable: DoNotSchedule
              minDomains: 2
              labelSelector:
                matchLabels: {app: api}
            containers:
            - name: api
              image: api:1
              resources:
                requests: {cpu: 500m, memory: 512Mi}
    steps:
    - run: kubectl get pods -o wide
      expect:
      - {pods: {phase: Pending, message: topology spread}, count: 3}
    - run: kubectl label node node-3 pool=apps
      wait: 15
    expect:
    - {pods: {ready: true}, per: topology.kubernetes.io/zone, count: 2}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {topology.kubernetes.io/zone: east, pool: apps}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {topology.kubernetes.io/zone: east, pool: apps}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {topology.kubernetes.io/zone: west}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: 4
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      nodeSelector: {pool: apps}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {app: api}
      containers:
      - name: api
        image: api:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
