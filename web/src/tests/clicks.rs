//! Clicks that come faster than the engine answers, or leave something behind.

use podyard_view::{Command, Request, Subject};

use super::{Page, TWO_NODES};
use crate::state::Action;

fn steps(page: &Page) -> Vec<&str> {
    page.shown().story.steps.iter().map(|step| step.run.as_str()).collect()
}

#[test]
fn applying_twice_before_the_answer_applies_once() {
    let mut page = Page::with(TWO_NODES);
    page.add("Node");
    page.fill(&["How many"], "2");
    page.state.reduce(Action::SubmitForm);
    page.act(Action::SubmitForm);
    assert_eq!((page.shown().cluster.node_count, &page.state.alert), (4, &None));
}

#[test]
fn quick_clicks_on_plus_and_minus_all_count() {
    let mut page = Page::with(TWO_NODES);
    page.add("Deployment");
    page.act(Action::SubmitForm);
    for by in [1, 1, -1, -1, -1, -1, -1, -1] {
        let workload = Subject::new("Deployment", "default", "web");
        page.state.reduce(Action::Ask(Request::Scale { workload, by }));
    }
    while page.answer_one() {}
    let counts: String = steps(&page)[1..].iter().filter_map(|run| run.chars().last()).collect();
    assert_eq!((counts.as_str(), &page.state.alert), ("4543210", &None));
}

#[test]
fn undoing_a_fork_ends_its_comparison() {
    let mut page = Page::with(TWO_NODES);
    page.act(Action::Ask(Request::Fork));
    page.act(Action::Compare(Some("original".into())));
    assert!(page.shown().comparison.is_some());
    page.act(Action::Ask(Request::Undo));
    assert_eq!(page.state.focus.compare, None);
}

#[test]
fn a_refusal_that_names_no_field_goes_with_any_edit() {
    let mut page = Page::with(TWO_NODES);
    page.act(Action::Ask(Request::Type("kubectl create quota q --hard=requests.cpu=100m".into())));
    page.add("Pod");
    page.act(Action::SubmitForm);
    assert_eq!(page.form().problem.as_ref().unwrap().field, None);
    page.fill(&["CPU request"], "50m");
    assert_eq!(page.form().problem, None);
}

#[test]
fn a_click_whose_command_outlasts_a_pause_says_so() {
    let mut page = Page::with(TWO_NODES);
    let mut toast_after = |run: &str| {
        page.act(Action::Ask(Request::Run(vec![Command { run: run.into(), stdin: None }])));
        page.state.toast.clone().unwrap().text
    };
    assert!(!toast_after("sleep 1").contains("press Play"));
    assert!(toast_after("sleep 9").contains("press Play"));
}
