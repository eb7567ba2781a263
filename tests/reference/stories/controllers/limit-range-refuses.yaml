apiVersion: podyard/v1
kind: Scenario
metadata:
  name: limit-range-refuses
spec:
  title: A LimitRange refuses pods outside its bounds
  wait: 30
  steps:
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: large}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: large}
        template:
          metadata:
            labels: {app: large}
          spec:
            containers:
            - name: main
              image: app:1
              resources:
                requests: {cpu: '1'}
                limits: {cpu: '3'}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: bursty}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: bursty}
        template:
          metadata:
            labels: {app: bursty}
          spec:
            containers:
            - name: main
              image: app:1
              resources:
                requests: {cpu: 200m}
                limits: {cpu: '1'}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: fine}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: fine}
        template:
          metadata:
            labels: {app: fine}
          spec:
            containers:
            - name: main
              image: app:1
              resources:
                requests: {cpu: 500m}
                limits: {cpu: '1'}
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: tiny
        labels: {app: tiny}
      spec:
        containers:
        - name: main
          image: app:1
          resources:
            requests: {cpu: 50m}
            limits: {cpu: 50m}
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
kind: LimitRange
metadata: {name: bounds}
spec:
  limits:
  - type: Container
    min: {cpu: 100m}
    max: {cpu: '2'}
    maxLimitRequestRatio: {cpu: '4'}
