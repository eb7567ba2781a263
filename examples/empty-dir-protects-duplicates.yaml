apiVersion: podyard/v1
kind: Scenario
metadata: {name: empty-dir-protects-duplicates}
spec:
  title: An emptyDir keeps the descheduler away
  description: |
    Three replicas share one node, since the others were cordoned when they started. The nodes
    return and `RemoveDuplicates` is on, but nothing moves.

    The pods mount an `emptyDir` for `/tmp`. Its data would be lost, so the evictor protects them by
    default, and the real log mentions that only at `-v 4`. A sidecar injector that adds such a
    volume has the same effect on every pod that it touches.
  deschedulerInterval: 10
  view: {panel: descheduler}
  steps:
  - run: kubectl uncordon node-2 node-3
    wait: 20
  variants:
  - name: protected
    expect:
    - {pods: {workload: deployment/web, ready: true, node: node-1}, count: 3}
    - {finding: violation-not-evicted}
  - name: evict-local-storage
    description: The policy says that such data may be lost.
    objects:
    - apiVersion: descheduler/v1alpha2
      kind: DeschedulerPolicy
      profiles:
      - name: default
        pluginConfig:
        - name: DefaultEvictor
          args: {evictLocalStoragePods: true}
        - name: RemoveDuplicates
        plugins:
          balance:
            enabled: [RemoveDuplicates]
    expect:
    - {evictions: {plugin: RemoveDuplicates}, count: 2}
    - {pods: {ready: true}, per: kubernetes.io/hostname, count: 1}
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
---
apiVersion: v1
kind: Node
metadata: {name: node-2}
spec:
  unschedulable: true
---
apiVersion: v1
kind: Node
metadata: {name: node-3}
spec:
  unschedulable: true
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      volumes:
      - {name: tmp, emptyDir: {}}
      containers:
      - name: web
        image: web:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
        volumeMounts:
        - {name: tmp, mountPath: /tmp}
---
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
- name: default
  pluginConfig:
  - name: RemoveDuplicates
  plugins:
    balance:
      enabled: [RemoveDuplicates]
