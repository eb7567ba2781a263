apiVersion: podyard/v1
kind: Scenario
metadata: {name: unknown-fields}
spec:
  title: kubectl refuses a field that the release does not know, unless told not to
  wait: 15
  steps:
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: strict
        labels: {app: strict}
      spec:
        containers:
        - {name: main, image: 'app:1'}
        resources:
          requests: {cpu: '1'}
  - run: kubectl create -f -
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: made}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: made}
        template:
          metadata:
            labels: {app: made}
          spec:
            containers:
            - {name: main, image: 'app:1'}
            hostnameOverride: other
  - run: kubectl apply -f - --validate=false
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: loose
        labels: {app: loose}
      spec:
        containers:
        - {name: main, image: 'app:1'}
        resources:
          requests: {cpu: '1'}
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - {name: main, image: 'app:1'}
  - run: kubectl apply -f - --validate=false
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - {name: main, image: 'app:1'}
            hostnameOverride: other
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
