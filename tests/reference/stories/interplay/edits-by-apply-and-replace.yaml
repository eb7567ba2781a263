apiVersion: podyard/v1
kind: Scenario
metadata: {name: edits-by-apply-and-replace}
spec:
  title: Apply and replace reset a scaled Deployment in different ways, and some fields never change
  wait: 30
  steps:
  - kubectl scale deployment --all --replicas=4
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: applied}
      spec:
        selector:
          matchLabels: {app: applied}
        template:
          metadata:
            labels: {app: applied}
          spec:
            containers:
            - {name: main, image: 'app:2'}
  - run: kubectl replace -f -
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: replaced}
      spec:
        selector:
          matchLabels: {app: replaced}
        template:
          metadata:
            labels: {app: replaced}
          spec:
            containers:
            - {name: main, image: 'app:2'}
  - kubectl patch deployment/applied -p '{"spec":{"selector":{"matchLabels":{"tier":"x"}},"template":{"metadata":{"labels":{"tier":"x"}}}}}'
  - kubectl set image job/batch main=app:2
  - kubectl patch statefulset/db -p '{"spec":{"podManagementPolicy":"Parallel"}}'
  - kubectl patch deployment/applied --type=merge -p '{"spec":{"strategy":{"type":"Recreate"}}}'
  - kubectl set image pod/bare main=app:3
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
apiVersion: apps/v1
kind: Deployment
metadata: {name: applied}
spec:
  replicas: 2
  selector:
    matchLabels: {app: applied}
  template:
    metadata:
      labels: {app: applied}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: replaced}
spec:
  replicas: 2
  selector:
    matchLabels: {app: replaced}
  template:
    metadata:
      labels: {app: replaced}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch}
spec:
  template:
    metadata:
      labels: {app: batch}
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'app:1'}
---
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
kind: Pod
metadata:
  name: bare
  labels: {app: bare}
spec:
  containers:
  - {name: main, image: 'app:1'}
