apiVersion: podyard/v1
kind: Scenario
metadata: {name: released-volume-is-reused}
spec:
  title: A released volume serves a new claim only once its claimRef is cleared
  wait: 6
  steps:
  - kubectl delete pod/first pod/second
  - kubectl delete pvc/first pvc/second
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: third}
      spec:
        accessModes: [ReadWriteOnce]
        storageClassName: local
        resources:
          requests: {storage: 1Gi}
      ---
      apiVersion: v1
      kind: Pod
      metadata:
        name: third
        labels: {app: third}
      spec:
        volumes:
        - name: data
          persistentVolumeClaim: {claimName: third}
        containers:
        - {name: main, image: 'app:1'}
      ---
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: fourth}
      spec:
        accessModes: [ReadWriteOnce]
        storageClassName: now
        resources:
          requests: {storage: 1Gi}
      ---
      apiVersion: v1
      kind: Pod
      metadata:
        name: fourth
        labels: {app: fourth}
      spec:
        volumes:
        - name: data
          persistentVolumeClaim: {claimName: fourth}
        containers:
        - {name: main, image: 'app:1'}
  - kubectl patch pv disk-1 -p '{"spec":{"claimRef":null}}'
  # The real scheduler can miss the moment at which a volume becomes available.
  - kubectl annotate pv disk-1 sync=1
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
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: local}
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: now}
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: Immediate
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  storageClassName: local
  persistentVolumeReclaimPolicy: Retain
  local: {path: /mnt/disk-1}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values: [node-2]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-2}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  storageClassName: now
  persistentVolumeReclaimPolicy: Retain
  local: {path: /mnt/disk-2}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: kubernetes.io/hostname
          operator: In
          values: [node-1]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: first}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: local
  resources:
    requests: {storage: 1Gi}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: second}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: now
  resources:
    requests: {storage: 1Gi}
---
apiVersion: v1
kind: Pod
metadata:
  name: first
  labels: {app: first}
spec:
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: first}
  containers:
  - {name: main, image: 'app:1'}
---
apiVersion: v1
kind: Pod
metadata:
  name: second
  labels: {app: second}
spec:
  volumes:
  - name: data
    persistentVolumeClaim: {claimName: second}
  containers:
  - {name: main, image: 'app:1'}
