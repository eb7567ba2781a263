apiVersion: podyard/v1
kind: Scenario
metadata: {name: pending-pods}
spec:
  initialWait: 37
  steps:
    - {run: "kubectl get hpa", wait: 0}
    - {run: "load deployment/web cpu=700m", wait: 45}
    - {run: "kubectl get hpa", wait: 0}
    - {run: "load deployment/web cpu=60m", wait: 30}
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
kind: Deployment
metadata: {name: web, annotations: {podyard/load: "cpu=150m"}}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: main, image: "app:1", resources: {requests: {cpu: 200m, memory: 100Mi}}}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {labelSelector: {matchLabels: {app: web}}, topologyKey: kubernetes.io/hostname}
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
  behavior:
    scaleDown: {stabilizationWindowSeconds: 0}
