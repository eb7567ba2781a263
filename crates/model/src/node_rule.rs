//! Which nodes a pod or a volume asks for: node selectors and node affinity.

use std::fmt;

use crate::{
    HOSTNAME, Invalid, Json, Labels, Name, NodeSpec, Operator, Order, Parsed, Requirement,
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeTerm {
    pub labels: Vec<Requirement>,
    /// Requirements on `metadata.name`, the one field that can be matched.
    pub names: Vec<Requirement>,
}

impl NodeTerm {
    fn parse(json: &Json) -> Parsed<NodeTerm> {
        let labels = json.each("matchExpressions", |item| Requirement::parse(item, true))?;
        let names = json.each("matchFields", |item| {
            item.required_choice("key", &["metadata.name"])?;
            item.required_choice("operator", &["In", "NotIn"])?;
            if item["values"].items().len() != 1 {
                return item.invalid("values", "must be only one value for node field selector");
            }
            Requirement::parse(item, false)
        })?;
        Ok(NodeTerm { labels, names })
    }

    pub fn matches(&self, node: &NodeSpec) -> bool {
        !(self.labels.is_empty() && self.names.is_empty())
            && self.labels.iter().all(|wanted| wanted.matches(&node.labels))
            && self.names.iter().all(|wanted| wanted.accepts(Some(&node.name)))
    }
}

impl fmt::Display for NodeTerm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let all = self.labels.iter().chain(&self.names);
        let parts: Vec<String> = all.map(ToString::to_string).collect();
        f.write_str(&if parts.is_empty() { "an empty term".into() } else { parts.join(" and ") })
    }
}

/// Terms of which a node must match one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeTerms(pub Vec<NodeTerm>);

impl NodeTerms {
    pub fn parse(json: &Json) -> Parsed<NodeTerms> {
        let terms = json.each("nodeSelectorTerms", NodeTerm::parse)?;
        if terms.is_empty() {
            let why = "Required value: must have at least one node selector term";
            return Err(Invalid::new(why).within("nodeSelectorTerms"));
        }
        Ok(NodeTerms(terms))
    }

    pub fn matches(&self, node: &NodeSpec) -> bool {
        self.0.iter().any(|term| term.matches(node))
    }

    /// The only nodes that can match, where every term names its node.
    pub fn named_nodes(&self) -> Option<Vec<Name>> {
        let mut all = Vec::new();
        for term in &self.0 {
            let mut named = term.names.iter().filter(|field| field.operator == Operator::In);
            let first = named.next()?;
            if named.all(|other| other.values == first.values) {
                all.extend_from_slice(&first.values);
            }
        }
        all.order();
        all.dedup();
        Some(all)
    }

    /// The hostnames that its terms list. `None` if none does.
    pub fn named_hosts(&self) -> Option<Vec<Name>> {
        let demands = self.0.iter().flat_map(|term| &term.labels);
        let listing = demands.filter(|it| it.key == HOSTNAME && it.operator == Operator::In);
        let hosts: Vec<Name> = listing.flat_map(|it| it.values.iter().cloned()).collect();
        (!hosts.is_empty()).then_some(hosts)
    }
}

impl fmt::Display for NodeTerms {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.iter().map(ToString::to_string).collect::<Vec<_>>().join(", or "))
    }
}

/// What a pod requires of a node's labels.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeRule {
    pub selector: Labels,
    pub affinity: Option<NodeTerms>,
}

impl NodeRule {
    pub fn is_empty(&self) -> bool {
        self.selector.is_empty() && self.affinity.is_none()
    }

    pub fn matches(&self, node: &NodeSpec) -> bool {
        self.selector.all_in(&node.labels)
            && self.affinity.as_ref().is_none_or(|terms| terms.matches(node))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PreferredNodes(pub Vec<(i64, NodeTerm)>);

impl PreferredNodes {
    pub fn parse(json: &Json) -> Parsed<PreferredNodes> {
        let read = |item: &Json| Ok((weight(item)?, item.field("preference", NodeTerm::parse)?));
        json.read_items(read).map(PreferredNodes)
    }

    pub fn weight_of(&self, node: &NodeSpec) -> i64 {
        self.0.iter().filter(|(_, term)| term.matches(node)).map(|(weight, _)| weight).sum()
    }
}

pub(crate) fn weight(json: &Json) -> Parsed<i64> {
    json.int_between("weight", 1, 100)?.ok_or_else(|| Invalid::required().within("weight"))
}
