apiVersion: podyard/v1
kind: Scenario
metadata: {name: limit-becomes-request}
spec:
  title: A generous limit becomes a request that no node meets
  description: |
    The manifest sets a limit of 6 CPUs, to allow for bursts, and no request. The pods stay Pending
    in an empty cluster.

    Where a container has a limit and no request, the API server copies the limit into the request.
    The scheduler then looks for 6 free CPUs on nodes that have 4. It never looks at limits
    themselves.
  view: {panel: decisions}
  steps:
  - run: kubectl describe pods
    note: The pods have requests that the Deployment never named.
    expect:
    - {pods: {phase: Pending, message: Insufficient cpu}, count: 2}
  - run: kubectl set resources deployment api --requests=cpu=500m
    note: With a request of its own, the limit may be larger than the node.
    wait: 10
  expect:
  - {pods: {workload: deployment/api, ready: true}, count: 2}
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
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: 2
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      containers:
      - name: api
        image: api:1
        resources:
          limits: {cpu: 6, memory: 2Gi}
