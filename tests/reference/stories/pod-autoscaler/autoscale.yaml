apiVersion: podyard/v1
kind: Scenario
metadata: {name: autoscale}
spec:
  initialWait: 7
  steps:
    - {run: "kubectl autoscale deployment web --cpu-percent=50", wait: 0}
    - {run: "kubectl autoscale deployment web --min=5 --max=2", wait: 0}
    - {run: "kubectl autoscale deployment web --cpu=50% --cpu-percent=50 --max=2", wait: 0}
    - {run: "kubectl autoscale deployment wep --max=2", wait: 0}
    - {run: "kubectl autoscale deployment web --min=2 --max=9 --cpu-percent=60", wait: 52}
    - {run: "kubectl get hpa", wait: 0}
    - {run: "kubectl autoscale deployment web --max=3", wait: 0}
    - {run: "kubectl autoscale deployment web --name=a --max=3 --cpu=300m --memory=70% --dry-run=client -o yaml", wait: 0}
    - {run: "kubectl autoscale deployment web --name=a --max=3 --dry-run=client -o yaml", wait: 0}
---
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}}
status:
  capacity: {cpu: "500", memory: 2000Gi, pods: "1000"}
  allocatable: {cpu: "500", memory: 2000Gi, pods: "1000"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {podyard/load: "cpu=500m"}}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: main, image: "app:1", resources: {requests: {cpu: 200m, memory: 100Mi}}}
