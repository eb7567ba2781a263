apiVersion: podyard/v1
kind: Scenario
metadata: {name: 03-taints}
spec:
  title: Taints and tolerations
  description: |
    A selector is a pod's demand on a node. A **taint** is the reverse: a node turns away every pod
    that does not **tolerate** it.

    `gpu-1` is tainted so that ordinary pods leave it free. `trainer` needs its GPU and is turned
    away too. Let `trainer` in, and keep the node closed to the rest.
  view: {panel: decisions}
  goal:
  - pods: {workload: deployment/trainer, ready: true, node: gpu-1}
    count: '>=1'
    note: The trainer is ready on the GPU node
  - object: node/gpu-1
    field: spec.taints[0].effect
    equals: NoSchedule
    note: The GPU node's taint still keeps other pods out
  - pods: {workload: deployment/web, ready: true, nodeSelector: '!accelerator'}
    count: '>=4'
    note: Four web pods are ready on other nodes
  hints:
  - Select gpu-1 to see its taint's key, value and effect.
  - Edit the trainer workload, and add a toleration with the same key, value and effect.
  solution:
  - run: |
      kubectl patch deployment trainer -p '
      spec:
        template:
          spec:
            tolerations:
            - {key: gpu, operator: Exists, effect: NoSchedule}'
    wait: 10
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
metadata:
  name: gpu-1
  labels: {accelerator: gpu}
spec:
  taints:
  - {key: gpu, value: 'true', effect: NoSchedule}
status:
  allocatable: {cpu: 8, memory: 32Gi, example.com/gpu: 1}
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
          requests: {cpu: 500m, memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: trainer}
spec:
  replicas: 1
  selector:
    matchLabels: {app: trainer}
  template:
    metadata:
      labels: {app: trainer}
    spec:
      containers:
      - name: trainer
        image: trainer:1
        resources:
          limits: {cpu: 4, memory: 16Gi, example.com/gpu: 1}
