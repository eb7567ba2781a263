//! The last frame, cut into the parts that components draw.

use std::rc::Rc;

use podyard_view::{
    Block, Cluster, Comparison, Document, Exchange, Frame, Inspector, Intent, Outcome, Panel,
    Request, Span, Story, Tab, Timeline,
};

/// A part that a new frame does not change stays the same `Rc`. Its component's properties then
/// compare equal at no cost, and it is not rendered again.
pub struct Shown {
    pub story: Rc<Story>,
    pub timeline: Rc<Timeline>,
    pub cluster: Rc<Cluster>,
    pub outcome: Rc<Outcome>,
    pub comparison: Option<Rc<Comparison>>,
    pub inspector: Rc<Inspector>,
    pub tabs: Rc<Vec<Tab>>,
    pub panel: Rc<Document>,
    pub transcript: Rc<Vec<Exchange>>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub dropped_steps: usize,
}

fn share<T: PartialEq>(new: T, old: Option<&Rc<T>>) -> Rc<T> {
    match old {
        Some(old) if **old == new => old.clone(),
        _ => Rc::new(new),
    }
}

impl Shown {
    pub fn new(frame: Frame, old: Option<&Shown>) -> Shown {
        let old_comparison = old.and_then(|old| old.comparison.as_ref());
        Shown {
            story: share(frame.story, old.map(|old| &old.story)),
            timeline: share(frame.timeline, old.map(|old| &old.timeline)),
            cluster: share(frame.cluster, old.map(|old| &old.cluster)),
            outcome: share(frame.outcome, old.map(|old| &old.outcome)),
            comparison: frame.comparison.map(|new| share(new, old_comparison)),
            inspector: share(frame.inspector, old.map(|old| &old.inspector)),
            tabs: share(frame.tabs, old.map(|old| &old.tabs)),
            panel: share(frame.panel, old.map(|old| &old.panel)),
            transcript: share(frame.transcript, old.map(|old| &old.transcript)),
            can_undo: frame.can_undo,
            can_redo: frame.can_redo,
            dropped_steps: frame.dropped_steps,
        }
    }

    pub fn offers(&self, panel: Panel) -> bool {
        self.tabs.iter().any(|tab| tab.panel == panel)
    }

    /// Sets the control that sent the request, so that it answers at once. The frame of the reply
    /// confirms or corrects that.
    pub fn anticipate(&mut self, request: &Request) {
        match request {
            Request::Guide(on) => Rc::make_mut(&mut self.story).guided = *on,
            Request::Variant(name) => Rc::make_mut(&mut self.story).variant = Some(name.clone()),
            Request::Turn { knob, position } => {
                if let Some(knob) = Rc::make_mut(&mut self.outcome).knobs.get_mut(*knob) {
                    knob.position = Some(*position);
                    knob.value = knob.positions.get(*position).cloned().unwrap_or_default();
                }
            }
            Request::Switch { name, on } => {
                set_switches(&mut Rc::make_mut(&mut self.inspector).body, name, *on);
                set_switches(Rc::make_mut(&mut self.panel).as_mut_slice(), name, *on);
            }
            _ => {}
        }
    }
}

fn set_switches(blocks: &mut [Block], name: &str, on: bool) {
    for block in blocks {
        match block {
            Block::Callout { body, .. } | Block::Details { body, .. } => {
                set_switches(body, name, on);
            }
            Block::Rows(rows) => {
                for span in rows.iter_mut().flat_map(|(_, right)| right) {
                    set_switch(span, name, on);
                }
            }
            _ => {}
        }
    }
}

fn set_switch(span: &mut Span, name: &str, on: bool) {
    if let Span::Switch(is_on, flip) = span
        && let Intent::Request(request) = &mut flip.intent
        && let Request::Switch { name: own, on: next } = &mut **request
        && own == name
    {
        *is_on = on;
        *next = !on;
    }
}
