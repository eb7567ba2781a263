//! The page's address: what it asks to open, and the addresses that Share hands out.

use gloo::utils::window;
use podyard_view::{Millis, Moment, Source, Subject};
use web_sys::{Url, UrlSearchParams};

use crate::browser::storage;
use crate::embed::Embed;

const PUBLIC_BASE_KEY: &str = "podyard.base";
/// The options that say what to open, and where in it.
const SCENARIO_OPTIONS: [&str; 5] = ["example", "variant", "release", "t", "select"];

#[derive(Clone, Default)]
pub struct Address {
    pub source: Option<Source>,
    pub variant: Option<String>,
    pub release: Option<String>,
    pub at: Option<Moment>,
    pub selection: Option<Subject>,
    pub embed: Option<Embed>,
}

impl Address {
    pub fn read() -> Self {
        let location = window().location();
        let mut options = location.search().unwrap_or_default();
        let mut hash = location.hash().unwrap_or_default();
        if holds_options(&hash) {
            options += &std::mem::take(&mut hash).replacen('#', "&", 1);
        }
        let query = UrlSearchParams::new_with_str(&options).ok();
        let option = |name: &str| query.as_ref()?.get(name);
        let source = match hash.strip_prefix('#') {
            Some(fragment) if !fragment.is_empty() => Some(Source::Link(fragment.into())),
            _ => option("example").map(Source::Example),
        };
        let mut embed = None;
        if option("embed").as_deref() == Some("1") {
            let kept: Vec<_> = SCENARIO_OPTIONS.iter().map(|name| (*name, option(name))).collect();
            embed = Some(Embed::new(option, format!("{}{}{hash}", base(), self::query(&kept))));
        }
        let mut at = option("t").and_then(|text| Moment::parse(&text));
        if embed.as_ref().is_some_and(|embed| !embed.clock) {
            at = at.or(Some(Moment::End));
        }
        Self {
            source,
            variant: option("variant"),
            release: option("release"),
            at,
            selection: option("select").and_then(|path| Subject::from_path(&path)),
            embed,
        }
    }
}

/// Whether someone has written `#t=end` for `?t=end`.
fn holds_options(hash: &str) -> bool {
    let first_name = hash.trim_start_matches('#').split('=').next().unwrap_or("");
    SCENARIO_OPTIONS.contains(&first_name)
}

/// This page, with no options.
pub fn base() -> String {
    let location = window().location();
    format!("{}{}", location.origin().unwrap_or_default(), location.pathname().unwrap_or_default())
}

/// The address that links point to: this page's, unless the user has named a public one.
pub fn public_base() -> String {
    storage().and_then(|storage| storage.get_item(PUBLIC_BASE_KEY).ok()?).unwrap_or_else(base)
}

pub fn remember_public_base(address: &str) {
    let Some(storage) = storage() else { return };
    let _ = if address.is_empty() || address == base() || public_page(address).is_err() {
        storage.remove_item(PUBLIC_BASE_KEY)
    } else {
        storage.set_item(PUBLIC_BASE_KEY, address)
    };
}

#[derive(Clone, Copy, PartialEq)]
pub enum BadAddress {
    NotOnTheWeb,
    /// A link would hand out the name and the password in it.
    HasLogin,
}

/// The page that the user named, however they typed it; this page if they named none.
pub fn public_page(typed: &str) -> Result<Url, BadAddress> {
    let page = parse_page(typed.trim()).ok_or(BadAddress::NotOnTheWeb)?;
    // Chromium escapes what cannot be in a host's name, where others refuse it.
    let has_host = !page.hostname().contains(['%', ' ', '*']);
    if !has_host || !matches!(&*page.protocol(), "http:" | "https:") {
        return Err(BadAddress::NotOnTheWeb);
    }
    if !page.username().is_empty() || !page.password().is_empty() {
        return Err(BadAddress::HasLogin);
    }
    page.set_hash("");
    page.search_params().delete("embed");
    for own in SCENARIO_OPTIONS {
        page.search_params().delete(own);
    }
    Ok(page)
}

fn parse_page(typed: &str) -> Option<Url> {
    if typed.is_empty() {
        return Url::new(&base()).ok();
    }
    if typed.contains("://") {
        return Url::new(typed).ok();
    }
    let page = Url::new(&format!("http://{typed}")).ok()?;
    if !is_loopback(&page) {
        page.set_protocol("https");
    }
    Some(page)
}

/// `query` is empty or starts with `?`.
pub fn link(page: &Url, query: &str, fragment: &str) -> String {
    let query = if page.search().is_empty() { query.into() } else { query.replacen('?', "&", 1) };
    format!("{}{query}#{fragment}", page.href())
}

pub fn is_loopback(page: &Url) -> bool {
    let host = page.hostname();
    host == "localhost" || host == "[::1]" || host.starts_with("127.")
}

/// `?name=value&…` for the options that have a value; empty if none has.
pub fn query(options: &[(&str, Option<String>)]) -> String {
    let mut query = String::new();
    for (name, value) in options {
        if let Some(value) = value {
            query.push(if query.is_empty() { '?' } else { '&' });
            query += &format!("{name}={}", encoded(value));
        }
    }
    query
}

/// As `encodeURIComponent`, but with slashes left readable.
pub fn encoded(value: &str) -> String {
    let mut text = String::new();
    for byte in value.bytes() {
        if byte.is_ascii_alphanumeric() || b"-_.!~*'()/".contains(&byte) {
            text.push(byte.into());
        } else {
            text += &format!("%{byte:02X}");
        }
    }
    text
}

/// A moment as the option `t` takes it.
pub fn seconds(at: Millis) -> String {
    let text = format!("{}.{:03}", at / 1000, at % 1000);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

/// Makes the history entry say what is open, so that a reload brings it back. `query` replaces the
/// address's options and link. A draft has no address of its own: the bookmark is its id.
pub fn replace(query: Option<&str>, bookmark: &str) {
    let address = query.map(|query| format!("{}{query}", base()));
    let history = gloo::utils::history();
    let _ = history.replace_state_with_url(&bookmark.into(), "", address.as_deref());
}

pub fn bookmark() -> Option<String> {
    gloo::utils::history().state().ok()?.as_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_has_the_options_that_have_a_value() {
        let options =
            [("a", None), ("variant", Some("né & 1".into())), ("select", Some("Node/a".into()))];
        assert_eq!(query(&options), "?variant=n%C3%A9%20%26%201&select=Node/a");
        assert_eq!(query(&options[..1]), "");
    }

    #[test]
    fn a_link_is_not_taken_for_options() {
        assert!(holds_options("#t=end") && holds_options("#example=welcome&t=5"));
        assert!(!holds_options("#v1.t=") && !holds_options(""));
    }

    #[test]
    fn seconds_have_no_needless_digits() {
        assert_eq!(seconds(0), "0");
        assert_eq!(seconds(10_000), "10");
        assert_eq!(seconds(1_050), "1.05");
    }
}
