//! What the targets for pasted text share.

use podyard_scenario::{Player, Scenario, findings_and_remarks};

const BUDGET: u64 = 20_000;

/// Loads a text as the page does, and plays the start of it.
pub fn load_and_play(text: &str) {
    let Ok(scenario) = Scenario::parse(text) else { return };
    let Ok(mut player) = Player::new(&scenario, None) else { return };
    player.finish(BUDGET);
    for finding in findings_and_remarks(player.world()).iter().take(2) {
        finding.causes(player.world());
    }
}

/// Counts and amounts at their limits, and characters whose bytes, columns or cases differ.
const EDGE_WORDS: &str = "0 -1 1 300 5001 2147483647 4294967296 9223372036854775807 \
    -9223372036854775808 18446744073709551615 1e308 8Ei 9999999999999999d <none> é İ 界 \u{a0} \u{3000}";

/// Random bytes mostly break the text, so most mutations are of a whole word or line.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let Ok(text) = str::from_utf8(&data[..size]) else {
        return libfuzzer_sys::fuzzer_mutate(data, size, most);
    };
    let (choice, chance) = (seed % 8, seed as usize / 8);
    let mutated = match choice {
        0 => with_edge_word(text, chance, char::is_numeric),
        1 => with_edge_word(text, chance, char::is_alphanumeric),
        2 => with_edge_word(text, chance, |c| c == ' '),
        3 => with_line_copied(text, chance),
        _ => None,
    };
    let Some(mutated) = mutated.filter(|mutated| mutated.len() <= most) else {
        return libfuzzer_sys::fuzzer_mutate(data, size, most);
    };
    data[..mutated.len()].copy_from_slice(mutated.as_bytes());
    mutated.len()
}

/// Replaces one run of the characters that `is_part` accepts.
fn with_edge_word(text: &str, chance: usize, is_part: fn(char) -> bool) -> Option<String> {
    let words: Vec<&str> = EDGE_WORDS.split(' ').collect();
    let places: Vec<usize> = text.match_indices(is_part).map(|(place, _)| place).collect();
    let (before, after) = text.split_at(pick(&places, chance / words.len())?);
    let word = pick(&words, chance)?;
    Some([before.trim_end_matches(is_part), word, after.trim_start_matches(is_part)].concat())
}

fn with_line_copied(text: &str, chance: usize) -> Option<String> {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let line = pick(&lines, chance)?;
    lines.insert(chance / lines.len() % lines.len(), line);
    Some(lines.concat())
}

fn pick<T: Copy>(items: &[T], chance: usize) -> Option<T> {
    Some(items[chance.checked_rem(items.len())?])
}
