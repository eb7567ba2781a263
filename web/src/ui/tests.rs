//! Components rendered to text, and which of them a frame renders again.

use std::rc::Rc;

use podyard_view::{Request, Subject};
use yew::LocalServerRenderer;
use yew::prelude::*;

use super::*;
use crate::embed::Embed;
use crate::tests::{Page, TWO_NODES};

#[derive(Properties, PartialEq)]
struct RootProps {
    content: Html,
}

#[component]
fn Root(props: &RootProps) -> Html {
    props.content.clone()
}

fn rendered(tested: &Page) -> String {
    let content = page(&tested.state, &Dispatch::noop());
    let renderer = LocalServerRenderer::<Root>::with_props(RootProps { content });
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    tokio::task::LocalSet::new().block_on(&runtime, renderer.hydratable(false).render())
}

/// The components that the root holds, as Yew compares them: it renders one again, with all that
/// is inside it, only when this differs from the last time.
fn components(page: &Page, dispatch: &Dispatch) -> Vec<(&'static str, Html)> {
    let state = &page.state;
    let shown = page.shown();
    vec![
        ("header", html! { <Header ..header::Props::of(state, dispatch) /> }),
        ("story", html! { <StoryPane ..story::Props::of(state, shown, dispatch) /> }),
        ("stage", html! { <Stage ..stage::Props::of(state, shown, dispatch) /> }),
        ("inspector", html! { <InspectorPane ..inspector::Props::of(state, shown, dispatch) /> }),
        ("transport", html! { <Transport ..transport::Props::of(state, shown, dispatch) /> }),
        ("dock", html! { <Dock ..dock::Props::of(state, shown, dispatch) /> }),
    ]
}

fn rendered_again(page: &mut Page, action: Action) -> Vec<&'static str> {
    let dispatch = Dispatch::noop();
    let before = components(page, &dispatch);
    page.act(action);
    let mut after = components(page, &dispatch);
    after.retain(|component| !before.contains(component));
    after.into_iter().map(|(name, _)| name).collect()
}

#[test]
fn a_frame_in_which_only_the_clock_moved_does_not_render_the_cards_again() {
    let mut page = Page::with(TWO_NODES);
    page.act(Action::Play(true));
    let cluster = page.shown().cluster.clone();
    assert_eq!(rendered_again(&mut page, Action::Tick(100)), ["transport"]);
    assert!(Rc::ptr_eq(&cluster, &page.shown().cluster));

    let cordon = Action::Ask(Request::Type("kubectl cordon a".into()));
    assert!(rendered_again(&mut page, cordon).contains(&"stage"));
}

#[test]
fn typing_in_a_form_renders_only_the_inspector() {
    let mut page = Page::with(TWO_NODES);
    page.add("Pod");
    let change = crate::state::FieldChange::Text("typed".into());
    let edit = crate::state::FieldEdit { path: page.path_to(&["Name"]), change };
    assert_eq!(rendered_again(&mut page, Action::EditField(edit)), ["inspector"]);
}

#[test]
fn the_page_has_a_card_for_each_node_and_marks_the_selected_one() {
    let mut page = Page::with(TWO_NODES);
    page.act(Action::Select(Some(Subject::node("b"))));
    let text = rendered(&page);
    assert_eq!(text.matches("data-node=").count(), 2, "{text}");
    assert_eq!(text.matches("class=\"node selected\"").count(), 1, "{text}");
    assert!(text.contains("<h2>b</h2>"), "{text}");
}

#[test]
fn an_embed_shows_only_the_panes_that_it_asks_for() {
    let mut page = Page::with(TWO_NODES);
    page.state.embed = Some(Rc::new(Embed { story: Some(true), ..Embed::default() }));
    let text = rendered(&page);
    assert!(text.contains("aria-label=\"Story\"") && text.contains("Open in full"), "{text}");
    assert!(!text.contains("aria-label=\"Inspector\"") && !text.contains("Share"), "{text}");
}

#[test]
fn a_wrong_field_is_marked_and_has_its_message_beside_it() {
    let mut page = Page::with(TWO_NODES);
    page.add("Deployment");
    page.fill(&["Replicas"], "1.5");
    page.act(Action::SubmitForm);
    let text = rendered(&page);
    assert_eq!(text.matches("aria-invalid=\"true\"").count(), 1, "{text}");
    assert!(text.contains("aria-describedby=\"field-2-error\""), "{text}");
    let (before, after) = text.split_once("is not a whole number").unwrap();
    assert!(before.contains("Replicas") && after.contains("CPU request"), "{text}");
    assert!(!text.contains("class=\"problem\""), "{text}");
}

#[test]
fn an_error_with_no_field_shows_at_the_forms_foot() {
    let mut page = Page::with(TWO_NODES);
    page.add("Pod");
    page.fill(&["Priority class"], "unknown");
    page.act(Action::SubmitForm);
    let text = rendered(&page);
    assert!(text.contains("class=\"problem\"") && !text.contains("aria-invalid"), "{text}");
}
