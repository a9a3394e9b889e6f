//! The part of a model that is drawn, and how its elements hang together.

use std::collections::VecDeque;

use hashbrown::{HashMap, HashSet};
use joinwise_model::{ElementId, Elements, Form, Link, LinkStyle, Notation, Routing, Shape};
use joinwise_net::effort::report::MOST_NODES;

use super::glyph::Glyph;

/// With more edges than this for each node that may be drawn, fewer nodes are.
const EDGES_PER_NODE: usize = 2;

pub struct View<'a> {
    pub elements: &'a Elements,
    pub notation: &'a Notation,
    /// The transitions of a net that stand for several, with how they join and split.
    pub operators: HashMap<ElementId, Routing>,
    /// The nodes that the words beside the drawing call by their id.
    pub named_by_id: HashSet<ElementId>,
    is_shown: Vec<bool>,
    /// The links at each node.
    links: Vec<Vec<ElementId>>,
    /// All the nodes in each scope, shown or not.
    members: HashMap<Option<ElementId>, Vec<ElementId>>,
}

impl<'a> View<'a> {
    /// Everything if that is within `most_nodes`, and otherwise what lies nearest to `focus`.
    pub fn new(
        elements: &'a Elements,
        notation: &'a Notation,
        focus: &[ElementId],
        most_nodes: usize,
    ) -> Self {
        let mut view = Self {
            elements,
            notation,
            operators: HashMap::new(),
            named_by_id: HashSet::new(),
            is_shown: vec![true; elements.len()],
            links: vec![Vec::new(); elements.len()],
            members: HashMap::new(),
        };
        for (id, element) in elements.iter() {
            match element.link() {
                Some(link) => [link.from, link.to]
                    .iter()
                    .for_each(|end| view.links[end.index()].push(id)),
                None => view.members.entry(view.scope(id)).or_default().push(id),
            }
        }
        let (node_count, most_nodes) = (node_count(elements), most_nodes.min(MOST_NODES));
        if node_count > most_nodes || elements.len() - node_count > most_nodes * EDGES_PER_NODE {
            view.keep_nearest(focus, most_nodes);
        }
        view
    }

    pub fn is_shown(&self, id: ElementId) -> bool {
        self.is_shown[id.index()]
    }

    pub fn nodes(&self) -> impl Iterator<Item = ElementId> + '_ {
        let nodes = self.elements.iter().filter(|(_, it)| it.link().is_none());
        nodes.map(|(id, _)| id).filter(|&id| self.is_shown(id))
    }

    pub fn links(&self) -> impl Iterator<Item = (ElementId, &Link)> {
        self.elements.links().filter(|&(id, _)| self.is_shown(id))
    }

    /// The links of a node that are shown, towards it and away from it.
    pub fn links_at(&self, node: ElementId) -> impl Iterator<Item = (ElementId, &Link)> {
        let shown = self.links[node.index()].iter();
        shown
            .filter(|&&id| self.is_shown(id))
            .filter_map(|&id| Some((id, self.elements[id].link()?)))
    }

    /// How many of a node's links lead out of the drawing.
    pub fn cut_links(&self, node: ElementId) -> usize {
        self.links[node.index()].len() - self.links_at(node).count()
    }

    /// The pool, subprocess or XRL element directly around it.
    pub fn scope(&self, id: ElementId) -> Option<ElementId> {
        let parent_of = |&child: &ElementId| self.elements[child].parent;
        std::iter::successors(parent_of(&id), parent_of).find(|&parent| {
            let shape = &self.elements[parent].shape;
            self.notation.form == Form::Blocks
                || matches!(shape, Shape::Pool | Shape::Subprocess { .. })
        })
    }

    /// The nodes in a scope, shown or not; `None` is the top level.
    pub fn all_members(&self, scope: Option<ElementId>) -> &[ElementId] {
        self.members.get(&scope).map_or(&[], Vec::as_slice)
    }

    /// The nodes shown in a scope that take part in the flow of control.
    pub fn flow_members(&self, scope: Option<ElementId>) -> Vec<ElementId> {
        let members = self.all_members(scope).iter().copied();
        members
            .filter(|&id| self.is_shown(id) && !self.is_decoration(id))
            .collect()
    }

    /// It is drawn only where the file gives it a place.
    pub fn is_decoration(&self, id: ElementId) -> bool {
        self.elements[id].is_decoration()
    }

    /// The activity of a boundary event.
    pub fn host(&self, id: ElementId) -> Option<ElementId> {
        match self.elements[id].shape {
            Shape::Boundary { host, .. } => Some(host),
            _ => None,
        }
    }

    pub fn glyph(&self, id: ElementId, is_open: bool) -> Glyph {
        Glyph::of(&self.elements[id], self.notation.symbols, is_open)
    }

    /// The words to draw. An id stands in for a label where people write the ids.
    pub fn words(&self, id: ElementId) -> String {
        let element = &self.elements[id];
        let has_generated_ids = self.notation.has_generated_ids;
        match element.shape {
            _ if self.named_by_id.contains(&id) => element.id.clone(),
            Shape::Link(Link {
                style: LinkStyle::Arc { weight, .. },
                ..
            }) if weight > 1 => weight.to_string(),
            Shape::Link(Link {
                style: LinkStyle::Arc { .. },
                ..
            })
            | Shape::Transition { is_silent: true } => String::new(),
            _ if has_generated_ids || element.is_anonymous || element.link().is_some() => {
                element.label.as_deref().unwrap_or("").trim().to_owned()
            }
            _ => element.name().trim().to_owned(),
        }
    }

    /// A breadth-first search from the focus. When it runs dry, it goes on from the top of the file.
    fn keep_nearest(&mut self, focus: &[ElementId], most_nodes: usize) {
        self.is_shown.fill(false);
        let ends = |&id: &ElementId| {
            self.elements[id]
                .link()
                .map_or([id; 2], |it| [it.from, it.to])
        };
        let mut queue: VecDeque<ElementId> = focus.iter().flat_map(ends).collect();
        queue.truncate(most_nodes / 2);
        let mut rest = self.elements.iter().filter(|(_, it)| it.link().is_none());
        let (mut nodes, mut edges) = (0, 0);
        while nodes < most_nodes {
            let Some(id) = queue.pop_front().or_else(|| Some(rest.next()?.0)) else {
                break;
            };
            let mut next = Some(id);
            while let Some(node) = next.filter(|&node| !self.is_shown(node)) {
                self.is_shown[node.index()] = true;
                nodes += 1;
                edges += self.show_links(node, most_nodes * EDGES_PER_NODE - edges);
                queue.extend(self.neighbours(node));
                next = self.host(node).or(self.scope(node));
            }
            if edges == most_nodes * EDGES_PER_NODE {
                break;
            }
        }
    }

    /// Shows up to `most` of the links between `node` and what is shown, and counts them.
    fn show_links(&mut self, node: ElementId, most: usize) -> usize {
        let is_inside = |link: &Link| self.is_shown(link.from) && self.is_shown(link.to);
        let links: Vec<ElementId> = (self.links[node.index()].iter().copied())
            .filter(|&id| self.elements[id].link().is_some_and(is_inside))
            .take(most)
            .collect();
        for link in &links {
            self.is_shown[link.index()] = true;
        }
        links.len()
    }

    fn neighbours(&self, node: ElementId) -> Vec<ElementId> {
        let links = self.links[node.index()].iter();
        let ends = links.filter_map(|&id| self.elements[id].link());
        let mut neighbours: Vec<ElementId> = ends.flat_map(|link| [link.from, link.to]).collect();
        neighbours.extend(self.all_members(Some(node)).first());
        if self.notation.form == Form::Blocks {
            let siblings = self.all_members(self.scope(node));
            let at = siblings.partition_point(|&sibling| sibling < node);
            neighbours.extend(siblings.iter().skip(at.saturating_sub(1)).take(3));
        }
        neighbours
    }
}

pub fn node_count(elements: &Elements) -> usize {
    elements.len() - elements.links().count()
}
