apiVersion: podyard/v1
kind: Scenario
metadata: {name: terminating-replicas}
spec:
  title: Pods that are slow to stop, and the events of scaling
  wait: 15
  steps: [kubectl scale deployment web --replicas=1, 'kubectl get deployment web -o ''jsonpath=terminatingReplicas={.status.terminatingReplicas}''',
    'kubectl get rs -o ''custom-columns=TERMINATING:.status.terminatingReplicas''', 'kubectl get events --field-selector reason=ScalingReplicaSet
      -o custom-columns=MESSAGE:.message']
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
      annotations: {podyard/stops-after: 300s}
    spec:
      containers:
      - {name: main, image: 'app:1'}
      terminationGracePeriodSeconds: 300
