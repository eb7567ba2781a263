//! A node, its pods, and the tray's.

use podyard_view::layout::{Lettering, Plan, Size};
use podyard_view::{Cluster, Distance, Ghost, LidState, NodeCard, Note, PodChip, PodState, Tone};

use super::pen::{
    Area, Font, INK, PAPER, Paint, Pen, QUIET, SHADE, WALL, colour_of, colour_of_workload,
};

const PADDING: f32 = 3.0;

pub struct Painter<'a> {
    pub pen: Pen,
    pub cluster: &'a Cluster,
    pub plan: Plan,
}

impl<'a> Painter<'a> {
    pub fn new(cluster: &'a Cluster, room: Size) -> Painter<'a> {
        Painter { pen: Pen::default(), cluster, plan: Plan::with_tray_beside(cluster, room) }
    }

    fn is_close(&self) -> bool {
        self.cluster.distance == Distance::Close
    }

    fn font(&self, colour: &'static str) -> Font {
        Font::new(if self.is_close() { 12.0 } else { 10.0 }, colour)
    }

    /// A line of a node's width.
    fn line_at(&self, x: f32, y: f32) -> Area {
        Area { x, y, width: self.plan.vessel.width, height: self.plan.line }
    }

    /// For the pods that take no room, each on a line of its own.
    pub fn shelf_height(&self, node: &NodeCard) -> f32 {
        node.pods.iter().filter(|pod| pod.portion == 0).count() as f32 * (self.plan.line + PADDING)
    }

    /// Returns its bottom.
    pub fn node(&mut self, node: &NodeCard, x: f32, top: f32, shelf_height: f32) -> f32 {
        let size = Size { height: self.plan.height_of(node.size), ..self.plan.vessel };
        let floor = top + self.plan.headroom + self.plan.vessel.height;
        let vessel = Area { x, y: floor - size.height, width: size.width, height: size.height };
        self.walls(node, vessel, shelf_height);
        for placed in self.plan.stack(&node.pods) {
            let Size { width, height } = placed.size;
            let y = floor - placed.bottom - height;
            if y + height > top {
                self.pod(&node.pods[placed.index], Area { x: x + placed.left, y, width, height });
            }
        }
        let mut y = floor + PADDING;
        for pod in node.pods.iter().filter(|pod| pod.portion == 0) {
            self.pod(pod, self.line_at(x, y));
            y += self.plan.line + PADDING;
        }
        self.lids(node, vessel);
        self.thresholds(node, vessel);
        if let Some(ghost) = &node.ghost {
            self.ghost(ghost, vessel);
        }
        self.foot(node, x, floor + shelf_height + 2.0 * PADDING)
    }

    fn walls(&mut self, node: &NodeCard, vessel: Area, shelf_height: f32) {
        let colour = if node.troubles.is_empty() { WALL } else { colour_of(Tone::Bad) };
        let wall = Paint { is_dashed: node.is_in_transit, ..Paint::solid(colour) };
        let inside = Area { height: vessel.height + shelf_height + PADDING / 2.0, ..vessel };
        self.pen.rect(inside, Paint::solid(PAPER));
        if shelf_height > 0.0 {
            self.pen.rect(
                Area { y: vessel.bottom(), height: shelf_height, ..vessel },
                Paint::solid(SHADE),
            );
        }
        let (left, right) = (inside.x - 1.0, inside.right() + 1.0);
        let (rim, base) = (inside.y, inside.bottom());
        self.pen.lines(&[(left, rim), (left, base), (right, base), (right, rim)], wall);
        if self.cluster.shows_rims {
            self.pen.lines(&[(left, rim), (right, rim)], Paint { is_dashed: true, ..wall });
        }
    }

    fn pod(&mut self, pod: &PodChip, area: Area) {
        let own = pod.colour.map_or(WALL, colour_of_workload);
        let paint = match pod.state {
            PodState::Running => Paint { colour: own, tint: 0.3, is_dashed: false },
            PodState::Starting | PodState::Pending => {
                Paint { colour: own, tint: 0.08, is_dashed: true }
            }
            PodState::Terminating | PodState::Succeeded => {
                Paint { colour: QUIET, tint: 0.0, is_dashed: false }
            }
            PodState::Crashing | PodState::Failed | PodState::Absent => {
                let is_dashed = pod.state == PodState::Absent;
                Paint { colour: colour_of(Tone::Bad), tint: 0.08, is_dashed }
            }
        };
        let size = Size { width: area.width, height: area.height };
        let words = words_on(pod, Lettering::of(pod, size, self.cluster.distance));
        let font = self.font(INK);
        self.pen.titled(&pod.description(), |pen| {
            pen.rect(area, paint);
            let mut room = Area { width: area.width - PADDING, ..area }.after(PADDING);
            if let Some(symbol) = pod.state.symbol() {
                room = pen.symbol(room, font, symbol);
            }
            if let Some(mark) = &pod.mark {
                room = pen.symbol(room, Font { colour: colour_of(mark.tone), ..font }, mark.symbol);
            }
            pen.text(room, font, &words);
        });
    }

    fn lids(&mut self, node: &NodeCard, vessel: Area) {
        let width = vessel.width / node.lids.len().max(1) as f32;
        let height = self.plan.line;
        for (place, lid) in node.lids.iter().enumerate() {
            let area =
                Area { x: vessel.x + width * place as f32, y: vessel.y - height, width, height };
            let colour =
                colour_of(if lid.state == LidState::Open { Tone::Good } else { Tone::Warning });
            let mut font = self.font(colour);
            let mut paint = Paint { colour, tint: 0.0, is_dashed: true };
            if lid.state == LidState::Shut {
                font.colour = PAPER;
                paint = Paint::solid(colour);
            }
            self.pen.titled(&lid.in_full, |pen| {
                pen.rect(area, paint);
                let room = pen.symbol(area.after(PADDING), font, lid.state.symbol());
                pen.text(room, font, &lid.text);
            });
        }
    }

    fn thresholds(&mut self, node: &NodeCard, vessel: Area) {
        let colour = colour_of(Tone::Info);
        for threshold in &node.thresholds {
            let y = vessel.bottom() - self.plan.height_of(threshold.level);
            let paint = Paint { is_dashed: true, ..Paint::solid(colour) };
            self.pen.lines(&[(vessel.x, y), (vessel.right(), y)], paint);
            if self.is_close() {
                let font = self.font(colour);
                let indent = (vessel.width - font.width_of(&threshold.text)).max(0.0);
                let line = self.line_at(vessel.x, y - self.plan.line).after(indent);
                self.pen.text(line, font, &threshold.text);
            }
        }
    }

    fn ghost(&mut self, ghost: &Ghost, vessel: Area) {
        let (bottom, height) = self.plan.ghost(ghost);
        let area = Area { y: vessel.bottom() - bottom - height, height, ..vessel };
        let tone = Tone::of(ghost.fits);
        let font = self.font(colour_of(tone)).bold();
        self.pen.rect(area, Paint { colour: font.colour, tint: 0.1, is_dashed: true });
        let indent = (area.width - font.width_of(&ghost.text) - font.size * 1.5).max(0.0) / 2.0;
        let y = area.y + (height - font.size) / 2.0;
        let label = Area { y, height: font.size, width: area.width - indent, ..area };
        self.pen.rect(label.after(indent), Paint::solid(PAPER));
        let room = self.pen.symbol(area.after(indent), font, tone.symbol());
        self.pen.text(room, font, &ghost.text);
    }

    /// Returns its bottom.
    fn foot(&mut self, node: &NodeCard, x: f32, mut y: f32) -> f32 {
        let name = self.line_at(x, y);
        let font = self.font(INK).bold();
        self.pen.titled(&node.name, |pen| pen.text(name, font, &node.short_name));
        y = name.bottom();
        let mut facts = Vec::new();
        if self.is_close() {
            facts.extend(node.meters.iter().map(|meter| meter.text.clone()));
            facts.push(node.roles.clone());
            let plain = node.labels.iter().filter(|tag| tag.suits.is_none());
            facts.extend(plain.map(|tag| tag.text.clone()));
        } else {
            facts.extend(node.meters.first().map(|meter| format!("{}%", meter.percent)));
        }
        for fact in facts.iter().filter(|fact| !fact.is_empty()) {
            self.pen.text(self.line_at(x, y), self.font(QUIET), fact);
            y += self.plan.line;
        }
        let of_tone = |tone: Tone, text: &String| Note::new(tone.symbol(), tone, text);
        let mut notes: Vec<Note> = node.troubles.iter().map(|it| of_tone(Tone::Bad, it)).collect();
        for tag in &node.labels {
            notes.extend(tag.suits.map(|suits| of_tone(Tone::of(suits), &tag.text)));
        }
        notes.extend(node.notes.iter().cloned());
        notes.extend(node.verdict.iter().map(|verdict| of_tone(verdict.tone, &verdict.headline)));
        self.notes(&notes, x, y)
    }

    /// Returns their bottom.
    fn notes(&mut self, notes: &[Note], x: f32, mut y: f32) -> f32 {
        for note in notes {
            let font = self.font(colour_of(note.tone));
            let room = self.pen.symbol(self.line_at(x, y), font, note.symbol);
            for line in font.wrap(&note.text, room.width) {
                self.pen.text(Area { y, ..room }, font, &line);
                y += self.plan.line;
            }
        }
        y
    }

    /// The pending pods as a column that stands on the nodes' floor. Returns its bottom.
    pub fn tray(&mut self, x: f32, top: f32) -> f32 {
        let Cluster { pending, demands, .. } = self.cluster;
        let height_of = |pod: &PodChip| self.plan.pending_height(pod.portion);
        let heights: Vec<f32> = pending.iter().map(height_of).collect();
        let total: f32 = heights.iter().map(|height| height + PADDING).sum();
        let floor = top + total.max(self.plan.headroom + self.plan.vessel.height);
        let mut y = floor;
        for (pod, height) in pending.iter().zip(heights) {
            self.pod(pod, Area { height, ..self.line_at(x, y - height) });
            y -= height + PADDING;
        }
        let name = self.line_at(x, floor + 2.0 * PADDING);
        self.pen.text(name, self.font(colour_of(Tone::Warning)).bold(), self.cluster.tray_name());
        self.notes(demands, x, name.bottom())
    }
}

fn words_on(pod: &PodChip, lettering: Lettering) -> String {
    let mut words = String::new();
    if lettering.name && pod.is_pile() {
        words += &format!("{}× ", pod.count);
    }
    if lettering.name {
        words += &pod.label;
    }
    if lettering.suffix {
        words += &pod.suffix;
    }
    if lettering.amount {
        words += &format!(" {}", pod.amount);
    }
    words
}
