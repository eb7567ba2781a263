//! A pasted text is not wholly accounted for, so a lack of other findings proves nothing.

use podyard_engine::descheduler::Strategy;
use podyard_engine::{Object, World};
use podyard_model::{HOSTNAME, Kind, NOT_REPRODUCED, UNREAD};

use super::{Chain, Finding, FindingKind, Rule, Severity, policy_edit};
use crate::words::{counted, joined};

pub(super) const RULE: Rule = Rule {
    name: "unread-text",
    title: "Not the whole story",
    severity: Severity::Remark,
    spoils_a_fix: false,
    find,
    trace,
    remedy: None,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Root;

fn find(world: &World) -> Vec<Finding> {
    let mut found = Vec::new();
    for mark in world.cluster().objects(Kind::ConfigMap) {
        let Some(lines) = mark.annotation(UNREAD).some_name() else { continue };
        let summary = if lines == NOT_REPRODUCED {
            "The pasted text reports a trouble that does not come about here. Believe your cluster."
                .into()
        } else if lines == "0" {
            "The pasted text shows too little of the cluster, so a lack of findings proves nothing."
                .into()
        } else {
            format!(
                "Podyard could not account for {} of the pasted text, and the cause may be there.",
                counted(lines, "line")
            )
        };
        found.push(Finding::new(FindingKind::UnreadText, mark.id.clone(), None, 0, summary));
    }
    found
}

/// A policy often comes with no cluster. Its thresholds still say what would have to hold.
fn when_pods_move(world: &World, strategy: Strategy) -> Option<String> {
    let descheduler = world.descheduler();
    if !descheduler.is_enabled(strategy) {
        return None;
    }
    let policy = descheduler.policy()?;
    let args = policy_edit::args_of(policy, strategy)?;
    if args["useDeviationThresholds"].is_true() {
        return None;
    }
    let shares = |field: &str, word: &str| {
        let all = args[field].entries().iter();
        joined(all.map(|(resource, share)| format!("{share}% of its {resource}")), word)
    };
    let other = match strategy {
        Strategy::LowNodeUtilization => format!("is above {}", shares("targetThresholds", " or ")),
        _ => "is not".into(),
    };
    Some(format!(
        "{} moves pods only while one node is at or below {}, all at once, and another {other}. \
         It counts requests, not what `kubectl top` shows.",
        strategy.name(),
        shares("thresholds", " and ")
    ))
}

/// How a spread can come out uneven, although no pod breaks it here.
fn how_a_spread_fails(world: &World, deployment: &Object) -> Option<String> {
    let rule = deployment.workload()?.template.spec.spread.first()?;
    let (id, key) = (&deployment.id, &rule.topology_key);
    let values: Vec<_> = world.cluster().nodes().filter_map(|it| it.spec.labels.get(key)).collect();
    if values.len() > 1 && values.iter().all(|value| *value == values[0]) {
        return Some(format!(
            "The nodes have one value of {key}, so {id} has one domain and is spread over nothing. \
             To spread over nodes, use {HOSTNAME}."
        ));
    }
    rule.match_label_keys.is_empty().then(|| {
        format!(
            "A rolling update can leave the spread of {id} uneven: old pods count while the new \
             ones are placed, and then go. With matchLabelKeys: [pod-template-hash], they do not."
        )
    })
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    chain.blame(Root);
    let hints = [
        when_pods_move(world, Strategy::LowNodeUtilization),
        when_pods_move(world, Strategy::HighNodeUtilization),
        world.cluster().objects(Kind::Deployment).find_map(|it| how_a_spread_fails(world, it)),
    ];
    for sentence in hints.into_iter().flatten() {
        chain.say(sentence);
    }
    let text = format!("The notices say more. Deleting {} dismisses this.", finding.subject);
    chain.say(text).about([finding.subject.clone()]);
}
