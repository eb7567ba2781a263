apiVersion: podyard/v1
kind: Scenario
metadata: {name: host-port-rollouts}
spec:
  title: Host ports stop a surge, but not Recreate or a rollout that frees a pod first
  wait: 30
  steps:
  - kubectl set image deployment --all main=app:2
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
metadata: {name: surge}
spec:
  replicas: 2
  selector:
    matchLabels: {app: surge}
  template:
    metadata:
      labels: {app: surge}
    spec:
      containers:
      - name: main
        image: app:1
        ports:
        - {containerPort: 80, hostPort: 80}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: recreate}
spec:
  replicas: 2
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: recreate}
  template:
    metadata:
      labels: {app: recreate}
    spec:
      containers:
      - name: main
        image: app:1
        ports:
        - {containerPort: 81, hostPort: 81}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: frees}
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 1, maxUnavailable: 1}
  selector:
    matchLabels: {app: frees}
  template:
    metadata:
      labels: {app: frees}
    spec:
      containers:
      - name: main
        image: app:1
        ports:
        - {containerPort: 82, hostPort: 82}
