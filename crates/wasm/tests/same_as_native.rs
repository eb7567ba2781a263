//! Runs under Node.js, which starts the native binary that `PODYARD_NATIVE` names: `scripts/test wasm`.
#![cfg(target_arch = "wasm32")]

use podyard_scenario::{EXAMPLES, Scenario};
use podyard_wasm::Simulation;
use podyard_wasm::types::Report;
use wasm_bindgen::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen(inline_js = r#"
    const { spawnSync } = process.getBuiltinModule("node:child_process");
    export function native(args, input) {
        const run = spawnSync(process.env.PODYARD_NATIVE, args, { input, encoding: "utf8", maxBuffer: 2 ** 30 });
        if (!run.stdout) throw run.error ?? new Error(run.stderr);
        return run.stdout;
    }
"#)]
extern "C" {
    fn native(args: Vec<String>, input: &str) -> String;
}

fn assert_same_report(name: &str, text: &str, variant: Option<&str>, seed: u32) {
    let mut args =
        ["run", "-", "-o", "json", "--seed", &seed.to_string()].map(String::from).to_vec();
    args.extend(variant.map(|variant| format!("--variant={variant}")));
    let mut simulation =
        Simulation::new(text, variant.map(Into::into), Some(seed.into()), None).unwrap();
    simulation.finish().unwrap();
    let (ours, theirs) = (simulation.report_text().unwrap(), native(args, text));
    let difference = ours.lines().zip(theirs.lines()).find(|(ours, theirs)| ours != theirs);
    assert!(ours == theirs, "{name}, {variant:?}, seed {seed}: wasm, then native: {difference:#?}");
    let report: Report = serde_json::from_str(&ours).expect("types.rs describes the report");
    assert!(report.finished && !report.objects.is_empty());
}

#[wasm_bindgen_test]
fn every_example_gives_the_same_bytes() {
    assert!(EXAMPLES.len() >= 5);
    for (seed, example) in (0..).zip(EXAMPLES) {
        let variants = Scenario::parse(example.text).unwrap().variants;
        if variants.is_empty() {
            assert_same_report(example.name, example.text, None, seed);
        }
        for variant in &variants {
            assert_same_report(example.name, example.text, Some(&variant.name), seed);
        }
    }
}

/// Enough nodes for the scheduler to sample them, amounts past 32 bits, and spread's logarithm.
#[wasm_bindgen_test]
fn a_large_cluster_gives_the_same_bytes() {
    let mut text = String::from(
        "{apiVersion: podyard/v1, kind: Scenario, metadata: {name: large}, spec: {wait: 30, steps: [
            kubectl create deployment web --image=nginx --replicas=200,
            'kubectl set resources deployment web --requests=cpu=700m,memory=5Gi',
            kubectl drain node-7, kubectl get pods -o wide]}}\n",
    );
    for node in 0..150 {
        let (zone, memory) = (node % 7, 16 + node % 5 * 9);
        text += &format!(
            "---\n{{apiVersion: v1, kind: Node, metadata: {{name: node-{node}, labels: {{topology.kubernetes.io/zone: z{zone}}}}}, \
             status: {{allocatable: {{cpu: '4', memory: {memory}Gi, pods: '110'}}}}}}\n"
        );
    }
    assert_same_report("large", &text, None, u32::MAX);
}

#[wasm_bindgen_test]
fn fixes_are_the_same_and_have_their_types() {
    let text = "{apiVersion: v1, kind: Pod, metadata: {name: web}, \
        spec: {containers: [{name: main, image: app}]}}";
    let mut simulation = Simulation::new(text, None, None, None).unwrap();
    simulation.finish().unwrap();
    let ours = simulation.report_with_fixes_text().unwrap();
    let args = ["run", "-", "-o", "json", "--fixes"].map(String::from).to_vec();
    assert_eq!(ours, native(args, text));
    let report: Report = serde_json::from_str(&ours).expect("types.rs describes the fixes");
    assert_eq!(report.findings[0].fixes.as_ref().unwrap()[0].title, "Add a node");
}
