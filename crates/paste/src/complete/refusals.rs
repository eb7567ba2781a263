//! Supposes the quota or the level of Pod Security by which a controller's pods are refused.

use podyard_explain::recorded::between;
use podyard_model::names::check_subdomain;
use podyard_model::{Json, Kind, Order, Quantities, Quantity, obj, show_amount};

use super::nodes;
use super::scene::{Id, Scene};
use crate::pod_name;
use crate::reports::{Report, Subject, Trouble};
use crate::thing::Thing;

const SECURITY: &str = "violates PodSecurity \"";
const EXCEEDED: &str = "exceeded quota: ";
const NO_CLASS: &str = "no PriorityClass with name ";
const UNSTATED: &str = "failed quota: ";
/// Each takes a look at every pod.
const MOST_QUOTAS_MATCHED: usize = 50;

/// Whether the text after "is forbidden: " tells of a refusal that can be brought about.
pub(crate) fn knows_refusal(why: &str) -> bool {
    [SECURITY, EXCEEDED, UNSTATED, NO_CLASS].iter().any(|start| why.starts_with(start))
        || bound_in(why).is_some()
}

pub(super) fn suppose(reports: &[Report], scene: &mut Scene) {
    let mut refusals = reports.iter().filter_map(|report| match &report.trouble {
        Trouble::CreationRefused(why) => Some((why, report.subject.as_ref())),
        _ => None,
    });
    let mut refusing = None;
    // The first is the least likely to be cut off.
    if let Some((why, subject)) = refusals.next() {
        let workload = refused_workload(subject, scene);
        if why.starts_with(SECURITY) {
            suppose_security(why, workload, scene);
        } else if let Some(class) =
            why.strip_prefix(NO_CLASS).and_then(|rest| rest.split(' ').next())
        {
            name_missing_class(class, workload, scene);
        } else if let Some(bound) = bound_in(why) {
            suppose_limit_range(&bound, workload, scene);
        } else {
            refusing = Some(suppose_quota(why, workload, scene));
        }
    }
    for Report { trouble, subject, .. } in reports {
        if let Trouble::WebhookDenied { name, is_of_eviction: false } = trouble {
            let workload = refused_workload(subject.as_ref(), scene);
            add_veto(name, "Create", &scene[workload].namespace(), scene);
            break;
        }
    }
    let mut quotas =
        scene.ids_where(&|it| it.kind == Kind::ResourceQuota && it.json["status"].has("used"));
    if quotas.len() > MOST_QUOTAS_MATCHED {
        scene.suppose(format!(
            "Pods are supposed for the use of only {MOST_QUOTAS_MATCHED} quotas."
        ));
        // The quota that refuses the pods matters most.
        quotas.order_by_key(|quota| Some(*quota) != refusing);
    }
    for quota in quotas.into_iter().take(MOST_QUOTAS_MATCHED) {
        match_use(quota, scene);
    }
}

/// The webhook's own words are left out, since they may be private and a link would keep them.
pub(super) fn add_veto(name: &str, operation: &str, namespace: &str, scene: &mut Scene) {
    let veto = scene.need(Kind::Veto, None, name);
    scene[veto]
        .json
        .set("spec", obj! {"operation" => operation, "namespaces" => Json::list([namespace])});
    scene.suppose(format!(
        "A Veto stands for the webhook {name}. Its message in your text says why it refuses."
    ));
}

fn name_missing_class(class: &str, workload: Id, scene: &mut Scene) {
    if check_subdomain(class).is_ok() && open_container(&mut scene[workload]).is_some() {
        let path = scene[workload].kind.template_path();
        scene[workload].json.at_mut(path).set("spec.priorityClassName", class);
    }
    scene.missing_class = Some(class.into());
}

/// What `maximum cpu usage per Container is 1, but limit is 2` tells.
struct Bound<'a> {
    /// `min` or `max`.
    side: &'a str,
    resource: &'a str,
    of: &'a str,
    allowed: &'a str,
    asked: Option<&'a str>,
}

fn bound_in(why: &str) -> Option<Bound<'_>> {
    let words: Vec<&str> =
        why.split([' ', ',', '[', ']']).filter(|word| !word.is_empty()).collect();
    let [side @ ("minimum" | "maximum"), resource, "usage", "per", of, "is", allowed, rest @ ..] =
        &words[..]
    else {
        return None;
    };
    let amount = |word: &&'_ str| Quantity::parse_text(word.trim_end_matches('.')).is_some();
    let asked = rest.get(3).copied().filter(amount).map(|it| it.trim_end_matches('.'));
    amount(allowed).then(|| Bound {
        side: &side[..3],
        resource,
        of,
        allowed: allowed.trim_end_matches('.'),
        asked,
    })
}

fn suppose_limit_range(bound: &Bound, workload: Id, scene: &mut Scene) {
    if scene.ids(Kind::LimitRange).is_empty() {
        let range = scene.need(Kind::LimitRange, Some(&scene[workload].namespace()), "supposed");
        scene[range].push(
            "spec.limits",
            obj! {"type" => bound.of, bound.side => obj! {bound.resource => bound.allowed}},
        );
        scene.suppose("A LimitRange is supposed, as the message tells.");
    }
    if let Some(container) = open_container(&mut scene[workload])
        && let Some(asked) = bound.asked
    {
        let side = if bound.side == "max" { "resources.limits" } else { "resources.requests" };
        container.at_mut(side)[bound.resource] = asked.into();
    }
}

fn refused_workload(subject: Option<&Subject>, scene: &mut Scene) -> Id {
    let workloads = scene.ids_where(&|thing| thing.kind.is_workload());
    let name = subject.map_or("supposed", |it| it.name.as_str());
    let is_its = |id: &&Id| name.starts_with(scene[**id].name().as_str());
    let named = workloads.iter().filter(is_its).max_by_key(|id| scene[**id].name().len());
    let pod = scene.find(Kind::Pod, None, name).filter(|id| scene[*id].phase().is_empty());
    if let Some(workload) = named.or(workloads.first().filter(|_| pod.is_none())) {
        return *workload;
    }
    let kind = subject
        .map(|it| it.kind)
        .filter(|kind| matches!(kind, Kind::DaemonSet | Kind::StatefulSet | Kind::Job));
    let of_set = format!("{name}-x0000");
    let name =
        pod_name::of_deployment(name).or(pod_name::of_deployment(&of_set)).map_or(name, |it| it.0);
    let workload = scene.need(
        kind.unwrap_or(Kind::Deployment),
        subject.and_then(|it| it.namespace.as_deref()),
        name,
    );
    // A pod that is refused as it loads would leave no trace, so it becomes a workload.
    if let Some(pod) = pod {
        let spec = scene[pod].json["spec"].clone();
        scene[pod].is_dropped = true;
        scene[workload].json.set("spec.template.spec", spec);
        scene[workload].json.set("spec.template.spec.restartPolicy", Json::Null);
    }
    workload
}

/// The first container of a workload whose manifest the text lacks.
fn open_container(workload: &mut Thing) -> Option<&mut Json> {
    if workload.is_manifest() {
        return None;
    }
    let spec = &mut workload.json.at_mut(workload.kind.template_path())["spec"];
    spec.set_default("containers", vec![obj! {"name" => "main"}]);
    spec.each_mut("containers").first_mut()
}

fn suppose_security(why: &str, workload: Id, scene: &mut Scene) {
    let level =
        if why[SECURITY.len()..].starts_with("baseline") { "baseline" } else { "restricted" };
    let name = scene[workload].namespace();
    let namespace = scene.need(Kind::Namespace, None, &name);
    scene[namespace].set_label("pod-security.kubernetes.io/enforce", level);
    scene.suppose(format!("The namespace {name} is given the {level} level of Pod Security."));
    let Some(container) = open_container(&mut scene[workload]) else { return };
    if why.contains("privileged (") {
        container.set("securityContext.privileged", true);
    }
    if why.contains("non-default capabilities") {
        container.set("securityContext.capabilities.add", Json::list(["NET_ADMIN"]));
    }
    if why.contains("hostPort (") {
        container.set_default("ports", vec![obj! {"containerPort" => 8080, "hostPort" => 8080}]);
    }
    let path = scene[workload].kind.template_path();
    let spec = &mut scene[workload].json.at_mut(path)["spec"];
    for field in ["hostNetwork", "hostPID", "hostIPC"] {
        spec.set_default(field, why.contains(&format!("{field}=true")).then_some(true));
    }
    if why.contains("hostPath") {
        spec["volumes"]
            .items_mut()
            .push(obj! {"name" => "supposed", "hostPath" => obj! {"path" => "/"}});
    }
}

/// The pairs after a word of `requested: cpu=1,memory=1Gi, used: …`.
fn amounts<'a>(why: &'a str, word: &str) -> Vec<(&'a str, &'a str)> {
    let list = why.split_once(word).and_then(|(_, rest)| rest.split(' ').next()).unwrap_or("");
    let pairs =
        list.split(',').filter_map(|pair| pair.trim_end_matches(['.', '"']).split_once('='));
    pairs.filter(|(_, amount)| Quantity::parse_text(amount).is_some()).collect()
}

fn suppose_quota(why: &str, workload: Id, scene: &mut Scene) -> Id {
    let name = between(why, EXCEEDED, ",").or(between(why, UNSTATED, ":"));
    let name = name.filter(|name| check_subdomain(name).is_ok()).unwrap_or("supposed");
    let quota = scene.need(Kind::ResourceQuota, Some(&scene[workload].namespace()), name);
    let namespace = scene[quota].namespace();
    scene[workload].json.set_default("metadata.namespace", namespace);
    for (word, path) in [("limited: ", "spec.hard"), ("used: ", "status.used")] {
        for (line, amount) in amounts(why, word) {
            scene[quota].json.at_mut(path)[line] = amount.into();
        }
    }
    if !scene[quota].json["spec"].has("hard") {
        for line in ["limits.cpu", "limits.memory", "requests.cpu", "requests.memory"] {
            if why.contains(line)
                || why.contains(&format!(" {}", line.trim_start_matches("requests.")))
            {
                scene[quota].json.at_mut("spec.hard")[line] =
                    if line.ends_with("cpu") { "8" } else { "16Gi" }.into();
            }
        }
    }
    if let Some(container) = open_container(&mut scene[workload]) {
        charge(container, &amounts(why, "requested: "));
    }
    scene.suppose(format!(
        "The quota {name} and the pods of {} are as the message tells.",
        scene[workload].name()
    ));
    quota
}

/// Gives a container the requests and limits that a quota's lines count.
fn charge(container: &mut Json, lines: &[(&str, &str)]) {
    for (line, amount) in lines {
        match line.split_once('.').unwrap_or(("requests", line)) {
            ("requests", resource @ ("cpu" | "memory")) => {
                nodes::request(container, resource, amount)
            }
            ("requests", resource) if resource.contains('/') => {
                nodes::request(container, resource, amount)
            }
            ("limits", resource) => {
                container.at_mut("resources.limits")[resource] = (*amount).into()
            }
            _ => {}
        }
    }
    // A limit alone would be the request as well.
    for resource in ["cpu", "memory"] {
        if container.at("resources.limits").has(resource) {
            container.at_mut("resources.requests").set_default(resource, "0");
        }
    }
}

/// Adds the pods that use up what a quota shows as used, on a node of their own.
fn match_use(quota: Id, scene: &mut Scene) {
    let namespace = scene[quota].namespace();
    let is_counted =
        |it: &Thing| it.kind == Kind::Pod && it.namespace() == namespace && !it.has_ended();
    let is_told = scene.all().any(|(_, pod)| pod.refusal().is_some());
    let pods = scene.ids_where(&is_counted);
    let views: Vec<_> = pods.iter().filter_map(|pod| scene.view_of(*pod)).collect();
    let mut rest: Vec<(String, String)> = Vec::new();
    let mut count = 0;
    for (line, used) in Quantities::of(scene[quota].json.at("status.used")).iter() {
        let (side, resource) = line.split_once('.').unwrap_or(("requests", line));
        let demands = views.iter().map(|view| &view.spec.demand);
        let shown: i64 = demands
            .map(|it| if side == "limits" { &it.limits } else { &it.requests }.get(resource))
            .fold(0, i64::saturating_add);
        match podyard_model::amount_of(resource, used).saturating_sub(shown) {
            ..=0 => {}
            left if resource == "pods" => count = left,
            left => rest.push((line.into(), show_amount(resource, left))),
        }
    }
    if is_told || rest.is_empty() && count == 0 {
        return;
    }
    scene.pad_nodes(1);
    let node = scene.add_node();
    let fillers = nodes::add_fillers(node, &namespace, count.max(1), scene);
    let lines: Vec<(&str, &str)> =
        rest.iter().map(|(line, amount)| (line.as_str(), amount.as_str())).collect();
    for container in scene[fillers[0]].json["spec"].each_mut("containers") {
        charge(container, &lines);
    }
    let load = nodes::requested_by(&fillers, scene);
    nodes::make_room(&mut scene[node], &load);
    scene.suppose(format!(
        "Supposed pods use what the quota {} shows as used.",
        scene[quota].name()
    ));
}
