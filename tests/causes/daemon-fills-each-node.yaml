apiVersion: podyard/v1
kind: Scenario
spec:
  steps:
  - kubectl get pods -o wide
---
{apiVersion: v1, kind: Node, metadata: {name: n1}, status: {allocatable: {cpu: 1930m}}}
---
{apiVersion: v1, kind: Node, metadata: {name: n2}, status: {allocatable: {cpu: 1930m}}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: sensor}, spec: {selector: {matchLabels: {app: sensor}}, template: {metadata: {labels: {app: sensor}}, spec: {containers: [{name: sensor, image: "sensor:1", resources: {requests: {cpu: 1100m}}}], priorityClassName: system-node-critical}}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {replicas: 3, selector: {matchLabels: {app: api}}, template: {metadata: {labels: {app: api}}, spec: {containers: [{name: api, image: "api:1", resources: {requests: {cpu: "1", memory: 3Gi}}}]}}}}
