//! What changes when the page runs in a frame of another one (`?embed=1`).

use podyard_view::Panel;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Embed {
    /// Only the picture, a caption and the author's knobs, with what else is asked for.
    pub is_figure: bool,
    pub clock: bool,
    /// A figure shows every resource of a node, and not only the one that is drawn.
    pub resources: bool,
    /// `None` where no panel is named. A lesson then has its story, for the task.
    pub story: Option<bool>,
    /// Shown even while nothing is selected.
    pub inspector: bool,
    /// The tabs to offer. The first starts open.
    pub panels: Vec<Panel>,
    pub read_only: bool,
    pub autoplay: bool,
    /// This page, with no options.
    pub base: String,
    /// The whole page's address for what is in the frame, edits included.
    pub full_address: String,
}

impl Embed {
    pub fn new(option: impl Fn(&str) -> Option<String>, full_address: String) -> Self {
        let is_figure = option("figure").as_deref() == Some("1");
        let names = option("panels").unwrap_or_default();
        let names_any = !names.is_empty();
        let names: Vec<&str> = names.split([',', ' ']).collect();
        let panel = |name: &&str| serde_wasm_bindgen::from_value((*name).into()).ok();
        Self {
            is_figure,
            clock: !is_figure || names.contains(&"clock"),
            resources: names.contains(&"resources"),
            story: (names_any || is_figure).then(|| names.contains(&"story")),
            inspector: names.contains(&"inspector"),
            panels: names.iter().filter_map(panel).collect(),
            read_only: is_figure || option("readonly").as_deref() == Some("1"),
            autoplay: option("autoplay").as_deref() != Some("0"),
            base: crate::address::base(),
            full_address,
        }
    }
}
