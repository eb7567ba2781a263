//! Questions, verdicts and replays, and what the page tells of a whole run.

use podyard_view::*;

use crate::user::*;

const DUMP: &str = include_str!("../../../../tests/reference/dumps/shop.dump.yaml");

fn what_if(answer: Option<Answer>) -> Document {
    let Some(Answer::WhatIf(document)) = answer else { panic!("{answer:?}") };
    document
}

#[test]
fn a_verdict_changes_nothing_and_its_row_opens_the_replay() {
    let mut user = User::with(&(nodes(2) + &deployment("web", 2, "3", "")));
    user.select(Subject::node("n1"));
    let verdict = what_if(user.click("it is drained"));
    says(&text(&verdict), &["Not safe, in 20 of 20 runs", "web stays short", "1 of 2"]);
    assert_eq!(user.steps(), [""; 0]);

    user.click_in(&verdict, "web");
    says(user.steps()[1], &["kubectl drain n1"]);
    assert_eq!(user.focus.selection, Some(web()));
    says(&user.select(web()), &["2 ready before, 1 at the lowest", "is pending"]);
    user.done(Request::Undo);
    assert_eq!(user.steps(), [""; 0]);
}

#[test]
fn several_nodes_are_chosen_and_asked_about() {
    let mut user = User::with(&(nodes(3) + &deployment("web", 3, "1", "")));
    let mut questions = what_if(user.ask(Request::Questions(Vec::new())));
    for node in ["n1", "n3", "n2", "n1"] {
        questions = what_if(user.click_in(&questions, node));
    }
    let verdict = what_if(user.click_in(&questions, "What if we lose n2 and n3?"));
    says(&text(&verdict), &["What if we lose n2 and n3?"]);
}

#[test]
fn a_workload_says_how_many_more_fit() {
    let mut user = User::with(&(nodes(2) + &deployment("web", 2, "1", "")));
    user.select(web());
    let verdict = what_if(user.click("it grows: how many more fit?"));
    says(&text(&verdict), &["6 more replicas", "Insufficient cpu"]);
}

#[test]
fn the_overview_tells_of_a_failed_step_and_a_dip() {
    let steps = story("steps: [kubectl cordon nowhere, kubectl delete pod --all]");
    let mut user = User::with(&(steps + &nodes(1) + &deployment("web", 2, "1", "")));
    says(&user.overview(), &["The run so far", "Step 1 failed", "web | 2 | 0 | 1s | 2"]);
}

#[test]
fn a_manifest_that_is_added_to_a_dump_is_applied_and_stays_so_in_the_draft() {
    let mut user = User::with(DUMP);
    let pods = |user: &mut User| {
        user.run("kubectl get deployment storefront -n default -o jsonpath={.spec.replicas}/{.spec.minReadySeconds}")
    };
    let change = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: storefront, namespace: default}, \
        spec: {minReadySeconds: 7}}";
    user.done(Request::Include(vec![File { name: "change.yaml".into(), bytes: change.into() }]));
    assert_eq!(pods(&mut user), "3/7");
    let mut reopened = User::with(&user.saved.take().unwrap().text);
    assert_eq!(pods(&mut reopened), "3/7");
}
