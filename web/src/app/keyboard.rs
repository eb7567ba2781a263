//! Keeps the keyboard in its pane when a render takes away the control that had it.

use gloo::utils::{body, document};
use web_sys::Element;

use crate::browser;

const MENU: &str = ".menu";
const SCROLLER: &str = ".scroll";
const PANE: &str = ".inspector, .story, .dock";

/// The control that has the keyboard, and then what is around it.
#[derive(Default)]
pub struct Trail(Vec<Element>);

fn holder() -> Option<Element> {
    document().active_element().filter(|element| *element != *body())
}

impl Trail {
    /// Before a render. In a dialog, it stays that of the dialog's opener.
    pub fn note(&mut self) {
        let Some(holder) = holder() else { return };
        let around = |selector| holder.closest(selector).ok().flatten();
        if around("dialog").is_none() {
            let title = around(MENU).and_then(|menu| menu.first_element_child());
            let places = [Some(holder.clone()), title, around(SCROLLER), around(PANE)];
            self.0 = places.into_iter().flatten().collect();
        }
    }

    /// After a render.
    pub fn recover(&mut self) {
        for element in &self.0 {
            if holder().is_none() {
                browser::focus_in_place(element);
            }
        }
        if !holder().is_some_and(|holder| holder.matches("dialog, dialog *") == Ok(true)) {
            self.0.clear();
        }
    }
}
