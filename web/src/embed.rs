//! What changes when the page runs in a frame of another one (`?embed=1`).

use podyard_view::{Intent, Panel, Request};

#[derive(Clone)]
pub struct Embed {
    pub story: bool,
    /// Shown even while nothing is selected.
    pub inspector: bool,
    /// The tabs to offer. The first starts open.
    pub panels: Vec<Panel>,
    pub read_only: bool,
    pub autoplay: bool,
    /// The whole page's address for what is in the frame, edits included.
    pub full_address: String,
}

impl Embed {
    pub fn new(option: impl Fn(&str) -> Option<String>, full_address: String) -> Self {
        let names = option("panels").unwrap_or_default();
        let names: Vec<&str> = names.split([',', ' ']).collect();
        let panel = |name: &&str| serde_wasm_bindgen::from_value((*name).into()).ok();
        Self {
            story: names.contains(&"story"),
            inspector: names.contains(&"inspector"),
            panels: names.iter().filter_map(panel).collect(),
            read_only: option("readonly").as_deref() == Some("1"),
            autoplay: option("autoplay").as_deref() != Some("0"),
            full_address,
        }
    }
}

/// Whether a read-only embed leaves the control out.
pub fn edits(intent: &Intent) -> bool {
    match intent {
        Intent::Edit(_) => true,
        Intent::Request(request) => changes_scenario(request),
        Intent::Select(_) | Intent::Visit(..) | Intent::Show(_) => false,
    }
}

pub fn changes_scenario(request: &Request) -> bool {
    matches!(
        request,
        Request::Include(_)
            | Request::Fork
            | Request::Seed(_)
            | Request::Run(_)
            | Request::Type(_)
            | Request::Switch { .. }
            | Request::AddStarterNodes
            | Request::Solve
            | Request::Minimise { .. }
            | Request::ChangeStep { .. }
            | Request::Submit(_)
            | Request::Rewrite(_)
    )
}
