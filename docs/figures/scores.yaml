apiVersion: podyard/v1
kind: Scenario
metadata: {name: scores}
spec:
  title: Scores
  view: {select: Pod/default/web}
  controls:
  - {label: Pods on node-1, object: deployment/batch, field: spec.replicas, min: 1, max: 8}
  - label: Prefers ssd
    type: switch
    object: pod/web
    field: spec.affinity
    options:
    - {label: none}
    - value:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}
---
{apiVersion: v1, kind: Node, metadata: {name: node-1}}
---
{apiVersion: v1, kind: Node, metadata: {name: node-2}}
---
{apiVersion: v1, kind: Node, metadata: {name: node-3, labels: {disk: ssd}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: batch}
spec:
  replicas: 2
  selector: {matchLabels: {app: batch}}
  template:
    metadata: {labels: {app: batch}}
    spec:
      nodeName: node-1
      containers:
      - {name: batch, image: "batch:1", resources: {requests: {cpu: 500m, memory: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: cache}
spec:
  nodeName: node-2
  containers:
  - {name: cache, image: "cache:1", resources: {requests: {cpu: 1750m, memory: 3584Mi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: db}
spec:
  nodeName: node-3
  containers:
  - {name: db, image: "db:1", resources: {requests: {cpu: 2750m, memory: 5632Mi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - {name: web, image: "web:1", resources: {requests: {cpu: 1, memory: 2Gi}}}
