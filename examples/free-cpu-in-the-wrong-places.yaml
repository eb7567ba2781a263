apiVersion: podyard/v1
kind: Scenario
metadata: {name: free-cpu-in-the-wrong-places}
spec:
  title: Half the cluster is free and a pod does not fit
  description: |
    Three nodes have 6 free CPUs between them, and a pod that asks for 3 stays Pending.

    By default the scheduler prefers the emptiest node, so small pods leave a small gap everywhere.
    A pod must fit on one node. `MostAllocated` scoring packs nodes instead, which keeps whole nodes
    free, and puts more replicas at risk when one node fails.
  view: {panel: decisions}
  steps:
  - kubectl scale deployment report --replicas=1
  variants:
  - name: spread
    expect:
    - {pods: {phase: Pending, message: 3 Insufficient cpu}, count: 1}
  - name: packed
    description: Fuller nodes score higher, and the default spreading is off.
    objects:
    - apiVersion: kubescheduler.config.k8s.io/v1
      kind: KubeSchedulerConfiguration
      profiles:
      - pluginConfig:
        - name: NodeResourcesFit
          args:
            scoringStrategy: {type: MostAllocated}
        - name: PodTopologySpread
          args: {defaultingType: List}
    expect:
    - {pods: {workload: deployment/report, ready: true}, count: 1}
    - {finding: any, count: 0}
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
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 6
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: web:1
        resources:
          requests: {cpu: 1, memory: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: report}
spec:
  replicas: 0
  selector:
    matchLabels: {app: report}
  template:
    metadata:
      labels: {app: report}
    spec:
      containers:
      - name: report
        image: report:1
        resources:
          requests: {cpu: 3, memory: 4Gi}
