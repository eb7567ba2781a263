//! Which Kubernetes plays, and which other to compare it with.

use podyard_view::{ReleaseChoice, Request};
use yew::prelude::*;

use super::controls::Menu;
use super::icons::Icon;
use super::{Dispatch, on};
use crate::state::Action;

pub fn release_menu(releases: &[ReleaseChoice], dispatch: &Dispatch) -> Html {
    let Some(current) = releases.iter().find(|release| release.is_current) else {
        return Html::default();
    };
    let title = html! { <>{ format!("Kubernetes {}", current.name) }{ Icon::Down.html() }</> };
    html! {
        <Menu class="releases right" {title}>
            for release in releases { { row(release, dispatch) } }
        </Menu>
    }
}

fn row(ReleaseChoice { name, openshift, is_current }: &ReleaseChoice, dispatch: &Dispatch) -> Html {
    let ask = |request| on::<MouseEvent>(dispatch, Action::Ask(request));
    let choose = (!is_current).then(|| ask(Request::Release(name.clone())));
    html! {
        <div class="release">
            <button type="button" aria-current={is_current.then_some("true")} onclick={choose}>
                { name }<span class="quiet">{ format!(" OpenShift {openshift}") }</span>
            </button>
            if !is_current {
                <button type="button" class="beside" aria-label={format!("Compare with {name}")}
                    onclick={ask(Request::CompareRelease(name.clone()))}>{ "Compare" }</button>
            }
        </div>
    }
}
