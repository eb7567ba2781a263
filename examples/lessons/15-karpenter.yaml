apiVersion: podyard/v1
kind: Scenario
metadata: {name: 15-karpenter}
spec:
  title: Why a node stays
  description: |
    **Karpenter** has no groups of one size. It launches the cheapest machine that holds the pods
    that wait, and later **consolidates**: it replaces a node with a cheaper one if the pods allow.

    The rush is over and `api` is down to one small pod, but its large node stays. Select the node
    to see why, and let Karpenter replace it.
  goal:
  - evictions: {by: karpenter, workload: deployment/api}
    note: Karpenter has moved the api pod
  - pods: {workload: deployment/api, ready: true}
    count: '>=1'
    note: The api pod is ready
  hints:
  - The pool's `consolidationPolicy` is `WhenEmpty`, and the node is not empty.
  - Edit the NodePool and choose `WhenEmptyOrUnderutilized`. The new node boots before the old goes.
  solution:
  - run: |
      kubectl patch nodepool default --type=merge -p '
      spec:
        disruption: {consolidationPolicy: WhenEmptyOrUnderutilized}'
    wait: 120
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: default}
spec:
  limits: {cpu: 32}
  disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: 0s}
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
      - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
---
apiVersion: v1
kind: Node
metadata:
  name: default-1
  labels:
    karpenter.sh/nodepool: default
    karpenter.sh/capacity-type: on-demand
    node.kubernetes.io/instance-type: c7i.2xlarge
status:
  allocatable: {cpu: 8, memory: 16Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: 1
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      containers:
      - name: api
        image: api:1
        resources:
          requests: {cpu: 1, memory: 1Gi}
