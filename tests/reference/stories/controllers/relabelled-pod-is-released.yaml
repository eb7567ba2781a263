apiVersion: podyard/v1
kind: Scenario
metadata:
  name: relabelled-pod-is-released
spec:
  title: A pod that stops matching is let go, and outlives its controller
  wait: 30
  steps:
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: ReplicationController
      metadata: {name: web}
      spec:
        replicas: 2
        selector: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - {name: main, image: 'app:1'}
  - kubectl label pod stray app=debug --overwrite
  - kubectl delete rc web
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
  name: stray
  labels: {app: web}
spec:
  containers:
  - {name: main, image: 'app:0'}
