apiVersion: podyard/v1
kind: Scenario
metadata: {name: daemonsets-leave-no-room}
spec:
  title: A pod smaller than the node, and still no scale-up
  description: |
    The group's nodes have 4 CPU and the pod asks for 3.5, yet the autoscaler says "Insufficient
    cpu". Every new node starts with its DaemonSets' pods, and the autoscaler counts those first.
  initialWait: 30
  steps:
  - run: kubectl get events --field-selector reason=NotTriggerScaleUp
    wait: 90
  variants:
  - name: too-large
    expect:
    - {finding: scale-up-refused, subject: encoder}
  - name: smaller-request
    steps:
    - run: kubectl set resources deployment encoder --requests=cpu=3
      wait: 90
    expect:
    - {pods: {workload: deployment/encoder, ready: true}, count: 1}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {pool: workers}
---
apiVersion: podyard/v1
kind: NodeGroup
metadata: {name: workers}
spec:
  min: 1
  max: 3
  template:
    metadata:
      labels: {pool: workers}
    status:
      allocatable: {cpu: 4, memory: 8Gi}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs}
spec:
  selector:
    matchLabels: {app: logs}
  template:
    metadata:
      labels: {app: logs}
    spec:
      containers:
      - name: logs
        image: logs:1
        resources:
          requests: {cpu: 400m, memory: 256Mi}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: metrics}
spec:
  selector:
    matchLabels: {app: metrics}
  template:
    metadata:
      labels: {app: metrics}
    spec:
      containers:
      - name: metrics
        image: metrics:1
        resources:
          requests: {cpu: 300m, memory: 256Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: web:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: encoder}
spec:
  replicas: 1
  selector:
    matchLabels: {app: encoder}
  template:
    metadata:
      labels: {app: encoder}
    spec:
      containers:
      - name: encoder
        image: encoder:1
        resources:
          requests: {cpu: 3500m, memory: 2Gi}
