apiVersion: podyard/v1
kind: Scenario
metadata: {name: control-plane-counts-as-domain}
spec:
  title: A node that takes no pods holds a spread back
  description: |
    Six replicas spread over three workers, and only three start. The workers have room for all.

    A spread constraint counts every node that has the topology label, even one whose taint keeps
    the pods away. The control plane has 0 pods for ever, so with a `maxSkew` of 1 no worker may
    have 2.
  view: {panel: decisions}
  steps:
  - kubectl get pods -o wide
  variants:
  - name: pending
    expect:
    - {pods: {workload: deployment/web, ready: true}, count: 3}
    - {pods: {phase: Pending, message: topology spread}, count: 3}
  - name: honour-taints
    description: "`nodeTaintsPolicy: Honor` leaves out the nodes that the pods do not tolerate."
    objects:
    - apiVersion: apps/v1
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
            topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: kubernetes.io/hostname
              whenUnsatisfiable: DoNotSchedule
              nodeTaintsPolicy: Honor
              labelSelector:
                matchLabels: {app: web}
            containers:
            - name: web
              image: web:1
              resources:
                requests: {cpu: 500m, memory: 512Mi}
    expect:
    - {pods: {workload: deployment/web, ready: true}, count: 6}
    - {finding: any, count: 0}
---
apiVersion: v1
kind: Node
metadata:
  name: control-plane
  labels: {node-role.kubernetes.io/control-plane: ''}
spec:
  taints:
  - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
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
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: DoNotSchedule
        labelSelector:
          matchLabels: {app: web}
      containers:
      - name: web
        image: web:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
