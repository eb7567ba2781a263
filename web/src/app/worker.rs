//! The line to the engine's worker. Messages travel as bytes, which takes less code and time than
//! JavaScript objects do.

use gloo::events::EventListener;
use js_sys::Uint8Array;
use podyard_view::Message;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::MessageEvent;

use crate::state::Action;
use crate::ui::Dispatch;

pub struct Worker {
    worker: web_sys::Worker,
    _listeners: [EventListener; 2],
}

impl Worker {
    pub fn start(dispatch: &Dispatch) -> Worker {
        let worker = crate::browser::take_worker();
        let on_message = dispatch.reform(read_reply);
        let on_error = dispatch.reform(|()| Action::Crashed("its worker stopped".into()));
        let listeners = [
            EventListener::new(&worker, "message", move |event| {
                on_message.emit(event.unchecked_ref::<MessageEvent>().data());
            }),
            EventListener::new(&worker, "error", move |_| on_error.emit(())),
        ];
        Worker { worker, _listeners: listeners }
    }

    pub fn send(&self, message: &Message) {
        let bytes = postcard::to_allocvec(message).expect("messages are plain data");
        self.worker.post_message(&Uint8Array::from(bytes.as_slice())).expect("bytes can be posted");
    }
}

/// A string in place of a reply says why the engine has crashed.
fn read_reply(data: JsValue) -> Action {
    if let Some(cause) = data.as_string() {
        return Action::Crashed(cause);
    }
    match postcard::from_bytes(&Uint8Array::new(&data).to_vec()) {
        Ok(reply) => Action::Replied(reply),
        Err(error) => Action::Crashed(error.to_string()),
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
