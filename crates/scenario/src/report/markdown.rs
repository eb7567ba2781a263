//! A report to paste into an issue. All that comes from the scenario stays text in it.

use podyard_explain::uptime::fates;

use super::course::fates_as_markdown;
use super::{SHOWN_FINDINGS, troubles_and_remarks, with_others};
use crate::{Finding, Player, RELEASE, Shared, modelled};

const OUTPUT_LINES: usize = 30;
const SHOWN_STEPS: usize = 100;

impl Shared {
    /// The steps, the outcome, the findings and the modelled versions. It is made from what is
    /// shared, so it gives away no more than a link.
    pub fn markdown(&self, link: Option<&str>) -> String {
        markdown(self, link, "")
    }

    /// The same, with the proven fixes after the findings.
    pub fn markdown_with_fixes(&self) -> String {
        markdown(self, None, &self.player.fixes_as_markdown())
    }
}

fn markdown(shared: &Shared, link: Option<&str>, fixes: &str) -> String {
    let Shared { scenario, player, .. } = shared;
    let title = [&scenario.title, &scenario.name].into_iter().find(|text| !text.is_empty());
    let mut text = format!("### {}\n\n", escaped(title.map_or("Podyard scenario", String::as_str)));
    if let Some(link) = link.and_then(|link| hyperlink("Open it in Podyard", link)) {
        text += &format!("{link}\n\n");
    }
    if !player.played().is_empty() {
        text += &format!("**Steps**\n\n{}\n", fenced("console", &steps(player)));
    }
    text += &format!("**Outcome**\n\n{}\n\n", escaped(&player.summary()));
    text += &fates_as_markdown(&fates(player.world()));
    text += "**Findings**\n\n";
    let [troubles, remarks] = troubles_and_remarks(player);
    if troubles.is_empty() {
        text += if remarks.is_empty() { player.no_findings() } else { "Only the remarks below." };
        text.push('\n');
    }
    text += &list(player, &troubles);
    if !remarks.is_empty() {
        text += &format!("\n**Remarks**\n\n{}", list(player, &remarks));
    }
    let passed = player.passed_troubles();
    if !passed.is_empty() {
        text += "\n**Came and went**\n\n";
    }
    for episode in passed.iter().take(SHOWN_FINDINGS) {
        text += &format!("- `{}`: {}\n", episode.finding.kind.name(), escaped(&episode.in_words()));
    }
    text += fixes;
    let notices = player.notices();
    if !notices.is_empty() {
        text += "\n**Notices**\n\n";
    }
    for notice in notices.iter().take(SHOWN_FINDINGS) {
        text += &format!("- {}\n", escaped(&notice.message));
    }
    let quirks: String = player
        .world()
        .quirks()
        .iter()
        .map(|quirk| format!(", quirk `{}`", quirk.quirk_name()))
        .collect();
    text + &format!(
        "\nSimulated by Podyard {RELEASE} as {}; seed {}{quirks}.\n",
        modelled(player.world().release()),
        scenario.seed
    )
}

fn list(player: &Player, groups: &[(Finding, usize)]) -> String {
    let mut text = String::new();
    for (finding, count) in groups.iter().take(SHOWN_FINDINGS) {
        text +=
            &format!("- `{}`: {}\n", finding.kind.name(), escaped(&with_others(finding, *count)));
        for cause in finding.causes(player.world()) {
            text += &format!("  - {}\n", escaped(&cause.text));
        }
    }
    if groups.len() > SHOWN_FINDINGS {
        text += &format!("- And {} more.\n", groups.len() - SHOWN_FINDINGS);
    }
    text
}

fn steps(player: &Player) -> String {
    let mut text = String::new();
    for played in player.played().iter().take(SHOWN_STEPS) {
        let mut lines = played.output.lines();
        let mut output: String =
            lines.by_ref().take(OUTPUT_LINES).flat_map(|line| [line, "\n"]).collect();
        if let rest @ 1.. = lines.count() {
            output += &format!("[{rest} more lines]\n");
        }
        text += &played.transcript(&output);
    }
    if player.played().len() > SHOWN_STEPS {
        text += &format!("[{} more steps]\n", player.played().len() - SHOWN_STEPS);
    }
    text
}

/// `None` unless the address is of the web. `label` is ours.
pub fn hyperlink(label: &str, address: &str) -> Option<String> {
    let is_of_web = address.starts_with("http://") || address.starts_with("https://");
    let safe: String =
        address.chars().filter(|c| !c.is_whitespace() && !"<>\\".contains(*c)).collect();
    is_of_web.then(|| format!("[{label}](<{safe}>)"))
}

/// A code block whose fence is longer than any run of backticks inside.
pub fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{code}{fence}\n")
}

/// One line with no markup, no mention and no address that a renderer would turn into a link.
pub fn escaped(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match c {
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '&' => out += "&amp;",
            '@' => out += "@&#8203;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' | '~' | '$' | '!' => {
                out.extend(['\\', c])
            }
            c if c.is_control() => out.push(' '),
            c => out.push(c),
        }
    }
    out.replace("://", ":&#8203;//").replace("www.", "www&#8203;.")
}
