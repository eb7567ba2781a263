//! OpenShift's Scheduler names a profile, which any other configuration of the scheduler overrides.

use podyard_engine::World;
use podyard_model::{Json, Kind};
use podyard_view::Command;

use crate::doc::{command, target};

const STRONGER: [Kind; 2] = [Kind::KubeSchedulerConfiguration, Kind::Policy];

/// The name of OpenShift's profile, if that is what the scheduler runs.
pub fn profile_in_force(world: &World) -> Option<&str> {
    let cluster = world.cluster();
    if STRONGER.iter().any(|kind| cluster.objects(*kind).next().is_some()) {
        return None;
    }
    cluster.objects(Kind::Scheduler).next()?.json.at("spec.profile").as_str()
}

/// Deletes what would override the profile, unless the user has only changed something else.
pub fn make_way(old: &Json, new: &Json, world: &World) -> Vec<Command> {
    let profile = new.at("spec.profile");
    let is_meant = old.at("spec.profile") != profile || old == new;
    if profile.is_empty() || !is_meant {
        return Vec::new();
    }
    let stronger = STRONGER.into_iter().flat_map(|kind| world.cluster().objects(kind));
    stronger.map(|object| command(format!("kubectl delete {}", target(&object.id)))).collect()
}
