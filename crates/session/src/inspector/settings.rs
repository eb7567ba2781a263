//! Switches for the scheduler's plugins, the descheduler's strategies and the release's quirks.

use podyard_engine::World;
use podyard_engine::descheduler::Strategy;
use podyard_engine::scheduler::Profile;
use podyard_explain::releases::{PREDICATES, PRESETS, Preset};
use podyard_explain::words::counted;
use podyard_model::{Feature, Features, Json, Kind};
use podyard_view::{Action, Block, Document, Line, Request, Span};

use crate::doc::{aside, create, hint, quiet, request, spans};
use crate::forms::{openshift, packing, quirk_command, switches};
use crate::markdown;

const SPREAD_STILL_COUNTS: &str = "It prefers full nodes, but PodTopologySpread still spreads each \
    workload's pods, and may outweigh that. Pack pods takes that default away.";

fn switch(name: &str, summary: &str, is_on: bool) -> (Line, Line) {
    let flip = request(name, Request::Switch { name: name.into(), on: !is_on });
    (spans![name, quiet(summary)], vec![Span::Switch(is_on, flip)])
}

pub fn section(title: &str, state: &str, body: Document) -> Block {
    let summary = vec![Span::Strong(title.into()), quiet(format!(" {state}"))];
    Block::Details { summary, open: false, body }
}

pub fn scheduler(world: &World) -> Block {
    if let Some(policy) = world.cluster().objects(Kind::Policy).next() {
        return legacy_scheduler(&policy.json);
    }
    let profiles = &world.scheduler_config().profiles;
    let Some(profile) = profiles.first() else { return hint("") };
    let forms = vec![
        create("Weights and arguments", Kind::KubeSchedulerConfiguration),
        create("Legacy Policy", Kind::Policy),
        create("OpenShift's Scheduler", Kind::Scheduler),
    ];
    let rows = switches::plugins()
        .filter(|plugin| plugin.is_in(world.release()))
        .map(|plugin| switch(plugin.name(), plugin.summary(), switches::is_on(profile, plugin)));
    let pack = switch(packing::NAME, packing::SUMMARY, packing::is_on(profile));
    let mut body = vec![Block::Actions(forms)];
    if profile.prefers_full_nodes() && profile.spreads_by_default() {
        body.push(hint(SPREAD_STILL_COUNTS));
    }
    body.push(Block::Rows([pack].into_iter().chain(rows).collect()));
    section("Scheduler", &scheduler_state(world, profile), body)
}

/// `profile` is the first.
fn scheduler_state(world: &World, profile: &Profile) -> String {
    let count = world.scheduler_config().profiles.len();
    if count > 1 {
        return format!("{count} profiles; the switches are those of {}", profile.name);
    }
    if let Some(name) = openshift::profile_in_force(world) {
        return format!("OpenShift's {name}");
    }
    let plugins = match switches::plugins().filter(|it| !switches::is_on(profile, *it)).count() {
        0 => "all plugins on".into(),
        off => format!("{} off", counted(off, "plugin")),
    };
    if packing::is_on(profile) {
        format!("packs pods, {plugins}")
    } else if profile.prefers_full_nodes() {
        format!("MostAllocated against the default spread, {plugins}")
    } else {
        plugins
    }
}

fn legacy_scheduler(policy: &Json) -> Block {
    let switches = if policy.has("predicates") {
        let listed = policy["predicates"].items();
        let rows = PREDICATES.iter().map(|predicate| {
            let is_on = listed.iter().any(|entry| entry["name"].text() == predicate.name);
            switch(predicate.name, predicate.summary, is_on)
        });
        Block::Rows(rows.collect())
    } else {
        hint("It has the default predicates.")
    };
    let forms = vec![
        create("Edit the Policy", Kind::Policy),
        create("Use today's plugins", Kind::KubeSchedulerConfiguration),
    ];
    section("Scheduler", "legacy Policy", vec![switches, Block::Actions(forms)])
}

pub fn descheduler(world: &World) -> Block {
    let descheduler = world.descheduler();
    let enabled = Strategy::all().filter(|strategy| descheduler.is_enabled(*strategy)).count();
    let state = if enabled == 0 {
        "off".into()
    } else if descheduler.is_dry_run() {
        "dry run".into()
    } else {
        format!("{enabled} of {} strategies", Strategy::all().count())
    };
    let forms = vec![
        create("Arguments and protections", Kind::DeschedulerPolicy),
        create("OpenShift's KubeDescheduler", Kind::KubeDescheduler),
    ];
    let rows =
        Strategy::all().map(|it| switch(it.name(), it.summary(), descheduler.is_enabled(it)));
    section("Descheduler", &state, vec![Block::Actions(forms), Block::Rows(rows.collect())])
}

pub fn release(world: &World) -> Block {
    let version = world.release().version();
    let quirks = world.quirks();
    let state = if quirks == Features::default() {
        version.to_string()
    } else if let Some(preset) = PRESETS.iter().find(|preset| preset.quirks() == quirks) {
        format!("{version}, with the quirks of {}", preset.name)
    } else {
        format!("{version}, with {}", counted(quirks.iter().count(), "quirk"))
    };
    let news = Feature::all().filter(|feature| feature.since() == Some(version));
    let news: Document = news.flat_map(|it| markdown::render(it.summary())).collect();
    let intro = hint(
        "A quirk brings back how a much older release behaved. Pick one of those, or switch them \
         one by one.",
    );
    let other_presets = PRESETS.iter().filter(|preset| preset.quirks() != quirks);
    let buttons = other_presets.map(|preset| change_to(preset, quirks));
    let rows = Feature::quirks()
        .map(|quirk| switch(quirk.quirk_name(), quirk.summary(), quirks.has(quirk)));
    let mut body =
        Vec::from_iter((!news.is_empty()).then(|| aside(&format!("New in {version}"), news)));
    body.extend([intro, Block::Actions(buttons.collect()), Block::Rows(rows.collect())]);
    section("Release", &state, body)
}

fn change_to(preset: &Preset, present: Features) -> Action {
    let wanted = preset.quirks();
    let changed = Feature::quirks().filter(|quirk| wanted.has(*quirk) != present.has(*quirk));
    let commands = changed.map(|quirk| quirk_command(quirk, wanted.has(quirk)));
    request(preset.name, Request::Run(commands.collect()))
}
