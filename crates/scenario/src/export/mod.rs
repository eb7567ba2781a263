//! A scenario as manifests and a shell script that replay it on a test cluster with fake nodes.

mod objects;

use podyard_explain::words::listed;
use podyard_kubectl::{Translator, quote};
use podyard_model::clock::to_seconds;
use podyard_model::yaml::to_yaml;
use podyard_model::{Json, Kind};

use crate::{Object, Player, Problem, Scenario};

pub const SCRIPT: &str = "replay.sh";
const PREAMBLE: &str = include_str!("preamble.sh");

#[derive(Clone, Debug, Default)]
pub struct Export {
    /// Relative paths, none chosen by the scenario, and their text.
    pub files: Vec<(String, String)>,
    /// What the script cannot do by itself.
    pub remarks: Vec<String>,
}

/// A word for the script to print. Control characters could drive the reader's terminal.
fn shown(text: &str) -> String {
    quote(&text.replace(char::is_control, " "))
}

fn as_documents(objects: &[Json]) -> String {
    objects.iter().map(to_yaml).collect::<Vec<_>>().join("---\n")
}

pub fn export(scenario: &Scenario, variant: Option<&str>) -> Result<Export, Problem> {
    let scenario = scenario.resolved(variant)?.with_changes_as_steps();
    let script = Player::new(&scenario, None)?.script().clone();
    let mut export = Export::default();
    let mut lines = export.add_objects(&objects::for_cluster(&scenario));
    let ended = scenario.objects.iter().filter(|object| objects::has_ended(object));
    let ended = listed(ended.map(Object::id)).replace(char::is_control, " ");
    if !ended.is_empty() {
        export.remarks.push(format!("Left out, since they would run again: {ended}."));
    }
    if scenario.objects.iter().any(|object| object.kind == Kind::Veto) {
        export.remarks.push("Each Veto is left out: it stands for a webhook of your own.".into());
    }
    if scenario.objects.iter().any(|object| object.kind.is_for_node_autoscaler()) {
        export.remarks.push("Node groups and pools are left out: no node comes or goes.".into());
    }
    if let Some(quirk) = scenario.release.quirks().iter().next() {
        export.remarks.push(format!(
            "Quirks such as {} need the old release that had them.",
            quirk.quirk_name()
        ));
    }
    lines.push(format!("sleep {}", to_seconds(script.initial_wait)));
    let mut translator = Translator::new(&scenario.files, objects::prepare_input);
    for (number, step) in (1..).zip(&script.steps) {
        lines.push(format!("\nsay {}", shown(&format!("$ {}", step.run))));
        match translator.translate(&step.run, step.stdin.as_deref()) {
            Ok(line) if step.background => lines.push(format!("(\n{line}\n) &")),
            Ok(line) => lines.push(line),
            Err(why) => {
                lines.push(format!("by_hand {}", shown(&why)));
                export.remarks.push(format!(
                    "Step {number} is left to you: {}.",
                    why.replace(char::is_control, " ")
                ));
            }
        }
        if step.interrupt_after.is_some() {
            export.remarks.push(format!(
                "Step {number} was interrupted in the scenario; the script lets it run."
            ));
        }
        lines.push(format!("sleep {}", to_seconds(step.wait.unwrap_or(scenario.default_wait()))));
    }
    if script.steps.iter().any(|step| step.background) {
        lines.push("wait".into());
    }
    lines.push(
        "\nsay 'The story has ended.'\nkubectl get pods --all-namespaces --output=wide\n".into(),
    );
    for (path, text) in translator.used_files() {
        export.files.push((format!("files/{path}"), text));
    }
    let played_as = format!("say 'Podyard played this as Kubernetes {}.'", scenario.release);
    export.files.push((SCRIPT.into(), format!("{PREAMBLE}\n{played_as}\n{}", lines.join("\n"))));
    Ok(export)
}

impl Export {
    /// Returns the script's lines that create them.
    fn add_objects(&mut self, objects: &[(Kind, Json)]) -> Vec<String> {
        let file_of = |kind: Kind| match kind {
            Kind::DeploymentConfig | Kind::Scheduler | Kind::KubeDescheduler => {
                "openshift.yaml".to_owned()
            }
            _ if kind.is_policy() => format!("config/{kind}.yaml"),
            _ if kind.runs_pods() => "workloads.yaml".into(),
            _ => "cluster.yaml".into(),
        };
        let mut groups: Vec<(String, Vec<Json>)> = Vec::new();
        for (kind, json) in objects {
            let file = file_of(*kind);
            match groups.iter_mut().find(|(name, _)| *name == file) {
                Some((_, group)) => group.push(json.clone()),
                None => groups.push((file, vec![json.clone()])),
            }
        }
        let mut lines = Vec::new();
        for (file, group) in groups {
            match file.as_str() {
                // The pause lets a real cluster give each namespace its service account.
                "cluster.yaml" => lines
                    .insert(0, "kubectl apply --filename=\"$here\"/cluster.yaml\nsleep 3".into()),
                "workloads.yaml" => {
                    lines.push("kubectl create --filename=\"$here\"/workloads.yaml".into())
                }
                "openshift.yaml" => {
                    lines.push("kubectl apply --filename=\"$here\"/openshift.yaml".into());
                    self.remarks.push("Only OpenShift takes the objects in openshift.yaml.".into());
                }
                _ => self
                    .remarks
                    .push(format!("Start the component that {file} configures with that file.")),
            }
            self.files.push((file, as_documents(&group)));
        }
        lines
    }
}
