//! Which objects a command means: `TYPE NAME...`, `TYPE/NAME...`, selectors, `--all` or `-f`.

use podyard_engine::{ApiError, Pod, World};
use podyard_model::{Kind, Labels, Order, Ref, Selector, SortedSet};

use crate::context::Context;
use crate::failure::{Failure, Outcome, bail, error};
use crate::fields::{Field, FieldSelector};
use crate::{kinds, manifests};

/// What the type `all` stands for.
const ALL: [Kind; 11] = [
    Kind::Pod,
    Kind::ReplicationController,
    Kind::Service,
    Kind::DaemonSet,
    Kind::Deployment,
    Kind::ReplicaSet,
    Kind::StatefulSet,
    Kind::HorizontalPodAutoscaler,
    Kind::CronJob,
    Kind::Job,
    Kind::DeploymentConfig,
];

#[derive(Default)]
pub struct Selection {
    pub found: Vec<Ref>,
    pub missing: Vec<Ref>,
    pub kinds: Vec<Kind>,
    pub is_by_name: bool,
}

/// What a type alone means, with no name and no selector.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bare {
    MeansAll,
    IsRefused,
}

impl Selection {
    pub fn is_empty(&self) -> bool {
        self.found.is_empty() && self.missing.is_empty()
    }

    pub fn is_namespaced(&self) -> bool {
        self.kinds.iter().all(|kind| kind.is_namespaced())
    }

    pub fn report_missing(&self, cx: &mut Context) {
        if !cx.args.on("ignore-not-found") {
            for id in &self.missing {
                cx.out.fail(ApiError::NotFound(id.clone()).into());
            }
        }
    }

    pub fn report_none(&self, cx: &mut Context) {
        if self.is_empty() && !cx.args.on("ignore-not-found") {
            cx.out.warn(none_found(cx, "resources", self.is_namespaced()));
        }
    }

    fn add_kind(&mut self, kind: Kind) {
        if !self.kinds.contains(&kind) {
            self.kinds.push(kind);
        }
    }
}

pub fn none_found(cx: &Context, things: &str, is_namespaced: bool) -> String {
    if is_namespaced && !cx.args.on("all-namespaces") {
        format!("No {things} found in {} namespace.", cx.namespace())
    } else {
        format!("No {things} found")
    }
}

/// Common resources that a real server has, less a final `s`. Saying that the server lacks them
/// would mislead.
const NOT_MODELLED: &str = "secret serviceaccount sa endpoint ep endpointslice ingress ingresse \
    ing route networkpolicy networkpolicie netpol role rolebinding clusterrole clusterrolebinding \
    lease crd customresourcedefinition machine nodeclaim ec2nodeclasse \
    clusteroperator co clusterversion resourceclaim";

fn is_not_modelled(word: &str) -> bool {
    NOT_MODELLED.split(' ').any(|known| known == word.strip_suffix('s').unwrap_or(word))
}

/// Whether the word names a resource of a real server, or lists several.
pub fn is_resource_type(words: &str) -> bool {
    words.split(',').all(|word| {
        Kind::from_resource(word).is_some()
            || is_not_modelled(word)
            || matches!(word, "" | "all" | "ev" | "event" | "events")
    })
}

pub fn kind_of(word: &str) -> Outcome<Kind> {
    if let Some(kind) = Kind::from_resource(word) {
        return Ok(kind);
    }
    if is_not_modelled(word) {
        bail!("Podyard does not model {word}; \"kubectl api-resources\" lists what it has");
    }
    Err(error(format!("the server doesn't have a resource type {word:?}")))
}

/// The objects that a changing command works on. Those that do not exist are reported.
pub fn targets(cx: &mut Context, words: &[String]) -> Outcome<Vec<Ref>> {
    let selection = select(cx, words, Bare::IsRefused)?;
    selection.report_missing(cx);
    Ok(selection.found)
}

pub fn select(cx: &mut Context, words: &[String], bare: Bare) -> Outcome<Selection> {
    let mut selection = Selection::default();
    let named = if cx.args.has("filename") {
        manifests::read(cx)?.into_iter().map(|manifest| manifest.id).collect()
    } else {
        read_words(&cx.namespace(), words, &mut selection)?
    };
    let has_selector = !cx.args.text("selector").is_empty()
        || !cx.args.text("field-selector").is_empty()
        || cx.args.on("all");
    if named.is_empty() {
        if bare == Bare::IsRefused && !has_selector && !selection.kinds.is_empty() {
            bail!("resource(s) were provided, but no name was specified");
        }
        for kind in &selection.kinds {
            selection.found.extend(matching(cx, *kind)?);
        }
        return Ok(selection);
    }
    if has_selector {
        bail!("name cannot be provided when a selector is specified");
    }
    selection.is_by_name = true;
    let mut seen = SortedSet::new();
    for id in named {
        if !seen.insert(id.clone()) {
            continue;
        }
        if cx.args.on("all-namespaces") && id.kind.is_namespaced() {
            bail!("a resource cannot be retrieved by name across all namespaces");
        }
        selection.add_kind(id.kind);
        if cx.world.exists(&id) {
            selection.found.push(id);
        } else {
            selection.missing.push(id);
        }
    }
    Ok(selection)
}

/// The objects that the words name. The kinds of a leading `TYPE` go into the selection.
fn read_words(namespace: &str, words: &[String], selection: &mut Selection) -> Outcome<Vec<Ref>> {
    let Some((types, names)) = words.split_first() else {
        bail!("You must provide one or more resources by argument or filename.");
    };
    if words.iter().any(|word| word.contains('/')) {
        return words.iter().map(|word| read_reference(namespace, word)).collect();
    }
    for word in types.split(',').filter(|word| !word.is_empty()) {
        let kinds = if word == "all" { ALL.to_vec() } else { vec![kind_of(word)?] };
        for kind in kinds {
            selection.add_kind(kind);
        }
    }
    let mut ids = Vec::new();
    for kind in &selection.kinds {
        ids.extend(names.iter().map(|name| Ref::new(*kind, namespace, name)));
    }
    Ok(ids)
}

/// Reads `TYPE/NAME`.
fn read_reference(namespace: &str, word: &str) -> Outcome<Ref> {
    let Some((kind, name)) = word.split_once('/') else {
        bail!(
            "there is no need to specify a resource type as a separate argument when passing \
             arguments in resource/name form (e.g. 'kubectl get resource/<resource_name>' instead \
             of 'kubectl get resource resource/<resource_name>'"
        );
    };
    if name.contains('/') {
        bail!("arguments in resource/name form may not have more than one slash");
    }
    if kind.is_empty() || name.is_empty() {
        bail!("arguments in resource/name form must have a single resource and name");
    }
    Ok(Ref::new(kind_of(kind)?, namespace, name))
}

pub struct Selectors {
    pub labels: Selector,
    pub fields: FieldSelector,
}

/// The selectors of a request for `plural`, or the server's refusal.
pub fn selectors(
    cx: &Context,
    api_version: &str,
    plural: &str,
    offered: &'static [Field],
) -> Outcome<Selectors> {
    let labels = cx.args.text("selector");
    let fields = cx.args.text("field-selector");
    let refusal = |why: String| {
        let core = if api_version.contains('/') { "" } else { "/" };
        Failure(format!(
            "Error from server (BadRequest): Unable to find \"{core}{api_version}, \
             Resource={plural}\" that match label selector {labels:?}, field selector \
             {fields:?}: {why}"
        ))
    };
    Ok(Selectors {
        labels: Selector::parse_text(labels)
            .map_err(|why| refusal(format!("unable to parse requirement: {}", why.message)))?,
        fields: FieldSelector::parse(fields, offered).map_err(refusal)?,
    })
}

fn matching(cx: &mut Context, kind: Kind) -> Outcome<Vec<Ref>> {
    let wanted = selectors(cx, kind.api_version(), kind.plural(), kinds::printer(kind).fields)?;
    let is_scoped = kind.is_namespaced() && !cx.args.on("all-namespaces");
    let namespace = if is_scoped { Some(cx.namespace()) } else { None };
    let mut ids = cx.world.list(kind, namespace.as_deref());
    cx.world.charge(ids.len());
    if !wanted.labels.is_everything() {
        ids.retain(|id| labels_of(cx, id).is_some_and(|labels| wanted.labels.matches(labels)));
    }
    if !wanted.fields.is_everything() {
        ids.retain(|id| cx.fetch(id).is_ok_and(|json| wanted.fields.matches(&json)));
    }
    Ok(ids)
}

/// The pods of a node that a selector picks, in the order of their names.
pub fn pods_on<'a>(world: &'a World, node: &str, selector: &Selector) -> Vec<&'a Pod> {
    let cluster = world.cluster();
    let Some(node) = cluster.node_named(node) else {
        return Vec::new();
    };
    let mut pods: Vec<&Pod> = cluster.pods_on(node.id).map(|pod| &**pod).collect();
    pods.retain(|pod| selector.matches(pod.labels()));
    pods.order_by_key(|pod| &pod.key);
    pods
}

fn labels_of<'a>(cx: &'a Context, id: &Ref) -> Option<&'a Labels> {
    let cluster = cx.world.cluster();
    if id.kind == Kind::Pod {
        cluster.pod_named(&id.key).map(|pod| pod.labels())
    } else {
        cluster.object(id).map(|object| &object.labels)
    }
}
