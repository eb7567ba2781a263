apiVersion: podyard/v1
kind: Scenario
metadata:
  name: job-completes
spec:
  title: A Job runs its completions in turn, and finished pods free their room
  wait: 30
  steps:
  - kubectl wait --for=condition=complete job/batch --timeout=60s
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: after
        labels: {app: after}
      spec:
        containers:
        - name: main
          image: app:1
          resources:
            requests: {cpu: '3'}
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
apiVersion: batch/v1
kind: Job
metadata: {name: batch}
spec:
  completions: 3
  parallelism: 2
  template:
    metadata:
      labels: {app: batch}
      annotations: {podyard/runs-for: 2s}
    spec:
      containers:
      - name: main
        image: app:1
        resources:
          requests: {cpu: '2'}
      restartPolicy: Never
