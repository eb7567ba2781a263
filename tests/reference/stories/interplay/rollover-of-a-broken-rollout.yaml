apiVersion: podyard/v1
kind: Scenario
metadata: {name: rollover-of-a-broken-rollout}
spec:
  title: A second change in mid-rollout clears the broken pods first
  wait: 30
  steps:
  - kubectl patch deployment/web -p '{"spec":{"template":{"metadata":{"annotations":{"podyard/ready-after":"never"}},"spec":{"containers":[{"name":"main","image":"app:2"}]}}}}'
  - kubectl patch deployment/fixed -p '{"spec":{"template":{"metadata":{"annotations":{"podyard/ready-after":"never"}},"spec":{"containers":[{"name":"main","image":"app:2"}]}}}}'
  - kubectl patch deployment/recreated -p '{"spec":{"template":{"metadata":{"annotations":{"podyard/ready-after":"never"}},"spec":{"containers":[{"name":"main","image":"app:2"}]}}}}'
  - kubectl set image deployment/web main=app:3
  - kubectl patch deployment/fixed -p '{"spec":{"template":{"metadata":{"annotations":null},"spec":{"containers":[{"name":"main","image":"app:3"}]}}}}'
  - kubectl patch deployment/recreated -p '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'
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
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 6
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: fixed}
spec:
  replicas: 6
  selector:
    matchLabels: {app: fixed}
  template:
    metadata:
      labels: {app: fixed}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: recreated}
spec:
  replicas: 4
  selector:
    matchLabels: {app: recreated}
  template:
    metadata:
      labels: {app: recreated}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: web}
