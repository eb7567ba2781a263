//! A verdict, its troubles and its table.

use podyard_check::{Fit, Replay, Verdict};
use podyard_engine::World;
use podyard_explain::uptime::Fate;
use podyard_explain::words::{counted, listed};
use podyard_explain::{findings, grouped};
use podyard_model::Ref;
use podyard_view::{Block, Document, Line, Request, Span, Tone, VerdictRow};

use crate::doc::{
    ROWS, aside, badge, bullets, callout, heading, hint, para, quiet, request, rest, spans, table,
    titled,
};

const TROUBLES_SHOWN: usize = 5;

/// The run behind a row, and what the row is about.
pub(super) fn row(verdict: &Verdict, row: VerdictRow) -> Option<(&Replay, Option<&Ref>)> {
    match row {
        VerdictRow::Trouble(place) => {
            let trouble = &verdict.spots.get(place)?.trouble;
            Some((&trouble.replay, trouble.subject.as_ref()))
        }
        VerdictRow::Workload(place) => {
            verdict.workloads.get(place).map(|(fate, replay)| (replay, Some(&fate.workload)))
        }
        VerdictRow::Fit => verdict.fit.as_ref().map(|fit| (&fit.replay, Some(&fit.workload))),
    }
}

fn replay(label: &str, row: VerdictRow, about: &str) -> Span {
    Span::Jump(titled(request(label, Request::Replay(row)), format!("Replay: {about}")))
}

/// `present` is the cluster that was asked about.
pub(super) fn draw(verdict: &Verdict, present: &World) -> Document {
    let tone = match (verdict.is_safe(), verdict.spots.is_empty() && verdict.fit.is_none()) {
        (false, _) => Tone::Bad,
        (true, false) => Tone::Info,
        (true, true) => Tone::Good,
    };
    let mut document = vec![para(verdict.title()), callout(tone, verdict.headline(), Vec::new())];
    document.extend(verdict.fit.iter().flat_map(limits));
    document.extend(troubles(verdict));
    if !verdict.workloads.is_empty() {
        let name =
            |place, id: &Ref| replay(&id.key.name, VerdictRow::Workload(place), &id.key.name);
        let fates: Vec<Fate> = verdict.workloads.iter().map(|(fate, _)| fate.clone()).collect();
        document.push(heading("Ready pods"));
        document.push(hint("Each workload's worst run. Choose one to replay it."));
        document.extend(fates_table(&fates, &name));
    }
    let standing = findings(present);
    let old: Vec<String> = grouped(&standing).iter().map(|it| it.first.headline()).collect();
    if !old.is_empty() {
        document.push(hint(format!("There before, and not counted: {}.", listed(old))));
    }
    document.extend(verdict.premises(present.cluster()).into_iter().take(ROWS).map(hint));
    let another = request("Ask another", Request::Questions(Vec::new()));
    document.push(Block::Actions(vec![another]));
    document
}

fn limits(fit: &Fit) -> Document {
    let lines = fit.limits.iter().map(|limit| spans![limit.as_str()]);
    let open = replay("Replay", VerdictRow::Fit, &fit.workload.key.name);
    vec![heading("What stops the next one"), bullets(lines.collect()), Block::Paragraph(vec![open])]
}

fn troubles(verdict: &Verdict) -> Document {
    let mut lines: Vec<Line> = Vec::new();
    for (place, spot) in verdict.spots.iter().enumerate().take(ROWS) {
        let summary = &spot.trouble.summary;
        let open = replay("Replay", VerdictRow::Trouble(place), summary);
        lines.push(spans![format!("{summary} "), quiet(verdict.when(spot)), " ", open]);
    }
    if lines.is_empty() {
        return Document::new();
    }
    let others = lines.split_off(lines.len().min(TROUBLES_SHOWN));
    let mut document = vec![bullets(lines)];
    if !others.is_empty() {
        let title = counted(verdict.spots.len() - TROUBLES_SHOWN, "more trouble");
        let body = [bullets(others)].into_iter().chain(rest(verdict.spots.len(), ROWS));
        document.push(aside(&title, body.collect()));
    }
    document
}

/// `name` gives the first cell, from a row's place and its workload.
pub fn fates_table(fates: &[Fate], name: &dyn Fn(usize, &Ref) -> Span) -> Document {
    let row = |(place, fate): (usize, &Fate)| {
        let [before, lowest, at_zero, after] = fate.cells();
        let lowest = if fate.fell_to_zero() { badge(Tone::Bad, &lowest) } else { lowest.into() };
        let after = match (fate.is_down(), fate.is_short()) {
            (true, _) => badge(Tone::Bad, &after),
            (false, true) => badge(Tone::Warning, &after),
            (false, false) => after.into(),
        };
        let cells = [name(place, &fate.workload), before.into(), lowest, at_zero.into(), after];
        cells.into_iter().map(|cell| vec![cell]).collect()
    };
    let rows = fates.iter().enumerate().take(ROWS).map(row).collect();
    [table(&Fate::HEADINGS, rows)].into_iter().chain(rest(fates.len(), ROWS)).collect()
}
