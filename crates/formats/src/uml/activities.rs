//! Finds a file's activities, and the XML that belongs to each.

use hashbrown::HashMap;

use super::kinds::NodeKind;
use super::xmi::{self, Index};
use crate::xml::Node;

/// The ends of its edges are nodes of an activity too, wherever they are stored.
pub(super) struct Activity<'a> {
    pub root: Node<'a>,
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Node<'a>>,
    pub regions: Vec<Node<'a>>,
    pub handlers: Vec<Node<'a>>,
}

impl<'a> Activity<'a> {
    fn new(root: Node<'a>) -> Self {
        Self {
            root,
            nodes: Vec::new(),
            edges: Vec::new(),
            regions: Vec::new(),
            handlers: Vec::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.edges.is_empty()
    }
}

/// In document order, empty ones too.
pub(super) fn find<'a>(root: Node<'a>, index: &Index<'a>) -> Vec<Activity<'a>> {
    let mut search = Search {
        index,
        activities: Vec::new(),
        stray_edges: Vec::new(),
    };
    search.visit(root, None);
    if !search.stray_edges.is_empty() {
        search.adopt_stray_edges();
    }
    search
        .activities
        .sort_by_key(|activity| xmi::key(activity.root));
    search.activities
}

struct Search<'a, 'index> {
    index: &'index Index<'a>,
    activities: Vec<Activity<'a>>,
    stray_edges: Vec<Node<'a>>,
}

impl<'a> Search<'a, '_> {
    fn visit(&mut self, node: Node<'a>, mut owner: Option<usize>) {
        // The action that computes a pin's value is part of the pin.
        let is_elsewhere = node.name() == "fromAction" || xmi::is_reference(node);
        if node.name().eq_ignore_ascii_case("extension") || is_elsewhere {
            return;
        }
        match (xmi::uml_type(node), node.name(), owner) {
            (Some("Activity"), ..) => owner = Some(self.open(node)),
            (Some("StateMachine" | "Interaction"), ..) => owner = None,
            (Some("ControlFlow" | "ObjectFlow"), _, None) => self.stray_edges.push(node),
            (.., None) => {}
            (Some("ControlFlow" | "ObjectFlow"), _, Some(at)) | (_, "edge", Some(at)) => {
                self.activities[at].edges.push(node);
            }
            (Some("InterruptibleActivityRegion"), _, Some(at)) => {
                self.activities[at].regions.push(node)
            }
            (Some("ExceptionHandler"), _, Some(at)) | (_, "handler", Some(at)) => {
                self.activities[at].handlers.push(node);
            }
            (_, tag, Some(at)) => {
                let kind = NodeKind::of(node, self.index);
                if kind.map_or(matches!(tag, "node" | "ownedNode"), |kind| {
                    kind != NodeKind::Pin
                }) {
                    self.activities[at].nodes.push(node);
                }
            }
        }
        for child in node.children() {
            self.visit(child, owner);
        }
    }

    fn open(&mut self, root: Node<'a>) -> usize {
        self.activities.push(Activity::new(root));
        self.activities.len() - 1
    }

    /// Enterprise Architect stores an edge in a package when its source is there. Such an edge goes
    /// to the activity that it is connected with, and failing that, the package is its activity.
    fn adopt_stray_edges(&mut self) {
        let mut strays = Strays::of(std::mem::take(&mut self.stray_edges));
        for activity in &mut self.activities {
            let nodes = activity.nodes.iter().filter_map(|&node| xmi::id(node));
            let ids = nodes.chain(activity.edges.iter().flat_map(|&edge| ends(edge)));
            let connected = strays.take_connected(ids.collect());
            activity.edges.extend(connected);
        }
        let mut packages = HashMap::new();
        for edge in strays.edges.into_iter().flatten() {
            let package = edge.parent().unwrap_or(edge);
            let at = *packages
                .entry(xmi::key(package))
                .or_insert_with(|| self.open(package));
            self.activities[at].edges.push(edge);
        }
    }
}

struct Strays<'a> {
    /// `None` once taken.
    edges: Vec<Option<Node<'a>>>,
    at_node: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Strays<'a> {
    fn of(edges: Vec<Node<'a>>) -> Self {
        let mut at_node: HashMap<_, Vec<_>> = HashMap::new();
        for (position, &edge) in edges.iter().enumerate() {
            ends(edge).for_each(|end| at_node.entry(end).or_default().push(position));
        }
        let edges = edges.into_iter().map(Some).collect();
        Self { edges, at_node }
    }

    fn take_connected(&mut self, mut pending: Vec<&'a str>) -> Vec<Node<'a>> {
        let mut taken = Vec::new();
        while let Some(id) = pending.pop() {
            let positions = self.at_node.remove(id).unwrap_or_default();
            for edge in positions.into_iter().filter_map(|at| self.edges[at].take()) {
                pending.extend(ends(edge));
                taken.push(edge);
            }
        }
        taken
    }
}

fn ends(edge: Node<'_>) -> impl Iterator<Item = &str> {
    xmi::references(edge, "source").chain(xmi::references(edge, "target"))
}
