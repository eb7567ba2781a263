apiVersion: podyard/v1
kind: Scenario
metadata:
  name: daemonset-percent-unavailable
  annotations: {reference/by-chance: placement surging}
spec:
  title: A broken DaemonSet update takes its percentage, rounded up
  wait: 30
  steps:
  - kubectl patch daemonset/agent -p '{"spec":{"template":{"metadata":{"annotations":{"podyard/ready-after":"never"}},"spec":{"containers":[{"name":"main","image":"app:2"}]}}}}'
  - kubectl patch daemonset/surging -p '{"spec":{"template":{"metadata":{"annotations":{"podyard/ready-after":"never"}},"spec":{"containers":[{"name":"main","image":"app:2"}]}}}}'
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
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-4
  labels: {kubernetes.io/hostname: node-4}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-5
  labels: {kubernetes.io/hostname: node-5}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  updateStrategy:
    rollingUpdate: {maxUnavailable: 30%}
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: surging}
spec:
  updateStrategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 30%}
  selector:
    matchLabels: {app: surging}
  template:
    metadata:
      labels: {app: surging}
    spec:
      containers:
      - {name: main, image: 'app:1'}
