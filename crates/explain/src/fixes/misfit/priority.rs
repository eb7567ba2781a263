//! The change that lets a pod preempt others.

use podyard_engine::Object;
use podyard_model::Kind;

use super::Misfit;
use crate::fixes::{Change, Command, cost};
use crate::pods::is_filler;
use crate::provenance::priority::{names_its_class, of_predecessor};

/// How far above the pods to beat a new class lies.
const HEADROOM: i64 = 1000;

/// Gives the pod the least priority class with which it can preempt here, a new one if need be.
pub(super) fn outrank(misfit: &Misfit) -> Option<Change> {
    let Misfit { world, cluster, pod, node, .. } = *misfit;
    // Nothing is known of the priorities of the pods that a filler stands for.
    if cluster.resolve(&node.pods).any(|other| is_filler(other)) && !pod.is_daemon() {
        return None;
    }
    let others =
        cluster.resolve(&node.pods).filter(|it| !misfit.is_sibling(it) && !it.is_critical());
    let priorities = others.map(|other| other.priority());
    // A daemon has no other node to go to, and a victim would be one again.
    let was_preempted = of_predecessor(world, pod).is_some();
    let rival =
        if pod.is_daemon() || was_preempted { priorities.max()? } else { priorities.min()? };
    let to_beat = rival.max(pod.priority());
    let value_of = |class: &Object| class.view.priority_class().map(|class| class.value);
    let existing = cluster
        .objects(Kind::PriorityClass)
        .filter(|class| !class.name().starts_with("system-"))
        .filter(|class| value_of(class) > Some(to_beat))
        .min_by_key(|class| value_of(class));
    let mut change = match existing {
        Some(class) => use_class("the", class.name().into(), cost::POD_RULE),
        None => {
            let name = format!("above-{to_beat}");
            let value = to_beat + HEADROOM;
            let create =
                Command::new(format!("kubectl create priorityclass {name} --value={value}"));
            let mut change = use_class("a new", name, cost::NEW_NODE);
            change.commands.push(create);
            change
        }
    };
    // A workload that was given a low class was meant to give way.
    if pod.is_daemon() || was_preempted && !names_its_class(cluster, pod) {
        change.cost = cost::ROOT_CAUSE;
    }
    Some(change)
}

fn use_class(article: &str, name: String, cost: u32) -> Change {
    let title = format!("use {article} priority class {name}, so that the pod can preempt others");
    let change = Change::of_spec("priority", title, cost, move |spec| {
        spec.remove("priority");
        spec.set("priorityClassName", &name);
    });
    change.noting("It adds no room: it decides who goes without.")
}
