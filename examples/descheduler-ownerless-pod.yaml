apiVersion: podyard/v1
kind: Scenario
metadata: {name: descheduler-ownerless-pod}
spec:
  title: The descheduler evicts a pod that nothing replaces
  description: |
    Four pods with no owner sit three, one and none to a zone. One of them asks for an even spread.
    The descheduler promises never to evict a pod without an owner, because nothing would bring it
    back. It evicts one all the same.

    In release 0.20 the spread strategy evicted first and asked the evictor afterwards, which
    bypassed every protection. The victim is the pod whose name sorts first; that it carries the
    constraint is chance.

    This is [bug 1915416](https://bugzilla.redhat.com/show_bug.cgi?id=1915416), from OpenShift 4.7,
    and it was fixed. All three variants count protected pods, as that release did. Today's
    descheduler leaves them out before it counts.
  wait: 3
  deschedulerInterval: 0
  view: {panel: descheduler, groupBy: topology.kubernetes.io/zone}
  files:
    pod.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        generateName: mypod
        labels: {app: demo}
      spec:
        containers:
        - name: demo
          image: demo:1
          resources:
            requests: {cpu: 500m, memory: 512Mi}
    annotated.yaml: |
      apiVersion: v1
      kind: Pod
      metadata:
        generateName: mypod
        labels: {app: demo}
        annotations: {descheduler.alpha.kubernetes.io/evict: ''}
      spec:
        containers:
        - name: demo
          image: demo:1
          resources:
            requests: {cpu: 500m, memory: 512Mi}
  steps:
  - run: oc create -f pod.yaml
    note: Only worker-1 takes pods. These have the label and no constraint, so they join the first.
  - oc create -f pod.yaml
  - oc adm cordon worker-1
  - oc adm uncordon worker-2
  - run: oc create -f pod.yaml
    note: The zones now hold 3, 1 and 0.
    expect:
    - {pods: {node: worker-1}, count: 3}
    - {pods: {node: worker-2}, count: 1}
  - run: deschedule
    note: One round. It picks one pod of the fullest zone.
  - oc get pods -o wide
  variants:
  - name: reported
    description: The pick is evicted although it has no owner.
    quirks: [descheduler-spread-ignores-protection]
    objects:
    - apiVersion: v1
      kind: Node
      metadata:
        name: worker-3
        labels: {topology.kubernetes.io/zone: c}
      spec:
        unschedulable: true
    expect:
    - {object: pod/mypod-constrained, count: 0}
    - {pods: {selector: app=demo}, count: 3}
    - {finding: protected-pod-evicted}
  - name: expected
    description: The same pod is picked and then spared. The skew stays.
    quirks: [descheduler-spread-counts-all-pods]
    objects:
    - apiVersion: v1
      kind: Node
      metadata:
        name: worker-3
        labels: {topology.kubernetes.io/zone: c}
      spec:
        unschedulable: true
    expect:
    - {evictions: {}, count: 0}
    - {pods: {selector: app=demo}, count: 4}
    - {finding: violation-not-evicted}
  - name: annotated
    description: The check of the fix, on two workers. The evict annotation lifts a pod's protection.
    quirks: [descheduler-spread-counts-all-pods]
    steps:
    - oc create -f pod.yaml
    - run: oc create -f annotated.yaml
      note: This pod may be evicted.
    - oc adm cordon worker-1
    - oc adm uncordon worker-2
    - oc create -f pod.yaml
    - run: deschedule
      note: The zones hold 3 and 1. The annotated pod goes.
    - run: deschedule
      note: 2 and 1 are within maxSkew.
    expect:
    - {evictions: {by: descheduler}, count: 1}
    - {object: pod/mypod-constrained}
    - {output: already balanced}
    - {finding: any, count: 0}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {topology.kubernetes.io/zone: a}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
  labels: {topology.kubernetes.io/zone: b}
spec:
  unschedulable: true
---
apiVersion: operator.openshift.io/v1
kind: KubeDescheduler
metadata: {name: cluster, namespace: openshift-kube-descheduler-operator}
spec:
  mode: Automatic
  deschedulingIntervalSeconds: 3600
  profiles: [TopologyAndDuplicates]
---
apiVersion: v1
kind: Pod
metadata:
  name: mypod-constrained
  labels: {app: demo}
spec:
  topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
    labelSelector:
      matchLabels: {app: demo}
  containers:
  - name: demo
    image: demo:1
    resources:
      requests: {cpu: 500m, memory: 512Mi}
