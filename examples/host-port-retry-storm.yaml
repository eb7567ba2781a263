apiVersion: podyard/v1
kind: Scenario
metadata: {name: host-port-retry-storm}
spec:
  title: A third router fails without end
  description: |
    Three routers each need host port 80, and only two nodes are meant for routers. One router
    should wait. Instead, failed pods pile up by the hundred.

    Three components each do their job. This scheduler's Policy checks the node selector and nothing
    else, so it binds the third router to a node whose port is taken. The kubelet does check ports,
    and fails the pod. The ReplicationController does not count a failed pod, and makes another.
    Scheduling succeeds every time, so no backoff slows the loop.

    This is [bug 1250416](https://bugzilla.redhat.com/show_bug.cgi?id=1250416), from OpenShift 1.0.
    It was judged a configuration error: the Policy must list `PodFitsPorts`.
  view: {panel: storms, groupBy: region}
  steps:
  - run: oc get rc router
    note: The controller always has three pods, or is about to.
  - run: oc get pods -o wide
    note: Two routers run. See what became of the third.
    wait: 20
  expect:
  - {pods: {workload: rc/router, ready: true}, count: 2}
  variants:
  - name: reported
    description: The scheduler does not look at host ports.
    quirks: [kubelet-legacy-reasons]
    expect:
    - {pods: {reason: HostPortConflict}, count: '>=50'}
    - {finding: retry-storm, subject: default/router}
  - name: expected
    description: With `PodFitsPorts` in the Policy, the third router waits for a node.
    quirks: [kubelet-legacy-reasons]
    objects:
    - apiVersion: v1
      kind: Policy
      predicates:
      - name: MatchNodeSelector
      - name: PodFitsPorts
      priorities: []
    expect:
    - {pods: {phase: Pending, message: free ports}, count: 1}
    - {pods: {phase: Failed}, count: 0}
    - {finding: retry-storm, count: 0}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {region: infra}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {region: infra}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {region: primary}
---
apiVersion: v1
kind: Node
metadata:
  name: node-4
  labels: {region: primary}
---
apiVersion: v1
kind: Policy
predicates:
- name: MatchNodeSelector
priorities: []
---
apiVersion: v1
kind: ReplicationController
metadata: {name: router}
spec:
  replicas: 3
  selector: {app: router}
  template:
    metadata:
      labels: {app: router}
    spec:
      nodeSelector: {region: infra}
      containers:
      - name: router
        image: router:1
        resources:
          requests: {cpu: 200m, memory: 256Mi}
        ports:
        - {containerPort: 80, hostPort: 80}
