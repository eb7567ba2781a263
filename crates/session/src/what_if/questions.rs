//! The buttons that ask.

use podyard_check::{Nodes, check_is_askable, zones};
use podyard_engine::{Cluster, Object};
use podyard_explain::words::counted;
use podyard_explain::workloads::can_restart;
use podyard_model::Name;
use podyard_view::{Action, Block, Document, Line, Request, Section, Span, WhatIf};

use crate::desk::Desk;
use crate::doc::{ROWS, heading, hint, quiet, request, rest, spans, subject, titled};

/// Past this many nodes, they are chosen in the picture or on the command line.
const MOST_NODES: usize = 200;

fn ask(label: &str, title: String, what_if: WhatIf) -> Action {
    titled(request(label, Request::WhatIf(what_if)), format!("What if we {title}?"))
}

fn names(nodes: &Nodes) -> Vec<String> {
    nodes.names.iter().map(Name::to_string).collect()
}

fn drain_or_lose(nodes: &Nodes) -> Line {
    let drain = ask("Drain", format!("drain {}", nodes.title), WhatIf::Drain(names(nodes)));
    spans![drain, ask("Lose", format!("lose {}", nodes.title), WhatIf::Lose(names(nodes)))]
}

fn zone_row(zone: &Nodes) -> (Line, Line) {
    let size = quiet(counted(zone.names.len(), "node"));
    (spans![zone.title.as_str(), size], drain_or_lose(zone))
}

/// All that can be asked of nodes, of which these are `chosen`.
pub fn questions(desk: &Desk, chosen: &[String]) -> Document {
    let cluster = desk.world().cluster();
    if cluster.node_count() == 0 || cluster.census().live() == 0 {
        return vec![hint("This cluster needs nodes and pods first. Paste a dump, or add some.")];
    }
    if let Err(problem) = check_is_askable(&desk.draft.scenario) {
        return vec![hint(problem.to_string())];
    }
    let mut document = vec![hint(
        "It is played on copies of the cluster as it is now, and nothing here changes. Select a \
         workload to ask about its restart, or how many more replicas fit.",
    )];
    let mut rows = vec![weak_spots(), upgrade()];
    rows.extend(zones(cluster).iter().take(ROWS).map(zone_row));
    document.push(Block::Rows(rows));
    document.extend(node_choice(cluster, chosen));
    document
}

fn weak_spots() -> (Line, Line) {
    let name = spans!["Everything", quiet("each zone, node and workload")];
    (name, spans![request("Find weak spots", Request::WhatIf(WhatIf::WeakSpots))])
}

fn upgrade() -> (Line, Line) {
    let button = |label: &str, at_once, surge| {
        ask(label, format!("upgrade: {}", label.to_lowercase()), WhatIf::Upgrade { at_once, surge })
    };
    let ways =
        spans![button("One by one", 1, 0), button("Two at once", 2, 0), button("With surge", 1, 1)];
    (spans!["Upgrade", quiet("each node is drained and returns")], ways)
}

fn node_choice(cluster: &Cluster, chosen: &[String]) -> Document {
    let all = names(&Nodes::all(cluster));
    let row = |name: &String| {
        let is_chosen = chosen.contains(name);
        let mut toggled: Vec<String> = chosen.iter().filter(|it| *it != name).cloned().collect();
        toggled.extend((!is_chosen).then(|| name.clone()));
        let toggle = request(name.as_str(), Request::Questions(toggled));
        (spans![name.as_str()], vec![Span::Switch(is_chosen, toggle)])
    };
    let mut document = vec![heading("Some nodes")];
    let nodes = Nodes::new(chosen.iter().map(Name::from));
    document.push(if chosen.is_empty() {
        Block::Rows(vec![(vec![quiet("Choose them below.")], Line::new())])
    } else {
        Block::Rows(vec![(spans![counted(chosen.len(), "node")], drain_or_lose(&nodes))])
    });
    let rows = Block::Rows(all.iter().take(MOST_NODES).map(row).collect());
    document.push(Block::Section(Section::Choices, vec![rows]));
    document.extend(rest(all.len(), MOST_NODES));
    document
}

fn what_if_line(actions: Vec<Action>) -> Block {
    let mut line = spans!["What if: "];
    for (place, action) in actions.into_iter().enumerate() {
        line.extend((place > 0).then(|| " · ".into()));
        line.push(Span::Jump(action));
    }
    Block::Hint(line)
}

pub fn about_node(cluster: &Cluster, name: &Name) -> Block {
    let own = || vec![name.to_string()];
    let mut actions = vec![
        ask("it is drained", format!("drain {name}"), WhatIf::Drain(own())),
        ask("it is lost", format!("lose {name}"), WhatIf::Lose(own())),
    ];
    let zone = zones(cluster).into_iter().find(|zone| zone.names.contains(name));
    if let Some(zone) = zone.filter(|zone| zone.names.len() > 1) {
        let lose = WhatIf::Lose(names(&zone));
        actions.push(ask("its zone is lost", format!("lose {}", zone.title), lose));
    }
    actions.push(request("with others…", Request::Questions(own())));
    what_if_line(actions)
}

pub fn about_workload(workload: &Object) -> Option<Block> {
    let id = &workload.id;
    let mut actions = Vec::new();
    if can_restart(id.kind) {
        let title = format!("restart {}", id.key.name);
        actions.push(ask("it is restarted", title, WhatIf::Restart(subject(id))));
    }
    if id.kind.is_scalable() && workload.owner.is_none() {
        let title = format!("scale up {}", id.key.name);
        actions.push(ask("it grows: how many more fit?", title, WhatIf::Fit(subject(id))));
    }
    (!actions.is_empty()).then(|| what_if_line(actions))
}
