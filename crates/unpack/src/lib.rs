//! The site holds the page and the engine packed with LZMA, and this small module unpacks them.
//!
//! Rust repeats generic code at distances that gzip cannot see across, so LZMA makes the download
//! about a quarter smaller, and it does so on hosts that compress nothing. Browsers cannot read it
//! themselves. `examples/pack.rs` is the other half.

use std::io::Read;

use lzma_rust2::LzmaReader;
use wasm_bindgen::prelude::*;

/// Gives nothing if the file is damaged.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    LzmaReader::new_mem_limit(packed, u32::MAX, None).ok()?.read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
