use podyard_picture::svg;
use podyard_scenario::{Scenario, ShareOptions, share};
use serde_json::json;

use crate::*;

#[test]
fn a_decision_has_every_nodes_verdict() {
    let report = report(&play(
        &(nodes(2)
            + &node("closed", "", "unschedulable: true")
            + &pod("web", "1", "")
            + &pod("huge", "9", "")),
    ));
    let (placed, stuck) = (&report["decisions"][0], &report["decisions"][1]);
    assert_eq!(
        placed["nodes"]["closed"],
        json!({"rejectedBy": "NodeUnschedulable", "reasons": ["node(s) were unschedulable"]})
    );
    let scored = &placed["nodes"]["node-1"];
    assert_eq!(
        scored["total"],
        scored["scores"]
            .as_object()
            .unwrap()
            .values()
            .map(|score| score.as_i64().unwrap())
            .sum::<i64>()
    );
    assert_eq!(
        [placed.get("message"), stuck.get("node"), stuck.get("nominatedNode")],
        [Some(&json!(null)); 3]
    );
    assert_eq!(
        (&report["findings"][0]["kind"], &report["findings"][0]["subject"]),
        (&json!("unschedulable"), &json!("default/huge"))
    );
    assert_eq!(report["seconds"], 5.0);
}

#[test]
fn markdown_has_the_steps_the_findings_and_the_versions() {
    let scenario = example("host-port-retry-storm");
    let text = share(&scenario, &ShareOptions::default())
        .unwrap()
        .markdown(Some("https://example.org/#v1.abc"));
    assert_has(
        &text,
        &[
            "(<https://example.org/#v1.abc>)",
            "$ oc get rc router",
            "more lines]",
            "- `retry-storm`: ",
            "Kubernetes 1.34",
            "quirk `kubelet-legacy-reasons`",
        ],
    );
}

#[test]
fn a_strangers_text_stays_text() {
    let markup = "<img src=x> ![a](https://evil.example/a) @someone";
    let scenario = Scenario::parse(
        &(story(&format!(
            "title: \"{markup}\\n# Big\", steps: [\"kubectl create ns '```'\"], \"{markup}\": 1"
        )) + &nodes(1)),
    )
    .unwrap();
    let text =
        share(&scenario, &ShareOptions::default()).unwrap().markdown(Some("javascript:alert(1)"));
    assert_lacks(&text, &["<img", "![", "https://", "@someone", "\n# Big", "javascript"]);
    assert_has(&text, &["\n````console\n", "Notices"]);
    let zoned = play(&(node("a", "zone: east", "") + &nodes(1)));
    assert_has(&svg(zoned.world(), Some("zone")), &["zone=east", "zone: none"]);
}

#[test]
fn the_picture_has_every_node_and_pod() {
    let player = play(DUMP);
    let picture = svg(player.world(), None);
    assert_has(&picture, &[">master-1<", ">Cordoned<", ">Pending<", "<title>ledger-0: "]);
    for pod in player.world().cluster().pods() {
        assert_has(&picture, &[&format!("<title>{}: ", pod.key.name)]);
    }
}
