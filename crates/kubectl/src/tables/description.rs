//! The text of `kubectl describe node`.

use podyard_model::yaml::SyntaxError;
use podyard_model::{Json, Quantity, obj};

use super::{GUESSED, Line, Sighting, add_labels, indent, new_node};

/// `None` if the block describes something other than a node.
pub fn read(block: &[Line], margin: usize) -> Result<Option<Sighting>, SyntaxError> {
    let starts = |wanted: &str| {
        block
            .iter()
            .any(|(_, text)| indent(text) == margin && text.trim_start().starts_with(wanted))
    };
    let is_node =
        ["Taints:", "Roles:", "Allocatable:", "Addresses:", "System Info:"].into_iter().any(starts);
    if !is_node || starts("Namespace:") {
        return Ok(None);
    }
    let name = block[0].1.trim().trim_start_matches("Name:").trim();
    let mut seen = Sighting { line: block[0].0, node: new_node(name), ..Sighting::default() };
    let mut section = "";
    for (line, text) in block {
        let mut value = text.trim();
        if let Some((heading, rest)) =
            value.split_once(':').filter(|(heading, _)| is_section(heading, indent(text) == margin))
        {
            (section, value) = (heading, rest.trim());
        }
        // Prompts and prose end the section above them; a web page may have dropped its indentation.
        if value.contains("$ ")
            || value.contains("# ")
            || value.starts_with("```")
            || text.trim().is_empty()
        {
            section = "";
        }
        read_line(&mut seen, section, value)
            .map_err(|message| SyntaxError { line: *line, message })?;
    }
    Ok(Some(seen))
}

fn is_section(heading: &str, is_at_margin: bool) -> bool {
    is_at_margin
        && heading.starts_with(char::is_uppercase)
        && heading.chars().all(|c| c.is_alphabetic() || " -".contains(c))
}

fn quantity(text: &str) -> Result<&str, String> {
    Quantity::parse_text(text).map(|_| text).ok_or_else(|| format!("{text:?} is not a quantity"))
}

fn read_line(seen: &mut Sighting, section: &str, value: &str) -> Result<(), String> {
    let words: Vec<&str> = value.split_whitespace().collect();
    let node = &mut seen.node;
    match (section, &words[..]) {
        ("Roles" | "Role", [roles]) => seen.roles = roles.split(',').map(String::from).collect(),
        ("Labels", [labels]) => {
            seen.knows_labels = true;
            add_labels(node, labels);
        }
        ("Taints", [taints]) => {
            seen.knows_taints = true;
            for taint in taints.split(',').filter(|taint| *taint != "<none>") {
                let (pair, effect) = taint
                    .rsplit_once(':')
                    .ok_or_else(|| format!("the taint {taint:?} has no effect"))?;
                let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
                let value = Some(value).filter(|value| !value.is_empty());
                node.at_mut("spec.taints")
                    .items_mut()
                    .push(obj! {"key" => key, "value" => value, "effect" => effect});
            }
        }
        ("Unschedulable", ["true"]) => node.set("spec.unschedulable", true),
        ("Conditions", [name, status @ ("True" | "False" | "Unknown"), ..]) => {
            node.at_mut("status.conditions")
                .items_mut()
                .push(obj! {"type" => *name, "status" => *status});
        }
        ("Capacity" | "Allocatable", [resource, amount]) if resource.ends_with(':') => {
            node["status"][&section.to_lowercase()][resource.trim_end_matches(':')] =
                quantity(amount)?.into();
        }
        ("System Info", ["Kubelet", "Version:", version]) | ("Kubelet Version", [version]) => {
            node.set("status.nodeInfo.kubeletVersion", *version)
        }
        (
            "Non-terminated Pods",
            [namespace, name, cpu, share, cpu_limit, _, memory, _, memory_limit, ..],
        ) if share.ends_with("%)") => {
            let requests = amounts(cpu, memory)?;
            let resources = obj! {"limits" => limits(amounts(cpu_limit, memory_limit)?, &requests), "requests" => requests};
            let container = obj! {"name" => "main", "image" => "unknown", "resources" => resources};
            let annotations = obj! {GUESSED => "all but name, node, CPU and memory"};
            let tolerations = Json::list([obj! {"operator" => "Exists"}]);
            seen.pods.push(obj! {
                "apiVersion" => "v1",
                "kind" => "Pod",
                "metadata" => obj! {"name" => *name, "namespace" => *namespace, "annotations" => annotations},
                "spec" => obj! {"nodeName" => node.at("metadata.name"), "containers" => Json::list([container]), "tolerations" => tolerations},
                "status" => obj! {"phase" => "Running", "conditions" => Json::list([obj! {"type" => "Ready", "status" => "True"}])},
            });
        }
        _ => {}
    }
    Ok(())
}

fn amounts(cpu: &str, memory: &str) -> Result<Json, String> {
    let some = |text| quantity(text).map(|text| Some(text).filter(|text| *text != "0"));
    Ok(obj! {"cpu" => some(cpu)?, "memory" => some(memory)?})
}

/// A pod's limits sum only the containers that have one, so they can be below its requests. In one
/// container such a limit would be invalid, and one with no request would become the request.
fn limits(mut limits: Json, requests: &Json) -> Json {
    limits.entries_mut().retain(|(name, limit)| {
        requests.has(name) && !Quantity::of(&requests[name]).exceeds(Quantity::of(limit))
    });
    limits
}
