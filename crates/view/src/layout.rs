//! Where the picture's parts go in the room that there is. The page and the SVG both follow it.

use crate::{Cluster, Distance, Ghost, NodeCard, NodeGroup, PodChip, Portion, WHOLE};

/// A width and a height, in pixels of a page whose text has the usual size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: f32,
    pub height: f32,
}

/// What differs between the distances.
struct Measures {
    gap: f32,
    narrowest_node: f32,
    widest_node: f32,
    lowest_vessel: f32,
    tallest_vessel: f32,
    /// Above the rim, for a lid.
    headroom: f32,
    /// The part of a vessel's height that is kept above it, for a pod that overflows.
    overflow: f32,
    /// Kept for the node's name and what is said of it, so that a word more moves nothing.
    foot: f32,
    /// The lowest that a pod can be and show its name.
    line: f32,
    /// How wide a letter of that name is, on average.
    letter: f32,
    /// Labels, notes and verdicts are written out.
    is_worded: bool,
}

impl Measures {
    fn at(distance: Distance) -> &'static Measures {
        match distance {
            Distance::Close => &CLOSE,
            Distance::Middle => &MIDDLE,
        }
    }

    /// About how much goes below the node's floor.
    fn foot_of(&self, node: &NodeCard, width: f32) -> f32 {
        let mut lines = node.pods.iter().filter(|pod| pod.portion == 0).count().min(6) * 3 / 2;
        if self.is_worded {
            let lines_of = |text: &str| 1 + (text.len() as f32 * self.letter / width) as usize;
            lines += 1 + lines_of(&format!("{} {}", node.short_name, node.roles));
            lines += lines_of("1.5 / 4 CPU   2 / 8 Gi") + node.labels.len().min(2) - 1;
            lines += node.notes.iter().map(|note| lines_of(&note.text)).sum::<usize>();
            if let Some(verdict) = &node.verdict {
                lines += lines_of(&verdict.headline) + 1;
                lines += verdict.reasons.first().map_or(0, |reason| lines_of(reason));
            }
        }
        (lines + 1) as f32 * self.line
    }
}

const CLOSE: Measures = Measures {
    gap: 12.0,
    narrowest_node: 78.0,
    widest_node: 290.0,
    lowest_vessel: 116.0,
    tallest_vessel: 460.0,
    headroom: 26.0,
    overflow: 0.2,
    foot: 84.0,
    line: 19.0,
    letter: 7.6,
    is_worded: true,
};
const MIDDLE: Measures = Measures {
    gap: 7.0,
    narrowest_node: 56.0,
    widest_node: 150.0,
    lowest_vessel: 64.0,
    tallest_vessel: 220.0,
    headroom: 14.0,
    overflow: 0.1,
    foot: 34.0,
    line: 12.0,
    letter: 5.8,
    is_worded: false,
};

const HEADING: f32 = 26.0;
const RULES: f32 = 60.0;
const OVERVIEW: f32 = 190.0;
const TRAY: f32 = 80.0;
/// A pod narrower than this is better off as a thin layer.
const NARROWEST_POD: f32 = 30.0;
const LEAST_OF_A_LINE: f32 = 0.75;
const FEWEST_LETTERS: usize = 5;
const LETTERS_A_SIGN: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    /// How many nodes are side by side.
    pub columns: usize,
    /// The pending pods have a column of their own, before those. Otherwise they are above.
    pub is_tray_beside: bool,
    pub gap: f32,
    pub headroom: f32,
    pub line: f32,
    /// The inside of the largest node.
    pub vessel: Size,
}

impl Plan {
    /// The fewest rows that leave the nodes wide enough, and vessels as tall as those allow.
    pub fn new(cluster: &Cluster, room: Size) -> Plan {
        Plan::fit(cluster, room, 0)
    }

    /// Keeps a column for pending pods, though the nodes may then need more rows.
    pub fn with_tray_beside(cluster: &Cluster, room: Size) -> Plan {
        Plan::fit(cluster, room, usize::from(!cluster.pending.is_empty()))
    }

    fn fit(cluster: &Cluster, room: Size, kept_columns: usize) -> Plan {
        let measures = Measures::at(cluster.distance);
        let Measures { gap, line, .. } = *measures;
        let groups = &cluster.groups;
        let most = (((room.width + gap) / (measures.narrowest_node + gap)) as usize).max(1);
        let for_nodes = (most - kept_columns).max(1);
        let rows = row_count(groups, for_nodes);
        let columns = (1..for_nodes).find(|it| row_count(groups, *it) == rows).unwrap_or(for_nodes);
        let has_tray = !cluster.pending.is_empty();
        let is_tray_beside = has_tray && columns < most;

        let across = (columns + usize::from(is_tray_beside)) as f32;
        let width = ((room.width + gap) / across - gap).min(measures.widest_node);
        let headings = groups.iter().filter(|group| group.heading.is_some()).count().min(rows);
        let mut free = room.height - headings as f32 * HEADING;
        let others = [
            (!cluster.rules.is_empty(), RULES),
            (!cluster.overview.is_empty(), OVERVIEW),
            (has_tray && !is_tray_beside, TRAY),
        ];
        for (is_shown, height) in others {
            if is_shown {
                free -= height;
            }
        }
        let nodes = groups.iter().flat_map(|group| &group.nodes);
        let foot = nodes.map(|node| measures.foot_of(node, width)).fold(measures.foot, f32::max);
        let stand = free / rows.max(1) as f32 - foot - gap;
        let overflow = if cluster.shows_rims { measures.overflow } else { 0.0 };
        let height = (stand / (1.0 + overflow)).min(stand - measures.headroom);
        let height = height.clamp(measures.lowest_vessel, measures.tallest_vessel);
        let headroom = measures.headroom.max(height * overflow).floor();
        let vessel = Size { width: width.floor(), height: height.floor() };
        Plan { columns, is_tray_beside, gap, headroom, line, vessel }
    }

    pub fn height_of(&self, portion: Portion) -> f32 {
        self.vessel.height * fraction(portion)
    }

    /// Whether a pending pod is too large to be drawn whole.
    pub fn cuts(&self, portion: Portion) -> bool {
        self.height_of(portion) > self.pending_height(portion)
    }

    /// A pending pod has the scale of the largest node, as far as its name and the room allow.
    pub fn pending_height(&self, portion: Portion) -> f32 {
        let tallest = self.vessel.height + self.headroom / 2.0;
        self.height_of(portion).min(tallest).max(CLOSE.line)
    }

    /// Gives each pod the area of its portion, and leaves no gaps, so that the stack's top is what
    /// the node has requested. Pods too thin for their names lie side by side, on the others.
    pub fn stack(&self, pods: &[PodChip]) -> Vec<Placed> {
        let vessel = self.vessel;
        let thinnest = (self.line / vessel.height * WHOLE as f32) as Portion;
        let mut placed = Vec::new();
        let mut bottom = 0.0;
        for layer in layers(pods, thinnest, vessel.width) {
            let total = total(&layer);
            let height = vessel.height * fraction(total);
            let mut left = 0.0;
            for Piece { index, portion } in layer {
                let width = vessel.width * portion as f32 / total as f32;
                let block = Placed { index, left, bottom, size: Size { width, height } };
                // Moving an element would end its transition, so they keep the order of the pods.
                placed.insert(placed.partition_point(|other: &Placed| other.index < index), block);
                left += width;
            }
            bottom += height;
        }
        placed
    }

    /// Its bottom and its height. It ends where the headroom does.
    pub fn ghost(&self, ghost: &Ghost) -> (f32, f32) {
        let top = self.vessel.height + self.headroom;
        let bottom = self.height_of(ghost.level).min(top - self.line);
        let mut height = self.height_of(ghost.portion);
        if ghost.portion == 0 {
            height = self.line;
        }
        (bottom, height.min(top - bottom))
    }
}

/// A pod in a vessel, from the vessel's lower left corner.
pub struct Placed {
    /// Its place among the node's pods.
    pub index: usize,
    pub left: f32,
    pub bottom: f32,
    pub size: Size,
}

/// What a pod has room to say.
#[derive(Clone, Copy)]
pub struct Lettering {
    pub name: bool,
    pub suffix: bool,
    pub amount: bool,
}

impl Lettering {
    pub fn of(pod: &PodChip, size: Size, distance: Distance) -> Lettering {
        let Measures { line, letter, .. } = *Measures::at(distance);
        let signs = usize::from(pod.mark.is_some()) + usize::from(pod.state.symbol().is_some());
        let mut room = ((size.width / letter) as usize).saturating_sub(2 + signs * LETTERS_A_SIGN);
        if pod.is_pile() {
            room = room.saturating_sub(LETTERS_A_SIGN);
        }
        let name =
            size.height >= line * LEAST_OF_A_LINE && room >= FEWEST_LETTERS.min(pod.label.len());
        let whole_name = pod.label.chars().count() + pod.suffix.chars().count();
        let suffix = name && whole_name <= room;
        let has_room = suffix && whole_name + pod.amount.len() + 1 < room;
        Lettering { name, suffix, amount: has_room && !pod.amount.is_empty() }
    }

    /// The tray lets a pod's words wrap.
    pub fn in_tray(pod: &PodChip, size: Size, distance: Distance) -> Lettering {
        Lettering {
            name: true,
            amount: !pod.amount.is_empty(),
            ..Lettering::of(pod, size, distance)
        }
    }

    pub fn of_pill(distance: Distance) -> Lettering {
        Lettering { name: true, suffix: distance == Distance::Close, amount: false }
    }
}

pub fn fraction(portion: Portion) -> f32 {
    portion as f32 / WHOLE as f32
}

/// Groups that fit side by side share a band, and a larger one has a band to itself.
pub fn bands(groups: &[NodeGroup], columns: usize) -> Vec<&[NodeGroup]> {
    let mut bands = Vec::new();
    let mut start = 0;
    let mut used = 0;
    for (index, group) in groups.iter().enumerate() {
        if used > 0 && used + group.nodes.len() > columns {
            bands.push(&groups[start..index]);
            start = index;
            used = 0;
        }
        used += group.nodes.len();
    }
    if used > 0 {
        bands.push(&groups[start..]);
    }
    bands
}

fn row_count(groups: &[NodeGroup], columns: usize) -> usize {
    bands(groups, columns).iter().map(|band| band[0].nodes.len().div_ceil(columns)).sum()
}

/// A pod, by its place among the node's.
#[derive(Clone, Copy)]
struct Piece {
    index: usize,
    portion: Portion,
}

fn total(layer: &[Piece]) -> Portion {
    layer.iter().fold(0, |sum, piece| sum.saturating_add(piece.portion))
}

/// From the floor up.
fn layers(pods: &[PodChip], thinnest: Portion, width: f32) -> Vec<Vec<Piece>> {
    let mut layers = Vec::new();
    let mut small: Vec<Piece> = Vec::new();
    for (index, PodChip { portion, .. }) in pods.iter().enumerate() {
        let piece = Piece { index, portion: *portion };
        if piece.portion >= thinnest {
            layers.push(vec![piece]);
        } else if piece.portion > 0 {
            small.insert(small.partition_point(|other| other.portion >= piece.portion), piece);
        }
    }
    let mut rest = Vec::new();
    for piece in small {
        rest.push(piece);
        if total(&rest) >= thinnest {
            layers.push(std::mem::take(&mut rest));
        }
    }
    let Some(smallest) = rest.last() else { return layers };
    let width_beside = |top: &[Piece]| {
        width * smallest.portion as f32 / total(top).saturating_add(total(&rest)) as f32
    };
    match layers.last_mut() {
        Some(top) if width_beside(top) >= NARROWEST_POD => top.extend(rest),
        _ => layers.push(rest),
    }
    layers
}
