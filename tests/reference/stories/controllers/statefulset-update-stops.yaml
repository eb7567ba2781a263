apiVersion: podyard/v1
kind: Scenario
metadata:
  name: statefulset-update-stops
spec:
  title: An update stops at the first pod that is not ready, and undo does not free it
  wait: 30
  steps:
  - kubectl patch sts db -p '{"spec":{"template":{"metadata":{"annotations":{"podyard/ready-after":"never"}},"spec":{"containers":[{"name":"main","image":"app:2"}]}}}}'
  - kubectl rollout undo sts/db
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
  replicas: 3
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
      - {name: main, image: 'app:1'}
