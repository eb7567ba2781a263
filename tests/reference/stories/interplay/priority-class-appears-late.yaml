apiVersion: podyard/v1
kind: Scenario
metadata: {name: priority-class-appears-late}
spec:
  title: Pods are refused until their class exists, and then preempt
  wait: 30
  steps:
  - kubectl create priorityclass high --value=1000
  - kubectl scale deployment/api --replicas=2
  - sleep 3
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1}
status:
  capacity: {cpu: '3', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '3', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: filler}
spec:
  replicas: 3
  selector:
    matchLabels: {app: filler}
  template:
    metadata:
      labels: {app: filler}
    spec:
      containers:
      - name: main
        image: app:1
        resources:
          requests: {cpu: '1'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: 1
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      priorityClassName: high
      containers:
      - name: main
        image: app:1
        resources:
          requests: {cpu: '1'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: lost}
spec:
  replicas: 1
  selector:
    matchLabels: {app: lost}
  template:
    metadata:
      labels: {app: lost}
    spec:
      priorityClassName: missing
      containers:
      - {name: main, image: 'app:1'}
