//! The line to the engine's worker. Messages travel as bytes, which takes less code and time than
//! JavaScript objects do.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use js_sys::Uint8Array;
use podyard_view::Message;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::MessageEvent;

use super::PAINT_MS;
use crate::state::Action;
use crate::ui::Dispatch;

pub struct Worker {
    worker: web_sys::Worker,
    delayed: Option<Timeout>,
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
        Worker { worker, delayed: None, _listeners: listeners }
    }

    pub fn send(&self, message: &Message) {
        post(&self.worker, message);
    }

    /// Lets the browser paint the last reply before the next one can come.
    pub fn send_after_paint(&mut self, message: Message) {
        let worker = self.worker.clone();
        self.delayed = Some(Timeout::new(PAINT_MS, move || post(&worker, &message)));
    }
}

fn post(worker: &web_sys::Worker, message: &Message) {
    let bytes = postcard::to_allocvec(message).expect("messages are plain data");
    worker.post_message(&Uint8Array::from(bytes.as_slice())).expect("bytes can be posted");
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
