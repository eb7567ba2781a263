apiVersion: podyard/v1
kind: Scenario
metadata: {name: topology-labels}
spec:
  title: A pod's labels once it is on a node
  wait: 15
  steps:
  - kubectl get pods -o 'custom-columns=NAME:.metadata.name,ZONE:.metadata.labels.topology\.kubernetes\.io/zone,REGION:.metadata.labels.topology\.kubernetes\.io/region'
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: follower
        labels: {app: follower}
      spec:
        containers:
        - {name: main, image: 'app:1'}
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
            - labelSelector:
                matchLabels: {topology.kubernetes.io/zone: a}
              topologyKey: kubernetes.io/hostname
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: a, topology.kubernetes.io/region: eu}
spec: {}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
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
      - {name: main, image: 'app:1'}
---
apiVersion: v1
kind: Pod
metadata:
  name: pinned
  labels: {app: pinned}
spec:
  containers:
  - {name: main, image: 'app:1'}
  nodeName: node-1
