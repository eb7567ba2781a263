//! Findings with their chains of causes.

use podyard_explain::{Alike, Cause, Finding, Severity, curable, grouped};
use podyard_model::Ref;
use podyard_picture::Scene;
use podyard_view::{Action, Block, Document, Intent, Line, Request, Span, Tone};

use crate::doc::{
    action, aside, callout, folded, link, moment, para, quiet, request, rest, spans, subject,
    titled,
};

const FINDINGS_SHOWN: usize = 8;
const LINKS_SHOWN: usize = 4;

fn card(alike: &Alike, body: Document) -> Block {
    let tone = match alike.first.severity {
        Severity::Error => Tone::Bad,
        Severity::Warning => Tone::Warning,
        Severity::Remark => Tone::Plain,
    };
    let mut title = alike.first.headline();
    if alike.count > 1 {
        title += &format!(" ×{}", alike.count);
    }
    callout(tone, title, body)
}

/// Findings in short, each with the way to its explanation.
pub fn summary<'a>(findings: impl Iterator<Item = &'a Finding>) -> Document {
    let groups = grouped(findings);
    let mut document = Document::new();
    for alike in groups.iter().take(FINDINGS_SHOWN) {
        let finding = alike.first;
        let actions = Block::Actions(vec![why(finding)]);
        document.push(card(alike, vec![para(&finding.summary), actions]));
    }
    document.extend(rest(groups.len(), FINDINGS_SHOWN));
    document
}

fn why(finding: &Finding) -> Action {
    let label = if finding.kind.has_fixes() { "Why, and what would fix it" } else { "Why" };
    let why = action(label, Intent::Select(subject(&finding.subject)));
    titled(why, format!("{label}: {}", finding.subject.key.name))
}

/// The remarks in short, under a quiet title. They are folded away while there are troubles.
pub fn remarks(scene: &Scene) -> Option<Block> {
    let groups = grouped(scene.remarks.iter().filter(|it| scene.in_namespace(&it.subject.key)));
    if groups.is_empty() {
        return None;
    }
    let mut body = Document::new();
    for Alike { first, count } in groups.iter().take(FINDINGS_SHOWN) {
        let others =
            if *count > 1 { format!(" And {} like it.", count - 1) } else { String::new() };
        body.push(Block::Paragraph(spans![
            format!("{}{others} ", first.summary),
            Span::Jump(why(first))
        ]));
    }
    body.extend(rest(groups.len(), FINDINGS_SHOWN));
    Some(Block::Details { summary: vec![quiet("Remarks")], open: scene.findings.is_empty(), body })
}

/// Fixes are a remark's only where no trouble of the object has any.
fn remarks_about(scene: &Scene, id: &Ref) -> Document {
    let own = scene.remarks.iter().filter(|remark| remark.is_about(id));
    let groups = grouped(own.filter(|remark| !remark.kind.is_lack_of_a_node()));
    let fixable = curable(&scene.findings, id).or_else(|| curable(&scene.remarks, id));
    let mut document = Document::new();
    for Alike { first: remark, .. } in groups.iter().take(FINDINGS_SHOWN) {
        let mut body = vec![para(&remark.summary), causes(scene, remark)];
        if fixable == Some(remark) {
            body.push(place_for_fixes(scene, id, remark));
        }
        document.push(aside(&format!("Remark: {}", remark.kind.title()), body));
    }
    document
}

/// The findings about an object. A pending pod has a fuller account of its own.
pub fn about(scene: &Scene, id: &Ref) -> Document {
    let own = scene.findings.iter().filter(|finding| finding.is_about(id));
    let groups = grouped(own.filter(|finding| !finding.kind.is_lack_of_a_node()));
    let shown = groups.iter().take(FINDINGS_SHOWN);
    let cards = shown.map(|alike| card(alike, in_full(scene, alike.first)));
    cards.chain(remarks_about(scene, id)).collect()
}

/// A pending pod's chain of causes, which may go back past the scheduler.
pub fn chain(scene: &Scene, pod: &Ref) -> Option<Block> {
    let finding = scene
        .findings
        .iter()
        .find(|finding| finding.kind.is_lack_of_a_node() && finding.subject == *pod)?;
    Some(folded("Chain of causes", in_full(scene, finding)))
}

/// The place for an object's fixes, if it may have any.
pub fn fixes(scene: &Scene, id: &Ref) -> Option<Block> {
    Some(place_for_fixes(scene, id, curable(&scene.findings, id)?))
}

/// Autoscalers change what would help, with no command.
fn place_for_fixes(scene: &Scene, id: &Ref, finding: &Finding) -> Block {
    let world = scene.world;
    let reckonings =
        world.autoscalers_of(finding.owner()).iter().filter_map(|it| world.reckoning(it));
    let wishes = reckonings.filter_map(|it| it.scaling()).map(|it| (it.proposal, it.desired));
    let situation = podyard_view::Situation {
        finding: finding.kind.name().into(),
        turns: world.turns().total(),
        wishes: wishes.collect(),
    };
    Block::Fixes(subject(id), situation)
}

fn in_full(scene: &Scene, finding: &Finding) -> Document {
    let job = Request::Minimise {
        finding: finding.kind.name().into(),
        subject: subject(&finding.subject),
    };
    let title = "Minimise: keep only the nodes, objects and steps that this needs".into();
    vec![causes(scene, finding), Block::Actions(vec![titled(request("Minimise", job), title)])]
}

pub fn causes(scene: &Scene, finding: &Finding) -> Block {
    let causes = finding.causes(scene.world).into_iter();
    let items = causes.map(|cause| vec![Block::Paragraph(with_links(scene, cause))]);
    Block::List { ordered: true, items: items.collect() }
}

fn with_links(scene: &Scene, cause: Cause) -> Line {
    let others = cause.objects.iter().filter(|id| scene.selected.as_ref() != Some(id));
    let mut links: Vec<Span> = others.take(LINKS_SHOWN).map(link).collect();
    if let Some(at) = cause.at {
        links.push(moment(at, None));
    }
    let mut line = spans![cause.text];
    for (index, link) in links.into_iter().enumerate() {
        let separator = if index == 0 { " " } else { " · " };
        line.extend(spans![separator, link]);
    }
    line
}
