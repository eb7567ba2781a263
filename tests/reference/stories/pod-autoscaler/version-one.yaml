apiVersion: podyard/v1
kind: Scenario
metadata: {name: version-one}
spec:
  initialWait: 52
  steps:
    - {run: "kubectl get hpa", wait: 0}
    - {run: "kubectl describe hpa web", wait: 0}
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
kind: StatefulSet
metadata: {name: web, annotations: {podyard/load: "cpu=700m"}}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: main, image: "app:1", resources: {requests: {cpu: 200m, memory: 100Mi}}}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: web}
  maxReplicas: 9
  targetCPUUtilizationPercentage: 70
