apiVersion: podyard/v1
kind: Scenario
metadata:
  name: drain-with-two-budgets
  # A change to a pod refreshes one of its budgets, and the controller picks that one at random.
  annotations:
    reference/by-chance: status PodDisruptionBudget
spec:
  title: A pod under two budgets cannot be evicted at all
  wait: 30
  steps:
  - kubectl drain node-1 --timeout=7s
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1}
spec: {}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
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
      - {name: main, image: 'app:1'}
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
      - {name: main, image: 'app:1'}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  selector:
    matchLabels: {app: web}
  minAvailable: 0
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: second}
spec:
  selector:
    matchLabels: {app: web}
  maxUnavailable: 2
