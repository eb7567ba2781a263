apiVersion: podyard/v1
kind: Scenario
metadata: {name: namespace-selector-changes}
spec:
  title: A new selector on a namespace reaches new pods only, and refuses those that contradict it
  wait: 30
  steps:
  - kubectl annotate namespace team-a scheduler.alpha.kubernetes.io/node-selector=pool=a
  - kubectl scale -n team-a deployment --all --replicas=2
  - kubectl rollout restart -n team-a daemonset/agent
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, pool: a}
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
  labels: {kubernetes.io/hostname: node-2, pool: b}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: team-a}
spec:
  replicas: 0
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: other, namespace: team-a}
spec:
  replicas: 1
  selector:
    matchLabels: {app: other}
  template:
    metadata:
      labels: {app: other}
    spec:
      nodeSelector: {pool: b}
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: team-a}
spec:
  updateStrategy:
    rollingUpdate: {maxUnavailable: 2}
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers:
      - {name: main, image: 'app:1'}
