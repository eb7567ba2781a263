apiVersion: podyard/v1
kind: Scenario
metadata: {name: rollout-anti-affinity-deadlock}
spec:
  title: A rollout waits for a node that its own pods hold
  description: |
    Three replicas keep apart on three nodes. All is well until the first update.

    With three replicas the default strategy may add one pod and take none away. The new pod's
    anti-affinity matches the old pods, so it fits no node, and no old pod may go until the new one
    is ready.
  view: {panel: decisions}
  steps:
  - run: kubectl set image deployment/web web=web:2
    wait: 1
  - run: kubectl rollout status deployment/web --timeout=20s
  - kubectl get pods -o wide
  variants:
  - name: stuck
    description: The default strategy.
    expect:
    - {pods: {phase: Pending, message: anti-affinity}, count: 1}
    - {finding: stuck-rollout, subject: default/web}
  - name: one-at-a-time
    description: With `maxUnavailable` at 1, an old pod makes room first.
    objects:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 3
        strategy:
          rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: kubernetes.io/hostname
                  labelSelector:
                    matchLabels: {app: web}
            containers:
            - name: web
              image: web:1
              resources:
                requests: {cpu: 500m, memory: 512Mi}
    expect:
    - {object: deployment/web, field: status.updatedReplicas, equals: 3}
    - {pods: {workload: deployment/web, ready: true}, count: 3}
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
  replicas: 3
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels: {app: web}
      containers:
      - name: web
        image: web:1
        resources:
          requests: {cpu: 500m, memory: 512Mi}
