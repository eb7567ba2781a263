// Large clusters, as tests/recorder/speed.py makes them.

const ZONE = "topology.kubernetes.io/zone";
const REPLICAS = 100;

const RULES = {
  basic: () => ({}),
  spread: (labelSelector) => ({
    topologySpreadConstraints: [{ maxSkew: 1, topologyKey: ZONE, whenUnsatisfiable: "DoNotSchedule", labelSelector }],
  }),
  "anti-affinity": (labelSelector) => ({
    affinity: {
      podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: "kubernetes.io/hostname", labelSelector }] },
    },
  }),
};
export const WORKLOADS = Object.keys(RULES);

/** JSON for nodes in three zones, and ReplicaSets of a hundred pods that all fit. */
export function largeCluster({ nodes, pods, workload = "basic", steps = [] }) {
  const make = (apiVersion, kind, metadata, rest) => ({ apiVersion, kind, metadata, ...rest });
  const node = (_, index) =>
    make("v1", "Node", { name: `node-${index}`, labels: { [ZONE]: "abc"[index % 3] } }, {
      status: { allocatable: { cpu: "16", memory: "64Gi", pods: "110" } },
    });
  const replicaSet = (_, index) => {
    const labels = { app: `app-${index}` };
    const selector = { matchLabels: labels };
    const containers = [{ name: "app", image: "app", resources: { requests: { cpu: "100m", memory: "200Mi" } } }];
    const template = { metadata: { labels }, spec: { containers, ...RULES[workload](selector) } };
    return make("apps/v1", "ReplicaSet", { name: labels.app }, { spec: { replicas: REPLICAS, selector, template } });
  };
  const items = [
    ...Array.from({ length: nodes }, node),
    ...Array.from({ length: pods / REPLICAS }, replicaSet),
    make("podyard/v1", "Scenario", { name: "large" }, { spec: { steps } }),
  ];
  return JSON.stringify({ apiVersion: "v1", kind: "List", items });
}
