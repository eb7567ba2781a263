apiVersion: podyard/v1
kind: Scenario
metadata: {name: daemonset-desired-count}
spec:
  title: A DaemonSet wants three pods and runs two
  description: |
    A DaemonSet reports one pod unavailable, for ever. No pod is pending, and no event says why.

    The DaemonSet has no selector, so it counts all three nodes as desired. Its project admits only
    compute nodes, so the controller makes no pod for the master. OpenShift 3.10 applied the
    project's selector to the second decision and not to the first. The DaemonSets panel gives each
    node's reason.

    This is [bug 1571111](https://bugzilla.redhat.com/show_bug.cgi?id=1571111), closed as not a bug.
    OpenShift 4 counts the way that the reporter expected. On any release, giving the DaemonSet the
    project's `nodeSelector` closes the gap.
  view: {panel: daemonsets}
  steps:
  - run: oc get no
    note: Two compute nodes, and a master with no taint.
  - run: oc get ds agent -n logging
    note: Compare DESIRED with CURRENT and READY.
  - run: oc -n logging get pods -o wide
    note: Only the compute nodes run a pod.
  expect:
  - {pods: {workload: daemonset/agent, ready: true}, count: 2}
  variants:
  - name: reported
    description: OpenShift 3.10 counts the master as desired and gives it no pod.
    quirks: [daemonset-counts-excluded-nodes]
    expect:
    - {object: daemonset/agent, namespace: logging, field: status.desiredNumberScheduled, equals: 3}
    - {object: daemonset/agent, namespace: logging, field: status.currentNumberScheduled, equals: 2}
    - {object: daemonset/agent, namespace: logging, field: status.numberUnavailable, equals: 1}
    - {object: daemonset/agent, namespace: logging, field: status.numberMisscheduled, equals: 0}
    - {pods: {phase: Pending}, count: 0}
    - {finding: daemonset-gap, subject: logging/agent}
  - name: expected
    description: A node that the project excludes is not desired.
    expect:
    - {object: daemonset/agent, namespace: logging, field: status.desiredNumberScheduled, equals: 2}
    - {object: daemonset/agent, namespace: logging, field: status.currentNumberScheduled, equals: 2}
    - {finding: any, count: 0}
  - name: plain-kubernetes
    description: >-
      With upstream's annotation the controller knows nothing of the selector. It makes a pod for
      the master, and that pod stays Pending.
    objects:
    - apiVersion: v1
      kind: Namespace
      metadata:
        name: logging
        annotations:
          scheduler.alpha.kubernetes.io/node-selector: node-role.kubernetes.io/compute=true
    expect:
    - {object: daemonset/agent, namespace: logging, field: status.desiredNumberScheduled, equals: 3}
    - {pods: {phase: Pending}, count: 1}
---
apiVersion: v1
kind: Node
metadata:
  name: master-1
  labels: {node-role.kubernetes.io/master: 'true'}
---
apiVersion: v1
kind: Node
metadata:
  name: compute-1
  labels: {node-role.kubernetes.io/compute: 'true'}
---
apiVersion: v1
kind: Node
metadata:
  name: compute-2
  labels: {node-role.kubernetes.io/compute: 'true'}
---
apiVersion: v1
kind: Namespace
metadata:
  name: logging
  annotations:
    openshift.io/node-selector: node-role.kubernetes.io/compute=true
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: logging}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers:
      - name: agent
        image: agent:1
        resources:
          requests: {cpu: 200m, memory: 256Mi}
