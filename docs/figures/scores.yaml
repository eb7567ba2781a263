apiVersion: podyard/v1
kind: Scenario
metadata: {name: scores}
spec:
  title: Scores
  view: {select: Pod/default/web}
  controls:
  - label: Load on node-1
    object: pod/batch-1
    field: spec.containers[0].resources.requests.cpu
    min: 500
    max: 4000
    step: 500
    unit: m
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
apiVersion: v1
kind: Pod
metadata: {name: batch-1}
spec:
  nodeName: node-1
  containers:
  - {name: batch-1, image: "batch-1:1", resources: {requests: {cpu: 500m}}}
---
apiVersion: v1
kind: Pod
metadata: {name: batch-2}
spec:
  nodeName: node-2
  containers:
  - {name: batch-2, image: "batch-2:1", resources: {requests: {cpu: 1750m}}}
---
apiVersion: v1
kind: Pod
metadata: {name: batch-3}
spec:
  nodeName: node-3
  containers:
  - {name: batch-3, image: "batch-3:1", resources: {requests: {cpu: 2750m}}}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - {name: web, image: "web:1", resources: {requests: {cpu: 1}}}
