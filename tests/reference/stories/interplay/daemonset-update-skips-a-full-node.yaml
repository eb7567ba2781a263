apiVersion: podyard/v1
kind: Scenario
metadata:
  name: daemonset-update-skips-a-full-node
  annotations: {reference/by-chance: why}
spec:
  title: A daemon that cannot be scheduled uses up the update's allowance
  wait: 30
  steps:
  - kubectl patch daemonset/agent -p '{"spec":{"template":{"spec":{"containers":[{"name":"main","image":"app:2"}]}}}}'
  - kubectl patch daemonset/narrowed -p '{"spec":{"template":{"spec":{"nodeSelector":{"kubernetes.io/hostname":"node-2"},"containers":[{"name":"main","image":"app:2"}]}}}}'
  - kubectl taint node node-3 closed:NoSchedule
  - kubectl set image daemonset/left main=app:2
  - kubectl annotate daemonset/agent sync=1
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1}
status:
  capacity: {cpu: 500m, memory: 8Gi, pods: '110'}
  allocatable: {cpu: 500m, memory: 8Gi, pods: '110'}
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
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers:
      - name: main
        image: app:1
        resources:
          requests: {cpu: '1'}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: narrowed}
spec:
  selector:
    matchLabels: {app: narrowed}
  template:
    metadata:
      labels: {app: narrowed}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: left}
spec:
  selector:
    matchLabels: {app: left}
  template:
    metadata:
      labels: {app: left}
    spec:
      containers:
      - {name: main, image: 'app:1'}
