//! Walks a JSON value along its type in the schema.

use podyard_kubectl::LAST_APPLIED;
use podyard_model::pod_security::{APP_ARMOR_PREFIX, LOCAL_PROFILE, SECCOMP_PREFIX};
use podyard_model::roles::{Role, is_known_word, read_as};
use podyard_model::schema::{Shape, Type, is_field_name};
use podyard_model::{Json, Name, nearest};

use super::{Extra, LeftOut, PLACEHOLDER, Private, Text, Walk, is_placeholder};

/// Stands for the arguments of whichever plugin has the field.
const PLUGIN_ARGS: &str = "PluginArgs";

/// What is known of a value from where it stands.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub of: Type,
    role: Role,
    sort: Private,
}

impl Place {
    pub fn root(of: Type) -> Place {
        Place { of, role: Role::Private, sort: Private::Other }
    }

    pub fn annotations() -> Place {
        Place { of: Type::named("{s"), role: Role::Annotations, sort: Private::Annotation }
    }

    pub fn item(self) -> Place {
        Place { of: self.of.item(), ..self }
    }

    pub fn unknown(self) -> Place {
        Place { of: Type::ANY, role: Role::Private, ..self }
    }

    /// A field that the schema declares.
    pub fn field(self, key: &str) -> Option<Place> {
        let owner = match self.of.name() {
            PLUGIN_ARGS => Type::all()
                .find(|args| args.name().ends_with("Args") && args.declared(key).is_some())?,
            _ => self.of,
        };
        let of = match (owner.name(), key) {
            ("PluginConfig", "args") => Type::named(PLUGIN_ARGS),
            _ => read_as(owner, key)?,
        };
        let sort = match key {
            "env" => Private::Env,
            "args" | "command" if of.shape() == Shape::List => Private::Argument,
            "annotations" => Private::Annotation,
            "data" | "binaryData" if of.shape() == Shape::Map => Private::Data,
            _ => self.sort,
        };
        Some(Place { of, role: Role::of_field(owner, key), sort })
    }
}

impl Walk<'_> {
    /// `None` if the value is dropped.
    pub(super) fn value(&mut self, place: Place, json: &Json) -> Option<Json> {
        Some(match (place.of.shape(), json) {
            _ if place.role == Role::Bulk => return None,
            (_, Json::Null | Json::Bool(_)) => json.clone(),
            (Shape::List, Json::List(items)) if place.sort == Private::Argument => {
                self.arguments(place, items)
            }
            (Shape::List, Json::List(items)) => {
                Json::list(items.iter().filter_map(|item| self.value(place.item(), item)))
            }
            (Shape::Map | Shape::Object, Json::Map(_)) => self.entries(place, json),
            (Shape::Any | Shape::List | Shape::Map | Shape::Object, _) => {
                self.hide(place.sort, json)
            }
            // A value of the wrong type stays one, so that the mistake is still named.
            (_, Json::List(_) | Json::Map(_)) => self.wrongly_nested(place, json),
            (Shape::Text, Json::Int(_) | Json::Float(_)) => self.unquoted_number(place, json),
            (_, Json::Int(_) | Json::Float(_)) => json.clone(),
            (Shape::Measure | Shape::Flag, Json::Str(text)) => {
                self.setting(place.sort, text).into()
            }
            (Shape::Text | Shape::NumberOrText, Json::Str(text)) => self.text(place, text)?.into(),
        })
    }

    fn arguments(&mut self, place: Place, items: &[Json]) -> Json {
        let mut previous = "";
        let mut shared = Vec::new();
        for item in items {
            match item.as_str() {
                Some(text) => shared.push(self.argument(previous, text).into()),
                None => shared.extend(self.value(place.item(), item)),
            }
            previous = item.text();
        }
        Json::list(shared)
    }

    fn wrongly_nested(&mut self, place: Place, json: &Json) -> Json {
        let inner = match json.items() {
            [only] => only,
            _ => json,
        };
        Json::list([self.hide(place.sort, inner)])
    }

    fn unquoted_number(&mut self, place: Place, number: &Json) -> Json {
        if matches!(place.role, Role::Name | Role::Setting | Role::NameOrSetting) {
            return number.clone();
        }
        self.rewriter.number(place.sort, number).map_or_else(|| number.clone(), Json::from)
    }

    fn text(&mut self, place: Place, text: &str) -> Option<String> {
        Some(match place.role {
            Role::Key => self.key(text),
            Role::Name => self.name(text),
            Role::Setting => self.setting(place.sort, text),
            Role::NameOrSetting => self.name_or_setting(text),
            Role::Selector => self.selector(text),
            Role::Image => self.image(text),
            Role::Address => self.rewriter.text(Text::Address, text),
            Role::Load => self.load(text),
            Role::Priorities => self.priorities(text),
            Role::Data => self.data(text),
            Role::Document => self.annotated_document(text),
            Role::Profile => match text.strip_prefix(LOCAL_PROFILE) {
                Some(name) => format!("{LOCAL_PROFILE}{}", self.hide_text(place.sort, name)),
                None => self.setting(place.sort, text),
            },
            Role::SchedulerMessage => self.scheduler_message(text)?,
            Role::Bulk => return None,
            Role::Private if place.sort == Private::Argument => self.argument("", text),
            Role::Word if is_known_word(text) => text.into(),
            Role::Private | Role::Annotations | Role::Word => self.hide_text(place.sort, text),
        })
    }

    /// An extender's or a webhook's error can be part of it, with its address.
    fn scheduler_message(&mut self, message: &str) -> Option<String> {
        if !is_schedulers(message) || !self.rewriter.keeps(Extra::SchedulerMessage) {
            self.rewriter.left_out(LeftOut::StatusMessage);
            return None;
        }
        let tokens = message.split(' ').map(|token| {
            if is_plain_word(token) && !is_placeholder(token) {
                token.into()
            } else {
                self.hide_text(Private::Other, token)
            }
        });
        Some(tokens.collect::<Vec<String>>().join(" "))
    }

    fn entries(&mut self, place: Place, map: &Json) -> Json {
        let mut entries: Vec<(Name, Json)> = Vec::with_capacity(map.entries().len());
        for (key, value) in map.entries() {
            if key.starts_with('$') {
                entries.extend(self.directive(place, key, value));
            } else if let Some((key, inner)) = self.child(place, key) {
                entries.extend(self.value(inner, value).map(|value| (key, value)));
            } else if place.of.shape() == Shape::Object && !value.is_null() {
                // The notice about an unknown field stays, without the field's name.
                entries.push((PLACEHOLDER.into(), true.into()));
            }
        }
        Json::map(entries)
    }

    /// What a strategic merge patch says about how to merge.
    fn directive(&mut self, place: Place, key: &Name, value: &Json) -> Option<(Name, Json)> {
        let value = match key.split_once('/') {
            Some(("$setElementOrder" | "$deleteFromPrimitiveList", field)) => {
                self.value(place.field(field)?, value)?
            }
            None if key == "$retainKeys" => {
                Json::list(value.items().iter().filter(|kept| is_field_name(kept.text())))
            }
            None if key == "$patch" && matches!(value.text(), "delete" | "merge" | "replace") => {
                value.clone()
            }
            _ => return None,
        };
        Some((key.clone(), value))
    }

    /// The key as it is shared, and the place of its value. `None` if both are dropped.
    pub(super) fn child(&mut self, place: Place, key: &str) -> Option<(Name, Place)> {
        if place.of.shape() == Shape::Map {
            return self.map_entry(place, key);
        }
        if let Some(field) = place.field(key) {
            return Some((key.into(), field));
        }
        let siblings = place.of.fields().iter().map(|(name, _)| *name);
        let is_kept = is_field_name(key)
            || key == PLACEHOLDER
            || nearest(key, siblings).is_some()
            || looks_like_a_field(key) && self.rewriter.keeps(Extra::UnknownField);
        is_kept.then(|| (key.into(), place.unknown()))
    }

    fn map_entry(&mut self, place: Place, key: &str) -> Option<(Name, Place)> {
        let inner = Place { of: place.of.field(key), ..place };
        if place.role == Role::Annotations {
            if key == LAST_APPLIED && !self.rewriter.keeps(Extra::LastApplied) {
                return None;
            }
            for prefix in [APP_ARMOR_PREFIX, SECCOMP_PREFIX] {
                if let Some(container) = key.strip_prefix(prefix) {
                    let key = format!("{prefix}{}", self.name(container));
                    return Some((key.into(), Place { role: Role::Profile, ..inner }));
                }
            }
            if let Some(role) = Role::of_annotation(key) {
                return Some((self.key(key).into(), Place { role, ..inner }));
            }
        }
        if place.role == Role::Data && key == "priorities" {
            return Some((key.into(), Place { role: Role::Priorities, ..inner }));
        }
        let is_label = place.role == Role::Name;
        let is_resource_or_strategy = matches!(inner.of.name(), "q" | "n" | "OldStrategy");
        if is_label || is_resource_or_strategy {
            return Some((self.key(key).into(), inner));
        }
        Some((self.entry_key(key)?.into(), inner))
    }

    /// `None` for what cannot be a key, such as half of a value that held a comma.
    fn entry_key(&mut self, key: &str) -> Option<String> {
        let can_be_key = key.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
        can_be_key.then(|| self.rewriter.text(Text::FileName, key))
    }
}

/// `nodeSelecter`, or a label's key that was indented wrongly.
fn looks_like_a_field(key: &str) -> bool {
    let is_fit = |c: char| c.is_ascii_alphabetic() || "-_./".contains(c);
    key.starts_with(|c: char| c.is_ascii_lowercase()) && key.replace("k8s", "").chars().all(is_fit)
}

fn is_schedulers(message: &str) -> bool {
    const STARTS: [&str; 15] = [
        "failed to fit",
        "fit failure",
        "node(s) ",
        "Insufficient ",
        "PodToleratesNodeTaints",
        "MatchNodeSelector",
        "PodFitsHostPorts",
        " nodes are available",
        "no nodes available",
        "No nodes are available",
        "pod has unbound",
        "pod (",
        "persistentvolumeclaim ",
        "running ",
        "Scheduling is blocked",
    ];
    let rest = message.trim_start_matches(|c: char| c.is_ascii_digit() || c == '/');
    STARTS.iter().any(|start| rest.starts_with(start))
}

/// A word, a count or a label's key, with the punctuation around it; not an address.
fn is_plain_word(token: &str) -> bool {
    let word = token.trim_matches(|c| "\"'(),.:[]{}".contains(c));
    let is_address = word.split('.').filter(|part| part.parse::<u8>().is_ok()).count() >= 3;
    !is_address && word.chars().all(|c| c.is_ascii_alphanumeric() || "'(-./_".contains(c))
}
