//! The small forms that add one label or one taint.

use podyard_engine::World;
use podyard_kubectl::quote;
use podyard_model::{Json, Labels, Ref, Taint, obj};
use podyard_view::{Command, Form};

use super::blame::{blame, blame_key};
use super::layout::cluster;
use super::slot::Slot;
use super::write;
use crate::Refusal;
use crate::doc::{command, target};

fn entry(form: &Form, slots: &[Slot]) -> Result<Json, Refusal> {
    let json = write::filled(slots, &form.fields, Json::Null)?;
    if json["key"].is_empty() {
        return Err(blame_key(slots, "key", "It must not be empty."));
    }
    Ok(json)
}

/// The path of a label's error does not tell its key from its value, so each is tried alone.
fn check_label(slots: &[Slot], key: &str, value: &str) -> Result<(), Refusal> {
    Labels::parse(&obj! {key => ""})
        .map_err(|cause| blame_key(slots, "key", cause.plain_message()))?;
    Labels::parse(&obj! {key => value})
        .map_err(|cause| blame_key(slots, "value", cause.plain_message()))?;
    Ok(())
}

pub fn label_command(form: &Form, id: &Ref, world: &World) -> Result<Command, Refusal> {
    let slots = cluster::label();
    let json = entry(form, &slots)?;
    let key = json["key"].text();
    let value = json["value"].text();
    check_label(&slots, key, value)?;
    let label = format!("{key}={value}");
    let is_there = world.get(id).is_some_and(|old| old.at("metadata.labels").has(key));
    let flag = if is_there { " --overwrite" } else { "" };
    Ok(command(format!("kubectl label {} {}{flag}", target(id), quote(&label))))
}

pub fn taint_command(form: &Form, node: &str) -> Result<Command, Refusal> {
    let slots = cluster::taint();
    let json = entry(form, &slots)?;
    let taint = Taint::parse(&json).map_err(|cause| blame(&slots, &json, cause))?;
    Ok(command(format!("kubectl taint node {} {}", quote(node), quote(&taint.to_string()))))
}
