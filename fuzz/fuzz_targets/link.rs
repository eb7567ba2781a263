//! Any text is refused or read as a link, and any text comes back from its own link.

#![no_main]

use podyard_scenario::link;

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = link::option(text, "variant");
    _ = link::decode(text);
    assert_eq!(link::decode(&link::encode(text)).as_deref(), Ok(text));
});
