//! Packs standard input as a `.lzma` file. The one argument is the effort, from 0 to 9.

use std::error::Error;
use std::io::{self, Read, Write};

use lzma_rust2::{LzmaOptions, LzmaWriter};

fn main() -> Result<(), Box<dyn Error>> {
    let effort = std::env::args().nth(1).ok_or("usage: pack EFFORT")?.parse()?;
    // WebAssembly has no alignment for the position bits to learn, and its bytes follow from the
    // one before.
    let options = LzmaOptions { pb: 0, lc: 4, nice_len: 273, ..LzmaOptions::with_preset(effort) };
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(bytes.len() as u64))?;
    writer.write_all(&bytes)?;
    Ok(io::stdout().write_all(&writer.finish()?)?)
}
