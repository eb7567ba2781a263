apiVersion: podyard/v1
kind: Scenario
metadata: {name: 13-pod-autoscaler}
spec:
  title: Scaling with the load
  description: |
    A **HorizontalPodAutoscaler** compares what pods use with what they request, and sets the number
    of replicas so that use comes near a target.

    `web` has two pods that request 500m CPU each, under a load of 2 CPU. Give it an autoscaler that
    aims for 50%, with room for all that it wants. Select `web` to follow its arithmetic.
  view: {panel: charts}
  goal:
  - object: horizontalpodautoscaler/web
    field: status.desiredReplicas
    equals: 8
    note: The autoscaler web wants eight replicas
  - pods: {workload: deployment/web, ready: true}
    count: '>=8'
    note: Eight web pods are ready
  hints:
  - At 50% a pod carries 250m, so 2 CPU takes eight. It looks every 15 seconds.
  - Use `kubectl autoscale deployment web` with `--cpu` and `--max`, or the Add menu.
  solution:
  - run: kubectl autoscale deployment web --cpu=50% --max=10
    note: One step may only double the count, so it takes two.
    wait: 45
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
---
apiVersion: v1
kind: Node
metadata: {name: node-2}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations: {podyard/load: cpu=2}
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
