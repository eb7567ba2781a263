apiVersion: podyard/v1
kind: Scenario
metadata: {name: spread}
spec:
  title: Spreading over zones
  view: {groupBy: ""}
  controls:
  - {label: Replicas, object: deployment/web, field: spec.replicas, min: 1, max: 9}
  - label: maxSkew
    object: deployment/web
    field: spec.template.spec.topologySpreadConstraints[0].maxSkew
    min: 1
    max: 3
---
{apiVersion: v1, kind: Node, metadata: {name: node-a, labels: {topology.kubernetes.io/zone: a}}}
---
{apiVersion: v1, kind: Node, metadata: {name: node-b, labels: {topology.kubernetes.io/zone: b}}}
---
apiVersion: v1
kind: Node
metadata: {name: node-c, labels: {topology.kubernetes.io/zone: c}}
status:
  allocatable: {cpu: 1, memory: 8Gi}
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
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: web}}
      containers:
      - {name: web, image: "web:1", resources: {requests: {cpu: 1}}}
