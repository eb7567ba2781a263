apiVersion: podyard/v1
kind: Scenario
metadata: {name: 05-anti-affinity}
spec:
  title: Keeping replicas apart
  description: |
    The scheduler first **filters** out the nodes that a pod cannot use, then **scores** the rest. A
    preference adds to a score, and other scores can outweigh it. A requirement filters.

    The `api` pods prefer to be near the cache, and all three ended up on its node. If that node
    fails, the service is gone. Get them onto three different nodes.
  view: {panel: decisions}
  goal:
  - pods: {workload: deployment/api, ready: true}
    distinct: kubernetes.io/hostname
    count: '>=3'
    note: Three different nodes have a ready api pod
  - object: deployment/api
    field: spec.replicas
    equals: 3
    throughout: true
    note: It has three replicas all the while
  hints:
  - Select an api pod and compare the nodes' scores. Which plugin decided?
  - Add a required pod anti-affinity against `app=api`, with the topology key `kubernetes.io/hostname`.
  solution:
  - run: |
      kubectl patch deployment api -p '
      spec:
        template:
          spec:
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: kubernetes.io/hostname
                  labelSelector:
                    matchLabels: {app: api}'
    note: Changing the template starts a rollout, and the new pods obey the rule.
    wait: 15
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
kind: Deployment
metadata: {name: cache}
spec:
  replicas: 1
  selector:
    matchLabels: {app: cache}
  template:
    metadata:
      labels: {app: cache}
    spec:
      containers:
      - name: cache
        image: cache:1
        resources:
          requests: {cpu: 200m, memory: 256Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: 3
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      affinity:
        podAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app: cache}
      containers:
      - name: api
        image: api:1
        resources:
          requests: {cpu: 200m, memory: 256Mi}
