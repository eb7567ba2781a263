apiVersion: podyard/v1
kind: Scenario
metadata: {name: single-replica-blocks-drain}
spec:
  title: One replica and a budget block a drain for ever
  description: |
    A disruption budget says that one pod must stay available, and there is only one. The eviction
    API refuses it every time, so the drain never ends. A cluster upgrade stops at this node.

    A drain evicts first and leaves the replacement to the owner; it never starts the new pod ahead
    of time. A budget needs a spare replica to spend.
  steps:
  - kubectl uncordon node-2
  - run: kubectl get pdb
    note: ALLOWED DISRUPTIONS is 0.
  - kubectl drain node-1 --timeout=20s
  variants:
  - name: blocked
    expect:
    - {exitCode: 1}
    - {pods: {workload: deployment/web, ready: true, node: node-1}, count: 1}
    - {finding: blocked-drain}
  - name: two-replicas
    description: A second replica gives the budget something to spend.
    steps:
    - kubectl uncordon node-2
    - kubectl scale deployment web --replicas=2
    - kubectl get pdb
    - kubectl drain node-1 --timeout=20s
    expect:
    - {exitCode: 0}
    - {pods: {workload: deployment/web, ready: true, node: node-2}, count: 2}
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
---
apiVersion: v1
kind: Node
metadata: {name: node-2}
spec:
  unschedulable: true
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
      containers:
      - name: web
        image: web:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: web}
