//! A selector prints as text that selects the same labels. The second line holds the labels.

#![no_main]

use podyard_model::{Labels, Selector};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (selector, labels) = text.split_once('\n').unwrap_or((text, ""));
    let labels = Labels::parse_list(labels).unwrap_or_default();
    if let Ok(selector) = Selector::parse_text(selector) {
        let shown = selector.to_string();
        let again = Selector::parse_text(&shown).expect("a printed selector parses");
        assert_eq!(again.matches(&labels), selector.matches(&labels), "{shown}");
    }
});
