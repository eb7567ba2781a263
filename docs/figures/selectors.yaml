apiVersion: podyard/v1
kind: Scenario
metadata: {name: selectors}
spec:
  title: Selectors
  view: {select: Deployment/default/web}
  controls:
  - label: Wants disk
    object: deployment/web
    field: spec.template.spec.nodeSelector
    options:
    - {label: any}
    - {label: ssd, value: {disk: ssd}}
    - {label: nvme, value: {disk: nvme}}
  - {label: Replicas, object: deployment/web, field: spec.replicas, min: 1, max: 9}
---
{apiVersion: v1, kind: Node, metadata: {name: node-1, labels: {disk: ssd}}}
---
{apiVersion: v1, kind: Node, metadata: {name: node-2, labels: {disk: hdd}}}
---
{apiVersion: v1, kind: Node, metadata: {name: node-3, labels: {disk: ssd}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 6
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector: {disk: ssd}
      containers:
      - {name: web, image: "web:1", resources: {requests: {cpu: 1}}}
