use podyard_scenario::{
    EXAMPLES, FindingKind, Minimizer, Odds, Outcome, Scenario, ShareOptions, Target, findings,
    share,
};

use crate::*;

fn odds(scenario: &Scenario, work: impl Fn(&mut Odds) -> bool) -> Vec<Outcome> {
    let mut odds = Odds::new(scenario, None, 0..40).unwrap();
    while !work(&mut odds) {}
    assert_eq!(odds.progress(), 100);
    odds.outcomes()
}

#[test]
fn odds_count_what_each_seed_gives() {
    // The second pod needs the node that the first takes by chance.
    let scenario = Scenario::parse(
        &(node("a", "disk: ssd", "")
            + &node("b", "", "")
            + &pod("first", "3", "")
            + &pod("second", "3", "nodeSelector: {disk: ssd}")),
    )
    .unwrap();
    let outcomes = odds(&scenario, |odds| odds.work(300));
    assert_eq!(outcomes, odds(&scenario, |odds| odds.work_on_threads(3)));
    assert_eq!((outcomes.len(), outcomes.iter().map(|outcome| outcome.seeds.len()).sum()), (2, 40));
    for outcome in &outcomes {
        let is_stuck = outcome.facts.contains(&"Unschedulable pod: Pod default/second".into());
        assert_lacks(&outcome.facts.concat(), &["first"]);
        for seed in &outcome.seeds {
            assert_eq!(
                findings(finish(&Scenario { seed: *seed, ..scenario.clone() }, None).world()).len(),
                usize::from(is_stuck)
            );
        }
    }
}

#[test]
fn runs_with_no_trouble_are_told_apart_by_where_pods_go() {
    let mut facts: Vec<_> =
        odds(&Scenario::parse(&(nodes(2) + &pod("web", "1", ""))).unwrap(), |odds| {
            odds.work(u64::MAX)
        })
        .into_iter()
        .flat_map(|outcome| outcome.facts)
        .collect();
    facts.sort();
    assert_eq!(facts, ["Pod default/web: 1 on node-1", "Pod default/web: 1 on node-2"]);
}

fn minimized(
    scenario: &Scenario,
    target: Target,
    work: impl Fn(&mut Minimizer) -> bool,
) -> Scenario {
    let mut minimizer = Minimizer::new(scenario, None, target).unwrap();
    let mut progress = 0;
    while !work(&mut minimizer) {
        assert!((progress..100).contains(&minimizer.progress()));
        progress = minimizer.progress();
    }
    minimizer.result().unwrap()
}

#[test]
fn every_examples_finding_survives_minimising() {
    for example in EXAMPLES {
        let scenario = example.load().unwrap();
        let Some(finding) = findings(finish(&scenario, None).world()).into_iter().next() else {
            continue;
        };
        let small = minimized(&scenario, Target::FIRST, |minimizer| minimizer.work(u64::MAX));
        assert!(small.to_text().len() < scenario.to_text().len() * 2 / 3, "{}", example.name);
        assert!(
            findings(play(&small.to_text()).world()).iter().any(|found| found.kind == finding.kind),
            "{}",
            example.name
        );
    }
}

#[test]
fn a_dump_shrinks_to_one_node_for_each_reason() {
    let crowd: String =
        (0..60).map(|number| node(&format!("extra-{number}"), "", "unschedulable: true")).collect();
    let dump = Scenario::parse(&(DUMP.to_owned() + &crowd)).unwrap();
    let small = minimized(&dump, Target::FIRST, |minimizer| minimizer.work_on_threads(3));
    assert_eq!(
        small.to_text(),
        minimized(&dump, Target::FIRST, |minimizer| minimizer.work(700)).to_text()
    );
    assert_eq!(small.objects.len(), 4);
    assert_has(
        &finish(&small, None).transcript(),
        &["1 Insufficient cpu, 1 node(s) had untolerated taint(s), 1 node(s) were unschedulable"],
    );
    assert!(share(&small, &ShareOptions::default()).unwrap().fragment().unwrap().len() < 700);
}

#[test]
fn a_full_node_stays_full_and_is_not_made_small() {
    let text = nodes(1)
        + &pod("holder", "3", "")
        + &pod("bystander", "100m", "")
        + &pod("stuck", "2", "")
        + &pod("other", "9", "");
    let target = Target::Finding {
        kind: Some(FindingKind::Unschedulable),
        subject: Some("default/stuck".into()),
    };
    let small =
        minimized(&Scenario::parse(&text).unwrap(), target, |minimizer| minimizer.work(u64::MAX));
    assert_eq!(
        small.objects.iter().map(|object| object.id().key.name).collect::<Vec<_>>(),
        ["node-1", "holder", "stuck"]
    );
}

#[test]
fn minimising_needs_a_finding() {
    let mut minimizer = Minimizer::new(
        &example("node-name-storm"),
        None,
        Target::Finding { kind: Some(FindingKind::BlockedDrain), subject: None },
    )
    .unwrap();
    assert!(minimizer.work(u64::MAX));
    assert_has(
        &minimizer.result().unwrap_err().message,
        &["no such finding", "retry-storm of default/cache"],
    );
}
