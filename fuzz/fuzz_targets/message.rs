//! Any message of a real cluster is read, and has a cluster supposed for it, without a panic.

#![no_main]

mod common;

use podyard_explain::recorded::Message;

/// Thousands of supposed nodes take seconds in this build, and reach no other code.
const MOST_NODES: usize = 300;

fn nodes_in(message: &Message) -> usize {
    let counts = message.clauses.iter().filter_map(|clause| clause.nodes);
    message.node_count.unwrap_or(counts.fold(0, usize::saturating_add))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let message = Message::read(&text);
    message.explained();
    if nodes_in(&message) > MOST_NODES {
        return;
    }
    // One line, so that the time goes to messages and not to what `pasted_text` covers.
    common::load_and_play(&text.replace('\n', " "));
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    common::mutate(data, size, most, seed)
});
