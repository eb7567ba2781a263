//! The Share dialog: a link, a file, a bug report and the snippets that embed the scenario.

use podyard_view::{LINK_PLACE, Millis, Share, Subject, clock_text};
use web_sys::{HtmlInputElement, Url};
use yew::prelude::*;

use super::controls::{Checkbox, button};
use super::snippets::{Embedding, Options, snippets};
use super::{Dispatch, on};
use crate::address::{self, BadAddress};
use crate::browser::{self, value_of};
use crate::state::{Action, ShareDialog, ShareOptions, State};

/// Chat and bug trackers cut longer links.
const LONGEST_SAFE_LINK: usize = 8000;
/// Laying out megabytes of text would freeze the page.
const SHOWN_CHARACTERS: usize = 50_000;

const UNAPPLIED: &str = "Your changes in the YAML tab are not applied, so they are left out. \
    Apply them first to share them.";
const NO_ADDRESS: &str = "The address below is not a web address, so there is no link.";
const HAS_LOGIN: &str =
    "The address below has a user name or a password in it. Remove that to get a link.";
pub const ONLY_HERE: &str =
    "This address works only on your machine. For others, enter a public copy of Podyard.";
const TOO_LARGE: &str = "This scenario is too large for a link. Download it and send the file.";

#[derive(Properties, PartialEq)]
pub struct Props {
    dialog: ShareDialog,
    now: Millis,
    selection: Option<Subject>,
    has_unapplied_yaml: bool,
    is_lesson: bool,
    dispatch: Dispatch,
}

impl Props {
    pub fn of(state: &State, dialog: &ShareDialog, dispatch: &Dispatch) -> Props {
        Props {
            dialog: dialog.clone(),
            now: state.now(),
            selection: state.focus.selection.clone(),
            is_lesson: state.shown.as_ref().is_some_and(|shown| shown.story.lesson.is_some()),
            has_unapplied_yaml: state.has_unapplied_yaml(),
            dispatch: dispatch.clone(),
        }
    }

    fn link_to(&self, page: &Url, share: &Share) -> String {
        address::link(page, &address::query(&self.address_options(share)), &share.fragment)
    }

    fn address_options(&self, share: &Share) -> Options {
        let options = &self.dialog.options;
        let mut query = vec![("variant", share.variant.clone())];
        if options.at_this_moment {
            query.push(("t", Some(address::seconds(self.now))));
            // An anonymised scenario has no object of this name, and the name must not leak.
            if !options.anonymise {
                query.push(("select", self.selection.as_ref().map(Subject::path)));
            }
        }
        query
    }

    /// A handler that changes one of the options.
    fn setting<T: 'static>(&self, set: fn(&mut ShareOptions, T)) -> Callback<T> {
        let options = self.dialog.options.clone();
        self.dispatch.reform(move |value| {
            let mut options = options.clone();
            set(&mut options, value);
            Action::Share(options)
        })
    }
}

#[component]
pub fn ShareView(props: &Props) -> Html {
    let page = address::public_page(&props.dialog.options.base);
    let ready = props.dialog.share.as_ref().zip(page.as_ref().ok());
    html! {
        <>
            if props.has_unapplied_yaml { <p class="problem" role="alert">{ UNAPPLIED }</p> }
            <p>{ "The link holds the whole scenario as it runs now. Nothing is uploaded." }</p>
            if let Some((share, page)) = ready {
                { link(&props.link_to(page, share), share, &props.dispatch) }
            } else if let Err(BadAddress::NotOnTheWeb) = page {
                <p class="problem">{ NO_ADDRESS }</p>
            } else if let Err(BadAddress::HasLogin) = page {
                <p class="problem">{ HAS_LOGIN }</p>
            } else {
                <p class="hint packing"><progress aria-label="Progress" />{ " Packing…" }</p>
            }
            { options(props, page.as_ref().ok()) }
            if let Some((share, page)) = ready { { other_forms(props, page, share) } }
        </>
    }
}

fn options(props: &Props, page: Option<&Url>) -> Html {
    let options = &props.dialog.options;
    let mut moment = format!("Open paused at {}", clock_text(props.now));
    if let Some(subject) = &props.selection {
        moment += &format!(", with {} selected", subject.name);
    }
    let set_base = props.setting(|options, event: InputEvent| options.base = value_of(&event));
    html! {
        <>
            <div>
                <Checkbox label={moment} checked={options.at_this_moment}
                    on_change={props.setting(|options, on| options.at_this_moment = on)} />
                <Checkbox label="Anonymise names, label values and images"
                    checked={options.anonymise}
                    on_change={props.setting(|options, on| options.anonymise = on)} />
            </div>
            <div class="field">
                <label>
                    <span>{ "Address of the page that opens it" }</span>
                    <input type="text" value={options.base.clone()} oninput={set_base} />
                </label>
                if page.is_some_and(address::is_loopback) {
                    <small class="caution">{ ONLY_HERE }</small>
                }
            </div>
        </>
    }
}

fn link(link: &str, share: &Share, dispatch: &Dispatch) -> Html {
    let text = share.text.clone();
    let download = Callback::from(move |_| browser::download("scenario.yaml", &text));
    let is_too_long = share.fragment.is_empty() || link.len() > LONGEST_SAFE_LINK;
    let too_long = format!(
        "At {} characters, chat and bug trackers may cut this link. Download the file and send \
         that.",
        link.len()
    );
    html! {
        <>
            <div class="copyable">
                if !share.fragment.is_empty() { { link_to_copy(link, dispatch) } }
                { button("", "Download", download) }
            </div>
            if share.fragment.is_empty() {
                <p class="problem">{ TOO_LARGE }</p>
            } else if link.len() > LONGEST_SAFE_LINK {
                <p class="problem">{ too_long }</p>
            }
            if let Some(request) = share.minimise.clone().filter(|_| is_too_long) {
                <p class="actions">
                    { button("", "Minimise", on(dispatch, Action::Ask(request))) }
                    <span class="hint">{ "Keeps only what its first finding needs." }</span>
                </p>
            }
            if let Some(warning) = &share.warning { <p class="problem">{ warning }</p> }
            if !share.removed.is_empty() {
                <p class="hint">{ format!("Left out: {}.", share.removed.join("; ")) }</p>
            }
        </>
    }
}

fn other_forms(props: &Props, page: &Url, share: &Share) -> Html {
    let dispatch = &props.dispatch;
    let link = props.link_to(page, share);
    let markdown = share.markdown.replace(LINK_PLACE, &link);
    let options = props.address_options(share);
    let embedding = Embedding { page, share, options, is_lesson: props.is_lesson };
    html! {
        <div class="forms">
            { text_to_copy("What the link holds", share.text.clone(), dispatch) }
            { text_to_copy("Markdown for a bug report", markdown, dispatch) }
            if !share.fragment.is_empty() {
                { snippets(&embedding, dispatch) }
            }
        </div>
    }
}

pub fn link_to_copy(link: &str, dispatch: &Dispatch) -> Html {
    let select_all = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <>
            <input type="text" aria-label="Link" readonly=true value={link.to_owned()}
                onfocus={select_all} />
            { button("primary", "Copy link", on(dispatch, Action::Copy(link.into()))) }
        </>
    }
}

pub fn text_to_copy(title: &'static str, text: String, dispatch: &Dispatch) -> Html {
    html! { <details><summary>{ title }</summary>{ copyable(text, dispatch) }</details> }
}

pub fn copyable(text: String, dispatch: &Dispatch) -> Html {
    let shown: String = text.chars().take(SHOWN_CHARACTERS).collect();
    html! {
        <>
            if shown.len() < text.len() {
                <p class="hint">{ "This is the beginning; Copy takes it all." }</p>
            }
            <div class="copyable">
                <pre class="contents" tabindex="0">{ shown }</pre>
                { button("", "Copy", on(dispatch, Action::Copy(text))) }
            </div>
        </>
    }
}
