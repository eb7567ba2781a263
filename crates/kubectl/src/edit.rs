//! `kubectl edit`: the editor belongs to the caller, and what it saves becomes a patch.

use podyard_model::yaml::{documents, to_yaml};
use podyard_model::{Json, Ref};

use crate::context::Context;
use crate::failure::{Outcome, bail};
use crate::select::targets;
use crate::{patch, quote};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditRequest {
    pub id: Ref,
    /// The object as YAML.
    pub text: String,
}

pub fn edit(cx: &mut Context) -> Outcome {
    match &targets(cx, &cx.args.words)?[..] {
        [] => {}
        [id] => cx.out.edit = Some(EditRequest { id: id.clone(), text: to_yaml(&cx.fetch(id)?) }),
        _ => bail!("Podyard edits one object at a time"),
    }
    Ok(())
}

/// The command line that makes the edit, or `None` if nothing changed.
pub fn edit_as_patch(request: &EditRequest, edited: &str) -> Result<Option<String>, String> {
    let read = |text: &str| -> Result<Vec<Json>, String> {
        Ok(documents(text)
            .map_err(|why| why.to_string())?
            .into_iter()
            .filter(|json| !json.is_null())
            .collect())
    };
    let (before, after) = (read(&request.text)?, read(edited)?);
    let (before, after) = match (&before[..], &after[..]) {
        (_, []) => return Ok(None),
        ([before], [after]) if after.is_map() => (before, after),
        _ => return Err("the text must hold one object".into()),
    };
    if ["apiVersion", "kind", "metadata.name", "metadata.namespace"]
        .iter()
        .any(|path| before.at(path) != after.at(path))
    {
        return Err("apiVersion, kind, name and namespace cannot be changed".into());
    }
    let patch = patch::difference(before, after);
    let Ref { kind, key } = &request.id;
    let namespace =
        if kind.is_namespaced() { format!(" -n {}", quote(&key.namespace)) } else { String::new() };
    let target = format!("{} {}{namespace}", kind.name().to_lowercase(), quote(&key.name));
    Ok((!patch.is_empty())
        .then(|| format!("kubectl patch {target} --type=merge -p {}", quote(&patch.to_string()))))
}
