//! `descheduler/v1alpha1`: each strategy becomes a profile of its own, as descheduler 0.28 had it.

use podyard_model::{Invalid, Json, Parsed, Segment, obj};

use super::{Policy, empty_policy, profile_json, unknown_plugin, within};
use crate::descheduler::Strategy;

pub(super) const EVICTOR_FIELDS: [&str; 5] = [
    "evictLocalStoragePods",
    "evictSystemCriticalPods",
    "evictFailedBarePods",
    "evictDaemonSetPods",
    "ignorePvcPods",
];

pub(super) fn parse(json: &Json, notices: &mut Vec<Invalid>) -> Parsed<Policy> {
    let mut shared = json.clone();
    let evictor = Json::fields(EVICTOR_FIELDS.map(|field| (field, shared.remove(field))).into());
    shared.remove("strategies");
    if !shared.remove("profiles").is_null() {
        notices
            .push(Invalid::new("they are ignored beside v1alpha1's strategies").within("profiles"));
    }
    shared.extend(&empty_policy());
    let mut policy = Policy::without_profiles(&shared)?;
    within(&Segment::Key("strategies".into()), notices, |notices| {
        for (name, entry) in
            json["strategies"].entries().iter().filter(|(_, entry)| entry["enabled"].is_true())
        {
            within(&Segment::Key(name.clone()), notices, |notices| match Strategy::named(name) {
                Some(strategy) => policy
                    .add_converted(profile(strategy, &entry["params"], evictor.clone()), notices),
                None => {
                    notices.push(unknown_plugin(name));
                    Ok(())
                }
            })?;
        }
        Ok(())
    })?;
    Ok(policy)
}

fn profile(strategy: Strategy, params: &Json, mut evictor: Json) -> Json {
    let mut args = obj! {};
    let mut loose = params.clone();
    evictor.set("priorityThreshold.value", loose.remove("thresholdPriority"));
    evictor.set("priorityThreshold.name", loose.remove("thresholdPriorityClassName"));
    evictor.set(
        "nodeFit",
        Some(loose.remove("nodeFit")).filter(|_| strategy != Strategy::PodLifeTime),
    );
    if loose.remove("includeSoftConstraints").is_true() {
        args.set("constraints", Json::list(["DoNotSchedule", "ScheduleAnyway"]));
    }
    let groups = [
        "nodeResourceUtilizationThresholds",
        "podLifeTime",
        "podsHavingTooManyRestarts",
        "removeDuplicates",
        "failedPods",
    ];
    for group in groups {
        args.extend(&loose.remove(group));
    }
    args.extend(&loose);
    for phase in args.remove("podStatusPhases").items() {
        args["states"].items_mut().push(phase.clone());
    }
    if matches!(strategy, Strategy::LowNodeUtilization | Strategy::HighNodeUtilization) {
        let namespaces = args.remove("namespaces");
        args.set("evictableNamespaces", namespaces);
    }
    profile_json(&format!("strategy-{}-profile", strategy.name()), evictor, vec![(strategy, args)])
}
