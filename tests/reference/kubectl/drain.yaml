apiVersion: podyard/v1
kind: Scenario
metadata:
  name: drain
  annotations:
    reference/cluster: small-cluster.yaml
spec:
  steps:
  - kubectl drain
  - kubectl drain node-9
  - kubectl drain node-2
  - kubectl drain node-1 --dry-run=client --force --ignore-daemonsets --delete-emptydir-data
  - kubectl drain node-1
  - kubectl drain node-1 --ignore-daemonsets
  - kubectl drain node-1 --ignore-daemonsets --force
  - kubectl drain node-1 --pod-selector app=bare --force=true
  - kubectl create pdb web --selector=app=web --min-available=2
  - kubectl drain node-1 --pod-selector app=web --timeout=7s
  - kubectl drain node-1 --pod-selector app=web --disable-eviction
  - kubectl drain -l pool=main --ignore-daemonsets --delete-emptydir-data --grace-period=5
  - kubectl get pods -o wide
  - kubectl get nodes
  - kubectl get events --field-selector involvedObject.name=web,involvedObject.kind=Deployment
  - kubectl get events --field-selector involvedObject.name=bare,reason=Scheduled
