//! Walks a scenario: its objects, steps, expectations and files, and the lessons inside it.

use std::sync::Arc;

use podyard_kubectl::{Part, rewrite_line};
use podyard_model::Json;

use super::values::Place;
use super::{LeftOut, Private, Text, Walk, is_placeholder};
use crate::{Expectation, Object, Scenario, Step};

/// These fail to parse, as the lines that they replace did.
const WITH_VARIABLE: &str = "$A_LINE_WITH_A_VARIABLE_WAS_LEFT_OUT";
const UNPARSED: &str = "'a line that did not parse was left out";
/// The fields of `view` that the page reads, but for `work`, which holds a scenario.
const VIEW_FIELDS: [&str; 9] =
    ["compare", "groupBy", "guided", "handIn", "lesson", "panel", "panels", "paused", "select"];

impl Walk<'_> {
    pub fn scenario(&mut self, scenario: &mut Scenario) {
        let work = scenario.view["work"].as_str().map(String::from);
        self.own_parts(scenario);
        for (name, text) in std::mem::take(&mut scenario.files).iter() {
            if scenario.course.contains(name) {
                scenario.files.insert(name.clone(), self.lesson(text));
            } else {
                self.add_file(scenario, name, text);
            }
        }
        scenario.view.set("work", work.map(|text| self.lesson(&text)));
    }

    fn lesson(&mut self, text: &str) -> String {
        let Ok(mut lesson) = Scenario::parse(text) else {
            return self.hide_text(Private::Data, text);
        };
        self.own_parts(&mut lesson);
        for (name, text) in std::mem::take(&mut lesson.files).iter() {
            self.add_file(&mut lesson, name, text);
        }
        lesson.to_text()
    }

    fn add_file(&mut self, scenario: &mut Scenario, name: &str, text: &str) {
        let name = self.rewriter.text(Text::FileName, name);
        scenario.files.insert(name, self.document(text));
    }

    /// All but the files.
    fn own_parts(&mut self, scenario: &mut Scenario) {
        scenario.controls = self.controls(scenario);
        self.objects(Arc::make_mut(&mut scenario.objects).as_mut_slice());
        for other in std::mem::take(&mut scenario.others).iter() {
            self.rewriter.left_out(LeftOut::object(other));
        }
        self.steps(&mut scenario.steps);
        self.steps(&mut scenario.solution);
        self.expectations(&mut scenario.expect);
        self.expectations(&mut scenario.goal);
        for variant in &mut scenario.variants {
            self.objects(&mut variant.objects);
            self.steps(variant.steps.as_deref_mut().unwrap_or_default());
            self.expectations(&mut variant.expect);
        }
        // The text that had the repeated keys is not shared, so a link carries what was said of it.
        scenario.notices.splice(0..0, std::mem::take(&mut scenario.losses));
        for notice in &mut scenario.notices {
            notice.message = self.rewriter.text(Text::Prose, &notice.message);
        }
        let view = scenario.view.entries().iter();
        let read = view.filter(|(field, _)| VIEW_FIELDS.contains(&field.as_str()));
        let view = Json::map(read.cloned().collect());
        scenario.view = if view.is_empty() { Json::Null } else { view };
    }

    fn objects(&mut self, objects: &mut [Object]) {
        for object in objects {
            let json = self.object(object.kind, &object.json);
            // What is unchanged stays shared with the original.
            if json != object.json {
                object.json = json;
            }
        }
    }

    fn steps(&mut self, steps: &mut [Step]) {
        for step in steps {
            step.run = self.line(&step.run);
            step.stdin = step.stdin.as_ref().map(|text| self.document(text));
            self.expectations(&mut step.expect);
        }
    }

    pub fn line(&mut self, line: &str) -> String {
        rewrite_line(line, &mut |part, text| self.part(part, text)).unwrap_or_else(|_| {
            let stand_in = if line.contains(['$', '`']) { WITH_VARIABLE } else { UNPARSED };
            if line != stand_in {
                self.rewriter.left_out(LeftOut::UnparsedLine);
            }
            stand_in.into()
        })
    }

    fn part(&mut self, part: Part, text: &str) -> String {
        match part {
            Part::Query => self.rewriter.text(Text::Query, text),
            Part::Goal => self.rewriter.text(Text::Prose, text),
            Part::Pattern => self.rewriter.text(Text::Pattern, text),
            // It was private once, and keeps its place in the numbering.
            _ if is_placeholder(text) => self.hide_text(Private::CommandWord, text),
            Part::Name => self.name(text),
            Part::Prefix => self.rewriter.text(Text::Prefix, text),
            Part::Image => self.image(text),
            Part::FileName | Part::DataKey => self.rewriter.text(Text::FileName, text),
            Part::Selector => self.selector(text),
            Part::Setting => self.setting(Private::CommandWord, text),
            Part::FieldValue => self.name_or_setting(text),
            Part::Annotation => self.annotation(text),
            Part::Patch => self.patch(text),
            Part::Document => self.document(text),
            Part::DataValue => self.data(text),
            Part::EnvValue => self.hide_text(Private::Env, text),
            Part::Argument => self.hide_text(Private::Argument, text),
            Part::Unread => self.hide_text(Private::CommandWord, text),
        }
    }

    /// `key=value`, or `key-`.
    fn annotation(&mut self, change: &str) -> String {
        let (key, value) = match change.split_once('=') {
            Some((key, value)) => (key, Some(value)),
            None => (change.strip_suffix('-').unwrap_or(change), None),
        };
        let (key, place) = self
            .child(Place::annotations(), key)
            .unwrap_or((super::PLACEHOLDER.into(), Place::annotations().unknown()));
        match value {
            Some(value) => {
                let value = self.value(place, &value.into()).unwrap_or_default();
                format!("{key}={}", value.text())
            }
            None => format!("{key}-"),
        }
    }

    fn expectations(&mut self, expectations: &mut [Expectation]) {
        for expectation in expectations {
            let mut json = expectation.json().clone();
            for path in ["equals", "output", "pods.message"] {
                json.set(path, self.quoted(json.at(path)));
            }
            if let Ok(rewritten) = Expectation::parse(&json) {
                *expectation = rewritten;
            }
        }
    }

    /// What an expectation compares with may be a private value of the scenario.
    fn quoted(&mut self, json: &Json) -> Json {
        match json {
            Json::Str(text) => self.rewriter.text(Text::Prose, text).into(),
            Json::List(items) => Json::list(items.iter().map(|item| self.quoted(item))),
            Json::Map(entries) => Json::map(
                entries.iter().map(|(key, value)| (key.clone(), self.quoted(value))).collect(),
            ),
            other => other.clone(),
        }
    }
}
