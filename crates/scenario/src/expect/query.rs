//! Which pods or evictions an expectation counts.

use podyard_engine::{Cluster, Eviction, Evictor, Node, Phase, Pod};
use podyard_model::{Invalid, Json, Kind, Name, Parsed, Ref, Resources, Selector, show_amount};

const EVICTORS: [&str; 7] =
    ["descheduler", "drain", "preemption", "taint", "kubelet", "cluster-autoscaler", "karpenter"];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Query {
    json: Json,
    selector: Option<Selector>,
    node_selector: Option<Selector>,
    workload: Option<(Kind, Name)>,
    /// A pod must request at least these.
    requests: Resources,
}

/// Reads `deployment/web`.
pub(crate) fn kind_and_name(json: &Json) -> Parsed<(Kind, Name)> {
    let parts = json.text().split_once('/');
    let known = parts.and_then(|(kind, name)| Some((Kind::from_resource(kind)?, name.into())));
    known.ok_or_else(|| Invalid::value(json, "must be a kind and a name, such as deployment/web"))
}

impl Query {
    pub fn parse(json: &Json) -> Parsed<Query> {
        let selector = |text: &Json| Selector::parse_text(text.text());
        json.choice("phase", &Phase::NAMES)?;
        json.choice("by", &EVICTORS)?;
        Ok(Query {
            json: json.clone(),
            selector: json.optional("selector", selector)?,
            node_selector: json.optional("nodeSelector", selector)?,
            requests: json.field("requests", Resources::parse)?,
            workload: json.optional("workload", kind_and_name)?,
        })
    }

    fn allows(&self, field: &str, actual: &str) -> bool {
        self.json[field].as_str().is_none_or(|wanted| wanted == actual)
    }

    fn allows_workload(&self, mut owners: impl Iterator<Item = Ref>) -> bool {
        self.workload.as_ref().is_none_or(|(kind, name)| {
            owners.any(|owner| owner.kind == *kind && owner.key.name == *name)
        })
    }

    pub fn allows_node(&self, node: Option<&Node>) -> bool {
        self.allows("node", node.map_or("", |node| &node.spec.name))
            && self
                .node_selector
                .as_ref()
                .is_none_or(|wanted| node.is_some_and(|node| wanted.matches(&node.spec.labels)))
    }

    pub fn matches_pod(&self, cluster: &Cluster, pod: &Pod) -> bool {
        let (reason, message) = match (&pod.failure, &pod.unplaced) {
            (Some(failure), _) => (failure.reason.as_str(), failure.message.as_str()),
            (None, Some(unplaced)) => ("Unschedulable", &*unplaced.message),
            (None, None) => ("", ""),
        };
        let owners =
            pod.owner.iter().flat_map(|owner| [owner.clone(), cluster.top_owner(owner).clone()]);
        let requests = &pod.spec().demand.requests;
        !pod.is_terminating()
            && (!pod.has_ended() || self.json.has("phase") || self.json.has("reason"))
            && self.allows("namespace", &pod.key.namespace)
            && self.allows("phase", pod.phase.name())
            && self.allows("reason", reason)
            && message.contains(self.json["message"].text())
            && (!self.json.has("ready") || self.json["ready"].is_true() == pod.is_ready())
            && self.selector.as_ref().is_none_or(|selector| selector.matches(pod.labels()))
            && self.requests.iter().all(|(name, least)| requests.get(name) >= least)
            && self.allows_node(pod.node.map(|node| cluster.node(node)))
            && self.allows_workload(owners.chain([pod.reference()]))
    }

    pub fn matches_eviction(&self, eviction: &Eviction) -> bool {
        let pod = Ref { kind: Kind::Pod, key: eviction.pod.clone() };
        self.allows("by", eviction.by.name())
            && self.allows(
                "plugin",
                if let Evictor::Descheduler(plugin) = eviction.by { plugin } else { "" },
            )
            && self.allows("namespace", &eviction.pod.namespace)
            && self.allows("node", &eviction.node)
            && self.allows_workload(eviction.workload.iter().cloned().chain([pod]))
    }

    /// The noun with what comes before it: "ready pod".
    pub fn noun(&self, noun: &str) -> String {
        let ready = match self.json["ready"] {
            Json::Bool(true) => "ready ",
            Json::Bool(false) => "unready ",
            _ => "",
        };
        format!("{ready}{} {noun}", self.json["phase"].text())
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// What comes after the noun: " of deployment/web on node-1".
    pub fn qualifiers(&self) -> String {
        const LEAD_INS: [(&str, &str); 9] = [
            ("workload", "of"),
            ("selector", "with"),
            ("namespace", "in"),
            ("node", "on"),
            ("nodeSelector", "on nodes with"),
            ("by", "by"),
            ("plugin", "through"),
            ("reason", "with the reason"),
            ("message", "whose message has"),
        ];
        let given = LEAD_INS.iter().filter(|(field, _)| self.json.has(field));
        let mut text: String = given
            .map(|(field, lead_in)| format!(" {lead_in} {}", self.json[field].text()))
            .collect();
        for (name, least) in self.requests.iter() {
            text += &format!(" requesting {name} {} or more", show_amount(name, least));
        }
        text
    }
}
