apiVersion: podyard/v1
kind: Scenario
metadata: {name: 12-descheduler}
spec:
  title: The descheduler
  description: |
    The scheduler never revisits a decision. The **descheduler** does: in rounds, its strategies
    pick pods to evict, and the scheduler places their replacements. Its evictor protects pods that
    would be unsafe to lose.

    Two nodes have just come back from maintenance, and all of `web` is on the third. The
    descheduler is running and moves nothing. Have it even the pods out.
  deschedulerInterval: 10
  view: {panel: descheduler}
  initialWait: 2
  steps:
  - kubectl uncordon node-2 node-3
  goal:
  - pods: {workload: deployment/web, ready: true}
    per: kubernetes.io/hostname
    count: 2
    note: Every node has two ready web pods
  - evictions: {by: descheduler}
    note: The descheduler moved them
  - finding: eviction-loop
    count: 0
    note: It does not keep evicting
  hints:
  - Only the taints strategy is on, and no node is tainted. Which strategy is about replicas that share a node?
  - With `RemoveDuplicates` on, select a web pod to see what protects it.
  - The pods' `emptyDir` is only a cache. Under **Arguments and protections**, switch on **Evict pods with local storage** (`evictLocalStoragePods`).
  solution:
  - run: kubectl apply -f -
    wait: 25
    stdin: |
      apiVersion: descheduler/v1alpha2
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
  replicas: 6
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      volumes:
      - {name: cache, emptyDir: {}}
      containers:
      - name: web
        image: web:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
---
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
- name: default
  pluginConfig:
  - name: RemovePodsViolatingNodeTaints
  plugins:
    deschedule:
      enabled: [RemovePodsViolatingNodeTaints]
