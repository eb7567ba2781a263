//! Stories that are easy to leak or to break in sharing. Each file begins with what is expected.

use podyard_scenario::{Minimizer, ShareOptions, Shared, Target, export, findings, share};

use crate::*;

fn input(name: &str) -> Scenario {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/inputs/sharing");
    Scenario::parse(&std::fs::read_to_string(format!("{folder}/{name}.yaml")).unwrap()).unwrap()
}

/// Shares it, and holds the run of the shared text against the original's.
fn shared(scenario: &Scenario, anonymise: bool) -> Shared {
    let shared = share(scenario, &ShareOptions { anonymise, variant: None }).unwrap();
    let outcome = |player: Player| {
        let codes: Vec<i32> = player.played().iter().map(|step| step.output.exit_code).collect();
        let counts = player.summary().split(". ").next().map(String::from);
        (codes, counts, findings(player.world()).len())
    };
    assert_eq!(outcome(play(&shared.text)), outcome(finish(scenario, None)), "{}", shared.text);
    assert_eq!(shared.warning, None);
    shared
}

fn minimised(scenario: &Scenario) -> Scenario {
    let mut minimizer = Minimizer::new(scenario, None, Target::FIRST).unwrap();
    while !minimizer.work(u64::MAX) {}
    minimizer.result().unwrap()
}

#[test]
fn private_values_leave_and_the_story_stays() {
    let names = [
        "comment-eats-step",
        "comment-leaks",
        "fields-leak",
        "heredoc-then-command",
        "heredoc-word",
        "packed-and-plain-leaks",
        "redirect-redacted",
        "selector-looks-like-container",
    ];
    for name in names {
        let scenario = input(name);
        for anonymise in [false, true] {
            let shared = shared(&scenario, anonymise);
            let all = [shared.markdown(None), report_text(&finish(&scenario, None)), shared.text];
            assert_lacks(&all.concat(), &["hunter2", "s3cret", "MARK", "FAKE", "H4sI", "old one"]);
        }
    }
    let from_link = |name| play(&shared(&input(name), false).text).summary();
    assert_has(&from_link("heredoc-then-command"), &["4 pods ready"]);
    assert_has(&from_link("heredoc-word"), &["1 node"]);
    assert_has(&from_link("comment-eats-step"), &["1 pod ready"]);
    assert_has(&play(&minimised(&input("redirect-redacted")).to_text()).summary(), &["1 pending"]);
}

#[test]
fn anonymising_leaves_no_real_name_and_no_failed_step() {
    for name in ["grep-and", "prompt", "redirect", "setenv-same", "sts-named-logs"] {
        let shared = shared(&input(&format!("anonymise-{name}")), true);
        assert_lacks(&shared.text, &["web", "node-", "logs", "ssd", "Prod", "master", "img"]);
        assert!(shared.player.played().iter().all(|step| step.output.exit_code == 0), "{name}");
    }
    let history = shared(&input("anonymise-setenv-same"), true).player.played()[1].clone();
    assert_lacks(&history.output.stdout, &["2 "]);
}

#[test]
fn anonymising_reaches_names_in_every_form_of_flag() {
    let steps = "steps: [kubectl create ns shop, kubectl create deploy cart -nshop --image=acme/till:1, \
        kubectl set image -n=shop deploy/cart till=acme/till:2, kubectl events -nshop --for deploy/cart, \
        kubectl get pods -nshop -lapp=cart --context=acme --field-selector spec.nodeName=vault, \
        'kubectl get deploy -nshop | grep -i car', kubectl annotate ns shop acme.com/owner=me, \
        kubectl create secret docker-registry a --docker-server=acme.io, oc login https://acme.io], \
        variants: [{name: acme}]";
    let env = "env: [{name: A, valueFrom: {secretKeyRef: {name: acme, key: vault}}}]";
    let pod = pod("a", "1", "").replace("image: 'app:1'", &format!("image: a, {env}"));
    let scenario = Scenario::parse(&(story(steps) + &nodes(1) + &pod)).unwrap();
    assert_lacks(&shared(&scenario, true).text, &["shop", "car", "acme", "till", "vault"]);
}

#[test]
fn a_name_of_many_short_words_keeps_within_its_limit() {
    let name = "gke-my-app-eu-w1-a-np-e2-hi-mem-v2-1a2b3c4d-x9z8";
    let selector = format!("nodeSelector: {{kubernetes.io/hostname: {name}}}");
    let text =
        node(name, &format!("kubernetes.io/hostname: {name}"), "") + &pod("a", "1", &selector);
    let shared = shared(&Scenario::parse(&text).unwrap(), true);
    assert_lacks(&shared.text, &["gke", "-my-", "-eu-", "1a2b3c4d"]);
    assert_has(&shared.player.summary(), &["1 pod ready"]);
}

#[test]
fn sharing_says_when_a_private_value_decided_the_outcome() {
    let steps = "steps: [kubectl set env deploy/web A=hunter2, \
        'kubectl describe deploy web | grep unter && kubectl scale deploy web --replicas=9']";
    let text = story(steps) + &nodes(1) + &workload("Deployment", "web", 1, "1", "");
    let scenario = Scenario::parse(&text).unwrap();
    let warning = share(&scenario, &ShareOptions::default()).unwrap().warning.unwrap();
    assert_has(
        &warning,
        &["step 2 ends with exit code 1, not 0", "running pods: 1, not 4", "findings: 0, not 5"],
    );
    assert_eq!(report(&finish(&scenario, None))["notices"][0]["message"], warning);
}

#[test]
fn a_query_for_public_things_prints_the_same_in_the_report() {
    let cluster = nodes(1) + &workload("Deployment", "web", 1, "1", "");
    let pod = play(&cluster).world().cluster().pods().next().unwrap().key.name.clone();
    let lines = [
        format!("kubectl get po -o jsonpath='{{.items[?(@.metadata.name==\"{pod}\")].spec.nodeName}}'"),
        "kubectl get po -o custom-columns=POD:.metadata.name,NODE:.spec.nodeName,APP:.metadata.labels.app".into(),
        "kubectl get ev --sort-by=.lastTimestamp -o jsonpath='{range .items[*]}{.involvedObject.name}{\"\\n\"}{end}'".into(),
        "kubectl wait deploy/web --for=condition=available".into(),
    ];
    let player = play(&(story(&format!("steps: {lines:?}")) + &cluster));
    let report = report(&player);
    for (index, played) in player.played().iter().enumerate() {
        assert_has(&played.output.stdout, &[if index == 0 { "node-1" } else { "web" }]);
        assert_eq!(report["steps"][index]["stdout"], played.output.stdout);
    }
}

#[test]
fn apply_still_drops_what_was_applied_last() {
    let mut live = workload("Deployment", "web", 1, "1", "nodeSelector: {a: b}");
    let last = r#"{"kind":"Deployment","spec":{"template":{"spec":{"nodeSelector":{"a":"b"}}}}}"#;
    let annotations =
        format!("annotations: {{kubectl.kubernetes.io/last-applied-configuration: '{last}'}}");
    live = live.replacen("name: web", &format!("name: web, {annotations}"), 1);
    let wanted = workload("Deployment", "web", 1, "1", "");
    let steps = format!("steps: [{{run: kubectl apply -f -, stdin: {wanted:?}}}]");
    let scenario = Scenario::parse(&(story(&steps) + &nodes(1) + &live)).unwrap();
    assert_has(&shared(&scenario, false).player.summary(), &["1 pod ready."]);
}

#[test]
fn minimising_brings_in_no_new_trouble() {
    for example in podyard_scenario::EXAMPLES {
        let scenario = example.load().unwrap();
        let troubles = |player: &Player| -> Vec<String> {
            let standing = findings(player.world());
            let named = standing.iter().map(|it| format!("{} {}", it.kind.name(), it.owner()));
            named.chain(player.notices().into_iter().map(|notice| notice.message)).collect()
        };
        let before = troubles(&finish(&scenario, None));
        if before.is_empty() || example.name == "host-port-retry-storm" {
            continue;
        }
        let small = minimised(&scenario).to_text();
        for trouble in troubles(&play(&small)) {
            assert!(before.contains(&trouble), "{}: {trouble}", example.name);
        }
        match example.name {
            "descheduler-node-affinity" => assert_has(&small, &["mode: Automatic"]),
            "quota-stalls-rollout" => assert_has(&small, &["kind: Node"]),
            _ => {}
        }
    }
}

#[test]
fn an_export_leaves_ended_pods_ended() {
    let mut scenario = input("export-revives-pods");
    let job = "{kind: Job, metadata: {name: migrate}, status: {conditions: [{type: Complete, status: 'True'}]}, \
        spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}";
    scenario.merge_objects(Scenario::parse(job).unwrap().objects.to_vec());
    let exported = export::export(&scenario, None).unwrap();
    let manifests = exported.files.iter().filter(|(name, _)| name.ends_with(".yaml"));
    let manifests: Vec<&str> = manifests.map(|(_, text)| text.as_str()).collect();
    assert_has(&play(&manifests.join("---\n")).summary(), &["1 node; 1 pod ready."]);
    assert_has(&exported.remarks[0], &["Pod default/done", "default/evicted", "default/migrate"]);
    let under_way = job.replace("conditions: [{type: Complete, status: 'True'}]", "succeeded: 3");
    let scenario =
        Scenario::parse(&under_way.replace("spec: {template", "spec: {completions: 5, template"));
    assert_has(&export::export(&scenario.unwrap(), None).unwrap().files[0].1, &["completions: 2"]);
}

#[test]
fn a_real_schedulers_message_stays_without_its_addresses() {
    let shared_with = |message: &str| {
        let condition =
            format!("{{type: PodScheduled, reason: Unschedulable, message: {message:?}}}");
        let status = format!("status: {{phase: Pending, conditions: [{condition}]}}, spec:");
        let text = nodes(1) + &pod("a", "9", "").replacen("spec:", &status, 1);
        shared(&Scenario::parse(&text).unwrap(), false).markdown(None)
    };
    let plain =
        "0/1 nodes are available: 1 node(s) had untolerated taint {a.io/b: c}, 1 didn't fit.";
    assert_has(&shared_with(plain), &[plain]);
    assert_has(&shared_with("pod has unbound immediate PersistentVolumeClaims"), &["unbound"]);
    let extender =
        shared_with("0/1 nodes are available: Post \"https://u:pw@ext\": dial 10.7.9.9.");
    assert_has(&extender, &["Post redacted-1 dial redacted-2"]);
}

#[test]
fn anonymising_keeps_prefixes_and_the_order_of_long_numbers() {
    let term = "{matchExpressions: [{key: build, operator: Gt, values: ['9230101120000']}]}";
    let affinity = format!(
        "affinity: {{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: {{nodeSelectorTerms: [{term}]}}}}}}"
    );
    let owned = "name: acmeweb, finalizers: [acme.io/a], ownerReferences: [{apiVersion: acme.io/v1, kind: Acme, name: b}]";
    let text = story("steps: [kubectl describe pod acmew]")
        + &node("a", "build: '20240101120000'", "")
        + &pod("acmeweb", "1", &affinity).replacen("name: acmeweb", owned, 1);
    let shared = shared(&Scenario::parse(&text).unwrap(), true);
    assert_has(&shared.player.summary(), &["1 pod ready"]);
    assert_lacks(&shared.text.to_lowercase(), &["acme", "0101120000"]);
}

#[test]
fn an_export_copies_only_the_files_that_steps_use() {
    let spec = "files: {id_rsa: hunter2, used.txt: a}, steps: [cat used.txt]";
    let exported = export::export(&Scenario::parse(&story(spec)).unwrap(), None).unwrap();
    let names: Vec<&str> = exported.files.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(names, ["files/1-used.txt", "replay.sh"]);
}
