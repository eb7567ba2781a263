//! The picture in a box that must not scroll. What is too tall for it is shrunk.

use std::rc::Rc;

use podyard_view::{Cluster, Subject};
use yew::prelude::*;

use super::room::use_room;
use super::{Gesture, Picture};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub cluster: Rc<Cluster>,
    pub selection: Option<Subject>,
    pub on_select: Callback<Option<Subject>>,
}

#[component]
pub fn Fitted(Props { cluster, selection, on_select }: &Props) -> Html {
    let (outer, room) = use_room();
    let (inner, needed) = use_room();
    let percent = (room.height / needed.height * 100.0).min(100.0) as u32;
    let (selected, on_select) = (selection.clone(), on_select.clone());
    // There is no inspector to close, so a second click lets go.
    let on_gesture = Callback::from(move |gesture| {
        if let Gesture::Select(subject) = gesture {
            on_select.emit(if subject == selected { None } else { subject });
        }
    });
    html! {
        <div class="fitted" ref={outer}>
            <div ref={inner} style={format!("scale:{percent}%")}>
                <Picture cluster={cluster.clone()} selection={selection.clone()} {on_gesture} />
            </div>
        </div>
    }
}
