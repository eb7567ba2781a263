apiVersion: podyard/v1
kind: Scenario
metadata: {name: percent-budgets}
spec:
  title: Percentage budgets round up, and need an owner with a scale
  wait: 30
  steps:
  - kubectl uncordon node-2
  - kubectl drain node-1 --force --ignore-daemonsets --timeout=3s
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
spec:
  unschedulable: true
  taints:
  - {key: closed, effect: NoSchedule}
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
  replicas: 3
  serviceName: db
  podManagementPolicy: Parallel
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
  maxUnavailable: 34%
  selector:
    matchLabels: {app: db}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 5
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  minAvailable: 50%
  selector:
    matchLabels: {app: web}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch}
spec:
  parallelism: 2
  template:
    metadata:
      labels: {app: batch}
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: batch}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: batch}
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
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: agent}
spec:
  minAvailable: 50%
  selector:
    matchLabels: {app: agent}
---
apiVersion: v1
kind: Pod
metadata:
  name: bare
  labels: {app: bare}
spec:
  containers:
  - {name: main, image: 'app:1'}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: bare}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: bare}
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
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: old}
spec:
  maxUnavailable: 50%
  selector:
    matchLabels: {app: old}
