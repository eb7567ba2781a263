apiVersion: podyard/v1
kind: Scenario
metadata: {name: requests}
spec:
  title: Requests
  controls:
  - {label: Replicas, object: deployment/web, field: spec.replicas, min: 1, max: 8}
  - label: CPU request
    object: deployment/web
    field: spec.template.spec.containers[0].resources.requests.cpu
    min: 500
    max: 4500
    step: 500
    unit: m
---
{apiVersion: v1, kind: Node, metadata: {name: node-1}}
---
{apiVersion: v1, kind: Node, metadata: {name: node-2}}
---
{apiVersion: v1, kind: Node, metadata: {name: node-3}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: web, image: "web:1", resources: {requests: {cpu: 2500m}}}
