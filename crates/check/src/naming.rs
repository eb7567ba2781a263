//! The nodes and workloads that a user's words mean.

use podyard_engine::{Cluster, Node};
use podyard_explain::words::{counted, listed};
use podyard_model::{BETA_ZONE, Kind, Name, Ref, Selector, SortedMap, SortedSet, ZONE, nearest};
use podyard_scenario::Problem;

/// At least one node, in order of name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nodes {
    pub names: Vec<Name>,
    /// "zone b", "node-1 and node-2".
    pub title: String,
}

impl Nodes {
    pub fn new(names: impl IntoIterator<Item = Name>) -> Nodes {
        let names: SortedSet<Name> = names.into_iter().collect();
        Nodes { title: listed(&names), names: names.iter().cloned().collect() }
    }

    pub fn all(cluster: &Cluster) -> Nodes {
        let nodes = Nodes::new(cluster.nodes().map(|node| node.spec.name.clone()));
        Nodes { title: counted(nodes.names.len(), "node"), ..nodes }
    }

    /// Each text is names, with commas or spaces between them, or a label selector.
    pub fn parse(cluster: &Cluster, texts: &[String]) -> Result<Nodes, Problem> {
        let mut parts = Vec::new();
        for text in texts {
            parts.push(Nodes::parse_one(cluster, text.trim())?);
        }
        match &parts[..] {
            [only] => Ok(only.clone()),
            _ => Ok(Nodes::new(parts.into_iter().flat_map(|part| part.names))),
        }
    }

    fn parse_one(cluster: &Cluster, text: &str) -> Result<Nodes, Problem> {
        let is_label_key = || cluster.nodes().any(|node| node.spec.labels.has(text));
        if text.contains(['=', '!', '(']) || cluster.node_named(text).is_none() && is_label_key() {
            return Nodes::selected(cluster, text);
        }
        let mut names = Vec::new();
        for word in text.split([',', ' ', '\n', '\r']).filter(|word| !word.is_empty()) {
            names.push(node_named(cluster, word.trim_start_matches("node/"))?);
        }
        if names.is_empty() {
            return Err(Problem::new("no node is named; give names or a label selector"));
        }
        Ok(Nodes::new(names))
    }

    fn selected(cluster: &Cluster, text: &str) -> Result<Nodes, Problem> {
        let selector = Selector::parse_text(text)
            .map_err(|why| Problem::new(format!("{text:?} is no label selector: {why}")))?;
        let matching = cluster.nodes().filter(|node| selector.matches(&node.spec.labels));
        let nodes = Nodes::new(matching.map(|node| node.spec.name.clone()));
        if nodes.names.is_empty() {
            let help = help_with(cluster, &selector).unwrap_or_default();
            return Err(Problem::new(format!("no node matches {text:?}{help}")));
        }
        Ok(Nodes { title: format!("{} with {text}", counted(nodes.names.len(), "node")), ..nodes })
    }
}

/// What the nodes have in place of the first requirement that none meets.
fn help_with(cluster: &Cluster, selector: &Selector) -> Option<String> {
    let labels = || cluster.nodes().map(|node| &node.spec.labels);
    let mut requirements = selector.requirements().iter();
    let unmet = &requirements.find(|wanted| !labels().any(|it| wanted.matches(it)))?.key;
    let values: SortedSet<&Name> = labels().filter_map(|it| it.get(unmet)).collect();
    if !values.is_empty() {
        return Some(format!("; the values of {unmet} are {}", listed(values)));
    }
    let keys = || labels().flat_map(|it| it.pairs()).map(|(key, _)| key.as_str());
    let longer = keys().find(|key| key.ends_with(&format!("/{unmet}")));
    Some(format!("; did you mean the label {}?", longer.or_else(|| nearest(unmet, keys()))?))
}

/// The first part of a long name will do, where only one node has it.
fn node_named(cluster: &Cluster, word: &str) -> Result<Name, Problem> {
    if cluster.node_named(word).is_some() {
        return Ok(word.into());
    }
    let names = || cluster.nodes().map(|node| node.spec.name.as_str());
    let alike: Vec<&str> = names().filter(|name| name.split('.').next() == Some(word)).collect();
    if let [only] = alike[..] {
        return Ok(only.into());
    }
    let in_zone = cluster.nodes().filter_map(zone_label).find(|(_, zone)| *zone == word);
    let help = match (in_zone, nearest(word, names())) {
        (Some((key, zone)), _) => format!("for that zone, give {key}={zone}"),
        (None, Some(near)) => format!("did you mean {near}?"),
        (None, None) => format!("the nodes are {}", listed(names())),
    };
    Err(Problem::new(format!("there is no node {word:?}; {help}")))
}

fn zone_label(node: &Node) -> Option<(&'static str, &Name)> {
    [ZONE, BETA_ZONE].into_iter().find_map(|key| Some((key, node.spec.labels.get(key)?)))
}

/// By the zones' names.
pub fn zones(cluster: &Cluster) -> Vec<Nodes> {
    let mut members: SortedMap<&Name, Vec<Name>> = SortedMap::new();
    for node in cluster.nodes() {
        if let Some((_, zone)) = zone_label(node) {
            members.entry(zone).or_default().push(node.spec.name.clone());
        }
    }
    let zones = members.into_iter();
    zones
        .map(|(zone, names)| Nodes { title: format!("zone {zone}"), ..Nodes::new(names) })
        .collect()
}

/// From `deployment/web`, `shop/web`, `deployment/shop/web` or `web`. With no namespace, it is
/// looked for in all.
pub fn workload_named(
    cluster: &Cluster,
    text: &str,
    namespace: Option<&str>,
) -> Result<Ref, Problem> {
    let (qualifiers, name) = text.rsplit_once('/').unwrap_or(("", text));
    let is_described_by = |id: &Ref, word: &str| {
        word.is_empty() || Kind::from_resource(word) == Some(id.kind) || id.key.namespace == word
    };
    let mut found = workloads(cluster);
    let names: Vec<&str> = found.iter().map(|id| id.key.name.as_str()).collect();
    found.retain(|id| {
        id.key.name == name
            && qualifiers.split('/').all(|word| is_described_by(id, word))
            && namespace.is_none_or(|namespace| id.key.namespace == namespace)
    });
    let message = match found[..] {
        [only] => return Ok(only.clone()),
        [] => match nearest(name, names) {
            Some(near) if near != name => format!("there is no {text:?}; did you mean {near}?"),
            Some(_) => format!("there is no {text:?}; {name} has another kind or namespace"),
            None => format!("there is no workload {text:?}"),
        },
        _ => format!("{text:?} could be {}; give KIND/NAMESPACE/NAME", listed(found)),
    };
    Err(Problem::new(message))
}

/// Those that no other workload owns.
pub(crate) fn workloads(cluster: &Cluster) -> Vec<&Ref> {
    let kinds = Kind::ALL.iter().filter(|kind| kind.is_workload());
    let all = kinds.flat_map(|kind| cluster.objects(*kind)).map(|object| &object.id);
    all.filter(|id| cluster.top_owner(id) == *id).collect()
}
