apiVersion: podyard/v1
kind: Scenario
metadata:
  name: drain-unhealthy-pods
spec:
  title: Pods that are not ready leave only if their budget always allows it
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
metadata: {name: strict}
spec:
  replicas: 2
  selector:
    matchLabels: {app: strict}
  template:
    metadata:
      labels: {app: strict}
      annotations: {podyard/ready-after: never}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: lenient}
spec:
  replicas: 2
  selector:
    matchLabels: {app: lenient}
  template:
    metadata:
      labels: {app: lenient}
      annotations: {podyard/ready-after: never}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: strict}
spec:
  selector:
    matchLabels: {app: strict}
  minAvailable: 1
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: lenient}
spec:
  selector:
    matchLabels: {app: lenient}
  minAvailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
