apiVersion: podyard/v1
kind: Scenario
metadata:
  name: describe
  annotations:
    reference/frozen: cluster.yaml
spec:
  steps:
  - kubectl describe pod tool
  - kubectl describe pod huge
  - kubectl describe pod gated
  - kubectl describe pod rejected
  - kubectl describe pod db-0
  - kubectl describe pods -l app=web
  - kubectl describe pods -l app=done
  - kubectl describe pod/db-1 pod/huge
  - kubectl describe pod agent
  - kubectl describe pods -n team-a
  - kubectl describe node node-1
  - kubectl describe node node-2
  - kubectl describe nodes node-3
  - kubectl describe ns team-a
  - kubectl describe ns team-b
  - kubectl describe deploy web
  - kubectl describe rs
  - kubectl describe ds agent
  - kubectl describe sts db
  - kubectl describe rc router -n team-a
  - kubectl describe job batch
  - kubectl describe job done
  - kubectl describe cj nightly
  - kubectl describe pdb web
  - kubectl describe pc high
  - kubectl describe runtimeclass sandbox
  - kubectl describe limits -n team-a
  - kubectl describe quota -n team-a
  - kubectl describe pv
  - kubectl describe pvc
  - kubectl describe sc
  - kubectl describe csinode
  - kubectl describe pod absent
  - kubectl describe pods -n team-b
  - kubectl describe pods -l a=b -A
  - kubectl describe widgets
  - kubectl describe
