apiVersion: podyard/v1
kind: Scenario
metadata:
  name: rollout-restart-needs-room
spec:
  title: A restart surges, and waits on a full node
  wait: 30
  steps:
  - kubectl rollout restart deployment/web
  - kubectl rollout status deployment/web --timeout=3s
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
      - name: main
        image: app:1
        resources:
          requests: {cpu: 1500m}
