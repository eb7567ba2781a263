//! What every finding has, whatever its kind.

use podyard_engine::{Cluster, Pod, World};
use podyard_model::{Millis, Ref, SortedSet, groups};

use super::{Cause, Chain, FindingKind, Roots};
use crate::fixes::Remedy;

/// All that makes a kind of finding.
pub(crate) struct Rule {
    /// In reports, in expectations and on the command line.
    pub name: &'static str,
    pub title: &'static str,
    /// That of its findings, but for any that `find` makes milder.
    pub severity: Severity,
    /// Whether a change is no fix while it leaves the workload with this finding.
    pub spoils_a_fix: bool,
    /// Runs for every frame of the page, so it must cost little.
    pub find: fn(&World) -> Vec<Finding>,
    /// Tells the causes, from the symptom to the root. It runs only on request.
    pub trace: fn(&World, &Finding, &mut Chain),
    pub remedy: Option<Remedy>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    /// It may be as someone meant it.
    Warning,
    /// It is no trouble in itself, but people ask about it. Nothing counts it, and only its kind's
    /// name matches it.
    Remark,
}

impl Severity {
    /// The `level` of the JSON report.
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Remark => "remark",
        }
    }
}

impl FindingKind {
    pub fn named(name: &str) -> Option<FindingKind> {
        FindingKind::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.rule().name
    }

    pub fn title(self) -> &'static str {
        self.rule().title
    }

    /// Whether it is about a pod that the scheduler found no node for.
    pub fn is_lack_of_a_node(self) -> bool {
        matches!(self, FindingKind::Unschedulable | FindingKind::ScaleUpRefused)
    }

    /// Whether a search for fixes has anything to try.
    pub fn has_fixes(self) -> bool {
        self.rule().remedy.is_some()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: FindingKind,
    pub severity: Severity,
    pub subject: Ref,
    /// The workload at the top of the subject's owners, or the subject if it is that workload.
    pub workload: Option<Ref>,
    pub summary: String,
    /// When it began; 0 if that was before the scenario's start or is not known.
    pub since: Millis,
}

/// The troubles that stand now, in the registry's order, without the remarks. It costs little:
/// causes are worked out on request.
pub fn findings(world: &World) -> Vec<Finding> {
    let rules = FindingKind::ALL.iter().map(|kind| kind.rule());
    let grave = rules.filter(|rule| rule.severity != Severity::Remark);
    let found = grave.flat_map(|rule| (rule.find)(world));
    without_repeats(found.filter(|found| !found.is_remark()).collect())
}

/// That a workload is short goes without saying, where another error tells why.
fn without_repeats(mut troubles: Vec<Finding>) -> Vec<Finding> {
    let is_shortfall = |finding: &Finding| finding.kind == FindingKind::WorkloadShort;
    if troubles.iter().any(is_shortfall) {
        let errors =
            troubles.iter().filter(|it| it.severity == Severity::Error && !is_shortfall(it));
        let explained: SortedSet<Ref> = errors.map(|it| it.owner().clone()).collect();
        troubles.retain(|it| !is_shortfall(it) || !explained.contains(it.owner()));
    }
    troubles
}

/// The [`findings`], and after them the remarks.
pub fn findings_and_remarks(world: &World) -> Vec<Finding> {
    let all = FindingKind::ALL.iter().flat_map(|kind| (kind.rule().find)(world));
    let (troubles, remarks): (Vec<_>, Vec<_>) = all.partition(|found| !found.is_remark());
    let mut all = without_repeats(troubles);
    all.extend(remarks);
    all
}

/// The most telling of the standing findings about an object that fixes could cure.
pub fn curable<'a>(standing: &'a [Finding], id: &Ref) -> Option<&'a Finding> {
    standing.iter().find(|finding| finding.kind.has_fixes() && finding.is_about(id))
}

impl Finding {
    pub(super) fn new(
        kind: FindingKind,
        subject: Ref,
        workload: Option<Ref>,
        since: Millis,
        summary: String,
    ) -> Finding {
        let severity = kind.rule().severity;
        Finding { kind, severity, subject, workload, summary, since: since.max(0) }
    }

    pub(super) fn of_pod(
        kind: FindingKind,
        cluster: &Cluster,
        pod: &Pod,
        since: Millis,
        summary: String,
    ) -> Finding {
        let workload = pod.owner.as_ref().map(|owner| cluster.top_owner(owner).clone());
        Finding::new(kind, pod.reference(), workload, since, summary)
    }

    pub(super) fn of_workload(
        kind: FindingKind,
        workload: &Ref,
        since: Millis,
        summary: String,
    ) -> Finding {
        Finding::new(kind, workload.clone(), Some(workload.clone()), since, summary)
    }

    pub(super) fn into_remark(self) -> Finding {
        Finding { severity: Severity::Remark, ..self }
    }

    pub fn is_remark(&self) -> bool {
        self.severity == Severity::Remark
    }

    /// Its workload, or else its subject.
    pub fn owner(&self) -> &Ref {
        self.workload.as_ref().unwrap_or(&self.subject)
    }

    /// "Retry storm: router". Findings that are [`Alike`] have the same.
    pub fn headline(&self) -> String {
        format!("{}: {}", self.kind.title(), self.owner().key.name)
    }

    /// Whether the object is its subject or its workload.
    pub fn is_about(&self, id: &Ref) -> bool {
        self.subject == *id || self.owner() == id
    }

    /// `subject` is `namespace/name` or `name`, of the subject or of its workload. With no kind, no
    /// remark matches.
    pub fn is(&self, kind: Option<FindingKind>, subject: Option<&str>) -> bool {
        kind.map_or(!self.is_remark(), |kind| kind == self.kind)
            && subject
                .is_none_or(|name| is_named(&self.subject, name) || is_named(self.owner(), name))
    }

    /// From the symptom to the root. `world` is the one that the finding was read from.
    pub fn causes(&self, world: &World) -> Vec<Cause> {
        self.trace(world).causes
    }

    pub fn roots(&self, world: &World) -> Roots {
        self.trace(world).roots
    }

    fn trace(&self, world: &World) -> Chain {
        let mut chain = Chain::default();
        (self.kind.rule().trace)(world, self, &mut chain);
        chain
    }
}

fn is_named(id: &Ref, name: &str) -> bool {
    id.key.name == name || id.key.to_string() == name
}

/// The findings of one kind and workload.
#[derive(Clone, Copy, Debug)]
pub struct Alike<'a> {
    pub first: &'a Finding,
    pub count: usize,
}

/// In the order of each group's first finding.
pub fn grouped<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Alike<'a>> {
    let findings: Vec<&Finding> = findings.into_iter().collect();
    let keys: Vec<_> = findings.iter().map(|it| (it.kind, it.is_remark(), it.owner())).collect();
    let mut all = Vec::new();
    for members in groups(&keys) {
        all.push(Alike { first: findings[members[0]], count: members.len() });
    }
    all
}
