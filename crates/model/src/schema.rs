//! The fields and types of every modelled kind, for catching typos and for strategic merges.
//!
//! `schema.txt` is recorded from the API server; `config-schema.txt` adds the kinds that are not
//! its own, and `loose-schema.txt` what is read in fields that may hold anything.
//!
//! A line is a type's name and its `field:type` pairs. A type is `s` (string), `i` and
//! `l` (32- and 64-bit integers), `n` (number), `b`, `q` (quantity), `x` (integer or string), `t`
//! (time), `*` (anything), a type's name, `[type` (list) or `{type` (map). A list may end in
//! `/mergeKey`, and `!` marks a field whose patches retain keys.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::clock::parse_timestamp;
use crate::fields::{self, ANNOTATION, Class, Entry, LABEL};
use crate::limits::RULES_IN_A_LIST;
use crate::release::gated_fields;
use crate::{Invalid, Json, Name, Parsed, Path, Quantity, Release, Segment, SortedSet, nearest};

/// What is known of a type that has fields.
struct Declaration {
    fields: Vec<(&'static str, Type)>,
    with_notice: &'static [Entry],
    has_gated_fields: bool,
}

static TYPES: LazyLock<FxHashMap<&'static str, Declaration>> = LazyLock::new(|| {
    let tables = [
        include_str!("schema.txt"),
        include_str!("config-schema.txt"),
        include_str!("loose-schema.txt"),
    ];
    let mut types = FxHashMap::default();
    for line in tables.into_iter().flat_map(str::lines) {
        let mut words = line.split_whitespace();
        if let Some(name) = words.next() {
            let pairs = words.filter_map(|word| word.split_once(':'));
            let declaration = Declaration {
                fields: pairs.map(|(field, of)| (field, Type::named(of))).collect(),
                with_notice: fields::with_notice(name),
                has_gated_fields: gated_fields::has_any(name),
            };
            types.insert(name, declaration);
        }
    }
    types
});

/// A wrong value below one of these fields cannot change placement, so it is only a notice.
const HARMLESS: &[&str] = &[
    "annotations",
    "args",
    "command",
    "data",
    "env",
    "envFrom",
    "lifecycle",
    "livenessProbe",
    "readinessProbe",
    "securityContext",
    "startupProbe",
    "volumeMounts",
    "creationTimestamp",
    "resourceVersion",
    "nodeInfo",
    "targetPort",
    "defaultMode",
];

/// Fields that no modelled release has on by default.
const ALPHA: &[&str] = &["workloadRef", "schedulingGroup"];

/// Fields that old servers wrote and that mean nothing now.
const OBSOLETE: &[&str] = &["clusterName", "rollbackTo", "templateGeneration", "initializers"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    name: &'static str,
    /// What follows the name, and directs a merge.
    marks: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Any,
    Text,
    /// A number, a quantity or a time.
    Measure,
    NumberOrText,
    Flag,
    List,
    /// Keys that the user chooses.
    Map,
    /// Fields that the schema declares.
    Object,
}

/// Whether any type has a field of this name.
pub fn is_field_name(word: &str) -> bool {
    static NAMES: LazyLock<SortedSet<&str>> =
        LazyLock::new(|| Type::all().flat_map(Type::fields).map(|(name, _)| *name).collect());
    NAMES.contains(word)
}

impl Type {
    pub const ANY: Type = Type::plain("*");

    pub fn named(text: &'static str) -> Type {
        let (name, marks) = text.split_at(text.find(['/', '!']).unwrap_or(text.len()));
        Type { name, marks }
    }

    const fn plain(name: &'static str) -> Type {
        Type { name, marks: "" }
    }

    /// Every type that has fields.
    pub fn all() -> impl Iterator<Item = Type> {
        let names: SortedSet<&str> = TYPES.keys().copied().collect();
        names.into_iter().map(Type::plain)
    }

    pub fn shape(self) -> Shape {
        match self.name() {
            "*" => Shape::Any,
            "s" => Shape::Text,
            "i" | "l" | "n" | "q" | "t" => Shape::Measure,
            "x" => Shape::NumberOrText,
            "b" => Shape::Flag,
            name if name.starts_with('[') => Shape::List,
            name if name.starts_with('{') => Shape::Map,
            _ => Shape::Object,
        }
    }

    pub fn fields(self) -> &'static [(&'static str, Type)] {
        TYPES.get(self.name).map_or(&[], |declaration| &declaration.fields)
    }

    pub fn declared(self, field: &str) -> Option<Type> {
        self.fields().iter().find(|(name, _)| *name == field).map(|(_, found)| *found)
    }

    /// The type of a field or of a map's value; [`Type::ANY`] where it is unknown.
    pub fn field(self, name: &str) -> Type {
        let of_map = self.name().strip_prefix('{').map(Type::plain);
        of_map.or_else(|| self.declared(name)).unwrap_or(Type::ANY)
    }

    /// The type of a list's items.
    pub fn item(self) -> Type {
        self.name().strip_prefix('[').map_or(Type::ANY, Type::plain)
    }

    /// The field by which a strategic merge pairs the items of this list.
    pub fn merge_key(self) -> Option<&'static str> {
        self.marks.trim_end_matches('!').strip_prefix('/')
    }

    pub fn retains_keys(self) -> bool {
        self.marks.ends_with('!')
    }

    /// Without the marks that direct a merge.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Checks a value as the API server's decoder does, and puts it in its stored form: without
    /// nulls and unknown fields, with canonical quantities.
    pub fn conform(self, json: &mut Json) -> Parsed<Remarks> {
        self.conform_to(Release::default(), json)
    }

    /// The same, and without the fields that this release lacks.
    pub fn conform_to(self, release: Release, json: &mut Json) -> Parsed<Remarks> {
        let mut walk = Walk { release, path: Vec::new(), remarks: Remarks::default() };
        walk.value(self, json)?;
        Ok(walk.remarks)
    }
}

#[derive(Default)]
pub struct Remarks {
    /// What was dropped, or is not modelled.
    pub notices: Vec<Invalid>,
    /// What is not modelled, and is said once for a whole scenario.
    pub caveats: Vec<&'static str>,
    /// Where the dropped fields were.
    pub unknown_fields: Vec<Path>,
    /// The same for those that only later releases know.
    pub later_fields: Vec<Path>,
    /// What is let pass here, and a cluster would refuse.
    pub let_pass: Vec<Path>,
}

struct Walk {
    release: Release,
    path: Vec<Segment>,
    remarks: Remarks,
}

impl Walk {
    fn here(&self, remark: Invalid) -> Invalid {
        Invalid { path: Path(self.path.clone()), ..remark }
    }

    fn value(&mut self, expected: Type, json: &mut Json) -> Parsed<()> {
        let shape = expected.name();
        match (shape.as_bytes()[0], &*json) {
            (b'*', _) => Ok(()),
            (b'[', Json::List(items)) if items.len() > RULES_IN_A_LIST && is_rule(&shape[1..]) => {
                let why = format!(
                    "Too many: {}: passes Podyard's limit of {RULES_IN_A_LIST} items",
                    items.len()
                );
                Err(self.here(Invalid::new(why)))
            }
            (b'[', Json::List(_)) => self.list(expected.item(), json),
            (b'{' | b'A'..=b'Z', Json::Map(_)) => self.map(shape, json),
            _ => scalar(shape, json).map_err(|error| self.here(error)),
        }
    }

    /// Here and in `map`, a part is written back only if it has changed, so what was shared stays so.
    fn list(&mut self, of_items: Type, json: &mut Json) -> Parsed<()> {
        if json.items().iter().any(Json::is_null) {
            json.items_mut().retain(|item| !item.is_null());
        }
        for index in 0..json.items().len() {
            let mut item = json.items()[index].clone();
            self.path.push(Segment::Index(index));
            self.value(of_items, &mut item)?;
            self.path.pop();
            if item != json.items()[index] {
                json.items_mut()[index] = item;
            }
        }
        Ok(())
    }

    fn map(&mut self, shape: &'static str, json: &mut Json) -> Parsed<()> {
        let declaration = TYPES.get(shape);
        let is_pod = shape == "PodSpec";
        let doomed =
            if is_pod { gated_fields::doomed_volumes(self.release, json) } else { Vec::new() };
        if declaration.is_some_and(|it| it.has_gated_fields) {
            self.drop_gated(shape, json);
        }
        let fields = declaration.map_or(&[][..], |it| &it.fields);
        let of_values = shape.strip_prefix('{').map(Type::plain);
        for index in 0..json.entries().len() {
            let (key, original) = &json.entries()[index];
            let value = self.entry(key, original.clone(), fields, of_values)?;
            if value != *original {
                json.entries_mut()[index].1 = value;
            }
        }
        if json.entries().iter().any(|(_, value)| value.is_null()) {
            json.entries_mut().retain(|(_, value)| !value.is_null());
        }
        gated_fields::remove_volumes(json, &doomed);
        self.notice_unmodelled(declaration, json);
        Ok(())
    }

    /// The stored form of a field's value, which is null if the field goes.
    fn entry(
        &mut self,
        key: &Name,
        mut value: Json,
        fields: &[(&'static str, Type)],
        of_values: Option<Type>,
    ) -> Parsed<Json> {
        if value.is_null() {
            // The decoder reads `label:` with no value as an empty string.
            return Ok(if of_values == Some(Type::plain("s")) { "".into() } else { value });
        }
        let depth = self.path.len();
        self.path.push(Segment::Key(key.clone()));
        let name = key.as_str();
        let declared = || fields.iter().find(|(field, _)| *field == name).map(|(_, found)| *found);
        if let Some(expected) = of_values.or_else(declared) {
            match self.value(expected, &mut value) {
                Err(error) if HARMLESS.contains(&name) => {
                    self.remarks.let_pass.push(error.path.clone());
                    self.remarks.notices.push(harmless(error));
                }
                other => other?,
            }
        } else {
            if !OBSOLETE.contains(&name) {
                self.remarks.notices.push(self.here(unknown(key, fields)));
                self.remarks.unknown_fields.push(Path(self.path.clone()));
            }
            value = Json::Null;
        }
        self.path.truncate(depth);
        Ok(value)
    }

    fn drop_gated(&mut self, shape: &str, map: &mut Json) {
        for gated in gated_fields::lacking(self.release, shape) {
            if !map.has(gated.field) {
                continue;
            }
            let dropped = map.remove(gated.field);
            map.set(gated.field, gated.stand_in());
            if dropped.is_empty() || dropped == map[gated.field] {
                continue;
            }
            let mut remark = self.here(Invalid::new(gated.notice(self.release)));
            remark.path.0.push(Segment::Key(gated.field.into()));
            if gated.is_unknown_to(self.release) {
                self.remarks.later_fields.push(remark.path.clone());
            } else if gated.is_essential() {
                self.remarks.let_pass.push(remark.path.clone());
            }
            self.remarks.notices.push(remark);
        }
    }

    fn notice_unmodelled(&mut self, declaration: Option<&Declaration>, map: &Json) {
        let with_notice = match self.path.as_slice() {
            [.., Segment::Key(key)] if key == "labels" => fields::with_notice(LABEL),
            [.., Segment::Key(key)] if key == "annotations" => fields::with_notice(ANNOTATION),
            _ => declaration.map_or(&[][..], |it| it.with_notice),
        };
        for entry in with_notice {
            let is_use =
                |(key, value): &&(Name, Json)| entry.covers(key) && entry.is_used_by(value);
            let Some((key, _)) = map.entries().iter().find(is_use) else { continue };
            if let Class::NoticedOnce(caveat) = entry.class {
                self.remarks.caveats.push(caveat);
            } else if let Class::Noticed(notice) = entry.class {
                let mut remark = self.here(Invalid::new(notice));
                remark.path.0.push(Segment::Key(key.clone()));
                self.remarks.notices.push(remark);
            }
        }
    }
}

/// The notice for an error that is let pass. It does not quote the value, which may be a secret:
/// a report must read the same without it.
fn harmless(error: Invalid) -> Invalid {
    Invalid { message: format!("{}. A cluster would refuse it", error.gist()), ..error }
}

fn is_rule(name: &str) -> bool {
    let endings = [
        "Taint",
        "Toleration",
        "Term",
        "Requirement",
        "Constraint",
        "Container",
        "ContainerPort",
        "Volume",
    ];
    endings.iter().any(|ending| name.ends_with(ending))
}

fn unknown(key: &str, fields: &[(&'static str, Type)]) -> Invalid {
    if ALPHA.contains(&key) {
        let why = "needs a feature gate that is off by default, and is ignored";
        return Invalid::new(format!("the field \"{key}\" {why}"));
    }
    let hint = match nearest(key, fields.iter().map(|(name, _)| *name)) {
        Some(near) => format!("; did you mean \"{near}\"?"),
        None => String::new(),
    };
    Invalid::new(format!("unknown field \"{key}\" is ignored{hint}"))
        .with_gist(format!("unknown field \"{key}\"{hint}"))
}

/// Puts a value that is no collection in its stored form. `shape` is a type's name in the schema.
fn scalar(shape: &str, json: &mut Json) -> Parsed<()> {
    let is_text = json.as_str().is_some();
    let whole = json.int().or(json.number().filter(|n| n.fract() == 0.0).map(|n| n as i64));
    let is_small = whole.is_some_and(|number| i32::try_from(number).is_ok());
    match shape {
        "s" | "x" if is_text => {}
        "b" if json.as_bool().is_some() => {}
        "n" if json.number().is_some() => {}
        "t" if json.as_str().and_then(parse_timestamp).is_some() => {}
        "i" | "x" if is_small => *json = whole.into(),
        "l" if whole.is_some() => *json = whole.into(),
        "q" => *json = Quantity::parse(json)?.to_string().into(),
        _ => return Err(Invalid::value(json, &format!("must be {}", expected(shape, json)))),
    }
    Ok(())
}

/// What a value of this type is, in words that suit the mistake.
fn expected(shape: &str, found: &Json) -> &'static str {
    match shape {
        "s" if found.as_bool().is_some() => {
            "text: put quotes around it, since YAML reads yes, no, on and off as true or false"
        }
        "s" if found.number().is_some() => "text: put quotes around it",
        "s" => "text",
        "i" | "l" | "n" if found.as_str().is_some() => "a number, without quotes",
        "i" => "a whole number that fits in 32 bits",
        "l" => "a whole number",
        "n" => "a number",
        "x" => "a whole number or text",
        "b" => "true or false, without quotes",
        "t" => "a time such as 2025-01-01T12:00:00Z",
        _ if shape.starts_with('[') => "a list: start each item with \"- \"",
        _ => "a map of fields",
    }
}
