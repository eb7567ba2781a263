apiVersion: podyard/v1
kind: Scenario
metadata: {name: image-volume}
spec:
  title: A volume that is an image
  wait: 15
  steps:
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: model
        labels: {app: model}
      spec:
        containers:
        - {name: main, image: 'app:1'}
        volumes:
        - name: weights
          image: {reference: 'model:3'}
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
