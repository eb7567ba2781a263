//! Namespaces, and the quotas and limits in them.

use podyard_engine::World;
use podyard_model::{Json, Kind, SortedSet};

use super::{METADATA, NAME, Sheet};
use crate::print::filled;

pub fn namespace(sheet: &mut Sheet, world: &World, json: &Json) {
    sheet.put(&[NAME, METADATA, "Status:\t{status.phase}\n\n"].concat(), json);
    let inside = |kind| -> Vec<Json> {
        world
            .list(kind, Some(json.at("metadata.name").text()))
            .iter()
            .filter_map(|id| world.get(id))
            .collect()
    };
    let (quotas, ranges) = (inside(Kind::ResourceQuota), inside(Kind::LimitRange));
    sheet.line(if quotas.is_empty() { "No resource quota." } else { "Resource Quotas" });
    for quota in &quotas {
        sheet.indented("  ", &|sheet| {
            sheet.put("Name:\t{metadata.name}\n", quota);
            quota_use(sheet, quota, "---");
        });
    }
    sheet.line(if ranges.is_empty() { "\nNo LimitRange resource." } else { "\nResource Limits" });
    if !ranges.is_empty() {
        sheet.indented(" ", &|sheet| bounds(sheet, &ranges));
    }
}

pub fn quota(sheet: &mut Sheet, json: &Json) {
    sheet.put(NAME, json);
    quota_use(sheet, json, "----");
}

fn quota_use(sheet: &mut Sheet, quota: &Json, rule: &str) {
    sheet.put("?Scopes:\t{list:spec.scopes}\n", quota);
    sheet.line(&format!("Resource\tUsed\tHard\n--------\t{rule}\t{rule}"));
    for (resource, hard) in quota.at("status.hard").entries() {
        sheet.line(&format!(
            "{resource}\t{}\t{}",
            filled("{|0}", &quota.at("status.used")[resource]),
            hard.text()
        ));
    }
}

pub fn limit_range(sheet: &mut Sheet, json: &Json) {
    sheet.put(NAME, json);
    bounds(sheet, std::slice::from_ref(json));
}

fn bounds(sheet: &mut Sheet, ranges: &[Json]) {
    const COLUMNS: [&str; 5] = ["min", "max", "defaultRequest", "default", "maxLimitRequestRatio"];
    sheet.line("Type\tResource\tMin\tMax\tDefault Request\tDefault Limit\tMax Limit/Request Ratio");
    sheet.line("----\t--------\t---\t---\t---------------\t-------------\t-----------------------");
    for limit in ranges.iter().flat_map(|range| range.at("spec.limits").items()) {
        let resources: SortedSet<_> = COLUMNS
            .iter()
            .flat_map(|column| limit[column].entries())
            .map(|(name, _)| name)
            .collect();
        for resource in resources {
            let cells = COLUMNS.map(|column| filled("{|-}", &limit[column][resource]));
            sheet.line(&format!("{}\t{resource}\t{}", limit["type"].text(), cells.join("\t")));
        }
    }
}
