apiVersion: podyard/v1
kind: Scenario
metadata:
  name: job-suspend
spec:
  title: Suspending a Job stops its pods without counting failures
  wait: 30
  steps:
  - kubectl patch job first -p '{"spec":{"suspend":true}}'
  - kubectl patch job second -p '{"spec":{"suspend":false}}'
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
apiVersion: batch/v1
kind: Job
metadata: {name: first}
spec:
  parallelism: 2
  template:
    metadata:
      labels: {app: first}
    spec:
      containers:
      - {name: main, image: 'app:1'}
      restartPolicy: Never
---
apiVersion: batch/v1
kind: Job
metadata: {name: second}
spec:
  parallelism: 3
  completions: 2
  suspend: true
  template:
    metadata:
      labels: {app: second}
    spec:
      containers:
      - {name: main, image: 'app:1'}
      restartPolicy: Never
