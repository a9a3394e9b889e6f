//! Changes in a BPMN file. A flow is also named by its nodes' `incoming` and `outgoing` children,
//! by `default`, by `gatewayDirection` and by the diagram, and all of those are kept in step.

mod canvas;
mod diagram;
mod rules;

use joinwise_model::{Connector, ElementId, Shape, Side, Trigger};

use crate::edit::markup::{Markup, Tag, has};
use crate::edit::{Change, End, NewNode};
use crate::xml::Node;
use diagram::{NewShape, Wire};
use rules::Preview;

/// What the schema puts before a node's `incoming` children.
const LEADING_CHILDREN: [&str; 6] = [
    "documentation",
    "extensionElements",
    "auditing",
    "monitoring",
    "categoryValueRef",
    "incoming",
];
const DIRECTION: &str = "gatewayDirection";

/// `None` also if the result would break a rule of BPMN that the file keeps.
pub(crate) fn apply(markup: Markup<'_>, changes: &[Change]) -> Option<String> {
    let preview = Preview {
        markup: &markup,
        changes,
    };
    if !preview.is_valid() {
        return None;
    }
    let before = Preview {
        changes: &[],
        ..preview
    };
    let directions = preview
        .touched()
        .into_iter()
        .map(|node| (node, preview.direction(node)));
    let directions: Vec<_> = directions
        .filter(|&(node, after)| node == End::New || after != before.direction(node))
        .collect();
    let mut edit = Edit {
        markup,
        gateway: None,
        wires: Vec::new(),
    };
    for change in changes {
        edit.change(change)?;
    }
    for (node, direction) in directions {
        match node {
            End::Old(node) => edit.correct_direction(edit.markup.node(node)?, direction),
            End::New => edit.write_gateway(direction)?,
        }
    }
    let shape = edit.gateway.as_ref().map(|it| NewShape {
        id: &it.id,
        kind: it.kind,
        beside: id_of(it.beside).unwrap_or_default(),
    });
    diagram::draw(&mut edit.markup, shape, &edit.wires)?;
    edit.markup.finish()
}

struct Edit<'a> {
    markup: Markup<'a>,
    gateway: Option<NewGateway<'a>>,
    wires: Vec<Wire>,
}

/// It is written last, when its flows are known.
struct NewGateway<'a> {
    id: String,
    kind: Connector,
    beside: Node<'a>,
    flows: Vec<(Side, String)>,
    default: Option<String>,
}

impl<'a> Edit<'a> {
    fn change(&mut self, change: &Change) -> Option<()> {
        match *change {
            Change::SetConnector { node, kind, .. } => self.set_kind(self.markup.node(node)?, kind),
            Change::AddNode {
                kind: NewNode::Gateway(kind),
                beside,
                ..
            } => {
                self.gateway = Some(NewGateway {
                    id: self.markup.splices.new_id("Gateway_"),
                    kind,
                    beside: self.markup.node(beside)?,
                    flows: Vec::new(),
                    default: None,
                });
            }
            Change::AddLink { from, to } => self.add_flow(from, to)?,
            Change::AddMessage { like, from } => self.add_message(like, from)?,
            Change::RemoveLink(link) => self.remove_flow(link)?,
            Change::RenameLink { event, like } => self.rename_link(event, like)?,
            Change::MoveLink { link, side, to } => self.move_flow(link, side, to)?,
            _ => return None,
        }
        Some(())
    }

    fn id(&self, node: End) -> Option<String> {
        match node {
            End::Old(node) => Some(id_of(self.markup.node(node)?)?.to_owned()),
            End::New => Some(self.gateway.as_ref()?.id.clone()),
        }
    }

    fn all(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.markup.document.root().descendants()
    }

    fn set_kind(&mut self, gateway: Node<'a>, kind: Connector) {
        self.markup.rename(gateway, tag_name(kind));
        if let Some(condition) = gateway.child("activationCondition") {
            self.markup.remove(condition);
        }
        let foreign = ["instantiate", "eventGatewayType"]
            .into_iter()
            .chain((!has_default(kind)).then_some("default"));
        foreign.for_each(|name| self.markup.remove_attribute(gateway, name));
    }

    /// The event's label changes too, where it shows the link's name.
    fn rename_link(&mut self, event: ElementId, like: ElementId) -> Option<()> {
        let (model, xml) = (self.markup.model, self.markup.node(event)?);
        let (old, new) = (model.link_name(event), model.link_name(like));
        let definition = xml
            .child("linkEventDefinition")
            .filter(|_| !new.is_empty())?;
        self.markup.set_attribute(definition, "name", new);
        if has(xml, "name", old) {
            self.markup.set_attribute(xml, "name", new);
        }
        Some(())
    }

    fn correct_direction(&mut self, node: Node<'_>, direction: &str) {
        if node
            .attribute(DIRECTION)
            .is_some_and(|it| it != "Unspecified")
        {
            self.markup.set_attribute(node, DIRECTION, direction);
        }
    }

    fn write_gateway(&mut self, direction: &str) -> Option<()> {
        let NewGateway {
            id,
            kind,
            beside,
            flows,
            default,
        } = self.gateway.as_ref()?;
        let listed = Side::BOTH
            .into_iter()
            .flat_map(|side| flows.iter().filter(move |it| it.0 == side));
        let listed =
            listed.map(|(side, flow)| Tag::like(*beside, list_name(*side)).with_text(flow));
        let mut gateway = Tag::like(*beside, tag_name(*kind))
            .with("id", id)
            .with_children(listed);
        if self.all().any(|node| node.attribute(DIRECTION).is_some()) {
            gateway = gateway.with(DIRECTION, direction);
        }
        if let Some(default) = default.as_ref().filter(|_| has_default(*kind)) {
            gateway = gateway.with("default", default);
        }
        self.markup.insert_after(*beside, &gateway);
        let in_lane =
            |node: &Node<'_>| node.name() == "flowNodeRef" && Some(node.text()) == id_of(*beside);
        for entry in self.all().filter(in_lane) {
            self.markup
                .insert_after(entry, &Tag::like(entry, "flowNodeRef").with_text(id));
        }
        Some(())
    }

    /// Writes a flow of that tag after `sibling`, and returns its id.
    fn write_flow(&mut self, sibling: Node<'_>, name: &str, from: End, to: End) -> Option<String> {
        let (id, ends) = (
            self.markup.splices.new_id("Flow_"),
            [self.id(to)?, self.id(from)?],
        );
        let flow = (Tag::like(sibling, name).with("id", &id))
            .with("sourceRef", &ends[1])
            .with("targetRef", &ends[0]);
        self.markup.insert_after(sibling, &flow);
        self.wires.push(Wire {
            id: id.clone(),
            ends,
            moved: None,
        });
        Some(id)
    }

    fn add_flow(&mut self, from: End, to: End) -> Option<()> {
        let node = self.markup.node(from.old().or(to.old())?)?;
        let last = node.parent()?.children_named("sequenceFlow").last();
        let id = self.write_flow(last.unwrap_or(node), "sequenceFlow", from, to)?;
        self.attach(from, &id, Side::Split)?;
        self.attach(to, &id, Side::Join)
    }

    fn add_message(&mut self, like: ElementId, from: ElementId) -> Option<()> {
        let model = self.markup.model;
        if model.elements[from].shape == Shape::End(Trigger::None) {
            let sender = self.markup.node(from)?;
            let definition = Tag::like(sender, "messageEventDefinition");
            self.markup.insert_child(sender, |_| true, definition);
        }
        let (from, to) = (End::Old(from), End::Old(model.end(like, Side::Join)));
        self.write_flow(self.markup.node(like)?, "messageFlow", from, to)
            .map(drop)
    }

    fn remove_flow(&mut self, link: ElementId) -> Option<()> {
        let flow = self.markup.node(link)?;
        self.markup.remove(flow);
        let Some(id) = id_of(flow) else {
            return Some(());
        };
        // The association of a note on it would be left with a loose end.
        if self
            .all()
            .any(|node| has(node, "sourceRef", id) || has(node, "targetRef", id))
        {
            return None;
        }
        diagram::remove(&mut self.markup, id);
        (Side::BOTH.into_iter()).try_for_each(|side| self.detach(link, id, side).map(drop))
    }

    fn move_flow(&mut self, link: ElementId, side: Side, to: End) -> Option<()> {
        let (flow, node) = (self.markup.node(link)?, self.id(to)?);
        self.markup
            .set_attribute(flow, side.pick("targetRef", "sourceRef"), &node);
        let Some(id) = id_of(flow) else {
            return Some(());
        };
        let fixed = self.id(End::Old(self.markup.model.end(link, side.opposite())))?;
        let mut ends = [node, fixed];
        ends.rotate_left(side as usize);
        self.wires.push(Wire {
            id: id.to_owned(),
            ends,
            moved: Some(side),
        });
        if self.detach(link, id, side)?
            && let Some(gateway) = &mut self.gateway
        {
            gateway.default = Some(id.to_owned());
        }
        self.attach(to, id, side)
    }

    /// The lists are optional, so one is not begun for a node that has flows and lists none.
    fn attach(&mut self, node: End, flow: &str, side: Side) -> Option<()> {
        let End::Old(element) = node else {
            self.gateway.as_mut()?.flows.push((side, flow.to_owned()));
            return Some(());
        };
        let (node, name) = (self.markup.node(element)?, list_name(side));
        let lists_flows = match self.markup.model.links(element, side) {
            [] => self.all().any(|it| it.name() == name),
            _ => node.child(name).is_some(),
        };
        if lists_flows {
            let goes_before =
                |child: Node<'_>| child.name() == name || LEADING_CHILDREN.contains(&child.name());
            self.markup
                .insert_child(node, goes_before, Tag::like(node, name).with_text(flow));
        }
        Some(())
    }

    /// Returns whether it was the node's default flow.
    fn detach(&mut self, link: ElementId, flow: &str, side: Side) -> Option<bool> {
        let node = self
            .markup
            .node(side.of(self.markup.model.elements[link].link()?))?;
        let entries = node
            .children_named(list_name(side))
            .filter(|entry| unprefixed(entry.text()) == flow);
        entries.for_each(|entry| self.markup.remove(entry));
        let is_default = side == Side::Split && has(node, "default", flow);
        if is_default {
            self.markup.remove_attribute(node, "default");
        }
        Some(is_default)
    }
}

fn id_of(node: Node<'_>) -> Option<&str> {
    node.attribute("id").map(str::trim)
}

/// Some references are qualified names.
fn unprefixed(reference: &str) -> &str {
    reference.rsplit(':').next().unwrap_or(reference).trim()
}

fn list_name(side: Side) -> &'static str {
    side.pick("incoming", "outgoing")
}

fn has_default(kind: Connector) -> bool {
    matches!(kind, Connector::Xor | Connector::Or)
}

fn tag_name(kind: Connector) -> &'static str {
    match kind {
        Connector::And => "parallelGateway",
        Connector::Or => "inclusiveGateway",
        Connector::EventBased => "eventBasedGateway",
        _ => "exclusiveGateway",
    }
}
