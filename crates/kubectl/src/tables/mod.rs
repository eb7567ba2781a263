//! Reads what a bug report quotes, `kubectl get nodes` and `kubectl describe node`, back into objects.

mod description;
mod listing;

use podyard_model::yaml::SyntaxError;
use podyard_model::{GUESSED, Json, SortedMap, obj};

use crate::patch::merge;

#[derive(Clone, Debug, Default)]
pub struct NodeTables {
    pub objects: Vec<Json>,
    /// A sentence for each kind of guess.
    pub guesses: Vec<String>,
}

/// A line's number, counted from 1, and its text.
type Line<'a> = (usize, &'a str);

/// What the text says of one node.
#[derive(Default)]
struct Sighting {
    line: usize,
    node: Json,
    roles: Vec<String>,
    knows_labels: bool,
    knows_taints: bool,
    pods: Vec<Json>,
}

fn indent(line: &str) -> usize {
    line.chars().take_while(|c| c.is_whitespace()).count()
}

/// `None` if the text holds neither form. Other lines around them, such as prompts, are skipped.
pub fn read_node_tables(text: &str) -> Option<Result<NodeTables, SyntaxError>> {
    if !text.contains("NAME") && !text.contains("Name:") {
        return None;
    }
    let all = || text.trim_start_matches('\u{feff}').lines();
    // A table that is indented further than other text is a quotation inside YAML.
    let margin = all().filter(|line| !line.trim().is_empty()).map(indent).min()?;
    let starts = |line: &str| {
        indent(line) == margin
            && ["NAME", "Name:"].contains(&line.split_whitespace().next().unwrap_or(""))
    };
    if !all().any(starts) {
        return None;
    }
    let lines: Vec<Line> = (1..).zip(all()).collect();
    let (mut sightings, mut command) = (Vec::new(), "");
    for block in lines.chunk_by(|_, next| !starts(next.1)) {
        let read = match block[0].1.trim_start() {
            _ if !starts(block[0].1) => Ok(Vec::new()),
            head if head.starts_with("NAME") => listing::read(block, command),
            _ => description::read(block, margin).map(Vec::from_iter),
        };
        match read {
            Ok(found) => sightings.extend(found),
            Err(fault) => return Some(Err(fault)),
        }
        command = block[block.len() - 1].1;
    }
    (!sightings.is_empty()).then(|| complete(combine(sightings)))
}

/// A node that the text shows twice is one node, as it was last seen.
fn combine(sightings: Vec<Sighting>) -> Vec<Sighting> {
    let mut nodes: Vec<Sighting> = Vec::new();
    let mut places = SortedMap::new();
    for later in sightings {
        let place = *places.entry(later.node.at("metadata.name").name()).or_insert(nodes.len());
        let Some(known) = nodes.get_mut(place) else {
            nodes.push(later);
            continue;
        };
        if later.knows_labels {
            known.node.set("metadata.labels", Json::Null);
        }
        known.node.set("spec.unschedulable", Json::Null);
        merge(&mut known.node, &later.node);
        known.roles.extend(later.roles);
        known.knows_labels |= later.knows_labels;
        known.knows_taints |= later.knows_taints;
        if !later.pods.is_empty() {
            known.pods = later.pods;
        }
    }
    nodes
}

impl Sighting {
    fn has_role(&self, role: &str) -> bool {
        self.node.at("metadata.labels").has(&format!("node-role.kubernetes.io/{role}"))
    }

    /// The taint that installers give a control-plane node. OpenShift 3 and k3s give none.
    fn usual_taint(&self) -> Option<Json> {
        let version = self.node.at("status.nodeInfo.kubeletVersion").text();
        let minor = version.split('.').nth(1).and_then(|minor| minor.parse::<u32>().ok());
        let is_exempt = minor < Some(12) || version.contains("k3s") || self.has_role("worker");
        let role = ["master", "control-plane"]
            .into_iter()
            .find(|role| !is_exempt && self.has_role(role))?;
        Some(obj! {"key" => format!("node-role.kubernetes.io/{role}"), "effect" => "NoSchedule"})
    }
}

const GUESSES: [(&str, &str); 4] = [
    (
        "size",
        "The text gives no size for NODES, so the default is assumed; `describe node` has it.",
    ),
    (
        "labels",
        "The text gives no labels for NODES, so only those of hostname and role are assumed; `--show-labels` has them.",
    ),
    (
        "no taints",
        "The text gives no taints for NODES, so none is assumed; `describe node` has them.",
    ),
    (
        "control-plane taint",
        "The text gives no taints for NODES, so the usual NoSchedule taint of a control plane is assumed.",
    ),
];

fn complete(mut nodes: Vec<Sighting>) -> Result<NodeTables, SyntaxError> {
    let mut guessed: [Vec<String>; 4] = Default::default();
    let (is_alone, mut pods) = (nodes.len() == 1, Vec::new());
    for seen in &mut nodes {
        for role in seen.roles.iter().filter(|role| !seen.knows_labels && *role != "<none>") {
            seen.node.at_mut("metadata.labels")[&format!("node-role.kubernetes.io/{role}")] =
                "".into();
        }
        let taint = seen.usual_taint().filter(|_| !seen.knows_taints && !is_alone);
        let applies = [
            !seen.node["status"].has("capacity"),
            !seen.knows_labels,
            !seen.knows_taints && taint.is_none(),
            taint.is_some(),
        ];
        seen.node.set_default("spec.taints", taint.map(|taint| Json::list([taint])));
        let made: Vec<usize> = (0..GUESSES.len()).filter(|index| applies[*index]).collect();
        made.iter()
            .for_each(|index| guessed[*index].push(seen.node.at("metadata.name").text().into()));
        if !made.is_empty() {
            let marks: Vec<&str> = made.iter().map(|index| GUESSES[*index].0).collect();
            seen.node.at_mut("metadata.annotations")[GUESSED] = marks.join(", ").into();
        }
        check(seen)?;
        pods.append(&mut seen.pods);
    }
    let sentence = |(names, (_, text)): (&Vec<String>, (&str, &str))| match &names[..] {
        [] => None,
        [first, _, _, _, ..] => {
            Some(text.replace("NODES", &format!("{first} and {} other nodes", names.len() - 1)))
        }
        few => Some(text.replace("NODES", &few.join(", "))),
    };
    let mut guesses: Vec<String> = guessed.iter().zip(GUESSES).filter_map(sentence).collect();
    if !pods.is_empty() {
        guesses.push("The pods of `describe node` hold their CPU and memory, but have no labels, owners or placement rules.".into());
    }
    Ok(NodeTables {
        objects: nodes.into_iter().map(|seen| seen.node).chain(pods).collect(),
        guesses,
    })
}

/// The loader knows no lines for these objects, so their values are checked here.
fn check(seen: &Sighting) -> Result<(), SyntaxError> {
    let normalized = podyard_model::normalize(podyard_model::Kind::Node, seen.node.clone());
    let parsed = normalized.and_then(|normalized| podyard_model::NodeSpec::parse(&normalized.json));
    parsed.map(drop).map_err(|why| SyntaxError { line: seen.line, message: why.to_string() })
}

fn new_node(name: &str) -> Json {
    obj! {"apiVersion" => "v1", "kind" => "Node", "metadata" => obj! {"name" => name}}
}

/// Reads `a=b,c=d` or `<none>`.
fn add_labels(node: &mut Json, text: &str) {
    for label in text.split(',').map(str::trim).filter(|label| !["", "<none>"].contains(label)) {
        let (key, value) = label.split_once('=').unwrap_or((label, ""));
        node.at_mut("metadata.labels")[key] = value.into();
    }
}
