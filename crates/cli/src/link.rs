use clap::Args;
use podyard_scenario::link::{self, COMFORTABLE_LENGTH};
use podyard_scenario::{Problem, ShareOptions, share};

use crate::Exit;
use crate::input::{Input, read_all, read_link};
use crate::output::{print, say, warn};

/// Where `scripts/serve` puts the page.
pub const DEFAULT_BASE: &str = "http://127.0.0.1:8080/";

/// An empty address, as an unset shell variable gives, would make a link that opens nothing.
pub fn base(address: &str) -> Result<String, &'static str> {
    if address.trim().is_empty() {
        return Err("give the address of a Podyard page");
    }
    let after_scheme = address.split_once("://").map_or(address, |(_, rest)| rest);
    if after_scheme.split(['/', '?', '#']).next().is_some_and(|host| host.contains('@')) {
        return Err("every link would hand out the name and the password in this address");
    }
    Ok(address.into())
}

#[derive(Args)]
pub struct Link {
    #[command(flatten)]
    input: Input,
    /// The address of the page that opens the link
    #[arg(long, value_name = "URL", default_value = DEFAULT_BASE, value_parser = base)]
    base: String,
    /// Replace names, label values and images
    #[arg(long, visible_alias = "anonymize")]
    anonymise: bool,
}

impl Link {
    pub fn execute(self) -> Result<Exit, Problem> {
        let (scenario, variant) = self.input.load()?;
        let shared = share(&scenario, &ShareOptions { anonymise: self.anonymise, variant })?;
        let link = link::join(&self.base, shared.variant.as_deref(), &shared.fragment()?);
        print(&format!("{link}\n"))?;
        if !shared.removed.is_empty() {
            say(&format!(
                "left out: {}; `podyard unlink` shows what the link holds",
                shared.removed.join("; ")
            ));
        }
        warn(shared.warning);
        if link::is_loopback(&link) {
            say("note: this address opens only on your machine; --base gives a public one");
        }
        if link.len() > COMFORTABLE_LENGTH {
            say(&format!(
                "note: some tools cut a link of {} characters; \
                 send a file, or try `podyard minimize`",
                link.len()
            ));
        }
        Ok(Exit::Success)
    }
}

#[derive(Args)]
pub struct Unlink {
    /// A link, or - to read one from standard input
    link: String,
}

impl Unlink {
    pub fn execute(self) -> Result<Exit, Problem> {
        let sources =
            if self.link == "-" { read_all(&[self.link])? } else { vec![read_link(&self.link)?] };
        for source in &sources {
            print(&source.text)?;
        }
        Ok(Exit::Success)
    }
}
