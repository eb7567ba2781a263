apiVersion: podyard/v1
kind: Scenario
metadata: {name: one-replica-pins-a-node}
spec:
  title: One small pod keeps a whole node
  description: |
    `admin` is alone on its node, and would fit on the other. But its budget asks for one available
    pod and there is only one, so the autoscaler may never evict it. The node is paid for all the
    same.
  initialWait: 30
  steps:
  - run: kubectl get pdb
    wait: 20m
  variants:
  - name: pinned
    expect:
    - {finding: scale-down-blocked, subject: admin}
  - name: budget-allows-one
    description: The node goes once it has been unneeded for ten minutes.
    steps:
    - run: |
        kubectl patch pdb admin --type=merge -p '
        spec: {minAvailable: null, maxUnavailable: 1}'
      wait: 20m
    expect:
    - {evictions: {by: cluster-autoscaler, workload: deployment/admin}, count: 1}
    - {pods: {workload: deployment/admin, ready: true}, count: 1}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {pool: workers}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {pool: workers}
---
apiVersion: podyard/v1
kind: NodeGroup
metadata: {name: workers}
spec:
  min: 1
  max: 3
  template:
    metadata:
      labels: {pool: workers}
    status:
      allocatable: {cpu: 4, memory: 8Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: 1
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
          requests: {cpu: 2500m, memory: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: admin}
spec:
  replicas: 1
  selector:
    matchLabels: {app: admin}
  template:
    metadata:
      labels: {app: admin}
    spec:
      containers:
      - name: admin
        image: admin:1
        resources:
          requests: {cpu: 250m, memory: 256Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: admin}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: admin}
