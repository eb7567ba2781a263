//! The command lines that fixes are made of.

use podyard_engine::Cluster;
use podyard_kubectl::quote;
use podyard_model::yaml::to_yaml;
use podyard_model::{Json, Ref, obj};

use crate::pods::autoscaler_of;
use crate::words::joined;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    pub run: String,
    pub stdin: Option<String>,
    /// Whether it puts a cordoned or lost node back to work.
    pub restores_node: bool,
}

impl Command {
    /// As it is pasted into a shell, with its input as a heredoc.
    pub fn for_shell(&self) -> String {
        let Some(stdin) = &self.stdin else { return self.run.clone() };
        let mut end = String::from("EOF");
        while stdin.lines().any(|line| line == end) {
            end.push('_');
        }
        format!("{} <<'{end}'\n{}\n{end}", self.run, stdin.trim_end_matches('\n'))
    }

    pub(crate) fn new(run: String) -> Command {
        Command { run, stdin: None, restores_node: false }
    }

    /// Names a context that no real kubeconfig has, so that it fails anywhere else.
    pub(super) fn for_playground(mut self) -> Command {
        self.run += " --context=podyard";
        self
    }

    pub fn apply(objects: &[Json]) -> Command {
        let manifests = joined(objects.iter().map(to_yaml), "---\n");
        Command { stdin: Some(manifests), ..Command::new("kubectl apply -f -".into()) }
    }

    pub(crate) fn patch_spec(id: &Ref, spec: Json) -> Command {
        Command::merge_patch(id, &obj! {"spec" => spec})
    }

    pub(crate) fn set_finalizers(id: &Ref, finalizers: Json) -> Command {
        Command::merge_patch(id, &obj! {"metadata" => obj! {"finalizers" => finalizers}})
    }

    pub(super) fn merge_patch(id: &Ref, patch: &Json) -> Command {
        let patch = quote(&patch.to_string());
        Command::new(format!("kubectl patch {} --type=merge -p {patch}", target(id)))
    }

    /// `operations` are those of a JSON patch.
    pub(super) fn json_patch(id: &Ref, operations: Vec<Json>) -> Command {
        let patch = quote(&Json::from(operations).to_string());
        Command::new(format!("kubectl patch {} --type=json -p {patch}", target(id)))
    }

    pub fn scale(id: &Ref, replicas: i64) -> Command {
        Command::new(format!("kubectl scale {} --replicas={replicas}", target(id)))
    }

    /// Under a HorizontalPodAutoscaler, only its minimum lasts.
    pub(crate) fn keep_at_least(cluster: &Cluster, workload: &Ref, replicas: i64) -> Command {
        let Some(autoscaler) = autoscaler_of(cluster, workload) else {
            return Command::scale(workload, replicas);
        };
        let is_above_max = autoscaler.json.at("spec.maxReplicas").int() < Some(replicas);
        let spec =
            obj! {"minReplicas" => replicas, "maxReplicas" => is_above_max.then_some(replicas)};
        Command::patch_spec(&autoscaler.id, spec)
    }

    pub fn restart(workload: &Ref) -> Command {
        Command::new(format!("kubectl rollout restart {}", target(workload)))
    }

    pub(crate) fn uncordon(node: &str) -> Command {
        Command { restores_node: true, ..Command::new(format!("kubectl uncordon {node}")) }
    }

    pub(crate) fn start_kubelet(node: &str) -> Command {
        Command { restores_node: true, ..Command::new(format!("kubelet start {node}")) }
    }

    pub fn delete(id: &Ref) -> Command {
        Command::new(format!("kubectl delete {}", target(id)))
    }

    pub(crate) fn delete_by_force(id: &Ref) -> Command {
        Command::new(format!("kubectl delete {} --force", target(id)))
    }

    /// Does not wait for the object to go.
    pub(crate) fn delete_at_once(id: &Ref) -> Command {
        Command::new(format!("kubectl delete {} --wait=false", target(id)))
    }
}

/// `deployment/web -n shop`.
pub(super) fn target(id: &Ref) -> String {
    format!("{}/{}{}", id.kind.name().to_lowercase(), id.key.name, in_namespace(&id.key.namespace))
}

/// Always spelt out, since an earlier step may have changed the current namespace.
pub(super) fn in_namespace(namespace: &str) -> String {
    if namespace.is_empty() { String::new() } else { format!(" -n {namespace}") }
}

/// What it takes to create a stored object anew, with this spec.
pub(super) fn manifest_of(object: &Json, spec: &Json) -> Json {
    let metadata = &object["metadata"];
    obj! {
        "apiVersion" => &object["apiVersion"],
        "kind" => &object["kind"],
        "metadata" => obj! {
            "name" => &metadata["name"],
            "namespace" => &metadata["namespace"],
            "labels" => &metadata["labels"],
            "annotations" => &metadata["annotations"],
        },
        "spec" => spec,
    }
}
