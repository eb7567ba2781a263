//! Takes out what may be a secret and cannot affect placement.
//!
//! Values become numbered placeholders, equal where the values were equal, so a changed env value
//! still starts a rollout. A number tells nothing about the value, as a hash would.

use podyard_model::{Json, Kind, Name, SortedMap, obj, wrapped_policies, yaml};

use super::command;
use super::rewrite::{self, Rewriter, UNREADABLE};
use crate::words::counted;

const PLACEHOLDER: &str = "redacted";
/// Flags whose value is `KEY=VALUE`.
const PAIR_FLAGS: [&str; 5] = ["--env", "-e", "--from-literal", "--param", "--build-env"];
/// How the flags end whose value is a credential.
const SECRET_FLAGS: [&str; 3] = ["-password", "-token", "-client-key"];
/// Flags that make a file the data of a Secret or a ConfigMap.
const FILE_FLAGS: [&str; 3] = ["--from-file", "--from-env-file", "--param-file"];

#[derive(Default)]
pub(crate) struct Redactor {
    /// `None` gives every value the same placeholder.
    numbers: Option<SortedMap<String, usize>>,
    removed: SortedMap<&'static str, usize>,
    /// The files and folders that commands have read as data.
    data_paths: Vec<String>,
}

impl Redactor {
    pub fn numbered() -> Redactor {
        Redactor { numbers: Some(SortedMap::new()), ..Redactor::default() }
    }

    /// For reports, which must read the same before and after sharing.
    pub fn uniform() -> Redactor {
        Redactor::default()
    }

    pub fn removed(&self) -> Vec<String> {
        self.removed.iter().map(|(noun, count)| counted(count, noun)).collect()
    }

    pub fn without_secrets(&mut self, mut json: Json) -> Json {
        self.object(&mut json);
        json
    }

    pub fn command_without_secrets(&mut self, line: &str) -> String {
        command::rewrite(line, self)
    }

    fn count(&mut self, noun: &'static str) {
        *self.removed.entry(noun).or_default() += 1;
    }

    fn placeholder(&mut self, value: &str, noun: &'static str) -> String {
        if !value.starts_with(PLACEHOLDER) {
            self.count(noun);
        }
        let Some(numbers) = &mut self.numbers else { return PLACEHOLDER.into() };
        let next = numbers.len() + 1;
        format!("{PLACEHOLDER}-{}", numbers.entry(value.into()).or_insert(next))
    }

    /// Replaces every value below `json` but those that only name something.
    fn hide(&mut self, json: &Json, noun: &'static str) -> Json {
        match json {
            _ if json.is_empty() => json.clone(),
            Json::List(items) => Json::list(items.iter().map(|item| self.hide(item, noun))),
            Json::Map(entries) => {
                let is_kept = |key: &str| {
                    noun == ENV && matches!(key, "name" | "valueFrom") || key.starts_with('$')
                };
                let mut hidden = |(key, value): &(Name, Json)| {
                    (key.clone(), if is_kept(key) { value.clone() } else { self.hide(value, noun) })
                };
                Json::map(entries.iter().map(&mut hidden).collect())
            }
            Json::Str(text) => self.placeholder(text, noun).into(),
            // A number where text belongs stays a number, so that the mistake is still named.
            Json::Int(_) | Json::Float(_) => {
                let placeholder = self.placeholder(&format!("\0{json}"), noun);
                Json::Int(
                    placeholder
                        .rsplit('-')
                        .next()
                        .and_then(|number| number.parse().ok())
                        .unwrap_or(0),
                )
            }
            other => other.clone(),
        }
    }

    /// The value without its secrets, if it has any. What has none stays shared.
    fn cleaned(&mut self, json: &Json) -> Option<Json> {
        let mut changed: Option<Json> = None;
        for (index, item) in json.items().iter().enumerate() {
            if let Some(clean) = self.cleaned(item) {
                changed.get_or_insert_with(|| json.clone()).items_mut()[index] = clean;
            }
        }
        for (key, value) in json.entries() {
            match self.cleaned_field(json, key, value) {
                Some(Json::Null) => _ = changed.get_or_insert_with(|| json.clone()).remove(key),
                Some(clean) => changed.get_or_insert_with(|| json.clone())[key.as_str()] = clean,
                None => {}
            }
        }
        changed
    }

    fn cleaned_field(&mut self, parent: &Json, key: &str, value: &Json) -> Option<Json> {
        match key {
            _ if value.is_null() => None,
            "env" | "httpHeaders" if !value.items().is_empty() => Some(self.hide(value, ENV)),
            // A plugin's `args` is a map, and a label may be called `command`.
            "args" | "command" if !value.items().is_empty() => Some(self.hide(value, ARGUMENT)),
            "args" | "command" | "env" if parent.has("image") => {
                Some(self.hide(value, if key == "env" { ENV } else { ARGUMENT }))
            }
            "managedFields" => {
                self.count("managedFields list");
                Some(Json::Null)
            }
            "annotations" => self.without_copies(value),
            "labels" | "matchLabels" | "nodeSelector" => None,
            "data" | "stringData" | "binaryData"
                if value.is_map() && parent["kind"].text() != "ControllerRevision" =>
            {
                let mut hidden =
                    |(name, text): &(Name, Json)| (name.clone(), self.data_entry(name, text));
                Some(Json::map(value.entries().iter().map(&mut hidden).collect()))
            }
            // A container's last words are often its log.
            "terminated" if value.has("message") => {
                let mut state = value.clone();
                state.remove("message");
                Some(state)
            }
            "value" if parent.has("op") => self.cleaned_patch_value(parent["path"].text(), value),
            _ => self.cleaned(value),
        }
    }

    fn data_entry(&mut self, name: &Name, text: &Json) -> Json {
        let alone = obj! {"data" => Json::map(vec![(name.clone(), text.clone())])};
        let is_policy = wrapped_policies(&alone).is_ok_and(|policies| !policies.is_empty());
        if is_policy { text.clone() } else { self.hide(text, DATA) }
    }

    /// Tools keep a copy of the whole object, secrets included, in an annotation.
    fn without_copies(&mut self, annotations: &Json) -> Option<Json> {
        let is_copy = |(key, value): &(Name, Json)| {
            key.ends_with("last-applied-configuration")
                || value.text().starts_with('{')
                    && ["\"apiVersion\"", "\"containers\""]
                        .iter()
                        .any(|key| value.text().contains(key))
        };
        annotations.entries().iter().any(is_copy).then(|| {
            self.count("last-applied configuration");
            let kept = Json::map(
                annotations.entries().iter().filter(|entry| !is_copy(entry)).cloned().collect(),
            );
            if kept.is_empty() { Json::Null } else { kept }
        })
    }

    fn cleaned_patch_value(&mut self, path: &str, value: &Json) -> Option<Json> {
        let passes = |field: &str| path.split('/').any(|segment| segment == field);
        match path.split('/').nth(1) {
            Some("data" | "stringData") => Some(if value.is_map() {
                self.hide(value, DATA)
            } else {
                self.data_entry(&path.into(), value)
            }),
            _ if !passes("containers") && !passes("initContainers")
                || path.ends_with("/name")
                || passes("valueFrom") =>
            {
                self.cleaned(value)
            }
            _ if passes("env") || passes("httpHeaders") => Some(self.hide(value, ENV)),
            _ if passes("args") || passes("command") => Some(self.hide(value, ARGUMENT)),
            _ => self.cleaned(value),
        }
    }

    fn hide_pair(&mut self, pair: &str) -> String {
        match pair.split_once('=') {
            Some((key, value)) if !value.is_empty() => {
                format!("{key}={}", self.placeholder(value, ENV))
            }
            _ => pair.into(),
        }
    }
}

const ENV: &str = "env value";
const ARGUMENT: &str = "container argument";
const DATA: &str = "Secret or ConfigMap value";

impl Rewriter for Redactor {
    fn object(&mut self, json: &mut Json) {
        let kind = json["kind"].name();
        if json.items().len() + json["items"].items().len() > 0 {
            let items = if json.is_map() { json.each_mut("items") } else { json.items_mut() };
            items.iter_mut().for_each(|item| self.object(item));
        } else if !kind.is_empty() && Kind::of(json).is_none() {
            let metadata = obj! {"name" => json.at("metadata.name"), "namespace" => json.at("metadata.namespace")};
            let stub =
                obj! {"apiVersion" => &json["apiVersion"], "kind" => &kind, "metadata" => metadata};
            if std::mem::replace(json, stub) != *json {
                self.count("unmodelled manifest");
            }
        } else if let Some(clean) = self.cleaned(json) {
            *json = clean;
        }
    }

    fn words(&mut self, words: &mut [String]) {
        let takes_pairs = words.windows(2).any(|pair| pair[0] == "set" && pair[1] == "env")
            || words.iter().take(2).any(|word| word == "env" || word == "export");
        let is_login = words.get(1).is_some_and(|verb| verb == "login");
        let (mut previous, mut is_argument) = (String::new(), false);
        for word in words {
            let typed = word.clone();
            let (flag, value) = match typed.split_once('=') {
                Some((flag, value)) if flag.starts_with('-') => (flag, value),
                _ => (previous.as_str(), typed.as_str()),
            };
            let lead = &typed[..typed.len() - value.len()];
            if is_argument {
                *word = self.placeholder(&typed, ARGUMENT);
            } else if flag.starts_with("--") && SECRET_FLAGS.iter().any(|end| flag.ends_with(end))
                || is_login && flag == "-p"
            {
                *word = format!("{lead}{}", self.placeholder(value, "credential"));
            } else if PAIR_FLAGS.contains(&flag)
                || takes_pairs && lead.is_empty() && !matches!(flag, "-l" | "--selector")
            {
                *word = format!("{lead}{}", self.hide_pair(value));
            }
            if FILE_FLAGS.contains(&flag) {
                let paths = value.split(',').filter_map(|source| source.rsplit('=').next());
                self.data_paths.extend(paths.map(|path| path.trim_start_matches("./").into()));
            }
            is_argument |= typed == "--";
            previous = typed;
        }
    }

    fn file(&mut self, name: &str, content: &str) -> String {
        let is_data = self.data_paths.iter().any(|path| {
            let below = name.trim_start_matches("./").strip_prefix(path.trim_end_matches('/'));
            below.is_some_and(|below| below.is_empty() || below.starts_with('/'))
        });
        let documents = yaml::documents(content).unwrap_or_default();
        let is_prose = matches!(documents[..], [Json::Str(_)]);
        if (is_data || is_prose) && !documents.iter().any(|json| json.has("kind")) {
            return self.data_entry(&name.into(), &content.into()).text().into();
        }
        rewrite::text(content, self)
    }

    fn unreadable(&mut self, text: &str) -> Option<String> {
        let may_hold_secrets =
            ["env", "args", "command", "Secret", "data"].iter().any(|word| text.contains(word));
        may_hold_secrets.then(|| {
            self.count("unreadable text");
            UNREADABLE.into()
        })
    }
}
