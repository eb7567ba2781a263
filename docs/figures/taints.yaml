apiVersion: podyard/v1
kind: Scenario
metadata: {name: taints}
spec:
  title: Taints and tolerations
  view: {select: Deployment/default/web}
  controls:
  - label: Tolerates the taint
    type: switch
    object: deployment/web
    field: spec.template.spec.tolerations
    options:
    - {label: none}
    - value: [{key: gpu, operator: Exists}]
  - {label: Replicas, object: deployment/web, field: spec.replicas, min: 1, max: 6}
---
apiVersion: v1
kind: Node
metadata: {name: gpu-1}
spec:
  taints: [{key: gpu, value: "true", effect: NoSchedule}]
---
{apiVersion: v1, kind: Node, metadata: {name: node-1}}
---
{apiVersion: v1, kind: Node, metadata: {name: node-2}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 5
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: web, image: "web:1", resources: {requests: {cpu: 2}}}
