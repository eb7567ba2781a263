//! LimitRange: default requests and limits, and bounds on them.

use podyard_model::pod::PodSpec;
use podyard_model::{Json, Kind, Quantity, Resources, show_amount};

use crate::Cluster;

fn items<'a>(
    cluster: &'a Cluster,
    namespace: &'a str,
    kind: &'a str,
) -> impl Iterator<Item = &'a Json> {
    let all = cluster
        .objects_in(Kind::LimitRange, namespace)
        .flat_map(|range| range.json.at("spec.limits").items());
    all.filter(move |item| item["type"].text() == kind)
}

pub(super) fn fill_in(cluster: &Cluster, namespace: &str, spec: &mut Json) {
    for item in items(cluster, namespace, "Container") {
        for list in ["containers", "initContainers"] {
            for container in spec.each_mut(list) {
                for (side, defaults) in
                    [("resources.limits", "default"), ("resources.requests", "defaultRequest")]
                {
                    let mut amounts = item[defaults].clone();
                    amounts.extend(container.at(side));
                    container.set(side, Some(amounts).filter(|amounts| !amounts.is_empty()));
                }
            }
        }
    }
}

pub(super) fn check(cluster: &Cluster, namespace: &str, spec: &PodSpec) -> Result<(), String> {
    let mut complaints = Vec::new();
    for item in items(cluster, namespace, "Container") {
        for container in spec.containers().iter().chain(spec.json["initContainers"].items()) {
            check_one(
                item,
                container.at("resources.requests"),
                container.at("resources.limits"),
                &mut complaints,
            );
        }
    }
    let listed = |amounts: &Resources| {
        Json::map(
            amounts
                .iter()
                .map(|(name, amount)| (name.into(), show_amount(name, amount).into()))
                .collect(),
        )
    };
    for item in items(cluster, namespace, "Pod") {
        check_one(
            item,
            &listed(&spec.demand.requests),
            &listed(&spec.demand.limits),
            &mut complaints,
        );
    }
    complaints.dedup();
    match &complaints[..] {
        [] => Ok(()),
        [only] => Err(only.clone()),
        several => Err(format!("[{}]", several.join(", "))),
    }
}

fn check_one(item: &Json, requests: &Json, limits: &Json, complaints: &mut Vec<String>) {
    let per = item["type"].text();
    let amount = |list: &Json, name: &str| list.has(name).then(|| Quantity::of(&list[name]));
    for (field, word) in [("min", "minimum"), ("max", "maximum")] {
        for (name, bound) in item[field].entries() {
            let bound = Quantity::of(bound);
            let mut sides = [("request", amount(requests, name)), ("limit", amount(limits, name))];
            if field == "max" {
                sides.reverse();
            }
            let breaks = |value: Quantity| {
                if field == "max" { value.exceeds(bound) } else { bound.exceeds(value) }
            };
            let broken = sides
                .iter()
                .find_map(|(side, value)| Some((side, value.filter(|value| breaks(*value))?)));
            let rule = format!("{word} {name} usage per {per} is {bound}");
            match (sides[0], broken) {
                ((side, None), _) => complaints.push(format!("{rule}.  No {side} is specified")),
                (_, Some((side, value))) => {
                    complaints.push(format!("{rule}, but {side} is {value}"))
                }
                _ => {}
            }
        }
    }
    for (name, most) in item["maxLimitRequestRatio"].entries() {
        let most = Quantity::of(most);
        let milli = |list: &Json| amount(list, name).map_or(0, Quantity::milli);
        let rule = format!("{name} max limit to request ratio per {per} is {most}");
        match (milli(requests), milli(limits)) {
            (0, _) => {
                complaints.push(format!("{rule}, but no request is specified or request is 0"))
            }
            (_, 0) => complaints.push(format!("{rule}, but no limit is specified or limit is 0")),
            (request, limit) => {
                let ratio = limit as f64 / request as f64;
                if ratio * 1000.0 > most.milli() as f64 {
                    complaints.push(format!("{rule}, but provided ratio is {ratio:.6}"));
                }
            }
        }
    }
}
