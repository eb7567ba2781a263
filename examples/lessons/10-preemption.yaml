apiVersion: podyard/v1
kind: Scenario
metadata: {name: 10-preemption}
spec:
  title: Priority and preemption
  description: |
    When a pod fits nowhere, the scheduler may **preempt**: evict pods of lower priority to make
    room. Pods of equal priority never displace one another.

    `batch` soaks up every spare CPU, which is as it should be. Now `checkout` cannot start. Have
    the scheduler make room for it, so that this also works at night with nobody watching.
  view: {panel: decisions}
  goal:
  - pods: {workload: deployment/checkout, ready: true}
    count: '>=2'
    note: Two checkout pods are ready
  - evictions: {by: preemption, workload: deployment/batch}
    note: The scheduler preempted batch pods
  - pods: {workload: deployment/batch, ready: true}
    count: '>=1'
    note: Batch work goes on in the room that is left
  hints:
  - Both workloads have priority 0. `kubectl create priorityclass` makes a higher one.
  - Name the class in checkout's `priorityClassName`.
  solution:
  - kubectl create priorityclass important --value=1000
  - run: |
      kubectl patch deployment checkout -p '
      spec:
        template:
          spec:
            priorityClassName: important'
    note: The displaced batch pods are made again, and wait.
    wait: 30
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
metadata: {name: batch}
spec:
  replicas: 8
  selector:
    matchLabels: {app: batch}
  template:
    metadata:
      labels: {app: batch}
    spec:
      containers:
      - name: batch
        image: batch:1
        resources:
          requests: {cpu: 1, memory: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: checkout}
spec:
  replicas: 2
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
    spec:
      containers:
      - name: checkout
        image: checkout:1
        resources:
          requests: {cpu: 1, memory: 1Gi}
