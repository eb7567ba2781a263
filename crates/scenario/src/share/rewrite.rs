//! Visits every place in a scenario where an object or a command can be.

use std::sync::Arc;

use podyard_model::{Json, yaml};

use super::command;
use crate::{Scenario, Step};

pub(super) trait Rewriter {
    /// An object, a list of them, or a patch.
    fn object(&mut self, json: &mut Json);
    /// The words of one simple command.
    fn words(&mut self, words: &mut [String]);
    /// What to put in place of a text that does not parse.
    fn unreadable(&mut self, text: &str) -> Option<String>;
    /// One of the scenario's files. They come after the commands that read them.
    fn file(&mut self, _name: &str, content: &str) -> String
    where
        Self: Sized,
    {
        text(content, self)
    }
}

/// Fails to parse, as the text that it replaces did.
pub(super) const UNREADABLE: &str = "[a text that did not parse was left out\n";

pub(super) fn scenario(scenario: &mut Scenario, rewriter: &mut impl Rewriter) {
    story(scenario, rewriter);
    let is_lesson = |name: &String| scenario.course.contains(name);
    for (name, content) in scenario.files.iter_mut() {
        *content = match is_lesson(name).then(|| Scenario::parse(content)) {
            Some(Ok(mut lesson)) => {
                story(&mut lesson, rewriter);
                for (name, content) in lesson.files.iter_mut() {
                    *content = rewriter.file(name, content);
                }
                Scenario { others: Arc::default(), ..lesson }.to_text()
            }
            _ => rewriter.file(name, content),
        };
    }
}

fn story(scenario: &mut Scenario, rewriter: &mut dyn Rewriter) {
    Arc::make_mut(&mut scenario.objects)
        .iter_mut()
        .for_each(|object| rewriter.object(&mut object.json));
    steps(&mut scenario.steps, rewriter);
    steps(&mut scenario.solution, rewriter);
    for variant in &mut scenario.variants {
        variant.objects.iter_mut().for_each(|object| rewriter.object(&mut object.json));
        steps(variant.steps.as_deref_mut().unwrap_or_default(), rewriter);
    }
}

fn steps(steps: &mut [Step], rewriter: &mut dyn Rewriter) {
    for step in steps {
        step.run = command::rewrite(&step.run, rewriter);
        step.stdin = step.stdin.as_ref().map(|stdin| text(stdin, rewriter));
    }
}

/// A text that has nothing to change stays as it was written, unless it has comments.
pub(super) fn text(text: &str, rewriter: &mut dyn Rewriter) -> String {
    let Ok(before) = yaml::documents(text) else {
        return rewriter.unreadable(text).unwrap_or_else(|| text.into());
    };
    let mut after = before.clone();
    after.iter_mut().for_each(|json| rewriter.object(json));
    // A setting that was commented out can hold a secret too.
    let has_comment =
        text.lines().any(|line| line.trim_start().starts_with('#') && line.contains([':', '=']));
    if after == before && !has_comment {
        return text.into();
    }
    after.retain(|json| !json.is_null());
    match &after[..] {
        [json] if text.trim_start().starts_with(['{', '[']) => {
            format!("{json}{}", if text.ends_with('\n') { "\n" } else { "" })
        }
        all => all.iter().map(yaml::to_yaml).collect::<Vec<_>>().join("---\n"),
    }
}
