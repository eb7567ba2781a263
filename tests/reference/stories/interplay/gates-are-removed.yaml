apiVersion: podyard/v1
kind: Scenario
metadata: {name: gates-are-removed}
spec:
  title: Gated pods count against a quota, and may be steered before their last gate goes
  wait: 30
  steps:
  - kubectl patch pod steered -p '{"spec":{"nodeSelector":{"kubernetes.io/hostname":"node-2"}}}'
  - kubectl patch pod steered --type=json -p '[{"op":"remove","path":"/spec/schedulingGates"}]'
  - kubectl patch pod half --type=json -p '[{"op":"remove","path":"/spec/schedulingGates/0"}]'
  - kubectl patch pod half -p '{"spec":{"schedulingGates":[{"name":"example.com/new"}]}}'
  - kubectl patch pod steered -p '{"spec":{"nodeSelector":{"kubernetes.io/hostname":"node-1"}}}'
  - kubectl run extra --image=app:1 --labels=app=extra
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
kind: ResourceQuota
metadata: {name: pods}
spec:
  hard: {pods: '2'}
---
apiVersion: v1
kind: Pod
metadata:
  name: steered
  labels: {app: steered}
spec:
  schedulingGates:
  - {name: example.com/a}
  containers:
  - {name: main, image: 'app:1'}
---
apiVersion: v1
kind: Pod
metadata:
  name: half
  labels: {app: half}
spec:
  schedulingGates:
  - {name: example.com/a}
  - {name: example.com/b}
  containers:
  - {name: main, image: 'app:1'}
