apiVersion: podyard/v1
kind: Scenario
metadata:
  name: change
  annotations:
    reference/cluster: small-cluster.yaml
spec:
  steps:
  - kubectl patch deploy web -p '{"spec":{"replicas":1}}'
  - kubectl patch deploy web -p '{"spec":{"replicas":1}}'
  - 'kubectl patch deploy web --patch ''spec: {minReadySeconds: 0, revisionHistoryLimit: 5}'''
  - kubectl patch deploy web -p '{"spec":{"template":{"spec":{"containers":[{"name":"logs","image":"logs:1"}]}}}}'
  - kubectl get deploy web -o wide
  - kubectl patch deploy web -p '{"spec":{"template":{"spec":{"containers":[{"name":"logs","$patch":"delete"}]}}}}'
  - kubectl patch deploy web -p '{"spec":{"strategy":{"$retainKeys":["type"],"type":"Recreate"}}}' --dry-run=server -o jsonpath={.spec.strategy}
  - kubectl patch deploy web -p '{"spec":{"template":{"spec":{"containers":[{"image":"logs:1"}]}}}}'
  - kubectl patch deploy web --type merge -p '{"metadata":{"labels":{"app":null,"a":"b"}}}' -o jsonpath={.metadata.labels}
  - kubectl patch deploy web --type=json -p '[{"op":"add","path":"/metadata/labels/example.com~1c","value":"d"},{"op":"test","path":"/spec/replicas","value":1}]'
  - kubectl patch deploy web --type=json -p '[{"op":"remove","path":"/spec/absent"}]'
  - kubectl patch deploy web --type=bogus -p '{}'
  - kubectl patch deploy web -p '{"spec":{"selector":{"matchLabels":{"app":"other"}}}}'
  - kubectl patch deploy web
  - kubectl patch deploy absent -p '{}'
  - kubectl patch node node-2 -p '{"spec":{"unschedulable":true}}'
  - kubectl patch node node-2 --subresource=status -p '{"status":{"allocatable":{"cpu":"1"}}}'
  - kubectl get node node-2 -o jsonpath={.status.allocatable.cpu}
  - kubectl set image deploy/web main=app:2
  - kubectl set image deploy/web main=app:2
  - kubectl set image deploy web '*=app:3'
  - kubectl set image deploy/web absent=app:3
  - kubectl set image deploy/web
  - kubectl set image pod/bare main=app:2
  - kubectl set resources deploy web --requests=cpu=100m,memory=64Mi --limits=cpu=1
  - kubectl set resources deploy web -c absent --limits=cpu=1
  - kubectl set resources deploy web --limits=cpu=lots
  - kubectl set resources deploy web
  - kubectl get deploy web -o jsonpath={.spec.template.spec.containers[0].resources}
  - kubectl set env deploy/web MODE=fast
  - kubectl rollout history deploy/web
  - kubectl rollout undo deploy/web
  - kubectl rollout undo deploy/web --to-revision=99
  - kubectl rollout undo deploy/web --to-revision=7 --dry-run=server
  - kubectl rollout status deploy/web
  - kubectl rollout status deploy/web --revision=1
  - kubectl rollout pause deploy/web
  - kubectl rollout pause deploy/web
  - kubectl rollout restart deploy/web
  - kubectl rollout undo deploy/web
  - kubectl rollout resume deploy/web
  - kubectl rollout resume deploy/web
  - kubectl rollout restart deploy web
  - kubectl rollout undo ds/agent
  - kubectl rollout restart ds/agent sts/db
  - kubectl rollout undo ds/agent
  - kubectl rollout undo sts/db --to-revision=2
  - kubectl rollout history ds/agent
  - kubectl rollout pause ds/agent
  - kubectl rollout status pod/bare
  - kubectl rollout status deploy/absent
  - kubectl rollout restart pod/bare
  - kubectl rollout status
  - kubectl patch deploy web -p '{"spec":{"template":{"spec":{"nodeSelector":{"pool":"none"}}}}}'
  - kubectl rollout status deploy/web --watch=false
  - kubectl rollout status deploy/web --timeout=2s
  - kubectl wait --for=condition=Ready pod/bare
  - kubectl wait --for=condition=available deploy/web --timeout=5s
  - kubectl wait --for=condition=Ready=false pod/bare --timeout=1s
  - kubectl wait --for=condition=ready nodes --all
  - kubectl wait --for=jsonpath={.status.phase}=Running pod/bare pod/db-0
  - kubectl wait --for=jsonpath={.spec.nodeName} pod/bare
  - kubectl wait --for=delete pod/absent
  - kubectl wait --for=delete pod/bare --timeout=1s
  - kubectl wait --for=create pod/bare
  - kubectl wait --for=condition=Ready pod/absent
  - kubectl wait --for=condition=Ready pods -l app=none
  - kubectl wait --for=bogus pod/bare
  - kubectl wait pod/bare --for=condition=Ready --timeout=5
