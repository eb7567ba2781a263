//! Walks a scenario's controls. Each value is as private as the field that it goes into.

use podyard_model::Json;

use super::Walk;
use crate::control::VALUE_PLACE;
use crate::field_path::follow;
use crate::{Control, Scenario};

/// Stands for a slider's value while its command is rewritten.
const ANY_NUMBER: &str = "918273";

impl Walk<'_> {
    /// It needs the objects as they were written. A control that no longer reads is left out.
    pub(super) fn controls(&mut self, scenario: &Scenario) -> Vec<Control> {
        let mut controls = Vec::new();
        for control in &scenario.controls {
            let mut json = control.json().clone();
            self.command_of(&mut json);
            for option in json.each_mut("options") {
                self.command_of(option);
                option.set("value", self.value_of(scenario, control, &option["value"]));
            }
            controls.extend(Control::parse(&json));
        }
        controls
    }

    fn command_of(&mut self, holder: &mut Json) {
        let Some(run) = holder["run"].as_str() else { return };
        let rewritten = self.line(&run.replace(VALUE_PLACE, ANY_NUMBER));
        holder.set("run", rewritten.replace(ANY_NUMBER, VALUE_PLACE));
    }

    fn value_of(&mut self, scenario: &Scenario, control: &Control, value: &Json) -> Json {
        if value.is_null() {
            return Json::Null;
        }
        let Some(field) = &control.field else { return Json::Null };
        let Ok(object) = control.object_with(scenario, None, value) else { return Json::Null };
        follow(&self.object(field.object.kind, &object), &field.path).clone()
    }
}
