//! What Podyard does with each field, label and annotation. `fields.txt` is the table.

use std::sync::LazyLock;

use crate::roles::Role;
use crate::schema::Type;
use crate::{Json, SortedMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Podyard reads it, or computes it.
    Modelled,
    /// By itself it changes no outcome, so long as images, networks and storage work. A label
    /// of this class still counts in selectors.
    Inert,
    /// Not modelled. Each object that uses it gets this notice.
    Noticed(&'static str),
    /// The same for what most real inputs use: a scenario gets the notice once.
    NoticedOnce(&'static str),
    /// Not modelled, and whether that matters depends on the value or on other objects.
    NoticedByCode,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// A type of the schema, [`LABEL`] or [`ANNOTATION`].
    pub owner: &'static str,
    pub field: &'static str,
    pub class: Class,
    pub role: Role,
}

pub const LABEL: &str = "Label";
pub const ANNOTATION: &str = "Annotation";
const EVERY_TYPE: &str = "*";

type ByOwner = SortedMap<&'static str, Vec<Entry>>;

static ENTRIES: LazyLock<ByOwner> = LazyLock::new(|| by_owner(read_table().into_iter()));

/// Loading asks about every field of a dump, and few types have anything to say.
static WITH_NOTICE: LazyLock<ByOwner> = LazyLock::new(|| {
    by_owner(all().filter(|it| matches!(it.class, Class::Noticed(_) | Class::NoticedOnce(_))))
});

pub(crate) fn lines(table: &'static str) -> impl Iterator<Item = &'static str> {
    table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn read_table() -> Vec<Entry> {
    let mut entries = Vec::new();
    let (mut heading, mut notice) = ("", "");
    for line in lines(include_str!("fields.txt")) {
        if line.starts_with('[') {
            heading = line.trim_matches(['[', ']']);
        } else if let Some(text) = line.strip_prefix("> ") {
            notice = text;
        } else if let Some((owner, fields)) = line.split_once(' ')
            && let Some((class, role)) = read_heading(heading, notice)
        {
            entries.extend(fields.split(' ').map(|field| Entry { owner, field, class, role }));
        }
    }
    entries
}

fn read_heading(heading: &str, notice: &'static str) -> Option<(Class, Role)> {
    let (class, role) = heading.split_once(' ').unwrap_or((heading, "private"));
    let class = match class {
        "modelled" => Class::Modelled,
        "inert" => Class::Inert,
        "noticed" => Class::Noticed(notice),
        "noticed-once" => Class::NoticedOnce(notice),
        "noticed-by-code" => Class::NoticedByCode,
        _ => return None,
    };
    Some((class, Role::named(role)?))
}

fn by_owner(entries: impl Iterator<Item = Entry>) -> ByOwner {
    let mut owners = ByOwner::new();
    for entry in entries {
        owners.entry(entry.owner).or_default().push(entry);
    }
    owners
}

pub fn all() -> impl Iterator<Item = Entry> {
    ENTRIES.values().flatten().copied()
}

fn listed(owner: &str) -> &'static [Entry] {
    ENTRIES.get(owner).map_or(&[], Vec::as_slice)
}

/// The entry with this very name: a prefix does not count, as the rest of a key may be private.
pub(crate) fn exactly(owner: &str, field: &str) -> Option<Entry> {
    listed(owner).iter().find(|entry| entry.field == field).copied()
}

pub fn of_field(owner: Type, field: &str) -> Option<Entry> {
    exactly(owner.name(), field).or_else(|| exactly(EVERY_TYPE, field))
}

/// `owner` is [`LABEL`] or [`ANNOTATION`].
pub fn of_key(owner: &str, key: &str) -> Option<Entry> {
    exactly(owner, key).or_else(|| listed(owner).iter().find(|entry| entry.covers(key)).copied())
}

/// The owner's entries that have a notice of their own.
pub(crate) fn with_notice(owner: &str) -> &'static [Entry] {
    WITH_NOTICE.get(owner).map_or(&[], Vec::as_slice)
}

impl Entry {
    pub(crate) fn covers(&self, key: &str) -> bool {
        self.field.strip_suffix('*').map_or(self.field == key, |prefix| key.starts_with(prefix))
    }

    /// Whether the value asks for anything. A label or an annotation does so by being there.
    pub(crate) fn is_used_by(&self, value: &Json) -> bool {
        if !matches!(self.owner, LABEL | ANNOTATION) {
            return !value.is_empty() && value.as_bool() != Some(false);
        }
        // Sharing hides a private value, which must not bring on a notice.
        self.role != Role::Setting || !matches!(value.text(), "false" | "disabled")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Kind, normalize, obj};

    #[test]
    fn every_field_of_the_schema_has_a_class() {
        let mut unclassed = Vec::new();
        for owner in Type::all() {
            let fields = owner.fields().iter().map(|(field, _)| field);
            let missing = fields.filter(|field| of_field(owner, field).is_none());
            unclassed.extend(missing.map(|field| format!("{} {field}", owner.name())));
        }
        assert!(unclassed.is_empty(), "fields.txt lacks:\n{}", unclassed.join("\n"));
    }

    #[test]
    fn every_entry_is_in_the_schema_and_is_listed_once() {
        for Entry { owner, field, .. } in all() {
            let exists = match owner {
                LABEL | ANNOTATION => true,
                EVERY_TYPE => Type::all().any(|any| any.declared(field).is_some()),
                owner => Type::named(owner).declared(field).is_some(),
            };
            assert!(exists, "{owner} has no field {field}");
            let times = listed(owner).iter().filter(|entry| entry.field == field).count();
            assert_eq!(times, 1, "{owner} {field}");
        }
    }

    #[test]
    fn every_heading_is_known() {
        for line in lines(include_str!("fields.txt")).filter(|line| line.starts_with('[')) {
            assert!(read_heading(line.trim_matches(['[', ']']), "").is_some(), "{line}");
        }
    }

    /// The least value of a type that has something in it.
    fn sample(of: Type) -> Json {
        match (of.name(), of.fields().first()) {
            ("b", _) => true.into(),
            ("i" | "l", _) => 1.into(),
            ("t", _) => "2025-01-01T00:00:00Z".into(),
            (list, _) if list.starts_with('[') => Json::list([sample(of.item())]),
            (map, _) if map.starts_with('{') => obj! {"a" => sample(of.field("a"))},
            (_, Some((field, inner))) => obj! {*field => sample(*inner)},
            _ => "1".into(),
        }
    }

    /// A value of the type `of` that has `inner`, which is an `owner`, somewhere in it.
    fn around(of: Type, owner: &str, inner: &Json) -> Option<Json> {
        if of.name() == owner {
            return Some(inner.clone());
        }
        if of.name().starts_with('[') {
            return Some(Json::list([around(of.item(), owner, inner)?]));
        }
        let holding =
            |(field, of): &(&str, Type)| Some(obj! {*field => around(*of, owner, inner)?});
        of.fields().iter().find_map(holding)
    }

    #[test]
    fn every_noticed_field_gives_its_notice_in_every_kind_that_has_it() {
        for Entry { owner, field, class, .. } in all() {
            let (Class::Noticed(notice) | Class::NoticedOnce(notice)) = class else { continue };
            let keyed = obj! {field.replace('*', "a").as_str() => "true"};
            let (owner, inner) = match owner {
                LABEL => ("ObjectMeta", obj! {"labels" => keyed}),
                ANNOTATION => ("ObjectMeta", obj! {"annotations" => keyed}),
                _ => (owner, obj! {field => sample(Type::named(owner).field(field))}),
            };
            let mut kinds = 0;
            for kind in Kind::ALL {
                let Some(mut json) = around(Type::named(kind.name()), owner, &inner) else {
                    continue;
                };
                json.set("metadata.name", "a");
                let normalized = normalize(*kind, json, Default::default()).unwrap();
                let is_said = normalized.caveats.contains(&notice)
                    || normalized.notices.iter().any(|remark| remark.message == notice);
                assert!(is_said, "{kind}: {owner} {field}");
                kinds += 1;
            }
            assert!(kinds > 0, "no kind has {owner} {field}");
        }
    }
}
