apiVersion: podyard/v1
kind: Scenario
metadata: {name: declared-features}
spec:
  title: A pod that needs an ability of the kubelet
  wait: 15
  steps:
  - run: kubectl apply -f - --validate=false
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: on-old
        labels: {app: on-old}
      spec:
        containers:
        - {name: main, image: 'app:1'}
        nodeSelector: {kubernetes.io/hostname: old}
        initContainers:
        - name: helper
          image: app:1
          restartPolicy: Always
          restartPolicyRules:
          - action: RestartAllContainers
            exitCodes:
              operator: In
              values: [42]
      ---
      apiVersion: v1
      kind: Pod
      metadata:
        name: on-new
        labels: {app: on-new}
      spec:
        containers:
        - {name: main, image: 'app:1'}
        nodeSelector: {kubernetes.io/hostname: new}
        initContainers:
        - name: helper
          image: app:1
          restartPolicy: Always
          restartPolicyRules:
          - action: RestartAllContainers
            exitCodes:
              operator: In
              values: [42]
---
apiVersion: v1
kind: Node
metadata:
  name: old
  labels: {kubernetes.io/hostname: old}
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
  name: new
  labels: {kubernetes.io/hostname: new}
spec: {}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
  declaredFeatures: [RestartAllContainersOnContainerExits]
