//! The dialog that takes a pasted problem, or the files of a cluster.

use std::rc::Rc;

use podyard_view::File;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::controls::{Checkbox, button};
use super::text::{breakable, problem};
use super::{Dispatch, on};
use crate::browser::{files_of, value_of};
use crate::state::{Action, Import};

/// Every kind that can change where a pod goes.
const DUMP_COMMAND: &str = "kubectl get nodes,namespaces,pods,deployments,replicasets,\
    replicationcontrollers,statefulsets,daemonsets,controllerrevisions,jobs,cronjobs,services,\
    horizontalpodautoscalers,poddisruptionbudgets,priorityclasses,runtimeclasses,resourcequotas,\
    limitranges,persistentvolumes,persistentvolumeclaims,storageclasses,csinodes,csidrivers \
    -A -o yaml > cluster.yaml";
const PROMISE: &str =
    "Podyard plays it, says why it happens and tries fixes. Nothing leaves your browser.";
const HOW_TO: &str = "Save it with this command, then drop the file here.";
const MORE_KINDS: &str = "With Karpenter, add nodepools. On OpenShift, add deploymentconfigs, \
    schedulers.config.openshift.io and kubedeschedulers where you have them.";
const WHAT_TO_PASTE: &str = "A FailedScheduling event, the output of kubectl get or describe, \
    manifests, a whole bug report, or a Podyard link";

#[derive(Properties, PartialEq)]
pub struct Props {
    pub import: Rc<Import>,
    pub dispatch: Dispatch,
}

#[component]
pub fn ImportView(Props { import, dispatch }: &Props) -> Html {
    html! {
        <>
            <p>{ PROMISE }</p>
            { pasting(import, dispatch) }
            <h3>{ "Or bring your whole cluster" }</h3>
            <p>{ HOW_TO }</p>
            <div class="copyable">
                <pre>{ breakable(DUMP_COMMAND) }</pre>
                { button("", "Copy", on(dispatch, Action::Copy(DUMP_COMMAND.into()))) }
            </div>
            <p class="hint">{ MORE_KINDS }</p>
            <label class="drop">
                <span><b>{ "Pick files" }</b>{ " or drop them anywhere on the page" }</span>
                <input class="unseen" type="file" multiple=true onchange={dispatch.reform(pick)} />
            </label>
        </>
    }
}

fn pick(event: Event) -> Action {
    let input: HtmlInputElement = event.target_unchecked_into();
    let files = files_of(input.files());
    // Otherwise picking the same file again, once mended, would raise no event.
    input.set_value("");
    Action::Pick(files)
}

fn pasting(import: &Import, dispatch: &Dispatch) -> Html {
    let add = import.add;
    let text = import.text.clone();
    let file = File { name: "pasted text".into(), bytes: text.clone().into() };
    let oninput =
        dispatch.reform(move |event: InputEvent| Action::Import { text: value_of(&event), add });
    let on_change = dispatch.reform(move |add| Action::Import { text: text.clone(), add });
    html! {
        <>
            <textarea rows="5" autofocus=true aria-label="Text to import" spellcheck="false"
                value={import.text.clone()} placeholder={WHAT_TO_PASTE} {oninput} />
            { import.problem.as_ref().map(problem) }
            <div class="actions">
                <button type="button" class="primary" disabled={import.text.trim().is_empty()}
                    onclick={on(dispatch, Action::Load(Ok(vec![file])))}>
                    { "Load" }
                </button>
                <Checkbox label="Add to the open scenario" checked={add} {on_change} />
            </div>
        </>
    }
}
