// What the editor offers as you type. `#{name}` is a place to fill in, and cannot be a bare number;
// a tab is one level of indentation.
import { snippetCompletion } from "@codemirror/autocomplete";

const templates = {
  Node: `---
apiVersion: v1
kind: Node
metadata:
\tname: #{node-9}
\tlabels: {topology.kubernetes.io/zone: #{a}}
status:
\tallocatable: {cpu: "4", memory: #{16Gi}, pods: "110"}`,
  Deployment: `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: #{api}}
spec:
\treplicas: 3
\tselector: {matchLabels: {app: #{api}}}
\ttemplate:
\t\tmetadata: {labels: {app: #{api}}}
\t\tspec:
\t\t\tcontainers:
\t\t\t- {name: app, image: nginx, resources: {requests: {cpu: #{500m}}}}`,
  PodDisruptionBudget: `---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: #{api}}
spec:
\tminAvailable: 1
\tselector: {matchLabels: {app: #{api}}}`,
  tolerations: `tolerations:
- {key: #{dedicated}, operator: Exists, effect: #{NoSchedule}}`,
  nodeAffinity: `nodeAffinity:
\trequiredDuringSchedulingIgnoredDuringExecution:
\t\tnodeSelectorTerms:
\t\t- matchExpressions:
\t\t\t- {key: #{disk}, operator: In, values: [#{ssd}]}`,
  podAntiAffinity: `podAntiAffinity:
\trequiredDuringSchedulingIgnoredDuringExecution:
\t- topologyKey: #{kubernetes.io/hostname}
\t\tlabelSelector: {matchLabels: {app: #{api}}}`,
  topologySpreadConstraints: `topologySpreadConstraints:
- maxSkew: 1
\ttopologyKey: #{topology.kubernetes.io/zone}
\twhenUnsatisfiable: DoNotSchedule
\tlabelSelector: {matchLabels: {app: #{api}}}`,
};

export const snippets = Object.entries(templates).map(([label, text]) =>
  snippetCompletion(text, { label, detail: "snippet" }),
);
