use podyard_scenario::{Player, Scenario, Source};

use crate::*;

const CLEAN: &str = "\
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels:
    disk: ssd
---
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  nodeSelector:
    disk: ssd
  containers:
  - name: main
    image: web:1
";

fn notices(text: &str) -> String {
    play(text).notices().iter().map(|notice| format!("{notice}\n")).collect()
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn pasted_text_gives_what_the_clean_text_gives() {
    let (first, second) = CLEAN.split_once("---\n").unwrap();
    let pastes = [
        format!("\u{feff}{CLEAN}"),
        format!("\u{feff}{first}---\n\u{feff}{second}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(' ', "\u{a0}"),
        each_line(CLEAN, |line| format!("    {line}")),
        each_line(CLEAN, |line| format!("\t{line}")),
        each_line(CLEAN, |line| format!("> {line}")),
        each_line(CLEAN, |line| format!("{line}  ")),
        format!("```yaml\n{CLEAN}```\n"),
        format!("{CLEAN}```\n"),
        format!("My pod: is it *stuck*?\n\n```\n{first}```\nAnd:\n~~~yml\n{second}~~~\nThanks!\n"),
        format!(
            "1. Apply this:\n\n   ```yaml\n{}   ```\n2. Wait.\n",
            each_line(CLEAN, |line| format!("   {line}"))
        ),
        format!(
            "$ kubectl get node node-1 -o yaml\n{first}$ kubectl get pod web -o yaml\n{second}$ \n"
        ),
        format!("me@laptop:~/work$ cat all.yaml\n{CLEAN}"),
        format!("[root@master ~]# oc get all -o yaml\n{CLEAN}"),
        format!("PS C:\\Users\\me> kubectl get all -o yaml\n{CLEAN}"),
        format!("cat <<'EOF' | kubectl apply -f -\n{CLEAN}EOF\n"),
        format!(
            "```sh\n$ kubectl apply -f - <<EOF\n{CLEAN}EOF\nnode/node-1 created\npod/web created\n```\n"
        ),
        format!(
            "$ kubectl apply -f - <<EOF\n{}> EOF\nnode/node-1 created\npod/web created\n",
            each_line(CLEAN, |line| format!("> {line}"))
        ),
    ];
    let expected = report(&play(CLEAN));
    for paste in pastes {
        let scenario =
            Scenario::parse(&paste).unwrap_or_else(|problem| panic!("{problem}:\n{paste}"));
        assert_eq!(report(&finish(&scenario, None)), expected, "{paste}");
    }
}

#[test]
fn utf16_loads_and_other_encodings_are_named() {
    let little: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [&little, &big] {
        assert_eq!(Source::decode("a.yaml", bytes.clone()).unwrap().text, CLEAN);
    }
    let latin = Source::decode("a.yaml", b"kind: Node\n# caf\xe9\n").unwrap_err();
    assert_has(&latin.to_string(), &["a.yaml, line 2", "UTF-8"]);
    assert!(Source::decode("a.yaml", &little[2..]).is_err());
}

#[test]
fn a_fence_inside_a_description_is_only_text() {
    let text = format!(
        "{CLEAN}---\napiVersion: podyard/v1\nkind: Scenario\nspec:\n  description: |\n    ```yaml\n    kind: Oops\n    ```\n"
    );
    let scenario = Scenario::parse(&text).unwrap();
    assert_eq!(
        (scenario.objects.len(), scenario.description.as_str()),
        (2, "```yaml\nkind: Oops\n```\n")
    );
}

#[test]
fn a_pasted_command_is_not_dropped_silently() {
    assert_has(
        &notices(&format!("{CLEAN}$ kubectl cordon node-1\nnode/node-1 cordoned\n")),
        &["`kubectl cordon` on line 18 is not run"],
    );
}

#[test]
fn steps_may_keep_their_prompts_and_heredocs() {
    let heredoc = "$ cat <<EOF | kubectl apply -f -\\n> {apiVersion: v1, kind: Node, metadata: {name: extra}}\\n> EOF";
    let player = play(&story(&format!("steps: [\"{heredoc}\", '$ kubectl get nodes -o name']")));
    assert_eq!(player.played()[1].output.stdout, "node/extra\n");
}

#[test]
fn lists_templates_and_exports_yield_their_objects() {
    let texts = [
        r#"{"kind": "NodeList", "apiVersion": "v1", "items": [{"metadata": {"name": "a"}}, {"metadata": {"name": "b"}}]}"#,
        r#"[{"kind": "Node", "metadata": {"name": "a"}}, {"kind": "List", "items": [{"kind": "Node", "metadata": {"name": "b"}}]}]"#,
        r#"{"kind": "Node", "metadata": {"name": "a"}} {"kind": "Node", "metadata": {"name": "b"}}"#,
        r#"{"pods": null, "nodes": [{"metadata": {"name": "a"}}, {"metadata": {"name": "b"}}], "schedulerConfig": {"parallelism": 16}}"#,
        "{kind: Template, parameters: [{name: 'N', value: a}, {name: B, required: true}],\n objects: [{kind: Node, metadata: {name: '${N}'}}, {kind: Node, metadata: {name: '${B}'}}]}",
    ];
    for text in texts {
        let player = play(text);
        let names: Vec<_> =
            player.world().cluster().nodes().map(|node| node.spec.name.clone()).collect();
        assert_eq!(names, ["a", "b"], "{text}");
    }
}

#[test]
fn a_templates_typed_parameter_is_a_number() {
    let set = workload("ReplicaSet", "web", 77, "100m", "")
        .replace("77", "'${{COUNT}}'")
        .replace("---\n", "");
    let player = play(&format!(
        "{}---\n{{kind: Template, parameters: [{{name: COUNT, value: '3'}}], objects: [{set}]}}",
        nodes(1)
    ));
    assert_eq!(player.world().cluster().census().running, 3);
}

#[test]
fn errors_name_the_line_the_field_and_the_value() {
    let cases: [(&str, &str, &[&str]); 7] = [
        (
            "    image: web:1\n",
            "    image: web:1\n\tnodeName: a\n",
            &["line 18", "tab", "nodeName"],
        ),
        (
            "    image: web:1\n",
            "    image: web:1\n    resources: {requests: {cpu: 1core}}\n",
            &["line 18", "spec.containers[0].resources.requests.cpu", "1core"],
        ),
        (
            "    disk: ssd\n---",
            "    disk: fast ssd\n---",
            &["line 6", "metadata.labels.disk", "fast ssd"],
        ),
        (
            "spec:\n",
            "spec:\n  tolerations: [{key: a, effect: Never}]\n",
            &["line 13", "tolerations[0].effect", "Never"],
        ),
        ("  name: web\n", "\tname: web\n", &["line 11"]),
        ("kind: Pod\n", "Kind: Pod\n", &["line 8", "\"Kind\" meant to be \"kind\""]),
        ("  name: web\n", "  name: {{ .Release.Name }}\n", &["line 11", "template"]),
    ];
    for (right, wrong, parts) in cases {
        assert_has(&refusal(&CLEAN.replace(right, wrong)), parts);
    }
    let fenced = format!("Look:\n\n```yaml\n{}```", CLEAN.replace("name: web\n", "name: Web\n"));
    assert_has(&refusal(&fenced), &["line 14", "\"Web\""]);
}

#[test]
fn an_error_names_its_file_among_several() {
    let sources = vec![
        Source::new("good.yaml", CLEAN),
        Source::new(
            "bad.yaml",
            &workload("Deployment", "web", 1, "1", "").replacen("app: web", "app: other", 1),
        ),
    ];
    let problem = Player::new(&Scenario::load(sources).unwrap(), None).err().unwrap();
    assert_has(&problem.to_string(), &["bad.yaml, line 2", "`selector` does not match"]);
}

#[test]
fn mistakes_in_the_story_are_errors() {
    let cases = [
        ("quirks: [descheduler-stale-node]", "did you mean \"descheduler-stale-nodes\""),
        ("wait: -1", "spec.wait: Invalid value: -1"),
        ("steps: [{run: deschedule, wait: 604801}]", "7 simulated days"),
        ("steps: [{wait: 3}]", "spec.steps[0].run: Required"),
        ("variants: [{name: a}, {name: a}]", "variants[1].name: Duplicate"),
        ("variants: [{name: a, objects: [{kind: Node, metadata: {name: A}}]}]", "\"A\""),
        ("expect: [{finding: storm}]", "unknown finding \"storm\""),
        ("expect: [{pods: {}, count: many}]", "expect[0].count"),
        ("expect: [{pods: {}, exitCode: 0}]", "does not go with"),
        ("expect: [{pods: {phaze: Running}}]", "did you mean \"phase\""),
    ];
    for (spec, part) in cases {
        assert_has(&refusal(&story(spec)), &["line 2", part]);
    }
    assert_has(&refusal(&story("").replace("podyard/v1", "podyard/v2")), &["\"podyard/v2\""]);
    assert_has(&refusal(&story("").repeat(2)), &["line 4", "at most one"]);
    assert_has(&refusal("# nothing\n"), &["no Kubernetes object"]);
    let unknown = Player::new(&example("host-port-retry-storm"), Some("expectd")).err().unwrap();
    assert_has(&unknown.message, &["\"expectd\"", "did you mean \"expected\""]);
}

#[test]
fn what_is_ignored_is_named_and_the_rest_runs() {
    let others = "---\n{kind: Secret, metadata: {name: a}}\n---\n{kind: Role, metadata: {name: a}}\n---\n{kind: Deploymnet}\n\
                  ---\n{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler}\n---\n{apiVersion: serving.knative.dev/v1, kind: Service}\n\
                  ---\n{kind: Policy, priorities: [{name: VendorPriority, weight: 1}]}\n";
    let text = CLEAN.replace("nodeSelector", "nodeSelecter")
        + others
        + &pod("vip", "1", "priorityClassName: gold")
        + &story("stpes: []");
    assert_has(
        &notices(&text),
        &[
            "line 13: Pod default/web: spec.nodeSelecter: unknown field \"nodeSelecter\" is ignored; did you mean \"nodeSelector\"?",
            "cannot affect placement: Role (1), Secret (1).",
            "did you mean \"Deployment\"?",
            "VerticalPodAutoscaler is not modelled",
            "serving.knative.dev/v1",
            "VendorPriority",
            "gold",
            "did you mean \"steps\"?",
        ],
    );
    assert_eq!(play(&text).world().cluster().census().running, 1);
}

#[test]
fn a_typo_that_many_objects_share_is_said_once() {
    let text: String =
        (0..50).map(|number| pod(&format!("p{number}"), "1", "nodeSelecter: {}")).collect();
    assert_eq!(notices(&text).lines().count(), 1);
    assert_has(&notices(&text), &["Pod default/p0 and 49 other objects"]);
}

#[test]
fn limits_are_refused_by_name() {
    assert_has(
        &refusal(&workload("Deployment", "web", 2_000_000_000, "1", "")),
        &["line 2", "300000"],
    );
    assert_has(
        &refusal(
            &(workload("Deployment", "a", 200_000, "1", "")
                + &workload("Deployment", "b", 200_000, "1", "")),
        ),
        &["300000"],
    );
    assert_has(&refusal(&nodes(10_001)), &["10000 nodes"]);
    assert_has(
        &refusal(&story(&format!("steps: [{}]", "deschedule,".repeat(10_001)))),
        &["10000 steps"],
    );
    assert_has(&refusal(&format!("{}{}", "[".repeat(65), "]".repeat(65))), &["nesting", "64"]);
    assert_has(&refusal(&format!("[{}]", "[],".repeat(10_000_001))), &["20 million"]);
    let tolerations = format!("tolerations: [{}]", "{operator: Exists},".repeat(1001));
    assert_has(&refusal(&pod("web", "1", &tolerations)), &["spec.tolerations: Too many: 1001"]);
    // These do not parse, so they must have been counted first.
    assert_has(&refusal(&"- apiVersion: v1\n  kind: Node\n]\n".repeat(10_001)), &["10001 nodes"]);
    assert_has(&refusal(&"kind: Pod\n]\n".repeat(300_001)), &["300001 live pods"]);
    let bomb: String = (1..12)
        .map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9)))
        .collect();
    assert_has(&refusal(&format!("a0: &a0 boom\n{bomb}")), &["aliases"]);
    let template = format!(
        "{{kind: Template, parameters: [{{name: A, value: {}}}], objects: ['{}']}}",
        "x".repeat(100_000),
        "${A}".repeat(1000)
    );
    assert_has(&refusal(&template), &["parameters", "limit"]);
}

#[test]
fn workloads_alone_run_on_the_starter_nodes() {
    let mut scenario = Scenario::parse(&workload(
        "Deployment",
        "web",
        3,
        "3",
        "nodeSelector: {kubernetes.io/os: linux}",
    ))
    .unwrap();
    assert!(scenario.lacks_nodes());
    scenario.add_starter_nodes();
    assert_eq!(finish(&scenario, None).world().cluster().census().running, 3);
}

#[test]
fn included_objects_replace_their_namesakes() {
    let mut scenario = Scenario::parse(&(story("title: Mine") + &nodes(2))).unwrap();
    scenario
        .include(vec![Source::new(
            "",
            &(node("node-2", "disk: ssd", "") + &node("node-3", "", "")),
        )])
        .unwrap();
    assert_eq!((scenario.title.as_str(), scenario.objects.len()), ("Mine", 3));
    assert_eq!(scenario.objects[1].json.at("metadata.labels.disk").text(), "ssd");
}

#[test]
fn what_is_written_back_reads_as_the_same() {
    for example in podyard_scenario::EXAMPLES.iter().chain(podyard_scenario::LESSONS) {
        let scenario = example.load().unwrap();
        let again = Scenario::parse(&scenario.to_text()).unwrap();
        assert_eq!(
            (&again.steps, &again.expect, &again.goal, &again.solution),
            (&scenario.steps, &scenario.expect, &scenario.goal, &scenario.solution)
        );
        assert_eq!(
            (&again.description, &again.hints, &again.view),
            (&scenario.description, &scenario.hints, &scenario.view)
        );
        for variant in
            scenario.variants.iter().map(|variant| Some(variant.name.as_str())).chain([None])
        {
            assert_eq!(
                report_text(&finish(&again, variant)),
                report_text(&finish(&scenario, variant)),
                "{}",
                example.name
            );
        }
    }
}

#[test]
fn the_mark_of_a_guess_is_no_unknown_annotation() {
    let marked =
        CLEAN.replace("  name: web\n", "  name: web\n  annotations: {podyard/guessed: image}\n");
    assert_ne!(marked, CLEAN);
    assert_eq!(notices(&marked), notices(CLEAN));
}

#[test]
fn a_pasted_heredoc_ends_where_the_shell_would_end_it() {
    for (opening, mark) in [("<<END-OF-FILE", "END-OF-FILE"), ("<<EOF; echo done", "EOF")] {
        let node = "kind: Node\nmetadata: {name: a}";
        let text = format!("$ kubectl apply -f - {opening}\n{node}\n{mark}\nnode/a created\n");
        assert_eq!(Scenario::parse(&text).unwrap().objects.len(), 1, "{opening}");
    }
}
