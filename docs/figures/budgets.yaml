apiVersion: podyard/v1
kind: Scenario
metadata: {name: budgets}
spec:
  title: Disruption budgets
  steps:
  - kubectl drain node-1 --timeout=30s
  controls:
  - {label: Replicas, object: deployment/web, field: spec.replicas, min: 3, max: 6}
  - {label: minAvailable, object: pdb/web, field: spec.minAvailable, min: 1, max: 6}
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
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: web, image: "web:1", resources: {requests: {cpu: 1}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec:
  minAvailable: 3
  selector: {matchLabels: {app: web}}
