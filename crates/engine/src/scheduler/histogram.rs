//! The counts in a FailedScheduling message.

use std::borrow::Cow;

use podyard_model::Order;

/// How many nodes gave each reason.
#[derive(Default)]
pub(super) struct Histogram(Vec<Bar>);

struct Bar {
    message: Cow<'static, str>,
    nodes: usize,
}

impl Histogram {
    pub fn add(&mut self, message: Cow<'static, str>, nodes: usize) {
        if let Some(bar) = self.0.iter_mut().find(|bar| bar.message == message) {
            bar.nodes += nodes;
        } else if nodes > 0 {
            self.0.push(Bar { message, nodes });
        }
    }

    /// Upstream sorts the finished phrases as text, so "10 …" comes before "2 …".
    pub fn summary(&self, nodes: usize) -> String {
        let mut phrases: Vec<String> =
            self.0.iter().map(|bar| format!("{} {}", bar.nodes, bar.message)).collect();
        phrases.order();
        if phrases.is_empty() {
            return format!("0/{nodes} nodes are available:");
        }
        format!("0/{nodes} nodes are available: {}.", phrases.join(", "))
    }
}
