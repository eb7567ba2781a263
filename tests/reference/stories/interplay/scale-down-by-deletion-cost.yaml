apiVersion: podyard/v1
kind: Scenario
metadata: {name: scale-down-by-deletion-cost}
spec:
  title: A scale-down takes unready pods, then cheap ones, then those on crowded nodes
  wait: 30
  steps:
  - kubectl scale replicaset/costed replicaset/crowded --replicas=3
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
kind: Pod
metadata:
  name: costed-0
  labels: {app: costed}
  annotations: {controller.kubernetes.io/pod-deletion-cost: '5'}
spec:
  nodeName: node-1
  containers:
  - {name: main, image: 'app:0'}
---
apiVersion: v1
kind: Pod
metadata:
  name: costed-1
  labels: {app: costed}
  annotations: {controller.kubernetes.io/pod-deletion-cost: '9'}
spec:
  nodeName: node-1
  containers:
  - {name: main, image: 'app:1'}
---
apiVersion: v1
kind: Pod
metadata:
  name: costed-2
  labels: {app: costed}
  annotations: {controller.kubernetes.io/pod-deletion-cost: '-3'}
spec:
  nodeName: node-2
  containers:
  - {name: main, image: 'app:2'}
---
apiVersion: v1
kind: Pod
metadata:
  name: costed-3
  labels: {app: costed}
spec:
  nodeName: node-3
  containers:
  - {name: main, image: 'app:3'}
---
apiVersion: v1
kind: Pod
metadata:
  name: costed-4
  labels: {app: costed}
  annotations: {controller.kubernetes.io/pod-deletion-cost: '100', podyard/ready-after: never}
spec:
  nodeName: node-3
  containers:
  - {name: main, image: 'app:4'}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: costed}
spec:
  replicas: 5
  selector:
    matchLabels: {app: costed}
  template:
    metadata:
      labels: {app: costed}
    spec:
      containers:
      - {name: main, image: 'app:1'}
---
apiVersion: v1
kind: Pod
metadata:
  name: crowded-0
  labels: {app: crowded}
spec:
  nodeName: node-1
  containers:
  - {name: main, image: 'app:1'}
---
apiVersion: v1
kind: Pod
metadata:
  name: crowded-1
  labels: {app: crowded}
spec:
  nodeName: node-1
  containers:
  - {name: main, image: 'app:1'}
---
apiVersion: v1
kind: Pod
metadata:
  name: crowded-2
  labels: {app: crowded}
spec:
  nodeName: node-1
  containers:
  - {name: main, image: 'app:1'}
---
apiVersion: v1
kind: Pod
metadata:
  name: crowded-3
  labels: {app: crowded}
spec:
  nodeName: node-2
  containers:
  - {name: main, image: 'app:1'}
---
apiVersion: v1
kind: Pod
metadata:
  name: crowded-4
  labels: {app: crowded}
spec:
  nodeName: node-3
  containers:
  - {name: main, image: 'app:1'}
---
apiVersion: v1
kind: Pod
metadata:
  name: crowded-5
  labels: {app: crowded}
spec:
  nodeName: node-3
  containers:
  - {name: main, image: 'app:1'}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: crowded}
spec:
  replicas: 6
  selector:
    matchLabels: {app: crowded}
  template:
    metadata:
      labels: {app: crowded}
    spec:
      containers:
      - {name: main, image: 'app:1'}
