apiVersion: podyard/v1
kind: Scenario
metadata: {name: descheduler-node-affinity}
spec:
  title: The descheduler sees the misfit and evicts nothing
  description: |
    Two pods require the label `tier=fast`. The label moves from `worker-1` to `worker-3`. In every
    round the descheduler logs that the pods do not fit their node, and evicts none.

    It evicts a misplaced pod only if some other node would take it. Release 0.10 read the nodes
    once, when it started, and at that time no node had the label. Restarting it would have been
    enough: try `descheduler restart`.

    This is [bug 1820253](https://bugzilla.redhat.com/show_bug.cgi?id=1820253), from OpenShift 4.4,
    and it was fixed. The errata describes a second defect of the same build, which these steps
    cannot trigger; `early-return` shows that one.
  view: {panel: descheduler}
  steps:
  - run: oc label node worker-1 tier=fast
    note: The descheduler is already running. The waiting pods go to worker-1.
    expect:
    - {pods: {node: worker-1, ready: true}, count: 2}
  - run: oc label node worker-1 tier-
    note: Node affinity is checked only at scheduling, so the pods stay.
    wait: 1
  - run: oc label node worker-3 tier=fast
    note: Now there is a node for them. Two rounds follow.
    wait: 32
  - run: oc -n openshift-kube-descheduler-operator logs deployment/descheduler
  variants:
  - name: reported
    description: The descheduler still has the nodes as they were at its start.
    quirks: [descheduler-stale-nodes]
    expect:
    - {pods: {node: worker-1, ready: true}, count: 2}
    - {evictions: {}, count: 0}
    - {output: does not fit on node worker-1, count: 4}
    - {output: Evicted 0 pods, count: 2}
    - {finding: violation-not-evicted}
  - name: expected
    description: Every round reads the nodes anew.
    expect:
    - {evictions: {by: descheduler}, count: 2}
    - {pods: {node: worker-3, ready: true}, count: 2}
    - {finding: any, count: 0}
  - name: early-return
    description: >-
      The errata's defect. The first node with the label, worker-2, is cordoned, and the search
      stops there without trying worker-3.
    quirks: [descheduler-first-match-decides]
    objects:
    - apiVersion: v1
      kind: Node
      metadata:
        name: worker-2
        labels: {node-role.kubernetes.io/worker: '', tier: fast}
      spec:
        unschedulable: true
    expect:
    - {pods: {node: worker-1, ready: true}, count: 2}
    - {evictions: {}, count: 0}
    - {finding: violation-not-evicted}
---
apiVersion: v1
kind: Node
metadata:
  name: master-1
  labels: {node-role.kubernetes.io/master: ''}
spec:
  taints:
  - {key: node-role.kubernetes.io/master, effect: NoSchedule}
---
apiVersion: v1
kind: Node
metadata:
  name: master-2
  labels: {node-role.kubernetes.io/master: ''}
spec:
  taints:
  - {key: node-role.kubernetes.io/master, effect: NoSchedule}
---
apiVersion: v1
kind: Node
metadata:
  name: master-3
  labels: {node-role.kubernetes.io/master: ''}
spec:
  taints:
  - {key: node-role.kubernetes.io/master, effect: NoSchedule}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {node-role.kubernetes.io/worker: ''}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
  labels: {node-role.kubernetes.io/worker: ''}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-3
  labels: {node-role.kubernetes.io/worker: ''}
---
apiVersion: operator.openshift.io/v1
kind: KubeDescheduler
metadata: {name: cluster, namespace: openshift-kube-descheduler-operator}
spec:
  mode: Automatic
  deschedulingIntervalSeconds: 20
  strategies:
  - name: RemovePodsViolatingNodeAffinity
---
apiVersion: apps.openshift.io/v1
kind: DeploymentConfig
metadata: {name: hello}
spec:
  replicas: 2
  selector: {app: hello}
  template:
    metadata:
      labels: {app: hello}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: tier, operator: In, values: [fast]}
      containers:
      - name: hello
        image: hello:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
