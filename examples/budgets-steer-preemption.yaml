apiVersion: podyard/v1
kind: Scenario
metadata: {name: budgets-steer-preemption}
spec:
  title: Preemption takes the more important pod
  description: |
    An urgent pod needs a whole node. One node runs `batch`, of low priority, and the other `web`,
    of middle priority. Preemption evicts `web`.

    `batch` has a disruption budget with nothing to spare. When the scheduler chooses among nodes,
    it first counts the budgets that it would break, and only then looks at the victims' priority. A
    budget is no guarantee, though: the new `web` pod has only one way to get a node, and preempts
    `batch` after all. The budget has cost an extra eviction and saved nothing.
  view: {panel: decisions}
  steps:
  - run: kubectl scale deployment urgent --replicas=1
    wait: 10
  expect:
  - {pods: {workload: deployment/urgent, ready: true}, count: 1}
  variants:
  - name: with-budget
    expect:
    - {evictions: {by: preemption, workload: deployment/web}, count: 1}
    - {evictions: {by: preemption}, count: 2}
  - name: loose-budget
    description: The budget allows a disruption, so priority decides.
    objects:
    - apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: batch}
      spec:
        minAvailable: 0
        selector:
          matchLabels: {app: batch}
    expect:
    - {evictions: {by: preemption}, count: 1}
    - {pods: {workload: deployment/web, ready: true}, count: 1}
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
---
apiVersion: v1
kind: Node
metadata: {name: node-2}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: low}
value: 10
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: middle}
value: 100
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: batch}
spec:
  replicas: 1
  selector:
    matchLabels: {app: batch}
  template:
    metadata:
      labels: {app: batch}
    spec:
      priorityClassName: low
      containers:
      - name: batch
        image: batch:1
        resources:
          requests: {cpu: 3, memory: 2Gi}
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
      priorityClassName: middle
      containers:
      - name: web
        image: web:1
        resources:
          requests: {cpu: 3, memory: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: urgent}
spec:
  replicas: 0
  selector:
    matchLabels: {app: urgent}
  template:
    metadata:
      labels: {app: urgent}
    spec:
      priorityClassName: high
      containers:
      - name: urgent
        image: urgent:1
        resources:
          requests: {cpu: 3, memory: 2Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: batch}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: batch}
