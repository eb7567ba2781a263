//! The manual's lists of differences. After a change to the table, run this with UPDATE_MANUAL=1.

use std::fs;

use podyard_model::{Feature, Origin};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/releases.md");

fn with_list(page: &str, name: &str, list: &str) -> String {
    let mark = format!("<!-- {name} -->\n");
    let (before, rest) = page.split_once(&mark).unwrap();
    let after = &rest[rest.find("<!-- end -->").unwrap()..];
    format!("{before}{mark}\n{list}\n{after}")
}

#[test]
fn the_manual_lists_every_feature() {
    let mut differences = String::from("| From | Part | What changes |\n|---|---|---|\n");
    let mut quirks = String::from("| Name | Behaviour |\n|---|---|\n");
    for feature in Feature::all() {
        let summary = feature.summary().trim_end_matches('.');
        match feature.origin() {
            Origin::Since(version, topic) => {
                differences += &format!("| {version} | {topic:?} | {summary} |\n");
            }
            Origin::Quirk(name) => quirks += &format!("| `{name}` | {summary} |\n"),
        }
    }
    let page = fs::read_to_string(PAGE).unwrap();
    let wanted = with_list(&with_list(&page, "differences", &differences), "quirks", &quirks);
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        fs::write(PAGE, &wanted).unwrap();
    }
    assert!(fs::read_to_string(PAGE).unwrap() == wanted, "docs/releases.md is out of date");
}
