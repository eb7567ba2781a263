use std::rc::Rc;

use podyard_view::{File, Panel, Request, Source};

use super::{Page, TWO_NODES};
use crate::drafts::Unstored;
use crate::embed::Embed;
use crate::state::{Action, Dialog, ShareOptions, Undo};

fn typing(line: &str) -> Action {
    Action::Ask(Request::Type(line.into()))
}

fn opening(source: Source) -> Action {
    Action::Ask(Request::Open { release: None, source, variant: None, at: None })
}

#[test]
fn the_clock_runs_at_its_speed_and_waits_behind_a_dialog() {
    let mut page = Page::with(TWO_NODES);
    page.act(Action::Tick(100));
    assert_eq!(page.state.now(), 1000);
    page.act(Action::Play(true));
    page.act(Action::Speed(5));
    page.act(Action::Tick(100));
    assert_eq!(page.state.now(), 1500);
    page.act(Action::OpenImport);
    page.act(Action::Tick(100));
    assert_eq!(page.state.now(), 1500);
}

#[test]
fn of_many_seeks_only_the_last_is_made() {
    let mut page = Page::with(TWO_NODES);
    for at in [2000, 3000, 4000] {
        page.state.reduce(Action::Scrub(at));
    }
    assert_eq!(page.state.requests.unanswered().count(), 1);
    page.answer_one();
    assert_eq!(page.state.now(), 4000);
    assert_eq!(page.state.scrubbing, None);
}

#[test]
fn a_control_keeps_its_new_state_under_an_older_frame() {
    let mut page = Page::with(TWO_NODES);
    page.state.reduce(Action::Search("a".into()));
    page.state.reduce(Action::Ask(Request::Guide(true)));
    assert!(page.shown().story.guided);
    page.answer_one();
    assert!(page.shown().story.guided);
}

#[test]
fn a_control_is_anticipated_as_the_worker_will_answer() {
    fn check(page: &mut Page, request: Request) {
        let controls = |page: &Page| {
            let shown = page.shown();
            let on = Request::Switch { name: "NodePorts".into(), on: true };
            let is_off = format!("{:?}", shown.inspector).contains(&format!("{on:?}"));
            (shown.story.guided, shown.story.variant.clone(), is_off)
        };
        let before = controls(page);
        page.state.reduce(Action::Ask(request));
        let early = controls(page);
        while page.answer_one() {}
        assert_ne!(early, before);
        assert_eq!(early, controls(page));
    }
    let mut page = Page::loading();
    page.act(opening(Source::Example("host-port-retry-storm".into())));
    page.act(Action::Select(None));
    check(&mut page, Request::Guide(true));
    check(&mut page, Request::Variant("expected".into()));
    check(&mut Page::with(TWO_NODES), Request::Switch { name: "NodePorts".into(), on: false });
}

#[test]
fn a_command_that_drops_steps_says_so_and_offers_undo() {
    let mut page = Page::with(TWO_NODES);
    page.act(typing("kubectl get nodes"));
    assert!(page.state.toast.is_none());
    page.act(typing("kubectl cordon a"));
    let toast = page.state.toast.clone().unwrap();
    assert!(toast.text.contains("in place of 1 later step"), "{}", toast.text);
    assert!(toast.undo == Some(Undo::LastEdit));
}

#[test]
fn a_read_only_embed_takes_no_edit() {
    let mut page = Page::with(TWO_NODES);
    page.state.embed = Some(Rc::new(Embed { read_only: true, ..Embed::default() }));
    page.act(typing("kubectl cordon a"));
    page.add("Pod");
    assert!(!page.shown().can_undo);
    assert!(page.state.forms.shown.is_none());
}

#[test]
fn a_comparison_borrows_the_panels_room() {
    let mut page = Page::with(TWO_NODES);
    page.act(Action::Ask(Request::Fork));
    page.act(Action::Panel(Some(Panel::Events)));
    page.act(Action::Compare(Some("original".into())));
    assert_eq!(page.state.focus.panel, None);
    page.act(Action::Compare(None));
    assert_eq!(page.state.focus.panel, Some(Panel::Events));
}

#[test]
fn after_a_crash_the_work_comes_back() {
    let mut page = Page::with(TWO_NODES);
    page.act(typing("kubectl cordon a"));
    page.session = Default::default();
    page.act(Action::Crashed("a test".into()));
    assert!(page.state.alert.as_ref().unwrap().contains("intact"));
    assert_eq!(page.shown().story.steps[0].run, "kubectl cordon a");
}

#[test]
fn a_dialog_that_was_opened_while_the_page_loaded_stays() {
    let import = Action::Import { text: TWO_NODES.into(), add: false };
    for action in [import, Action::Share(ShareOptions::default())] {
        let mut page = Page::loading();
        page.state.reduce(opening(Source::Welcome));
        page.act(action);
        assert!(page.state.shown.is_some() && page.state.dialog.is_some());
    }
}

#[test]
fn import_takes_only_its_own_refusals_and_closes_when_it_has_loaded() {
    let mut page = Page::loading();
    page.state.reduce(opening(Source::Link("v1.damaged".into())));
    page.act(Action::OpenImport);
    assert!(page.state.alert.is_some());
    assert!(matches!(&page.state.dialog, Some(Dialog::Import(it)) if it.problem.is_none()));
    page.act(Action::Load(Ok(vec![File { name: "a.yaml".into(), bytes: TWO_NODES.into() }])));
    assert!(page.state.dialog.is_none());
}

#[test]
fn leaving_is_a_loss_only_while_something_is_not_stored() {
    let mut page = Page::with(TWO_NODES);
    page.act(Action::ShowYaml(true));
    assert!(!page.state.would_lose_work());

    page.state.reduce(Action::EditYaml("# on its way to the worker".into()));
    assert!(page.state.would_lose_work());
    page.answer_one();
    assert!(!page.state.would_lose_work());

    page.add("Pod");
    assert!(!page.state.would_lose_work());
    page.fill(&["Name"], "half");
    page.act(Action::SetFormAside);
    assert!(page.state.would_lose_work());
    page.add("Pod");
    page.act(Action::CloseForm);

    page.act(Action::Import { text: "pasted".into(), add: false });
    assert!(page.state.would_lose_work());
    page.act(Action::CloseDialog);
    assert!(!page.state.would_lose_work());

    let draft = Unstored { title: "Two".into(), text: TWO_NODES.into(), unapplied: None };
    page.act(Action::DraftsListed { drafts: Vec::new(), unstored: vec![draft] });
    assert!(page.state.would_lose_work());
}
