//! From an example, a link or files to an open scenario, and how it is shown at first.

use podyard_engine::World;
use podyard_model::{Json, Order, Version, ZONE};
use podyard_scenario::{
    EXAMPLES, Example, FindingKind, LESSONS, Manuscript, Scenario, findings, link,
};
use podyard_view::{File, Focus, INPUT_LIMIT_BYTES, Moment, Opened, Panel, Source, Subject};

use crate::Refusal;
use crate::desk::Desk;
use crate::lesson::Course;

/// What a first visit opens, and the reports that Podyard began with. They lead the list.
const FEATURED: [&str; 6] = [
    "welcome",
    "host-port-retry-storm",
    "daemonset-desired-count",
    "descheduler-node-affinity",
    "descheduler-ownerless-pod",
    "cordoned-node-gets-pods",
];

const STARTER: &str = "
apiVersion: podyard/v1
kind: Scenario
metadata: {name: new-cluster}
spec:
  title: A new cluster
  description: Choose **Add** to put a workload on these nodes, then select a pod to see why it \
went where it did.
";

const PANELS: [(&str, Panel); 7] = [
    ("decisions", Panel::Decisions),
    ("storms", Panel::Storms),
    ("daemonsets", Panel::DaemonSets),
    ("descheduler", Panel::Descheduler),
    ("events", Panel::Events),
    ("charts", Panel::Charts),
    ("terminal", Panel::Terminal),
];

pub fn examples() -> Vec<podyard_view::Example> {
    let mut sorted: Vec<&Example> = EXAMPLES.iter().collect();
    sorted.order_by_key(|example| {
        FEATURED.iter().position(|name| *name == example.name).unwrap_or(FEATURED.len())
    });
    let mut entries = Vec::new();
    for example in sorted.into_iter().chain(LESSONS) {
        if let Ok(scenario) = example.load() {
            let title = crate::story::title(&scenario);
            let lesson = LESSONS.iter().any(|lesson| lesson.name == example.name);
            entries.push(podyard_view::Example { name: example.name.into(), title, lesson });
        }
    }
    entries
}

pub fn sources(files: Vec<File>) -> Result<Vec<podyard_scenario::Source>, Refusal> {
    check_size(files.iter().map(|file| file.bytes.len()).sum())?;
    let decoded =
        files.into_iter().map(|file| podyard_scenario::Source::decode(&file.name, file.bytes));
    Ok(decoded.collect::<Result<_, _>>()?)
}

fn check_size(bytes: usize) -> Result<(), Refusal> {
    if bytes > INPUT_LIMIT_BYTES {
        let limit = INPUT_LIMIT_BYTES >> 20;
        return Err(format!(
            "The input passes the page's limit of {limit} MB. The command line takes more."
        )
        .into());
    }
    Ok(())
}

fn one_source(text: &str) -> Vec<podyard_scenario::Source> {
    vec![podyard_scenario::Source::new("", text)]
}

fn texts_of(source: Source) -> Result<Vec<podyard_scenario::Source>, Refusal> {
    Ok(match source {
        Source::Welcome => one_source(Example::named(FEATURED[0])?.text),
        Source::Example(name) => one_source(Example::named(&name)?.text),
        Source::Starter => one_source(STARTER),
        Source::Link(fragment) => one_source(&link::decode(&fragment)?),
        Source::Text(text) => {
            check_size(text.len())?;
            one_source(&text)
        }
        Source::Files(files) => sources(files)?,
    })
}

fn pasted_link(sources: &[podyard_scenario::Source]) -> Option<&str> {
    let [only] = sources else { return None };
    let pasted = only.text.trim();
    (!pasted.contains(' ') && link::is_link(pasted)).then_some(pasted)
}

/// Puts the text of a link in its place.
pub fn without_links(
    sources: Vec<podyard_scenario::Source>,
) -> Result<Vec<podyard_scenario::Source>, Refusal> {
    match pasted_link(&sources) {
        Some(pasted) => texts_of(Source::Link(pasted.into())),
        None => Ok(sources),
    }
}

pub fn open(
    source: Source,
    mut variant: Option<String>,
    mut at: Option<Moment>,
    mut release: Option<String>,
) -> Result<(Desk, Opened), Refusal> {
    let mut selection = None;
    let is_import = matches!(source, Source::Files(_));
    let is_sent = is_import || matches!(source, Source::Link(_));
    let is_starter = source == Source::Starter;
    let is_draft = matches!(source, Source::Text(_));
    let mut sources = texts_of(source)?;
    if is_import && let Some(pasted) = pasted_link(&sources) {
        variant = link::option(pasted, "variant");
        release = link::option(pasted, "release");
        at = link::option(pasted, "t").and_then(|text| Moment::parse(&text));
        selection = link::option(pasted, "select").and_then(|path| Subject::from_path(&path));
        sources = texts_of(Source::Link(pasted.into()))?;
    }
    let mut manuscript = Manuscript::new(sources.clone());
    let mut scenario = Scenario::load(sources)?;
    if is_starter || release.is_some() {
        let as_given = scenario.clone();
        if is_starter {
            scenario.add_starter_nodes();
            scenario.set_version(Version::NEWEST);
        }
        if let Some(text) = &release {
            scenario.choose_release(crate::release::read(text)?);
        }
        manuscript = manuscript.revised(&as_given, &scenario);
    }
    // A draft must open even if another tab has removed the variant that this one last showed.
    if is_draft && scenario.variant(variant.as_deref()).is_err() {
        variant = None;
    }
    let mut desk = match Course::of(&scenario)? {
        Some(course) => resume_course(&course, &scenario.view, variant)?,
        None => Desk::new(scenario, manuscript, variant)?,
    };
    desk.is_unsaved = is_import;
    if is_sent {
        desk.course.receive(&desk.draft.scenario, desk.run.present());
    }
    // A paste is about how things stand, and not about how they came to.
    let at = at.or(desk.draft.scenario.is_pasted.then_some(Moment::End));
    let (desk, mut opened) = show(desk, at);
    opened.focus.selection = selection.or(opened.focus.selection);
    Ok((desk, opened))
}

/// `view` says which lesson was left, and has the learner's work on it.
fn resume_course(course: &Course, view: &Json, variant: Option<String>) -> Result<Desk, Refusal> {
    let place = view["lesson"].int().and_then(|place| place.try_into().ok());
    let (given, course) = course.lesson(place.unwrap_or(0))?;
    let mut desk = match view["work"].as_str() {
        Some(work) => {
            Desk::new(Scenario::parse(work)?, Manuscript::new(one_source(work)), variant)?
        }
        None => Desk::new(given.clone(), course.manuscript(&given), None)?,
    };
    desk.course = course;
    Ok(desk)
}

pub fn open_lesson(left: &Desk, index: usize) -> Result<(Desk, Opened), Refusal> {
    let mut course = left.course.clone();
    course.leave(&left.draft);
    let (scenario, course) = course.lesson(index)?;
    let mut desk = match course.attempt().cloned() {
        Some(draft) => Desk::new(draft.scenario, draft.manuscript, draft.variant)?,
        None => Desk::new(scenario.clone(), course.manuscript(&scenario), None)?,
    };
    let at = course.attempt().map(|_| Moment::End);
    desk.course = course;
    desk.is_unsaved = true;
    Ok(show(desk, at))
}

fn show(mut desk: Desk, at: Option<Moment>) -> (Desk, Opened) {
    desk.go_to(at.unwrap_or(Moment::At(0)).into());
    desk.run.look_ahead();
    let scenario = &desk.draft.scenario;
    let view = &scenario.view;
    let mut focus = Focus {
        selection: Subject::from_path(view["select"].text()),
        panel: named_panel(view),
        group_by: grouping(view, desk.world()),
        compare: view["compare"].as_str().map(String::from),
        ..Focus::default()
    };
    if scenario.is_dump() {
        focus.selection = focus.selection.or_else(|| first_pending_pod(&desk));
    } else {
        focus.panel = focus.panel.or_else(|| telling_panel(&desk));
    }
    let paused =
        at.is_some() || scenario.is_dump() || scenario.is_pasted || view["paused"].is_true();
    let is_pasted = desk.draft.scenario.is_pasted;
    (desk, Opened { focus, paused, is_pasted })
}

fn named_panel(view: &Json) -> Option<Panel> {
    let is_named = |name: &str| view["panel"].text() == name || view["panels"].lists(name);
    PANELS.iter().find(|(name, _)| is_named(name)).map(|(_, panel)| *panel)
}

fn grouping(view: &Json, world: &World) -> Option<String> {
    match view["groupBy"].as_str() {
        Some("") => None,
        Some(key) => Some(key.into()),
        None => {
            let has_zones = world.cluster().nodes().any(|node| node.spec.labels.has(ZONE));
            has_zones.then(|| ZONE.into())
        }
    }
}

fn first_pending_pod(desk: &Desk) -> Option<Subject> {
    let key = match desk.recorded.first() {
        Some((key, _)) => key,
        None => &desk.world().cluster().unscheduled_pods().next()?.key,
    };
    Some(Subject::pod(&key.namespace, &key.name))
}

/// The panel that the story turns on, if there is one.
fn telling_panel(desk: &Desk) -> Option<Panel> {
    let world = desk.run.head().world();
    let telling = findings(world).into_iter().find_map(|finding| match finding.kind {
        FindingKind::RetryStorm => Some(Panel::Storms),
        FindingKind::DaemonSetGap => Some(Panel::DaemonSets),
        _ => None,
    });
    telling.or(world.descheduler().is_running().then_some(Panel::Descheduler))
}

/// Makes a scenario's `view` open with this grouping, panel and selection.
pub fn keep_layout(view: &mut Json, focus: &Focus) {
    view["groupBy"] = focus.group_by.as_deref().unwrap_or("").into();
    if let Some((name, _)) = PANELS.iter().find(|(_, panel)| Some(*panel) == focus.panel) {
        view["panel"] = (*name).into();
    }
    view.set("compare", focus.compare.as_ref());
    view["select"] = focus.selection.as_ref().map(Subject::path).unwrap_or_default().into();
}
