//! Reads texts: a clean file strictly, and a paste for whatever can be made of it.

use std::sync::Arc;

use podyard_explain::words::counted;
use podyard_model::{
    Invalid, Json, Kind, NOT_REPRODUCED, UNREAD, Version, VersionReading, obj, yaml,
};
use podyard_paste::{
    Completed, Paste, Skipped, Why, is_manifest, needs_nodes_supposed, without_margin,
};

use super::collect::Found;
use super::origin::Piece;
use super::{Origin, Remark, Source};
use crate::{Halt, Object, Player, Problem, Scenario, findings_and_remarks, release, work_budget};

const NOTHING_FOUND: &str = "the input has no Kubernetes object and no Scenario. Give manifests, \
    the output of kubectl get or describe, or a FailedScheduling message";
const ONLY_NODES_USED: &str = "Beside a Scenario that has steps or pods of its own, only the nodes \
    of pasted output are used. To play its pods and messages, give it without the Scenario.";
const MOST_SKIPS_NAMED: usize = 12;

#[derive(Default)]
struct Reader {
    found: Found,
    paste: Paste,
    /// With the name of the file.
    skipped: Vec<(Option<String>, Skipped)>,
    /// Whether some text has several stretches of YAML, of which one may fail.
    has_blocks: bool,
    /// Whether some text is more than a clean file.
    has_pasted_text: bool,
}

pub(super) fn read(sources: Vec<Source>) -> Result<Found, Problem> {
    let mut reader = Reader::default();
    for source in sources {
        reader.read(source)?;
    }
    reader.finish()
}

impl Reader {
    fn read(&mut self, source: Source) -> Result<(), Problem> {
        let file = Some(source.name).filter(|name| !name.is_empty());
        let whole = Arc::new(Piece { file, lines_before: 0, text: without_margin(source.text) });
        let reading = whole.read();
        if !reading.as_ref().is_ok_and(|reading| reading.documents.iter().all(is_manifest)) {
            let paste = Paste::read(&whole.text);
            // A file that is meant as YAML and has a mistake gets its error.
            if paste.has_output() || paste.has_surroundings || paste.shows_trouble() {
                let named = self.found.server_version.or_else(|| release::of_server(&whole.text));
                self.found.server_version = named;
                return self.take_paste(paste, &whole.file);
            }
        }
        self.found.take_piece(whole, reading?)
    }

    fn take_paste(&mut self, mut paste: Paste, file: &Option<String>) -> Result<(), Problem> {
        self.has_blocks |= paste.yaml_blocks > 1;
        self.has_pasted_text = true;
        let is_all = paste.yaml_blocks == 1 && !paste.has_output();
        for skipped in std::mem::take(&mut paste.skipped) {
            let is_cut_off = skipped.lines == 1 && !paste.manifests.is_empty();
            match skipped.why {
                Why::BrokenStory(line, message) => return Err(problem(file, line, message)),
                Why::Broken(line, message) if is_all && !is_cut_off => {
                    return Err(problem(file, line, message));
                }
                _ => self.skipped.push((file.clone(), skipped)),
            }
        }
        for stretch in std::mem::take(&mut paste.manifests) {
            let (line, lines) = (stretch.lines_before + 1, stretch.text.lines().count());
            let piece = Arc::new(Piece {
                file: file.clone(),
                lines_before: stretch.lines_before,
                text: stretch.text,
            });
            match self.found.take_piece(piece.clone(), piece.read()?) {
                Err(fault) if is_all => return Err(fault),
                Err(fault) => {
                    self.found.pieces.pop();
                    let why = Why::Broken(fault.line.unwrap_or(line), fault.message);
                    self.skipped.push((file.clone(), Skipped { line, lines, why }));
                }
                Ok(()) => {}
            }
        }
        self.tell_of_commands(&paste);
        self.paste.join(paste);
        Ok(())
    }

    /// Beside output, a command tells how that came about and is not meant to be run again.
    fn tell_of_commands(&mut self, paste: &Paste) {
        if paste.has_output() {
            return;
        }
        for (line, command) in paste.unrun.iter().take(MOST_SKIPS_NAMED) {
            // Links carry this notice.
            let shown = crate::share::public_line(command);
            if shown.starts_with(['\'', '$']) {
                continue;
            }
            let program: Vec<&str> = shown.split_whitespace().take(2).collect();
            self.found.notice(format!(
                "The command `{}` on line {line} is not run: make it one of a Scenario's steps.",
                program.join(" ")
            ));
        }
    }

    fn finish(mut self) -> Result<Found, Problem> {
        let has_story = self.has_story();
        let complains = self.paste.complains;
        let completed = self.complete(has_story);
        self.skipped.retain(|(_, it)| !(matches!(it.why, Why::Symptom(_)) && completed.has_cause));
        let is_read = |why: &Why| matches!(why, Why::Autoscaler(_)) && completed.has_cause;
        let skipped = self.skipped.iter().filter(|(_, it)| !is_read(&it.why));
        let unread = completed.unusable
            + completed.invalid.len()
            + skipped.map(|(_, skipped)| skipped.lines).sum::<usize>();
        let first_fault = self.first_fault(&completed);
        let is_inconclusive = completed.is_inconclusive;
        self.found.reports_trouble = (completed.has_cause || complains) && !has_story;
        let shows_trouble = self.skipped.iter().any(|(_, skipped)| skipped.why.is_trouble());
        self.apply(completed);
        if self.found.is_empty() && !shows_trouble {
            return Err(first_fault.unwrap_or(Problem::new(NOTHING_FOUND)));
        }
        self.tell_of_skips();
        let has_substance = |object: &Object| object.kind == Kind::Node || object.kind.runs_pods();
        let is_bare = self.has_pasted_text && !self.found.objects.iter().any(has_substance);
        if !has_story && (unread > 0 || is_inconclusive || is_bare) {
            self.found.objects.push(unread_mark(&unread.to_string()));
            self.found.reports_trouble = false;
        }
        Ok(self.found)
    }

    /// A Scenario with no steps and no pods only says how to play the output that is beside it.
    fn has_story(&self) -> bool {
        let Found { scenarios, objects, .. } = &self.found;
        let [(story, _)] = scenarios.as_slice() else { return !scenarios.is_empty() };
        let has_plot = ["steps", "variants"].iter().any(|field| !story["spec"][field].is_empty());
        has_plot || !self.paste.has_output() || objects.iter().any(|it| it.kind.runs_pods())
    }

    fn complete(&mut self, has_story: bool) -> Completed {
        let objects = &self.found.objects;
        let lacks_nodes =
            !has_story && needs_nodes_supposed(objects.iter().map(|it| (it.kind, &it.json)));
        if !(self.paste.has_output() || lacks_nodes || self.has_blocks && !has_story) {
            return Completed::default();
        }
        let manifests: Vec<(Kind, Json)> =
            objects.iter().map(|it| (it.kind, it.json.clone())).collect();
        let paste = std::mem::take(&mut self.paste);
        if has_story {
            if paste.has_more_than_nodes() {
                self.found.notice(ONLY_NODES_USED.into());
            }
            paste.complete_nodes(&manifests)
        } else if paste.has_output() || lacks_nodes {
            self.found.is_completed = true;
            paste.complete(&manifests)
        } else {
            Completed { invalid: Paste::invalid_among(&manifests), ..Completed::default() }
        }
    }

    /// What to say if nothing at all is of use.
    fn first_fault(&self, completed: &Completed) -> Option<Problem> {
        let invalid = completed.invalid.first().map(|(place, fault)| {
            let object = &self.found.objects[*place];
            Remark::new(object.origin.as_ref(), object.kind.to_string(), fault.clone())
                .into_problem()
        });
        invalid.or_else(|| {
            self.skipped.iter().find_map(|(file, skipped)| match &skipped.why {
                Why::Broken(line, message) => Some(problem(file, *line, message.clone())),
                _ => None,
            })
        })
    }

    fn apply(&mut self, completed: Completed) {
        let found = &mut self.found;
        for notice in completed.notices {
            found.notice(notice);
        }
        let mut changes = completed.changed;
        for (place, fault) in completed.invalid {
            let object = &found.objects[place];
            // The fault's own words may quote a value, and links carry this.
            let why =
                Invalid { path: fault.path, ..Invalid::new("it is left out, as this is invalid") };
            found.remarks.push(Remark::new(object.origin.as_ref(), object.kind.to_string(), why));
            changes.push((place, Json::Null));
        }
        for (place, json) in changes {
            let object = &mut found.objects[place];
            found.pieces.retain(|piece| {
                !object.origin.as_ref().is_some_and(|it| Arc::ptr_eq(&it.piece, piece))
            });
            object.json = json;
        }
        found.objects.retain(|object| !object.json.is_null());
        found
            .objects
            .extend(completed.added.into_iter().map(|(kind, json)| Object::new(kind, json)));
        if !completed.steps.is_empty() {
            self.add_story(Json::list(completed.steps));
        }
    }

    /// The steps that bring the trouble about go into the Scenario, which is supposed if need be.
    fn add_story(&mut self, steps: Json) {
        let found = &mut self.found;
        let mut story = if let Some((story, origin)) = found.scenarios.pop() {
            found.pieces.retain(|piece| !Arc::ptr_eq(piece, &origin.piece));
            story
        } else {
            found.is_story_supposed = true;
            let reading = found.server_version.or_else(|| release::of_nodes(&found.objects));
            let release = reading.map_or(Version::NEWEST, VersionReading::nearest);
            let spec = obj! {"title" => "Your cluster", "release" => release.to_string()};
            obj! {"apiVersion" => "podyard/v1", "kind" => "Scenario", "spec" => spec}
        };
        story.set("spec.steps", steps);
        let piece = Arc::new(Piece { file: None, lines_before: 0, text: yaml::to_yaml(&story) });
        found.pieces.push(piece.clone());
        found.scenarios.push((story, Origin { piece, document: 0, path: Default::default() }));
    }

    fn tell_of_skips(&mut self) {
        for (_, Skipped { line, lines, why }) in self.skipped.iter().take(MOST_SKIPS_NAMED) {
            let place = if *lines > 1 {
                format!("Lines {line} to {}", line + lines - 1)
            } else {
                format!("Line {line}")
            };
            // Links carry these, so none quotes the text.
            self.found.notice(match why {
                Why::NotUnderstood => format!("{place}: skipped, as not understood."),
                Why::Broken(at, _) | Why::BrokenStory(at, _) => {
                    format!("{place}: skipped, for a fault on line {at}.")
                }
                Why::OtherTrouble(what) => {
                    format!("{place}: {what}, which Podyard does not model.")
                }
                Why::Autoscaler(meaning) => {
                    format!("{place}: your autoscaler says that {meaning}.")
                }
                Why::Passed(sentence) => format!("{place}: {sentence}"),
                Why::Symptom(what) => format!("{place}: {what}, and the text does not show why."),
            });
        }
        let more = self.skipped.len().saturating_sub(MOST_SKIPS_NAMED);
        if more > 0 {
            self.found.notice(format!("The like goes for {}.", counted(more, "more place")));
        }
    }
}

fn problem(file: &Option<String>, line: usize, message: String) -> Problem {
    Problem { message, file: file.clone(), line: Some(line) }
}

/// For a text that reports a trouble. If that does not come about, the run must not end all clear.
pub(super) fn doubt_an_all_clear(scenario: &mut Scenario) {
    let Ok(mut player) = Player::new(scenario, None) else { return };
    let has_ended = player.finish(work_budget(scenario)) == Halt::Reached;
    if has_ended && findings_and_remarks(player.world()).is_empty() {
        Arc::make_mut(&mut scenario.objects).push(unread_mark(NOT_REPRODUCED));
    }
}

/// An object, so that the finding which it raises outlasts saving and sharing.
fn unread_mark(lines: &str) -> Object {
    let metadata = obj! {"name" => "unread-text", "annotations" => obj! {UNREAD => lines}};
    Object::new(
        Kind::ConfigMap,
        obj! {"apiVersion" => "v1", "kind" => "ConfigMap", "metadata" => metadata},
    )
}

/// What texts that have loaded hold, as YAML documents. Their own YAML stays as it was typed.
pub(crate) fn as_plain_yaml(sources: Vec<Source>) -> Vec<String> {
    let found = read(sources).unwrap_or_default();
    let mut documents = Vec::new();
    for Piece { text, .. } in found.pieces.iter().map(Arc::as_ref) {
        if yaml::looks_like_json(text) {
            documents.extend(yaml::documents(text).unwrap_or_default().iter().map(yaml::to_yaml));
        } else {
            documents.extend(yaml::split_documents(text).into_iter().map(String::from));
        }
    }
    let is_typed =
        |origin: &Origin| found.pieces.iter().any(|piece| Arc::ptr_eq(piece, &origin.piece));
    let objects = found
        .objects
        .iter()
        .filter(|it| !it.origin.as_ref().is_some_and(is_typed))
        .map(|it| &it.json);
    let others = found.others.iter().filter(|(_, origin)| !is_typed(origin)).map(|(json, _)| json);
    documents.extend(objects.chain(others).map(yaml::to_yaml));
    documents
}
