//! The API server's rules for names, label keys and label values.

use crate::{Invalid, Parsed};

fn is_word(text: &str, edge: fn(&u8) -> bool, inner: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(edge)
        && bytes.last().is_some_and(edge)
        && bytes.iter().all(|byte| edge(byte) || inner.contains(byte))
}

fn is_dns_word(text: &str) -> bool {
    is_word(text, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit(), b"-")
}

fn is_label_word(text: &str) -> bool {
    is_word(text, u8::is_ascii_alphanumeric, b"-_.")
}

/// In the API server's words, and in plain ones.
struct Rule {
    served: &'static str,
    plain: &'static str,
}

const PLAIN_LABEL: &str =
    "use letters, digits, '-', '_' and '.', with a letter or a digit at each end";

fn check(text: &str, longest: usize, well_formed: bool, rule: Rule) -> Parsed<()> {
    if text.len() > longest {
        Err(Invalid::value(&text.into(), &format!("must be no more than {longest} characters")))
    } else if well_formed {
        Ok(())
    } else {
        Err(Invalid::value(&text.into(), rule.served).plainly(rule.plain))
    }
}

pub fn check_subdomain(text: &str) -> Parsed<()> {
    let served = "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric \
        characters, '-' or '.', and must start and end with an alphanumeric character (e.g. \
        'example.com', regex used for validation is \
        '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')";
    let plain = "use small letters, digits, '-' and '.', with a letter or a digit at each end";
    check(text, 253, text.split('.').all(is_dns_word), Rule { served, plain })
}

pub fn check_dns_label(text: &str) -> Parsed<()> {
    let served = "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or \
        '-', and must start and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', \
        regex used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?')";
    let plain = "use small letters, digits and '-', with a letter or a digit at each end";
    check(text, 63, is_dns_word(text), Rule { served, plain })
}

pub fn check_label_key(text: &str) -> Parsed<()> {
    let (prefix, name) = text.split_once('/').unwrap_or(("k8s.io", text));
    let served = "name part must consist of alphanumeric characters, '-', '_' or '.', and must \
        start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', \
        regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')";
    if check_subdomain(prefix).is_err() {
        return Err(Invalid::value(&text.into(), "prefix part must be a lowercase DNS subdomain"));
    }
    check(
        text,
        text.len() - name.len() + 63,
        is_label_word(name),
        Rule { served, plain: PLAIN_LABEL },
    )
}

pub fn check_label_value(text: &str) -> Parsed<()> {
    let served = "a valid label must be an empty string or consist of alphanumeric characters, \
        '-', '_' or '.', and must start and end with an alphanumeric character (e.g. 'MyValue',  \
        or 'my_value',  or '12345', regex used for validation is \
        '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')";
    check(text, 63, text.is_empty() || is_label_word(text), Rule { served, plain: PLAIN_LABEL })
}
