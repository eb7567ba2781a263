//! Carries an embed's calls and reports between the reducer and web/js/framed.js.

use wasm_bindgen::JsValue;
use web_sys::Event;

use crate::browser;
use crate::state::{Call, Report, State};

#[derive(Default)]
pub struct Host {
    told: Option<Report>,
    has_told_failure: bool,
}

pub fn read_call(event: &Event) -> Option<Call> {
    let detail = js_sys::Reflect::get(event, &"detail".into()).ok()?;
    let part = |place| js_sys::Reflect::get_u32(&detail, place).ok()?.as_string();
    Some(match part(0)?.as_str() {
        "run" => Call::Run(part(1)?),
        "seek" => Call::Seek(part(1)?),
        "set" => Call::Set { label: part(1)?, value: part(2)? },
        "select" => Call::Select(part(1)?),
        "variant" => Call::Variant(part(1)?),
        "play" => Call::Play(true),
        "pause" => Call::Play(false),
        "reset" => Call::Reset,
        _ => return None,
    })
}

impl Host {
    /// Answers a call once the engine is done with it, and tells of any other change but the
    /// clock's.
    pub fn keep_informed(&mut self, state: &mut State) {
        if state.embed.is_some() && state.shown.is_none() && !self.has_told_failure {
            self.has_told_failure = state.alert.is_some();
            if let Some(error) = &state.alert {
                browser::tell_host(JsValue::UNDEFINED, false, Some(error.clone()));
            }
        }
        let Some(report) = state.report() else { return };
        let timeless = Some(report.without_time());
        let is_answer = std::mem::take(&mut state.host_waits);
        if is_answer || timeless != self.told {
            // The article made the mistake, and its readers need not see it.
            let error = if is_answer { state.alert.take() } else { None };
            let outcome = serde_wasm_bindgen::to_value(&report).unwrap_or_default();
            browser::tell_host(outcome, is_answer, error);
            self.told = timeless;
        }
    }
}
