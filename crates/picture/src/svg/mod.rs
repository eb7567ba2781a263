//! The picture as SVG, with no script, style sheet or outside reference.

mod node;
mod pen;

use podyard_engine::World;
use podyard_explain::history::last_decision;
use podyard_model::{Json, ZONE};
use podyard_view::layout::{Size, bands};
use podyard_view::{Focus, Gauge, Heading, NodeGroup, Region, Rule, Subject, clock_text};

use self::node::Painter;
use self::pen::{Area, CANVAS, Font, INK, Paint, Pen, QUIET, SHADE, colour_of};
use crate::{NODES_A_PAGE, Scene};

const ROOM: Size = Size { width: 900.0, height: 560.0 };
const POSTER_ROOM: Size = Size { width: 660.0, height: 320.0 };
const MARGIN: f32 = 20.0;
const LINE: f32 = 24.0;
const TEXT: f32 = 13.0;
const PIP: f32 = 14.0;
const LONGEST_GAUGE: f32 = 80.0;
const CELL: f32 = 14.0;

/// The nodes are grouped by a label: by default the zone, if they have one.
pub fn svg(world: &World, group_by: Option<&str>) -> String {
    let focus = Focus { group_by: group_key(world, group_by), ..Focus::default() };
    let cluster = crate::draw(&Scene::new(world, &focus));
    let mut painter = Painter::new(&cluster, ROOM);
    let title = format!("{} · at {}", cluster.census(), clock_text(world.now()));
    let line = line_in(ROOM, MARGIN / 2.0);
    painter.pen.text(line, Font::new(TEXT, QUIET), &title);
    let bottom = picture(&mut painter, line.below());
    document(&title, ROOM.width, bottom, &painter.pen)
}

/// What stands for a figure until it has loaded.
pub struct Poster {
    pub svg: String,
    pub caption: String,
}

/// `view` is the scenario's, and `settings` say where its controls stand.
pub fn poster(world: &World, view: &Json, settings: &[String]) -> Poster {
    let focus = Focus {
        group_by: group_key(world, view["groupBy"].as_str()),
        selection: Subject::from_path(view["select"].text()),
        ..Focus::default()
    };
    let mut scene = Scene::new(world, &focus);
    scene.decision = scene.pod_in_question().and_then(|pod| match pod.node {
        Some(_) => last_decision(world, &pod.key).cloned(),
        None => world.explain(pod),
    });
    let cluster = crate::draw(&scene).for_a_figure(false);
    let caption = crate::caption(&scene);
    let mut painter = Painter::new(&cluster, POSTER_ROOM);
    let bottom = picture(&mut painter, line_in(POSTER_ROOM, 0.0));
    let mut pen = painter.pen;
    let font = Font::new(TEXT, colour_of(caption.tone));
    let mut line = pen.symbol(line_in(POSTER_ROOM, bottom), font, caption.symbol);
    for words in font.wrap(&caption.text, line.width) {
        pen.text(line, font, &words);
        line = line.below();
    }
    pen.text(line, Font::new(TEXT, QUIET), &settings.join(" · "));
    let svg = document(&caption.text, POSTER_ROOM.width, line.bottom(), &pen);
    Poster { svg, caption: caption.text }
}

fn group_key(world: &World, wanted: Option<&str>) -> Option<String> {
    let has_zones = world.cluster().nodes().any(|node| node.spec.labels.has(ZONE));
    wanted.or(has_zones.then_some(ZONE)).filter(|key| !key.is_empty()).map(String::from)
}

fn document(title: &str, room_width: f32, bottom: f32, pen: &Pen) -> String {
    let width = (room_width + 2.0 * MARGIN) as i32;
    let height = (bottom + MARGIN / 2.0) as i32;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"{width}\" \
         height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"system-ui, sans-serif\">\n<title>{}</title>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"{CANVAS}\"/>\n{}</svg>\n",
        pen::escaped(title),
        pen.svg
    )
}

fn line_in(room: Size, y: f32) -> Area {
    Area { x: MARGIN, y, width: room.width, height: LINE }
}

/// Draws from this line down, and returns its bottom.
fn picture(painter: &mut Painter, mut line: Area) -> f32 {
    let cluster = painter.cluster;
    for each in &cluster.rules {
        line.y = rule(&mut painter.pen, each, line);
    }
    for each in &cluster.overview {
        line.y = region(&mut painter.pen, each, line);
    }
    if cluster.page_count > 1 {
        painter.pen.text(line, Font::new(TEXT, QUIET), &format!("The first {NODES_A_PAGE} nodes:"));
        line = line.below();
    }
    yard(painter, line.y + MARGIN / 2.0, line.width)
}

/// The tray and the nodes. Returns their bottom.
fn yard(painter: &mut Painter, top: f32, width: f32) -> f32 {
    let Painter { cluster, plan, .. } = *painter;
    let pitch = plan.vessel.width + plan.gap;
    let has_headings = cluster.groups.iter().any(|group| group.heading.is_some());
    let across = (plan.columns + usize::from(plan.is_tray_beside)) as f32;
    let mut left = MARGIN + (width + plan.gap - across * pitch) / 2.0;
    let mut bottom = top;
    if plan.is_tray_beside {
        bottom = painter.tray(left, if has_headings { top + LINE } else { top });
        left += pitch;
    }
    let mut y = top;
    for band in bands(&cluster.groups, plan.columns) {
        let band_top = y;
        let mut x = left;
        for each in band {
            y = y.max(group(painter, each, x, band_top) + plan.gap);
            x += each.nodes.len() as f32 * pitch;
        }
    }
    bottom.max(y)
}

/// Returns its bottom.
fn group(painter: &mut Painter, group: &NodeGroup, left: f32, top: f32) -> f32 {
    let plan = painter.plan;
    let pitch = plan.vessel.width + plan.gap;
    let width = group.nodes.len().min(plan.columns) as f32 * pitch - plan.gap;
    let mut y = top;
    if let Some(title) = &group.heading {
        let line = Area { x: left, y, width, height: LINE };
        painter.pen.rect(line, Paint::solid(SHADE));
        heading(&mut painter.pen, title, line);
        y += LINE;
    }
    for row in group.nodes.chunks(plan.columns) {
        let shelf = row.iter().map(|node| painter.shelf_height(node)).fold(0.0, f32::max);
        let row_top = y;
        for (column, node) in row.iter().enumerate() {
            y = y.max(painter.node(node, left + column as f32 * pitch, row_top, shelf));
        }
    }
    y
}

fn heading(pen: &mut Pen, Heading { key, value, totals }: &Heading, line: Area) {
    let font = Font::new(TEXT, INK);
    let label = format!(" {key}{value} ");
    pen.text(line.after(font.size / 2.0), font.bold(), label.trim());
    let rest = line.after(font.width_of(&label) + font.size);
    pen.text(rest, Font::new(TEXT, QUIET), totals);
}

/// Returns its bottom.
fn rule(pen: &mut Pen, rule: &Rule, line: Area) -> f32 {
    let font = Font::new(TEXT, INK);
    let mut room = pen.symbol(line, font, rule.title.symbol);
    pen.text(room, font.bold(), &rule.title.text);
    room = room.after(font.width_of(&rule.title.text) + MARGIN);
    pen.text(room, Font::new(TEXT, QUIET), &rule.remark);
    room = line.below();
    for each in &rule.gauges {
        let label = format!("{}: {}", each.label, each.count);
        let width = font.width_of(&label) + font.size;
        if width + rule.scale().min(Rule::MOST_PIPS) as f32 * PIP > room.width {
            room = Area { y: room.bottom(), ..line };
        }
        pen.text(room, font, &label);
        room = gauge(pen, each, rule, room.after(width));
    }
    room.bottom()
}

/// Returns the rest of the line.
fn gauge(pen: &mut Pen, gauge: &Gauge, rule: &Rule, line: Area) -> Area {
    let paint = Paint::solid(colour_of(gauge.tone));
    let bar = Area { y: line.y + (LINE - PIP) / 2.0, height: PIP - 2.0, ..line };
    let mut step = PIP;
    if rule.shows_each_pod() {
        for place in 0..gauge.count {
            pen.rect(Area { x: bar.x + place as f32 * PIP + 2.0, width: PIP - 4.0, ..bar }, paint);
        }
    } else {
        step = LONGEST_GAUGE / rule.scale() as f32;
        pen.rect(Area { width: gauge.count as f32 * step, ..bar }, paint);
    }
    let limit = line.x + gauge.limit as f32 * step;
    pen.lines(&[(limit, line.y + 1.0), (limit, line.bottom() - 3.0)], Paint::solid(INK));
    line.after(rule.scale() as f32 * step + MARGIN)
}

/// Returns its bottom.
fn region(pen: &mut Pen, region: &Region, line: Area) -> f32 {
    let mut y = line.y;
    if let Some(title) = &region.heading {
        heading(pen, title, line);
        y += LINE;
    }
    for row in region.cells.chunks((line.width / CELL) as usize) {
        for (place, cell) in row.iter().enumerate() {
            let side = CELL - 3.0;
            let area = Area { x: MARGIN + place as f32 * CELL, y, width: side, height: side };
            let tint = cell.percent.min(100) as f32 / 100.0;
            let paint = Paint { colour: colour_of(cell.tone), tint, is_dashed: false };
            pen.titled(&cell.label, |pen| pen.rect(area, paint));
        }
        y += CELL;
    }
    y
}
