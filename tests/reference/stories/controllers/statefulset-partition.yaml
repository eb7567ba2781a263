apiVersion: podyard/v1
kind: Scenario
metadata:
  name: statefulset-partition
spec:
  title: Only ordinals from the partition up are updated
  wait: 30
  steps:
  - kubectl set image sts/db main=app:2
  - kubectl delete pod db-0
  - kubectl rollout status sts/db --timeout=30s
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
  updateStrategy:
    rollingUpdate: {partition: 2}
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
      - {name: main, image: 'app:1'}
