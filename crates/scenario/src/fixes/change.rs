//! Changes, and the commands that make them.

use std::rc::Rc;

use podyard_engine::{Cluster, Object, Pod, World};
use podyard_kubectl::quote;
use podyard_model::yaml::to_yaml;
use podyard_model::{Json, Kind, Ref, SortedSet, obj};

use crate::Step;

/// How much a change disturbs before it has been tried. What is the pod's own comes first.
pub(super) mod cost {
    pub const POD: u32 = 10;
    pub const CORDON: u32 = 15;
    /// It drops a rule that someone wrote on purpose.
    pub const POD_RULE: u32 = 20;
    pub const OWN_OBJECT: u32 = 20;
    pub const NODE_LABEL: u32 = 35;
    pub const NEW_NODE: u32 = 40;
    pub const SCALE_DOWN: u32 = 45;
    pub const NODE_TAINT: u32 = 50;
    pub const OTHER_WORKLOAD: u32 = 60;
    /// Added to any change that lets pods onto a control plane.
    pub const CONTROL_PLANE: u32 = 40;
}

#[derive(Clone)]
pub(super) struct Change {
    /// Changes of one sort do the same thing, perhaps to another node.
    pub sort: String,
    /// In the imperative, with a small first letter.
    pub title: String,
    pub cost: u32,
    pub steps: Vec<Step>,
    edit: Option<Edit>,
}

type Edit = Rc<dyn Fn(&mut Json)>;

impl Change {
    /// Edits the spec of the pod, or of its workload's template.
    pub fn of_spec(
        sort: &str,
        title: String,
        cost: u32,
        edit: impl Fn(&mut Json) + 'static,
    ) -> Change {
        Change { edit: Some(Rc::new(edit)), ..Change::by_steps(sort, title, cost, Vec::new()) }
    }

    pub fn by_steps(sort: &str, title: String, cost: u32, steps: Vec<Step>) -> Change {
        Change { sort: sort.into(), title, cost, steps, edit: None }
    }

    pub fn by_command(sort: &str, title: String, cost: u32, command: String) -> Change {
        Change::by_steps(sort, title, cost, vec![Step::new(command)])
    }

    pub fn edits_spec(&self) -> bool {
        self.edit.is_some()
    }
}

#[derive(Clone, Default)]
pub(super) struct Proposal {
    pub sorts: SortedSet<String>,
    pub title: String,
    pub cost: u32,
    pub steps: Vec<Step>,
}

impl Proposal {
    /// Makes all the changes for the sake of one pod. `None` if one of them changes nothing.
    pub fn of(world: &World, pod: &Pod, changes: &[Change]) -> Option<Proposal> {
        let mut steps: Vec<Step> = changes.iter().flat_map(|change| change.steps.clone()).collect();
        let edits: Vec<&Edit> = changes.iter().flat_map(|change| &change.edit).collect();
        if !edits.is_empty() {
            steps.extend(edit_spec(world, pod, &|spec| edits.iter().for_each(|edit| edit(spec)))?);
        }
        let mut title =
            changes.iter().map(|change| change.title.as_str()).collect::<Vec<_>>().join(", and ");
        title.get_mut(..1)?.make_ascii_uppercase();
        let sorts = changes.iter().map(|change| change.sort.clone()).collect();
        Some(Proposal { sorts, title, cost: changes.iter().map(|change| change.cost).sum(), steps })
    }

    pub fn is_part_of(&self, other: &Proposal) -> bool {
        self.sorts.iter().all(|sort| other.sorts.contains(sort))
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

pub(super) fn apply(objects: &[Json]) -> Step {
    let manifests: Vec<String> = objects.iter().map(to_yaml).collect();
    Step { stdin: Some(manifests.join("---\n")), ..Step::new("kubectl apply -f -") }
}

pub(super) fn merge_patch(id: &Ref, patch: &Json) -> String {
    format!("kubectl patch {} --type=merge -p {}", target(id), quote(&patch.to_string()))
}

/// The workload at the top of a pod's owners, if it exists.
pub(super) fn stored_workload<'a>(cluster: &'a Cluster, pod: &Pod) -> Option<&'a Object> {
    cluster.object(cluster.top_owner(pod.owner.as_ref()?)).map(|object| &**object)
}

fn edit_spec(world: &World, pod: &Pod, edit: &dyn Fn(&mut Json)) -> Option<Vec<Step>> {
    let cluster = world.cluster();
    let Some(owner) = stored_workload(cluster, pod) else {
        return recreate(world.get(&pod.reference())?, &pod.reference(), "spec", edit);
    };
    let path = format!("{}.spec", owner.id.kind.template_path());
    if owner.id.kind == Kind::Job {
        let mut job = owner.json.clone();
        job.set("spec.selector", Json::Null);
        job.at_mut("spec.template.metadata.labels")
            .entries_mut()
            .retain(|(key, _)| !key.ends_with("controller-uid"));
        return recreate(job, &owner.id, &path, edit);
    }
    let (before, mut after) = (owner.json.at(&path), owner.json.at(&path).clone());
    edit(&mut after);
    let mut operations = Vec::new();
    difference(&format!("/{}", path.replace('.', "/")), before, &after, &mut operations);
    operations.first()?;
    let patch = || {
        format!(
            "kubectl patch {} --type=json -p {}",
            target(&owner.id),
            quote(&Json::from(operations.clone()).to_string())
        )
    };
    let mut steps =
        vec![Step::new(set_resources(&owner.id, before, &operations).unwrap_or_else(patch))];
    // Other controllers leave the pods that they have as they are.
    let rolls_out =
        matches!(owner.id.kind, Kind::Deployment | Kind::DeploymentConfig | Kind::DaemonSet);
    if !rolls_out
        || owner.id.kind == Kind::DaemonSet && owner.workload().is_some_and(|own| !own.is_rolling)
    {
        let stuck = cluster.unscheduled_pods().filter(|other| other.owner == pod.owner);
        let names: Vec<&str> = stuck.map(|other| other.key.name.as_str()).collect();
        let delete =
            format!("kubectl delete pod {}{}", names.join(" "), in_namespace(&pod.key.namespace));
        steps.extend((!names.is_empty()).then(|| Step::new(delete)));
    }
    Some(steps)
}

/// For what cannot be edited in place.
fn recreate(object: Json, id: &Ref, path: &str, edit: &dyn Fn(&mut Json)) -> Option<Vec<Step>> {
    let kept = |key: &str| object["metadata"][key].clone();
    let metadata = obj! {"name" => kept("name"), "namespace" => kept("namespace"), "labels" => kept("labels"), "annotations" => kept("annotations")};
    let mut fresh = obj! {"apiVersion" => &object["apiVersion"], "kind" => &object["kind"], "metadata" => metadata, "spec" => &object["spec"]};
    edit(fresh.at_mut(path));
    (fresh["spec"] != object["spec"]).then(|| {
        vec![Step::new(format!("kubectl delete {} --wait=false", target(id))), apply(&[fresh])]
    })
}

/// The familiar command, where the patch only sets requests of one container.
fn set_resources(owner: &Ref, spec: &Json, operations: &[Json]) -> Option<String> {
    let (mut containers, mut requests) = (SortedSet::new(), Vec::new());
    for operation in operations {
        let (container, resource) = operation["path"]
            .text()
            .split_once("/containers/")?
            .1
            .split_once("/resources/requests/")?;
        containers.insert(container.parse::<usize>().ok()?);
        requests.push(format!("{}={}", resource.replace("~1", "/"), operation["value"].as_str()?));
    }
    let index = containers.pop_first().filter(|_| containers.is_empty())?;
    let all = spec["containers"].items();
    let choice =
        if all.len() > 1 { format!(" -c {}", all[index]["name"].text()) } else { String::new() };
    Some(format!(
        "kubectl set resources {}{choice} --requests={}",
        target(owner),
        requests.join(",")
    ))
}

/// The JSON patch that turns `before` into `after`.
fn difference(path: &str, before: &Json, after: &Json, operations: &mut Vec<Json>) {
    let mut operation = |op: &str, path: &str, value: &Json| {
        operations.push(obj! {"op" => op, "path" => path, "value" => value})
    };
    match (before, after) {
        _ if before == after => {}
        (_, Json::Null) => operation("remove", path, after),
        (Json::Null, _) => operation("add", path, after),
        (Json::Map(old), Json::Map(new)) => {
            for key in
                old.iter().chain(new.iter()).map(|(key, _)| key.as_str()).collect::<SortedSet<_>>()
            {
                let below = format!("{path}/{}", key.replace('~', "~0").replace('/', "~1"));
                difference(&below, &before[key], &after[key], operations);
            }
        }
        (Json::List(old), Json::List(new)) if new.starts_with(old) => {
            new[old.len()..].iter().for_each(|item| operation("add", &format!("{path}/-"), item));
        }
        (Json::List(old), Json::List(new)) if old.len() == new.len() => {
            for (index, (old, new)) in old.iter().zip(new.iter()).enumerate() {
                difference(&format!("{path}/{index}"), old, new, operations);
            }
        }
        _ => operation("replace", path, after),
    }
}
