apiVersion: podyard/v1
kind: Scenario
metadata:
  name: min-ready-seconds-change
  annotations: {reference/by-chance: 'placement lowered,placement raised,placement db,spread'}
spec:
  title: Lowering minReadySeconds frees a rollout, and raising it holds one
  wait: 30
  steps:
  - kubectl patch deployment/lowered statefulset/db -p '{"spec":{"minReadySeconds":0}}'
  - kubectl patch deployment/raised -p '{"spec":{"minReadySeconds":500}}'
  - kubectl taint node node-2 closed:NoSchedule
  - kubectl set image daemonset/surging main=app:2
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: lowered}
spec:
  replicas: 2
  minReadySeconds: 500
  selector:
    matchLabels: {app: lowered}
  template:
    metadata:
      labels: {app: lowered}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: raised}
spec:
  replicas: 2
  selector:
    matchLabels: {app: raised}
  template:
    metadata:
      labels: {app: raised}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 3
  serviceName: db
  minReadySeconds: 500
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: surging}
spec:
  updateStrategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app: surging}
  template:
    metadata:
      labels: {app: surging}
    spec:
      containers:
      - {name: main, image: 'app:1'}
