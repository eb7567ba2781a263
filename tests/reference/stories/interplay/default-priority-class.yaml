apiVersion: podyard/v1
kind: Scenario
metadata: {name: default-priority-class}
spec:
  title: A new default class outranks the pods from before it, and a class that never preempts waits
  wait: 30
  steps:
  - kubectl create priorityclass usual --value=100 --global-default
  - kubectl create priorityclass second --value=5 --global-default
  - kubectl scale deployment/polite --replicas=1
  - kubectl scale deployment/new --replicas=1
  - sleep 3
  - kubectl delete priorityclass polite
  - kubectl scale deployment/polite --replicas=2
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1}
status:
  capacity: {cpu: '2', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '2', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: polite}
value: 1000
preemptionPolicy: Never
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: old}
spec:
  replicas: 1
  selector:
    matchLabels: {app: old}
  template:
    metadata:
      labels: {app: old}
    spec:
      containers:
      - name: main
        image: app:1
        resources:
          requests: {cpu: 1500m}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: polite}
spec:
  replicas: 0
  selector:
    matchLabels: {app: polite}
  template:
    metadata:
      labels: {app: polite}
    spec:
      priorityClassName: polite
      containers:
      - name: main
        image: app:1
        resources:
          requests: {cpu: '1'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: new}
spec:
  replicas: 0
  selector:
    matchLabels: {app: new}
  template:
    metadata:
      labels: {app: new}
    spec:
      containers:
      - name: main
        image: app:1
        resources:
          requests: {cpu: '1'}
