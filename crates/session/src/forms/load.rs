//! The small form that sets a workload's load.

use podyard_engine::World;
use podyard_kubectl::quote;
use podyard_model::autoscaling::{LOAD, Load};
use podyard_model::{Json, Ref, obj};
use podyard_view::{Command, Form};

use super::blame::blame_key;
use super::slot::{Slot, text};
use super::write;
use crate::Refusal;
use crate::doc::{self, target};

pub fn slots() -> Vec<Slot> {
    let help = "The total that its ready pods share, for each of the autoscaler's metrics.";
    vec![text("load", "Load").example("cpu=1500m").help(help)]
}

pub fn present(workload: &Ref, world: &World) -> Json {
    obj! {"load" => world.cluster().object(workload).map(|it| it.annotation(LOAD))}
}

pub fn command(form: &Form, workload: &Ref) -> Result<Command, Refusal> {
    let json = write::filled(&slots(), &form.fields, Json::Null)?;
    match Load::parse(json["load"].text()) {
        Ok(load) if !load.0.is_empty() => {
            Ok(doc::command(format!("load {} {}", target(workload), quote(&load.to_string()))))
        }
        _ => Err(blame_key(&slots(), "load", "Write one such as cpu=1500m, or memory=2Gi.")),
    }
}
