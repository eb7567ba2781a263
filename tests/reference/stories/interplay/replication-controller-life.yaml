apiVersion: podyard/v1
kind: Scenario
metadata: {name: replication-controller-life}
spec:
  title: A ReplicationController ignores a new template until a pod goes
  wait: 30
  steps:
  - kubectl set image rc/web main=app:2
  - kubectl scale rc/web --replicas=3
  - kubectl delete rc/old --cascade=orphan
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: ReplicationController
      metadata: {name: heir}
      spec:
        replicas: 1
        template:
          metadata:
            labels: {app: old}
          spec:
            containers:
            - {name: main, image: 'app:3'}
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
kind: ReplicationController
metadata: {name: web}
spec:
  replicas: 2
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: old}
spec:
  replicas: 2
  template:
    metadata:
      labels: {app: old}
    spec:
      containers:
      - {name: main, image: 'app:1'}
