apiVersion: podyard/v1
kind: Scenario
metadata:
  name: metadata
  annotations:
    reference/cluster: small-cluster.yaml
spec:
  steps:
  - kubectl label node node-1 disk=ssd
  - kubectl label node node-1 disk=ssd
  - kubectl label node node-1 disk=hdd
  - kubectl label node node-1 disk=hdd --overwrite
  - kubectl label nodes --all rack=1 row=2
  - kubectl label nodes -l pool=spare row-
  - kubectl label node node-1 absent-
  - kubectl label node/node-1 node/node-2 a=b --dry-run=client
  - kubectl label node node-1 a=b --dry-run=server
  - kubectl label node node-1 --list -l ''
  - kubectl get nodes --show-labels
  - kubectl label node node-1
  - kubectl label node a=b
  - kubectl label node node-9 a=b
  - kubectl label node node-1 'a=b c'
  - kubectl label node node-1 'a b=c'
  - kubectl label node node-1 a=b a-
  - kubectl label node node-1 a=b node-2
  - kubectl label pod bare tier=back -o jsonpath={.metadata.labels}
  - kubectl annotate pod bare note='some words'
  - kubectl annotate pod bare note='some words'
  - kubectl annotate pod bare note=other
  - kubectl annotate pod bare note=other --overwrite
  - kubectl annotate pod bare note-
  - kubectl annotate deploy web a=b -o name
  - kubectl annotate pod bare
  - kubectl taint node node-1 a=b:NoSchedule
  - kubectl taint node node-1 a=c:NoSchedule
  - kubectl taint node node-1 a=c:NoSchedule --overwrite
  - kubectl taint nodes node-1 a:PreferNoSchedule d=e:NoSchedule
  - kubectl get node node-1 -o jsonpath={.spec.taints}
  - kubectl taint node node-1 a:NoSchedule-
  - kubectl taint node node-1 a-
  - kubectl taint node node-1 a-
  - kubectl taint node node-1 d=e:NoSchedule-
  - kubectl taint node node-1 d:NoExecute-
  - kubectl taint nodes --all x=y:PreferNoSchedule
  - kubectl taint nodes -l pool=main x-
  - kubectl taint node node-1 a=b:Sometimes
  - kubectl taint node node-1 a=b
  - kubectl taint node node-1
  - kubectl taint pod bare a=b:NoSchedule
  - kubectl taint node a=b:NoSchedule
  - kubectl taint node node-1 a=b:NoSchedule a=c:NoSchedule
  - kubectl cordon node-1
  - kubectl cordon node-1
  - kubectl get nodes
  - kubectl uncordon node-1 node-2
  - kubectl cordon -l pool=spare
  - kubectl uncordon node/node-2 --dry-run=client
  - kubectl cordon node-9
  - kubectl cordon
  - kubectl scale deployment web --replicas=3
  - kubectl scale --replicas 1 deploy/web sts/db
  - kubectl scale deploy web --current-replicas=5 --replicas=2
  - kubectl scale deploy web --current-replicas=1 --replicas=2
  - kubectl scale deploy web --replicas=-1
  - kubectl scale deploy web --replicas=many
  - kubectl scale deploy web
  - kubectl scale ds agent --replicas=2
  - kubectl scale deploy absent --replicas=2
  - kubectl scale deploy -l app=none --replicas=2
  - kubectl scale deploy --all --replicas=0
  - kubectl get deploy
  - kubectl config set-context --current --namespace=team-a
  - kubectl get pods
  - kubectl get pods -n default -l app=bare
  - kubectl config set-context --current --namespace default
  - kubectl get pods -l app=bare
