apiVersion: podyard/v1
kind: Scenario
metadata: {name: statefulset-ordinals-move}
spec:
  title: StatefulSets with a start ordinal, a partition, OnDelete and an unready member
  wait: 30
  steps:
  - kubectl set image statefulset --all main=app:2
  - kubectl delete pod manual-0 canary-0
  - kubectl patch statefulset/moved -p '{"spec":{"ordinals":{"start":6}}}'
  - kubectl scale statefulset/canary --replicas=4
  - kubectl scale statefulset/unready --replicas=1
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
kind: StatefulSet
metadata: {name: moved}
spec:
  replicas: 3
  serviceName: moved
  ordinals: {start: 5}
  updateStrategy:
    rollingUpdate: {partition: 1}
  selector:
    matchLabels: {app: moved}
  template:
    metadata:
      labels: {app: moved}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: manual}
spec:
  replicas: 2
  serviceName: manual
  updateStrategy: {type: OnDelete}
  selector:
    matchLabels: {app: manual}
  template:
    metadata:
      labels: {app: manual}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: canary}
spec:
  replicas: 2
  serviceName: canary
  updateStrategy:
    rollingUpdate: {partition: 3}
  selector:
    matchLabels: {app: canary}
  template:
    metadata:
      labels: {app: canary}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: unready}
spec:
  replicas: 3
  serviceName: unready
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: unready}
  template:
    metadata:
      labels: {app: unready}
      annotations: {podyard/ready-after: never}
    spec:
      containers:
      - {name: main, image: 'app:1'}
