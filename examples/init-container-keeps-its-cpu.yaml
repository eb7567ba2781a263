apiVersion: podyard/v1
kind: Scenario
metadata: {name: init-container-keeps-its-cpu}
spec:
  title: A finished init container still holds its CPU
  description: |
    Each web pod asks for 200m of CPU, yet two of them fill two nodes of 4 CPUs.

    A pod's request is the larger of its containers' sum and its largest init container. The init
    container asks for 3 CPUs and runs for a moment. The node keeps those 3 CPUs set aside for as
    long as the pod lives.
  view: {panel: decisions}
  steps:
  - kubectl scale deployment web --replicas=4
  - run: kubectl describe node node-1
    note: See the CPU requests under "Allocated resources".
  variants:
  - name: pending
    expect:
    - {pods: {phase: Pending, message: Insufficient cpu}, count: 2}
  - name: small-init
    description: The init container asks for no more than the pod needs anyway.
    objects:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 2
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            initContainers:
            - name: migrate
              image: migrate:1
              resources:
                requests: {cpu: 200m}
            containers:
            - name: web
              image: web:1
              resources:
                requests: {cpu: 200m, memory: 256Mi}
    expect:
    - {pods: {workload: deployment/web, ready: true}, count: 4}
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
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      initContainers:
      - name: migrate
        image: migrate:1
        resources:
          requests: {cpu: 3}
      containers:
      - name: web
        image: web:1
        resources:
          requests: {cpu: 200m, memory: 256Mi}
