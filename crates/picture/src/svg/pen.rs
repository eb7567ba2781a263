//! Shapes and text, written as SVG.

use podyard_view::{Symbol, Tone};

pub const INK: &str = "#1a2233";
pub const QUIET: &str = "#566177";
pub const WALL: &str = "#8794ad";
pub const PAPER: &str = "#ffffff";
pub const CANVAS: &str = "#f3f5f9";
pub const SHADE: &str = "#e6eaf1";
/// The page's, in its light theme.
const WORKLOADS: [&str; 8] =
    ["#2f6fe4", "#0d9488", "#9046dd", "#d97706", "#d6409f", "#5c940d", "#0891c2", "#8a6a4f"];
/// How wide a letter is on average, for the size of its font.
const LETTER: f32 = 0.6;

pub fn colour_of_workload(colour: u8) -> &'static str {
    WORKLOADS[usize::from(colour) % WORKLOADS.len()]
}

pub fn colour_of(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => QUIET,
        Tone::Good => "#126b40",
        Tone::Info => "#2652c4",
        Tone::Warning => "#855000",
        Tone::Bad => "#b4232a",
    }
}

#[derive(Clone, Copy)]
pub struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Area {
    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub fn below(self) -> Area {
        Area { y: self.bottom(), ..self }
    }

    /// Without so much on its left.
    pub fn after(self, width: f32) -> Area {
        Area { x: self.x + width, width: self.width - width, ..self }
    }
}

#[derive(Clone, Copy)]
pub struct Paint {
    pub colour: &'static str,
    /// How much of the colour the inside has, from 0 to 1.
    pub tint: f32,
    pub is_dashed: bool,
}

impl Paint {
    pub fn solid(colour: &'static str) -> Paint {
        Paint { colour, tint: 1.0, is_dashed: false }
    }
}

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f32,
    pub colour: &'static str,
    pub is_bold: bool,
}

impl Font {
    pub fn new(size: f32, colour: &'static str) -> Font {
        Font { size, colour, is_bold: false }
    }

    pub fn bold(self) -> Font {
        Font { is_bold: true, ..self }
    }

    pub fn width_of(self, text: &str) -> f32 {
        text.chars().count() as f32 * self.size * LETTER
    }

    fn letters_in(self, width: f32) -> usize {
        (width / (self.size * LETTER)).round() as usize
    }

    /// The text's lines in so much width. A word that is too long has a line to itself.
    pub fn wrap(self, text: &str, width: f32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut() {
                Some(line) if self.width_of(line) + self.width_of(word) < width => {
                    *line += &format!(" {word}");
                }
                _ => lines.push(word.into()),
            }
        }
        lines
    }
}

#[derive(Default)]
pub struct Pen {
    pub svg: String,
}

/// Whole pixels are enough, and print shorter.
fn px(length: f32) -> i32 {
    length.round() as i32
}

impl Pen {
    pub fn rect(&mut self, area: Area, Paint { colour, tint, is_dashed }: Paint) {
        let (x, y) = (px(area.x), px(area.y));
        let width = (px(area.right()) - x).max(1);
        let height = (px(area.bottom()) - y).max(1);
        self.svg += &format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"3\" \
             fill=\"{colour}\" fill-opacity=\"{tint}\" stroke=\"{colour}\"{}/>\n",
            dashes(is_dashed),
        );
    }

    /// Straight lines from each point to the next.
    pub fn lines(&mut self, points: &[(f32, f32)], paint: Paint) {
        let points: Vec<String> =
            points.iter().map(|(x, y)| format!("{},{}", px(*x), px(*y))).collect();
        self.svg += &format!(
            "<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"2\"{}/>\n",
            points.join(" "),
            paint.colour,
            dashes(paint.is_dashed),
        );
    }

    /// One line, in the middle of the area's height, and cut to its width.
    pub fn text(&mut self, area: Area, font: Font, text: &str) {
        let room = font.letters_in(area.width);
        let mut shown: String = text.chars().take(room).collect();
        if shown.len() < text.len() && shown.pop().is_some() {
            shown.push('…');
        }
        if shown.is_empty() {
            return;
        }
        self.svg += &format!(
            "<text x=\"{}\" y=\"{}\" font-size=\"{}\" fill=\"{}\"{}>{}</text>\n",
            px(area.x),
            px(area.y + area.height / 2.0 + font.size * 0.35),
            px(font.size),
            font.colour,
            if font.is_bold { " font-weight=\"600\"" } else { "" },
            escaped(&shown),
        );
    }

    /// At the area's left. Returns the rest of the area.
    pub fn symbol(&mut self, area: Area, font: Font, symbol: Symbol) -> Area {
        self.svg += &format!(
            "<svg x=\"{}\" y=\"{}\" width=\"{size}\" height=\"{size}\" viewBox=\"0 0 16 16\">\
             <path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"1.8\"/></svg>\n",
            px(area.x),
            px(area.y + (area.height - font.size) / 2.0),
            symbol.path(),
            font.colour,
            size = px(font.size),
        );
        area.after(font.size * 1.25)
    }

    /// What `draw` draws shows the title under the pointer.
    pub fn titled(&mut self, title: &str, draw: impl FnOnce(&mut Pen)) {
        self.svg += &format!("<g><title>{}</title>\n", escaped(title));
        draw(self);
        self.svg += "</g>\n";
    }
}

fn dashes(is_dashed: bool) -> &'static str {
    if is_dashed { " stroke-dasharray=\"5 3\"" } else { "" }
}

pub fn escaped(text: &str) -> String {
    let is_allowed_in_xml = |c: &char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    let text: String = text.chars().filter(is_allowed_in_xml).collect();
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
