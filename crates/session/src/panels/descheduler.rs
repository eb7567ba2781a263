//! The descheduler's rounds: who was evicted or spared, and why.

use podyard_engine::descheduler::{
    Figure, NodeUsage, Outcome, Pace, Round, StrategyRun, UsageClass, Verdict,
};
use podyard_explain::InWords;
use podyard_explain::words::{counted, duration, joined};
use podyard_model::text::shortened;
use podyard_model::{Kind, Order};
use podyard_picture::Scene;
use podyard_view::{Block, Document, Line, Span, Tone, clock_text};

use crate::doc::{
    badge, callout, code, create, folded, moment, node_link, para, pod_link, quiet, rest, run,
    spans, table,
};

const ROUNDS_SHOWN: usize = 6;
const ROWS_SHOWN: usize = 20;
const LONGEST_LOG: usize = 8000;

pub fn draw(scene: &Scene) -> Document {
    let mut document = vec![Block::Paragraph(pace(scene))];
    if scene.world.descheduler().is_dry_run() {
        let title = match scene.world.descheduler().workload() {
            Some(_) => "This is a dry run: it evicts nothing while it has --dry-run",
            None => "This is a dry run: it evicts nothing without mode: Automatic",
        };
        document.push(callout(Tone::Warning, title, Document::new()));
    }
    let newest_first = || scene.world.logs().rounds.iter().rev();
    // A quiet round should not hide the one that did something.
    let telling = newest_first().position(|round| round.verdicts().next().is_some()).unwrap_or(0);
    for (age, round) in newest_first().enumerate() {
        let open = age == telling;
        if open || age < ROUNDS_SHOWN {
            document.push(Block::Details {
                summary: title(round),
                open,
                body: account(scene, round),
            });
        }
    }
    document
}

fn pace(scene: &Scene) -> Line {
    let descheduler = scene.world.descheduler();
    let has_operator = scene.cluster.objects(Kind::KubeDescheduler).next().is_some();
    let kind = if has_operator { Kind::KubeDescheduler } else { Kind::DeschedulerPolicy };
    let settings = create("Strategies", kind);
    if !descheduler.is_running() {
        return spans!["No descheduler runs, so a pod stays where it was placed. ", settings];
    }
    let pace = match descheduler.pace() {
        Pace::Every { interval, next } => format!(
            "It has a round every {}; the next is at {}. ",
            duration(interval),
            clock_text(next)
        ),
        Pace::WithPodOf(host) => format!("It has a round when {host} starts a descheduler. "),
        Pace::OnRequest => "It has a round only when asked. ".into(),
    };
    let mut line = spans![pace, run("Run a round now", "deschedule".into()), " ", settings];
    // Only then does a restart change anything.
    let has_stale_nodes = scene.world.release().has(podyard_model::Feature::DeschedulerStaleNodes);
    if has_stale_nodes && descheduler.workload().is_none() {
        line.extend(spans![" ", run("Restart it", "descheduler restart".into())]);
    }
    line
}

fn title(round: &Round) -> Line {
    let verb = if round.is_dry_run { "would be evicted" } else { "evicted" };
    let tally = format!(
        " at {}: {} {verb}, {} left in violation",
        clock_text(round.at),
        round.evicted(),
        round.violations_left().len()
    );
    spans![Span::Strong(format!("Round {}", round.number)), tally]
}

fn account(scene: &Scene, round: &Round) -> Document {
    let mut body: Document = round.remarks.iter().map(para).collect();
    for run in &round.runs {
        body.push(remarks(run));
        body.extend(verdicts(scene, run));
        body.extend(usage(&run.nodes));
    }
    let scope = format!("It worked on {}. Go to ", counted(round.nodes, "node"));
    body.push(Block::Hint(spans![scope, moment(round.at, None)]));
    if scene.world.logs().rounds.last().is_some_and(|last| last.number == round.number) {
        let log = shortened(&scene.world.round_log(round).join("\n"), LONGEST_LOG);
        body.push(folded("Its log", vec![Block::Code(log)]));
    }
    body
}

fn remarks(run: &StrategyRun) -> Block {
    let mut line = spans![code(run.strategy.name()), format!(" {}", run.remarks.join(" "))];
    if run.verdicts.is_empty() && run.remarks.is_empty() {
        line.push(quiet("It objected to no pod."));
    }
    Block::Paragraph(line)
}

/// Evictions first, and then the pods that were left in violation.
fn verdicts(scene: &Scene, run: &StrategyRun) -> Document {
    let mut verdicts: Vec<&Verdict> =
        run.verdicts.iter().filter(|verdict| scene.shows(&verdict.pod)).collect();
    verdicts.order_by_key(|verdict| (!verdict.outcome.is_eviction(), !verdict.is_left()));
    let total = verdicts.len() + run.omitted;
    verdicts.truncate(ROWS_SHOWN);
    let mut document = Document::new();
    if !verdicts.is_empty() {
        let rows = verdicts.iter().map(|verdict| verdict_row(verdict));
        document.push(table(&["Pod", "Node", "Outcome", "Why"], rows.collect()));
    }
    document.extend(rest(total, verdicts.len()));
    document
}

fn verdict_row(verdict: &Verdict) -> Vec<Line> {
    let tone = if matches!(verdict.outcome, Outcome::EvictedDespite(_)) {
        Tone::Bad
    } else if matches!(verdict.outcome, Outcome::Evicted | Outcome::DryRun) {
        Tone::Info
    } else if verdict.is_left() {
        Tone::Warning
    } else {
        Tone::Plain
    };
    vec![
        vec![pod_link(&verdict.pod)],
        vec![node_link(&verdict.node)],
        vec![badge(tone, verdict.outcome.label())],
        spans![verdict.in_words()],
    ]
}

fn usage(nodes: &[NodeUsage]) -> Document {
    if nodes.is_empty() {
        return Document::new();
    }
    let mut nodes: Vec<&NodeUsage> = nodes.iter().collect();
    nodes.order_by_key(|node| node.class == UsageClass::Appropriate);
    let rows = nodes.iter().take(ROWS_SHOWN).map(|node| usage_row(node));
    let mut document = vec![table(&["Node", "Class", "Requests"], rows.collect())];
    document.extend(rest(nodes.len(), ROWS_SHOWN));
    document
}

fn usage_row(node: &NodeUsage) -> Vec<Line> {
    let tone = match node.class {
        UsageClass::Under => Tone::Info,
        UsageClass::Appropriate => Tone::Plain,
        UsageClass::Over => Tone::Warning,
    };
    vec![
        vec![node_link(&node.node)],
        vec![badge(tone, node.class.name())],
        spans![joined(node.figures.iter().map(share), "; ")],
    ]
}

/// `cpu 62% (low 20%, target 50%)`.
fn share(figure: &Figure) -> String {
    let mut thresholds = format!("low {}%", figure.low.round());
    if let Some(high) = figure.high {
        thresholds += &format!(", target {}%", high.round());
    }
    format!("{} {}% ({thresholds})", figure.resource, figure.percent.round())
}
