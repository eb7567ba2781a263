//! Makes a scenario fit to hand to a stranger, and proves that it still tells its story.

mod anonymise;
mod proof;
mod pseudonyms;
mod public_run;
mod redact;
mod secret_data;
mod stories;
mod walk;

use podyard_model::limits;
use proof::Names;
pub use public_run::PublicRun;
pub(crate) use redact::public_line;
pub use redact::redact;
pub use secret_data::command_without_secret_data;
use stories::stories;

use crate::{MadeWith, Player, Problem, RELEASE, Scenario, link};

const SHOWN_DIFFERENCES: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct ShareOptions {
    pub anonymise: bool,
    /// The variant whose outcome is recorded; by default the first.
    pub variant: Option<String>,
}

#[derive(Clone)]
pub struct Shared {
    /// All that is shared.
    pub text: String,
    /// That text, read back.
    pub scenario: Scenario,
    /// The chosen variant, by the name that it has in the text.
    pub variant: Option<String>,
    /// The run of that variant.
    pub player: Player,
    /// What was left out or replaced, as phrases such as "3 env values".
    pub removed: Vec<String>,
    /// Says how the outcome differs from the original's, if it does.
    pub warning: Option<String>,
}

impl Shared {
    /// The link's fragment, without the `#`.
    pub fn fragment(&self) -> Result<String, Problem> {
        if self.text.len() > limits::LINK_BYTES {
            return Err(link::too_large());
        }
        Ok(link::encode(&self.text))
    }
}

/// Takes out what is private, then plays the result beside the original.
pub fn share(original: &Scenario, options: &ShareOptions) -> Result<Shared, Problem> {
    original.variant(options.variant.as_deref())?;
    let is_chosen = |name: &String| Some(name) == options.variant.as_ref();
    let chosen = original.variants.iter().position(|variant| is_chosen(&variant.name));
    let mut shared = original.clone();
    let mut removed = redact(&mut shared);
    if options.anonymise {
        shared = anonymise::anonymised(&shared);
        removed.push("names, label values, images and addresses".into());
        removed.push("the story's prose and expectations, and a real scheduler's messages".into());
    }
    let variant = chosen.map(|position| shared.variants[position].name.clone());
    // The text carries the notices only beside this.
    shared.made_with = Some(MadeWith::default());
    let read_back = Scenario::parse(&shared.to_text()).map_err(does_not_load)?;
    let names = if options.anonymise { Names::Replaced } else { Names::Kept };
    let (player, differences) = prove(original, &read_back, chosen.unwrap_or(0), names)?;
    shared.made_with = Some(MadeWith {
        release: RELEASE.into(),
        digest: if player.has_ended() { player.digest() } else { String::new() },
        variant: variant.clone(),
    });
    let text = shared.to_text();
    Ok(Shared {
        text,
        scenario: read_back,
        variant,
        player,
        removed,
        warning: warning(&differences),
    })
}

/// Plays each story of both. Returns the shared run of the chosen one, and how they all differ.
fn prove(
    original: &Scenario,
    shared: &Scenario,
    chosen: usize,
    names: Names,
) -> Result<(Player, Vec<String>), Problem> {
    let mut chosen_run = None;
    let mut differences = Vec::new();
    for (position, (was, is)) in stories(original).iter().zip(stories(shared)).enumerate() {
        let before = match was.play() {
            Ok(before) => before,
            Err(problem) if position == chosen => return Err(problem),
            Err(_) => continue,
        };
        let after = is.play().map_err(does_not_load)?;
        let phrases = proof::differences(&before, &after, names);
        differences.extend(phrases.iter().map(|phrase| format!("{}{phrase}", was.lead_in)));
        if position == chosen {
            chosen_run = Some(after);
        }
    }
    let player = chosen_run.ok_or_else(|| Problem::new("the scenario has no such variant"))?;
    Ok((player, differences))
}

fn warning(differences: &[String]) -> Option<String> {
    if differences.is_empty() {
        return None;
    }
    let mut shown = differences[..differences.len().min(SHOWN_DIFFERENCES)].join("; ");
    if differences.len() > SHOWN_DIFFERENCES {
        shown += &format!("; and {} more", differences.len() - SHOWN_DIFFERENCES);
    }
    Some(format!("What is shared ends differently from the original: {shown}."))
}

fn does_not_load(problem: Problem) -> Problem {
    Problem::new(format!("without its private values it does not load: {}", problem.message))
}

fn is_separator(c: char) -> bool {
    !c.is_alphanumeric()
}

/// The runs of letters and digits.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

fn replace_words(text: &str, mut replace: impl FnMut(&str) -> String) -> String {
    let mut replaced = String::new();
    for part in text.split_inclusive(is_separator) {
        let word = part.trim_end_matches(is_separator);
        if !word.is_empty() {
            replaced += &replace(word);
        }
        replaced += &part[word.len()..];
    }
    replaced
}
