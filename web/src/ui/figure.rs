//! A figure in an article: the picture, a caption and the author's knobs, at a fixed height.

use std::rc::Rc;

use podyard_view::{Cluster, Outcome, Subject};
use yew::prelude::*;

use super::cluster::{Fitted, note};
use super::controls::IconButton;
use super::icons::Icon;
use super::knobs::knobs;
use super::{Dispatch, on};
use crate::embed::Embed;
use crate::state::{Action, Shown, State};

#[derive(Properties, PartialEq)]
pub struct Props {
    cluster: Rc<Cluster>,
    outcome: Rc<Outcome>,
    selection: Option<Subject>,
    embed: Rc<Embed>,
    dispatch: Dispatch,
}

impl Props {
    pub fn of(state: &State, shown: &Shown, embed: &Rc<Embed>, dispatch: &Dispatch) -> Props {
        Props {
            cluster: shown.cluster.clone(),
            outcome: shown.outcome.clone(),
            selection: state.focus.selection.clone(),
            embed: embed.clone(),
            dispatch: dispatch.clone(),
        }
    }
}

#[component]
pub fn Figure(Props { cluster, outcome, selection, embed, dispatch }: &Props) -> Html {
    let cluster = Rc::new(Cluster::clone(cluster).for_a_figure(embed.resources));
    html! {
        <figure class="figure">
            <Fitted {cluster} selection={selection.clone()}
                on_select={dispatch.reform(Action::Select)} />
            <figcaption>
                <div role="status" title={outcome.caption.text.clone()}>
                    { note(&outcome.caption) }
                </div>
                <IconButton icon={Icon::Undo} label="Reset"
                    onclick={on(dispatch, Action::FollowAddress)} />
                <a href={embed.full_address.clone()} target="_blank" rel="noopener"
                    aria-label="Open in full" title="Open in full">{ Icon::Out.html() }</a>
            </figcaption>
            { knobs(&outcome.knobs, dispatch) }
        </figure>
    }
}
