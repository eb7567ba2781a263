//! Field selectors, with the fields that the API server offers for each resource.

use podyard_model::Json;

use crate::print::filled;

/// `field` or `field=template`, where the field is not simply a path.
fn offered(plural: &str) -> &'static str {
    match plural {
        "pods" => {
            "spec.nodeName spec.restartPolicy spec.schedulerName spec.serviceAccountName \
             spec.hostNetwork={spec.hostNetwork|false} status.phase status.podIP status.nominatedNodeName"
        }
        "nodes" => "spec.unschedulable={spec.unschedulable|false}",
        "namespaces" => "status.phase",
        "services" => "spec.clusterIP spec.type",
        "replicationcontrollers" | "replicasets" => "status.replicas={status.replicas|0}",
        "jobs" => "status.successful={status.succeeded|0}",
        "events" => {
            "involvedObject.kind involvedObject.namespace involvedObject.name involvedObject.uid \
             involvedObject.apiVersion involvedObject.fieldPath reason reportingComponent source={source.component} type"
        }
        _ => "",
    }
}

struct Term {
    template: String,
    value: String,
    is_equal: bool,
}

pub struct FieldSelector(Vec<Term>);

impl FieldSelector {
    pub fn parse(text: &str, plural: &str) -> Result<FieldSelector, String> {
        let term = |part: &str| {
            let split =
                ["!=", "==", "="].iter().find_map(|sign| Some((*sign, part.split_once(sign)?)));
            let (sign, (field, value)) = split
                .ok_or_else(|| format!("invalid selector: '{text}'; can't understand '{part}'"))?;
            let mut known =
                offered(plural).split_whitespace().chain(["metadata.name", "metadata.namespace"]);
            let template = match known.find(|known| known.split('=').next() == Some(field)) {
                Some(known) => known
                    .split_once('=')
                    .map_or(format!("{{{known}}}"), |(_, template)| template.into()),
                None if offered(plural).is_empty() => {
                    return Err(format!(
                        "{field:?} is not a known field selector: only \"metadata.name\", \"metadata.namespace\""
                    ));
                }
                None => return Err(format!("field label not supported: {field}")),
            };
            Ok(Term { template, value: value.into(), is_equal: sign != "!=" })
        };
        text.split(',')
            .filter(|part| !part.is_empty())
            .map(term)
            .collect::<Result<_, _>>()
            .map(FieldSelector)
    }

    pub fn is_everything(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, json: &Json) -> bool {
        self.0.iter().all(|term| (filled(&term.template, json) == term.value) == term.is_equal)
    }
}
