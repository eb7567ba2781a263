apiVersion: podyard/v1
kind: Scenario
metadata:
  name: quota-on-limits
spec:
  title: A quota on limits refuses pods that state none, and caps the rest
  wait: 30
  steps:
  - kubectl create quota cpu --hard=limits.cpu=2
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: vague}
      spec:
        replicas: 2
        selector:
          matchLabels: {app: vague}
        template:
          metadata:
            labels: {app: vague}
          spec:
            containers:
            - {name: main, image: 'app:1'}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 4
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - name: main
              image: app:1
              resources:
                requests: {cpu: 100m}
                limits: {cpu: 600m}
  - kubectl run bare --image=app:1 --labels=app=bare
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
