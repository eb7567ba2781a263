apiVersion: podyard/v1
kind: Scenario
metadata: {name: scaled-while-paused}
spec:
  title: A paused, broken rollout is scaled to zero and back
  wait: 30
  steps:
  - kubectl patch deployment/web -p '{"spec":{"template":{"metadata":{"annotations":{"podyard/ready-after":"never"}},"spec":{"containers":[{"name":"main","image":"app:2"}]}}}}'
  - kubectl patch deployment/api -p '{"spec":{"template":{"metadata":{"annotations":{"podyard/ready-after":"never"}},"spec":{"containers":[{"name":"main","image":"app:2"}]}}}}'
  - kubectl rollout pause deployment/web deployment/api
  - kubectl scale deployment/web --replicas=0
  - kubectl scale deployment/web --replicas=3
  - kubectl scale deployment/api --replicas=9
  - kubectl rollout undo deployment/api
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
  replicas: 4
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
metadata: {name: api}
spec:
  replicas: 4
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: born-paused}
spec:
  replicas: 2
  paused: true
  selector:
    matchLabels: {app: born-paused}
  template:
    metadata:
      labels: {app: born-paused}
    spec:
      containers:
      - {name: main, image: 'app:1'}
