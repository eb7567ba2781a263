apiVersion: podyard/v1
kind: Scenario
metadata: {name: 11-storms}
spec:
  title: Retry storms
  description: |
    The kubelet has the last word: it checks every pod that it is given, and fails one that does not
    fit. The owner then makes a new pod at once. If that one is sent to the same place, the loop
    never ends.

    Failed `ingress` pods are piling up. Find out why they never wait as Pending, stop the storm and
    get three running. A storm counts as over after a quiet minute.
  view: {panel: storms}
  goal:
  - pods: {workload: deployment/ingress, ready: true}
    distinct: kubernetes.io/hostname
    count: '>=3'
    note: Ingress pods are ready on three nodes
  - object: deployment/ingress
    field: spec.template.spec.containers[0].ports[0].hostPort
    equals: 443
    note: They still listen on port 443 of their nodes
  - finding: retry-storm
    count: 0
    note: The storm is over
  hints:
  - The Decisions panel has nothing on these pods. The scheduler never saw them.
  - The template sets `nodeName`, and a host port can be used once on a node. Remove `nodeName`.
  solution:
  - run: |
      kubectl patch deployment ingress -p '
      spec:
        template:
          spec:
            nodeName: null'
    note: The failed pods stay until someone deletes them. They hold no resources.
    wait: 90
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
metadata: {name: node-3}
---
apiVersion: v1
kind: Node
metadata: {name: node-4}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ingress}
spec:
  replicas: 3
  selector:
    matchLabels: {app: ingress}
  template:
    metadata:
      labels: {app: ingress}
    spec:
      nodeName: node-1
      containers:
      - name: ingress
        image: ingress:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
        ports:
        - {containerPort: 443, hostPort: 443}
