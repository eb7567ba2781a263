//! Commands about the client and the server rather than about objects.

use podyard_model::Kind;

use crate::context::Context;
use crate::failure::Outcome;
use crate::print::align;

const CONTEXT: &str = "podyard";

pub fn set_context(cx: &mut Context) -> Outcome {
    if cx.args.words.len() != usize::from(!cx.args.on("current")) {
        return Err(cx.usage("you must specify a non-empty context name or --current"));
    }
    cx.environment.namespace = cx.namespace();
    cx.out.say(format!("Context \"{CONTEXT}\" modified."));
    Ok(())
}

pub fn current_context(cx: &mut Context) -> Outcome {
    cx.out.say(CONTEXT);
    Ok(())
}

pub fn api_resources(cx: &mut Context) -> Outcome {
    let mut text = String::from("NAME\tSHORTNAMES\tAPIVERSION\tNAMESPACED\tKIND\n");
    for kind in Kind::ALL {
        let (short, api) = (kind.short_names().join(","), kind.api_version());
        text += &format!("{}\t{short}\t{api}\t{}\t{kind}\n", kind.plural(), kind.is_namespaced());
    }
    cx.out.stdout += &align::table(&text);
    Ok(())
}

pub fn version(cx: &mut Context) -> Outcome {
    cx.out.say(concat!(
        "Podyard ",
        env!("CARGO_PKG_VERSION"),
        ", which models Kubernetes v1.34 and descheduler v0.34"
    ));
    Ok(())
}
