//! The modal dialogs: Import, Share and long jobs.

use podyard_view::{File, Problem, Request};
use web_sys::{HtmlDialogElement, HtmlInputElement};
use yew::prelude::*;

use super::{Acts, breakable, button, checkbox, document, on, pane_head, problem, share, status};
use crate::browser::{files_of, value_of};
use crate::state::{Act, Dialog, State};

/// Every kind that can change where a pod goes.
const DUMP_COMMAND: &str = "kubectl get nodes,namespaces,pods,deployments,replicasets,replicationcontrollers,\
statefulsets,daemonsets,controllerrevisions,jobs,cronjobs,services,poddisruptionbudgets,priorityclasses,runtimeclasses,resourcequotas,\
limitranges,persistentvolumes,persistentvolumeclaims,storageclasses,csinodes -A -o yaml > cluster.yaml";

pub fn dialog(state: &State, act: &Acts) -> Html {
    let (title, body) = match &state.dialog {
        None => return Html::default(),
        Some(Dialog::Import { text, add, problem }) => {
            ("Bring your own cluster", import(text, *add, problem.as_ref(), act))
        }
        Some(Dialog::Share(dialog)) => ("Share", share::dialog(state, dialog, act)),
        Some(Dialog::Odds(odds)) => ("100 seeds", document::blocks(odds, act)),
        Some(Dialog::Job { request, percent, text }) => {
            let body = html! {
                <>
                    <p>{ text }</p>
                    <progress class="job" aria-label="Progress" max="100" value={percent.to_string()} />
                    <div class="actions">{ button("", "Stop", on(act, Act::CloseDialog)) }</div>
                </>
            };
            (if matches!(request, Request::Odds) { "100 seeds" } else { "Minimise" }, body)
        }
    };
    html! {
        <Modal {title} on_close={act.reform(|()| Act::CloseDialog)}>
            { pane_head("", title, on(act, Act::CloseDialog)) }
            <div class="document">{ body }</div>
            { status(state, act) }
        </Modal>
    }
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
            <div class="copyable"><pre>{ breakable(DUMP_COMMAND) }</pre>{ button("", "Copy", on(act, Act::Copy(DUMP_COMMAND.into()))) }</div>
            <p class="hint">{ "On OpenShift, add deploymentconfigs, schedulers.config.openshift.io and kubedeschedulers where you have them." }</p>
            <label class="drop">
                <span><b>{ "Pick files" }</b>{ " or drop them anywhere on the page" }</span>
                <input class="unseen" type="file" multiple=true onchange={pick} />
            </label>
            <h3>{ "Or paste" }</h3>
            <textarea rows="5" aria-label="Text to import" spellcheck="false" value={text.to_owned()}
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
