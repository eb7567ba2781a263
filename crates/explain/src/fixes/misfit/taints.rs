//! Changes for a node that is cordoned or tainted.

use podyard_model::{Json, Taint, obj};

use super::Misfit;
use crate::fixes::{Change, Command, cost};
use crate::plain::remover_of;
use crate::words::joined;

pub(super) fn uncordon(misfit: &Misfit) -> Change {
    let node = &misfit.node.spec.name;
    let command = Command::uncordon(node);
    let cost = misfit.cost_of_opening(cost::CORDON);
    Change::by_command("uncordon", format!("uncordon {node}"), cost, command)
}

pub(super) fn changes(misfit: &Misfit) -> Vec<Change> {
    let node = &misfit.node.spec;
    let taints: Vec<Taint> = node
        .untolerated(&misfit.pod.spec().tolerations)
        .filter(|taint| taint.effect.is_hard() && taint.key != Taint::UNSCHEDULABLE)
        .cloned()
        .collect();
    // The node's own state sets these, and tolerating them would not make it work.
    let state = taints.iter().find_map(|taint| taint.key.strip_prefix("node.kubernetes.io/"));
    let remover = taints.iter().find_map(|taint| remover_of(&taint.key));
    let mut changes = match (state, remover) {
        (Some(state), _) => vec![repair(&node.name, state)],
        (None, Some(remover)) => vec![start_remover(remover, &node.name, &taints)],
        (None, None) => vec![untaint(&node.name, &taints), tolerate(&taints)],
    };
    for change in &mut changes {
        change.cost = misfit.cost_of_opening(change.cost);
    }
    changes
}

/// `state` is the end of a taint's key, such as `disk-pressure` or `unreachable`.
fn repair(node: &str, state: &str) -> Change {
    if let Some(resource) = state.strip_suffix("-pressure") {
        return relieve_pressure(node, resource);
    }
    let command = Command::start_kubelet(node);
    Change::by_command("repair", format!("bring {node} back"), cost::NODE_LABEL, command)
}

pub(crate) fn relieve_pressure(node: &str, resource: &str) -> Change {
    let title = format!("relieve the {resource} pressure on {node}");
    let command = Command::new(format!("pressure {node} {resource} off"));
    Change::by_command("repair", title, cost::NODE_LABEL, command)
}

fn start_remover(remover: &str, node: &str, taints: &[Taint]) -> Change {
    let title = format!("get {remover} running, which takes the taint off {node}");
    Change::by_command("repair", title, cost::ROOT_CAUSE, removal(node, taints))
        .noting("The command only stands for that: by hand it would leave the node unprepared.")
}

fn removal(node: &str, taints: &[Taint]) -> Command {
    let mut run = format!("kubectl taint node {node}");
    for taint in taints {
        run += &format!(" {}:{}-", taint.key, taint.effect.name());
    }
    Command::new(run)
}

fn untaint(node: &str, taints: &[Taint]) -> Change {
    let list = joined(taints, " and ");
    let title = format!("remove the taint {list} from {node}");
    Change::by_command(&format!("untaint {list}"), title, cost::NODE_TAINT, removal(node, taints))
}

pub(crate) fn tolerate(taints: &[Taint]) -> Change {
    let list = joined(taints, " and ");
    let title = format!("tolerate the taint {list}");
    let tolerations: Vec<Json> = taints.iter().map(toleration).collect();
    Change::of_spec(&format!("tolerate {list}"), title, cost::POD, move |spec| {
        spec["tolerations"].items_mut().extend(tolerations.clone());
    })
}

fn toleration(taint: &Taint) -> Json {
    let effect = taint.effect.name();
    if taint.value.is_empty() {
        obj! {"key" => &taint.key, "operator" => "Exists", "effect" => effect}
    } else {
        obj! {"key" => &taint.key, "value" => &taint.value, "effect" => effect}
    }
}
