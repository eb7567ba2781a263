apiVersion: podyard/v1
kind: Scenario
metadata: {name: claims-are-made-again}
spec:
  title: A pending member gets its deleted claim back, and a released volume refuses a claim of the same name
  wait: 30
  steps:
  - kubectl delete pvc data-db-0 kept --wait=false
  - kubectl annotate statefulset/db sync=1
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: disk-2}
      spec:
        capacity: {storage: 1Gi}
        accessModes: [ReadWriteOnce]
        storageClassName: slow
        hostPath: {path: /mnt/disk-2}
      ---
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: kept}
      spec:
        accessModes: [ReadWriteOnce]
        storageClassName: fast
        resources:
          requests: {storage: 1Gi}
        volumeName: disk-1
      ---
      apiVersion: v1
      kind: Pod
      metadata:
        name: user
        labels: {app: user}
      spec:
        volumes:
        - name: data
          persistentVolumeClaim: {claimName: kept}
        containers:
        - {name: main, image: 'app:1'}
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: second}
      spec:
        accessModes: [ReadWriteOnce]
        storageClassName: fast
        resources:
          requests: {storage: 1Gi}
  - sleep 3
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
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: kubernetes.io/no-provisioner
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: slow}
provisioner: kubernetes.io/no-provisioner
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: fast}
spec:
  hard: {fast.storageclass.storage.k8s.io/persistentvolumeclaims: '1'}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-1}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  storageClassName: fast
  hostPath: {path: /mnt/disk-1}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: kept}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: fast
  resources:
    requests: {storage: 1Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 1
  serviceName: db
  volumeClaimTemplates:
  - metadata: {name: data}
    spec:
      accessModes: [ReadWriteOnce]
      storageClassName: slow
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
