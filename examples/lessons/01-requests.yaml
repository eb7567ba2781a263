apiVersion: podyard/v1
kind: Scenario
metadata: {name: 01-requests}
spec:
  title: Requests
  description: |
    The scheduler does not measure what a pod uses. It adds up what the pods on a node **request**,
    and places a pod only where its request fits into what is left.

    `web` has four replicas and two are Pending. Each uses about one CPU. Select a pending pod to
    see what each node said, then get all four running.
  view: {panel: decisions}
  goal:
  - pods: {workload: deployment/web, ready: true}
    count: '>=4'
    note: Four web pods are ready
  - pods: {workload: deployment/web, ready: true, requests: {cpu: 1}}
    count: '>=4'
    note: Each requests the one CPU that it uses, or more
  hints:
  - Each node has 4 CPUs. How many does each pod request?
  - Ask for less, or add nodes. `kubectl set resources deployment web --requests=cpu=...` changes the request.
  solution:
  - run: kubectl set resources deployment web --requests=cpu=1
    note: Four pods of 1 CPU fit with room to spare.
    wait: 15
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
metadata: {name: web}
spec:
  replicas: 4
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
          requests: {cpu: 2500m, memory: 1Gi}
