apiVersion: podyard/v1
kind: Scenario
metadata:
  name: statefulset-scale-down
spec:
  title: Scaling down takes the highest ordinals
  wait: 30
  steps:
  - kubectl label pod db-0 keep=yes
  - kubectl scale sts db --replicas=2
  - kubectl get pod db-1
  - kubectl get pod db-2
  - kubectl set image sts/db main=app:2
  - kubectl get pod db-0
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
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 4
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
      - {name: main, image: 'app:1'}
