//! The author's knobs, and the outcome in short.

use podyard_model::text::shortened;
use podyard_picture::{Scene, caption};
use podyard_scenario::{ControlKind, Player, Scenario};
use podyard_view::{Knob, KnobKind, Note, Outcome, Tone};

use crate::Refusal;
use crate::desk::Desk;
use crate::doc::distinct;
use crate::run::Goal;

const LONGEST_LABEL: usize = 60;
const LONGEST_CAPTION: usize = 240;

impl Desk {
    pub fn outcome(&self, scene: &Scene) -> Outcome {
        let mut caption = caption(scene);
        if caption.tone != Tone::Bad
            && let Some(failure) = failed_step(self.run.present())
        {
            caption = Note::new(Tone::Bad.symbol(), Tone::Bad, failure);
        }
        caption.text = shortened(&caption.text, LONGEST_CAPTION);
        Outcome {
            caption,
            knobs: knobs(&self.draft.scenario, self.draft.variant.as_deref(), self.run.present()),
            ready_pods: scene.ready_pods(),
            findings: distinct(scene.findings.iter().map(|it| it.kind.name().into()).collect()),
        }
    }

    pub fn turn(&mut self, knob: usize, position: usize) -> Result<String, Refusal> {
        let scenario = &self.draft.scenario;
        let variant = self.draft.variant.clone();
        let control = scenario.controls.get(knob).ok_or("There is no such control.")?;
        let turned = control.turn(scenario, variant.as_deref(), position)?;
        let change = format!("Moved {}.", shortened(&control.label, LONGEST_LABEL));
        self.set_up(turned, variant, Goal::End, change)
    }
}

fn failed_step(player: &Player) -> Option<String> {
    let last = player.played().last().filter(|played| played.output.exit_code != 0)?;
    Some(format!("The last command failed: {}", last.output.stderr.lines().last().unwrap_or("")))
}

fn knobs(scenario: &Scenario, variant: Option<&str>, player: &Player) -> Vec<Knob> {
    let short = |text: &str| shortened(text, LONGEST_LABEL);
    let mut knobs = Vec::new();
    for control in &scenario.controls {
        let setting = control.setting(scenario, variant, player.script());
        knobs.push(Knob {
            label: short(&control.label),
            kind: match control.kind {
                ControlKind::Slider => KnobKind::Slider,
                ControlKind::Switch => KnobKind::Switch,
                ControlKind::Choice => KnobKind::Choice,
                ControlKind::Button => KnobKind::Button,
            },
            positions: control.positions.iter().map(|position| short(&position.label)).collect(),
            position: setting.position,
            value: short(&setting.text),
        });
    }
    knobs
}
