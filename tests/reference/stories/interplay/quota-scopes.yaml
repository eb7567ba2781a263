apiVersion: podyard/v1
kind: Scenario
metadata: {name: quota-scopes}
spec:
  title: Quota scopes count best-effort, terminating and high-priority pods apart
  wait: 30
  steps:
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: counted, namespace: team-a}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: counted}
        template:
          metadata:
            labels: {app: counted}
          spec:
            containers:
            - {name: main, image: 'app:1'}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: idle}
      spec:
        replicas: 4
        selector:
          matchLabels: {app: idle}
        template:
          metadata:
            labels: {app: idle}
          spec:
            containers:
            - {name: main, image: 'app:1'}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: timed}
      spec:
        parallelism: 3
        template:
          metadata:
            labels: {app: timed}
          spec:
            restartPolicy: Never
            activeDeadlineSeconds: 9000
            containers:
            - name: main
              image: app:1
              resources:
                requests: {cpu: 100m}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: high}
      spec:
        replicas: 4
        selector:
          matchLabels: {app: high}
        template:
          metadata:
            labels: {app: high}
          spec:
            priorityClassName: high
            containers:
            - name: main
              image: app:1
              resources:
                requests: {cpu: 200m}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: free}
      spec:
        replicas: 3
        selector:
          matchLabels: {app: free}
        template:
          metadata:
            labels: {app: free}
          spec:
            containers:
            - name: main
              image: app:1
              resources:
                requests: {cpu: 100m}
  - kubectl set image -n team-a deployment/counted main=app:2
  - kubectl create deployment second -n team-a --image=app:1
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
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: idle}
spec:
  hard: {pods: '2'}
  scopes: [BestEffort]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: timed}
spec:
  hard: {pods: '1'}
  scopes: [Terminating]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: high}
spec:
  hard: {requests.cpu: 500m}
  scopeSelector:
    matchExpressions:
    - scopeName: PriorityClass
      operator: In
      values: [high]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: counts, namespace: team-a}
spec:
  hard: {count/replicasets.apps: '1', count/deployments.apps: '1'}
