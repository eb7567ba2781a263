//! The goals that an author can set for a selected object.

use podyard_explain::words::counted;
use podyard_model::{HOSTNAME, Json, Kind, Ref, ZONE, obj};
use podyard_scenario::Expectation;

use crate::Refusal;
use crate::desk::Desk;

const READY: &str = "has this many ready pods, or more";
const ON_NODES: &str = "has ready pods on this many nodes, or more";
const IN_ZONES: &str = "has ready pods in this many zones, or more";
const UNTROUBLED: &str = "has no finding";
const AT_MOST: &str = "has this many pods or fewer, beside daemons";
const CORDONED: &str = "is cordoned";
const OPEN: &str = "is not cordoned";
const TAINTED: &str = "has a taint";
const EXISTS: &str = "exists";
const GONE: &str = "is gone";
/// Only a DaemonSet gives its pods this label.
const NO_DAEMON: &str = "!pod-template-generation";

impl Desk {
    /// A pod's name is chance, so a goal is about its workload.
    pub fn goal_subject(&self, id: Ref) -> Ref {
        let cluster = self.world().cluster();
        match cluster.pod_named(&id.key) {
            Some(pod) if id.kind == Kind::Pod => cluster.workload_or_pod(pod),
            _ => id,
        }
    }

    /// What the form for a new goal offers.
    pub fn claims_about(id: &Ref) -> &'static [&'static str] {
        if id.kind == Kind::Node {
            &[AT_MOST, READY, CORDONED, OPEN, TAINTED, EXISTS]
        } else if id.kind.runs_pods() {
            &[READY, ON_NODES, IN_ZONES, UNTROUBLED, EXISTS, GONE]
        } else {
            &[EXISTS, GONE]
        }
    }

    /// `filled` is that form.
    pub fn add_goal(&mut self, id: &Ref, filled: &Json) -> Result<String, Refusal> {
        let claim = filled["claim"].as_str().unwrap_or(Desk::claims_about(id)[0]);
        let (mut json, words) = goal(id, claim, filled["count"].int().unwrap_or(0));
        let mut note = format!("{} {words}", id.key.name);
        if filled["throughout"].is_true() {
            json.set("throughout", true);
            note += " at all times";
        }
        json.set("note", filled["note"].as_str().unwrap_or(&note));
        let mut scenario = self.draft.scenario.clone();
        scenario.goal.push(Expectation::parse(&json).map_err(|cause| cause.plain_message())?);
        self.revise_lesson(scenario, "Added the goal.")
    }
}

/// The expectation, and its words.
fn goal(id: &Ref, claim: &str, count: i64) -> (Json, String) {
    let name = format!("{}/{}", id.kind.name().to_lowercase(), id.key.name);
    let namespace = Some(&id.key.namespace).filter(|namespace| !namespace.is_empty());
    let pods = |ready: Option<bool>| match id.kind {
        Kind::Node => obj! {"node" => &id.key.name, "ready" => ready},
        _ => obj! {"workload" => &name, "namespace" => namespace, "ready" => ready},
    };
    let enough = obj! {"pods" => pods(Some(true)), "count" => format!(">={count}")};
    let object = obj! {"object" => &name, "namespace" => namespace};
    let with = |base: &Json, more: Json| {
        let mut json = base.clone();
        json.extend(&more);
        json
    };
    let cordon =
        |is_on: bool| with(&object, obj! {"field" => "spec.unschedulable", "equals" => is_on});
    let json = match claim {
        READY => return (enough, format!("has {} or more", counted(count, "ready pod"))),
        ON_NODES => {
            let words = format!("is ready on {} or more", counted(count, "node"));
            return (with(&enough, obj! {"distinct" => HOSTNAME}), words);
        }
        IN_ZONES => {
            let words = format!("is ready in {} or more", counted(count, "zone"));
            return (with(&enough, obj! {"distinct" => ZONE}), words);
        }
        AT_MOST => {
            let words = format!("has at most {} beside daemons", counted(count, "pod"));
            let pods = with(&pods(None), obj! {"selector" => NO_DAEMON});
            return (obj! {"pods" => pods, "count" => format!("<={count}")}, words);
        }
        UNTROUBLED => obj! {"finding" => "any", "subject" => id.key.to_string(), "count" => 0},
        CORDONED => cordon(true),
        OPEN => cordon(false),
        TAINTED => with(&object, obj! {"field" => "spec.taints"}),
        GONE => with(&object, obj! {"count" => 0}),
        _ => object.clone(),
    };
    (json, claim.into())
}
