//! Manifests that are to be applied, with what kubectl would make of them.

use podyard_engine::Cluster;
use podyard_explain::words::{joined, listed};
use podyard_kubectl::quote;
use podyard_model::schema::Type;
use podyard_model::yaml::to_yaml;
use podyard_model::{Json, Kind, Ref, Release, UNREAD, nearest};
use podyard_scenario::{Object, Problem, Scenario, Step};

const APPLY: &str = "kubectl apply -f -";

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub title: String,
    /// `None` if it has no object of a kind that is modelled.
    pub step: Option<Step>,
    /// What was ignored in reading it, or is not tried by applying it.
    pub(crate) notices: Vec<String>,
    /// What Podyard lets pass in any input, and a cluster would refuse.
    pub(crate) refusals: Vec<String>,
    /// All that it holds, in the namespaces that they will have.
    pub(crate) objects: Vec<Ref>,
    /// Those of them that could state their replicas, and do not.
    pub(crate) without_replicas: Vec<Ref>,
}

impl Change {
    /// `namespace` is for the manifests that name none.
    pub fn new(
        title: String,
        manifests: &Scenario,
        namespace: Option<&str>,
        cluster: &Cluster,
    ) -> Result<Change, Problem> {
        check_is_whole(&title, manifests)?;
        let mut objects = manifests.objects.to_vec();
        for object in &mut objects {
            place(object, namespace, cluster)?;
        }
        let text = joined(objects.iter().map(|object| to_yaml(&object.json)), "---\n");
        let step = (!text.is_empty()).then(|| Step { stdin: Some(text), ..Step::new(APPLY) });
        let of_reading = manifests.losses.iter().chain(&manifests.notices);
        let mut notices: Vec<String> = of_reading.map(|notice| notice.message.clone()).collect();
        notices.extend(untried(&objects));
        notices.extend(objects.iter().flat_map(|it| dropped_fields(it, cluster.release())));
        let misspelt = manifests.others.iter().filter_map(misspelt_kind);
        let refusals = objects
            .iter()
            .filter_map(|it| refusal(it, cluster.release()))
            .chain(misspelt)
            .collect();
        let ids = objects.iter().map(Object::id).collect();
        objects.retain(|it| it.kind.is_scalable() && it.json.at("spec.replicas").is_null());
        let without_replicas = objects.iter().map(Object::id).collect();
        Ok(Change { title, step, notices, refusals, objects: ids, without_replicas })
    }
}

fn refusal(object: &Object, release: Release) -> Option<String> {
    let (id, version) = (object.id(), object.json["apiVersion"].text());
    if object.kind.is_policy() {
        return None;
    }
    let is_retired = version.contains("beta") || version.contains("alpha");
    if is_retired && version != object.kind.api_version() {
        let current = object.kind.api_version();
        return Some(format!("{id}: {version} is no longer served; use {current}."));
    }
    let remarks =
        Type::named(object.kind.name()).conform_to(release, &mut object.json.clone()).ok()?;
    if let Some(field) = remarks.let_pass.first() {
        return Some(format!("{id}: the API server refuses the value of {field}."));
    }
    let unknown = remarks.unknown_fields.first()?;
    Some(format!("{id}: kubectl refuses the unknown field {unknown}."))
}

/// What this release has to say of a manifest, and the newest has not.
fn dropped_fields(object: &Object, release: Release) -> Vec<String> {
    let notices = |release| {
        let remarks = Type::named(object.kind.name()).conform_to(release, &mut object.json.clone());
        remarks.map(|it| it.notices).unwrap_or_default().into_iter().map(|it| it.to_string())
    };
    let of_newest: Vec<String> = notices(Release::default()).collect();
    let own = notices(release).filter(|notice| !of_newest.contains(notice));
    own.map(|notice| format!("{}: {notice}", object.id())).collect()
}

/// A kind that no cluster has, in a group of Kubernetes' own.
fn misspelt_kind(json: &Json) -> Option<String> {
    let kind = json["kind"].text();
    let of_group = Kind::ALL.iter().filter(|it| it.api_version() == json["apiVersion"].text());
    let near = nearest(kind, of_group.map(|it| it.name()))?;
    let is_slip = near.len().abs_diff(kind.len()) <= 1;
    is_slip.then(|| format!("There is no kind {kind}; did you mean {near}?"))
}

/// What takes effect only later, so that applying it proves little.
fn untried(objects: &[Object]) -> Vec<String> {
    const GUARDS: [Kind; 3] = [Kind::PodDisruptionBudget, Kind::ResourceQuota, Kind::LimitRange];
    let waits = |it: &&Object| {
        it.json.at("spec.paused").is_true()
            || it.json.at("spec.updateStrategy.type").text() == "OnDelete"
    };
    let guards = listed(objects.iter().filter(|it| GUARDS.contains(&it.kind)).map(Object::id));
    let waiting = listed(objects.iter().filter(waits).map(Object::id));
    let mut notices = Vec::new();
    if !guards.is_empty() {
        notices
            .push(format!("Only later evictions and pods meet {guards}. --upgrade tries those."));
    }
    let fleets = listed(objects.iter().filter(|it| it.kind.moves_nodes()).map(Object::id));
    if !fleets.is_empty() {
        notices.push(format!(
            "Only new nodes follow {fleets}, and no drift is played. --upgrade tries new nodes."
        ));
    }
    if !waiting.is_empty() {
        notices.push(format!("Paused or OnDelete, and so not rolled out: {waiting}."));
    }
    notices
}

/// What is skipped in a paste could be the part that does harm.
fn check_is_whole(title: &str, manifests: &Scenario) -> Result<(), Problem> {
    let mut marks = manifests.objects.iter().map(|it| &it.json.at("metadata.annotations")[UNREAD]);
    if manifests.is_pasted || marks.any(|lines| !["", "0"].contains(&lines.text())) {
        let notices = joined(manifests.notices.iter().take(3), " ");
        return Err(Problem::new(format!("{title} must hold manifests alone. {notices}")));
    }
    Ok(())
}

/// A chart's output often names no namespace. In `default` it would change nothing, and seem safe.
fn place(object: &mut Object, namespace: Option<&str>, cluster: &Cluster) -> Result<(), Problem> {
    if !object.kind.is_namespaced() || !object.json.at("metadata.namespace").is_empty() {
        return Ok(());
    }
    if let Some(namespace) = namespace {
        object.json.set("metadata.namespace", namespace);
        return Ok(());
    }
    let id = object.id();
    let namesake = cluster.objects(id.kind).find(|live| live.id.key.name == id.key.name);
    match namesake {
        Some(live) if cluster.object(&id).is_none() => Err(Problem::new(format!(
            "{} {} names no namespace, and the cluster has one of that name in {2}; \
             give --namespace {2}, or --namespace default for a new one",
            id.kind,
            id.key.name,
            quote(&live.id.key.namespace)
        ))),
        _ => Ok(()),
    }
}
