apiVersion: podyard/v1
kind: Scenario
metadata:
  name: quota-holds-daemons-and-claims
  annotations: {reference/by-chance: 'placement,spread after'}
spec:
  title: A quota stops a DaemonSet and the claims of a StatefulSet, and ended pods free it
  wait: 6
  steps:
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: agent}
      spec:
        selector:
          matchLabels: {app: agent}
        template:
          metadata:
            labels: {app: agent}
          spec:
            containers:
            - {name: main, image: 'app:1'}
      ---
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db, namespace: team-a}
      spec:
        replicas: 3
        serviceName: db
        podManagementPolicy: Parallel
        volumeClaimTemplates:
        - metadata: {name: data}
          spec:
            accessModes: [ReadWriteOnce]
            storageClassName: ''
            resources:
              requests: {storage: 1Gi}
        selector:
          matchLabels: {app: db}
        template:
          metadata:
            labels: {app: db}
          spec:
            containers:
            - {name: main, image: 'app:1'}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: batch, namespace: team-b}
      spec:
        completions: 2
        template:
          metadata:
            labels: {app: batch}
            annotations: {podyard/runs-for: 1s}
          spec:
            restartPolicy: Never
            containers:
            - {name: main, image: 'app:1'}
  - sleep 6
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: after, namespace: team-b}
      spec:
        replicas: 3
        selector:
          matchLabels: {app: after}
        template:
          metadata:
            labels: {app: after}
          spec:
            containers:
            - {name: main, image: 'app:1'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1}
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
  labels: {kubernetes.io/hostname: node-2}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  conditions:
  - {type: Ready, status: 'True'}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: pods}
spec:
  hard: {pods: '2'}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: disks, namespace: team-a}
spec:
  hard: {requests.storage: 2Gi}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: pods, namespace: team-b}
spec:
  hard: {pods: '2', count/pods: '3'}
