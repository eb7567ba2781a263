apiVersion: podyard/v1
kind: Scenario
metadata: {name: statefulset-broken-update-is-undone}
spec:
  title: Undoing a broken update does not free an ordered StatefulSet
  wait: 30
  steps:
  - kubectl patch statefulset/ordered -p '{"spec":{"template":{"metadata":{"annotations":{"podyard/ready-after":"never"}},"spec":{"containers":[{"name":"main","image":"app:2"}]}}}}'
  - kubectl patch statefulset/parallel -p '{"spec":{"template":{"metadata":{"annotations":{"podyard/ready-after":"never"}},"spec":{"containers":[{"name":"main","image":"app:2"}]}}}}'
  - kubectl rollout undo statefulset/ordered statefulset/parallel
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
kind: StatefulSet
metadata: {name: ordered}
spec:
  replicas: 3
  serviceName: ordered
  selector:
    matchLabels: {app: ordered}
  template:
    metadata:
      labels: {app: ordered}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: parallel}
spec:
  replicas: 3
  serviceName: parallel
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: parallel}
  template:
    metadata:
      labels: {app: parallel}
    spec:
      containers:
      - {name: main, image: 'app:1'}
