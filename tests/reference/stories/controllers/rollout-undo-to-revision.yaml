apiVersion: podyard/v1
kind: Scenario
metadata:
  name: rollout-undo-to-revision
spec:
  title: Undo goes back to a chosen revision, if it is still kept
  wait: 30
  steps:
  - kubectl set image deployment/web main=app:2
  - kubectl set image deployment/web main=app:3
  - kubectl set image deployment/web main=app:4
  - kubectl rollout undo deployment/web --to-revision=1
  - kubectl rollout undo deployment/web --to-revision=2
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
  revisionHistoryLimit: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - {name: main, image: 'app:1'}
