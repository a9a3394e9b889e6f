//! Gathers a net's nodes and arcs from its pages, and inlines WoPeD's subprocesses.
//!
//! WoPeD stores a subprocess as a `<page><net>` with the id of the transition that stands for it.
//! The inner net declares the places around that transition again, under the same ids.

use hashbrown::{HashMap, HashSet};
use joinwise_model::Invalid;

use crate::xml::Node;

#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub node: Node<'a>,
    pub sheet: u32,
}

/// Each list is in document order.
#[derive(Default)]
pub(super) struct Contents<'a> {
    pub places: Vec<Item<'a>>,
    pub transitions: Vec<Item<'a>>,
    pub references: Vec<Item<'a>>,
    pub arcs: Vec<Item<'a>>,
    pub final_markings: Vec<Node<'a>>,
    /// An element of no known kind that seems to hold a part of the net.
    unread: Option<Node<'a>>,
    /// For each transition that gave way to its subprocess, the places that the subprocess declares.
    pub inlined: HashMap<&'a str, HashSet<&'a str>>,
}

impl<'a> Contents<'a> {
    pub(super) fn of(net: Node<'a>) -> Result<Self, Invalid> {
        let mut walk = Walk::default();
        walk.net(net);
        let mut contents = walk.contents;
        if let Some(unread) = contents.unread {
            let message = format!(
                "a <{}> cannot be read here, and the net would be another without it",
                unread.name()
            );
            let help = "export the net as standard PNML";
            return Err(Invalid::syntax(unread.start_tag(), message).with_help(help));
        }
        let inlined = &contents.inlined;
        if !inlined.is_empty() {
            let is_inlined =
                |item: &Item<'a>| id(item.node).is_some_and(|id| inlined.contains_key(id));
            contents.transitions.retain(|item| !is_inlined(item));
        }
        Ok(contents)
    }
}

/// As TAPAAL's own `<inputArc>` does, or the `<instance>` of a module.
fn bears_on_net(unknown: Node<'_>) -> bool {
    let is_part = |node: Node<'_>| {
        let name = node.name().to_ascii_lowercase();
        matches!(&*name, "place" | "transition" | "arc" | "instance")
            || (node.attribute("source").is_some() && node.attribute("target").is_some())
    };
    unknown.descendants().any(is_part)
}

fn id(node: Node<'_>) -> Option<&str> {
    node.attribute("id")
}

#[derive(Default)]
struct Walk<'a> {
    contents: Contents<'a>,
    /// Of the places in the nets around the current one.
    outer_places: HashSet<&'a str>,
    sheets: u32,
}

impl<'a> Walk<'a> {
    /// Returns the ids of the places that the net declares on behalf of a net around it.
    fn net(&mut self, net: Node<'a>) -> HashSet<&'a str> {
        let first_place = self.contents.places.len();
        let mut subprocesses = Vec::new();
        let mut border = HashSet::new();
        self.page(net, &mut subprocesses, &mut border);
        if subprocesses.is_empty() {
            return border;
        }
        let places = self.contents.places[first_place..].iter();
        let own: Vec<&str> = places.filter_map(|item| id(item.node)).collect();
        self.outer_places.extend(&own);
        for (id, inner) in subprocesses {
            self.subprocess(id, inner);
        }
        for id in own {
            self.outer_places.remove(id);
        }
        border
    }

    /// One that was opened but never filled in stays a plain transition.
    fn subprocess(&mut self, id: Option<&'a str>, net: Node<'a>) {
        let transitions = self.contents.transitions.len();
        let border = self.net(net);
        if let Some(id) = id
            && self.contents.transitions.len() > transitions
        {
            self.contents.inlined.insert(id, border);
        }
    }

    fn page(
        &mut self,
        page: Node<'a>,
        subprocesses: &mut Vec<(Option<&'a str>, Node<'a>)>,
        border: &mut HashSet<&'a str>,
    ) {
        let sheet = self.sheets;
        let is_drawn = |child: Node<'_>| matches!(child.name(), "place" | "transition");
        self.sheets += u32::from(page.children().any(is_drawn));
        for node in page.children() {
            let item = Item { node, sheet };
            match node.name() {
                "place" => match id(node).filter(|id| self.outer_places.contains(id)) {
                    Some(id) => border.extend([id]),
                    None => self.contents.places.push(item),
                },
                "transition" => self.contents.transitions.push(item),
                "referencePlace" | "referenceTransition" => self.contents.references.push(item),
                "arc" => self.contents.arcs.push(item),
                "page" => self.page(node, subprocesses, border),
                "net" => subprocesses.push((id(page), node)),
                name if name.eq_ignore_ascii_case("finalmarkings") => {
                    self.contents.final_markings.push(node)
                }
                "toolspecific" => {}
                _ => {
                    self.contents.unread =
                        self.contents.unread.or(bears_on_net(node).then_some(node))
                }
            }
        }
    }
}
