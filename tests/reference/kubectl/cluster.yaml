# The cluster that the read-only sessions look at, and the source of the recorded dump.
apiVersion: podyard/v1
kind: Scenario
metadata: {name: cluster}
spec:
  steps:
  - kubectl set image deployment/web main=app:2
  - kubectl annotate deployment/web kubernetes.io/change-cause=upgrade
  - kubectl cordon node-3
  - kubectl annotate ds agent resync=1
---
apiVersion: v1
kind: Namespace
metadata: {name: team-a, labels: {team: a}, annotations: {owner: platform}}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: a, node-role.kubernetes.io/worker: '', disk: ssd}
spec: {podCIDR: 192.0.2.0/25}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110', ephemeral-storage: 100Gi, example.com/gpu: '2'}
  allocatable: {cpu: 3920m, memory: 7901332Ki, pods: '110', ephemeral-storage: 90Gi, example.com/gpu: '2'}
  addresses: [{type: InternalIP, address: 192.0.2.201}, {type: Hostname, address: node-1}]
  nodeInfo: {kubeletVersion: v1.34.3, osImage: Linux, kernelVersion: 6.1.0, containerRuntimeVersion: 'containerd://2.1.0', operatingSystem: linux, architecture: amd64}
  conditions:
  - {type: Ready, status: 'True', reason: KubeletReady, message: kubelet is posting ready status}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2, topology.kubernetes.io/zone: b, node-role.kubernetes.io/worker: '', node-role.kubernetes.io/infra: ''}
status:
  capacity: {cpu: '4', memory: 8Gi, pods: '110'}
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.3}
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3, topology.kubernetes.io/zone: c}
spec:
  taints: [{key: dedicated, value: db, effect: NoSchedule}]
status:
  capacity: {cpu: '2', memory: 4Gi, pods: '20'}
  allocatable: {cpu: '2', memory: 4Gi, pods: '20'}
  nodeInfo: {kubeletVersion: v1.34.3}
  conditions: [{type: Ready, status: 'True'}]
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000
description: For what users wait on.
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: runsc
overhead: {podFixed: {cpu: 100m}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: local, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}
provisioner: kubernetes.io/no-provisioner
volumeBindingMode: WaitForFirstConsumer
allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [a, b]}]}]
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-1}
spec:
  drivers: [{name: disk.example.com, nodeID: node-1, allocatable: {count: 8}, topologyKeys: [topology.kubernetes.io/zone]}]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-1}
spec:
  capacity: {storage: 10Gi}
  accessModes: [ReadWriteOnce]
  storageClassName: local
  local: {path: /data}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-2}
spec:
  capacity: {storage: 20Gi}
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  storageClassName: local
  csi: {driver: disk.example.com, volumeHandle: disk-2}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [b]}]}]}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: spare}
spec: {accessModes: [ReadWriteOnce], storageClassName: local, resources: {requests: {storage: 1Ti}}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: bounds, namespace: team-a}
spec:
  limits: [{type: Container, max: {cpu: '2'}, default: {cpu: 500m}, defaultRequest: {cpu: 100m}}]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: share, namespace: team-a}
spec: {hard: {pods: '10', requests.cpu: '2', limits.cpu: '4'}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, clusterIP: None, ports: [{name: http, port: 80, targetPort: 8080}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {app: web}}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web, tier: front}}
    spec:
      priorityClassName: high
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}
      containers:
      - name: main
        image: app:1
        ports: [{containerPort: 8080, name: http}]
        resources: {requests: {cpu: 250m, memory: 256Mi}, limits: {memory: 512Mi}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      nodeSelector: {node-role.kubernetes.io/worker: ''}
      containers: [{name: main, image: 'agent:1', ports: [{containerPort: 9100, hostPort: 9100}]}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 2
  serviceName: db
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: main, image: 'db:1', volumeMounts: [{name: data, mountPath: /data}]}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], storageClassName: local, resources: {requests: {storage: 5Gi}}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: router, namespace: team-a}
spec:
  replicas: 2
  selector: {app: router}
  template:
    metadata: {labels: {app: router}}
    spec:
      containers: [{name: main, image: 'router:1'}, {name: logs, image: 'logs:1'}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch}
spec:
  parallelism: 2
  completions: 4
  template:
    metadata: {labels: {app: batch}}
    spec: {restartPolicy: Never, containers: [{name: main, image: 'batch:1'}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: done}
spec:
  template:
    metadata: {labels: {app: done}, annotations: {podyard/runs-for: 1s}}
    spec: {restartPolicy: Never, containers: [{name: main, image: 'batch:1'}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  schedule: 0 3 * * *
  suspend: true
  jobTemplate:
    spec:
      template:
        spec: {restartPolicy: OnFailure, containers: [{name: main, image: 'batch:1'}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 2, selector: {matchLabels: {app: web}}}
---
apiVersion: v1
kind: Pod
metadata: {name: huge, labels: {app: huge}}
spec:
  initContainers: [{name: setup, image: 'setup:1', command: [sh, -c, 'true']}]
  containers: [{name: main, image: 'app:1', resources: {requests: {cpu: '64'}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: gated, labels: {app: gated}}
spec:
  schedulingGates: [{name: example.com/wait}]
  containers: [{name: main, image: 'app:1'}]
---
apiVersion: v1
kind: Pod
metadata: {name: rejected, labels: {app: rejected}}
spec:
  nodeName: node-3
  containers: [{name: main, image: 'app:1', resources: {requests: {cpu: '3'}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: tool
  labels: {app: tool}
  annotations: {note: "two\nlines", podyard/ready-after: never}
spec:
  runtimeClassName: sandbox
  nodeSelector: {disk: ssd}
  tolerations: [{key: dedicated, value: db, effect: NoSchedule}, {key: spot, operator: Exists}]
  volumes:
  - {name: scratch, emptyDir: {}}
  - {name: host, hostPath: {path: /var/log}}
  - {name: settings, configMap: {name: settings}}
  - {name: keys, secret: {secretName: keys}}
  containers:
  - name: main
    image: tool:1
    command: [tool]
    args: [--watch, --level=2]
    env:
    - {name: MODE, value: fast}
    - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
    - {name: KEY, valueFrom: {secretKeyRef: {name: keys, key: api}}}
    readinessProbe: {httpGet: {path: /ready, port: 8080}, periodSeconds: 5}
    livenessProbe: {exec: {command: [tool, check]}}
    volumeMounts: [{name: scratch, mountPath: /tmp}, {name: host, mountPath: /logs, readOnly: true}]
    resources: {limits: {cpu: 500m, memory: 1Gi, example.com/gpu: '1'}}
