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

/** Shaped like a cloud's: 30 nodes with long names in three zones, and 300 pods, 120 of them daemons. */
export function thirtyNodes() {
  const items = [];
  for (let index = 0; index < 30; index++) {
    const name = `ip-10-42-${index * 6}-${200 - index}.eu-central-1.compute.internal`;
    const labels = { "topology.kubernetes.io/zone": `eu-central-1${"abc"[index % 3]}`, "example.com/pool": index < 24 ? "general" : "data" };
    items.push({ apiVersion: "v1", kind: "Node", metadata: { name, labels }, status: { allocatable: { cpu: "8", memory: "30Gi", pods: "58" } } });
  }
  const workload = (kind, name, cpu, more) => {
    const labels = { app: name };
    const containers = [{ name: "main", image: name, resources: { requests: { cpu, memory: "512Mi" } } }];
    const spec = { ...more, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
    return { apiVersion: "apps/v1", kind, metadata: { name }, spec };
  };
  for (const name of ["network", "proxy", "metrics", "logs"]) items.push(workload("DaemonSet", `${name}-agent`, "80m"));
  for (let index = 0; index < 20; index++) {
    items.push(workload("Deployment", `storefront-service-${index}`, `${250 * (1 + (index % 6))}m`, { replicas: 9 }));
  }
  const story = { apiVersion: "podyard/v1", kind: "Scenario", metadata: { name: "thirty" }, spec: { steps: ["sleep 20"] } };
  return JSON.stringify({ apiVersion: "v1", kind: "List", items: [story, ...items] });
}
