//! `get` and `events`.

use std::cmp::Ordering;

use podyard_model::{Json, Kind, Order, Quantity, Ref};

use crate::context::{Context, FETCH_WORK};
use crate::events;
use crate::failure::{Failure, Outcome, error};
use crate::print::columns::{self, Column};
use crate::print::jsonpath::Path;
use crate::print::{Format, align, fill, filled, list_of, resource_name};
use crate::select::{none_found, select, selectors};

/// An object, or with no kind an event.
type Item = (Option<Kind>, Json);

fn means_events(word: &str) -> bool {
    matches!(word.to_lowercase().trim_end_matches(".events.k8s.io"), "ev" | "event" | "events")
}

pub fn get(cx: &mut Context) -> Outcome {
    let mut words = cx.args.words.clone();
    if words.is_empty() && cx.args.get("filename").is_none() {
        let Failure(usage) = cx.usage(
            "Required resource not specified.\nUse \"kubectl explain <resource>\" for a detailed description of that \
             resource (e.g. kubectl explain pods).",
        );
        return Err(Failure(format!(
            "You must specify the type of resource to get. Use \"kubectl api-resources\" for a complete list of \
             supported resources.\n\n{usage}"
        )));
    }
    let has_events = words.first().is_some_and(|types| types.split(',').any(means_events));
    if has_events {
        words[0] =
            words[0].split(',').filter(|word| !means_events(word)).collect::<Vec<_>>().join(",");
    }
    let selection = select(cx, &words, true)?;
    let is_one_table =
        matches!(cx.format, Format::Plain { .. }) && !has_events && selection.kinds.len() == 1;
    if is_one_table && !selection.found.is_empty() && cx.args.get("sort-by").is_none() {
        print_table(cx, &selection.found)?;
        selection.report_missing(cx);
        mention_watch(cx);
        return Ok(());
    }
    let mut items = fetch_all(cx, &selection.found)?;
    if has_events {
        let (by_label, by_field) = selectors(cx, "v1", "events")?;
        let is_named = |event: &Json| {
            words.len() == 1 || words.iter().any(|word| word == event.at("metadata.name").text())
        };
        let is_wanted = |event: &Json| {
            by_label.matches(&Default::default()) && by_field.matches(event) && is_named(event)
        };
        items.extend(events_in_scope(cx).into_iter().filter(is_wanted).map(|event| (None, event)));
    }
    if let Some(path) = cx.args.get("sort-by").filter(|path| !path.is_empty()) {
        sort(&mut items, path)?;
    }
    let is_single = selection.is_by_name && selection.found.len() + selection.missing.len() == 1;
    if items.is_empty() && matches!(cx.format, Format::Plain { .. }) {
        if selection.missing.is_empty() && !cx.args.on("ignore-not-found") {
            cx.out.warn(none_found(cx, selection.kinds.iter().all(|kind| kind.is_namespaced())));
        }
    } else if !(is_single && items.is_empty()) {
        print(cx, items, is_single, selection.kinds.len() + usize::from(has_events) > 1)?;
    }
    selection.report_missing(cx);
    mention_watch(cx);
    Ok(())
}

fn mention_watch(cx: &mut Context) {
    if cx.args.on("watch") {
        cx.out.warn("Podyard prints this once and does not watch.");
    }
}

fn fetch_all(cx: &mut Context, ids: &[Ref]) -> Outcome<Vec<Item>> {
    ids.iter().map(|id| Ok((Some(id.kind), cx.fetch(id)?))).collect()
}

/// Objects of one kind. Each is rendered for its row and dropped, since all of them may not fit in memory.
pub fn print_table(cx: &mut Context, ids: &[Ref]) -> Outcome {
    let Some(kind) = ids.first().map(|id| id.kind) else { return Ok(()) };
    cx.world.charge(ids.len() * FETCH_WORK);
    let mut items = ids.iter().filter_map(|id| Some((Some(kind), cx.world.get(id)?)));
    let text =
        table(cx, columns::of(kind), &mut items, cx.args.on("show-kind"), kind.is_namespaced());
    cx.out.stdout += &text;
    Ok(())
}

fn events_in_scope(cx: &mut Context) -> Vec<Json> {
    let (namespace, everywhere) = (cx.namespace(), cx.args.on("all-namespaces"));
    let kept = cx.world.logs().events.iter().len();
    cx.world.charge(kept * 10);
    let folded = cx
        .world
        .logs()
        .folded_events(&|event| everywhere || events::namespace_of(event) == namespace);
    folded.iter().map(|event| events::to_json(cx.world, event)).collect()
}

pub fn events(cx: &mut Context) -> Outcome {
    let mut found = events_in_scope(cx);
    if let Some(subject) = cx.args.get("for") {
        let (kind, name) =
            subject.split_once('/').ok_or_else(|| error("--for must be in resource/name form"))?;
        let subject = format!("{}/{name}", crate::select::kind_of(kind)?);
        found.retain(|event| filled("{kind}/{name}", &event["involvedObject"]) == subject);
    }
    let types = cx.args.list("types");
    found.retain(|event| {
        types.is_empty()
            || types.iter().any(|wanted| wanted.eq_ignore_ascii_case(event["type"].text()))
    });
    let items: Vec<Item> = found.into_iter().map(|event| (None, event)).collect();
    match cx.format {
        Format::Plain { .. } if items.is_empty() => {
            cx.out.warn(none_found(cx, true).replace("resources", "events"))
        }
        Format::Plain { .. } => {
            cx.out.stdout += &table(cx, columns::RECENT_EVENTS, &mut items.into_iter(), false, true)
        }
        _ => print(cx, items, false, false)?,
    }
    mention_watch(cx);
    Ok(())
}

/// What `--sort-by` compares: quantities by amount, and all else as text.
enum SortKey {
    Absent,
    Amount(Quantity),
    Text(String),
}

impl SortKey {
    fn of(value: &Json) -> SortKey {
        let text = filled("{}", value);
        Quantity::parse_text(&text).map_or(SortKey::Text(text), SortKey::Amount)
    }

    fn compare(&self, other: &SortKey) -> Ordering {
        let rank = |key: &SortKey| match key {
            SortKey::Absent => 0,
            SortKey::Amount(_) => 1,
            SortKey::Text(_) => 2,
        };
        match (self, other) {
            (SortKey::Amount(a), SortKey::Amount(b)) => a.exceeds(*b).cmp(&b.exceeds(*a)),
            (SortKey::Text(a), SortKey::Text(b)) => natural(a).cmp(natural(b)),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

/// Runs of digits compare by their value, so that `node-9` comes before `node-10`.
fn natural(text: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { b'0' } else { run[0] }, run.len(), run))
}

fn sort(items: &mut Vec<Item>, path: &str) -> Outcome {
    let path = Path::relaxed(path).map_err(error)?;
    let key = |item: &Item| {
        Ok(path
            .find(&item.1)
            .map_err(error)?
            .first()
            .map_or(SortKey::Absent, |value| SortKey::of(value)))
    };
    let keys = items.iter().map(key).collect::<Outcome<Vec<_>>>()?;
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.order_by(|a, b| keys[*a].compare(&keys[*b]));
    // kubectl prints nothing when no object has the field.
    if keys.iter().all(|key| matches!(key, SortKey::Absent)) {
        order.clear();
    }
    *items = order.into_iter().map(|index| items[index].clone()).collect();
    Ok(())
}

fn qualified_name((kind, json): &Item) -> String {
    let name = json.at("metadata.name").text();
    kind.map_or_else(|| format!("event/{name}"), |kind| resource_name(kind, name))
}

fn print(cx: &mut Context, mut items: Vec<Item>, is_single: bool, mixes_kinds: bool) -> Outcome {
    match cx.format {
        Format::Name => items.iter().for_each(|item| cx.out.say(qualified_name(item))),
        Format::Plain { .. } => {
            let is_namespaced = items.iter().any(|item| item.0.is_none_or(Kind::is_namespaced));
            let shows_kind = mixes_kinds || cx.args.on("show-kind");
            let tables = items.chunk_by(|a, b| a.0 == b.0).map(|run| {
                table(
                    cx,
                    run[0].0.map_or(columns::EVENTS, columns::of),
                    &mut run.iter().cloned(),
                    shows_kind,
                    is_namespaced,
                )
            });
            let tables =
                tables.collect::<Vec<_>>().join(if cx.args.on("no-headers") { "" } else { "\n" });
            cx.out.stdout += &tables;
        }
        _ => {
            let json = if is_single {
                items.remove(0).1
            } else {
                list_of(items.into_iter().map(|item| item.1).collect())
            };
            cx.out.stdout += &cx.format.render(&json, !cx.args.on("no-headers"))?;
        }
    }
    Ok(())
}

fn table(
    cx: &Context,
    columns: &[Column],
    items: &mut dyn Iterator<Item = Item>,
    shows_kind: bool,
    is_namespaced: bool,
) -> String {
    let is_wide = matches!(cx.format, Format::Plain { wide: true });

    let namespace = (is_namespaced && cx.args.on("all-namespaces"))
        .then_some(&("NAMESPACE", "{metadata.namespace}"));
    let columns: Vec<&Column> = namespace
        .into_iter()
        .chain(columns)
        .filter(|column| is_wide || !column.0.starts_with('+'))
        .collect();
    let (label_columns, shows_labels, now) =
        (cx.args.list("label-columns"), cx.args.on("show-labels"), cx.now());
    let mut text = String::new();
    if !cx.args.on("no-headers") {
        let own = columns.iter().map(|column| column.0.trim_start_matches('+'));
        let added = label_columns
            .iter()
            .filter_map(|key| key.rsplit('/').next())
            .chain(shows_labels.then_some("LABELS"));
        text = own.chain(added).collect::<Vec<_>>().join("\t").to_uppercase() + "\n";
    }
    for item in items {
        for (heading, template) in &columns {
            match *heading {
                "NAME" if shows_kind => text += &qualified_name(&item),
                _ => fill(&mut text, template, &item.1, now),
            }
            text.push('\t');
        }
        for key in &label_columns {
            text.extend([item.1.at("metadata.labels")[key].text(), "\t"]);
        }
        if shows_labels {
            fill(&mut text, "{pairs:metadata.labels|<none>}\t", &item.1, now);
        }
        text.pop();
        text.push('\n');
    }
    align::table(&text)
}
