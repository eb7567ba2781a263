//! ResourceQuota.

use podyard_model::{Feature, Json};

use super::columns::{AGE, NAME};
use super::{Printer, Subject};
use crate::print::sheet::IDENTITY;
use crate::print::table::Column;
use crate::print::{Sheet, filled};

pub(super) const PRINTER: Printer = Printer {
    columns: &[
        NAME,
        AGE.until(Feature::QuotaAgeComesLast),
        Column::computed("REQUEST", requests),
        Column::computed("LIMIT", limits),
        AGE.since(Feature::QuotaAgeComesLast),
    ],
    fields: &[],
    describe,
    describes_events: false,
};

fn describe(sheet: &mut Sheet, Subject { json, .. }: Subject) {
    sheet.put(IDENTITY, json);
    describe_use(sheet, json, "----");
}

/// `rule` underlines the headings of the amounts.
pub(super) fn describe_use(sheet: &mut Sheet, quota: &Json, rule: &str) {
    sheet.put("?Scopes:\t{list:spec.scopes}\n", quota);
    sheet.line(&format!("Resource\tUsed\tHard\n--------\t{rule}\t{rule}"));
    for (line, hard) in quota.at("status.hard").entries() {
        sheet.line(&format!("{line}\t{}\t{}", used(quota, line), hard.text()));
    }
}

fn used(quota: &Json, line: &str) -> String {
    filled("{|0}", &quota.at("status.used")[line])
}

fn requests(quota: &Json) -> String {
    summary(quota, |line| !line.starts_with("limits."))
}

fn limits(quota: &Json) -> String {
    summary(quota, |line| line.starts_with("limits."))
}

fn summary(quota: &Json, is_shown: fn(&str) -> bool) -> String {
    let mut parts = Vec::new();
    for (line, hard) in quota.at("status.hard").entries() {
        if is_shown(line) {
            parts.push(format!("{line}: {}/{}", used(quota, line), hard.text()));
        }
    }
    parts.join(", ")
}
