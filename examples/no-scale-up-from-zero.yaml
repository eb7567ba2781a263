apiVersion: podyard/v1
kind: Scenario
metadata: {name: no-scale-up-from-zero}
spec:
  title: A node group that will not grow from zero
  description: |
    The nodes of `batch` get the label `workload=batch` as they boot, and the pod asks for it. Yet
    no node comes.

    The Cluster Autoscaler tries the pod on a copy of one of the group's nodes. A group at zero has
    none, so it goes by the template, which does not mention the label.
  initialWait: 30
  steps:
  - run: kubectl get events --field-selector reason=NotTriggerScaleUp
    wait: 90
  variants:
  - name: label-is-unknown
    expect:
    - {finding: scale-up-refused, subject: report}
  - name: label-in-the-template
    description: On AWS that is a tag, `k8s.io/cluster-autoscaler/node-template/label/workload`.
    steps:
    - run: |
        kubectl patch nodegroup batch --type=merge -p 'spec: {template: {metadata: {labels: {workload: batch}}}}'
      wait: 90
    expect:
    - {pods: {workload: deployment/report, ready: true}, count: 1}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {pool: system}
---
apiVersion: podyard/v1
kind: NodeGroup
metadata: {name: batch}
spec:
  min: 0
  max: 3
  bootLabels: {workload: batch}
  template:
    metadata:
      labels: {pool: batch}
    status:
      allocatable: {cpu: 4, memory: 8Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: report}
spec:
  replicas: 1
  selector:
    matchLabels: {app: report}
  template:
    metadata:
      labels: {app: report}
    spec:
      nodeSelector: {workload: batch}
      containers:
      - name: report
        image: report:1
        resources:
          requests: {cpu: 2, memory: 2Gi}
