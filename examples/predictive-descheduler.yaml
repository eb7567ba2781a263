apiVersion: podyard/v1
kind: Scenario
metadata: {name: predictive-descheduler}
spec:
  title: The OpenShift descheduler logs evictions and evicts nothing
  description: |
    A node is tainted, and the `AffinityAndTaints` profile should clear it. The log lists evicted
    pods in every round, and the pods are still there.

    A `KubeDescheduler` is a **dry run** unless its `mode` is `Automatic`. `Predictive` is the
    default, so leaving the field out has the same effect as here.
  view: {panel: descheduler}
  steps:
  - run: oc adm taint node node-1 retiring=true:NoSchedule
    wait: 20
  - run: oc -n openshift-kube-descheduler-operator logs deployment/descheduler
    expect:
    - {output: Evicted pod in dry run mode}
    - {pods: {workload: deployment/web, ready: true, node: node-1}, count: 2}
    - {finding: violation-not-evicted}
  - run: >-
      oc -n openshift-kube-descheduler-operator patch kubedescheduler cluster
      --type=merge -p '{"spec": {"mode": "Automatic"}}'
    note: Now it evicts.
    wait: 25
  expect:
  - {pods: {node: node-1}, count: 0}
  - {pods: {workload: deployment/web, ready: true}, count: 6}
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
          requests: {cpu: 500m, memory: 512Mi}
---
apiVersion: operator.openshift.io/v1
kind: KubeDescheduler
metadata: {name: cluster, namespace: openshift-kube-descheduler-operator}
spec:
  mode: Predictive
  deschedulingIntervalSeconds: 10
  profiles: [AffinityAndTaints]
