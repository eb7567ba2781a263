//! Nodes that are equally large and equally full. A large cluster has few different loads, so the
//! scheduler works out a node's room and its scores by resources once for each.

use std::collections::VecDeque;

use podyard_model::Resources;
use podyard_model::pod::Compute;

use super::{Node, NodeId};

/// How many different loads are recognised when they come again.
const RECENT_LOADS: usize = 16;
const REMEMBERED_ANSWERS: usize = 32;

/// Nodes with one id have one load. Nodes with one load usually have one id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct LoadId(usize);

#[derive(Clone, Debug)]
struct Load {
    id: LoadId,
    size: Resources,
    requested: Resources,
    accounted: Compute,
}

impl Load {
    fn is_that_of(&self, node: &Node) -> bool {
        self.accounted == node.accounted
            && self.requested == node.requested
            && self.size == node.size
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Loads {
    by_node: Vec<LoadId>,
    /// The newest first.
    recent: VecDeque<Load>,
}

impl Loads {
    /// To be called whenever a node is new, or its size or its pods have changed.
    pub fn note(&mut self, node: &Node) {
        if self.by_node.len() <= node.id.index() {
            self.by_node.resize(node.id.index() + 1, LoadId::default());
        }
        let known = self.recent.iter().find(|load| load.is_that_of(node)).map(|load| load.id);
        self.by_node[node.id.index()] = known.unwrap_or_else(|| self.add(node));
    }

    fn add(&mut self, node: &Node) -> LoadId {
        // No node has the default id.
        let LoadId(newest) = self.recent.front().map_or(LoadId::default(), |load| load.id);
        let id = LoadId(newest + 1);
        let (size, requested) = (node.size.clone(), node.requested.clone());
        self.recent.truncate(RECENT_LOADS - 1);
        self.recent.push_front(Load { id, size, requested, accounted: node.accounted });
        id
    }

    pub fn remembering<'a, T: Copy + Default, F>(
        &'a self,
        nodes: &'a [Node],
        ask: F,
    ) -> ByLoad<'a, T, F> {
        ByLoad { nodes, loads: &self.by_node, ask, answers: Default::default() }
    }
}

/// A question about a node's load, with the answers for the last few loads.
pub(crate) struct ByLoad<'a, T, F> {
    nodes: &'a [Node],
    loads: &'a [LoadId],
    ask: F,
    answers: [(LoadId, T); REMEMBERED_ANSWERS],
}

impl<T: Copy, F: FnMut(&Node) -> T> ByLoad<'_, T, F> {
    #[inline]
    pub fn of(&mut self, node: NodeId) -> T {
        let load = self.loads[node.index()];
        let (known, answer) = &self.answers[load.0 % REMEMBERED_ANSWERS];
        if *known == load { *answer } else { self.learn(node, load) }
    }

    #[cold]
    fn learn(&mut self, node: NodeId, load: LoadId) -> T {
        let answer = (self.ask)(&self.nodes[node.index()]);
        self.answers[load.0 % REMEMBERED_ANSWERS] = (load, answer);
        answer
    }
}
