apiVersion: podyard/v1
kind: Scenario
metadata: {name: welcome}
spec:
  title: A small cluster has a busy day
  description: |
    Each open box is a node, and each block in it is a pod, sized by what it requests. Watch the
    scheduler place them while the shop grows, loses a node to maintenance and gets a new release.

    **Select any pod** to see why it is where it is. Then change something: cordon a node, add a
    taint, or scale a workload until it no longer fits.
  wait: 4
  steps:
  - run: kubectl scale deployment web --replicas=9
    note: Traffic rises. Each new pod goes to the node that scores best for it.
    expect:
    - {pods: {workload: deployment/web, ready: true}, per: kubernetes.io/hostname, count: '>=2'}
  - run: kubectl drain node-2 --ignore-daemonsets
    note: A node needs maintenance. Its pods are evicted, and their owners make new ones elsewhere.
    expect:
    - {pods: {node: node-2}, count: 1, note: Only the DaemonSet's pod stays}
  - run: kubectl uncordon node-2
    note: The node is back, and stays empty. The scheduler places a pod once and never moves it.
  - run: kubectl set image deployment/web web=web:2
    note: A rollout replaces the pods a few at a time, and the empty node fills again.
    wait: 12
  expect:
  - {pods: {workload: deployment/web, ready: true}, count: 9}
  - {pods: {workload: deployment/web, node: node-2}}
  - {finding: any, count: 0}
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
---
apiVersion: v1
kind: Node
metadata: {name: node-2}
---
apiVersion: v1
kind: Node
metadata: {name: node-3}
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
          requests: {cpu: 100m, memory: 128Mi}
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
      - name: db
        image: db:1
        resources:
          requests: {cpu: 1, memory: 3Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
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
          requests: {cpu: 400m, memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart}
spec:
  replicas: 2
  selector:
    matchLabels: {app: cart}
  template:
    metadata:
      labels: {app: cart}
    spec:
      containers:
      - name: cart
        image: cart:1
        resources:
          requests: {cpu: 300m, memory: 1Gi}
