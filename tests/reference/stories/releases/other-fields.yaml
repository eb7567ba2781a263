apiVersion: podyard/v1
kind: Scenario
metadata: {name: other-fields}
spec:
  title: The fields of other kinds that a release keeps
  wait: 15
  steps: ['kubectl get job indexed -o ''jsonpath=succeededCount={.spec.successPolicy.rules[0].succeededCount}''', 'kubectl
      get job queued -o ''jsonpath=managedBy={.spec.managedBy}''', 'kubectl get service web -o ''jsonpath=trafficDistribution={.spec.trafficDistribution}''',
    'kubectl get pvc data -o ''jsonpath=volumeAttributesClassName={.spec.volumeAttributesClassName}''', 'kubectl get deployment
      devices -o ''jsonpath=name={.spec.template.spec.resourceClaims[0].name}''']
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
metadata: {name: indexed}
spec:
  completions: 1
  completionMode: Indexed
  successPolicy:
    rules:
    - {succeededCount: 1}
  template:
    metadata:
      labels: {app: indexed}
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: batch/v1
kind: Job
metadata: {name: queued}
spec:
  managedBy: example.com/queue
  template:
    metadata:
      labels: {app: queued}
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  clusterIP: None
  selector: {app: web}
  trafficDistribution: PreferClose
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ''
  volumeAttributesClassName: gold
  resources:
    requests: {storage: 1Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: devices}
spec:
  replicas: 0
  selector:
    matchLabels: {app: devices}
  template:
    metadata:
      labels: {app: devices}
    spec:
      containers:
      - {name: main, image: 'app:1'}
      resourceClaims:
      - {name: gpu, resourceClaimName: gpu}
