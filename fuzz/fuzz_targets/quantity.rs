//! A quantity prints as text that reads back as the same amount.

#![no_main]

use podyard_model::Quantity;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(quantity) = Quantity::parse_text(text) {
        let shown = quantity.to_string();
        let again = Quantity::parse_text(&shown).expect("a printed quantity parses");
        assert_eq!((again.milli(), again.value()), (quantity.milli(), quantity.value()), "{shown}");
    }
});
