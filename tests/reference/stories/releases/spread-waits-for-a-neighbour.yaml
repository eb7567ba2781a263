apiVersion: podyard/v1
kind: Scenario
metadata: {name: spread-waits-for-a-neighbour}
spec:
  title: A pod placed elsewhere evens the spread
  wait: 15
  steps:
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: second
        labels: {app: web}
      spec:
        containers:
        - {name: main, image: 'app:1'}
        topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: DoNotSchedule
          labelSelector:
            matchLabels: {app: web}
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: third
        labels: {app: web}
      spec:
        containers:
        - {name: main, image: 'app:1'}
        nodeName: node-2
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
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2}
spec:
  taints:
  - {key: closed, effect: NoSchedule}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Pod
metadata:
  name: first
  labels: {app: web}
spec:
  containers:
  - {name: main, image: 'app:1'}
  nodeName: node-1
