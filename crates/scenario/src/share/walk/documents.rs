//! Walks whole objects, and the texts that hold manifests or patches.
//!
//! A text is always written anew from what was parsed, so no comment or repeated key survives.

use podyard_kubectl::dedent;
use podyard_model::autoscaling::{Load, group_priorities};
use podyard_model::schema::{Shape, Type};
use podyard_model::{Json, Kind, obj, wrapped_policies, yaml};

use super::values::Place;
use super::{LeftOut, PLACEHOLDER, Private, Walk};

/// A policy, in a last-applied copy, in a heredoc. Each level costs another parse.
const MOST_NESTED_TEXTS: usize = 3;

impl Walk<'_> {
    pub(super) fn object(&mut self, kind: Kind, json: &Json) -> Json {
        let mut shared = self.typed(Type::named(kind.name()), json);
        // Its name is a driver's, and must stay the one that the volumes give.
        if kind == Kind::CSIDriver
            && let Some(driver) = json.at("metadata.name").as_str()
        {
            shared.set("metadata.name", self.key(driver));
        }
        shared
    }

    fn typed(&mut self, of: Type, json: &Json) -> Json {
        self.value(Place::root(of), json).unwrap_or_default()
    }

    /// A file, a heredoc or a step's input: manifests, a patch, or data that is hidden whole.
    pub(super) fn document(&mut self, text: &str) -> String {
        self.rewritten(text, Private::Data, |json| is_manifest(json) || is_patch(json))
    }

    pub(super) fn patch(&mut self, text: &str) -> String {
        self.rewritten(text, Private::CommandWord, |json| json.is_map() || is_json_patch(json))
    }

    pub(super) fn load(&mut self, text: &str) -> String {
        let Ok(Load(totals)) = Load::parse(text) else {
            return self.hide_text(Private::Data, text);
        };
        Load(totals.into_iter().map(|(metric, total)| (self.key(&metric).into(), total)).collect())
            .to_string()
    }

    /// The names in the priority expander's patterns follow those of the groups.
    pub(super) fn priorities(&mut self, file: &str) -> String {
        let Some(priorities) = group_priorities(file) else { return self.data(file) };
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '-';
        let mut text = String::new();
        for (priority, patterns) in priorities {
            let mut rewritten = Vec::new();
            for pattern in &patterns {
                let parts = pattern.split_inclusive(|c| !is_in_name(c)).map(|part| {
                    let word = part.trim_end_matches(|c| !is_in_name(c));
                    self.name(word) + &part[word.len()..]
                });
                rewritten.push(parts.collect::<String>());
            }
            text += &format!("{priority}: {}\n", Json::list(rewritten));
        }
        text
    }

    /// One file of a ConfigMap.
    pub(super) fn data(&mut self, text: &str) -> String {
        let holder = obj! {"data" => obj! {"file" => text}};
        if wrapped_policies(&holder).is_ok_and(|policies| !policies.is_empty()) {
            self.document(text)
        } else {
            self.hide_text(Private::Data, text)
        }
    }

    pub(super) fn annotated_document(&mut self, text: &str) -> String {
        match yaml::documents(text).as_deref() {
            Ok([json]) if json.has("preferAvoidPods") => {
                self.typed(Type::named("AvoidedPods"), json).to_string()
            }
            Ok([list @ Json::List(_)]) => self.typed(Type::named("[Toleration"), list).to_string(),
            _ => self.rewritten(text, Private::Annotation, is_manifest),
        }
    }

    fn rewritten(&mut self, text: &str, sort: Private, is_read: fn(&Json) -> bool) -> String {
        let mut documents = yaml::documents(&dedent(text)).unwrap_or_default();
        documents.retain(|json| !json.is_null());
        if !documents.iter().any(is_read) || self.depth >= MOST_NESTED_TEXTS {
            return self.hide_text(sort, text);
        }
        self.depth += 1;
        for json in &mut documents {
            *json = match &*json {
                json if !is_read(json) => self.hide(sort, json),
                json if is_manifest(json) => self.manifest(json),
                json if is_json_patch(json) => self.json_patch(json),
                json => self.typed(best_fit(json), json),
            };
        }
        self.depth -= 1;
        match &documents[..] {
            [json] if text.trim_start().starts_with(['{', '[']) => {
                format!("{json}{}", if text.ends_with('\n') { "\n" } else { "" })
            }
            all => all.iter().map(yaml::to_yaml).collect::<Vec<_>>().join("---\n"),
        }
    }

    fn manifest(&mut self, json: &Json) -> Json {
        if let Some(kind) = Kind::of(json) {
            return self.object(kind, json);
        }
        let mut kept = obj! {
            "apiVersion" => json["apiVersion"].some_name(),
            "kind" => json["kind"].some_name(),
        };
        if let Some(item_kind) = json["kind"].text().strip_suffix("List") {
            let items = json["items"].items().iter().map(|item| {
                let mut item = item.clone();
                if !item_kind.is_empty() {
                    item.set_default("kind", item_kind);
                    item.set_default("apiVersion", &json["apiVersion"]);
                }
                self.manifest(&item)
            });
            kept.set("items", Json::list(items));
            return kept;
        }
        for path in ["metadata.name", "metadata.namespace"] {
            kept.set(path, json.at(path).as_str().map(|name| self.name(name)));
        }
        if kept != *json {
            self.rewriter.left_out(LeftOut::object(json));
        }
        kept
    }

    fn json_patch(&mut self, patch: &Json) -> Json {
        let merged = Json::list(patch.items().iter().map(as_merge_patch));
        let root = Place::root(best_fit_of_all(merged.items()));
        Json::list(patch.items().iter().map(|operation| self.operation(root, operation)))
    }

    fn operation(&mut self, root: Place, operation: &Json) -> Json {
        const VERBS: [&str; 6] = ["add", "copy", "move", "remove", "replace", "test"];
        let verb = VERBS.into_iter().find(|verb| *verb == operation["op"].text());
        let from = operation["from"].as_str().map(|from| self.pointer(root, from).0);
        let (path, place) = self.pointer(root, operation["path"].text());
        let value = self.value(place, &operation["value"]).unwrap_or_else(|| "".into());
        obj! {"op" => verb.unwrap_or(PLACEHOLDER), "from" => from, "path" => path, "value" => value}
    }

    /// A JSON pointer as it is shared, and the place that it leads to.
    fn pointer(&mut self, mut place: Place, pointer: &str) -> (String, Place) {
        if !pointer.is_empty() && !pointer.starts_with('/') {
            return (PLACEHOLDER.into(), place.unknown());
        }
        let mut shared = String::new();
        for token in tokens(pointer) {
            let step = if is_index(&token) && place.of.shape() != Shape::Map {
                Some((token.into(), place.item()))
            } else {
                self.child(place, &token)
            };
            let (key, inner) = step.unwrap_or((PLACEHOLDER.into(), place.unknown()));
            shared += &format!("/{}", key.replace('~', "~0").replace('/', "~1"));
            place = inner;
        }
        (shared, place)
    }
}

fn is_manifest(json: &Json) -> bool {
    json["kind"].some_name().is_some()
}

fn is_json_patch(json: &Json) -> bool {
    !json.items().is_empty() && json.items().iter().all(|operation| operation.has("op"))
}

/// Whether some kind has all its top fields.
fn is_patch(json: &Json) -> bool {
    let fits = |of: Type| json.entries().iter().all(|(key, _)| of.declared(key).is_some());
    is_json_patch(json) || json.is_map() && kinds().any(fits)
}

fn tokens(pointer: &str) -> impl DoubleEndedIterator<Item = String> {
    let inner = pointer.strip_prefix('/').map(|inner| inner.split('/'));
    inner.into_iter().flatten().map(|token| token.replace("~1", "/").replace("~0", "~"))
}

fn is_index(token: &str) -> bool {
    token == "-" || token.parse::<u16>().is_ok()
}

/// The operation's value, nested as its path says.
fn as_merge_patch(operation: &Json) -> Json {
    let path: Vec<String> =
        tokens(operation["path"].text()).take(podyard_model::limits::NESTING).collect();
    path.into_iter().rfold(operation["value"].clone(), |inner, token| {
        if is_index(&token) { Json::list([inner]) } else { Json::map(vec![(token.into(), inner)]) }
    })
}

fn kinds() -> impl DoubleEndedIterator<Item = Type> {
    Kind::ALL.iter().map(|kind| Type::named(kind.name()))
}

/// A patch does not say what it is for, and its command may name a file or come later. So it is
/// read as the kind that has the most of its fields.
fn best_fit(patch: &Json) -> Type {
    best_fit_of_all(std::slice::from_ref(patch))
}

fn best_fit_of_all(patches: &[Json]) -> Type {
    let fit = |of: &Type| -> usize {
        patches.iter().map(|patch| known_fields(Place::root(*of), patch)).sum()
    };
    kinds().rev().max_by_key(fit).unwrap_or(Type::ANY)
}

fn known_fields(place: Place, json: &Json) -> usize {
    match place.of.shape() {
        Shape::List => json.items().iter().map(|item| known_fields(place.item(), item)).sum(),
        Shape::Map => json.entries().iter().filter(|(_, value)| value.depth() == 0).count(),
        Shape::Object => {
            let entries = json.entries().iter();
            let known = entries.filter_map(|(key, value)| Some((place.field(key)?, value)));
            known.map(|(inner, value)| 1 + known_fields(inner, value)).sum()
        }
        _ => 0,
    }
}
