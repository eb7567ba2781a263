apiVersion: podyard/v1
kind: Scenario
metadata: {name: 08-budgets}
spec:
  title: Disruption budgets
  description: |
    A **PodDisruptionBudget** says how many pods of a service must stay available. An eviction that
    would go below that is refused, and a drain keeps retrying.

    `node-1` has to be drained, and the drain hangs. `payments` really does need two pods at all
    times. Clear the node, and leave things so that the next drain works too.
  view: {panel: terminal}
  initialWait: 2
  steps:
  - run: kubectl drain node-1 --timeout=6s
    wait: 1
  goal:
  - pods: {node: node-1}
    count: 0
    note: node-1 is empty
  - object: pdb/payments
    field: status.desiredHealthy
    count: '>=2'
    note: The budget still keeps two pods available
  - object: pdb/payments
    field: status.disruptionsAllowed
    note: The budget allows a disruption
  - pods: {workload: deployment/payments, ready: true}
    count: '>=2'
    throughout: true
    note: Two payments pods are ready at all times
  hints:
  - "`kubectl get pdb` shows how many disruptions are allowed."
  - Two pods must stay and there are two. Give the budget one to spare, then drain again.
  solution:
  - kubectl scale deployment payments --replicas=3
  - kubectl drain node-1
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
---
apiVersion: v1
kind: Node
metadata: {name: node-2}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: payments}
spec:
  replicas: 2
  selector:
    matchLabels: {app: payments}
  template:
    metadata:
      labels: {app: payments}
    spec:
      containers:
      - name: payments
        image: payments:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: payments}
spec:
  minAvailable: 2
  selector:
    matchLabels: {app: payments}
