apiVersion: podyard/v1
kind: Scenario
metadata: {name: preemption}
spec:
  title: Priority and preemption
  steps:
  - {run: kubectl scale deployment web --replicas=1, wait: 20}
  controls:
  - label: web has priority
    type: switch
    object: deployment/web
    field: spec.template.spec.priorityClassName
    options: [{label: none}, important]
  - label: Its CPUs
    object: deployment/web
    field: spec.template.spec.containers[0].resources.requests.cpu
    min: 1
    max: 5
---
{apiVersion: v1, kind: Node, metadata: {name: node-1}}
---
{apiVersion: v1, kind: Node, metadata: {name: node-2}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: important}, value: 1000}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: batch}
spec:
  replicas: 8
  selector: {matchLabels: {app: batch}}
  template:
    metadata: {labels: {app: batch}}
    spec:
      containers:
      - {name: batch, image: "batch:1", resources: {requests: {cpu: 1}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 0
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: web, image: "web:1", resources: {requests: {cpu: 2}}}
