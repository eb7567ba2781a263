//! The goals that an author can set for a selected object.

use podyard_explain::words::counted;
use podyard_model::{HOSTNAME, Json, Kind, Ref, ZONE, obj};
use podyard_scenario::Expectation;

use crate::Refusal;
use crate::desk::Desk;

/// Only a DaemonSet gives its pods this label.
const NO_DAEMON: &str = "!pod-template-generation";

/// What a goal says of its object.
#[derive(Clone, Copy)]
pub enum Claim {
    Ready,
    OnNodes,
    InZones,
    Untroubled,
    AtMost,
    Cordoned,
    Open,
    Tainted,
    Exists,
    Gone,
}

impl Claim {
    /// What the form for a new goal offers.
    pub fn offered_for(id: &Ref) -> &'static [Claim] {
        use Claim::*;
        if id.kind == Kind::Node {
            &[AtMost, Ready, Cordoned, Open, Tainted, Exists]
        } else if id.kind.runs_pods() {
            &[Ready, OnNodes, InZones, Untroubled, Exists, Gone]
        } else {
            &[Exists, Gone]
        }
    }

    /// Its option in that form.
    pub fn words(self) -> &'static str {
        match self {
            Claim::Ready => "has this many ready pods, or more",
            Claim::OnNodes => "has ready pods on this many nodes, or more",
            Claim::InZones => "has ready pods in this many zones, or more",
            Claim::Untroubled => "has no finding",
            Claim::AtMost => "has this many pods or fewer, beside daemons",
            Claim::Cordoned => "is cordoned",
            Claim::Open => "is not cordoned",
            Claim::Tainted => "has a taint",
            Claim::Exists => "exists",
            Claim::Gone => "is gone",
        }
    }
}

impl Desk {
    /// A pod's name is chance, so a goal is about its workload.
    pub fn goal_subject(&self, id: Ref) -> Ref {
        let cluster = self.world().cluster();
        match cluster.pod_named(&id.key) {
            Some(pod) if id.kind == Kind::Pod => cluster.workload_or_pod(pod),
            _ => id,
        }
    }

    /// `filled` is the form for a new goal.
    pub fn add_goal(&mut self, id: &Ref, claim: Claim, filled: &Json) -> Result<String, Refusal> {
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
fn goal(id: &Ref, claim: Claim, count: i64) -> (Json, String) {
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
        Claim::Ready => return (enough, format!("has {} or more", counted(count, "ready pod"))),
        Claim::OnNodes => {
            let words = format!("is ready on {} or more", counted(count, "node"));
            return (with(&enough, obj! {"distinct" => HOSTNAME}), words);
        }
        Claim::InZones => {
            let words = format!("is ready in {} or more", counted(count, "zone"));
            return (with(&enough, obj! {"distinct" => ZONE}), words);
        }
        Claim::AtMost => {
            let words = format!("has at most {} beside daemons", counted(count, "pod"));
            let pods = with(&pods(None), obj! {"selector" => NO_DAEMON});
            return (obj! {"pods" => pods, "count" => format!("<={count}")}, words);
        }
        Claim::Untroubled => {
            obj! {"finding" => "any", "subject" => id.key.to_string(), "count" => 0}
        }
        Claim::Cordoned => cordon(true),
        Claim::Open => cordon(false),
        Claim::Tainted => with(&object, obj! {"field" => "spec.taints"}),
        Claim::Gone => with(&object, obj! {"count" => 0}),
        Claim::Exists => object.clone(),
    };
    (json, claim.words().into())
}
