//! Finds the objects in texts, whatever holds them.

use std::iter::once;
use std::sync::Arc;

use podyard_model::{Invalid, Json, Kind, Path, yaml};

use super::origin::Piece;
use super::{Origin, Remark, template};
use crate::{Object, Problem};

/// The lists of a kube-scheduler-simulator export.
const EXPORTED: [(&str, Kind); 7] = [
    ("namespaces", Kind::Namespace),
    ("priorityClasses", Kind::PriorityClass),
    ("storageClasses", Kind::StorageClass),
    ("nodes", Kind::Node),
    ("pvs", Kind::PersistentVolume),
    ("pvcs", Kind::PersistentVolumeClaim),
    ("pods", Kind::Pod),
];

const MOST_LOSSES: usize = 50;
const CUT_OFF: &str = "the dump looks cut off, since kubectl ends one with \"kind: List\"";

/// kubectl prints a list's `kind` after its items.
fn is_cut_off(list: &Json, items: &Json) -> bool {
    let is_dumped = items.items().first().is_some_and(|item| item["metadata"].has("uid"));
    is_dumped && list.has("apiVersion") && !list.has("kind")
}

#[derive(Default)]
pub(super) struct Found {
    pub objects: Vec<Object>,
    pub others: Vec<(Json, Origin)>,
    pub scenarios: Vec<(Json, Origin)>,
    pub remarks: Vec<Remark>,
    pub losses: Vec<Problem>,
    /// A list may be empty and still be what the user meant to give.
    pub has_list: bool,
    /// The bytes that Template parameters have added.
    pub expanded: usize,
    /// The YAML that was read, but for what has been changed to fit the rest of a paste.
    pub pieces: Vec<Arc<Piece>>,
    pub is_completed: bool,
    /// Whether the Scenario was made from a paste, and not written.
    pub is_story_supposed: bool,
    pub server_version: Option<podyard_model::VersionReading>,
    /// Whether a component or the author says in the text that something is wrong.
    pub reports_trouble: bool,
}

impl Found {
    pub fn report_losses(&mut self, losses: impl Iterator<Item = Problem>) {
        self.losses.extend(losses.take(MOST_LOSSES.saturating_sub(self.losses.len())));
    }

    pub fn notice(&mut self, message: String) {
        self.remarks.push(Remark::new(None, String::new(), Invalid::new(message)));
    }

    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
            && self.others.is_empty()
            && self.scenarios.is_empty()
            && !self.has_list
    }

    pub fn take_piece(&mut self, piece: Arc<Piece>, reading: yaml::Reading) -> Result<(), Problem> {
        let yaml::Reading { documents, repeats } = reading;
        self.pieces.push(piece.clone());
        self.report_losses(repeats.into_iter().map(|mut repeat| {
            repeat.earlier_line += piece.lines_before;
            piece.problem(Some(repeat.line), repeat.to_string())
        }));
        for (document, json) in documents.into_iter().enumerate() {
            self.take(json, Origin { piece: piece.clone(), document, path: Path::default() })?;
        }
        Ok(())
    }

    pub fn take(&mut self, mut json: Json, origin: Origin) -> Result<(), Problem> {
        let kind = json["kind"].name();
        let version = json["apiVersion"].name();
        match &json {
            Json::Null => {}
            Json::List(_) => self.take_items(json, &origin, "", "")?,
            Json::Map(entries) if entries.is_empty() => {}
            Json::Map(_)
                if kind == "Scenario" && version.is_empty()
                    || version.starts_with("podyard") && Kind::of(&json).is_none() =>
            {
                self.scenarios.push((json, origin));
            }
            _ if (kind.ends_with("List") || kind.is_empty())
                && json.entries().iter().any(|(key, _)| key == "items") =>
            {
                let items = json.remove("items");
                if !matches!(items, Json::Null | Json::List(_)) {
                    return Err(origin
                        .error(&kind, Invalid::value(&items, "must be a list").within("items")));
                }
                if is_cut_off(&json, &items) {
                    let end = origin.piece.text.lines().count();
                    self.report_losses(once(origin.piece.problem(Some(end), CUT_OFF.into())));
                }
                self.take_items(
                    items,
                    &origin.key("items"),
                    kind.trim_end_matches("List"),
                    &version,
                )?;
            }
            _ if kind == "Template" && json.has("objects") => {
                let objects = template::process(&json, &origin, self)?;
                self.take_items(objects, &origin.key("objects"), "", "")?;
            }
            _ if !kind.is_empty() => match Kind::of(&json) {
                Some(kind) => self.objects.push(Object { kind, json, origin: Some(origin) }),
                None => self.others.push((json, origin)),
            },
            _ if json.has("schedulerConfig") || json.has("pods") && json.has("nodes") => {
                self.take_export(json, &origin)?
            }
            _ if json.has("predicates") || json.has("priorities") => {
                json.set("kind", "Policy");
                self.take(json, origin)?;
            }
            Json::Map(entries) => {
                let near =
                    podyard_model::nearest("kind", entries.iter().map(|(key, _)| key.as_str()));
                let hint = near
                    .filter(|near| *near != "kind")
                    .map(|near| format!("; is \"{near}\" meant to be \"kind\"?"));
                let why =
                    format!("Required value: every object needs one{}", hint.unwrap_or_default());
                return Err(origin.error("", Invalid::new(why).within("kind")));
            }
            _ => {
                let why = "expected a Kubernetes object, with apiVersion and kind";
                return Err(origin.error("", Invalid::value(&json, why)));
            }
        }
        Ok(())
    }

    /// The items of a typed list have no kind of their own.
    fn take_items(
        &mut self,
        mut items: Json,
        origin: &Origin,
        kind: &str,
        version: &str,
    ) -> Result<(), Problem> {
        self.has_list = true;
        for (index, mut item) in std::mem::take(items.items_mut()).into_iter().enumerate() {
            if item.is_map() && !kind.is_empty() && item["kind"].is_empty() {
                item.set("kind", kind);
                if item["apiVersion"].is_empty() {
                    item.set("apiVersion", version);
                }
            }
            self.take(item, origin.item(index))?;
        }
        Ok(())
    }

    fn take_export(&mut self, mut export: Json, origin: &Origin) -> Result<(), Problem> {
        for (key, kind) in EXPORTED {
            self.take_items(export.remove(key), &origin.key(key), kind.name(), kind.api_version())?;
        }
        let mut config = export.remove("schedulerConfig");
        if config.is_map() {
            config.set("kind", Kind::KubeSchedulerConfiguration.name());
            config.set_default("apiVersion", Kind::KubeSchedulerConfiguration.api_version());
            self.take(config, origin.key("schedulerConfig"))?;
        }
        Ok(())
    }
}
