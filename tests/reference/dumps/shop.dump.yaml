apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T20:04:45Z"
    labels:
      kubernetes.io/metadata.name: default
    name: default
    resourceVersion: "24"
    uid: 37bd700b-6939-40e1-b487-07993ea7d6e4
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T20:04:45Z"
    labels:
      kubernetes.io/metadata.name: kube-node-lease
    name: kube-node-lease
    resourceVersion: "32"
    uid: 66a12860-81c2-4bb3-8073-9869d05a0eba
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T20:04:45Z"
    labels:
      kubernetes.io/metadata.name: kube-public
    name: kube-public
    resourceVersion: "14"
    uid: 66fe5b6f-cdfd-45ce-8a71-72e60bfc06cb
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T20:04:45Z"
    labels:
      kubernetes.io/metadata.name: kube-system
    name: kube-system
    resourceVersion: "4"
    uid: b30358be-a27c-4391-a6a4-a5486ea94b3a
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T20:04:47Z"
    labels:
      kubernetes.io/metadata.name: team-a
    name: team-a
    resourceVersion: "184"
    uid: eae73a66-f461-4bc4-8074-712e2a6b2805
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: v1
  kind: Namespace
  metadata:
    creationTimestamp: "2026-12-25T20:04:47Z"
    labels:
      kubernetes.io/metadata.name: team-b
    name: team-b
    resourceVersion: "185"
    uid: d8297d0f-3c2d-49ff-b2a0-30cb888c0881
  spec:
    finalizers:
    - kubernetes
  status:
    phase: Active
- apiVersion: scheduling.k8s.io/v1
  description: Used for system critical pods that must run in the cluster, but can
    be moved to another node if necessary.
  kind: PriorityClass
  metadata:
    creationTimestamp: "2026-12-25T20:04:46Z"
    generation: 1
    name: system-cluster-critical
    resourceVersion: "52"
    uid: c57c875c-6605-4eb0-b220-247ad58a5c5d
  preemptionPolicy: PreemptLowerPriority
  value: 2000000000
- apiVersion: scheduling.k8s.io/v1
  description: Used for system critical pods that must not be moved from their current
    node.
  kind: PriorityClass
  metadata:
    creationTimestamp: "2026-12-25T20:04:46Z"
    generation: 1
    name: system-node-critical
    resourceVersion: "51"
    uid: ba6bc77e-c1e9-4dea-bfb8-0c4df5385bd7
  preemptionPolicy: PreemptLowerPriority
  value: 2000001000
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-25T20:04:50Z"
    labels:
      kubernetes.io/hostname: master-1
      topology.kubernetes.io/zone: east
    name: master-1
    resourceVersion: "188"
    uid: b8d5ba3f-7f26-4275-bd95-be638cefde5b
  spec:
    taints:
    - effect: NoSchedule
      key: node-role.kubernetes.io/control-plane
  status:
    allocatable:
      cpu: "2"
      memory: 4Gi
      pods: "110"
    capacity:
      cpu: "2"
      memory: 4Gi
      pods: "110"
    conditions:
    - lastHeartbeatTime: null
      lastTransitionTime: null
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-25T20:04:50Z"
    labels:
      kubernetes.io/hostname: worker-1
      topology.kubernetes.io/zone: east
    name: worker-1
    resourceVersion: "189"
    uid: d2e62451-33f3-4997-97da-5d9e26ceb729
  spec: {}
  status:
    allocatable:
      cpu: "2"
      memory: 4Gi
      pods: "110"
    capacity:
      cpu: "2"
      memory: 4Gi
      pods: "110"
    conditions:
    - lastHeartbeatTime: null
      lastTransitionTime: null
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Node
  metadata:
    creationTimestamp: "2026-12-25T20:04:50Z"
    labels:
      kubernetes.io/hostname: worker-2
      topology.kubernetes.io/zone: west
    name: worker-2
    resourceVersion: "402"
    uid: 3d692fb2-c1ff-4bea-a5a0-78ffc7af890a
  spec:
    taints:
    - effect: NoSchedule
      key: node.kubernetes.io/unschedulable
      timeAdded: "2026-12-25T20:05:04Z"
    unschedulable: true
  status:
    allocatable:
      cpu: "2"
      memory: 4Gi
      pods: "110"
    capacity:
      cpu: "2"
      memory: 4Gi
      pods: "110"
    conditions:
    - lastHeartbeatTime: null
      lastTransitionTime: null
      status: "True"
      type: Ready
    daemonEndpoints:
      kubeletEndpoint:
        Port: 0
    nodeInfo:
      architecture: ""
      bootID: ""
      containerRuntimeVersion: ""
      kernelVersion: ""
      kubeProxyVersion: ""
      kubeletVersion: ""
      machineID: ""
      operatingSystem: ""
      osImage: ""
      systemUUID: ""
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T20:04:47Z"
    labels:
      component: apiserver
      provider: kubernetes
    name: kubernetes
    namespace: default
    resourceVersion: "187"
    uid: c8551070-12a9-49a5-980b-cab214b781fa
  spec:
    clusterIP: 127.1.0.1
    clusterIPs:
    - 127.1.0.1
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 443
      protocol: TCP
      targetPort: 36561
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T20:04:58Z"
    generateName: collector-
    generation: 1
    labels:
      app: collector
      controller-revision-hash: 6ddff6cffb
      pod-template-generation: "2"
    name: collector-k8kmk
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: collector
      uid: 1caccf2a-f4e5-47f3-a4fa-a123af2bb1ef
    resourceVersion: "377"
    uid: b7d6893e-238d-4ebb-9a34-a1b6b6578195
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - worker-1
    containers:
    - image: registry.acme.example/shop/app:2
      imagePullPolicy: IfNotPresent
      name: main
      resources:
        requests:
          cpu: 100m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: worker-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/disk-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/memory-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/pid-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/unschedulable
      operator: Exists
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:58Z"
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:58Z"
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:58Z"
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:58Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:58Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.acme.example/shop/app:2
      imageID: ""
      lastState: {}
      name: main
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T20:04:58Z"
    phase: Running
    qosClass: Burstable
    startTime: "2026-12-25T20:04:58Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T20:04:58Z"
    generateName: collector-
    generation: 1
    labels:
      app: collector
      controller-revision-hash: 6ddff6cffb
      pod-template-generation: "2"
    name: collector-rg9kj
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: collector
      uid: 1caccf2a-f4e5-47f3-a4fa-a123af2bb1ef
    resourceVersion: "365"
    uid: 8ca29afc-3eee-4fe3-abb9-3b1679add549
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - worker-2
    containers:
    - image: registry.acme.example/shop/app:2
      imagePullPolicy: IfNotPresent
      name: main
      resources:
        requests:
          cpu: 100m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: worker-2
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/disk-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/memory-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/pid-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/unschedulable
      operator: Exists
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:58Z"
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:58Z"
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:58Z"
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:58Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:58Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.acme.example/shop/app:2
      imageID: ""
      lastState: {}
      name: main
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T20:04:58Z"
    phase: Running
    qosClass: Burstable
    startTime: "2026-12-25T20:04:58Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T20:04:50Z"
    generateName: ledger-
    generation: 1
    labels:
      app: ledger
      apps.kubernetes.io/pod-index: "0"
      controller-revision-hash: ledger-6cb65779f6
      statefulset.kubernetes.io/pod-name: ledger-0
    name: ledger-0
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: ledger
      uid: b184e27b-8082-4c0d-9c54-baa1a324bd95
    resourceVersion: "246"
    uid: 456c986e-8cc5-4e8a-9162-0a72b2dd5914
  spec:
    containers:
    - image: registry.acme.example/shop/app:1
      imagePullPolicy: IfNotPresent
      name: main
      resources:
        requests:
          cpu: 100m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    hostname: ledger-0
    nodeName: worker-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    subdomain: ledger
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:51Z"
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:51Z"
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:51Z"
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:51Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:51Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.acme.example/shop/app:1
      imageID: ""
      lastState: {}
      name: main
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T20:04:51Z"
    phase: Running
    qosClass: Burstable
    startTime: "2026-12-25T20:04:51Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T20:04:51Z"
    generateName: ledger-
    generation: 1
    labels:
      app: ledger
      apps.kubernetes.io/pod-index: "1"
      controller-revision-hash: ledger-6cb65779f6
      statefulset.kubernetes.io/pod-name: ledger-1
    name: ledger-1
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: ledger
      uid: b184e27b-8082-4c0d-9c54-baa1a324bd95
    resourceVersion: "263"
    uid: efa13d49-07b2-4de2-9675-1693d9e86b01
  spec:
    containers:
    - image: registry.acme.example/shop/app:1
      imagePullPolicy: IfNotPresent
      name: main
      resources:
        requests:
          cpu: 100m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    hostname: ledger-1
    nodeName: worker-2
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    subdomain: ledger
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:51Z"
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:51Z"
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:51Z"
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:51Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:51Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.acme.example/shop/app:1
      imageID: ""
      lastState: {}
      name: main
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T20:04:51Z"
    phase: Running
    qosClass: Burstable
    startTime: "2026-12-25T20:04:51Z"
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      podyard/runs-for: 1s
    creationTimestamp: "2026-12-25T20:04:50Z"
    generateName: migrate-
    generation: 1
    labels:
      batch.kubernetes.io/controller-uid: dfb6edea-fe7c-444b-882d-06fbc326b2f1
      batch.kubernetes.io/job-name: migrate
      controller-uid: dfb6edea-fe7c-444b-882d-06fbc326b2f1
      job-name: migrate
    name: migrate-lgqnp
    namespace: default
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: migrate
      uid: dfb6edea-fe7c-444b-882d-06fbc326b2f1
    resourceVersion: "271"
    uid: cbd765ac-c764-4826-9c24-8557a507a5f8
  spec:
    containers:
    - image: registry.acme.example/shop/app:1
      imagePullPolicy: IfNotPresent
      name: main
      resources:
        requests:
          cpu: 100m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: worker-2
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:52Z"
      status: "False"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:52Z"
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:52Z"
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:52Z"
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:52Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.acme.example/shop/app:1
      imageID: ""
      lastState: {}
      name: main
      ready: false
      restartCount: 0
      started: false
      state:
        terminated:
          exitCode: 0
          finishedAt: "2026-12-25T20:04:52Z"
          reason: Completed
          startedAt: "2026-12-25T20:04:51Z"
    phase: Succeeded
    qosClass: Burstable
    startTime: "2026-12-25T20:04:51Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T20:05:03Z"
    generateName: reports-86f6548488-
    generation: 1
    labels:
      app: reports
      pod-template-hash: 86f6548488
    name: reports-86f6548488-48l22
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: reports-86f6548488
      uid: 36888f3f-16b5-443a-8f1e-fa318f2c4c7a
    resourceVersion: "403"
    uid: f75f8715-14c1-4b0b-97d4-0369b370b01a
  spec:
    containers:
    - image: reports:1
      imagePullPolicy: IfNotPresent
      name: reports
      resources:
        requests:
          cpu: "3"
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:05:03Z"
      message: '0/3 nodes are available: 1 Insufficient cpu, 1 node(s) had untolerated
        taint(s), 1 node(s) were unschedulable. no new claims to deallocate, preemption:
        0/3 nodes are available: 3 Preemption is not helpful for scheduling.'
      observedGeneration: 1
      reason: Unschedulable
      status: "False"
      type: PodScheduled
    phase: Pending
    qosClass: Burstable
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T20:04:56Z"
    generateName: storefront-5d7889c959-
    generation: 1
    labels:
      app: storefront
      pod-template-hash: 5d7889c959
    name: storefront-5d7889c959-7v748
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: storefront-5d7889c959
      uid: 5df519ac-b6b6-41eb-a9e1-27bcf2b2848b
    resourceVersion: "336"
    uid: a506bcb1-e823-416f-8c78-9a73cc8820e2
  spec:
    containers:
    - args:
      - --api-key=sesame
      env:
      - name: DB_PASSWORD
        value: hunter2
      image: registry.acme.example/shop/app:2
      imagePullPolicy: IfNotPresent
      name: main
      resources:
        requests:
          cpu: 100m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: worker-2
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:56Z"
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:56Z"
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:56Z"
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:56Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:56Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.acme.example/shop/app:2
      imageID: ""
      lastState: {}
      name: main
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T20:04:56Z"
    phase: Running
    qosClass: Burstable
    startTime: "2026-12-25T20:04:56Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T20:04:56Z"
    generateName: storefront-5d7889c959-
    generation: 1
    labels:
      app: storefront
      pod-template-hash: 5d7889c959
    name: storefront-5d7889c959-lscp7
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: storefront-5d7889c959
      uid: 5df519ac-b6b6-41eb-a9e1-27bcf2b2848b
    resourceVersion: "312"
    uid: 396349a2-f9d6-4f34-8ad6-d067c702c07f
  spec:
    containers:
    - args:
      - --api-key=sesame
      env:
      - name: DB_PASSWORD
        value: hunter2
      image: registry.acme.example/shop/app:2
      imagePullPolicy: IfNotPresent
      name: main
      resources:
        requests:
          cpu: 100m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: worker-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:56Z"
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:56Z"
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:56Z"
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:56Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:56Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.acme.example/shop/app:2
      imageID: ""
      lastState: {}
      name: main
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T20:04:56Z"
    phase: Running
    qosClass: Burstable
    startTime: "2026-12-25T20:04:56Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-25T20:04:56Z"
    generateName: storefront-5d7889c959-
    generation: 1
    labels:
      app: storefront
      pod-template-hash: 5d7889c959
    name: storefront-5d7889c959-vj46b
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: storefront-5d7889c959
      uid: 5df519ac-b6b6-41eb-a9e1-27bcf2b2848b
    resourceVersion: "288"
    uid: 47feb1e4-e039-4465-9f3e-23e8c4e31d2c
  spec:
    containers:
    - args:
      - --api-key=sesame
      env:
      - name: DB_PASSWORD
        value: hunter2
      image: registry.acme.example/shop/app:2
      imagePullPolicy: IfNotPresent
      name: main
      resources:
        requests:
          cpu: 100m
          memory: 128Mi
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: worker-2
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:56Z"
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:56Z"
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:56Z"
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:56Z"
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-25T20:04:56Z"
      status: "True"
      type: PodScheduled
    containerStatuses:
    - image: registry.acme.example/shop/app:2
      imageID: ""
      lastState: {}
      name: main
      ready: true
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-25T20:04:56Z"
    phase: Running
    qosClass: Burstable
    startTime: "2026-12-25T20:04:56Z"
- apiVersion: apps/v1
  data:
    spec:
      template:
        $patch: replace
        metadata:
          labels:
            app: collector
        spec:
          containers:
          - image: registry.acme.example/shop/app:1
            imagePullPolicy: IfNotPresent
            name: main
            resources:
              requests:
                cpu: 100m
                memory: 128Mi
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
  kind: ControllerRevision
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "1"
    creationTimestamp: "2026-12-25T20:04:50Z"
    labels:
      app: collector
      controller-revision-hash: 67fb764b9f
    name: collector-67fb764b9f
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: collector
      uid: 1caccf2a-f4e5-47f3-a4fa-a123af2bb1ef
    resourceVersion: "200"
    uid: fca4b026-142b-40f0-898e-5655fb6d5da1
  revision: 1
- apiVersion: apps/v1
  data:
    spec:
      template:
        $patch: replace
        metadata:
          labels:
            app: collector
        spec:
          containers:
          - image: registry.acme.example/shop/app:2
            imagePullPolicy: IfNotPresent
            name: main
            resources:
              requests:
                cpu: 100m
                memory: 128Mi
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
  kind: ControllerRevision
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "2"
    creationTimestamp: "2026-12-25T20:04:58Z"
    labels:
      app: collector
      controller-revision-hash: 6ddff6cffb
    name: collector-6ddff6cffb
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: collector
      uid: 1caccf2a-f4e5-47f3-a4fa-a123af2bb1ef
    resourceVersion: "353"
    uid: bc6a424a-2fa0-41a8-8d0f-9806fe265762
  revision: 2
- apiVersion: apps/v1
  data:
    spec:
      template:
        $patch: replace
        metadata:
          labels:
            app: ledger
        spec:
          containers:
          - image: registry.acme.example/shop/app:1
            imagePullPolicy: IfNotPresent
            name: main
            resources:
              requests:
                cpu: 100m
                memory: 128Mi
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Always
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
  kind: ControllerRevision
  metadata:
    creationTimestamp: "2026-12-25T20:04:50Z"
    labels:
      app: ledger
      controller.kubernetes.io/hash: 6cb65779f6
    name: ledger-6cb65779f6
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: ledger
      uid: b184e27b-8082-4c0d-9c54-baa1a324bd95
    resourceVersion: "196"
    uid: b88e8b5d-06f7-47b7-9b2d-301ab2c295bd
  revision: 1
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "0"
      deployment.kubernetes.io/max-replicas: "0"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T20:05:00Z"
    generation: 1
    labels:
      app: reports
      pod-template-hash: 7f7d449f5d
    name: reports-7f7d449f5d
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: reports
      uid: d7a66c77-bb45-4785-95c5-f23f68096caf
    resourceVersion: "381"
    uid: d91868df-f9a6-4d86-9c6c-14eaee974c24
  spec:
    replicas: 0
    selector:
      matchLabels:
        app: reports
        pod-template-hash: 7f7d449f5d
    template:
      metadata:
        labels:
          app: reports
          pod-template-hash: 7f7d449f5d
      spec:
        containers:
        - image: reports:1
          imagePullPolicy: IfNotPresent
          name: reports
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    observedGeneration: 1
    replicas: 0
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "1"
      deployment.kubernetes.io/max-replicas: "2"
      deployment.kubernetes.io/revision: "2"
    creationTimestamp: "2026-12-25T20:05:01Z"
    generation: 2
    labels:
      app: reports
      pod-template-hash: 86f6548488
    name: reports-86f6548488
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: reports
      uid: d7a66c77-bb45-4785-95c5-f23f68096caf
    resourceVersion: "399"
    uid: 36888f3f-16b5-443a-8f1e-fa318f2c4c7a
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: reports
        pod-template-hash: 86f6548488
    template:
      metadata:
        labels:
          app: reports
          pod-template-hash: 86f6548488
      spec:
        containers:
        - image: reports:1
          imagePullPolicy: IfNotPresent
          name: reports
          resources:
            requests:
              cpu: "3"
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    fullyLabeledReplicas: 1
    observedGeneration: 2
    replicas: 1
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "3"
      deployment.kubernetes.io/max-replicas: "4"
      deployment.kubernetes.io/revision: "2"
    creationTimestamp: "2026-12-25T20:04:56Z"
    generation: 3
    labels:
      app: storefront
      pod-template-hash: 5d7889c959
    name: storefront-5d7889c959
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: storefront
      uid: bfe90b89-106e-43e5-8c9a-716c2213da3f
    resourceVersion: "338"
    uid: 5df519ac-b6b6-41eb-a9e1-27bcf2b2848b
  spec:
    replicas: 3
    selector:
      matchLabels:
        app: storefront
        pod-template-hash: 5d7889c959
    template:
      metadata:
        labels:
          app: storefront
          pod-template-hash: 5d7889c959
      spec:
        containers:
        - args:
          - --api-key=sesame
          env:
          - name: DB_PASSWORD
            value: hunter2
          image: registry.acme.example/shop/app:2
          imagePullPolicy: IfNotPresent
          name: main
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 3
    fullyLabeledReplicas: 3
    observedGeneration: 3
    readyReplicas: 3
    replicas: 3
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "3"
      deployment.kubernetes.io/max-replicas: "4"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T20:04:50Z"
    generation: 4
    labels:
      app: storefront
      pod-template-hash: 854fd4f5dd
    name: storefront-854fd4f5dd
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: storefront
      uid: bfe90b89-106e-43e5-8c9a-716c2213da3f
    resourceVersion: "347"
    uid: efcb89b2-4926-4370-95c9-cd29dac878cf
  spec:
    replicas: 0
    selector:
      matchLabels:
        app: storefront
        pod-template-hash: 854fd4f5dd
    template:
      metadata:
        labels:
          app: storefront
          pod-template-hash: 854fd4f5dd
      spec:
        containers:
        - args:
          - --api-key=sesame
          env:
          - name: DB_PASSWORD
            value: hunter2
          image: registry.acme.example/shop/app:1
          imagePullPolicy: IfNotPresent
          name: main
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    observedGeneration: 4
    replicas: 0
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "2"
    creationTimestamp: "2026-12-25T20:05:00Z"
    generation: 3
    labels:
      app: reports
    name: reports
    namespace: default
    resourceVersion: "400"
    uid: d7a66c77-bb45-4785-95c5-f23f68096caf
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: reports
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: reports
      spec:
        containers:
        - image: reports:1
          imagePullPolicy: IfNotPresent
          name: reports
          resources:
            requests:
              cpu: "3"
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T20:05:00Z"
      lastUpdateTime: "2026-12-25T20:05:01Z"
      message: ReplicaSet "reports-86f6548488" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    - lastTransitionTime: "2026-12-25T20:05:03Z"
      lastUpdateTime: "2026-12-25T20:05:03Z"
      message: Deployment does not have minimum availability.
      reason: MinimumReplicasUnavailable
      status: "False"
      type: Available
    observedGeneration: 3
    replicas: 1
    unavailableReplicas: 1
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "2"
    creationTimestamp: "2026-12-25T20:04:50Z"
    generation: 2
    name: storefront
    namespace: default
    resourceVersion: "348"
    uid: bfe90b89-106e-43e5-8c9a-716c2213da3f
  spec:
    progressDeadlineSeconds: 600
    replicas: 3
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: storefront
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: storefront
      spec:
        containers:
        - args:
          - --api-key=sesame
          env:
          - name: DB_PASSWORD
            value: hunter2
          image: registry.acme.example/shop/app:2
          imagePullPolicy: IfNotPresent
          name: main
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 3
    conditions:
    - lastTransitionTime: "2026-12-25T20:04:51Z"
      lastUpdateTime: "2026-12-25T20:04:51Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-25T20:04:50Z"
      lastUpdateTime: "2026-12-25T20:04:57Z"
      message: ReplicaSet "storefront-5d7889c959" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 2
    readyReplicas: 3
    replicas: 3
    updatedReplicas: 3
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    creationTimestamp: "2026-12-25T20:04:50Z"
    generation: 1
    name: ledger
    namespace: default
    resourceVersion: "264"
    uid: b184e27b-8082-4c0d-9c54-baa1a324bd95
  spec:
    persistentVolumeClaimRetentionPolicy:
      whenDeleted: Retain
      whenScaled: Retain
    podManagementPolicy: OrderedReady
    replicas: 2
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: ledger
    serviceName: ledger
    template:
      metadata:
        labels:
          app: ledger
      spec:
        containers:
        - image: registry.acme.example/shop/app:1
          imagePullPolicy: IfNotPresent
          name: main
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
    updateStrategy:
      rollingUpdate:
        partition: 0
      type: RollingUpdate
  status:
    availableReplicas: 2
    collisionCount: 0
    currentReplicas: 2
    currentRevision: ledger-6cb65779f6
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    updateRevision: ledger-6cb65779f6
    updatedReplicas: 2
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "2"
    creationTimestamp: "2026-12-25T20:04:50Z"
    generation: 2
    name: collector
    namespace: default
    resourceVersion: "378"
    uid: 1caccf2a-f4e5-47f3-a4fa-a123af2bb1ef
  spec:
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: collector
    template:
      metadata:
        labels:
          app: collector
      spec:
        containers:
        - image: registry.acme.example/shop/app:2
          imagePullPolicy: IfNotPresent
          name: main
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
    updateStrategy:
      rollingUpdate:
        maxSurge: 0
        maxUnavailable: 1
      type: RollingUpdate
  status:
    currentNumberScheduled: 2
    desiredNumberScheduled: 2
    numberAvailable: 2
    numberMisscheduled: 0
    numberReady: 2
    observedGeneration: 2
    updatedNumberScheduled: 2
- apiVersion: batch/v1
  kind: Job
  metadata:
    creationTimestamp: "2026-12-25T20:04:50Z"
    generation: 1
    labels:
      batch.kubernetes.io/controller-uid: dfb6edea-fe7c-444b-882d-06fbc326b2f1
      batch.kubernetes.io/job-name: migrate
      controller-uid: dfb6edea-fe7c-444b-882d-06fbc326b2f1
      job-name: migrate
    name: migrate
    namespace: default
    resourceVersion: "272"
    uid: dfb6edea-fe7c-444b-882d-06fbc326b2f1
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: dfb6edea-fe7c-444b-882d-06fbc326b2f1
    suspend: false
    template:
      metadata:
        annotations:
          podyard/runs-for: 1s
        labels:
          batch.kubernetes.io/controller-uid: dfb6edea-fe7c-444b-882d-06fbc326b2f1
          batch.kubernetes.io/job-name: migrate
          controller-uid: dfb6edea-fe7c-444b-882d-06fbc326b2f1
          job-name: migrate
      spec:
        containers:
        - image: registry.acme.example/shop/app:1
          imagePullPolicy: IfNotPresent
          name: main
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    completionTime: "2026-12-25T20:04:52Z"
    conditions:
    - lastProbeTime: "2026-12-25T20:04:52Z"
      lastTransitionTime: "2026-12-25T20:04:52Z"
      message: Reached expected number of succeeded pods
      reason: CompletionsReached
      status: "True"
      type: SuccessCriteriaMet
    - lastProbeTime: "2026-12-25T20:04:52Z"
      lastTransitionTime: "2026-12-25T20:04:52Z"
      message: Reached expected number of succeeded pods
      reason: CompletionsReached
      status: "True"
      type: Complete
    ready: 0
    startTime: "2026-12-25T20:04:50Z"
    succeeded: 1
    terminating: 0
    uncountedTerminatedPods: {}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata:
    creationTimestamp: "2026-12-25T20:04:50Z"
    generation: 1
    name: storefront
    namespace: default
    resourceVersion: "351"
    uid: a9ca2a4e-c346-45bb-9b63-51c2b5a8043f
  spec:
    minAvailable: 2
    selector:
      matchLabels:
        app: storefront
  status:
    conditions:
    - lastTransitionTime: "2026-12-25T20:04:51Z"
      message: ""
      observedGeneration: 1
      reason: SufficientPods
      status: "True"
      type: DisruptionAllowed
    currentHealthy: 3
    desiredHealthy: 2
    disruptionsAllowed: 1
    expectedPods: 3
    observedGeneration: 1
kind: List
metadata:
  resourceVersion: ""
