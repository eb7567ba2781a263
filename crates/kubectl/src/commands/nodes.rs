//! `cordon`, `uncordon` and the start of `drain`.

use podyard_model::{Kind, Ref};

use crate::context::Context;
use crate::failure::{Outcome, bail};
use crate::select::targets;
use crate::tasks::drain::Drain;

/// The nodes that `NODE...` or a selector names.
pub fn named_nodes(cx: &mut Context) -> Outcome<Vec<Ref>> {
    let words = &cx.args.words;
    let nodes = match (words.is_empty(), cx.args.text("selector").is_empty()) {
        (true, true) => return Err(cx.usage(&format!("USAGE: {} NODE [flags]", cx.command))),
        (false, false) => {
            return Err(cx.usage("cannot specify both a node name and a --selector option"));
        }
        (true, false) => vec!["nodes".to_owned()],
        (false, true) => words
            .iter()
            .map(|word| if word.contains('/') { word.clone() } else { format!("node/{word}") })
            .collect(),
    };
    let nodes = targets(cx, &nodes)?;
    if let Some(other) = nodes.iter().find(|id| id.kind != Kind::Node) {
        bail!("expected resource of type node, got {:?}", other.kind.plural());
    }
    Ok(nodes)
}

fn set_cordon(cx: &mut Context, nodes: &[Ref], on: bool) {
    cx.change_each(nodes, &mut |_, node, _| {
        let was_on = node.at("spec.unschedulable").is_true();
        node.set("spec.unschedulable", on.then_some(true));
        Ok(match (was_on, on) {
            (false, true) => "cordoned",
            (true, true) => "already cordoned",
            (true, false) => "uncordoned",
            (false, false) => "already uncordoned",
        })
    });
}

pub fn cordon(cx: &mut Context) -> Outcome {
    let nodes = named_nodes(cx)?;
    set_cordon(cx, &nodes, cx.command == "cordon");
    Ok(())
}

pub fn drain(cx: &mut Context) -> Outcome {
    let nodes = named_nodes(cx)?;
    let drain = Drain::new(cx, &nodes)?;
    if cx.out.exit_code == 0 {
        set_cordon(cx, &nodes, true);
        drain.start(cx);
    }
    Ok(())
}
