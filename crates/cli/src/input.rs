//! Reads the files, links and standard input that make a scenario.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use podyard_model::VersionReading;
use podyard_model::limits::INPUT_BYTES;
use podyard_scenario::{Example, Problem, Scenario, Source, link};

use crate::output::say;

/// A scenario writes its seed as a signed number.
const LARGEST_SEED: u64 = i64::MAX as u64;

#[derive(Args)]
pub struct Input {
    /// Files, folders, links, or - for standard input; together they make one scenario
    #[arg(required = true, value_name = "FILE|LINK|-")]
    inputs: Vec<String>,
    /// The seed that breaks ties and names pods, in place of the scenario's
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=LARGEST_SEED))]
    seed: Option<u64>,
    /// The variant to play [default: the link's, or else the first]
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// The Kubernetes to play as, such as 1.33 or "OpenShift 4.20"
    ///
    /// Without it: the Scenario's, which is 1.34 if it names none. With no Scenario: that of the
    /// cluster's nodes, or else the newest.
    #[arg(long, value_name = "RELEASE", value_parser = VersionReading::parse)]
    release: Option<VersionReading>,
    /// Add three nodes of the default size, for manifests that bring none
    #[arg(long)]
    starter_nodes: bool,
}

impl Input {
    pub fn reads_standard_input(&self) -> bool {
        self.inputs.iter().any(|input| input == "-")
    }

    /// As a flag's second value would be, which is taken for an input.
    pub fn later_word_that_is_no_file(&self) -> Option<&String> {
        let is_input = |word: &str| word == "-" || link::is_link(word) || Path::new(word).exists();
        self.inputs.iter().skip(1).find(|word| !is_input(word))
    }

    /// The scenario, and the variant that was asked for.
    pub fn load(&self) -> Result<(Scenario, Option<String>), Problem> {
        let Reader { sources, variant, release, .. } = Reader::of(&self.inputs)?;
        let mut scenario = Scenario::load(sources)?;
        if self.seed.is_some_and(|seed| seed != scenario.seed) || self.inputs.len() > 1 {
            scenario.made_with = None;
        }
        scenario.seed = self.seed.unwrap_or(scenario.seed);
        let of_link = release.map(|text| VersionReading::parse(&text)).transpose();
        let of_link = of_link.map_err(|why| Problem::new(format!("the link's release {why}")))?;
        if let Some(reading) = self.release.or(of_link) {
            scenario.choose_release(reading);
        }
        if self.starter_nodes {
            scenario.add_starter_nodes();
        } else if scenario.lacks_nodes() {
            say("note: the scenario has no nodes; --starter-nodes adds three");
        }
        Ok((scenario, self.variant.clone().or(variant)))
    }
}

pub fn read_all(inputs: &[String]) -> Result<Vec<Source>, Problem> {
    Reader::of(inputs).map(|reader| reader.sources)
}

pub fn read_link(text: &str) -> Result<Source, Problem> {
    if !text.contains("#v")
        && let Some(name) = link::option(text, "example")
    {
        return Ok(Source::new(&name, Example::named(&name)?.text));
    }
    Ok(Source { name: "link".into(), text: link::decode(text)? })
}

struct Reader {
    sources: Vec<Source>,
    /// How many more bytes the limit on input allows.
    room: usize,
    /// Those that a link asks for.
    variant: Option<String>,
    release: Option<String>,
}

impl Reader {
    fn of(inputs: &[String]) -> Result<Reader, Problem> {
        let mut reader =
            Reader { sources: Vec::new(), room: INPUT_BYTES, variant: None, release: None };
        inputs.iter().try_for_each(|input| reader.read(input))?;
        Ok(reader)
    }

    fn take_link(&mut self, address: &str) -> Result<(), Problem> {
        self.sources.push(read_link(address)?);
        self.variant = self.variant.take().or_else(|| link::option(address, "variant"));
        self.release = self.release.take().or_else(|| link::option(address, "release"));
        Ok(())
    }

    fn read(&mut self, input: &str) -> Result<(), Problem> {
        let path = Path::new(input);
        if input == "-" {
            self.read_stream("standard input", io::stdin().lock(), 0)
        } else if path.is_dir() {
            let files = manifests_in(path).map_err(|error| unreadable(input, &error))?;
            files.iter().try_for_each(|file| self.read_file(file))
        } else if link::is_link(input) && !path.exists() {
            self.take_link(input)
        } else {
            self.read_file(path)
        }
    }

    fn read_file(&mut self, path: &Path) -> Result<(), Problem> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| unreadable(&name, &error))?;
        let length = file.metadata().map_or(0, |metadata| metadata.len());
        self.read_stream(&name, file, length)
    }

    fn read_stream(
        &mut self,
        name: &str,
        stream: impl Read,
        expected_length: u64,
    ) -> Result<(), Problem> {
        let mut bytes = Vec::with_capacity(expected_length.min(self.room as u64) as usize + 1);
        stream
            .take(self.room as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| unreadable(name, &error))?;
        let too_much = || {
            Problem::new(format!("{name}: the input passes the limit of {} MB", INPUT_BYTES >> 20))
        };
        self.room = self.room.checked_sub(bytes.len()).ok_or_else(too_much)?;
        let source = Source::decode(name, bytes)?;
        // A link can be longer than a command line may be.
        let text = source.text.trim();
        if !text.contains(' ') && link::is_link(text) {
            return self.take_link(text);
        }
        self.sources.push(source);
        Ok(())
    }
}

/// In order of name.
fn manifests_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        let file = entry.path();
        let extension = file.extension().and_then(|extension| extension.to_str());
        if matches!(extension, Some("yaml" | "yml" | "json")) {
            files.push(file);
        }
    }
    files.sort();
    Ok(files)
}

fn unreadable(name: &str, error: &io::Error) -> Problem {
    Problem::new(format!("cannot read {}: {error}", name.chars().take(200).collect::<String>()))
}
