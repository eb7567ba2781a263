apiVersion: podyard/v1
kind: Scenario
metadata: {name: zonal-disk-gets-no-node}
spec:
  title: The autoscaler cannot help a disk in another zone
  description: |
    The database's disk is in zone b, whose last node is gone. The only node group may still grow,
    but it makes nodes in zone a, from where the disk cannot be reached.

    A workload with zonal disks needs a group in each of their zones.
  initialWait: 30
  steps:
  - run: kubectl get events --field-selector reason=NotTriggerScaleUp
    wait: 90
  variants:
  - name: one-group
    expect:
    - {finding: scale-up-refused, subject: db}
  - name: group-for-each-zone
    steps:
    - run: kubectl apply -f -
      stdin: |
        apiVersion: podyard/v1
        kind: NodeGroup
        metadata: {name: workers-b}
        spec:
          max: 3
          template:
            metadata:
              labels: {pool: workers-b, topology.kubernetes.io/zone: b}
      wait: 90
    expect:
    - {pods: {workload: deployment/db, ready: true}, count: 1}
---
apiVersion: podyard/v1
kind: NodeGroup
metadata: {name: workers-a}
spec:
  min: 1
  max: 3
  template:
    metadata:
      labels: {pool: workers-a, topology.kubernetes.io/zone: a}
    status:
      allocatable: {cpu: 4, memory: 8Gi}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk}
spec:
  capacity: {storage: 10Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: ebs.csi.aws.com, volumeHandle: disk}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - {key: topology.kubernetes.io/zone, operator: In, values: [b]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  volumeName: disk
  resources:
    requests: {storage: 10Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: db}
spec:
  replicas: 1
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      volumes:
      - name: data
        persistentVolumeClaim: {claimName: data}
      containers:
      - name: db
        image: db:1
        resources:
          requests: {cpu: 1, memory: 2Gi}
