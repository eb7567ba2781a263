apiVersion: podyard/v1
kind: Scenario
metadata: {name: two-metrics}
spec:
  initialWait: 52
  steps:
    - {run: "kubectl get hpa", wait: 0}
    - {run: "kubectl describe hpa web", wait: 0}
    - {run: "load deployment/web cpu=700m memory=160Mi", wait: 30}
    - {run: "kubectl get hpa", wait: 0}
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
metadata: {name: web, annotations: {podyard/load: "cpu=300m,memory=400Mi"}}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: main, image: "app:1", resources: {requests: {cpu: 200m, memory: 100Mi}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 1
  maxReplicas: 10
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
    - {type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 80Mi}}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 0}
