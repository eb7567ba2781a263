apiVersion: podyard/v1
kind: Scenario
metadata: {name: node-name-storm}
spec:
  title: A pinned Deployment fills the cluster with OutOfcpu pods
  description: |
    A Deployment is pinned to a node with `nodeName`, and the node has room for two of its three
    pods.

    A pod that names its node skips the scheduler, so nothing makes it wait. The kubelet rejects it
    as `OutOfcpu`, the ReplicaSet makes another, and so on without a pause. A `nodeSelector` on the
    hostname pins just as well, and goes through the scheduler.
  initialWait: 20
  view: {panel: storms}
  expect:
  - {pods: {workload: deployment/cache, ready: true}, count: 2}
  variants:
  - name: node-name
    expect:
    - {pods: {reason: OutOfcpu}, count: '>=30'}
    - {finding: retry-storm, subject: default/cache}
  - name: node-selector
    description: The third pod waits.
    objects:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: cache}
      spec:
        replicas: 3
        selector:
          matchLabels: {app: cache}
        template:
          metadata:
            labels: {app: cache}
          spec:
            nodeSelector: {kubernetes.io/hostname: node-1}
            containers:
            - name: cache
              image: cache:1
              resources:
                requests: {cpu: 1500m, memory: 1Gi}
    expect:
    - {pods: {phase: Pending, message: Insufficient cpu}, count: 1}
    - {pods: {phase: Failed}, count: 0}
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
metadata: {name: cache}
spec:
  replicas: 3
  selector:
    matchLabels: {app: cache}
  template:
    metadata:
      labels: {app: cache}
    spec:
      nodeName: node-1
      containers:
      - name: cache
        image: cache:1
        resources:
          requests: {cpu: 1500m, memory: 1Gi}
