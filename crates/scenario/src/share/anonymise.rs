//! Replaces the names, label values and images of a redacted scenario, and drops its prose.

use podyard_engine::Pod;
use podyard_model::limits::SIMULATED_TIME;
use podyard_model::{Name, SortedMap, obj};

use super::pseudonyms::Pseudonyms;
use super::walk::{Rewriter, Text, Walk};
use crate::{Player, Scenario, Script, Step, Variant, work_budget};

/// The variants keep their order.
pub(super) fn anonymised(redacted: &Scenario) -> Scenario {
    let mut scenario = without_prose(redacted);
    let mut names = Pseudonyms::default();
    Walk::new(&mut names).scenario(&mut scenario.clone());
    names.assign();
    Walk::new(&mut names).scenario(&mut scenario);
    for position in 0..redacted.variants.len().max(1) {
        let name_in = |scenario: &Scenario| Some(scenario.variants.get(position)?.name.clone());
        let variant = name_in(&scenario);
        let before = Player::new(redacted, name_in(redacted).as_deref());
        let after = Player::new(&scenario, variant.as_deref());
        if let (Ok(before), Ok(after)) = (before, after)
            && let Some(script) =
                follow_generated_names(before, after, &mut names, work_budget(redacted))
        {
            scenario.set_script(variant.as_deref(), script);
        }
    }
    scenario
}

fn without_prose(original: &Scenario) -> Scenario {
    let bare_step = |step: &Step| Step { note: String::new(), expect: Vec::new(), ..step.clone() };
    let bare = |steps: &[Step]| steps.iter().map(bare_step).collect();
    let variant = |(variant, number): (&Variant, usize)| Variant {
        name: format!("variant-{number}"),
        description: String::new(),
        expect: Vec::new(),
        steps: variant.steps.as_deref().map(bare),
        ..variant.clone()
    };
    let mut files = original.files.clone();
    files.retain(|name, _| !original.course.contains(name));
    Scenario {
        seed: original.seed,
        wait: original.wait,
        initial_wait: original.initial_wait,
        descheduler_interval: original.descheduler_interval,
        release: original.release,
        steps: bare(&original.steps),
        variants: original.variants.iter().zip(1..).map(variant).collect(),
        files,
        view: obj! {"groupBy" => &original.view["groupBy"]},
        objects: original.objects.clone(),
        ..Scenario::default()
    }
}

/// A generated name is a hash of its owner's, so a step that names such a pod must be given the
/// name that the pod created in its place has now. Returns the script if that changed it.
fn follow_generated_names(
    mut before: Player,
    mut after: Player,
    names: &mut Pseudonyms,
    budget: u64,
) -> Option<Script> {
    let mut changed = None;
    for index in 0..before.script().steps.len() {
        for player in [&mut before, &mut after] {
            let left = budget.saturating_sub(player.world().work());
            player.advance_before(index, SIMULATED_TIME, left);
        }
        let run = &before.script().steps[index].run;
        let mut renames = Renames::default();
        for pod in before.world().cluster().pods().filter(|pod| pod.metadata.has("generateName")) {
            let Some(twin) = after.world().cluster().pod(pod.id) else { continue };
            for (real, generated) in generated_names(pod).zip(generated_names(twin)) {
                if run.contains(real.as_str()) {
                    renames.0.insert(names.name(real), generated.clone());
                }
            }
        }
        renames.0.retain(|guessed, generated| generated != guessed);
        if !renames.0.is_empty() {
            let mut script = after.script().clone();
            script.steps[index].run = Walk::new(&mut renames).line(&script.steps[index].run);
            after.set_script(script.clone());
            changed = Some(script);
        }
    }
    changed
}

/// The pod's own, its owner's, and its template's hash.
fn generated_names(pod: &Pod) -> impl Iterator<Item = &Name> {
    let owner = pod.owner.as_ref().map(|owner| &owner.key.name);
    let hashes = ["pod-template-hash", "controller-revision-hash"].map(|key| pod.labels().get(key));
    [Some(&pod.key.name), owner].into_iter().chain(hashes).flatten()
}

#[derive(Default)]
struct Renames(SortedMap<String, Name>);

impl Rewriter for Renames {
    fn text(&mut self, _: Text, text: &str) -> String {
        self.0.get(text).map_or(text, |name| name).into()
    }
}
