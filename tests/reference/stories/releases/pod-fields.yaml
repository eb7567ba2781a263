apiVersion: podyard/v1
kind: Scenario
metadata: {name: pod-fields}
spec:
  title: The fields of a pod that a release keeps
  wait: 15
  steps: ['kubectl get pod new -o ''jsonpath=hostUsers={.spec.hostUsers} hostnameOverride={.spec.hostnameOverride} cpu={.spec.resources.requests.cpu}
      supplementalGroupsPolicy={.spec.securityContext.supplementalGroupsPolicy} seLinuxChangePolicy={.spec.securityContext.seLinuxChangePolicy}
      type={.spec.securityContext.appArmorProfile.type}''', 'kubectl get pod new -o ''jsonpath=procMount={.spec.containers[0].securityContext.procMount}
      recursiveReadOnly={.spec.containers[0].volumeMounts[0].recursiveReadOnly} resourceName={.spec.containers[0].resizePolicy[0].resourceName}''']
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
apiVersion: v1
kind: Pod
metadata:
  name: new
  labels: {app: new}
spec:
  containers:
  - name: main
    image: app:1
    securityContext: {procMount: Unmasked}
    volumeMounts:
    - {name: data, mountPath: /data, readOnly: true, recursiveReadOnly: IfPossible}
    resizePolicy:
    - {resourceName: cpu, restartPolicy: NotRequired}
  hostUsers: false
  hostnameOverride: other
  resources:
    requests: {cpu: '1'}
  securityContext:
    supplementalGroupsPolicy: Merge
    seLinuxChangePolicy: Recursive
    appArmorProfile: {type: RuntimeDefault}
  volumes:
  - name: data
    emptyDir: {}
