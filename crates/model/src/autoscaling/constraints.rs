//! Karpenter's requirements: for each label, the values that a node may still get.

use std::fmt;

use crate::names::check_label_key;
use crate::{
    ARCH, BETA_REGION, BETA_ZONE, HOSTNAME, INSTANCE_TYPE, Invalid, Json, Labels, Name, OS,
    Operator, Order, Parsed, REGION, Requirement, ZONE,
};

const VALUES_SHOWN: usize = 5;
const OPERATORS: [&str; 8] = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte"];
/// Older labels, and a disk driver's own, with those that Karpenter takes them for.
const ALIASES: [(&str, &str); 7] = [
    (BETA_ZONE, ZONE),
    (BETA_REGION, REGION),
    ("beta.kubernetes.io/arch", ARCH),
    ("beta.kubernetes.io/os", OS),
    ("beta.kubernetes.io/instance-type", INSTANCE_TYPE),
    ("topology.ebs.csi.aws.com/zone", ZONE),
    ("topology.disk.csi.azure.com/zone", ZONE),
];

/// The default has no value, which is how `DoesNotExist` is kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ValueSet {
    /// It has all values but the listed ones.
    is_open: bool,
    /// Sorted.
    listed: Vec<Name>,
    least: Option<i64>,
    most: Option<i64>,
}

static ANY: ValueSet = ValueSet { is_open: true, listed: Vec::new(), least: None, most: None };

impl ValueSet {
    pub fn of(values: impl IntoIterator<Item = Name>) -> ValueSet {
        let mut listed: Vec<Name> = values.into_iter().collect();
        listed.order();
        listed.dedup();
        ValueSet { listed, ..ValueSet::default() }
    }

    fn required_by(rule: &Requirement) -> ValueSet {
        let listed = ValueSet::of(rule.values.iter().cloned());
        let bound: Option<i64> = rule.values.first().and_then(|value| value.parse().ok());
        match rule.operator {
            Operator::Equals | Operator::In | Operator::DoesNotExist => listed,
            Operator::NotEquals | Operator::NotIn | Operator::Exists => {
                ValueSet { is_open: true, ..listed }
            }
            Operator::Gt => ValueSet { least: bound.map(|it| it.saturating_add(1)), ..ANY.clone() },
            Operator::Lt => ValueSet { most: bound.map(|it| it.saturating_sub(1)), ..ANY.clone() },
        }
    }

    pub fn has(&self, value: &Name) -> bool {
        self.listed.binary_search(value).is_ok() != self.is_open && self.is_in_range(value)
    }

    fn is_in_range(&self, value: &str) -> bool {
        if self.least.is_none() && self.most.is_none() {
            return true;
        }
        let range = self.least.unwrap_or(i64::MIN)..=self.most.unwrap_or(i64::MAX);
        value.parse().is_ok_and(|number| range.contains(&number))
    }

    pub fn is_empty(&self) -> bool {
        !self.is_open && self.listed.is_empty()
    }

    /// Whether a node without the label will do.
    pub fn allows_absence(&self) -> bool {
        self.is_open != self.listed.is_empty()
    }

    /// Its values, unless they cannot be listed.
    pub fn values(&self) -> &[Name] {
        if self.is_open { &[] } else { &self.listed }
    }

    pub fn only_value(&self) -> Option<&Name> {
        if let [only] = self.values() { Some(only) } else { None }
    }

    /// A value for a label that nothing else decides.
    pub fn some_value(&self) -> Option<Name> {
        if !self.is_open {
            return self.listed.first().cloned();
        }
        let number = self.least.or(self.most).unwrap_or(1);
        Some(Name::from(number.to_string()))
            .filter(|value| !self.allows_absence() && self.has(value))
    }

    pub fn shared_with(&self, other: &ValueSet) -> ValueSet {
        if !self.is_open {
            return ValueSet::of(self.listed.iter().filter(|value| other.has(value)).cloned());
        }
        if !other.is_open {
            return other.shared_with(self);
        }
        let least = self.least.max(other.least);
        let most = self.most.into_iter().chain(other.most).min();
        if least.zip(most).is_some_and(|(least, most)| least > most) {
            return ValueSet::default();
        }
        let excluded = ValueSet::of(self.listed.iter().chain(&other.listed).cloned());
        ValueSet { is_open: true, listed: excluded.listed, least, most }
    }

    /// As Karpenter prints a requirement.
    pub fn show(&self, key: &str) -> String {
        let mut text = match (self.is_open, self.listed.is_empty()) {
            (true, true) => format!("{key} Exists"),
            (false, true) => format!("{key} DoesNotExist"),
            (true, false) => format!("{key} NotIn [{}]", self.show_listed()),
            (false, false) => format!("{key} In [{}]", self.show_listed()),
        };
        text.extend(self.least.map(|least| format!(" >={least}")));
        text.extend(self.most.map(|most| format!(" <={most}")));
        text
    }

    fn show_listed(&self) -> String {
        let (shown, rest) = self.listed.split_at(self.listed.len().min(VALUES_SHOWN));
        let more =
            if rest.is_empty() { String::new() } else { format!(" and {} others", rest.len()) };
        shown.join(" ") + &more
    }
}

/// Why a pod's constraints and a node's cannot both hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub key: Name,
    pub wanted: ValueSet,
    /// `None` where nothing would give the node this label.
    pub offered: Option<ValueSet>,
}

/// Sorted by key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Constraints(Vec<(Name, ValueSet)>);

impl Constraints {
    /// Reads a NodePool's `requirements`.
    pub(crate) fn parse(list: &Json) -> Parsed<Constraints> {
        let mut constraints = Constraints::default();
        for (key, values) in list.read_items(parse_requirement)? {
            constraints.add(&key, &values);
        }
        Ok(constraints)
    }

    pub fn add(&mut self, key: &str, values: &ValueSet) {
        let key = ALIASES.iter().find(|(alias, _)| *alias == key).map_or(key, |(_, usual)| usual);
        match self.0.binary_search_by(|(known, _)| known.as_str().cmp(key)) {
            Ok(place) => self.0[place].1 = self.0[place].1.shared_with(values),
            Err(place) => self.0.insert(place, (key.into(), values.clone())),
        }
    }

    pub fn add_labels(&mut self, labels: &Labels) {
        for (key, value) in labels.pairs() {
            self.add(key, &ValueSet::of([value.clone()]));
        }
    }

    pub fn add_rules(&mut self, rules: &[Requirement]) {
        for rule in rules {
            self.add(&rule.key, &ValueSet::required_by(rule));
        }
    }

    pub fn add_all(&mut self, other: &Constraints) {
        for (key, values) in other.iter() {
            self.add(key, values);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, &ValueSet)> {
        self.0.iter().map(|(key, values)| (key, values))
    }

    fn find(&self, key: &str) -> Option<&ValueSet> {
        self.0.iter().find(|(known, _)| known == key).map(|(_, values)| values)
    }

    /// Any value will do for a label that it does not name.
    pub fn of(&self, key: &str) -> &ValueSet {
        self.find(key).unwrap_or(&ANY)
    }

    /// Whether a node that has these labels meets them all.
    pub fn hold_for(&self, labels: &Labels) -> bool {
        self.iter().all(|(key, values)| {
            labels.get(key).map_or(values.allows_absence(), |it| values.has(it))
        })
    }

    /// What keeps a node of these constraints from also meeting `wanted`.
    pub fn conflicts_with(&self, wanted: &Constraints) -> Vec<Conflict> {
        let mut conflicts = Vec::new();
        for (key, values) in wanted.iter() {
            let offered = self.find(key);
            let conflict =
                || Conflict { key: key.clone(), wanted: values.clone(), offered: offered.cloned() };
            let Some(offered) = offered else {
                if is_well_known(key) || values.allows_absence() {
                    continue;
                }
                return vec![conflict()];
            };
            let may_be_absent = offered.allows_absence() && values.allows_absence();
            if !may_be_absent && offered.shared_with(values).is_empty() {
                conflicts.push(conflict());
            }
        }
        conflicts
    }
}

impl fmt::Display for Constraints {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = self.iter().filter(|(key, _)| *key != HOSTNAME);
        let mut parts: Vec<String> = shown.map(|(key, values)| values.show(key)).collect();
        parts.order();
        f.write_str(&parts.join(", "))
    }
}

/// Whether the instance decides the label, so that a pool need not name it.
fn is_well_known(key: &str) -> bool {
    const CLOUDS: [&str; 4] =
        ["karpenter.k8s.aws/", "karpenter.azure.com/", "karpenter.kwok.sh/", "eks.amazonaws.com/"];
    [ZONE, REGION, INSTANCE_TYPE, ARCH, OS, super::CAPACITY_TYPE].contains(&key)
        || CLOUDS.iter().any(|cloud| key.starts_with(cloud))
}

fn parse_requirement(json: &Json) -> Parsed<(Name, ValueSet)> {
    json.required_choice("operator", &OPERATORS)?;
    json.field("key", |key| check_label_key(key.text()))?;
    let bound =
        || match json["values"].items() {
            [only] if only.text().parse::<u32>().is_ok() => Ok(only.text().parse().ok()),
            _ => Err(Invalid::value(&json["values"], "must be a single positive integer")
                .within("values")),
        };
    let values = match json["operator"].text() {
        "Gte" => ValueSet { least: bound()?, ..ANY.clone() },
        "Lte" => ValueSet { most: bound()?, ..ANY.clone() },
        "Gt" | "Lt" => {
            bound().and(Requirement::parse(json, true)).map(|rule| ValueSet::required_by(&rule))?
        }
        _ => ValueSet::required_by(&Requirement::parse(json, false)?),
    };
    Ok((json["key"].name(), values))
}
