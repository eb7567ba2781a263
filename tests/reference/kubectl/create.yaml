apiVersion: podyard/v1
kind: Scenario
metadata:
  name: create
  annotations:
    reference/cluster: small-cluster.yaml
spec:
  steps:
  - kubectl create namespace shop
  - kubectl create ns shop
  - kubectl create namespace Bad_Name
  - kubectl create namespace
  - kubectl create namespace demo --dry-run=client -o yaml
  - kubectl create deployment api --image=registry.example/team/api:1.2 --replicas=2 --port=80 --dry-run=client -o yaml
  - kubectl create deploy api --image=api:1 -n shop -- serve --fast
  - kubectl get deploy -n shop -o wide
  - kubectl create deployment web --image=app:1
  - kubectl create deployment api
  - kubectl create deployment api --image=api:1 -n absent
  - kubectl create deployment api --image=api:1 --dry-run=client
  - kubectl create deployment api --image=api:1 --dry-run=server
  - kubectl create priorityclass high --value=1000 --description='Comes first' --preemption-policy=Never
  - kubectl create pc low --value=-5 --global-default --dry-run=client -o json
  - kubectl create priorityclass huge --value=2000000000
  - kubectl get pc high
  - kubectl create pdb web --selector=app=web --min-available=50%
  - kubectl create poddisruptionbudget db --selector='app in (db)' --max-unavailable=1 --dry-run=client -o yaml
  - kubectl create pdb db --selector=app=db
  - kubectl create pdb db --min-available=1
  - kubectl create pdb db --selector=app=db --min-available=1 --max-unavailable=1
  - kubectl get pdb
  - kubectl create quota share --hard=pods=3,requests.cpu=1 -n team-a
  - kubectl create quota share --hard=pods=3 --scopes=BestEffort --dry-run=client -o yaml
  - kubectl create quota bad --hard=pods
  - kubectl get quota -n team-a
  - kubectl run vague --image=app:1 -n team-a
  - kubectl create job once --image=batch:1 -- work hard
  - kubectl create job once --image=batch:1 --dry-run=client -o yaml
  - kubectl create job once
  - kubectl create cronjob nightly --image=batch:1 --schedule='0 3 1 1 *'
  - kubectl create cj hourly --image=batch:1 --schedule='0 * * * *' --dry-run=client -o yaml
  - kubectl create job manual --from=cronjob/nightly
  - kubectl get jobs -o custom-columns=NAME:.metadata.name,ACTIVE:.status.active
  - kubectl run one --image=app:1
  - kubectl run one --image=app:1
  - kubectl run two --image=app:1 --labels=a=b,c=d --env=K=V --port=80 --restart=Never --dry-run=client -o yaml -- sleep 5
  - kubectl run two --image=app:1 --command --dry-run=client -o json -- sleep 5
  - kubectl run three --image=app:1 --overrides='{"spec":{"nodeSelector":{"pool":"none"}}}'
  - kubectl run four
  - kubectl run --image=app:1
  - kubectl run four --image=app:1 --replicas=2
  - kubectl get pods -l run --show-labels
  - kubectl get events --field-selector involvedObject.name=three
  - run: kubectl create -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata: {name: made}
      spec: {containers: [{name: main, image: 'app:1'}]}
  - run: kubectl create -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata: {name: made}
      spec: {containers: [{name: main, image: 'app:1'}]}
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata: {name: made}
      spec: {containers: [{name: main, image: 'app:2'}]}
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata: {name: made}
      spec: {containers: [{name: main, image: 'app:2'}]}
  - run: kubectl apply -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata: {name: bad}
      spec: {containers: [{name: main, image: 'app:2', resources: {requests: {cpu: 2}, limits: {cpu: 1}}}]}
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: api, labels: {a: b, c: d}}
      spec:
        selector: {matchLabels: {app: api}}
        template:
          metadata: {labels: {app: api}}
          spec: {nodeSelector: {pool: main}, containers: [{name: main, image: 'api:1'}, {name: logs, image: 'logs:1'}]}
  - kubectl label deploy api mine=yes
  - kubectl scale deploy api --replicas=2
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: api, labels: {a: b}}
      spec:
        selector: {matchLabels: {app: api}}
        template:
          metadata: {labels: {app: api}}
          spec: {containers: [{name: main, image: 'api:2'}]}
  - kubectl get deploy api -o jsonpath='{.metadata.labels} {.spec.replicas} {.spec.template.spec.nodeSelector} {.spec.template.spec.containers[*].image}'
  - run: kubectl apply -f -
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: api, labels: {a: b}}
      spec:
        selector: {matchLabels: {app: api}}
        template:
          metadata: {labels: {app: api}}
          spec: {containers: [{name: main, image: 'api:2'}]}
  - run: kubectl apply --dry-run=client -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata: {name: dry}
      spec: {containers: [{name: main, image: 'app:1'}]}
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: made}
      spec: {containers: [{name: main, image: 'app:3'}]}
  - run: kubectl replace -f -
    stdin: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: api, labels: {z: z}}
      spec:
        selector: {matchLabels: {app: api}}
        template:
          metadata: {labels: {app: api}}
          spec: {containers: [{name: main, image: 'api:3'}]}
  - kubectl get deploy api --show-labels
  - run: kubectl apply -n shop -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata: {name: other, namespace: team-a}
      spec: {containers: [{name: main, image: 'app:1'}]}
  - run: kubectl apply -f -
    stdin: ''
  - kubectl apply -f absent.yaml
  - kubectl apply
  - run: kubectl get -f - -o name
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata: {name: made}
      spec: {containers: [{name: main, image: 'app:1'}]}
  - run: kubectl delete -f -
    stdin: |
      apiVersion: v1
      kind: Pod
      metadata: {name: made}
      spec: {containers: [{name: main, image: 'app:1'}]}
  - kubectl delete pod one three
  - kubectl delete pod absent
  - kubectl delete pod absent --ignore-not-found
  - kubectl delete pods -l app=none
  - kubectl delete pods
  - kubectl delete pod bare --dry-run=client
  - kubectl delete pod bare --force --grace-period=0
  - kubectl delete deploy/api pdb/web -o name
  - kubectl delete jobs --all
  - kubectl delete pc high
  - kubectl delete pod db-0 --now
  - kubectl delete pods --field-selector=metadata.name=db-0 --wait=false
  - kubectl delete node node-2
  - kubectl delete namespace default
  - kubectl delete namespace shop
  - kubectl get pods -n shop
