use std::io::Write;
use std::process::{Command, Stdio};

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

fn podyard(arguments: &[&str], stdin: &str) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_podyard"));
    command.args(arguments).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples"));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that does not read its input may have ended already.
    _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        code: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

const STORM: &str = "host-port-retry-storm.yaml";

#[test]
fn run_prints_a_transcript_findings_and_fixes() {
    let ran = podyard(&["run", STORM, "--fixes"], "");
    assert_eq!(ran.code, 0);
    assert!(ran.stdout.starts_with("$ oc get "));
    assert!(
        ran.stdout.contains("\nFindings:\n  retry-storm: ")
            && ran.stdout.contains("# 1. Add PodFitsPorts")
    );
}

#[test]
fn exit_codes_tell_what_went_wrong() {
    let cases = [
        (&["run", "-"][..], "{kind: Scenario, spec: {expect: [{pods: {}}]}}", 1, ""),
        (
            &["run", "-", "-o", "json"],
            "{kind: Scenario, spec: {expect: [{pods: {}}]}}",
            1,
            "failed: expected at least 1 pod; found 0",
        ),
        (&["run", "-"], "kind: Node\nmetadata: {name: A}", 2, "error: standard input, line 2: "),
        (
            &["run", "-"],
            "{kind: Scenario, spec: {steps: [sleep 600000, sleep 600000]}}",
            2,
            "7 simulated days",
        ),
        (&["run", "nowhere.yaml"], "", 2, "cannot read nowhere.yaml"),
        (&["run", STORM, "--variant", "nope"], "", 2, "unknown variant \"nope\""),
        (&["run", "https://example.org/#v1.AAAA"], "", 2, "damaged"),
        (&["unlink", "https://example.org/"], "", 2, "damaged"),
        (&["minimize", "welcome.yaml"], "", 2, "no finding"),
    ];
    for (arguments, stdin, code, message) in cases {
        let ran = podyard(arguments, stdin);
        assert!(
            ran.code == code && ran.stderr.contains(message),
            "{arguments:?}: {} {}",
            ran.code,
            ran.stderr
        );
    }
}

#[test]
fn a_run_that_uses_up_its_budget_reports_what_it_has() {
    // Printing is the quickest way to spend work.
    let node = format!(
        "{{kind: Node, metadata: {{name: a, annotations: {{a: {}}}}}}}",
        "x".repeat(4 << 20)
    );
    let steps = "'kubectl get node a -o jsonpath={.metadata.annotations.a}',".repeat(100);
    let ran = podyard(
        &["run", "-", "-o", "markdown"],
        &format!("{node}\n---\n{{kind: Scenario, spec: {{steps: [{steps}]}}}}"),
    );
    assert_eq!(ran.code, 3);
    assert!(ran.stderr.contains("work budget") && ran.stdout.contains("**Outcome**"));
}

#[test]
fn a_link_holds_the_scenario_its_variant_and_its_seed() {
    let options = ["--variant", "expected", "--seed", "7"];
    let link = podyard(
        &[&["link", STORM, "--base", "https://example.org/play/"], &options[..]].concat(),
        "",
    )
    .stdout;
    assert!(link.starts_with("https://example.org/play/?variant=expected#v1."));
    let of_file = podyard(&[&["run", STORM, "-o", "json"], &options[..]].concat(), "").stdout;
    assert!(
        serde_json::from_str::<serde_json::Value>(&of_file).unwrap()["finished"].as_bool().unwrap()
    );
    assert_eq!(podyard(&["run", link.trim(), "-o", "json"], "").stdout, of_file);
    assert_eq!(podyard(&["run", "-", "-o", "json"], &link).stdout, of_file);
    let text = podyard(&["unlink", link.trim()], "").stdout;
    assert_eq!(
        podyard(&["run", "-", "-o", "json", "--variant", "expected"], &text).stdout,
        of_file
    );
}

#[test]
fn a_folder_and_standard_input_make_one_scenario() {
    let folder = tempfile::tempdir().unwrap();
    for (file, text) in [
        ("a.yaml", "{kind: Node, metadata: {name: a}}"),
        ("b.json", r#"{"kind": "Node", "metadata": {"name": "b"}}"#),
        ("notes.txt", "["),
    ] {
        std::fs::write(folder.path().join(file), text).unwrap();
    }
    let ran = podyard(
        &["run", folder.path().to_str().unwrap(), "-"],
        "{kind: Node, metadata: {name: c}}",
    );
    assert!(ran.stdout.contains("3 nodes"), "{}", ran.stderr);
}

#[test]
fn a_scenario_cannot_write_to_the_terminal() {
    let ran = podyard(&["run", "-"], r#"{kind: Scenario, spec: {steps: ["kubectl get \e[2J"]}}"#);
    assert!(ran.stdout.contains("[2J") && !ran.stdout.contains('\x1b'));
}

#[test]
fn odds_and_minimize_print_their_results() {
    assert!(
        podyard(&["odds", STORM, "--variant", "expected", "--seeds", "6"], "")
            .stdout
            .contains(" of 6), with --seed 0")
    );
    let small = podyard(&["minimize", STORM, "--finding", "retry-storm"], "");
    assert!(small.stderr.starts_with("kept 3 of 6 objects"), "{}", small.stderr);
    assert!(podyard(&["run", "-"], &small.stdout).stdout.contains("retry-storm"));
}

#[test]
fn a_forgotten_separator_is_reported_with_its_line() {
    let text = "kind: Node\nmetadata: {name: a}\nkind: Node\nmetadata: {name: b}\n";
    let ran = podyard(&["run", "-"], text);
    assert!(ran.stdout.contains("line 3") && ran.stdout.contains("---"), "{}", ran.stdout);
    let link = podyard(&["link", "-"], text).stdout;
    let report = |input: &str| podyard(&["run", "-", "-o", "json"], input).stdout;
    assert!(report(&link).contains("---"));
    assert_eq!(report(&link), report(text));
}

#[test]
fn every_shared_form_warns_when_it_ends_differently() {
    let steps = "[kubectl run a --image=a --env=A=hunter2, 'kubectl describe pod a | grep unter']";
    let text = format!("{{kind: Scenario, spec: {{steps: {steps}}}}}");
    for form in [&["link", "-"][..], &["run", "-", "-o", "json"], &["run", "-", "-o", "markdown"]] {
        let ran = podyard(form, &text);
        assert!(ran.stderr.contains("step 2 ends with exit code 1, not 0"), "{}", ran.stderr);
    }
    for base in ["", "https://ann:hunter2@example.org/", "ann@example.org"] {
        assert_eq!(podyard(&["link", "-", "--base", base], &text).code, 2, "{base}");
    }
}

#[test]
fn fixes_come_in_json_and_markdown_without_private_values() {
    let pod = "{apiVersion: v1, kind: Node, metadata: {name: n1}}\n---\n\
        {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {nodeSelector: {disk: ssd}, \
        containers: [{name: main, image: app, env: [{name: TOKEN, value: hunter2}]}]}}";
    let json = podyard(&["run", "-", "-o", "json", "--fixes"], pod).stdout;
    let report: serde_json::Value = serde_json::from_str(&json).unwrap();
    let fix = &report["findings"][0]["fixes"][0];
    assert_eq!(fix["title"], "Drop disk=ssd from the node selector");
    let apply = fix["commands"][1].as_str().unwrap();
    assert!(apply.starts_with("kubectl apply -f - <<'EOF'\n") && apply.ends_with("\nEOF"));
    let markdown = podyard(&["run", "-", "-o", "markdown", "--fixes"], pod).stdout;
    assert!(markdown.contains("```sh\nkubectl delete pod/web") && markdown.contains(apply));
    assert!(!json.contains("hunter2") && !markdown.contains("hunter2"));
    assert!(!podyard(&["run", "-", "-o", "json"], pod).stdout.contains("\"fixes\""));
    assert_eq!(podyard(&["run", "-", "-o", "svg", "--fixes"], pod).code, 2);
}
