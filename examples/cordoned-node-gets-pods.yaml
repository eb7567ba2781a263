apiVersion: podyard/v1
kind: Scenario
metadata: {name: cordoned-node-gets-pods}
spec:
  title: A new pod lands on a cordoned node
  description: |
    An administrator makes a node unschedulable and evacuates it. Soon a new pod runs there, while
    the node still says `SchedulingDisabled`.

    **The cause shown here is a hypothesis.** The report, against OpenShift 3.1, was closed as not
    reproducible. Back then the cordon reached the scheduler as one watch event, and neither a
    predicate nor the kubelet checked it again. A scheduler that missed the event would see an empty
    node, and prefer it.

    That explains the placement and leaves two things unexplained:

    - The reporter scaled **down**, from 4 to 3, which should create no pod. This story scales up.
    - The evacuated pods avoided the node. Here they go straight back to it.

    Two sets of controllers running at once, one of them with an old node list, would explain both.
    The report shows no sign of a second set.
  view: {panel: decisions, groupBy: region}
  steps:
  - oadm manage-node node-1 --schedulable=false
  - run: oadm manage-node node-1 --evacuate
    note: Evacuating deletes the pods. Their controller makes new ones, and the scheduler places those.
  - run: oc scale --replicas=6 rc web
    note: Two more pods to place. The Policy favours the zones that have the fewest.
  - oc get no
  - oc get pods -o wide
  expect:
  - {pods: {workload: rc/web, ready: true}, count: 6}
  - {object: node/node-1, field: spec.unschedulable, equals: true}
  variants:
  - name: reported
    description: The hypothesis. The scheduler never hears of the cordon.
    quirks: [scheduler-misses-cordons]
    expect:
    - {pods: {node: node-1, ready: true}, count: 2}
    - {finding: pod-on-cordoned-node}
  - name: expected
    description: The scheduler knows of the cordon.
    expect:
    - {pods: {node: node-1}, count: 0}
    - {finding: any, count: 0}
---
apiVersion: v1
kind: Node
metadata: {name: master-1}
spec:
  unschedulable: true
---
apiVersion: v1
kind: Node
metadata:
  name: infra-1
  labels: {region: infra, zone: default}
---
apiVersion: v1
kind: Node
metadata:
  name: infra-2
  labels: {region: infra, zone: default}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {region: primary, zone: east}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {region: primary, zone: west}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {region: primary, zone: north}
---
apiVersion: v1
kind: Policy
predicates:
- name: MatchNodeSelector
- name: PodFitsResources
- name: PodFitsPorts
- name: NoDiskConflict
- name: Region
  argument:
    serviceAffinity: {labels: [region]}
priorities:
- {name: LeastRequestedPriority, weight: 1}
- {name: ServiceSpreadingPriority, weight: 1}
- name: Zone
  weight: 2
  argument:
    serviceAntiAffinity: {label: zone}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports:
  - port: 8080
---
apiVersion: v1
kind: ReplicationController
metadata: {name: web}
spec:
  replicas: 4
  selector: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      nodeSelector: {region: primary}
      containers:
      - name: web
        image: web:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
