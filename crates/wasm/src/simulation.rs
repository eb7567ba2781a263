//! The JavaScript library's object. The comments on its methods become the package's documentation.

use podyard_model::VersionReading;
use podyard_picture::svg;
use podyard_scenario::{Halt, Player, Scenario, Step, link, work_budget};
use wasm_bindgen::prelude::*;

use crate::types::Output;

/// The largest whole number that JavaScript holds exactly.
const LARGEST_SEED: f64 = ((1_u64 << 53) - 1) as f64;

/// One variant of a scenario, played on demand.
#[wasm_bindgen]
pub struct Simulation {
    player: Player,
    /// What each call may spend.
    budget: u64,
}

#[wasm_bindgen]
impl Simulation {
    /// Use `load`, which starts the engine first.
    #[wasm_bindgen(constructor)]
    pub fn new(
        text: &str,
        variant: Option<String>,
        seed: Option<f64>,
        release: Option<String>,
    ) -> Result<Self, JsError> {
        let address =
            Some(text.trim()).filter(|text| !text.contains(['\n', ' ']) && link::is_link(text));
        let mut scenario = match address {
            Some(address) => Scenario::parse(&link::decode(address)?)?,
            None => Scenario::parse(text)?,
        };
        if let Some(seed) = seed {
            if seed.fract() != 0.0 || !(0.0..=LARGEST_SEED).contains(&seed) {
                return Err(JsError::new("the seed must be a whole number, 0 or more"));
            }
            scenario.seed = seed as u64;
        }
        if let Some(text) = release.or_else(|| link::option(address?, "release")) {
            let reading = VersionReading::parse(&text);
            scenario
                .choose_release(reading.map_err(|why| JsError::new(&format!("release: {why}")))?);
        }
        let variant = variant.or_else(|| link::option(address?, "variant"));
        let player = Player::new(&scenario, variant.as_deref())?;
        Ok(Self { player, budget: work_budget(&scenario) })
    }

    /// The simulated clock.
    #[wasm_bindgen(getter)]
    pub fn seconds(&self) -> f64 {
        self.player.now() as f64 / 1000.0
    }

    /// Lets time pass, running the scenario's steps as they come due.
    pub fn advance(&mut self, seconds: f64) -> Result<(), JsError> {
        if seconds.is_nan() || seconds < 0.0 {
            return Err(JsError::new(
                "the time to advance by must be a number of seconds, 0 or more",
            ));
        }
        let until = self.player.now().saturating_add((seconds * 1000.0).round() as i64);
        reached(self.player.advance(until, self.budget))
    }

    /// Plays to the end of the story.
    pub fn finish(&mut self) -> Result<(), JsError> {
        reached(self.player.finish(self.budget))
    }

    /// Runs a command now, to its end. Steps that have not started are dropped.
    #[wasm_bindgen(unchecked_return_type = "Output")]
    pub fn run(&mut self, command: &str, stdin: Option<String>) -> Result<JsValue, JsError> {
        self.advance(0.0)?;
        self.player.push_step(Step { stdin, wait: Some(0), ..Step::new(command) })?;
        self.finish()?;
        let output =
            self.player.played().last().map(|step| step.output.clone()).unwrap_or_default();
        let output =
            Output { exit_code: output.exit_code, stdout: output.stdout, stderr: output.stderr };
        Ok(serde_wasm_bindgen::to_value(&output)?)
    }

    /// The state at this moment, and what has happened so far.
    #[wasm_bindgen(unchecked_return_type = "Report")]
    pub fn report(&self) -> Result<JsValue, JsValue> {
        js_sys::JSON::parse(&self.report_text().map_err(JsError::from)?)
    }

    /// The report, with each finding's `fixes`. Every fix is tried on a copy, which takes time.
    #[wasm_bindgen(js_name = reportWithFixes, unchecked_return_type = "Report")]
    pub fn report_with_fixes(&self) -> Result<JsValue, JsValue> {
        js_sys::JSON::parse(&self.report_with_fixes_text().map_err(JsError::from)?)
    }

    /// The cluster's picture, with the nodes grouped by a label (by default the zone).
    pub fn svg(&self, #[wasm_bindgen(js_name = groupBy)] group_by: Option<String>) -> String {
        svg(self.player.world(), group_by.as_deref())
    }
}

impl Simulation {
    pub fn report_with_fixes_text(&self) -> std::io::Result<String> {
        let mut bytes = Vec::new();
        let public = self.player.in_public().map_err(std::io::Error::other)?;
        public.write_report_with_fixes(&mut bytes)?;
        Ok(String::from_utf8(bytes).expect("JSON is UTF-8"))
    }

    pub fn report_text(&self) -> std::io::Result<String> {
        let mut bytes = Vec::new();
        self.player.write_report(&mut bytes)?;
        Ok(String::from_utf8(bytes).expect("JSON is UTF-8"))
    }
}

fn reached(halt: Halt) -> Result<(), JsError> {
    match halt {
        Halt::Reached => Ok(()),
        Halt::OutOfBudget => Err(JsError::new("the run stopped at its work budget")),
        Halt::OutOfTime => Err(JsError::new("the run stopped at the limit of simulated time")),
    }
}
