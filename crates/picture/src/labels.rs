//! Which of a node's labels are worth their room.

use podyard_engine::Node;
use podyard_model::autoscaling::{NODE_GROUP, NODE_POOL, POOL_LABELS};
use podyard_model::{HOSTNAME, Name, Requirement, SortedMap};
use podyard_view::Tag;

use crate::canvas::Canvas;
use crate::demands::requirements;
use crate::names::short_key;

const TAGS_SHOWN: usize = 4;
const ROLE: &str = "node-role.kubernetes.io/";
/// Labels that start so repeat others.
const DEPRECATED: [&str; 2] = ["beta.kubernetes.io/", "failure-domain.beta."];
/// Those that start so spell out the instance type.
const OF_KARPENTERS_CLOUD: &str = "karpenter.k8s.aws/";
/// A lone node has nothing to differ from, and shows its labels but for those that start so.
const ROUTINE: &str = "kubernetes.io/";

pub struct TellingLabels<'a> {
    /// How many of the nodes have each label with each value.
    holders: SortedMap<&'a (Name, Name), usize>,
    node_count: usize,
    /// Whether each node has its fleet under its name.
    names_fleets: bool,
    group_key: Option<&'a str>,
    /// Those of the pod in question.
    wanted: Vec<Requirement>,
}

impl<'a> TellingLabels<'a> {
    pub fn among(canvas: &Canvas<'a>, nodes: &[&'a Node]) -> TellingLabels<'a> {
        let mut holders = SortedMap::new();
        for pair in nodes.iter().flat_map(|node| node.spec.labels.pairs()) {
            *holders.entry(pair).or_default() += 1;
        }
        TellingLabels {
            holders,
            node_count: nodes.len(),
            names_fleets: canvas.fleets.len() > 1,
            group_key: canvas.scene.focus.group_by.as_deref(),
            wanted: canvas.pod().map(requirements).unwrap_or_default(),
        }
    }

    pub fn roles(&self, node: &Node) -> String {
        let keys = node.spec.labels.pairs().iter().map(|(key, _)| key);
        keys.filter_map(|key| key.strip_prefix(ROLE)).collect::<Vec<_>>().join(", ")
    }

    /// Those that the pod in question asks about, and then those that differ between nodes.
    pub fn tags(&self, node: &Node) -> Vec<Tag> {
        let labels = &node.spec.labels;
        let mut tags: Vec<Tag> = Vec::new();
        for Requirement { key, .. } in &self.wanted {
            let value = labels.get(key);
            let mut about_key = self.wanted.iter().filter(|wish| wish.key == *key);
            let tag = tag(key, value, Some(about_key.any(|wish| wish.accepts(value))));
            if !tags.contains(&tag) {
                tags.push(tag);
            }
        }
        for pair in labels.pairs().iter().filter(|pair| self.is_telling(pair)) {
            tags.push(tag(&pair.0, Some(&pair.1), None));
        }
        if tags.len() > TAGS_SHOWN {
            let left_out = tags.split_off(TAGS_SHOWN - 1);
            let in_full: Vec<&str> = left_out.iter().map(|tag| tag.in_full.as_str()).collect();
            let text = format!("+{} more", left_out.len());
            tags.push(Tag { text, in_full: in_full.join("\n"), suits: None });
        }
        tags
    }

    fn is_telling(&self, pair: &(Name, Name)) -> bool {
        let key = pair.0.as_str();
        let is_shown_elsewhere = key == HOSTNAME
            || key.starts_with(ROLE)
            || key == NODE_GROUP
            || self.names_fleets && (POOL_LABELS.contains(&key) || key == NODE_POOL)
            || key.starts_with(OF_KARPENTERS_CLOUD)
            || self.group_key == Some(key)
            || self.wanted.iter().any(|wish| wish.key == pair.0)
            || DEPRECATED.iter().any(|start| key.starts_with(start));
        let differs = match self.node_count {
            1 => !key.starts_with(ROUTINE),
            all => self.holders.get(&pair) != Some(&all),
        };
        differs && !is_shown_elsewhere
    }
}

fn tag(key: &str, value: Option<&Name>, suits: Option<bool>) -> Tag {
    let with_key = |key: &str| match value {
        Some(value) => format!("{key}={value}"),
        None => format!("no {key} label"),
    };
    let text = if key == HOSTNAME { "hostname".into() } else { with_key(&short_key(key)) };
    Tag { text, in_full: with_key(key), suits }
}
