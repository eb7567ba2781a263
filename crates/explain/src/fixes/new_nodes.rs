//! The change that adds nodes for a pod.

use podyard_engine::{Cluster, Node, Object, Pod};
use podyard_model::autoscaling::NODE_GROUP;
use podyard_model::{
    GUESSED, HOSTNAME, Json, Kind, NodeTerms, Quantity, Release, normalize, obj, show_amount,
};

use super::{Change, Command, cost};
use crate::provenance::room::daemons_share;
use crate::words::{counted, resource_noun};

/// Nodes like a model, with the labels and the size that the pod needs.
pub(super) struct NewNodes<'a> {
    pub cluster: &'a Cluster,
    pub pod: &'a Pod,
    /// `None` for nodes of the default size.
    pub model: Option<&'a Node>,
    /// From where the pod's volumes can be reached.
    pub volume_terms: &'a [&'a NodeTerms],
}

/// A resource of which the model has too little.
struct Enlargement<'a> {
    resource: &'a str,
    amount: String,
}

impl NewNodes<'_> {
    pub fn add(&self, count: usize) -> Change {
        let labels = self.labels();
        let allocatable = self.allocatable();
        let names = (1..).map(|number| format!("new-node-{number}"));
        let free_names = names.filter(|name| self.cluster.node_named(name).is_none());
        let mut nodes = Vec::new();
        for name in free_names.take(count) {
            let mut node = obj! {"apiVersion" => "v1", "kind" => "Node"};
            node.set("metadata.name", name);
            if !labels.is_empty() {
                node.set("metadata.labels", &labels);
            }
            if !allocatable.is_null() {
                node.set("status.allocatable", &allocatable);
            }
            nodes.push(node);
        }
        // However many they are, they come before a cut.
        let cost = cost::NEW_NODE + count.ilog2();
        let change =
            Change::by_command("new node", self.title(count), cost, Command::apply(&nodes));
        change.noting(self.size_in_words(&nodes[0]))
    }

    fn size_in_words(&self, node: &Json) -> String {
        let stored = normalize(Kind::Node, node.clone(), Release::default())
            .map_or(Json::Null, |it| it.json);
        let size = stored.at("status.allocatable");
        let (cpu, memory) = (size["cpu"].text(), size["memory"].text());
        let mut text =
            format!("It assumes {cpu} CPU and {memory} of memory for pods on a new node.");
        if let Some(model) = self.stored_model().filter(|it| !it.annotation(GUESSED).is_null()) {
            text += &format!(" What is known of {} is partly a guess.", model.name());
        }
        text
    }

    fn stored_model(&self) -> Option<&Object> {
        self.cluster.node_object(self.model?).map(|node| &**node)
    }

    fn labels(&self) -> Json {
        let labels = self.stored_model().map_or(Json::Null, |node| node.labels.to_json());
        with_needed_labels(labels, self.pod, self.volume_terms)
    }

    fn allocatable(&self) -> Json {
        let Some(model) = self.stored_model() else { return Json::Null };
        let mut allocatable = model.json.at("status.allocatable").clone();
        for Enlargement { resource, amount } in self.enlargements() {
            allocatable[resource] = amount.into();
        }
        allocatable
    }

    fn enlargements(&self) -> Vec<Enlargement<'_>> {
        let Some(model) = self.model else { return Vec::new() };
        let mut enlargements = Vec::new();
        for (resource, needed) in self.pod.spec().demand.requests.iter() {
            let needed = needed.saturating_add(daemons_share(self.cluster, model, resource));
            if model.spec.allocatable.get(resource) < needed {
                enlargements.push(Enlargement { resource, amount: enough(resource, needed) });
            }
        }
        enlargements
    }

    fn title(&self, count: usize) -> String {
        let noun = if self.enlargements().is_empty() { "node" } else { "larger node" };
        let nodes = if count == 1 { format!("a {noun}") } else { counted(count, noun) };
        let mut title = format!("add {nodes}");
        if let Some(model) = self.model {
            title += &format!(" like {}", model.spec.name);
        }
        let differences = self.differences();
        if !differences.is_empty() {
            title += &format!(", with {}", differences.join(" and "));
        }
        title
    }

    fn differences(&self) -> Vec<String> {
        let spec = self.pod.spec();
        let mut differences = Vec::new();
        for Enlargement { resource, amount } in self.enlargements() {
            let old = self.model.map_or(0, |model| model.spec.allocatable.get(resource));
            let old = show_amount(resource, old);
            differences.push(format!("{amount} {} in place of {old}", resource_noun(resource)));
        }
        let has_the_labels = match self.model {
            Some(model) => {
                spec.node_rule.matches(&model.spec)
                    && self.volume_terms.iter().all(|terms| terms.matches(&model.spec))
            }
            None => spec.node_rule.is_empty(),
        };
        if !has_the_labels {
            differences.push("the labels that the pod needs".into());
        }
        if self.model.is_some_and(|model| model.spec.repelling(&spec.tolerations).is_some()) {
            differences.push("no taints".into());
        }
        differences
    }
}

/// A node's labels, changed to what the pod and its volumes ask for.
pub(super) fn with_needed_labels(mut labels: Json, pod: &Pod, volume_terms: &[&NodeTerms]) -> Json {
    let rule = &pod.spec().node_rule;
    labels.extend(&rule.selector.to_json());
    for terms in rule.affinity.iter().chain(volume_terms.iter().copied()) {
        // Meeting any one term is enough.
        let Some(term) = terms.0.first() else { continue };
        for wanted in &term.labels {
            let key = wanted.key.as_str();
            if wanted.is_inclusion() && !wanted.accepts(labels[key].some_name().as_ref()) {
                labels[key] = wanted.values.first().into();
            }
        }
    }
    // A new node cannot pose as one that the pod or its volume names.
    labels.remove(HOSTNAME);
    labels.remove(NODE_GROUP);
    labels
}

/// In whole cores and gibibytes, with something to spare.
pub(super) fn enough(resource: &str, needed: i64) -> String {
    let written = match resource {
        "cpu" => (needed / 1000 + 1).to_string(),
        "memory" | "ephemeral-storage" => format!("{}Gi", (needed >> 30) + 1),
        _ => needed.to_string(),
    };
    Quantity::of(&written.into()).to_string()
}
