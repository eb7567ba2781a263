//! From an object to a form's fields.

use podyard_engine::Cluster;
use podyard_model::{HOSTNAME, Json, ZONE};
use podyard_view::{Field, Input, Item};

use super::slot::{Control, List, ListKind, Slot, Suggestions};
use crate::doc::distinct;

const MOST_SUGGESTIONS: usize = 30;
/// Suggestions come from this many nodes, so that a large cluster opens a form as fast.
const NODES_READ: usize = 200;
const PODS_READ: usize = 2000;

pub fn fields(slots: &[Slot], json: &Json, cluster: &Cluster) -> Vec<Field> {
    let field = |slot: &Slot| Field {
        key: slot.path.text(),
        label: slot.label.into(),
        help: slot.help.into(),
        input: input(slot, slot.path.get(json), cluster),
    };
    slots.iter().map(field).collect()
}

fn input(slot: &Slot, value: &Json, cluster: &Cluster) -> Input {
    let text = |format, suggestions| Input::Text {
        value: shown(value),
        format,
        example: slot.example.clone(),
        suggestions,
    };
    match &slot.control {
        Control::Text(format) => text(*format, Vec::new()),
        Control::Suggest(format, source) => text(*format, suggestions(*source, cluster)),
        Control::Toggle => Input::Toggle(value.is_true()),
        Control::Choice(options) => choice(options, value),
        Control::Group(inner) => Input::Group {
            switch: None,
            // A group starts open when it has rules in it.
            open: inner.iter().any(|slot| has_items(slot, value)),
            fields: fields(inner, value, cluster),
        },
        Control::Switch(switch) => Input::Group {
            switch: Some(!value.is_null()),
            open: false,
            fields: fields(&switch.fields, &switch.switched_on(value), cluster),
        },
        Control::List(list) => items(list, value, cluster),
    }
}

/// A value that is none of the options becomes one, so that it is not lost.
fn choice(options: &[&str], value: &Json) -> Input {
    let value = value.as_str().unwrap_or(options[0]).to_owned();
    let mut options: Vec<String> = options.iter().map(|option| option.to_string()).collect();
    if !options.contains(&value) {
        options.push(value.clone());
    }
    Input::Choice { value, options }
}

fn items(list: &List, value: &Json, cluster: &Cluster) -> Input {
    let mut items = Vec::new();
    for (index, item) in value.items().iter().enumerate().skip(list.unlisted()) {
        items.push(Item { origin: Some(index), fields: fields(&list.fields, item, cluster) });
    }
    let blank = fields(&list.fields, &list.starter, cluster);
    Input::List { noun: list.noun.into(), blank, items }
}

fn has_items(slot: &Slot, json: &Json) -> bool {
    let Control::List(list) = &slot.control else { return false };
    list.kind != ListKind::Roster && slot.path.get(json).items().len() > list.unlisted()
}

/// A value as its box shows it.
pub fn shown(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::Str(text) => text.to_string(),
        Json::List(items) => items.iter().map(shown).collect::<Vec<_>>().join(", "),
        Json::Map(entries) => {
            let pairs = entries.iter().map(|(key, value)| format!("{key}={}", shown(value)));
            pairs.collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}

fn suggestions(source: Suggestions, cluster: &Cluster) -> Vec<String> {
    let nodes = cluster.nodes().take(NODES_READ).map(|node| &node.spec);
    let found: Vec<String> = match source {
        Suggestions::Fixed(words) => return words.iter().map(|word| word.to_string()).collect(),
        Suggestions::NamesOf(kind) => {
            let objects = cluster.objects(kind).take(MOST_SUGGESTIONS);
            objects.map(|object| object.name().into()).collect()
        }
        Suggestions::NodeLabelKeys => {
            let labels = nodes.flat_map(|node| node.labels.pairs());
            labels.map(|(key, _)| key.to_string()).collect()
        }
        Suggestions::NodeLabels => {
            let labels = nodes.flat_map(|node| node.labels.pairs());
            // Each node has a host name of its own, and those would crowd out the rest.
            let shared = labels.filter(|(key, _)| key != HOSTNAME);
            shared.map(|(key, value)| format!("{key}={value}")).collect()
        }
        Suggestions::NodeLabelValues => {
            let labels = nodes.flat_map(|node| node.labels.pairs());
            let shared = labels.filter(|(key, value)| key != HOSTNAME && !value.is_empty());
            shared.map(|(_, value)| value.to_string()).collect()
        }
        Suggestions::Zones => {
            nodes.filter_map(|node| node.labels.get(ZONE)).map(|zone| zone.to_string()).collect()
        }
        Suggestions::PodLabels => {
            let labels = cluster.pods().take(PODS_READ).flat_map(|pod| pod.labels().pairs());
            let lasting = labels.filter(|(key, _)| !key.ends_with("-hash"));
            lasting.map(|(key, value)| format!("{key}={value}")).collect()
        }
        Suggestions::TaintKeys => {
            let taints = nodes.flat_map(|node| &node.taints);
            taints.map(|taint| taint.key.to_string()).collect()
        }
    };
    distinct(found).into_iter().take(MOST_SUGGESTIONS).collect()
}
