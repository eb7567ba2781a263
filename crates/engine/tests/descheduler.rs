//! What the recorded evictions do not reach: the other strategies, policy forms, verdicts and quirks.

use podyard_engine::descheduler::{Outcome, Protection, Round, Strategy, UsageClass};
use podyard_engine::{LoadError, Quirk, Setup, World};
use podyard_model::{Key, Kind, yaml};

const NODES: &str = "
{kind: Node, apiVersion: v1, metadata: {name: old}, spec: {taints: [{key: old, effect: NoSchedule}]}}
---
{kind: Node, apiVersion: v1, metadata: {name: new}}
";
const OWNED: &str = "ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: u, controller: true}]";

/// A running pod of the node `old`, with more fields for its metadata, spec and status.
fn pod(name: &str, metadata: &str, spec: &str, status: &str) -> String {
    let (namespace, name) = name.split_once('/').unwrap_or(("default", name));
    let join = |fields: &[&str]| {
        fields.iter().filter(|field| !field.is_empty()).copied().collect::<Vec<_>>().join(", ")
    };
    let metadata =
        join(&[&format!("name: {name}, namespace: {namespace}, labels: {{app: web}}"), metadata]);
    let spec = join(&[
        "nodeName: old, containers: [{name: c, image: i, resources: {requests: {cpu: 1}}}]",
        spec,
    ]);
    let status = join(&["phase: Running", status]);
    format!(
        "---\n{{kind: Pod, apiVersion: v1, metadata: {{{metadata}}}, spec: {{{spec}}}, status: {{{status}}}}}\n"
    )
}

fn owned(names: &[&str]) -> String {
    names.iter().map(|name| pod(name, OWNED, "", "")).collect()
}

fn policy(strategy: Strategy, args: &str, evictor: &str) -> String {
    let (name, point) = (strategy.name(), strategy.extension_point());
    format!(
        "---\nkind: DeschedulerPolicy\napiVersion: descheduler/v1alpha2\nprofiles:\n- name: p\n  \
         pluginConfig: [{{name: DefaultEvictor, args: {{{evictor}}}}}, {{name: {name}, args: {{{args}}}}}]\n  \
         plugins: {{{point}: {{enabled: [{name}]}}}}\n"
    )
}

fn taints(evictor: &str) -> String {
    policy(Strategy::NodeTaints, "", evictor)
}

fn operator(spec: &str) -> String {
    format!(
        "---\n{{kind: KubeDescheduler, apiVersion: operator.openshift.io/v1, metadata: {{name: cluster}}, spec: {{deschedulingIntervalSeconds: 30, {spec}}}}}\n"
    )
}

fn load(parts: &[&str], setup: Setup) -> Result<(World, Vec<String>), String> {
    let documents = yaml::documents(&format!("{NODES}{}", parts.concat())).unwrap();
    let objects: Vec<_> =
        documents.into_iter().map(|json| (Kind::of(&json).unwrap(), json)).collect();
    match World::load(&setup, &objects) {
        Ok((world, notices)) => {
            Ok((world, notices.iter().map(|notice| notice.remark.to_string()).collect()))
        }
        Err(LoadError::Invalid(error)) => Err(error.remark.to_string()),
        Err(LoadError::Limit(message)) => Err(message),
    }
}

fn world(parts: &[&str]) -> World {
    load(parts, Setup::default()).unwrap().0
}

fn round_at(second: i64, parts: &[&str]) -> Round {
    let (mut world, _) =
        load(parts, Setup { descheduler_interval: Some(0), ..Setup::default() }).unwrap();
    world.advance(second * 1000, u64::MAX);
    world.deschedule().unwrap().clone()
}

fn summary(round: &Round) -> String {
    let verdicts = round
        .verdicts()
        .map(|(_, verdict)| format!("{} {}", verdict.pod.name, verdict.outcome.label()));
    verdicts.collect::<Vec<_>>().join(", ")
}

fn outcomes(parts: &[&str]) -> String {
    summary(&round_at(0, parts))
}

#[test]
fn each_protection_holds_and_can_be_lifted() {
    use Protection::*;
    let daemon = OWNED.replace("ReplicaSet", "DaemonSet");
    let annotated = |annotation: &str| format!("{OWNED}, annotations: {{{annotation}}}");
    let (shy, mirror) = (
        annotated("descheduler.alpha.kubernetes.io/prefer-no-eviction: ''"),
        annotated("kubernetes.io/config.mirror: x"),
    );
    let claim = "volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]";
    // The pod's metadata and spec, args that protect it, args that do not, and the protection.
    let cases = [
        (
            OWNED,
            "volumes: [{name: v, emptyDir: {}}]",
            "",
            Some("podProtections: {defaultDisabled: [PodsWithLocalStorage]}"),
            LocalStorage,
        ),
        (&daemon, "", "", Some("evictDaemonSetPods: true"), DaemonSet),
        (
            OWNED,
            "priorityClassName: system-node-critical",
            "",
            Some("evictSystemCriticalPods: true"),
            Critical,
        ),
        (OWNED, claim, "ignorePvcPods: true", Some(""), Claim),
        (OWNED, "", "podProtections: {extraEnabled: [PodsWithoutPDB]}", Some(""), NoBudget),
        (
            OWNED,
            "resourceClaims: [{name: r, resourceClaimName: r}]",
            "podProtections: {extraEnabled: [PodsWithResourceClaims]}",
            Some(""),
            ResourceClaims,
        ),
        (
            OWNED,
            "",
            "priorityThreshold: {value: 0}",
            Some("priorityThreshold: {name: system-node-critical}"),
            Priority { priority: 0, threshold: 0 },
        ),
        (
            OWNED,
            "",
            "labelSelector: {matchLabels: {app: db}}",
            Some("labelSelector: {matchLabels: {app: web}}"),
            Labels("app=db".into()),
        ),
        (
            OWNED,
            "",
            "minReplicas: 2",
            Some("minReplicas: 1"),
            FewReplicas { replicas: 1, least: 2 },
        ),
        (OWNED, "", "minPodAge: 5m", Some(""), TooYoung(300_000)),
        (&shy, "", "noEvictionPolicy: Mandatory", Some(""), NoEvictionAnnotation),
        (&mirror, "", "", None, Mirror),
        ("", "", "evictFailedBarePods: true", None, NoOwner),
    ];
    for (metadata, spec, guarding, lifting, protection) in cases {
        let pod = pod("a", metadata, spec, "");
        let round = round_at(0, &[&pod, &taints(guarding)]);
        let outcome = &round.runs[0].verdicts[0].outcome;
        assert!(
            matches!(outcome, Outcome::Protected(all) if *all == [protection.clone()]),
            "{protection:?}: {outcome:?}"
        );
        assert_eq!(round.violations_left().len(), 1);
        if let Some(lifting) = lifting {
            assert_eq!(outcomes(&[&pod, &taints(lifting)]), "a evicted", "{protection:?}");
        }
    }
}

#[test]
fn limits_and_budgets_leave_a_verdict() {
    let pods = owned(&["a", "b", "other/c"]);
    let limited = |field: &str| outcomes(&[&pods, &taints(""), &format!("{field}: 1\n")]);
    assert_eq!(limited("maxNoOfPodsToEvictPerNamespace"), "a evicted, b limit reached, c evicted");
    assert_eq!(limited("maxNoOfPodsToEvictPerNode"), "a evicted, b limit reached, c limit reached");
    let budget = "---\n{kind: PodDisruptionBudget, apiVersion: policy/v1, metadata: {name: web}, spec: {minAvailable: 1, selector: {}}}\n";
    assert_eq!(outcomes(&[&pods, budget, &taints("")]), "a evicted, b budget refused, c evicted");
}

#[test]
fn node_fit_names_each_nodes_reason() {
    let round =
        round_at(0, &[&pod("a", OWNED, "nodeSelector: {disk: ssd}", ""), &taints("nodeFit: true")]);
    let explanation = round.runs[0].verdicts[0].explanation();
    assert!(
        explanation.ends_with(
            "new: The pod's nodeSelector asks for disk=ssd, and the node has no disk label."
        ),
        "{explanation}"
    );
}

#[test]
fn life_time_takes_the_oldest_first_and_minds_states() {
    let born = |minute: u8| format!("{OWNED}, creationTimestamp: '2025-01-01T00:0{minute}:00Z'");
    let stuck = "containerStatuses: [{name: c, state: {waiting: {reason: ImagePullBackOff}}}]";
    let pods =
        [pod("a", &born(1), "", stuck), pod("b", &born(0), "", ""), pod("c", &born(2), "", stuck)]
            .concat();
    let after = |second, args| {
        summary(&round_at(second, &[&pods, &policy(Strategy::PodLifeTime, args, "")]))
    };
    assert_eq!(after(0, "maxPodLifeTimeSeconds: 60"), "b evicted");
    assert_eq!(after(1, "maxPodLifeTimeSeconds: 60"), "b evicted, a evicted");
    assert_eq!(after(1, "maxPodLifeTimeSeconds: 60, states: [ImagePullBackOff]"), "a evicted");
}

#[test]
fn failed_pods_wait_an_hour_and_match_reasons_and_codes() {
    let failed =
        |name, metadata, status| pod(name, metadata, "", status).replace("Running", "Failed");
    let crashed =
        "containerStatuses: [{name: c, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]";
    let pods = [
        failed("a", OWNED, "reason: OutOfcpu"),
        failed("b", OWNED, crashed),
        failed("c", "", ""),
        owned(&["d"]),
    ]
    .concat();
    let after = |second, args, evictor| {
        summary(&round_at(second, &[&pods, &policy(Strategy::FailedPods, args, evictor)]))
    };
    assert_eq!(after(3599, "", ""), "");
    assert_eq!(after(3600, "", ""), "a evicted, b evicted, c protected");
    assert_eq!(
        after(3600, "excludeOwnerKinds: [ReplicaSet]", "evictFailedBarePods: true"),
        "c evicted"
    );
    assert_eq!(after(3600, "reasons: [OutOfcpu]", ""), "a evicted");
    assert_eq!(after(3600, "exitCodes: [137]", ""), "b evicted");
}

#[test]
fn utilization_keeps_its_figures() {
    let low = policy(
        Strategy::LowNodeUtilization,
        "thresholds: {cpu: 20}, targetThresholds: {cpu: 50}",
        "",
    );
    let round = round_at(0, &[&owned(&["a", "b", "c"]), &low]);
    assert_eq!(summary(&round), "a evicted, b not needed, c not needed");
    let nodes: Vec<_> =
        round.runs[0].nodes.iter().map(|node| (node.class, node.figures[0].percent)).collect();
    assert_eq!(nodes, [(UsageClass::Over, 75.0), (UsageClass::Under, 0.0)]);
    assert!(round.violations_left().is_empty());
}

#[test]
fn a_sidecar_counts_as_any_init_container() {
    let sidecar = "initContainers: [{name: s, image: i, restartPolicy: Always, resources: {requests: {cpu: 2}}}]";
    let round = round_at(
        0,
        &[
            &pod("a", OWNED, sidecar, ""),
            &policy(Strategy::HighNodeUtilization, "thresholds: {cpu: 1}", ""),
        ],
    );
    assert_eq!(round.runs[0].nodes[0].figures[0].used, 2000);
}

#[test]
fn an_operator_without_a_mode_is_a_dry_run_that_spares_the_platform() {
    let pods = owned(&["a", "kube-system/b", "openshift-dns/c"]);
    let (mut dry, notices) =
        load(&[&pods, &operator("profiles: [AffinityAndTaints]")], Setup::default()).unwrap();
    assert!(
        notices[0].starts_with("spec.mode: with no mode the descheduler is a dry run"),
        "{notices:?}"
    );
    dry.advance(65_000, u64::MAX);
    let rounds: Vec<_> = dry.logs().rounds.iter().map(|round| (round.at, summary(round))).collect();
    assert_eq!(rounds, [(30_000, "a dry run".into()), (60_000, "a dry run".into())]);
    assert_eq!(dry.logs().evictions.total(), 0);
    let line = "I0101 00:00:30.000000       1 evictions.go:562] \"Evicted pod in dry run mode\" pod=\"default/a\"";
    assert!(dry.descheduler_log().iter().any(|logged| logged.starts_with(line)));
    assert_eq!(
        outcomes(&[&pods, &operator("mode: Automatic, profiles: [AffinityAndTaints]")]),
        "a evicted"
    );
}

#[test]
fn older_forms_do_what_the_new_one_does() {
    let pods = owned(&["a", "b", "c"]);
    let v1alpha1 = "---\nkind: DeschedulerPolicy\napiVersion: descheduler/v1alpha1\nstrategies:\n  RemoveDuplicates: {enabled: false}\n  \
        LowNodeUtilization:\n    enabled: true\n    params: {nodeResourceUtilizationThresholds: {thresholds: {cpu: 20}, targetThresholds: {cpu: 25}}}\n";
    let params = "[{name: cputhreshold, value: '20'}, {name: CPUTargetThreshold, value: '25'}]";
    let old_operator = operator(&format!(
        "mode: Automatic, strategies: [{{name: lownodeutilization, params: {params}}}]"
    ));
    for form in [v1alpha1, &old_operator] {
        assert_eq!(outcomes(&[&pods, form]), "a evicted, b fits nowhere, c fits nowhere");
    }
}

#[test]
fn mistakes_are_named_with_their_field() {
    let said = |policy: &str| {
        load(&[policy], Setup::default())
            .map(|(_, notices)| notices.join("; "))
            .unwrap_or_else(|error| format!("error: {error}"))
    };
    let cases = [
        (
            policy(Strategy::PodLifeTime, "", ""),
            "error: profiles[0].pluginConfig[1].args.maxPodLifeTimeSeconds: Required value",
        ),
        (
            policy(Strategy::PodLifeTime, "maxPodLifetimeSeconds: 1", ""),
            "did you mean \"maxPodLifeTimeSeconds\"?",
        ),
        (
            policy(Strategy::HighNodeUtilization, "thresholds: {cpu: 120}", ""),
            "args.thresholds.cpu: Invalid value: 120",
        ),
        (
            taints("ignorePvcPods: true, podProtections: {extraEnabled: [PodsWithPVC]}"),
            "cannot use Deprecated fields",
        ),
        (
            taints("").replace("deschedule: {", "balance: {"),
            "belongs under deschedule, so the descheduler skips this whole profile",
        ),
        (
            taints("").replace("NodeTaints", "NodeTaint"),
            "did you mean \"RemovePodsViolatingNodeTaints\"?",
        ),
        (
            operator("profiles: [CompactAndScale, LongLifecycle]"),
            "error: spec.profiles: Invalid value",
        ),
    ];
    for (policy, wanted) in cases {
        assert!(said(&policy).contains(wanted), "{}", said(&policy));
    }
}

#[test]
fn every_strategy_can_be_switched_on_and_off() {
    let mut world = world(&[]);
    for on in [true, false, true] {
        for strategy in Strategy::all() {
            world
                .create(Kind::DeschedulerPolicy, world.descheduler().policy_with(strategy, on))
                .unwrap();
            assert_eq!(world.descheduler().is_enabled(strategy), on);
        }
        assert_eq!(world.deschedule().unwrap().runs.len(), if on { 10 } else { 0 });
    }
    assert_eq!(world.logs().notices().collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_new_policy_restarts_the_interval_and_the_stale_node_list() {
    let setup =
        Setup { quirks: [Quirk::DeschedulerStaleNodes].into_iter().collect(), ..Setup::default() };
    let (mut world, _) =
        load(&[&owned(&["a"]).replace("nodeName: old", "nodeName: new"), &taints("")], setup)
            .unwrap();
    let mut node = world.cluster().find(Kind::Node, "", "new").unwrap().json.clone();
    node.set("spec", &world.cluster().find(Kind::Node, "", "old").unwrap().json["spec"]);
    world.replace(Kind::Node, node).unwrap();
    world.advance(70_000, u64::MAX);
    world
        .create(
            Kind::DeschedulerPolicy,
            world.descheduler().policy_with(Strategy::Duplicates, true),
        )
        .unwrap();
    world.advance(140_000, u64::MAX);
    let rounds: Vec<_> =
        world.logs().rounds.iter().map(|round| (round.at, summary(round))).collect();
    assert_eq!(rounds, [(60_000, "a old node list".into()), (130_000, "a evicted".into())]);
}

#[test]
fn any_pod_can_be_asked_about() {
    let pods =
        [pod("a", "", "", ""), pod("b", OWNED, "tolerations: [{operator: Exists}]", "")].concat();
    let answer = |world: &World, name| {
        world
            .why_not_evicted(world.cluster().pod_named(&Key::new("default", name)).unwrap())
            .summary
    };
    assert!(answer(&world(&[&pods]), "a").starts_with("No descheduler runs here"));
    let mut world = world(&[&pods, &taints("")]);
    assert_eq!(answer(&world, "a"), "No round has seen it yet; the next is at second 60.");
    world.deschedule();
    assert!(
        answer(&world, "a")
            .ends_with("It is protected: it has no owner, so nothing would replace it.")
    );
    assert_eq!(answer(&world, "b"), "No enabled strategy objected to it in the last round.");
}

#[test]
fn restarts_are_summed_over_containers() {
    let crashing =
        pod("a", &format!("{OWNED}, annotations: {{podyard/crashes-after: 5s}}"), "", "");
    let two = crashing
        .replace("phase: Running", "")
        .replace("containers: [", "containers: [{name: d, image: i}, ");
    let strategy = policy(Strategy::TooManyRestarts, "podRestartThreshold: 2", "");
    assert_eq!(summary(&round_at(4, &[&two, &strategy])), "");
    let round = round_at(17, &[&two, &strategy]);
    assert!(round.runs[0].verdicts[0].explanation().contains("restarted 2 times"), "{round:?}");
}
