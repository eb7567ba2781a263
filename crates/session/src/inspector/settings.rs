//! Switches for the scheduler's plugins, the descheduler's strategies and the quirks.

use podyard_engine::descheduler::Strategy;
use podyard_engine::{Quirk, Quirks, World};
use podyard_model::{Json, Kind};
use podyard_view::{Action, Block, Document, FormId, Line, Request, Span};

use crate::doc::{edit, hint, quiet, request, spans};
use crate::forms::{quirk_command, switches};

const PRESETS: [(&str, &[Quirk]); 5] = [
    ("Today", &[]),
    ("OpenShift 1.0", &[Quirk::KubeletLegacyReasons]),
    ("OpenShift 3.10", &[Quirk::DaemonSetCountsExcludedNodes]),
    ("OpenShift 4.4", &[Quirk::DeschedulerStaleNodes, Quirk::DeschedulerFirstMatchDecides]),
    ("OpenShift 4.7", &[Quirk::DeschedulerSpreadIgnoresProtection]),
];

/// The predicates that get a switch.
const PREDICATES: [(&str, &str); 6] = [
    ("GeneralPredicates", "The next three in one."),
    ("PodFitsPorts", "Needs the pod's host ports to be free."),
    ("PodFitsResources", "Needs room for the pod's requests."),
    ("MatchNodeSelector", "Follows the pod's node selector and node affinity."),
    ("MatchInterPodAffinity", "Follows pod affinity and anti-affinity."),
    ("NoDiskConflict", "Keeps apart pods that cannot share a disk."),
];

fn switch(name: &str, summary: &str, is_on: bool) -> (Line, Line) {
    let flip = request(name, Request::Switch { name: name.into(), on: !is_on });
    (spans![name, quiet(summary)], vec![Span::Switch(is_on, flip)])
}

fn section(title: &str, state: String, body: Document) -> Block {
    Block::Details {
        summary: spans![Span::Strong(title.into()), quiet(format!(" {state}"))],
        open: false,
        body,
    }
}

fn form(label: &str, kind: Kind) -> Action {
    edit(label, FormId::Create(kind.name().into()))
}

fn policy(world: &World, kind: Kind) -> Option<&Json> {
    world.cluster().objects(kind).next().map(|object| &object.json)
}

pub fn scheduler(world: &World) -> Block {
    let config = world.scheduler_config();
    let openshift = form("OpenShift's Scheduler", Kind::Scheduler);
    if let Some(policy) = policy(world, Kind::Policy) {
        let is_listed = |name: &str| {
            policy["predicates"].items().iter().any(|rule| rule["name"].text() == name)
        };
        let rows = PREDICATES.iter().map(|(name, summary)| switch(name, summary, is_listed(name)));
        let switches = if policy.has("predicates") {
            Block::Rows(rows.collect())
        } else {
            hint("It has the default predicates.")
        };
        let forms = vec![
            form("Edit the Policy", Kind::Policy),
            form("Use today's plugins", Kind::KubeSchedulerConfiguration),
        ];
        return section("Scheduler", "legacy Policy".into(), vec![switches, Block::Actions(forms)]);
    }
    let Some(profile) = config.profiles.first() else { return hint("") };
    let rows = switches::plugins()
        .map(|plugin| switch(plugin.name(), plugin.summary(), switches::is_on(profile, plugin)));
    let state = match (
        switches::plugins().filter(|plugin| !switches::is_on(profile, *plugin)).count(),
        config.profiles.len(),
    ) {
        (_, count @ 2..) => format!("{count} profiles; the switches are those of {}", profile.name),
        (0, _) => "all plugins on".into(),
        (off, _) => format!("{} off", crate::doc::counted(off, "plugin")),
    };
    let forms = vec![
        form("Weights and arguments", Kind::KubeSchedulerConfiguration),
        form("Legacy Policy", Kind::Policy),
        openshift,
    ];
    section("Scheduler", state, vec![Block::Actions(forms), Block::Rows(rows.collect())])
}

pub fn descheduler(world: &World) -> Block {
    let descheduler = world.descheduler();
    let rows = Strategy::all().map(|strategy| {
        switch(strategy.name(), strategy.summary(), descheduler.is_enabled(strategy))
    });
    let state = match Strategy::all().filter(|strategy| descheduler.is_enabled(*strategy)).count() {
        0 => "off".into(),
        _ if descheduler.is_dry_run() => "dry run".into(),
        count => format!("{count} of {} strategies", Strategy::all().count()),
    };
    let forms = vec![
        form("Arguments and protections", Kind::DeschedulerPolicy),
        form("OpenShift's KubeDescheduler", Kind::KubeDescheduler),
    ];
    section("Descheduler", state, vec![Block::Actions(forms), Block::Rows(rows.collect())])
}

pub fn quirks(world: &World) -> Block {
    let quirks = world.quirks();
    let presets =
        PRESETS.map(|(name, members)| (name, members.iter().copied().collect::<Quirks>()));
    let others = presets.iter().filter(|(_, preset)| *preset != quirks).map(|(name, preset)| {
        let changed = Quirk::all().filter(|quirk| preset.has(*quirk) != quirks.has(*quirk));
        request(
            *name,
            Request::Run(changed.map(|quirk| quirk_command(quirk, preset.has(quirk))).collect()),
        )
    });
    let state = match presets.iter().find(|(_, preset)| *preset == quirks) {
        _ if quirks == Quirks::default() => "none".into(),
        Some((name, _)) => format!("as {name}"),
        None => format!("{} on", quirks.iter().count()),
    };
    let rows = Quirk::all().map(|quirk| switch(quirk.name(), quirk.summary(), quirks.has(quirk)));
    let intro = hint(
        "A quirk brings back how an old release behaved. Pick a release, or switch them one by one.",
    );
    section(
        "Quirks",
        state,
        vec![intro, Block::Actions(others.collect()), Block::Rows(rows.collect())],
    )
}
