apiVersion: podyard/v1
kind: Scenario
metadata:
  name: runtime-class-steers
spec:
  title: A RuntimeClass adds a selector, a toleration and overhead
  wait: 30
  steps:
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: safe}
      spec:
        replicas: 3
        selector:
          matchLabels: {app: safe}
        template:
          metadata:
            labels: {app: safe}
          spec:
            containers:
            - name: main
              image: app:1
              resources:
                requests: {cpu: '1'}
            runtimeClassName: sandbox
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: lost}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: lost}
        template:
          metadata:
            labels: {app: lost}
          spec:
            containers:
            - {name: main, image: 'app:1'}
            runtimeClassName: absent
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: torn
        labels: {app: torn}
      spec:
        containers:
        - {name: main, image: 'app:0'}
        runtimeClassName: sandbox
        nodeSelector: {runtime: plain}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1}
spec: {}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2, runtime: sandbox}
spec:
  taints:
  - {key: sandbox, effect: NoSchedule}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: sandbox
overhead:
  podFixed: {cpu: 500m}
scheduling:
  nodeSelector: {runtime: sandbox}
  tolerations:
  - {key: sandbox, operator: Exists}
