//! `describe`: each kind's fields in kubectl's layout, then its events.

mod generic;
mod namespace;
mod node;
mod pod;
mod storage;
mod workload;

use podyard_engine::{Event, World};
use podyard_model::{Json, Kind, Millis, Ref, SortedMap};

use crate::context::Context;
use crate::events;
use crate::failure::{Outcome, bail};
use crate::print::{align, fill};
use crate::select::select;

const NAME: &str = "Name:\t{metadata.name}\n?Namespace:\t{metadata.namespace}\n";
const CREATED: &str = "CreationTimestamp:\t{any-date:metadata.creationTimestamp}\n";
const METADATA: &str = "Labels:\t{labels:metadata.labels|<none>}\nAnnotations:\t{annotations:metadata.annotations|<none>}\n";

/// Tab-separated text in the making.
#[derive(Default)]
struct Sheet {
    text: String,
    /// In milliseconds since 1970.
    now: Millis,
}

impl Sheet {
    fn put(&mut self, template: &str, json: &Json) {
        fill(&mut self.text, template, json, self.now);
    }

    fn line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
    }

    /// A heading and a row for each item, or nothing if there is none.
    fn rows(&mut self, heading: &str, row: &str, items: &[Json]) {
        if !items.is_empty() {
            self.line(heading);
        }
        items.iter().for_each(|item| self.put(row, item));
    }

    /// Like `rows`, but with no items the heading says `<none>`.
    fn rows_or_none(&mut self, heading: &str, row: &str, items: &[Json]) {
        if items.is_empty() {
            self.line(&format!("{heading}\t<none>"));
        }
        self.rows(heading, row, items);
    }

    /// A heading and a `key: value` line for each entry, or nothing if there is none.
    fn amounts(&mut self, heading: &str, indent: &str, map: &Json) {
        if !map.is_empty() {
            self.line(heading);
        }
        map.entries()
            .iter()
            .for_each(|(key, value)| self.line(&format!("{indent}{key}:\t{}", value.text())));
    }

    /// Writes a part further to the right.
    fn indented(&mut self, indent: &str, write: &dyn Fn(&mut Sheet)) {
        let mut part = Sheet { text: String::new(), now: self.now };
        write(&mut part);
        part.text.lines().for_each(|line| self.line(&format!("{indent}{line}")));
    }
}

/// A workload's pod template, with its tabs left in, as `rollout history` prints it.
pub fn pod_template(template: &Json) -> String {
    let mut sheet = Sheet::default();
    pod::template(&mut sheet, template);
    sheet.text
}

pub fn describe(cx: &mut Context) -> Outcome {
    if cx.args.words.is_empty() && cx.args.get("filename").is_none() {
        bail!(
            "You must specify the type of resource to describe. Use \"kubectl api-resources\" for a complete list of supported resources."
        );
    }
    let mut selection = select(cx, &cx.args.words, true)?;
    let mut is_by_prefix = false;
    if let ([Ref { kind, key }], [_, _]) = (&selection.missing[..], &cx.args.words[..]) {
        let mut named = cx.world.list(*kind, kind.is_namespaced().then_some(&key.namespace));
        named.retain(|id| id.key.name.starts_with(key.name.as_str()));
        if !named.is_empty() {
            (selection.found, selection.missing, is_by_prefix) = (named, Vec::new(), true);
        }
    }
    let mut events: SortedMap<Ref, Vec<Event>> = SortedMap::new();
    let is_wanted =
        |event: &Event| selection.found.len() > 1 || selection.found.contains(&event.subject);
    let kept = cx.world.logs().events.iter().len();
    cx.world.charge(kept);
    for event in cx.world.logs().folded_events(&is_wanted) {
        events.entry(event.subject.clone()).or_default().push(event);
    }
    let mut texts = Vec::new();
    for id in &selection.found {
        let json = cx.fetch(id)?;
        let mut sheet = Sheet { text: String::new(), now: cx.now() };
        fields(&mut sheet, cx.world, id, &json);
        if cx.args.switch("show-events") != Some(false)
            && !matches!(id.kind, Kind::Namespace | Kind::LimitRange | Kind::ResourceQuota)
        {
            list_events(&mut sheet, cx.world, events.get(id).map_or(&[], Vec::as_slice));
        }
        texts.push(align::description(&sheet.text) + if is_by_prefix { "\n" } else { "" });
    }
    cx.out.stdout += &texts.join(if is_by_prefix { "" } else { "\n\n" });
    selection.report_missing(cx);
    selection.report_none(cx);
    Ok(())
}

fn fields(sheet: &mut Sheet, world: &World, id: &Ref, json: &Json) {
    match id.kind {
        Kind::Pod => pod::pod(sheet, json),
        Kind::Node => node::node(sheet, world, json),
        Kind::Namespace => namespace::namespace(sheet, world, json),
        Kind::ResourceQuota => namespace::quota(sheet, json),
        Kind::LimitRange => namespace::limit_range(sheet, json),
        Kind::PersistentVolume => storage::volume(sheet, json),
        Kind::PersistentVolumeClaim => storage::claim(sheet, world, id, json),
        Kind::StorageClass => storage::class(sheet, json),
        Kind::CSINode => storage::csi_node(sheet, json),
        Kind::PodDisruptionBudget => sheet.put(&[NAME, BUDGET].concat(), json),
        Kind::PriorityClass => sheet.put(&[NAME, PRIORITY_CLASS].concat(), json),
        Kind::Service => sheet.put(&[NAME, METADATA, SERVICE].concat(), json),
        kind if kind.is_workload() => workload::workload(sheet, world, id, json),
        _ => generic::object(sheet, json),
    }
}

const BUDGET: &str = "\
?Min available:\t{spec.minAvailable}
?Max unavailable:\t{spec.maxUnavailable}
Selector:\t{selector:spec.selector|<unset>}
Status:
    Allowed disruptions:\t{status.disruptionsAllowed|0}
    Current:\t{status.currentHealthy|0}
    Desired:\t{status.desiredHealthy|0}
    Total:\t{status.expectedPods|0}
";

const PRIORITY_CLASS: &str = "\
Value:\t{value}
GlobalDefault:\t{globalDefault|false}
PreemptionPolicy:\t{preemptionPolicy}
Description:\t{description}
Annotations:\t{annotations:metadata.annotations|<none>}
";

const SERVICE: &str = "\
Selector:\t{pairs:spec.selector|<none>}
Type:\t{spec.type}
IP:\t{spec.clusterIP}
Port:\t{service-ports:|<none>}
";

fn list_events(sheet: &mut Sheet, world: &World, events: &[Event]) {
    if events.is_empty() {
        return sheet.line("Events:\t<none>");
    }
    let events: Vec<Json> = events.iter().map(|event| events::to_json(world, event)).collect();
    sheet.rows(
        "Events:\n  Type\tReason\tAge\tFrom\tMessage\n  ----\t------\t----\t----\t-------",
        "  {type}\t{reason}\t{event-age:}\t{source.component}\t{message}\n",
        &events,
    );
}
