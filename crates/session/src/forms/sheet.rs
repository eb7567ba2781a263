//! An object as a form holds it, and the commands that its changes amount to.

use podyard_engine::{ApiError, World};
use podyard_kubectl::EditRequest;
use podyard_model::pod::{PREFERRED, REQUIRED};
use podyard_model::yaml::{documents, to_yaml};
use podyard_model::{Invalid, Json, Kind, Ref, limits, obj};
use podyard_view::{Command, Field};

use super::blame::{blame, blame_key};
use super::slot::Slot;
use super::{commands, layout, openshift, read, switches, write, zone};
use crate::Refusal;

pub struct Sheet {
    pub kind: Kind,
    /// `None` for an object that is being created.
    id: Option<Ref>,
    stored: Json,
    pub json: Json,
}

impl Sheet {
    pub fn blank(kind: Kind, world: &World, namespace: &str) -> Sheet {
        let mut json = layout::of(kind).map_or(Json::Null, |layout| layout.blueprint);
        json.extend(&obj! {"apiVersion" => kind.api_version(), "kind" => kind.name()});
        if kind.is_namespaced() {
            json.set("metadata.namespace", namespace);
        }
        if let Some(name) = json.at("metadata.name").some_name()
            && !kind.is_policy()
        {
            json.set("metadata.name", free_names(world, &Ref::new(kind, namespace, &name)).next());
        }
        if kind == Kind::ClusterAutoscaler {
            json.set("spec", layout::flags_in_force(world.cluster_autoscaler_settings()));
        }
        switches::unfold(kind, &mut json, world);
        Sheet { kind, id: None, stored: Json::Null, json }
    }

    pub fn of(id: &Ref, world: &World) -> Result<Sheet, String> {
        let stored = world.get(id).ok_or_else(|| format!("{id} no longer exists."))?;
        let mut json = stored.clone();
        switches::unfold(id.kind, &mut json, world);
        zone::unfold(id.kind, &mut json);
        Ok(Sheet { kind: id.kind, id: Some(id.clone()), stored, json })
    }

    /// The object as it was when its form opened, so that only the user's changes count.
    pub fn as_opened(opened: &EditRequest) -> Option<Sheet> {
        let kind = opened.id.kind;
        if kind.is_policy() {
            return None;
        }
        let stored = documents(&opened.text).ok()?.pop()?;
        let mut json = stored.clone();
        zone::unfold(kind, &mut json);
        Some(Sheet { kind, id: Some(opened.id.clone()), json, stored })
    }

    /// The policy of this kind that is in force, or a new one.
    pub fn policy(kind: Kind, world: &World) -> Sheet {
        let in_force = world.cluster().objects(kind).next();
        let sheet = in_force.and_then(|object| Sheet::of(&object.id, world).ok());
        sheet.unwrap_or_else(|| Sheet::blank(kind, world, ""))
    }

    pub fn intro(&self) -> &'static str {
        if self.kind == Kind::Pod && self.id.is_some() {
            return "Most of a pod's spec is fixed, so a change may delete the pod and create it \
                    again.";
        }
        if self.kind == Kind::Job && self.id.is_some() {
            return "A Job's pod template is fixed, so a change to it deletes the Job and creates \
                    it again.";
        }
        layout::of(self.kind).map_or("", |layout| layout.intro)
    }

    fn slots(&self) -> Vec<Slot> {
        if self.kind == Kind::DeschedulerPolicy && self.json.has("strategies") {
            return layout::old_descheduler_policy();
        }
        let mut slots = layout::of(self.kind).map_or(Vec::new(), |layout| layout.slots);
        if self.id.is_some() {
            slots.retain(|slot| !slot.is_only_for_new);
        }
        slots
    }

    pub fn fields(&self, world: &World) -> Vec<Field> {
        read::fields(&self.slots(), &self.json, world.cluster())
    }

    pub fn fill_in(&mut self, fields: &[Field]) -> Result<(), Refusal> {
        self.json = write::filled(&self.slots(), fields, self.json.clone())?;
        Ok(())
    }

    pub fn commands(&self, world: &World) -> Result<Vec<Command>, Refusal> {
        if self.kind.is_policy() {
            let mut untouched = self.stored.clone();
            switches::unfold(self.kind, &mut untouched, world);
            let mut all = Vec::new();
            if self.kind == Kind::Scheduler {
                all = openshift::make_way(&self.stored, &self.json, world);
            }
            if untouched != self.json {
                all.push(commands::apply(&self.object()));
            }
            return Ok(all);
        }
        match &self.id {
            Some(id) => commands::for_edit(id, &self.stored, &self.object(), world),
            None => Ok(vec![self.creation(world)?]),
        }
    }

    /// Why the API server would refuse the object, where that is the fault of one of its values.
    pub fn fault(&self, world: &World) -> Option<Refusal> {
        if let Err(cause) = zone::check(&self.json) {
            return Some(blame_key(&self.slots(), zone::FIELD, cause.plain_message()));
        }
        let mut json = self.object();
        let mut copy = world.clone();
        let error = match &self.id {
            // An edit may make these anew, so only what a new one could not have is a fault.
            Some(id) if matches!(id.kind, Kind::Pod | Kind::Job) => {
                if id.kind == Kind::Job {
                    json = commands::as_new_job(&json);
                }
                json.set("metadata.name", free_names(world, id).next());
                copy.create_afresh(self.kind, json.clone()).err()?
            }
            Some(id) if !id.kind.is_policy() => copy.replace(self.kind, json.clone()).err()?,
            _ => copy.create_afresh(self.kind, json.clone()).err()?,
        };
        let cause = match &error {
            ApiError::Invalid { cause, .. } => cause.clone(),
            ApiError::AlreadyExists(_) => Invalid::new(error.to_string()).within("metadata.name"),
            _ => return None,
        };
        Some(blame(&self.slots(), &json, cause))
    }

    /// The object to send, without what only the form needs.
    fn object(&self) -> Json {
        let mut json = self.json.clone();
        json.remove("count");
        if self.kind.is_policy() {
            switches::fold(self.kind, &mut json);
        } else if self.kind == Kind::Node {
            zone::fold(&mut json);
        } else if self.kind == Kind::Pod || self.kind.is_workload() {
            if self.id.is_none() {
                label_own_pods(self.kind, &mut json);
            }
            aim_new_rules_at_own_pods(self.kind, &mut json, &self.stored);
        }
        json
    }

    fn creation(&self, world: &World) -> Result<Command, Refusal> {
        let count = self.json["count"].int().unwrap_or(1);
        let room = limits::NODES.saturating_sub(world.cluster().node_count());
        let mut json = self.object();
        match usize::try_from(count) {
            Ok(1) => Ok(commands::create(to_yaml(&json))),
            Ok(count @ 2..) if count <= room => {
                let first = Ref::new(self.kind, "", json.at("metadata.name").text());
                let mut copies = Vec::new();
                for name in free_names(world, &first).take(count) {
                    json.set("metadata.name", name);
                    copies.push(to_yaml(&json));
                }
                Ok(commands::create(copies.join("---\n")))
            }
            _ => Err(blame_key(&self.slots(), "count", format!("Give a number from 1 to {room}."))),
        }
    }
}

/// A path of a pod, in a pod or in a workload.
fn in_pod(kind: Kind, path: &str) -> String {
    if kind == Kind::Pod { path.into() } else { format!("{}.{path}", kind.template_path()) }
}

/// Gives a new workload its labels and its selector.
fn label_own_pods(kind: Kind, json: &mut Json) {
    let labels_at = in_pod(kind, "metadata.labels");
    if json.at(&labels_at).is_empty() {
        json.set(&labels_at, obj! {"app" => json.at("metadata.name")});
    }
    let labels = json.at(&labels_at).clone();
    if matches!(kind, Kind::ReplicationController | Kind::DeploymentConfig) {
        json.set("spec.selector", labels);
    } else if !matches!(kind, Kind::Pod | Kind::Job | Kind::CronJob) {
        json.set("spec.selector.matchLabels", labels);
    }
}

/// A new rule that names no pods counts the workload's own.
fn aim_new_rules_at_own_pods(kind: Kind, json: &mut Json, stored: &Json) {
    let selector = obj! {"matchLabels" => json.at(&in_pod(kind, "metadata.labels"))};
    let mut aim = |list: &str, selector_at: &str| {
        let list = in_pod(kind, list);
        if json.at(&list).items().is_empty() {
            return;
        }
        for rule in json.at_mut(&list).items_mut() {
            if !stored.at(&list).items().contains(rule) {
                rule.set_default(selector_at, &selector);
            }
        }
    };
    for side in ["podAffinity", "podAntiAffinity"] {
        aim(&format!("spec.affinity.{side}.{REQUIRED}"), "labelSelector");
        aim(&format!("spec.affinity.{side}.{PREFERRED}"), "podAffinityTerm.labelSelector");
    }
    aim("spec.topologySpreadConstraints", "labelSelector");
}

/// The name itself if it is free, and then the free ones that end in a number.
fn free_names<'a>(world: &'a World, wanted: &'a Ref) -> impl Iterator<Item = String> + 'a {
    let name = wanted.key.name.as_str();
    let (stem, number) = split_number(name).unwrap_or((name, 1));
    let later = (u64::from(number) + 1..).map(move |number| format!("{stem}-{number}"));
    let is_free =
        |name: &String| !world.exists(&Ref::new(wanted.kind, &wanted.key.namespace, name));
    std::iter::once(name.to_owned()).chain(later).filter(is_free)
}

fn split_number(name: &str) -> Option<(&str, u32)> {
    let (stem, number) = name.rsplit_once('-')?;
    Some((stem, number.parse().ok()?))
}
