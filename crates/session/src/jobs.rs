//! What takes many runs of the story: fixes, odds and minimising.

use podyard_check::Check;
use podyard_explain::words::counted;
use podyard_explain::{curable, findings_and_remarks};
use podyard_model::text::shortened;
use podyard_scenario::{Fix, FixSearch, Minimizer, Odds, Outcome, Scenario, Target, finding_named};
use podyard_view::{Answer, Bar, Block, Command, Document, Request, Span, Subject, Tone};

use crate::desk::Desk;
use crate::doc::{
    aside, bullets, callout, first_links, heading, hint, long_code, para, reference, request,
    spans, titled,
};
use crate::run::{Goal, STRIDE};
use crate::{Refusal, what_if};

const SEEDS: u64 = 100;
const FIXES_SHOWN: usize = 3;
const OUTCOMES_SHOWN: usize = 12;
const LONGEST_FACT: usize = 300;

pub struct Job {
    request: Request,
    work: Work,
}

enum Work {
    /// There is no search where the subject has no finding that fixes could cure.
    Fixes {
        subject: Subject,
        search: Option<Box<FixSearch>>,
    },
    Odds(Box<Odds>),
    Minimise(Box<Minimizer>),
    WhatIf(Box<Check>),
}

impl Work {
    /// Does one slice, and says whether that was the last.
    fn advance(&mut self) -> Result<bool, Refusal> {
        Ok(match self {
            Work::Fixes { search, .. } => search.as_mut().is_none_or(|search| search.work(STRIDE)),
            Work::Odds(odds) => odds.work(STRIDE),
            Work::Minimise(minimizer) => minimizer.work(STRIDE),
            Work::WhatIf(check) => check.work()?,
        })
    }

    fn progress(&self) -> Answer {
        match self {
            Work::Fixes { search, .. } => Answer::Progress {
                percent: search.as_ref().map_or(100, |search| search.progress()),
                text: "Trying fixes on a copy of the cluster…".into(),
            },
            Work::Odds(odds) => Answer::Progress {
                percent: odds.progress(),
                text: "Running the story with each seed…".into(),
            },
            Work::WhatIf(check) => Answer::Progress {
                percent: check.progress(),
                text: "Playing it on copies of the cluster…".into(),
            },
            Work::Minimise(minimizer) => Answer::Progress {
                percent: minimizer.progress(),
                text: "Leaving out all that does not matter…".into(),
            },
        }
    }
}

impl Desk {
    /// Starts the job, or does its next slice.
    pub fn work_on(&mut self, request: Request) -> Result<Answer, Refusal> {
        let mut job = match self.job.take().filter(|job| job.request == request) {
            Some(job) => job,
            None => Job { work: self.start(&request)?, request },
        };
        if !job.work.advance()? {
            let progress = job.work.progress();
            self.job = Some(job);
            return Ok(progress);
        }
        match job.work {
            Work::Fixes { subject, search } => {
                Ok(Answer::Fixes(subject, search.as_deref().map(fixes).unwrap_or_default()))
            }
            Work::Odds(found) => Ok(Answer::Odds(odds(&found))),
            Work::WhatIf(check) => Ok(Answer::WhatIf(self.give_verdict(check.verdict()))),
            Work::Minimise(minimizer) => self.open_minimised(*minimizer),
        }
    }

    fn start(&self, request: &Request) -> Result<Work, Refusal> {
        let scenario = &self.draft.scenario;
        let variant = self.draft.variant.as_deref();
        match request {
            Request::Fixes(subject) => {
                Ok(Work::Fixes { subject: subject.clone(), search: self.fix_search(subject) })
            }
            Request::Minimise { finding, subject } => {
                let subject = reference(subject).map(|id| id.key.to_string());
                let target = Target::Finding { kind: Some(finding_named(finding)?), subject };
                Ok(Work::Minimise(Box::new(Minimizer::new(&self.so_far(), variant, target)?)))
            }
            Request::WhatIf(asked) => {
                let flat = self.so_far().resolved(variant)?;
                Ok(Work::WhatIf(Box::new(what_if::check(flat, self.world().cluster(), asked)?)))
            }
            Request::Odds => Ok(Work::Odds(Box::new(Odds::new(scenario, variant, 0..SEEDS)?))),
            _ => Err("This request is no job.".into()),
        }
    }

    /// The scenario, with a story that ends at this moment.
    fn so_far(&self) -> Scenario {
        let mut scenario = self.draft.scenario.clone();
        scenario.set_script(self.draft.variant.as_deref(), self.run.present().script_so_far());
        scenario
    }

    fn fix_search(&self, subject: &Subject) -> Option<Box<FixSearch>> {
        let standing = findings_and_remarks(self.world());
        let finding = curable(&standing, &reference(subject)?)?;
        Some(Box::new(FixSearch::new(self.run.present(), finding)))
    }

    fn open_minimised(&mut self, minimizer: Minimizer) -> Result<Answer, Refusal> {
        let small = minimizer.result()?;
        let change = format!(
            "Minimised to {} of {} and {}.",
            small.objects.len(),
            counted(self.draft.scenario.objects.len(), "object"),
            counted(small.steps.len(), "step")
        );
        Ok(Answer::Done(self.set_up(small, None, Goal::End, change)?))
    }
}

/// The first few cards, and the others folded away.
fn first_cards(mut cards: Document, shown: usize) -> Document {
    if cards.len() > shown {
        let others = cards.split_off(shown);
        cards.push(aside(&format!("{} more", others.len()), others));
    }
    cards
}

fn fixes(search: &FixSearch) -> Document {
    if search.passes_by_itself() {
        let text = "On a copy of the cluster, this passed by itself. Let the clock run.";
        return vec![callout(Tone::Good, "It needs no further fix", vec![para(text)])];
    }
    let mut cards = Document::new();
    for fix in search.fixes() {
        let tone = if cards.is_empty() { Tone::Good } else { Tone::Plain };
        cards.push(fix_card(fix, tone));
    }
    let intro = if cards.is_empty() {
        "None of the small changes that were tried cures this on its own."
    } else {
        "Each was proven on a copy of the cluster. The best is first."
    };
    let mut document = vec![heading("What would fix it"), hint(intro)];
    document.extend(first_cards(cards, FIXES_SHOWN));
    document
}

fn fix_card(fix: Fix, tone: Tone) -> Block {
    let mut body = Document::new();
    let mut commands = Vec::new();
    for command in fix.commands {
        body.push(long_code(&command.run));
        if let Some(stdin) = &command.stdin {
            body.push(aside("Its input", vec![long_code(stdin)]));
        }
        commands.push(Command { run: command.run, stdin: command.stdin });
    }
    if fix.effects.is_empty() {
        body.push(hint("Nothing else moves."));
    } else {
        body.push(hint(fix.effects.join(" ")));
    }
    let apply = titled(request("Apply", Request::Fix(commands)), format!("Apply: {}", fix.title));
    body.push(Block::Actions(vec![apply]));
    callout(tone, fix.title, body)
}

fn odds(odds: &Odds) -> Document {
    let outcomes = odds.outcomes();
    let intro = match outcomes.len() {
        1 => format!("All {SEEDS} seeds end the same way."),
        count => format!(
            "The {SEEDS} seeds end in {count} ways. A real scheduler breaks ties at random, so a \
             real cluster may show any of them."
        ),
    };
    let mut bars = Vec::new();
    let mut cards = Document::new();
    for (index, outcome) in outcomes.iter().enumerate() {
        let name = format!("Outcome {}", index + 1);
        let share = format!("{} of {SEEDS}", outcome.seeds.len());
        cards.push(callout(Tone::Plain, format!("{name}: {share}"), facts_and_seeds(outcome)));
        bars.push(Bar {
            label: spans![name],
            parts: vec![outcome.seeds.len() as i64],
            text: share,
        });
    }
    bars.truncate(OUTCOMES_SHOWN);
    let mut document = Document::new();
    let certainties = odds.certainties();
    // A lone outcome lists them itself.
    if outcomes.len() > 1 && !certainties.is_empty() {
        let title = format!("With all {SEEDS} seeds, so not by chance");
        document.push(callout(Tone::Bad, title, vec![listed(&certainties)]));
    }
    document.extend([para(intro), Block::Bars { legend: vec!["Seeds".into()], bars }]);
    document.extend(first_cards(cards, OUTCOMES_SHOWN));
    document
}

fn listed(facts: &[String]) -> Block {
    bullets(facts.iter().map(|fact| spans![shortened(fact, LONGEST_FACT)]).collect())
}

fn facts_and_seeds(outcome: &Outcome) -> Document {
    let mut seeds = spans!["Open seed "];
    seeds.extend(first_links(&outcome.seeds, |seed| {
        let open = request(seed.to_string(), Request::Seed(*seed));
        Span::Jump(titled(open, format!("Open seed {seed}")))
    }));
    vec![listed(&outcome.facts), Block::Hint(seeds)]
}
