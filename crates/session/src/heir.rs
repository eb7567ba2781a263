//! An edit that replaces the selected pod hands the selection on to the pod's workload.

use podyard_engine::World;
use podyard_model::{Json, Key, Kind, Ref};
use podyard_view::{Focus, Request, Subject};

use crate::doc::{reference, subject};

/// The selected pod and its workload, as they were before an edit.
pub struct Heir {
    pod: Key,
    workload: Ref,
    template: Json,
    is_fix: bool,
}

fn template_of(world: &World, workload: &Ref) -> Option<Json> {
    Some(world.cluster().object(workload)?.json.at(workload.kind.template_path()).clone())
}

impl Heir {
    pub fn of(world: &World, focus: &Focus, request: &Request) -> Option<Heir> {
        let selected = reference(focus.selection.as_ref()?)?;
        let runs_commands = matches!(
            request,
            Request::Fix(_) | Request::Run(_) | Request::Submit(_) | Request::Type(_)
        );
        if !runs_commands || selected.kind != Kind::Pod {
            return None;
        }
        let workload = world.cluster().workload_or_pod(world.cluster().pod_named(&selected.key)?);
        let template = template_of(world, &workload)?;
        let is_fix = matches!(request, Request::Fix(_));
        Some(Heir { pod: selected.key, workload, template, is_fix })
    }

    /// Whoever deletes a pod by hand wants to see what comes of that, so it stays selected.
    pub fn if_due(self, world: &World) -> Option<Subject> {
        let has_changed = template_of(world, &self.workload).is_some_and(|it| it != self.template);
        let is_leaving =
            world.cluster().pod_named(&self.pod).is_none_or(|pod| pod.is_terminating());
        (has_changed || (self.is_fix && is_leaving)).then(|| subject(&self.workload))
    }
}
