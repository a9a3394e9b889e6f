//! What a subgraph holds, and the defaults in it. Graphviz keeps both when it is opened again.

use std::ops::Range;

use hashbrown::HashMap;

use super::edges::Look;
use crate::graph::draft::Attribute;

/// What `node [...]` and `edge [...]` have set.
#[derive(Clone, Default)]
pub(super) struct Defaults {
    pub node: Vec<Attribute>,
    pub edge: Look,
}

impl Defaults {
    pub fn set(&mut self, later: &Self) {
        for attribute in &later.node {
            self.node
                .retain(|known| known.name.text != attribute.name.text);
            self.node.push(attribute.clone());
        }
        self.edge = later.edge.over(&self.edge);
    }
}

#[derive(Default)]
pub(super) struct Subgraph {
    /// The file's mentions of nodes that lie inside it, for each time that it was opened.
    pub mentions: Vec<Range<usize>>,
    pub own_defaults: Defaults,
}

pub(super) const ROOT: usize = 0;

pub(super) struct Subgraphs {
    pub all: Vec<Subgraph>,
    /// A name counts only within the subgraph around it.
    named: HashMap<(usize, String), usize>,
}

impl Subgraphs {
    pub fn new() -> Self {
        Self {
            all: vec![Subgraph::default()],
            named: HashMap::new(),
        }
    }

    pub fn open(&mut self, around: usize, name: Option<String>) -> usize {
        let new = self.all.len();
        let opened = name.map_or(new, |name| *self.named.entry((around, name)).or_insert(new));
        self.all.extend((opened == new).then(Subgraph::default));
        opened
    }
}
