//! Import, Share and the odds.

use podyard_view::{File, Problem, Share, clock_text};
use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use super::{Acts, button, checkbox, document, on, pane_head, problem, status};
use crate::address;
use crate::browser::{self, files_of, value_of};
use crate::state::{Act, Dialog, ShareDialog, ShareOptions, State};

/// Every kind that can change where a pod goes.
const DUMP_COMMAND: &str = "kubectl get nodes,namespaces,pods,deployments,replicasets,replicationcontrollers,\
statefulsets,daemonsets,jobs,cronjobs,services,poddisruptionbudgets,priorityclasses,runtimeclasses,resourcequotas,\
limitranges,persistentvolumes,persistentvolumeclaims,storageclasses,csinodes -A -o yaml > cluster.yaml";

/// Chat and bug trackers cut longer links.
const LONGEST_SAFE_LINK: usize = 8000;

pub fn dialog(state: &State, act: &Acts) -> Html {
    let (title, body) = match &state.dialog {
        None => return Html::default(),
        Some(Dialog::Import { text, add, problem }) => {
            ("Bring your own cluster", import(text, *add, problem.as_ref(), act))
        }
        Some(Dialog::Share(dialog)) => ("Share", share(state, dialog, act)),
        Some(Dialog::Odds(Some(odds))) => ("100 seeds", document::blocks(odds, act)),
        Some(Dialog::Odds(None)) => ("100 seeds", waiting("Running the story with each seed…")),
    };
    html! {
        <Modal {title} on_close={act.reform(|()| Act::CloseDialog)}>
            { pane_head("", title, on(act, Act::CloseDialog)) }
            <div class="document">{ body }</div>
            { status(state, act) }
        </Modal>
    }
}

fn waiting(text: &'static str) -> Html {
    html! { <p class="hint"><progress aria-label="Progress" />{ " " }{ text }</p> }
}

fn import(text: &str, add: bool, refusal: Option<&Problem>, act: &Acts) -> Html {
    let pasted = text.to_owned();
    let load = Act::Load(Ok(vec![File { name: "pasted text".into(), bytes: text.into() }]));
    let pick = act.reform(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = files_of(input.files());
        // Otherwise picking the same file again, once mended, would raise no event.
        input.set_value("");
        Act::Pick(files)
    });
    html! {
        <>
            <h3>{ "Why is my pod pending?" }</h3>
            <p>{ "Save your cluster with this command, then drop the file here. It never leaves your browser." }</p>
            <div class="copyable"><pre>{ DUMP_COMMAND }</pre>{ button("", "Copy", on(act, Act::Copy(DUMP_COMMAND.into()))) }</div>
            <label class="drop">
                <span><b>{ "Pick files" }</b>{ " or drop them anywhere on the page" }</span>
                <input class="unseen" type="file" multiple=true onchange={pick} />
            </label>
            <h3>{ "Or paste" }</h3>
            <textarea rows="7" aria-label="Text to import" spellcheck="false" value={text.to_owned()}
                placeholder="Manifests, a scheduler or descheduler policy, the output of kubectl get nodes, or a Podyard link"
                oninput={act.reform(move |event: InputEvent| Act::Import { text: value_of(&event), add })} />
            { problem(refusal) }
            <div class="actions">
                <button type="button" class="primary" disabled={text.trim().is_empty()} onclick={on(act, load)}>{ "Load" }</button>
                { checkbox("Add to the open scenario", add, act.reform(move |add| Act::Import { text: pasted.clone(), add })) }
            </div>
        </>
    }
}

fn share(state: &State, dialog: &ShareDialog, act: &Acts) -> Html {
    let options = &dialog.options;
    fn setting<T: 'static>(
        options: &ShareOptions,
        act: &Acts,
        set: fn(&mut ShareOptions, T),
    ) -> Callback<T> {
        let options = options.clone();
        act.reform(move |value| {
            let mut options = options.clone();
            set(&mut options, value);
            Act::Share(options)
        })
    }
    let moment = format!("Open paused at this moment, {}", clock_text(state.now()));
    html! {
        <>
            <p>{ "The link holds the whole scenario with your edits. Nothing is uploaded." }</p>
            { dialog.share.as_ref().map_or_else(|| waiting("Packing…"), |share| link(state, options, share, act)) }
            { checkbox(&moment, options.at_this_moment, setting(options, act, |options, on| options.at_this_moment = on)) }
            { checkbox("Anonymise names, label values and images", options.anonymise,
                setting(options, act, |options, on| options.anonymise = on)) }
            <div class="field">
                <label>
                    <span>{ "Address of the page that opens it" }</span>
                    <input type="text" value={options.base.clone()}
                        oninput={setting(options, act, |options, event: InputEvent| options.base = value_of(&event))} />
                </label>
                if address::is_loopback(&options.base) {
                    <small>{ "This address works only on your machine. For others, enter a public copy of Podyard." }</small>
                }
            </div>
            if let Some(share) = &dialog.share { { contents(share) } }
        </>
    }
}

fn link(state: &State, options: &ShareOptions, share: &Share, act: &Acts) -> Html {
    let at = options.at_this_moment.then(|| state.now());
    let link = address::link(&options.base, &share.fragment, share.variant.as_deref(), at);
    let text = share.text.clone();
    let select_all = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
    html! {
        <>
            <div class="copyable">
                if !share.fragment.is_empty() {
                    <input type="text" aria-label="Link" readonly=true value={link.clone()} onfocus={select_all} />
                    { button("primary", "Copy link", on(act, Act::Copy(link.clone()))) }
                }
                { button("", "Download", Callback::from(move |_| browser::download("scenario.yaml", &text))) }
            </div>
            if share.fragment.is_empty() {
                <p class="problem">{ "This scenario is too large for a link. Send the file." }</p>
            } else if link.len() > LONGEST_SAFE_LINK {
                <p class="problem">{ format!("At {} characters, chat and bug trackers may cut this link. The file is safer.", link.len()) }</p>
            }
        </>
    }
}

fn contents(share: &Share) -> Html {
    /// Laying out megabytes of text would freeze the page.
    const SHOWN: usize = 100_000;
    let shown: String = share.text.chars().take(SHOWN).collect();
    html! {
        <>
            if !share.removed.is_empty() { <p class="hint">{ format!("Left out: {}.", share.removed.join("; ")) }</p> }
            <details>
                <summary>{ "What the link holds" }</summary>
                if shown.len() < share.text.len() { <p class="hint">{ "This is the beginning; the download has it all." }</p> }
                <pre class="contents" tabindex="0">{ shown }</pre>
            </details>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct ModalProps {
    title: AttrValue,
    on_close: Callback<()>,
    children: Html,
}

#[component]
fn Modal(props: &ModalProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        let opener = gloo::utils::document().active_element();
        if let Some(dialog) = node.cast::<HtmlDialogElement>() {
            let _ = dialog.show_modal();
        }
        move || {
            drop(opener.map(|opener| {
                wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>(opener).focus()
            }))
        }
    });
    html! {
        <dialog ref={node} aria-label={&props.title} oncancel={props.on_close.reform(|_| ())}>{ props.children.clone() }</dialog>
    }
}
