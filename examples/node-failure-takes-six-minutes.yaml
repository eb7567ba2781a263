apiVersion: podyard/v1
kind: Scenario
metadata: {name: node-failure-takes-six-minutes}
spec:
  title: A dead node keeps its pods for almost six minutes
  description: |
    A node loses power. The control plane waits most of a minute before it calls the node
    unreachable and taints it. Every pod tolerates that taint for 300 seconds by default. Only then
    are the pods evicted and replaced.

    `api` sets its own `tolerationSeconds` of 20 and recovers long before `web`. The old pods stay
    Terminating, since no kubelet is there to confirm that they have stopped.
  steps:
  - run: kubelet stop node-1
    note: The node stops reporting. Raise the speed, or drag the timeline.
    wait: 100
    expect:
    - {pods: {workload: deployment/api, ready: true}, count: 3}
    - {pods: {workload: deployment/web, ready: true}, count: 2}
  - run: kubectl get pods -o wide
    note: "`api` has a new pod. `web` is still waiting out its 300 seconds."
    wait: 270
  - kubectl get pods -o wide
  expect:
  - {pods: {workload: deployment/web, ready: true}, count: 3}
  - {evictions: {by: taint}, count: 2}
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
          requests: {cpu: 500m, memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: 3
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      tolerations:
      - key: node.kubernetes.io/unreachable
        operator: Exists
        effect: NoExecute
        tolerationSeconds: 20
      containers:
      - name: api
        image: api:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
