apiVersion: podyard/v1
kind: Scenario
metadata: {name: label-keys}
spec:
  title: Where matchLabelKeys are written
  wait: 15
  steps: ['kubectl get pod web -o ''jsonpath=key={.spec.topologySpreadConstraints[0].labelSelector.matchExpressions[0].key}
      key={.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].labelSelector.matchExpressions[0].key}''']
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
kind: Pod
metadata:
  name: old
  labels: {app: web, rev: '1'}
spec:
  containers:
  - {name: main, image: 'app:1'}
  nodeName: node-1
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web, rev: '2'}
spec:
  containers:
  - {name: main, image: 'app:1'}
  topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: kubernetes.io/hostname
    whenUnsatisfiable: DoNotSchedule
    labelSelector:
      matchLabels: {app: web}
    matchLabelKeys: [rev]
  affinity:
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - labelSelector:
          matchLabels: {app: web}
        topologyKey: kubernetes.io/hostname
        matchLabelKeys: [rev]
