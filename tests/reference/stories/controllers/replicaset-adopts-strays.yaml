apiVersion: podyard/v1
kind: Scenario
metadata:
  name: replicaset-adopts-strays
spec:
  title: A ReplicaSet counts bare pods that match it
  wait: 30
  steps:
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: ReplicaSet
      metadata: {name: web}
      spec:
        replicas: 3
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - {name: main, image: 'app:1'}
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
kind: Pod
metadata:
  name: stray-a
  labels: {app: web}
spec:
  containers:
  - {name: main, image: 'app:0'}
---
apiVersion: v1
kind: Pod
metadata:
  name: stray-b
  labels: {app: web}
spec:
  containers:
  - {name: main, image: 'app:0'}
