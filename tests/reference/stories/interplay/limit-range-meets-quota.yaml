apiVersion: podyard/v1
kind: Scenario
metadata: {name: limit-range-meets-quota}
spec:
  title: LimitRange defaults satisfy a quota, clash with a larger request, and spare running pods
  wait: 30
  steps:
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: LimitRange
      metadata: {name: defaults}
      spec:
        limits:
        - type: Container
          default: {cpu: 500m}
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: bare}
      spec:
        replicas: 5
        selector:
          matchLabels: {app: bare}
        template:
          metadata:
            labels: {app: bare}
          spec:
            containers:
            - {name: main, image: 'app:1'}
      ---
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
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ratio, namespace: team-a}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: ratio}
        template:
          metadata:
            labels: {app: ratio}
          spec:
            containers:
            - name: main
              image: app:1
              resources:
                requests: {cpu: 100m}
                limits: {cpu: '1'}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: within, namespace: team-a}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: within}
        template:
          metadata:
            labels: {app: within}
          spec:
            containers:
            - name: main
              image: app:1
              resources:
                limits: {cpu: '1'}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: unlimited, namespace: team-b}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: unlimited}
        template:
          metadata:
            labels: {app: unlimited}
          spec:
            containers:
            - {name: main, image: 'app:1'}
  - kubectl patch quota cpu -p '{"spec":{"hard":{"requests.cpu":"1"}}}'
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
kind: ResourceQuota
metadata: {name: cpu}
spec:
  hard: {requests.cpu: '2'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: early}
spec:
  replicas: 1
  selector:
    matchLabels: {app: early}
  template:
    metadata:
      labels: {app: early}
    spec:
      containers:
      - name: main
        image: app:1
        resources:
          requests: {cpu: 600m}
---
apiVersion: v1
kind: LimitRange
metadata: {name: ratio, namespace: team-a}
spec:
  limits:
  - type: Container
    maxLimitRequestRatio: {cpu: '2'}
---
apiVersion: v1
kind: LimitRange
metadata: {name: pod, namespace: team-b}
spec:
  limits:
  - type: Pod
    max: {cpu: '1'}
