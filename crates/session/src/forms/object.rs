//! Forms for the cluster's objects, and the commands that they amount to.

use podyard_engine::World;
use podyard_kubectl::{EditRequest, edit_as_patch, quote};
use podyard_model::pod::{PREFERRED, REQUIRED};
use podyard_model::yaml::{documents, to_yaml};
use podyard_model::{Json, Kind, Ref, Taint, limits, obj};
use podyard_view::{Command, Field};

use super::layout::{self, BLUEPRINTS, Slot};
use super::{fill, switches};
use crate::doc::{command, target};

/// An object as a form holds it.
pub struct Sheet {
    pub kind: Kind,
    /// `None` for an object that is being created.
    id: Option<Ref>,
    stored: Json,
    pub json: Json,
}

impl Sheet {
    pub fn blank(kind: Kind, world: &World, namespace: &str) -> Sheet {
        let mut json = BLUEPRINTS[kind.name()].clone();
        json.extend(&obj! {"apiVersion" => kind.api_version(), "kind" => kind.name()});
        if kind.is_namespaced() {
            json.set("metadata.namespace", namespace);
        }
        if let Some(name) = json.at("metadata.name").some_name().filter(|_| !kind.is_policy()) {
            json.set("metadata.name", free_names(world, &Ref::new(kind, namespace, &name)).next());
        }
        switches::unfold(kind, &mut json, world);
        Sheet { kind, id: None, stored: Json::Null, json }
    }

    pub fn of(id: &Ref, world: &World) -> Result<Sheet, String> {
        let stored = world.get(id).ok_or_else(|| format!("{id} no longer exists."))?;
        let mut json = stored.clone();
        switches::unfold(id.kind, &mut json, world);
        Ok(Sheet { kind: id.kind, id: Some(id.clone()), stored, json })
    }

    /// The object as it was when its form opened, so that only the user's changes count.
    pub fn as_opened(opened: &EditRequest) -> Option<Sheet> {
        let stored = documents(&opened.text).ok()?.pop().filter(|_| !opened.id.kind.is_policy())?;
        Some(Sheet {
            kind: opened.id.kind,
            id: Some(opened.id.clone()),
            json: stored.clone(),
            stored,
        })
    }

    /// The policy of this kind that is in force, or a new one.
    pub fn policy(kind: Kind, world: &World) -> Sheet {
        let found = world.cluster().objects(kind).next();
        let found = found.and_then(|object| Sheet::of(&object.id, world).ok());
        found.unwrap_or_else(|| Sheet::blank(kind, world, ""))
    }

    fn slots(&self) -> Vec<Slot> {
        let is_old = self.kind == Kind::DeschedulerPolicy && self.json.has("strategies");
        let section = if is_old { "OldDeschedulerPolicy" } else { self.kind.name() };
        layout::section(section, self.id.is_none())
    }

    pub fn fields(&self, world: &World) -> Vec<Field> {
        fill::read(&self.slots(), &self.json, world.cluster())
    }

    pub fn fill_in(&mut self, fields: &[Field]) -> Result<(), String> {
        fill::write(&self.slots(), fields, &mut self.json)
    }

    pub fn commands(mut self, world: &World) -> Result<Vec<Command>, String> {
        if self.kind.is_policy() {
            let mut untouched = self.stored.clone();
            switches::unfold(self.kind, &mut untouched, world);
            if untouched == self.json {
                return Ok(Vec::new());
            }
            switches::fold(self.kind, &mut self.json);
            return Ok(vec![apply(&self.json)]);
        }
        self.select_own_pods();
        match self.id.take() {
            Some(id) => changes(&id, self.stored, self.json, world),
            None => self.creation(world).map(|command| vec![command]),
        }
    }

    /// Gives a new workload its labels and selector, and a new rule that names no pods its own.
    fn select_own_pods(&mut self) {
        let (kind, is_new) = (self.kind, self.id.is_none());
        if kind < Kind::Pod {
            return;
        }
        let at =
            if kind == Kind::Pod { String::new() } else { format!("{}.", kind.template_path()) };
        let labels_at = format!("{at}metadata.labels");
        if is_new && self.json.at(&labels_at).is_empty() {
            self.json.set(&labels_at, obj! {"app" => self.json.at("metadata.name")});
        }
        let labels = self.json.at(&labels_at).clone();
        match kind {
            _ if !is_new => {}
            Kind::Pod | Kind::Job | Kind::CronJob => {}
            Kind::ReplicationController | Kind::DeploymentConfig => {
                self.json.set("spec.selector", &labels)
            }
            _ => self.json.set("spec.selector.matchLabels", &labels),
        }
        let terms = ["podAffinity", "podAntiAffinity"].into_iter().flat_map(|side| {
            [REQUIRED, PREFERRED].map(|strength| format!("affinity.{side}.{strength}"))
        });
        for list in terms.chain(["topologySpreadConstraints".into()]) {
            let list = format!("{at}spec.{list}");
            let mut rules = self.json.at(&list).items().to_vec();
            for rule in &mut rules {
                if !self.stored.at(&list).items().contains(rule) {
                    let inside = if list.ends_with(PREFERRED) { "podAffinityTerm." } else { "" };
                    rule.set_default(
                        &format!("{inside}labelSelector"),
                        obj! {"matchLabels" => &labels},
                    );
                }
            }
            if !rules.is_empty() {
                self.json.set(&list, rules);
            }
        }
    }

    fn creation(mut self, world: &World) -> Result<Command, String> {
        let count = self.json.remove("count").int().unwrap_or(1);
        let room = limits::NODES - world.cluster().node_count().min(limits::NODES);
        let stdin = match usize::try_from(count) {
            Ok(1) => to_yaml(&self.json),
            Ok(count @ 2..) if count <= room => {
                let first = Ref::new(self.kind, "", self.json.at("metadata.name").text());
                let copies = free_names(world, &first).take(count).map(|name| {
                    self.json.set("metadata.name", name);
                    to_yaml(&self.json)
                });
                copies.collect::<Vec<_>>().join("---\n")
            }
            _ => return Err(format!("How many: give a number from 1 to {room}.")),
        };
        Ok(Command { run: "kubectl create -f -".into(), stdin: Some(stdin) })
    }
}

/// The name itself if it is free, and then the free ones that end in a number.
fn free_names<'a>(world: &'a World, wanted: &'a Ref) -> impl Iterator<Item = String> + 'a {
    let name = wanted.key.name.as_str();
    let numbered =
        name.rsplit_once('-').and_then(|(stem, end)| Some((stem, end.parse::<u32>().ok()?)));
    let (stem, first) = numbered.unwrap_or((name, 1));
    let later = (u64::from(first) + 1..).map(move |number| format!("{stem}-{number}"));
    let is_free =
        |name: &String| !world.exists(&Ref::new(wanted.kind, &wanted.key.namespace, name));
    [name.to_owned()].into_iter().chain(later).filter(is_free)
}

/// Without what the server adds, which would only be noise in a step.
fn as_written(json: &Json) -> Json {
    let mut json = json.clone();
    json.remove("status");
    for field in ["uid", "creationTimestamp", "generation", "resourceVersion"] {
        json.set(&format!("metadata.{field}"), Json::Null);
    }
    json
}

pub fn apply(json: &Json) -> Command {
    Command { run: "kubectl apply -f -".into(), stdin: Some(to_yaml(&as_written(json))) }
}

/// The commands that someone would type for an edit, with a patch for what has no verb of its own.
fn changes(id: &Ref, mut old: Json, new: Json, world: &World) -> Result<Vec<Command>, String> {
    let (target, name) = (target(id), quote(&id.key.name));
    if id.kind == Kind::Pod
        && old["spec"] != new["spec"]
        && world.clone().replace(id.kind, new.clone()).is_err()
    {
        return recreation(id, &old, &new, world);
    }
    let (mut lines, original) = (Vec::new(), old.clone());
    let mut settle = |path: &str| {
        let before = old.at(path).clone();
        old.set(path, new.at(path));
        Some((before, new.at(path))).filter(|(before, after)| before != *after)
    };
    if let Some((before, after)) = settle("metadata.labels") {
        let gone = before.entries().iter().filter(|(key, _)| !after.has(key));
        let set = after.entries().iter().filter(|(key, value)| before[key] != *value);
        let words = gone.map(|(key, _)| format!("{key}-"));
        let words = words.chain(set.clone().map(|(key, value)| format!("{key}={}", value.text())));
        let overwrite =
            if set.clone().any(|(key, _)| before.has(key)) { " --overwrite" } else { "" };
        lines.push(format!("kubectl label {target} {}{overwrite}", quoted(words)));
    }
    if let Some((before, after)) = settle("spec.taints") {
        let taints =
            |list: &Json| list.read_items(Taint::parse).map_err(|why| format!("Taints{why}"));
        let (before, after) = (taints(&before)?, taints(after)?);
        let gone =
            before.iter().filter(|taint| !after.contains(taint)).map(|taint| format!("{taint}-"));
        let added = after.iter().filter(|taint| !before.contains(taint)).map(Taint::to_string);
        let lists = [quoted(gone), quoted(added)].into_iter().filter(|words| !words.is_empty());
        lines.extend(lists.map(|words| format!("kubectl taint {target} {words}")));
    }
    if let Some((_, after)) = settle("spec.unschedulable") {
        lines.push(format!(
            "kubectl {} {name}",
            if after.is_true() { "cordon" } else { "uncordon" }
        ));
    }
    if let Some((_, after)) = settle("spec.replicas") {
        lines.push(format!("kubectl scale {target} --replicas={}", after.int().unwrap_or(1)));
    }
    let mut new = new.clone();
    // A node's size is its capacity too, or `describe` would show more allocatable than there is.
    for (resource, amount) in new.at("status.allocatable").clone().entries() {
        if old.at("status.allocatable")[resource] != *amount {
            new.at_mut("status.capacity")[resource] = amount.clone();
        }
    }
    let rest = EditRequest { id: id.clone(), text: to_yaml(&old) };
    lines.extend(edit_as_patch(&rest, &to_yaml(&new))?);
    // The scheduler acts between steps, and would place pods on a node that is half changed.
    if id.kind == Kind::Node && lines.len() > 1 {
        let whole = EditRequest { id: id.clone(), text: to_yaml(&original) };
        lines = edit_as_patch(&whole, &to_yaml(&new))?.into_iter().collect();
    }
    Ok(lines.into_iter().map(command).collect())
}

fn quoted(words: impl Iterator<Item = String>) -> String {
    words.map(|word| quote(&word)).collect::<Vec<_>>().join(" ")
}

/// Most of a pod's spec cannot change, so a pod of the same name takes its place.
fn recreation(id: &Ref, old: &Json, new: &Json, world: &World) -> Result<Vec<Command>, String> {
    if world.cluster().pod_named(&id.key).is_some_and(|pod| pod.has_controller()) {
        return Err("A pod's spec cannot change like this. Edit the workload that owns it.".into());
    }
    let mut json = as_written(new);
    for settled in ["spec.nodeName", "spec.priority", "spec.preemptionPolicy", "spec.overhead"] {
        if old.at(settled) == new.at(settled) {
            json.set(settled, Json::Null);
        }
    }
    let delete = format!("kubectl delete {} --force --grace-period=0", target(id));
    Ok(vec![
        command(delete),
        Command { run: "kubectl create -f -".into(), stdin: Some(to_yaml(&json)) },
    ])
}
