//! The forms of a policy, its mistakes, and changes to it.

use podyard_engine::Setup;
use podyard_engine::descheduler::Strategy;
use podyard_model::Kind;
use podyard_model::{Feature, Release};

use crate::lab::{Loaded, load, operator, outcomes, owned, policy, rounds, taints};

#[test]
fn an_operator_without_a_mode_is_a_dry_run_that_spares_the_platform() {
    let pods = owned(&["a", "kube-system/b", "openshift-dns/c"]);
    let dry = operator("profiles: [AffinityAndTaints]");
    let Loaded { mut world, notices } = load(&[&pods, &dry], Setup::default()).unwrap();
    let notice = "spec.mode: with no mode the descheduler is a dry run";
    assert!(notices[0].starts_with(notice), "{notices:?}");

    world.advance(65_000, u64::MAX);
    assert_eq!(rounds(&world), [0, 30_000, 60_000].map(|at| (at, "a dry run".into())));
    assert_eq!(world.logs().evictions.total(), 0);
    let line = "I0101 00:00:30.000000       1 evictions.go:562] \
                \"Evicted pod in dry run mode\" pod=\"default/a\"";
    assert!(world.descheduler_log().iter().any(|logged| logged.starts_with(line)));

    let automatic = operator("mode: Automatic, profiles: [AffinityAndTaints]");
    assert_eq!(outcomes(&[&pods, &automatic]), "a evicted");
}

#[test]
fn older_forms_do_what_the_new_one_does() {
    let pods = owned(&["a", "b", "c"]);
    let v1alpha1 = "---
kind: DeschedulerPolicy
apiVersion: descheduler/v1alpha1
strategies:
  RemoveDuplicates: {enabled: false}
  LowNodeUtilization:
    enabled: true
    params:
      nodeResourceUtilizationThresholds: {thresholds: {cpu: 20}, targetThresholds: {cpu: 25}}
";
    let params = "[{name: cputhreshold, value: '20'}, {name: CPUTargetThreshold, value: '25'}]";
    let old_operator = operator(&format!(
        "mode: Automatic, strategies: [{{name: lownodeutilization, params: {params}}}]"
    ));
    for form in [v1alpha1, &old_operator] {
        assert_eq!(outcomes(&[&pods, form]), "a evicted, b fits nowhere, c fits nowhere");
    }
}

/// Loading the policy gives an error or a notice with this text.
#[track_caller]
fn assert_says(policy: &str, wanted: &str) {
    let said = match load(&[policy], Setup::default()) {
        Ok(loaded) => loaded.notices.join("; "),
        Err(error) => format!("error: {error}"),
    };
    assert!(said.contains(wanted), "{said}");
}

#[test]
fn mistakes_are_named_with_their_field() {
    assert_says(
        &policy(Strategy::PodLifeTime, "", ""),
        "error: profiles[0].pluginConfig[1].args.maxPodLifeTimeSeconds: Required value",
    );
    assert_says(
        &policy(Strategy::PodLifeTime, "maxPodLifetimeSeconds: 1", ""),
        "did you mean \"maxPodLifeTimeSeconds\"?",
    );
    assert_says(
        &policy(Strategy::HighNodeUtilization, "thresholds: {cpu: 120}", ""),
        "args.thresholds.cpu: Invalid value: 120",
    );
    assert_says(
        &taints("ignorePvcPods: true, podProtections: {extraEnabled: [PodsWithPVC]}"),
        "cannot use Deprecated fields",
    );
    assert_says(
        &taints("").replace("deschedule: {", "balance: {"),
        "belongs under deschedule, so the descheduler skips this whole profile",
    );
    assert_says(
        &taints("").replace("NodeTaints", "NodeTaint"),
        "did you mean \"RemovePodsViolatingNodeTaints\"?",
    );
    assert_says(
        &operator("profiles: [CompactAndScale, LongLifecycle]"),
        "error: spec.profiles: Invalid value",
    );
}

#[test]
fn every_strategy_can_be_switched_on_and_off() {
    let mut world = load(&[], Setup::default()).unwrap().world;
    for on in [true, false, true] {
        for strategy in Strategy::all() {
            let policy = world.descheduler().policy_with(strategy, on);
            world.create(Kind::DeschedulerPolicy, policy).unwrap();
            assert_eq!(world.descheduler().is_enabled(strategy), on);
        }
        assert_eq!(world.deschedule().unwrap().runs.len(), if on { 10 } else { 0 });
    }
    assert_eq!(world.logs().notices().next(), None);
}

#[test]
fn a_new_policy_restarts_the_interval_and_the_stale_node_list() {
    let release = Release::default().with(Feature::DeschedulerStaleNodes, true);
    let pod = owned(&["a"]).replace("nodeName: old", "nodeName: new");
    let mut world =
        load(&[&pod, &taints("")], Setup { release, ..Setup::default() }).unwrap().world;

    let mut tainted = world.cluster().find(Kind::Node, "", "new").unwrap().json.clone();
    tainted.set("spec", &world.cluster().find(Kind::Node, "", "old").unwrap().json["spec"]);
    world.replace(Kind::Node, tainted).unwrap();
    world.advance(70_000, u64::MAX);

    let policy = world.descheduler().policy_with(Strategy::Duplicates, true);
    world.create(Kind::DeschedulerPolicy, policy).unwrap();
    world.advance(140_000, u64::MAX);
    let expected = [(60_000, "a old node list"), (70_000, "a evicted"), (130_000, "")];
    assert_eq!(rounds(&world), expected.map(|(at, verdicts)| (at, verdicts.into())));
}
