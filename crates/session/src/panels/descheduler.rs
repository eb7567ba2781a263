//! The descheduler's rounds: who was evicted or spared, and why.

use podyard_engine::descheduler::{NodeUsage, Outcome, Round, StrategyRun, UsageClass};
use podyard_model::{Kind, Order};
use podyard_view::{Block, Document, FormId, Span, Tone, clock_text};

use crate::doc::{
    ROWS, badge, callout, code, counted, duration, edit, folded, moment, node_link, para, pod_link,
    quiet, rest, run, shortened, spans, table,
};
use crate::scene::Scene;

const ROUNDS_SHOWN: usize = 6;

pub fn draw(scene: &Scene) -> Document {
    let descheduler = scene.world.descheduler();
    let has_operator = scene.cluster.objects(Kind::KubeDescheduler).next().is_some();
    let kind = if has_operator { Kind::KubeDescheduler } else { Kind::DeschedulerPolicy };
    let settings = edit("Strategies", FormId::Create(kind.name().into()));
    let mut document = vec![Block::Paragraph(match descheduler.next_round() {
        _ if !descheduler.is_running() => {
            spans!["No descheduler runs, so a pod stays where it was placed. ", settings]
        }
        next => {
            let pace = next.map_or("It has a round only when asked. ".into(), |next| {
                format!(
                    "It has a round every {}; the next is at {}. ",
                    duration(descheduler.interval()),
                    clock_text(next)
                )
            });
            spans![pace, run("Run a round now", "deschedule".into()), " ", settings]
        }
    })];
    if descheduler.is_dry_run() {
        document.push(callout(
            Tone::Warning,
            "This is a dry run: it evicts nothing without mode: Automatic",
            Document::new(),
        ));
    }
    let rounds = || scene.world.logs().rounds.iter().rev();
    // A quiet round should not hide the one that did something.
    let telling = rounds().find(|round| round.verdicts().next().is_some()).or(rounds().next());
    let is_telling = |round: &Round| telling.is_some_and(|telling| telling.number == round.number);
    let shown =
        rounds().enumerate().filter(|(age, round)| *age < ROUNDS_SHOWN || is_telling(round));
    for (_, round) in shown {
        let verb = if round.is_dry_run { "would be evicted" } else { "evicted" };
        let summary = spans![
            Span::Strong(format!("Round {}", round.number)),
            format!(
                " at {}: {} {verb}, {} left in violation",
                clock_text(round.at),
                round.evicted(),
                round.violations_left().len()
            )
        ];
        document.push(Block::Details {
            summary,
            open: is_telling(round),
            body: account(scene, round),
        });
    }
    document
}

fn account(scene: &Scene, round: &Round) -> Document {
    let mut body: Document = round.remarks.iter().map(para).collect();
    body.extend(round.runs.iter().flat_map(|run| strategy(scene, run)));
    body.push(Block::Hint(spans![
        format!("It worked on {}. Go to ", counted(round.nodes, "node")),
        moment(round.at, None)
    ]));
    if scene.world.logs().rounds.last().is_some_and(|last| last.number == round.number) {
        body.push(folded(
            "Its log",
            vec![Block::Code(shortened(&scene.world.round_log(round).join("\n"), 8000))],
        ));
    }
    body
}

fn strategy(scene: &Scene, run: &StrategyRun) -> Document {
    let mut line = spans![code(run.strategy.name()), format!(" {}", run.remarks.join(" "))];
    line.extend(
        (run.verdicts.is_empty() && run.remarks.is_empty())
            .then(|| quiet("It objected to no pod.")),
    );
    let mut document = vec![Block::Paragraph(line)];
    let mut verdicts: Vec<_> =
        run.verdicts.iter().filter(|verdict| scene.shows(&verdict.pod)).collect();
    verdicts.order_by_key(|verdict| (!verdict.outcome.is_eviction(), !verdict.is_left()));
    let rows = verdicts.iter().take(ROWS / 2).map(|verdict| {
        let tone = match verdict.outcome {
            Outcome::EvictedDespite(_) => Tone::Bad,
            Outcome::Evicted | Outcome::DryRun => Tone::Info,
            _ if verdict.is_left() => Tone::Warning,
            _ => Tone::Plain,
        };
        vec![
            vec![pod_link(&verdict.pod)],
            vec![node_link(&verdict.node)],
            vec![badge(tone, verdict.outcome.label())],
            spans![verdict.explanation()],
        ]
    });
    document.extend(
        (!verdicts.is_empty()).then(|| table(&["Pod", "Node", "Outcome", "Why"], rows.collect())),
    );
    document.extend(rest(verdicts.len() + run.omitted, verdicts.len().min(ROWS / 2)));
    document.extend(usage(&run.nodes));
    document
}

fn usage(nodes: &[NodeUsage]) -> Document {
    let mut nodes: Vec<&NodeUsage> = nodes.iter().collect();
    nodes.order_by_key(|node| node.class == UsageClass::Appropriate);
    let rows = nodes.iter().take(ROWS / 2).map(|node| {
        let figures = node.figures.iter().map(|figure| {
            let high =
                figure.high.map(|high| format!(", target {}%", high.round())).unwrap_or_default();
            format!(
                "{} {}% (low {}%{high})",
                figure.resource,
                figure.percent.round(),
                figure.low.round()
            )
        });
        let tone = [Tone::Info, Tone::Plain, Tone::Warning][node.class as usize];
        vec![
            vec![node_link(&node.node)],
            vec![badge(tone, node.class.name())],
            spans![figures.collect::<Vec<_>>().join("; ")],
        ]
    });
    let figures =
        (!nodes.is_empty()).then(|| table(&["Node", "Class", "Requests"], rows.collect()));
    figures.into_iter().chain(rest(nodes.len(), ROWS / 2)).collect()
}
