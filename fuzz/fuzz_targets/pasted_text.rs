//! Any paste is refused, or becomes a cluster that plays, without a panic.

#![no_main]

mod common;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| common::load_and_play(&String::from_utf8_lossy(bytes)));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    common::mutate(data, size, most, seed)
});
