apiVersion: podyard/v1
kind: Scenario
metadata:
  name: rollout-resumed
spec:
  title: Changes made during a pause roll out on resume
  wait: 30
  steps:
  - kubectl rollout pause deployment/web
  - kubectl set image deployment/web main=app:2
  - kubectl rollout resume deployment/web
  - kubectl rollout status deployment/web --timeout=30s
  - kubectl rollout resume deployment/web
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
  replicas: 3
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - {name: main, image: 'app:1'}
