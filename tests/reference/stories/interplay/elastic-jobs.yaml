apiVersion: podyard/v1
kind: Scenario
metadata: {name: elastic-jobs}
spec:
  title: Jobs follow changes of parallelism, and an indexed one of completions too
  wait: 30
  steps:
  - kubectl patch job/indexed -p '{"spec":{"parallelism":2,"completions":2}}'
  - kubectl patch job/plain -p '{"spec":{"parallelism":1}}'
  - kubectl patch job/grown -p '{"spec":{"parallelism":9}}'
  - kubectl patch job/late -p '{"spec":{"activeDeadlineSeconds":1}}'
  - kubectl patch job/plain -p '{"spec":{"completions":2}}'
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
apiVersion: batch/v1
kind: Job
metadata: {name: indexed}
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  template:
    metadata:
      labels: {app: indexed}
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: batch/v1
kind: Job
metadata: {name: plain}
spec:
  parallelism: 3
  completions: 5
  template:
    metadata:
      labels: {app: plain}
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: batch/v1
kind: Job
metadata: {name: grown}
spec:
  parallelism: 1
  completions: 3
  template:
    metadata:
      labels: {app: grown}
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: batch/v1
kind: Job
metadata: {name: late}
spec:
  parallelism: 2
  template:
    metadata:
      labels: {app: late}
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'app:1'}
