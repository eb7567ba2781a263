//! Findings with their chains of causes.

use podyard_model::{Ref, groups};
use podyard_scenario::{Finding, FindingKind};
use podyard_view::{Block, Document, Intent, Request, Tone};

use crate::doc::{
    action, callout, folded, link, moment, para, request, rest, spans, subject, titled,
};
use crate::jobs::curable;
use crate::scene::Scene;

const FINDINGS_SHOWN: usize = 8;

fn tone(finding: &Finding) -> Tone {
    match finding.kind {
        FindingKind::DaemonSetGap | FindingKind::ViolationNotEvicted => Tone::Warning,
        _ => Tone::Bad,
    }
}

/// The first finding of each kind and workload, and how many there are like it.
fn grouped<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<(&'a Finding, usize)> {
    let findings: Vec<&Finding> = findings.collect();
    let keys: Vec<_> = findings.iter().map(|finding| (finding.kind, finding.owner())).collect();
    groups(&keys).iter().map(|members| (findings[members[0]], members.len())).collect()
}

fn title(finding: &Finding, count: usize) -> String {
    let times = if count > 1 { format!(" ×{count}") } else { String::new() };
    format!("{}: {}{times}", finding.kind.title(), finding.owner().key.name)
}

/// Findings in short, each with the way to its explanation.
pub fn summary(scene: &Scene, is_wanted: &dyn Fn(&Finding) -> bool) -> Document {
    let groups = grouped(scene.findings.iter().filter(|finding| is_wanted(finding)));
    let cards = groups.iter().take(FINDINGS_SHOWN).map(|(finding, count)| {
        let is_curable = curable(std::slice::from_ref(finding), &finding.subject).is_some();
        let why = action(
            if is_curable { "Why, and what would fix it" } else { "Why" },
            Intent::Select(subject(&finding.subject)),
        );
        let why = titled(why.clone(), format!("{}: {}", why.label, finding.subject.key.name));
        callout(
            tone(finding),
            title(finding, *count),
            vec![para(&finding.summary), Block::Actions(vec![why])],
        )
    });
    cards.chain(rest(groups.len(), FINDINGS_SHOWN)).collect()
}

pub fn causes(scene: &Scene, finding: &Finding) -> Block {
    let items = finding.causes(scene.world).into_iter().map(|cause| {
        let mut line = spans![cause.text];
        let others = cause.objects.iter().filter(|id| scene.selected.as_ref() != Some(id));
        let links = others.take(4).map(link).chain(cause.at.map(|at| moment(at, None)));
        line.extend(
            links
                .enumerate()
                .flat_map(|(index, link)| spans![if index == 0 { " " } else { " · " }, link]),
        );
        vec![Block::Paragraph(line)]
    });
    Block::List { ordered: true, items: items.collect() }
}

fn minimise(finding: &Finding) -> Block {
    let job = Request::Minimise {
        finding: finding.kind.name().into(),
        subject: subject(&finding.subject),
    };
    let title = "Minimise: keep only the nodes, objects and steps that this needs".into();
    Block::Actions(vec![titled(request("Minimise", job), title)])
}

/// The findings about an object. A pending pod has a fuller account of its own.
pub fn about(scene: &Scene, id: &Ref) -> Document {
    let own =
        scene.findings.iter().filter(|finding| finding.subject == *id || finding.owner() == id);
    let groups = grouped(own.filter(|finding| finding.kind != FindingKind::Unschedulable));
    let cards = groups.into_iter().take(FINDINGS_SHOWN).map(|(finding, count)| {
        callout(
            tone(finding),
            title(finding, count),
            vec![causes(scene, finding), minimise(finding)],
        )
    });
    cards.collect()
}

/// A pending pod's chain of causes, which may go back past the scheduler.
pub fn chain(scene: &Scene, id: &Ref) -> Option<Block> {
    let finding = scene
        .findings
        .iter()
        .find(|finding| finding.kind == FindingKind::Unschedulable && finding.subject == *id)?;
    Some(folded("Chain of causes", vec![causes(scene, finding), minimise(finding)]))
}

pub fn fixes(scene: &Scene, id: &Ref) -> Option<Block> {
    curable(&scene.findings, id).map(|_| Block::Fixes(subject(id)))
}
