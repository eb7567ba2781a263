apiVersion: podyard/v1
kind: Scenario
metadata: {name: job-counts-evicted-pods}
spec:
  title: A drain uses up the backoff limit of one Job, and counts against another
  wait: 30
  steps:
  - kubectl uncordon node-2
  - kubectl drain node-1
  - sleep 12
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
spec: {unschedulable: true}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: batch/v1
kind: Job
metadata: {name: strict}
spec:
  backoffLimit: 0
  template:
    metadata:
      labels: {app: strict}
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: batch/v1
kind: Job
metadata: {name: patient}
spec:
  parallelism: 1
  backoffLimit: 3
  template:
    metadata:
      labels: {app: patient}
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed}
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 1
  template:
    metadata:
      labels: {app: indexed}
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'app:1'}
