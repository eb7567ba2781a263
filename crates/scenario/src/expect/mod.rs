//! Expectations: claims about the cluster that a story or a lesson's goal makes.

mod count;
mod query;
mod vigil;

use count::Count;
use podyard_engine::{Cluster, World};
use podyard_explain::words::listed;
use podyard_kubectl::Output;
use podyard_model::{Invalid, Json, Name, Parsed, Ref, SortedMap};
use query::Query;
pub(crate) use query::kind_and_name;
pub(crate) use vigil::Vigil;

use crate::field_path::follow;
use crate::{FindingKind, Player, finding_named, findings_and_remarks};

#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    json: Json,
    claim: Claim,
    count: Count,
}

#[derive(Clone, Debug, PartialEq)]
enum Claim {
    Pods(Query),
    /// The count holds in each domain of a node label.
    PodsPer(Query, Name),
    /// Counts the domains of a node label that have such a pod.
    Domains(Query, Name),
    Evictions(Query),
    Finding(Option<FindingKind>),
    Object(Ref),
    ExitCode(i64),
    Output(Name),
}

/// An expectation held against a cluster.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    pub holds: bool,
    /// "3 ready pods of deployment/web".
    pub wanted: String,
    /// "2".
    pub actual: String,
    /// The author's words for it; may be empty.
    pub note: String,
    /// The index of the step that it belongs to.
    pub step: Option<usize>,
    /// It had to hold throughout, and there was a moment when it did not.
    pub has_lapsed: bool,
}

/// Each claim, and the keys that may go with it.
const CLAIMS: [(&str, &[&str]); 6] = [
    ("pods", &["count", "per", "distinct", "throughout"]),
    ("evictions", &["count", "throughout"]),
    ("finding", &["count", "subject", "throughout"]),
    ("object", &["count", "namespace", "field", "equals", "throughout"]),
    ("exitCode", &[]),
    ("output", &["count"]),
];

impl Expectation {
    /// Reads a map whose field types have been checked.
    pub fn parse(json: &Json) -> Parsed<Expectation> {
        let Some((name, companions)) = CLAIMS.into_iter().find(|(name, _)| json.has(name)) else {
            return Err(Invalid::value(
                json,
                "must have one of pods, evictions, finding, object, exitCode and output",
            ));
        };
        let is_stray = |key: &str| key != name && key != "note" && !companions.contains(&key);
        if let Some((stray, _)) = json.entries().iter().find(|(key, _)| is_stray(key)) {
            return json.invalid(
                stray,
                &format!("does not go with \"{name}\"; make it an expectation of its own"),
            );
        }
        for (one, other) in [("per", "distinct"), ("equals", "count")] {
            if json.has(one) && json.has(other) {
                return json.invalid(other, &format!("does not go with \"{one}\""));
            }
        }
        if json.has("equals") {
            json.required_name("field")?;
        }
        let claim = json.field(name, |value| Claim::parse(name, value, json))?;
        let count = json.optional("count", Count::parse)?.unwrap_or(Count::SOME);
        Ok(Expectation { json: json.clone(), claim, count })
    }

    pub(crate) fn json(&self) -> &Json {
        &self.json
    }

    /// Holds it against the cluster as it is now, and against the last step's output.
    pub fn check(&self, player: &Player) -> Check {
        self.check_after(player, player.last_output())
    }

    pub(crate) fn check_after(&self, player: &Player, output: Option<&Output>) -> Check {
        player.vigil().judge(self, self.check_with(player.world(), output))
    }

    pub fn is_throughout(&self) -> bool {
        self.json["throughout"].is_true()
    }

    pub(crate) fn check_with(&self, world: &World, output: Option<&Output>) -> Check {
        let cluster = world.cluster();
        match &self.claim {
            Claim::Pods(query) => {
                let found = cluster.pods().filter(|pod| query.matches_pod(cluster, pod)).count();
                self.counted(self.pods_wanted(query), found)
            }
            Claim::PodsPer(query, label) => self.check_each_domain(cluster, query, label),
            Claim::Domains(query, label) => {
                let pods = format!("{}s{}", query.noun("pod"), query.qualifiers());
                let wanted = format!("{pods} in {} of {label}", self.count.of("domain"));
                let domains = domains(cluster, query, label);
                self.counted(wanted, domains.values().filter(|pods| **pods > 0).count())
            }
            Claim::Evictions(query) => {
                let evictions = world.logs().evictions.iter();
                let found = evictions.filter(|eviction| query.matches_eviction(eviction)).count();
                self.counted(self.count.of("eviction") + &query.qualifiers(), found)
            }
            Claim::Finding(kind) => self.check_findings(world, *kind),
            Claim::Object(id) => self.check_object(id, world.get(id)),
            Claim::ExitCode(code) => {
                let actual = output.map(|output| i64::from(output.exit_code));
                let shown = actual.map_or("no step".into(), |code| code.to_string());
                self.result(actual == Some(*code), format!("exit code {code}"), shown)
            }
            Claim::Output(text) => {
                let wanted = format!("{} of {text:?} in the output", self.count.of("occurrence"));
                let times_in = |printed: &str| printed.matches(text.as_str()).count();
                let found = output.map_or(0, |it| times_in(&it.stdout) + times_in(&it.stderr));
                self.counted(wanted, found)
            }
        }
    }

    fn result(&self, holds: bool, wanted: String, actual: String) -> Check {
        Check {
            holds,
            wanted,
            actual,
            note: self.json["note"].text().into(),
            step: None,
            has_lapsed: false,
        }
    }

    fn counted(&self, wanted: String, found: usize) -> Check {
        self.result(self.count.admits(found as i64), wanted, found.to_string())
    }

    fn pods_wanted(&self, query: &Query) -> String {
        self.count.of(&query.noun("pod")) + &query.qualifiers()
    }

    fn check_each_domain(&self, cluster: &Cluster, query: &Query, label: &str) -> Check {
        let wanted = format!("{} in each {label}", self.pods_wanted(query));
        let domains = domains(cluster, query, label);
        if domains.is_empty() {
            return self.result(false, wanted, "no node with that label".into());
        }
        let holds = domains.values().all(|found| self.count.admits(*found));
        let each = domains.iter().map(|(domain, found)| format!("{found} in {domain}"));
        self.result(holds, wanted, listed(each))
    }

    fn check_findings(&self, world: &World, kind: Option<FindingKind>) -> Check {
        let subject = self.json["subject"].as_str();
        let noun = kind.map_or("finding".into(), |kind| format!("{} finding", kind.name()));
        let mut wanted = self.count.of(&noun);
        if let Some(subject) = subject {
            wanted += &format!(" about {subject}");
        }
        let standing = findings_and_remarks(world);
        self.counted(wanted, standing.iter().filter(|it| it.is(kind, subject)).count())
    }

    fn check_object(&self, id: &Ref, object: Option<Json>) -> Check {
        let Some(field) = self.json["field"].as_str() else {
            let wanted = if self.count.admits(1) { id.to_string() } else { format!("no {id}") };
            let actual = if object.is_some() { "it" } else { "none" };
            return self.result(self.count.admits(object.is_some().into()), wanted, actual.into());
        };
        let equals = &self.json["equals"];
        let claimed = if equals.is_null() { self.count.to_string() } else { equals.to_string() };
        let wanted = format!("{id} with {field} {claimed}");
        let Some(object) = object else {
            return self.result(false, wanted, "no such object".into());
        };
        let value = follow(&object, field);
        let holds = match value {
            _ if !equals.is_null() => value == equals || value.is_null() && is_zero(equals),
            Json::Int(number) => self.count.admits(*number),
            Json::List(items) => self.count.admits(items.len() as i64),
            other => self.count.admits((!is_zero(other)).into()),
        };
        let actual = match (value, equals) {
            (Json::Null, Json::Bool(_)) => "false".into(),
            (Json::Null, _) => "nothing".into(),
            _ => value.to_string(),
        };
        self.result(holds, wanted, actual)
    }
}

impl Claim {
    /// `value` stands under the key `name` in `expectation`.
    fn parse(name: &str, value: &Json, expectation: &Json) -> Parsed<Claim> {
        Ok(match name {
            "pods" if expectation.has("per") => {
                Claim::PodsPer(Query::parse(value)?, expectation["per"].name())
            }
            "pods" if expectation.has("distinct") => {
                Claim::Domains(Query::parse(value)?, expectation["distinct"].name())
            }
            "pods" => Claim::Pods(Query::parse(value)?),
            "evictions" => Claim::Evictions(Query::parse(value)?),
            "finding" if value.text() == "any" => Claim::Finding(None),
            "finding" => {
                let kind = finding_named(value.text()).map_err(|it| Invalid::new(it.message))?;
                Claim::Finding(Some(kind))
            }
            "object" => {
                let (kind, name) = kind_and_name(value)?;
                let namespace = expectation["namespace"].as_str().unwrap_or("default");
                Claim::Object(Ref::new(kind, namespace, &name))
            }
            "exitCode" => Claim::ExitCode(value.int().unwrap_or(0)),
            _ => Claim::Output(value.name()),
        })
    }
}

/// The API leaves out a count that is zero and a flag that is off.
fn is_zero(json: &Json) -> bool {
    json.is_empty() || matches!(json, Json::Int(0) | Json::Bool(false))
}

/// How many matching pods each value of a node label has.
fn domains<'a>(cluster: &'a Cluster, query: &Query, label: &str) -> SortedMap<&'a Name, i64> {
    let mut domains = SortedMap::new();
    for node in cluster.nodes().filter(|node| query.allows_node(Some(node))) {
        if let Some(domain) = node.spec.labels.get(label) {
            let pods = cluster.pods_on(node.id).filter(|pod| query.matches_pod(cluster, pod));
            *domains.entry(domain).or_default() += pods.count() as i64;
        }
    }
    domains
}
