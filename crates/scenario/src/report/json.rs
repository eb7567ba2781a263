//! The JSON report, written one entry at a time so that a large cluster is never held twice.
//!
//! A file and its link give the same bytes, so it has nothing that a link lacks: no private
//! values, and no file names or lines.

use std::io::{self, Write};

use podyard_engine::scheduler::{Decision, Verdict};
use podyard_engine::{Eviction, Evictor, World};
use podyard_explain::Cause;
use podyard_explain::uptime::{Fate, fates};
use podyard_model::clock::to_seconds;
use podyard_model::{Json, Kind, Ref, Release, obj};

use super::fixes::Cure;
use super::scaling;
use crate::{Check, Episode, Finding, Played, Player, PublicRun, findings_and_remarks};

/// Each chain of causes may cost a scheduling attempt, so later findings have none.
const EXPLAINED_FINDINGS: usize = 100;

impl Player {
    pub fn write_report(&self, out: &mut dyn Write) -> io::Result<()> {
        self.in_public().map_err(io::Error::other)?.write_report(out)
    }
}

impl PublicRun<'_> {
    pub fn write_report(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write(out, &[])
    }

    /// It searches for them in this run, so they hold no more than the rest of the report.
    pub fn write_report_with_fixes(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write(out, &self.player.cures_of_each_kind())
    }

    fn write(&self, out: &mut dyn Write, cures: &[Cure]) -> io::Result<()> {
        let player = &*self.player;
        let world = player.world();
        let logs = world.logs();
        let seconds = Json::from(to_seconds(player.now()));
        let finished = player.has_ended();
        let totals = obj! {
            "decisions" => logs.decisions.total() as i64,
            "evictions" => logs.evictions.total() as i64,
        };
        write!(out, "{{\"seconds\":{seconds},\"finished\":{finished},\"totals\":{totals}")?;
        write!(out, ",\"release\":\"{}\"", world.release())?;
        let ids = Kind::ALL.iter().flat_map(|kind| world.list(*kind, None));
        write_list(out, "objects", &mut ids.filter_map(|id| world.get(&id)))?;
        write_list(out, "steps", &mut player.played().iter().map(|played| step(played)))?;
        write_list(
            out,
            "decisions",
            &mut logs.decisions.iter().map(|it| decision(it, world.release())),
        )?;
        write_list(out, "evictions", &mut logs.evictions.iter().map(eviction))?;
        let standing = findings_and_remarks(world);
        let mut entries =
            standing.iter().enumerate().map(|(index, it)| finding(world, it, index, cures));
        write_list(out, "findings", &mut entries)?;
        write_list(out, "passed", &mut player.passed_troubles().iter().map(episode))?;
        write_list(out, "workloads", &mut fates(world).iter().map(Fate::to_json))?;
        write_list(out, "autoscalers", &mut scaling::as_json(world))?;
        write_list(out, "expectations", &mut player.checks().iter().map(|it| expectation(it)))?;
        let notices = player.notices().into_iter().map(|notice| notice.message);
        let messages = self.warning().into_iter().chain(notices);
        write_list(out, "notices", &mut messages.map(|message| obj! {"message" => message}))?;
        out.write_all(b"}\n")
    }
}

fn step(played: &Played) -> Json {
    obj! {
        "run" => &played.run,
        "at" => to_seconds(played.started),
        "exitCode" => played.output.exit_code,
        "stdout" => &played.output.stdout,
        "stderr" => &played.output.stderr,
    }
}

fn expectation(check: &Check) -> Json {
    obj! {
        "holds" => check.holds,
        "wanted" => &check.wanted,
        "actual" => &check.actual,
        "step" => check.step,
    }
}

fn episode(episode: &Episode) -> Json {
    let mut json = finding_as_json(&episode.finding);
    json.set("until", episode.until.map(to_seconds));
    json
}

pub fn finding_as_json(finding: &Finding) -> Json {
    obj! {
        "kind" => finding.kind.name(),
        "level" => finding.severity.name(),
        "subject" => finding.subject.key.to_string(),
        "subjectKind" => finding.subject.kind.name(),
        "summary" => &finding.summary,
        "since" => to_seconds(finding.since),
    }
}

fn finding(world: &World, finding: &Finding, index: usize, cures: &[Cure]) -> Json {
    let mut json = finding_as_json(finding);
    if index < EXPLAINED_FINDINGS {
        json.set("causes", Json::list(finding.causes(world).iter().map(cause)));
        if let Some(cure) = cures.iter().find(|cure| cure.is_for(finding)) {
            json.extend(&cure.to_json());
        }
    }
    json
}

fn cause(cause: &Cause) -> Json {
    let path = |id: &Ref| format!("{}/{}", id.kind, id.key);
    obj! {
        "text" => &cause.text,
        "objects" => Json::list(cause.objects.iter().map(path)),
        "at" => cause.at.map(to_seconds),
    }
}

fn write_list(
    out: &mut dyn Write,
    name: &str,
    items: &mut dyn Iterator<Item = Json>,
) -> io::Result<()> {
    write!(out, ",\n\"{name}\":[")?;
    let mut bytes = Vec::new();
    for (index, item) in items.enumerate() {
        bytes.clear();
        bytes.extend(if index == 0 { &b"\n"[..] } else { b",\n" });
        serde_json::to_writer(&mut bytes, &item)?;
        out.write_all(&bytes)?;
    }
    out.write_all(b"]")
}

fn decision(decision: &Decision, release: Release) -> Json {
    let nomination = decision.nomination();
    let victims = nomination.iter().flat_map(|candidate| &candidate.victims);
    let mut json = obj! {
        "at" => to_seconds(decision.at),
        "pod" => decision.pod.to_string(),
        "victims" => Json::list(victims.map(|(pod, _)| pod.to_string())),
    };
    // These three are null, and not left out, when they have no value.
    json["node"] = decision.node.as_ref().into();
    json["message"] = decision.message.as_deref().into();
    json["nominatedNode"] = nomination.map(|candidate| &candidate.node).into();
    if !decision.nodes.is_empty() || decision.had_no_nodes {
        let nodes = decision
            .nodes
            .iter()
            .map(|entry| (entry.node.clone(), verdict(decision, &entry.verdict, release)));
        json["nodes"] = Json::map(nodes.collect());
    }
    json
}

fn verdict(decision: &Decision, verdict: &Verdict, release: Release) -> Json {
    match verdict {
        Verdict::Skipped => obj! {"skipped" => true},
        Verdict::Rejected(failures) => {
            let first = failures.first();
            let reasons = first.iter().flat_map(|failure| &failure.reasons);
            obj! {
                "rejectedBy" => first.map(|failure| failure.plugin.name()),
                "reasons" => Json::list(reasons.map(|reason| reason.message(release).into_owned())),
            }
        }
        Verdict::Feasible(scores) => {
            let named = decision
                .scorers
                .iter()
                .zip(scores)
                .map(|((plugin, _), score)| (plugin.name().into(), Json::Int(*score)));
            obj! {"scores" => Json::map(named.collect()), "total" => scores.iter().sum::<i64>()}
        }
    }
}

fn eviction(eviction: &Eviction) -> Json {
    let plugin = if let Evictor::Descheduler(plugin) = eviction.by { Some(plugin) } else { None };
    obj! {
        "at" => to_seconds(eviction.at),
        "pod" => eviction.pod.to_string(),
        "node" => &eviction.node,
        "by" => eviction.by.name(),
        "plugin" => plugin,
    }
}
