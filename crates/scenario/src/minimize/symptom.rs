//! What a smaller scenario must still show.

use podyard_engine::{LossCause, World};
use podyard_explain::Roots;
use podyard_explain::words::listed;
use podyard_model::{Millis, Ref};

use crate::{Finding, FindingKind, Problem};

/// What to keep.
#[derive(Clone, Debug)]
pub enum Target {
    /// With neither part, the first finding that is no remark.
    Finding {
        kind: Option<FindingKind>,
        /// `namespace/name` or `name`, of the finding's subject or of its workload.
        subject: Option<String>,
    },
    /// This workload's loss of ready pods, which need leave no finding.
    Dip(Ref),
}

impl Target {
    pub const FIRST: Target = Target::Finding { kind: None, subject: None };

    pub fn of(finding: &Finding) -> Target {
        Target::Finding { kind: Some(finding.kind), subject: Some(finding.subject.key.to_string()) }
    }
}

#[derive(Clone)]
pub(super) enum Symptom {
    Finding(Finding, Roots),
    Dip(Ref, DipShape),
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct DipShape {
    had_several: bool,
    reaches_zero: bool,
    recovers: bool,
    cause: LossCause,
}

/// Tracing a finding may cost a scheduling attempt.
const MOST_TRACED: usize = 8;

impl DipShape {
    fn of(world: &World, workload: &Ref) -> Option<DipShape> {
        let uptime = world.uptimes().get(workload)?;
        Some(DipShape {
            had_several: uptime.before > 1,
            reaches_zero: uptime.lowest == 0,
            recovers: uptime.ready >= uptime.before,
            cause: uptime.fall.as_ref()?.cause,
        })
    }
}

impl Symptom {
    pub fn find(target: &Target, world: &World, standing: &[Finding]) -> Result<Symptom, Problem> {
        match target {
            Target::Finding { kind, subject } => {
                let chosen = standing.iter().find(|found| found.is(*kind, subject.as_deref()));
                let chosen = chosen.ok_or_else(|| no_such_finding(standing))?;
                Ok(Symptom::Finding(chosen.clone(), chosen.roots(world)))
            }
            Target::Dip(workload) => match DipShape::of(world, workload) {
                Some(shape) => Ok(Symptom::Dip(workload.clone(), shape)),
                None => Err(Problem::new(format!("{workload} loses no ready pod"))),
            },
        }
    }

    pub fn workload(&self) -> &Ref {
        match self {
            Symptom::Finding(finding, _) => finding.owner(),
            Symptom::Dip(workload, _) => workload,
        }
    }

    pub fn title(&self) -> String {
        match self {
            Symptom::Finding(finding, _) => finding.headline(),
            Symptom::Dip(workload, _) => format!("Ready pods lost: {}", workload.key.name),
        }
    }

    /// A finding that began at `earliest` or later must do so again.
    pub fn shows_in(&self, world: &World, standing: &[Finding], earliest: Millis) -> bool {
        match self {
            Symptom::Finding(wanted, roots) => {
                let in_time = standing.iter().filter(|it| it.since >= earliest.min(wanted.since));
                let same = in_time.filter(|found| is_same(found, wanted));
                same.take(MOST_TRACED).any(|found| found.roots(world) == *roots)
            }
            Symptom::Dip(workload, shape) => DipShape::of(world, workload).as_ref() == Some(shape),
        }
    }
}

fn is_same(found: &Finding, wanted: &Finding) -> bool {
    found.kind == wanted.kind
        && found.severity == wanted.severity
        && (found.subject == wanted.subject || found.owner() == wanted.owner())
}

fn no_such_finding(standing: &[Finding]) -> Problem {
    if standing.is_empty() {
        return Problem::new("no finding stands at the story's end, so there is nothing to keep");
    }
    let all = listed(standing.iter().map(|it| format!("{} of {}", it.kind.name(), it.subject.key)));
    Problem::new(format!("no such finding stands at the story's end, which has {all}"))
}
