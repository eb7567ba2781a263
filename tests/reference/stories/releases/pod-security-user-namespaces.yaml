apiVersion: podyard/v1
kind: Scenario
metadata: {name: pod-security-user-namespaces}
spec:
  title: Pod Security and a pod in a user namespace
  wait: 15
  steps:
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: mounts
        namespace: team-a
        labels: {app: mounts}
      spec:
        containers:
        - name: main
          image: app:1
          securityContext: {procMount: Unmasked}
        hostUsers: false
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: root
        namespace: team-b
        labels: {app: root}
      spec:
        containers:
        - name: main
          image: app:1
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            seccompProfile: {type: RuntimeDefault}
            runAsUser: 0
        hostUsers: false
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: both
        namespace: team-b
        labels: {app: both}
      spec:
        containers:
        - name: main
          image: app:1
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            seccompProfile: {type: RuntimeDefault}
            procMount: Unmasked
            runAsNonRoot: true
          ports:
          - {containerPort: 80, hostPort: 80}
        hostUsers: false
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-a
  labels: {pod-security.kubernetes.io/enforce: baseline}
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-b
  labels: {pod-security.kubernetes.io/enforce: restricted}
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
