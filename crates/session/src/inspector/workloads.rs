//! The list of all workloads.

use std::cmp::Reverse;

use podyard_engine::Object;
use podyard_explain::workloads::{Readiness, readiness};
use podyard_model::{Kind, Order, Ref};
use podyard_picture::{Scene, natural_order};
use podyard_view::{Arrangement, Block, Document, Intent, Line, Span, WorkloadOrder};

use super::workload;
use crate::doc::{action, create, hint, link, quiet, spans, titled};

const ROWS_A_PAGE: usize = 50;
/// A list no longer than this is taken in at a glance, in any order.
const FEW: usize = 6;
const ORDERS: [(WorkloadOrder, &str); 4] = [
    (WorkloadOrder::Age, "age"),
    (WorkloadOrder::Name, "name"),
    (WorkloadOrder::Trouble, "trouble"),
    (WorkloadOrder::Size, "pods"),
];

pub fn list(scene: &Scene) -> Document {
    if scene.workloads.is_empty() {
        return vec![Block::Actions(vec![create("Add a Deployment", Kind::Deployment)])];
    }
    let mut found = scene.workloads.clone();
    found.retain(|workload| is_found(scene, &workload.id));
    if found.is_empty() {
        return vec![hint("None matches the search and the namespace.")];
    }
    sort(scene, &mut found);
    let arrangement = &scene.focus.arrangement;
    let page = arrangement.workload_page.min((found.len() - 1) / ROWS_A_PAGE);
    let shown = found.iter().skip(page * ROWS_A_PAGE).take(ROWS_A_PAGE);

    let mut document = Document::new();
    if found.len() > FEW {
        document.push(orders(arrangement));
    }
    if found.len() > ROWS_A_PAGE {
        document.push(pager(arrangement, page, found.len()));
    }
    document.push(Block::Rows(shown.map(|it| (name(scene, &it.id), state(scene, it))).collect()));
    document
}

fn is_found(scene: &Scene, id: &Ref) -> bool {
    let words = [id.key.name.as_str(), id.key.namespace.as_str(), id.kind.name()];
    scene.in_namespace(&id.key) && words.iter().any(|word| scene.finds(word))
}

fn sort(scene: &Scene, workloads: &mut [&Object]) {
    let counts = |workload: &Object| readiness(scene.world, workload);
    match scene.focus.arrangement.workload_order {
        WorkloadOrder::Age => {}
        WorkloadOrder::Name => workloads.order_by_cached_key(|it| natural_order(it.name())),
        WorkloadOrder::Size => workloads.order_by_cached_key(|it| Reverse(counts(it).wanted)),
        WorkloadOrder::Trouble => workloads.order_by_cached_key(|workload| {
            let Readiness { ready, wanted } = counts(workload);
            let is_down = ready == 0 && wanted > 0;
            (!is_down, Reverse((wanted - ready).max(0)))
        }),
    }
}

fn orders(arrangement: &Arrangement) -> Block {
    let mut line = spans!["Sort by"];
    for (workload_order, name) in ORDERS {
        line.push(if line.len() == 1 { " " } else { " · " }.into());
        if workload_order == arrangement.workload_order {
            line.push(Span::Strong(name.into()));
        } else {
            let sorted = Arrangement { workload_order, workload_page: 0, ..arrangement.clone() };
            let sort = action(name, Intent::Arrange(sorted));
            line.push(Span::Jump(titled(sort, format!("Sort by {name}"))));
        }
    }
    Block::Hint(line)
}

fn pager(arrangement: &Arrangement, page: usize, total: usize) -> Block {
    let turn = |label: &str, workload_page| {
        let turned = Arrangement { workload_page, ..arrangement.clone() };
        Span::Jump(action(label, Intent::Arrange(turned)))
    };
    let end = total.min((page + 1) * ROWS_A_PAGE);
    let mut line = spans![format!("{} to {end} of {total}", page * ROWS_A_PAGE + 1)];
    if end < total {
        line.extend(spans![" · ", turn("Next", page + 1)]);
    }
    if page > 0 {
        line.extend(spans![" · ", turn("Previous", page - 1)]);
    }
    Block::Hint(line)
}

fn name(scene: &Scene, id: &Ref) -> Line {
    let mut sort = id.kind.to_string();
    if id.key.namespace != "default" {
        sort += &format!(" in {}", id.key.namespace);
    }
    let is_stranded = |node| !scene.cluster.node(node).exists;
    let stranded =
        scene.pods_of(id).filter(|it| it.is_active() && it.node.is_some_and(is_stranded));
    match stranded.count() {
        0 => {}
        count => sort += &format!(", {count} on a node that is gone"),
    }
    vec![Span::Swatch(scene.colour(id)), link(id), quiet(sort)]
}

fn state(scene: &Scene, object: &Object) -> Line {
    let Readiness { ready, wanted } = readiness(scene.world, object);
    let mut line = if ready > wanted {
        spans![format!("{ready} ready, {wanted} wanted")]
    } else {
        spans![format!("{ready}/{wanted} ready")]
    };
    line.extend(workload::scaling(object).into_iter().map(Span::Button));
    line
}
