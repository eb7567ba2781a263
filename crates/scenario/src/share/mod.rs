//! Makes a scenario fit to hand to a stranger.

mod anonymise;
mod command;
mod pseudonyms;
mod redact;
mod rewrite;

use podyard_model::limits;
pub(crate) use redact::Redactor;

use crate::words::counted;
use crate::{MadeWith, Player, Problem, RELEASE, Scenario, link, work_budget};

#[derive(Clone, Debug, Default)]
pub struct ShareOptions {
    pub anonymise: bool,
    /// The variant whose outcome is recorded; by default the first.
    pub variant: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Shared {
    /// The link's fragment, without the `#`.
    pub fragment: String,
    /// All that the link holds.
    pub text: String,
    /// What was left out or replaced, as phrases such as "3 env values".
    pub removed: Vec<String>,
}

/// Takes out the secrets, plays the story once to record its outcome, and packs it.
pub fn share(scenario: &Scenario, options: &ShareOptions) -> Result<Shared, Problem> {
    let (shared, removed) = scenario.shareable(options)?;
    let text = shared.to_text();
    if text.len() > limits::LINK_BYTES {
        return Err(link::too_large());
    }
    Ok(Shared { fragment: link::encode(&text), text, removed })
}

impl Scenario {
    /// Leaves the outcome as it is, and says what it took out.
    pub fn remove_secrets(&mut self) -> Vec<String> {
        let mut redactor = Redactor::numbered();
        rewrite::scenario(self, &mut redactor);
        let mut removed = redactor.removed();
        let others = std::mem::take(&mut self.others);
        let secrets = others.iter().filter(|json| json["kind"].text() == "Secret").count();
        let dropped = [(secrets, "Secret"), (others.len() - secrets, "unmodelled object")];
        removed.extend(
            dropped
                .into_iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, noun)| counted(count, noun)),
        );
        removed
    }

    /// What [`share`] packs, and what it left out. This has no limit of size.
    pub fn shareable(&self, options: &ShareOptions) -> Result<(Scenario, Vec<String>), Problem> {
        let variant = options.variant.as_deref();
        let mut shared = self.clone();
        let mut removed = shared.remove_secrets();
        if options.anonymise {
            shared = anonymise::anonymised(&shared)?;
            removed.push("names, label values, images and addresses".into());
            removed.push("the story's prose and expectations".into());
        }
        let mut player = Player::new(&shared, variant)?;
        player.finish(work_budget(&shared));
        shared.made_with = Some(MadeWith {
            release: RELEASE.into(),
            digest: if player.has_ended() { player.digest() } else { String::new() },
            variant: options.variant.clone(),
        });
        Ok((shared, removed))
    }
}
