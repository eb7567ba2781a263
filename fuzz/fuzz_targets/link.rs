//! Any text is refused or read as a link, and any text comes back from its own link.

#![no_main]

use podyard_scenario::link;

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = link::option(text, "variant");
    _ = link::decode(text);
    // As in a file, a NUL is refused and a byte order mark is dropped.
    let expected = (!text.contains('\0')).then(|| text.strip_prefix('\u{feff}').unwrap_or(text));
    assert_eq!(link::decode(&link::encode(text)).as_deref().ok(), expected);
});
