//! The menu of releases, and two of them side by side.

use podyard_view::{Answer, Request, Source};

use crate::user::*;

fn current(user: &User) -> &str {
    &user.frame().story.releases.iter().find(|release| release.is_current).unwrap().name
}

#[test]
fn new_work_starts_on_the_newest_and_a_choice_is_written_down_and_undone() {
    let mut user = User::open(Source::Starter, None);
    assert_eq!(current(&user), "1.36");
    user.done(Request::Release("1.30".into()));
    assert_eq!(current(&User::with(&user.text())), "1.30");
    user.done(Request::Undo);
    assert_eq!(current(&User::with(&user.text())), "1.36");
}

#[test]
fn the_address_may_choose_one() {
    let mut user = User::default();
    let source = Source::Example("upgrade-breaks-anti-affinity".into());
    user.ask(Request::Open { source, variant: None, at: None, release: Some("4.17".into()) });
    assert_eq!(current(&user), "1.30");
}

#[test]
fn comparing_adds_one_variant_and_names_the_difference_that_moved_a_pod() {
    let objects = nodes(1) + &deployment("web", 1, "1", "resources: {requests: {cpu: 9}},");
    let mut user = User::with(&(story("release: '1.33'") + &objects));
    for _ in 0..2 {
        let answer = user.ask(Request::CompareRelease("1.36".into()));
        assert_eq!(answer, Some(Answer::Compare("1.36".into())));
    }
    assert_eq!(user.frame().story.variants, ["1.33", "1.36"]);
    let frame = user.look(|focus| focus.compare = Some("1.36".into()));
    says(
        &text(&frame.comparison.as_ref().unwrap().differences),
        &["New in 1.34: A pod's own resources", "with 1.33 it ends on n1, and with 1.36 it stays"],
    );
}

#[test]
fn comparing_a_dump_offers_to_try_its_new_pods() {
    let dump = include_str!("../../../../tests/reference/dumps/shop.dump.yaml");
    let mut user = User::with(dump);
    user.ask(Request::CompareRelease("1.29".into()));
    let frame = user.look(|focus| focus.compare = Some("1.29".into()));
    let differences = frame.comparison.as_ref().unwrap().differences.clone();
    let answer = user.click_in(&differences, "What becomes of new pods on 1.29?");
    let Some(Answer::WhatIf(report)) = answer else { panic!("{answer:?}") };
    says(&text(&report), &["to 1.29?", "workloads"]);
}
