//! Changes in an XMI file. A reference is an attribute or a child with `xmi:idref`, as the tool that
//! wrote the file has it. Diagrams are each vendor's own, and are left as they are.

use std::collections::BTreeMap;

use joinwise_model::{Connector, ElementId};

use crate::edit::markup::{Markup, Tag};
use crate::edit::{Change, End, NewNode, Side};
use crate::xml::{Attribute, Node};

pub(crate) fn apply(markup: Markup<'_>, changes: &[Change]) -> Option<String> {
    let mut edit = Edit {
        markup,
        new_node: String::new(),
        lists: BTreeMap::new(),
    };
    for change in changes {
        edit.change(change)?;
    }
    for ((offset, name), edges) in edit.lists {
        let node = edit.markup.document.element_at(offset)?;
        match edges.is_empty() {
            true => edit.markup.remove_attribute(node, name),
            false => edit.markup.set_attribute(node, name, &edges.join(" ")),
        }
    }
    edit.markup.finish()
}

struct Edit<'a> {
    markup: Markup<'a>,
    new_node: String,
    /// By a node's offset, its `incoming` or `outgoing` attribute as the changes leave it.
    lists: BTreeMap<(usize, &'static str), Vec<String>>,
}

impl<'a> Edit<'a> {
    fn change(&mut self, change: &Change) -> Option<()> {
        match *change {
            Change::SetConnector { node, side, kind } => {
                let node = self.markup.node(node)?;
                self.markup.set_attribute(
                    node,
                    prefixed(node, "type")?.name,
                    &type_like(node, control_node(kind, side))?,
                );
            }
            Change::AddNode {
                kind: NewNode::Gateway(kind),
                beside,
                side,
            } => {
                self.new_node = self.markup.splices.new_id(side.pick("join_", "split_"));
                let beside = self.markup.node(beside)?;
                let node = sibling_of(beside, control_node(kind, side), &self.new_node)?;
                self.markup.insert_after(beside, &node);
            }
            Change::AddLink { from, to } => self.add_edge(from, to)?,
            Change::RemoveLink(link) => {
                let edge = self.markup.node(link)?;
                self.markup.remove(edge);
                Side::BOTH
                    .into_iter()
                    .try_for_each(|side| self.detach(edge, side))?;
            }
            Change::MoveLink { link, side, to } => self.move_edge(link, side, to)?,
            _ => return None,
        }
        Some(())
    }

    fn id(&self, node: End) -> Option<String> {
        node.old().map_or(Some(self.new_node.clone()), |node| {
            Some(id_of(self.markup.node(node)?)?.to_owned())
        })
    }

    fn add_edge(&mut self, from: End, to: End) -> Option<()> {
        let id = self.markup.splices.new_id("flow_");
        let (last, _) = self.markup.model.elements.links().last()?;
        let last = self.markup.node(last)?;
        let edge = sibling_of(last, "ControlFlow", &id)?
            .with("source", self.id(from)?)
            .with("target", self.id(to)?);
        self.markup.insert_after(last, &edge);
        self.attach(from, &id, Side::Split)?;
        self.attach(to, &id, Side::Join)
    }

    fn move_edge(&mut self, link: ElementId, side: Side, to: End) -> Option<()> {
        let (edge, node) = (self.markup.node(link)?, self.id(to)?);
        let (owner, reference) = end_of(edge, side)?;
        self.markup.set_attribute(owner, reference.name, &node);
        self.detach(edge, side)?;
        self.attach(to, id_of(edge)?, side)
    }

    /// A node's list of edges is optional, so only one that it has is kept up.
    fn attach(&mut self, node: End, edge: &str, side: Side) -> Option<()> {
        let Some(node) = node.old() else {
            return Some(());
        };
        let (node, name) = (self.markup.node(node)?, side.pick("incoming", "outgoing"));
        if let Some(entry) = node.children_named(name).last() {
            self.markup.insert_after(
                entry,
                &Tag::like(entry, name).with(prefixed(entry, "idref")?.name, edge),
            );
        } else if let Some(list) = self.list(node, name) {
            list.push(edge.to_owned());
        }
        Some(())
    }

    /// The edge's end may be a pin, which is no element of the model.
    fn detach(&mut self, edge: Node<'a>, side: Side) -> Option<()> {
        let (id, end) = (id_of(edge)?, end_of(edge, side)?.1.value.trim());
        let node = self
            .markup
            .document
            .root()
            .descendants()
            .find(|&node| id_of(node) == Some(end))?;
        let name = side.pick("incoming", "outgoing");
        let refers = |entry: &Node<'_>| {
            prefixed(*entry, "idref").is_some_and(|reference| reference.value.trim() == id)
        };
        node.children_named(name)
            .filter(refers)
            .for_each(|entry| self.markup.remove(entry));
        if let Some(list) = self.list(node, name) {
            list.retain(|other| other != id);
        }
        Some(())
    }

    fn list(&mut self, node: Node<'a>, name: &'static str) -> Option<&mut Vec<String>> {
        let written = node.attribute(name)?.split_whitespace().map(str::to_owned);
        Some(
            self.lists
                .entry((node.span().start, name))
                .or_insert_with(|| written.collect()),
        )
    }
}

/// Such as `xmi:id`, whatever the file calls the prefix.
fn prefixed<'a>(node: Node<'a>, name: &str) -> Option<&'a Attribute<'a>> {
    let mut attributes = node.attributes().iter();
    attributes.find(|attribute| {
        attribute
            .name
            .split_once(':')
            .is_some_and(|(_, local)| local == name)
    })
}

fn id_of(node: Node<'_>) -> Option<&str> {
    Some(prefixed(node, "id")?.value.trim())
}

/// The attribute that names one end of an edge, and the element that has it.
fn end_of(edge: Node<'_>, side: Side) -> Option<(Node<'_>, &Attribute<'_>)> {
    let name = side.pick("target", "source");
    match edge
        .attributes()
        .iter()
        .find(|attribute| attribute.name == name)
    {
        Some(attribute) => Some((edge, attribute)),
        None => edge
            .child(name)
            .and_then(|child| Some((child, prefixed(child, "idref")?))),
    }
}

fn type_like(model: Node<'_>, name: &str) -> Option<String> {
    Some(format!(
        "{}:{name}",
        prefixed(model, "type")?.value.split_once(':')?.0
    ))
}

fn sibling_of(model: Node<'_>, type_name: &str, id: &str) -> Option<Tag> {
    let tag = Tag::like(model, model.name())
        .with(prefixed(model, "type")?.name, type_like(model, type_name)?);
    Some(tag.with(prefixed(model, "id")?.name, id))
}

fn control_node(kind: Connector, side: Side) -> &'static str {
    match kind {
        Connector::And => side.pick("JoinNode", "ForkNode"),
        _ => side.pick("MergeNode", "DecisionNode"),
    }
}
