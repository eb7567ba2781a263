//! The engine's one WebAssembly build. [`Playground`] serves the page's worker and [`Simulation`]
//! the JavaScript library; both only convert values.

mod simulation;
pub mod types;

use std::sync::Mutex;

use podyard_session::Session;
use wasm_bindgen::prelude::*;

pub use simulation::Simulation;

static LAST_PANIC: Mutex<Option<String>> = Mutex::new(None);

/// Internal to the page: its messages may change in any release.
#[wasm_bindgen]
pub struct Playground(Session);

#[wasm_bindgen]
impl Playground {
    pub fn start() -> Self {
        std::panic::set_hook(Box::new(|panic| {
            if let Ok(mut last) = LAST_PANIC.lock() {
                *last = Some(panic.to_string());
            }
        }));
        Self(Session::default())
    }

    /// A `Message` goes in and a `Reply` comes out, both in postcard's format.
    pub fn handle(&mut self, message: &[u8]) -> Result<Vec<u8>, JsError> {
        let reply = self.0.handle(postcard::from_bytes(message)?);
        Ok(postcard::to_allocvec(&reply)?)
    }

    /// A panic reaches JavaScript as a bare trap; this is its message.
    #[wasm_bindgen(js_name = lastPanic)]
    pub fn last_panic() -> Option<String> {
        LAST_PANIC.lock().ok()?.clone()
    }
}
