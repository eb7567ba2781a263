//! One scheduling attempt in words and bars.

use std::cmp::Reverse;

use podyard_engine::scheduler::{Decision, NodeVerdict, SpreadDomains, Verdict};
use podyard_engine::{Cluster, Pod, Reason};
use podyard_model::{Kind, Name, Order, Ref, show_amount};
use podyard_view::{Bar, Block, Document, Line, Span, Tone};

use crate::doc::{
    ROWS, badge, code, counted, heading, hint, link, listed, node_link, para, pod_link, quiet,
    rest, spans, table,
};
use crate::picture::verdicts::{SKIPPED, headline, reasons, total};

const BARS: usize = 8;

/// The scored nodes: the chosen one, and then the others from best to worst.
fn ranked(decision: &Decision) -> Vec<(&Name, &[i64], i64)> {
    let scored = decision.nodes.iter().filter_map(|node| match &node.verdict {
        Verdict::Feasible(scores) => Some((&node.node, &scores[..], scores.iter().sum())),
        _ => None,
    });
    let mut scored: Vec<_> = scored.collect();
    scored.order_by_key(|(name, _, total)| (Reverse(*total), decision.node.as_ref() != Some(name)));
    scored
}

/// What settled a placement.
pub fn deciding_factor(decision: &Decision) -> String {
    let node = decision.node.as_deref().unwrap_or("");
    let is_exhaustive = !decision.nodes.iter().any(|node| matches!(node.verdict, Verdict::Skipped));
    match (decision.feasible, decision.tied, &ranked(decision)[..]) {
        (1, ..) if is_exhaustive => format!("{node} was the only node that fitted."),
        (1, ..) => format!("{node} was the first node that fitted, and the search stopped there."),
        (count, ..) if decision.scorers.is_empty() => {
            format!("{count} nodes fitted and nothing scores them, so chance picked {node}.")
        }
        (_, tied @ 2.., best) => {
            let score = best.first().map(|(.., total)| format!(" at {total}")).unwrap_or_default();
            format!(
                "It was a tie: {tied} nodes shared the top score{score}, and chance picked {node}. A real scheduler may pick another."
            )
        }
        (_, _, [(_, ours, our_total), (rival, theirs, their_total), ..]) => {
            let gaps = decision.scorers.iter().zip(ours.iter().zip(*theirs));
            let lead = counted((our_total - their_total) as usize, "point");
            match gaps.max_by_key(|(_, (ours, theirs))| *ours - *theirs) {
                Some(((plugin, _), (ours, theirs))) => format!(
                    "{node} beat {rival} by {lead}. {} made the difference, with {ours} against {theirs}. It {}",
                    plugin.name(),
                    uncapitalised(plugin.summary())
                ),
                None => format!("{node} beat {rival} by {lead}."),
            }
        }
        (count, ..) => format!("{node} had the best score of the {count} nodes that fitted."),
    }
}

fn uncapitalised(sentence: &str) -> String {
    let (first, others) = sentence.split_at_checked(1).unwrap_or(("", sentence));
    first.to_ascii_lowercase() + others
}

/// Stacked bars of the plugins that told the nodes apart.
pub fn scores(decision: &Decision) -> Document {
    let ranked = ranked(decision);
    let Some((_, best, _)) = ranked.first().filter(|_| !decision.scorers.is_empty()) else {
        return Document::new();
    };
    let plugins = 0..decision.scorers.len();
    let (mut telling, mut alike): (Vec<usize>, Vec<usize>) = plugins
        .partition(|plugin| ranked.iter().any(|(_, scores, _)| scores[*plugin] != best[*plugin]));
    if telling.is_empty() {
        std::mem::swap(&mut telling, &mut alike);
    }
    let name = |plugin: usize| match decision.scorers[plugin] {
        (plugin, 1) => plugin.name().to_owned(),
        (plugin, weight) => format!("{} ×{weight}", plugin.name()),
    };
    let bars = ranked.iter().take(BARS).map(|(node, scores, total)| Bar {
        label: vec![node_link(node)],
        parts: telling.iter().map(|plugin| scores[*plugin]).collect(),
        text: total.to_string(),
    });
    let legend = telling.iter().map(|plugin| name(*plugin)).collect();
    let mut document = vec![Block::Bars { legend, bars: bars.collect() }];
    document.extend(rest(ranked.len(), BARS));
    let same: Vec<String> = alike
        .iter()
        .map(|plugin| format!("{} {}", decision.scorers[*plugin].0.name(), best[*plugin]))
        .collect();
    document.extend(
        (!same.is_empty()).then(|| {
            hint(format!("In the totals, and the same on every node: {}.", same.join(", ")))
        }),
    );
    document
}

/// The rejected nodes by kind of reason, commonest first, each kind with its nearest miss.
/// `now` is the cluster that the decision was made on, if that is still the one on screen.
pub fn obstacles(decision: &Decision, now: Option<&Cluster>) -> Document {
    let mut kinds: Vec<(String, Vec<(&Name, &Reason)>)> = Vec::new();
    for NodeVerdict { node, verdict } in &decision.nodes {
        for reason in reasons(verdict) {
            let title = headline(reason);
            match kinds.iter_mut().find(|(known, _)| *known == title) {
                Some((_, nodes)) => nodes.push((node, reason)),
                None => kinds.push((title, vec![(node, reason)])),
            }
        }
    }
    kinds.order_by_key(|(_, nodes)| Reverse(nodes.len()));
    let free = |reason: &Reason| match reason {
        Reason::Insufficient { used, capacity, .. } => capacity.saturating_sub(*used),
        _ => 0,
    };
    let items = kinds.into_iter().filter_map(|(title, nodes)| {
        let (node, reason) = *nodes.iter().min_by_key(|(_, reason)| Reverse(free(reason)))?;
        let links = listed(nodes.iter().map(|(node, _)| node_link(node)), nodes.len());
        let text = reason.explanation();
        let is_alike = nodes.iter().take(ROWS).all(|(_, other)| other.explanation() == text);
        let mut why = spans![if is_alike { text } else { format!("On {node}: {text}") }];
        why.extend(now.map(|cluster| culprits(cluster, node, reason)).unwrap_or_default());
        Some(vec![
            Block::Paragraph([spans![Span::Strong(title), ": "], links].concat()),
            Block::Paragraph(why),
        ])
    });
    let items: Vec<Document> = items.collect();
    if items.is_empty() { Document::new() } else { vec![Block::List { ordered: false, items }] }
}

/// Links to what stands in the way.
fn culprits(cluster: &Cluster, node: &str, reason: &Reason) -> Line {
    match reason {
        Reason::Insufficient { resource, requested, capacity, .. }
            if requested <= capacity && resource != "pods" =>
        {
            let amount = |pod: &Pod| pod.spec().demand.requests.get(resource);
            let residents =
                cluster.node_named(node).into_iter().flat_map(|node| cluster.resolve(&node.pods));
            let mut holders: Vec<&Pod> =
                residents.map(|pod| &**pod).filter(|pod| amount(pod) > 0).collect();
            holders.order_by_key(|pod| Reverse(amount(pod)));
            let (mut line, unit) = (Line::new(), if resource == "cpu" { " CPU" } else { "" });
            for pod in holders.iter().take(3) {
                line.push(if line.is_empty() {
                    format!(" On {node} it is held by ").into()
                } else {
                    ", ".into()
                });
                line.extend(spans![
                    pod_link(&pod.key),
                    format!(" ({}{unit})", show_amount(resource, amount(pod)))
                ]);
            }
            line.extend(
                (holders.len() > 3).then(|| format!(" and {} more", holders.len() - 3).into()),
            );
            line.extend((!holders.is_empty()).then(|| ".".into()));
            line
        }
        Reason::HostPort { holder, .. } | Reason::DiskConflict { holder, .. } => {
            spans![" See ", pod_link(holder), "."]
        }
        Reason::VolumeNodes { volume, .. } | Reason::VolumeZone { volume, .. } => {
            spans![" See ", link(&Ref::new(Kind::PersistentVolume, "", volume)), "."]
        }
        _ => Line::new(),
    }
}

/// The verdicts on the nodes that no bar stands for.
pub fn unscored_nodes(decision: &Decision) -> Document {
    let mut nodes: Vec<&NodeVerdict> =
        decision.nodes.iter().filter(|node| total(&node.verdict).is_none()).collect();
    nodes.order_by_key(|node| match node.verdict {
        Verdict::Feasible(_) => 0,
        Verdict::Rejected(_) => 1,
        Verdict::Skipped => 2,
    });
    let rows = nodes.iter().take(ROWS).map(|NodeVerdict { node, verdict }| {
        let why = match verdict {
            Verdict::Skipped => spans![badge(Tone::Plain, "Skipped"), " ", SKIPPED],
            Verdict::Rejected(failures) => {
                let plugin = failures.first().map_or("", |failure| failure.plugin.name());
                let why = reasons(verdict).map(|reason| format!(" {}", reason.explanation()));
                spans![badge(Tone::Bad, plugin), why.collect::<String>()]
            }
            Verdict::Feasible(_) if decision.node.as_ref() == Some(node) => {
                spans![badge(Tone::Good, "Chosen")]
            }
            Verdict::Feasible(_) => spans![badge(Tone::Info, "Fits")],
        };
        vec![vec![node_link(node)], why]
    });
    let verdicts = (!nodes.is_empty()).then(|| table(&["Node", "Verdict"], rows.collect()));
    verdicts.into_iter().chain(rest(nodes.len(), ROWS)).collect()
}

pub fn spread(decision: &Decision) -> Document {
    let mut document = Document::new();
    for SpreadDomains { rule, domains } in &decision.spread {
        let counts = || domains.iter().map(|(_, count)| *count);
        let skew = counts().max().unwrap_or(0) - counts().min().unwrap_or(0);
        let strength = if rule.is_hard { "must stay within" } else { "should stay within" };
        let key = rule.topology_key.rsplit('/').next().unwrap_or("");
        document.push(heading(&format!("Spread over {key}")));
        document.push(Block::Paragraph(spans![
            "Before this pod, those with ",
            code(&rule.selector),
            format!(
                " had a skew of {skew}: the fullest domain less the emptiest. It {strength} {}.",
                rule.max_skew
            )
        ]));
        let mut fullest_first: Vec<&(Name, i64)> = domains.iter().collect();
        if domains.len() > BARS {
            fullest_first.order_by_key(|(_, count)| Reverse(*count));
            fullest_first.drain(BARS / 2..domains.len() - BARS / 2);
        }
        let bar = |(name, count): &(Name, i64)| Bar {
            label: spans![name.as_str()],
            parts: vec![*count],
            text: counted(*count as usize, "pod"),
        };
        document.push(Block::Bars {
            legend: vec!["Pods".into()],
            bars: fullest_first.into_iter().map(bar).collect(),
        });
        document.extend(
            (domains.len() > BARS)
                .then(|| hint(format!("The fullest and emptiest of {} domains.", domains.len()))),
        );
    }
    document
}

pub fn preemption(decision: &Decision) -> Document {
    let Some((preemption, chosen)) = decision.preemption.as_ref().zip(decision.nomination()) else {
        return Document::new();
    };
    let rows = preemption.candidates.iter().take(BARS).map(|candidate| {
        let mut victims = Line::new();
        for (pod, priority) in candidate.victims.iter().take(BARS) {
            victims.extend(spans![pod_link(pod), quiet(format!(" (priority {priority}) "))]);
        }
        victims.extend(
            (candidate.victims.len() > BARS)
                .then(|| format!("and {} more ", candidate.victims.len() - BARS).into()),
        );
        victims.extend(
            (candidate.budget_violations > 0).then(|| badge(Tone::Warning, "Breaks a budget")),
        );
        vec![vec![node_link(&candidate.node)], victims]
    });
    vec![
        heading("Preemption"),
        para(format!(
            "No node had room, so the scheduler evicts {} of lower priority. It chose {}: {}.",
            counted(chosen.victims.len(), "pod"),
            chosen.node,
            preemption.decided_by
        )),
        table(&["Candidate", "Would lose"], rows.collect()),
    ]
}
