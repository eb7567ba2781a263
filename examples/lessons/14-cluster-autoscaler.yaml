apiVersion: podyard/v1
kind: Scenario
metadata: {name: 14-cluster-autoscaler}
spec:
  title: Why no node comes
  description: |
    The **Cluster Autoscaler** adds a node for a Pending pod if a new node of some group would take
    it, and that group may still grow. A node takes a minute to boot.

    `shop` and `trainer` both have pods that wait, and no node comes. Select each to see what every
    group says. Get all their pods running, and leave the GPU nodes their taint.
  initialWait: 15
  goal:
  - pods: {workload: deployment/shop, ready: true}
    count: '>=5'
    note: Five shop pods are ready
  - pods: {workload: deployment/trainer, ready: true}
    count: '>=1'
    note: The trainer is ready
  - object: nodegroup/gpu
    field: spec.template.spec.taints[0].key
    equals: gpu
    note: GPU nodes keep their taint
  hints:
  - The group `workers` is at its maximum. Select it and edit that.
  - The trainer does not tolerate the taint `gpu`, so a new GPU node would not take it.
  solution:
  - kubectl patch nodegroup workers --type=merge -p '{"spec":{"max":3}}'
  - run: |
      kubectl patch deployment trainer -p '
      spec:
        template:
          spec:
            tolerations: [{key: gpu, operator: Exists}]'
    note: Each scan grows one group.
    wait: 100
---
apiVersion: podyard/v1
kind: NodeGroup
metadata: {name: workers}
spec:
  min: 1
  max: 1
  template:
    metadata:
      labels: {pool: workers}
    status:
      allocatable: {cpu: 4, memory: 8Gi}
---
apiVersion: podyard/v1
kind: NodeGroup
metadata: {name: gpu}
spec:
  min: 0
  max: 2
  template:
    metadata:
      labels: {pool: gpu}
    spec:
      taints: [{key: gpu, effect: NoSchedule}]
    status:
      allocatable: {cpu: 4, memory: 8Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: 5
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
      - name: shop
        image: shop:1
        resources:
          requests: {cpu: 1, memory: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: trainer}
spec:
  replicas: 1
  selector:
    matchLabels: {app: trainer}
  template:
    metadata:
      labels: {app: trainer}
    spec:
      nodeSelector: {pool: gpu}
      containers:
      - name: trainer
        image: trainer:1
        resources:
          requests: {cpu: 2, memory: 4Gi}
