//! Plays scenarios for the tests that lie beside each finding.

use podyard_scenario::{Example, Fix, FixSearch, Halt, Player, Scenario, Step, work_budget};

#[path = "../../scenario/tests/scenarios/manifests.rs"]
mod manifests;
pub use manifests::*;

use crate::{findings, findings_and_remarks};

fn finish(scenario: &Scenario) -> Player {
    let mut player = Player::new(scenario, None).unwrap();
    assert_eq!(player.finish(work_budget(scenario)), Halt::Reached);
    player
}

pub fn play(text: &str) -> Player {
    finish(&Scenario::parse(text).unwrap())
}

pub fn play_example(name: &str) -> Player {
    finish(&Example::named(name).unwrap().load().unwrap())
}

/// The names of the findings that stand.
pub fn kinds(player: &Player) -> Vec<&'static str> {
    findings(player.world()).iter().map(|finding| finding.kind.name()).collect()
}

pub fn remarks(player: &Player) -> Vec<&'static str> {
    let all = findings_and_remarks(player.world());
    all.iter().filter(|found| found.is_remark()).map(|found| found.kind.name()).collect()
}

/// The last of the first finding's causes.
pub fn root_cause(player: &Player) -> String {
    findings_and_remarks(player.world())[0].causes(player.world()).pop().unwrap().text
}

/// The summary and the causes of the first finding of a kind, whose objects must all exist.
#[track_caller]
pub fn causes_of(player: &Player, kind: &str) -> String {
    let world = player.world();
    let all = findings_and_remarks(world);
    let finding = all.iter().find(|found| found.kind.name() == kind).expect(kind);
    let mut text = finding.summary.clone();
    for cause in finding.causes(world) {
        assert!(cause.objects.iter().all(|id| world.exists(id)), "{cause:?}");
        text += &format!("\n{}", cause.text);
    }
    text
}

pub fn daemon_set(name: &str, more: &str) -> String {
    workload("DaemonSet", name, 0, "100m", more).replace("replicas: 0,", "")
}

pub fn descheduler_policy(strategy: &str, args: &str, evictor_args: &str) -> String {
    let point = podyard_engine::descheduler::Strategy::named(strategy).unwrap().extension_point();
    format!(
        "---\n{{apiVersion: descheduler/v1alpha2, kind: DeschedulerPolicy, profiles: \
         [{{name: p, pluginConfig: [{{name: DefaultEvictor, args: {{{evictor_args}}}}}, \
         {{name: {strategy}, args: {{{args}}}}}], \
         plugins: {{{point}: {{enabled: [{strategy}]}}}}}}]}}\n"
    )
}

/// The example has a finding, and none a minute after the command.
#[track_caller]
pub fn assert_passes_after(example: &str, command: &str) {
    let mut player = play_example(example);
    assert_ne!(kinds(&player), [""; 0]);
    player.push_step(Step { wait: Some(61_000), ..Step::new(command) }).unwrap();
    player.finish(u64::MAX);
    assert_eq!(kinds(&player), [""; 0]);
}

/// The proven fixes of the first finding that can have any, searched for in slices of this much work.
pub fn fixes_of(player: &Player, slice: u64) -> Vec<Fix> {
    let standing = podyard_scenario::findings_and_remarks(player.world());
    let finding = standing.iter().find(|it| it.kind.has_fixes()).unwrap_or(&standing[0]);
    let mut search = FixSearch::new(player, finding);
    while !search.work(slice) {}
    assert_eq!(search.progress(), 100);
    search.fixes()
}

/// Applies each fix of the first finding as the page does, sees that it cures, and gives its title.
pub fn fix_titles(player: &Player) -> Vec<String> {
    let standing = findings_and_remarks(player.world());
    let finding = standing.iter().find(|it| it.kind.has_fixes()).unwrap_or(&standing[0]);
    let mut titles = Vec::new();
    for fix in fixes_of(player, u64::MAX) {
        let mut fixed = player.clone();
        for command in &fix.commands {
            fixed.push_step(command.clone().into()).unwrap();
            fixed.advance(fixed.now(), u64::MAX);
        }
        fixed.advance(fixed.now() + 600_000, u64::MAX);
        for step in &fixed.played()[player.played().len()..] {
            assert_eq!(step.output.exit_code, 0, "{fix:?}");
        }
        for found in findings_and_remarks(fixed.world()) {
            let is_same = found.kind == finding.kind && found.severity == finding.severity;
            assert!(!is_same || found.owner() != finding.owner(), "{fix:?}");
        }
        titles.push(fix.title);
    }
    titles
}
