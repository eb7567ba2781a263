//! Embeds `examples/`, so that adding a file there is all it takes to offer it.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    let out = env::var("OUT_DIR").map_err(io::Error::other)?;
    println!("cargo::rerun-if-changed={}", root.display());
    fs::write(Path::new(&out).join("examples.rs"), listing(&root))?;
    fs::write(Path::new(&out).join("lessons.rs"), listing(&root.join("lessons")))
}

fn listing(folder: &Path) -> String {
    let mut files: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "yaml"));
    files.sort();
    let entries = files.iter().map(|file| {
        let name = file.file_stem().unwrap_or_default();
        format!("Example {{ name: {name:?}, text: include_str!({file:?}) }},")
    });
    format!("&[{}]", entries.collect::<String>())
}
