//! The room that the picture has.

use podyard_view::layout::Size;
use wasm_bindgen::closure::Closure;
use yew::prelude::*;

use crate::browser::watch_size;

/// A layout's pixels are those of a page with this size of text, and grow with the text.
const PIXELS_IN_A_REM: f32 = 15.0;
const UNTIL_MEASURED: Size = Size { width: 740.0, height: 560.0 };

pub fn length(pixels: f32) -> String {
    let thousandths = (pixels / PIXELS_IN_A_REM * 1000.0).round() as i32;
    format!("{thousandths}e-3rem")
}

/// The size of the element that gets the reference, which the style sheet decides.
#[hook]
pub fn use_room() -> (NodeRef, Size) {
    let probe = use_node_ref();
    let room = use_state_eq(|| UNTIL_MEASURED);
    let setter = room.setter();
    use_effect_with(probe.clone(), move |probe| {
        let on_resize = Closure::<dyn Fn(f32, f32)>::new(move |width: f32, height: f32| {
            setter.set(Size { width: width * PIXELS_IN_A_REM, height: height * PIXELS_IN_A_REM });
        });
        let watch = probe.get().map(|element| watch_size(&element, &on_resize));
        move || {
            watch.inspect(|watch| watch.disconnect());
            drop(on_resize);
        }
    });
    (probe, *room)
}
