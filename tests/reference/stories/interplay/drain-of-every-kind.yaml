apiVersion: podyard/v1
kind: Scenario
metadata: {name: drain-of-every-kind}
spec:
  title: A drain moves a StatefulSet within its budget and leaves the DaemonSet
  wait: 30
  steps:
  - kubectl uncordon node-2
  - kubectl drain node-1 --ignore-daemonsets --pod-selector=app!=kept --timeout=40s
  - kubectl delete pod -l app=agent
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
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: db}
spec:
  maxUnavailable: 25%
  selector:
    matchLabels: {app: db}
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
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: kept}
spec:
  replicas: 1
  selector:
    matchLabels: {app: kept}
  template:
    metadata:
      labels: {app: kept}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: batch/v1
kind: Job
metadata: {name: done}
spec:
  template:
    metadata:
      labels: {app: done}
      annotations: {podyard/runs-for: 1s}
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: done}
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: done}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: tolerant}
spec:
  replicas: 1
  selector:
    matchLabels: {app: tolerant}
  template:
    metadata:
      labels: {app: tolerant}
    spec:
      nodeSelector: {kubernetes.io/hostname: node-1}
      tolerations:
      - {operator: Exists}
      containers:
      - {name: main, image: 'app:1'}
