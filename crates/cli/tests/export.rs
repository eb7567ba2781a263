//! Runs exported scripts against a kubectl that only writes down its arguments.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

const MOCK: &str = r#"#!/bin/sh
case "$*" in
  'get nodes --output=jsonpath'*) printf '%s' "$NODES" ;;
  *'config view'* | --kubeconfig=*) echo test ;;
  *) for word; do printf '<%s>' "${word#*=/*/files/}"; done >> "$CALLS"; echo >> "$CALLS"; cat >> "$CALLS" ;;
esac
"#;

fn export(test: &str, spec: &str) -> (PathBuf, Output) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("export {test}"));
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(folder.join("bin")).unwrap();
    for (name, text) in [("kubectl", MOCK), ("sleep", "#!/bin/sh\n")] {
        fs::write(folder.join("bin").join(name), text).unwrap();
        fs::set_permissions(folder.join("bin").join(name), fs::Permissions::from_mode(0o755))
            .unwrap();
    }
    let objects = "{apiVersion: v1, kind: Node, metadata: {name: a}}\n---\n\
        {apiVersion: extensions/v1beta1, kind: Deployment, metadata: {name: web, namespace: shop, uid: u}, \
         spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}";
    fs::write(
        folder.join("in.yaml"),
        format!("{objects}\n---\napiVersion: podyard/v1\nkind: Scenario\nspec:\n{spec}"),
    )
    .unwrap();
    let output = run_export(&folder);
    assert!(output.status.success(), "{output:?}");
    (folder, output)
}

fn run_export(folder: &Path) -> Output {
    Command::new(env!("CARGO_BIN_EXE_podyard"))
        .current_dir(folder)
        .args(["export", "in.yaml", "--to", "out"])
        .output()
        .unwrap()
}

/// The script's output, and the calls of kubectl between the set-up and the closing table.
fn replay(folder: &Path, nodes: &str) -> (Output, String) {
    let path = format!("{}:/usr/bin:/bin", folder.join("bin").display());
    let mut script = Command::new("sh");
    script.args(["out/replay.sh", "test"]).current_dir(folder);
    let output = script
        .env("PATH", path)
        .env("NODES", nodes)
        .env("CALLS", folder.join("calls"))
        .output()
        .unwrap();
    let calls = fs::read_to_string(folder.join("calls")).unwrap_or_default();
    let lines: Vec<&str> = calls.lines().collect();
    (output, lines.get(2..lines.len().saturating_sub(1)).unwrap_or_default().join("\n"))
}

#[test]
fn objects_are_made_fit_for_a_cluster() {
    let (folder, _) = export("objects", "  title: x");
    let read = |name: &str| fs::read_to_string(folder.join("out").join(name)).unwrap();
    for wanted in ["name: shop", "kwok.x-k8s.io/node: fake", "allocatable:", "type: Ready"] {
        assert!(read("cluster.yaml").contains(wanted), "{wanted}");
    }
    let workloads = read("workloads.yaml");
    assert!(
        workloads.contains("apps/v1")
            && workloads.contains("matchLabels")
            && !workloads.contains("uid")
    );
    assert_eq!(run_export(&folder).status.code(), Some(2), "the folder is in use");
}

#[test]
fn steps_reach_kubectl_as_they_were_written() {
    let spec = r#"
  files: {my pod.yaml: "kind: Pod"}
  steps:
  - oc adm cordon a && oadm manage-node a --schedulable=true
  - kubectl -n shop apply -f 'my pod.yaml' | grep -v x
  - {run: kubectl create -f -, stdin: "note: $(touch marker)\n"}
  - oc project shop
  - |
    kubectl annotate node a 'n=$(touch marker) `touch marker`'\''; touch marker
    touch marker' --context=other
"#;
    let (folder, _) = export("steps", spec);
    let expected = "<cordon><a>\n<uncordon><a>\n<apply><--namespace=shop><1-mypod.yaml>\n<create><--filename=->\n\
        note: $(touch marker)\n<config><set-context><--current><--namespace=shop>\n\
        <annotate><node><a><n=$(touch marker) `touch marker`'; touch marker\ntouch marker>";
    assert_eq!(replay(&folder, "[fake]").1, expected);
    assert!(!folder.join("marker").exists());
}

#[test]
fn a_step_runs_no_other_program_and_touches_no_other_file() {
    let steps = [
        "touch marker",
        "cat in.yaml",
        "kubectl apply -f in.yaml",
        "kubectl create cm c --from-file=in.yaml",
        "kubectl get no -o go-template-file=in.yaml",
        "kubectl cp a b",
        "sort -o marker",
        "deschedule",
        "echo x > ../marker",
    ];
    let (folder, exported) = export("guards", &format!("  steps: {steps:?}"));
    assert_eq!(String::from_utf8_lossy(&exported.stderr).matches("is left to you").count(), 8);
    let (output, calls) = replay(&folder, "");
    assert_eq!((output.status.code(), calls.as_str()), (Some(0), ""));
    assert!(!folder.join("marker").exists() && !folder.join("../marker").exists());
}

#[test]
fn a_cluster_with_a_real_node_is_refused() {
    let (folder, _) = export("real", "  steps: [kubectl delete nodes --all]");
    let (output, _) = replay(&folder, "[fake][]");
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("has a real node")
            && !folder.join("calls").exists()
    );
}

#[test]
fn a_background_step_runs_beside_the_next_and_the_script_waits_for_it() {
    let steps = "  steps:\n  - {run: kubectl drain a, background: true}\n  - kubectl uncordon a\n";
    let (folder, _) = export("background", steps);
    let script = fs::read_to_string(folder.join("out/replay.sh")).unwrap();
    assert!(script.contains("\n) &\n") && script.contains("\nwait\n"), "{script}");
    let (output, calls) = replay(&folder, "");
    assert!(output.status.success(), "{output:?}");
    assert!(calls.contains("<drain>") && calls.contains("<uncordon>"), "{calls}");
}
