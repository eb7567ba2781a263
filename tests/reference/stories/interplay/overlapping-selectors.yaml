apiVersion: podyard/v1
kind: Scenario
metadata:
  name: overlapping-selectors
  annotations: {reference/by-chance: 'placement web,spread web,placement db'}
spec:
  title: Controllers with overlapping selectors keep their own pods, and take each other's orphans
  wait: 30
  steps:
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: ReplicaSet
      metadata: {name: wide}
      spec:
        replicas: 2
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - {name: main, image: 'app:2'}
  - kubectl delete replicaset/narrow --cascade=orphan
  - kubectl delete daemonset/agent --cascade=orphan
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: agent}
      spec:
        updateStrategy: {type: OnDelete}
        selector:
          matchLabels: {app: agent}
        template:
          metadata:
            labels: {app: agent}
          spec:
            containers:
            - {name: main, image: 'app:2'}
  - kubectl delete statefulset/db --cascade=orphan
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        replicas: 1
        serviceName: db
        selector:
          matchLabels: {app: db}
        template:
          metadata:
            labels: {app: db}
          spec:
            containers:
            - {name: main, image: 'app:1'}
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
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: narrow}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web, tier: x}
  template:
    metadata:
      labels: {app: web, tier: x}
    spec:
      containers:
      - {name: main, image: 'app:2'}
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
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 2
  serviceName: db
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers:
      - {name: main, image: 'app:1'}
