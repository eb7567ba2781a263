//! A bug report's tables, as the loader takes them.

use podyard_scenario::Scenario;

const TABLE: &str = "$ oc get nodes\nNAME STATUS ROLES AGE VERSION\na Ready worker 1d v1.20.0\n";
const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: {containers: [{name: c, image: i}]}\n";

fn ids(text: &str) -> Vec<String> {
    Scenario::parse(text).unwrap().objects.iter().map(|object| object.id().to_string()).collect()
}

#[test]
fn a_table_loads_beside_manifests() {
    for text in [
        format!("{TABLE}$ oc get pod p -o yaml\n{POD}"),
        format!("Nodes:\n```console\n{TABLE}```\n```yaml\n{POD}```\n"),
    ] {
        assert_eq!(ids(&text), ["Node a", "Pod default/p"], "{text}");
    }
}

#[test]
fn a_description_brings_its_pods() {
    let text = "Name: a\nAnnotations: x: {\"apiVersion\":\"v1\"}\nTaints: <none>\nNon-terminated Pods: (1 in total)\n  \
                shop  web  100m (2%)  0 (0%)  1Gi (9%)  2Gi (18%)  5m\n";
    assert_eq!(ids(text), ["Node a", "Pod shop/web"]);
}

#[test]
fn guesses_and_unrun_commands_are_notices() {
    let notices = Scenario::parse(&format!("{TABLE}$ oadm cordon a\n")).unwrap().notices;
    for wanted in ["no size for a", "`oadm cordon` on line 4"] {
        assert!(notices.iter().any(|notice| notice.message.contains(wanted)), "{wanted}");
    }
}

#[test]
fn a_damaged_row_is_named_by_its_line() {
    assert_eq!(
        Scenario::parse(&format!("Nodes:\n```\n{TABLE}b Ready\n```")).unwrap_err().line,
        Some(6)
    );
}
