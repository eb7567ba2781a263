# What each kind's form starts from. A name gets a number where it is taken.
Node: {metadata: {name: node-1}, status: {allocatable: {cpu: "4", memory: 8Gi}}}
Namespace: {metadata: {name: team}}
Pod:
  metadata: {name: pod}
  spec: &spec
    containers: [{name: app, image: nginx, resources: {requests: {cpu: 500m, memory: 512Mi}}}]
Deployment: &replicated {metadata: {name: web}, spec: {replicas: 3, template: {spec: *spec}}}
DeploymentConfig: *replicated
ReplicaSet: *replicated
ReplicationController: *replicated
StatefulSet: {metadata: {name: db}, spec: {replicas: 3, template: {spec: *spec}}}
DaemonSet:
  metadata: {name: agent}
  spec:
    template:
      spec:
        containers: [{name: agent, image: busybox, resources: {requests: {cpu: 100m, memory: 128Mi}}}]
Job:
  metadata: {name: batch}
  spec: &job
    template:
      metadata: {annotations: {podyard/runs-for: 30s}}
      spec:
        restartPolicy: Never
        containers: [{name: job, image: busybox, resources: {requests: {cpu: 500m}}}]
CronJob: {metadata: {name: report}, spec: {schedule: "*/1 * * * *", jobTemplate: {spec: *job}}}
PodDisruptionBudget: {metadata: {name: budget}, spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}}
PriorityClass: {metadata: {name: high}, value: 1000}
ResourceQuota: {metadata: {name: quota}, spec: {hard: {pods: "10"}}}
LimitRange: {metadata: {name: defaults}, spec: {limits: [{type: Container, defaultRequest: {cpu: 250m}}]}}
RuntimeClass: {metadata: {name: kata}, handler: kata, overhead: {podFixed: {cpu: 250m}}}
Service: {metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
PersistentVolumeClaim:
  metadata: {name: data}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 10Gi}}}
PersistentVolume:
  metadata: {name: volume}
  spec: {accessModes: [ReadWriteOnce], capacity: {storage: 10Gi}, csi: {driver: ebs.csi.aws.com, volumeHandle: volume}}
StorageClass: {metadata: {name: standard}, provisioner: ebs.csi.aws.com, volumeBindingMode: WaitForFirstConsumer}
CSINode: {metadata: {name: node-1}, spec: {drivers: [{name: ebs.csi.aws.com, nodeID: node, allocatable: {count: 25}}]}}
KubeSchedulerConfiguration: {profiles: [{schedulerName: default-scheduler}]}
Policy:
  predicates: [{name: GeneralPredicates}]
  priorities: [{name: LeastRequestedPriority, weight: 1}]
Scheduler: {metadata: {name: cluster}}
DeschedulerPolicy: {profiles: [{name: default}]}
KubeDescheduler:
  metadata: {name: cluster}
  spec: {mode: Automatic, deschedulingIntervalSeconds: 60, profiles: [AffinityAndTaints]}

# What a new list item starts from, by its noun.
items:
  alternative: {matchExpressions: [{operator: In}]}
  claim: {metadata: {name: data}, spec: {resources: {requests: {storage: 10Gi}}}}
  constraint: {topologyKey: topology.kubernetes.io/zone, maxSkew: 1}
  container: {name: proxy, image: envoy}
  init container: {name: init, image: busybox}
  port: {containerPort: 8080, hostPort: 8080}
  preference: {weight: 50, preference: {matchExpressions: [{operator: In}]}, podAffinityTerm: {topologyKey: kubernetes.io/hostname}}
  priority: {weight: 1}
  resource: {weight: 1}
  rule: {topologyKey: kubernetes.io/hostname}
  volume: {name: data}
