//! `patch` and `scale`.

use podyard_engine::ApiError;
use podyard_model::Kind;

use crate::context::Context;
use crate::failure::{Failure, Outcome, bail};
use crate::patch::by_type;
use crate::select::{select, targets};

pub fn patch(cx: &mut Context) -> Outcome {
    let text = match (cx.args.get("patch"), cx.args.get("patch-file")) {
        (Some(text), None) => text.to_owned(),
        (None, Some(path)) => cx.read(path)?.to_owned(),
        (None, None) => {
            bail!("must specify --patch or --patch-file containing the contents of the patch")
        }
        _ => bail!("cannot specify --patch and --patch-file together"),
    };
    for id in targets(cx, &cx.args.words)? {
        match cx.args.text("subresource") {
            "" | "scale" => {}
            "status" if id.kind == Kind::Node => {}
            other => bail!("Podyard cannot patch the {other} of a {}", id.kind),
        }
        let old = cx.fetch(&id)?;
        let new = by_type(id.kind, &old, cx.args.get("type").unwrap_or("strategic"), &text)?;
        let (stored, differs) = cx.store(&id, &old, new)?;
        cx.report(id.kind, stored, if differs { "patched" } else { "patched (no change)" });
    }
    Ok(())
}

pub fn scale(cx: &mut Context) -> Outcome {
    cx.required("replicas")?;
    let Some(replicas @ 0..) = cx.args.int("replicas") else {
        bail!(
            "The --replicas=COUNT flag is required, and COUNT must be greater than or equal to 0"
        );
    };
    let selection = select(cx, &cx.args.words, false)?;
    if selection.found.is_empty() {
        let cause =
            selection.missing.first().map(|id| format!(" {}", ApiError::NotFound(id.clone())));
        bail!("no objects passed to scale{}", cause.unwrap_or_default());
    }
    let expected = cx.args.int("current-replicas").filter(|count| *count >= 0);
    cx.change_each(&selection.found, &mut |_, json, _| {
        let Some(current) = json.at("spec.replicas").int() else {
            return Err(Failure(
                "Error from server (NotFound): the server could not find the requested resource"
                    .into(),
            ));
        };
        if let Some(expected) = expected.filter(|expected| *expected != current) {
            bail!("Expected replicas to be {expected}, was {current}");
        }
        json.set("spec.replicas", replicas);
        Ok("scaled")
    });
    selection.report_missing(cx);
    Ok(())
}
