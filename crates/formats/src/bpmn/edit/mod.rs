//! Changes in a BPMN file. A flow is also named by its nodes' `incoming` and `outgoing` children,
//! by `default` and by the diagram, and all of those are kept in step.

mod diagram;

use joinwise_model::{Bounds, Connector, ElementId, Shape, Trigger};

use crate::edit::markup::{Markup, Tag, has};
use crate::edit::{Change, End, NewNode, Side};
use crate::xml::Node;

/// What the schema puts before a node's `incoming` children.
const LEADING_CHILDREN: [&str; 6] = [
    "documentation",
    "extensionElements",
    "auditing",
    "monitoring",
    "categoryValueRef",
    "incoming",
];

pub(crate) fn apply(markup: Markup<'_>, changes: &[Change]) -> Option<String> {
    let lists_flows = markup
        .document
        .root()
        .descendants()
        .any(|node| node.name() == "incoming");
    let mut edit = Edit {
        markup,
        lists_flows,
        gateway: None,
    };
    for change in changes {
        edit.change(change)?;
    }
    edit.write_gateway();
    edit.markup.finish()
}

struct Edit<'a> {
    markup: Markup<'a>,
    /// The file has `incoming` and `outgoing` children, which are optional.
    lists_flows: bool,
    gateway: Option<NewGateway<'a>>,
}

/// It is written last, when its flows are known.
struct NewGateway<'a> {
    id: String,
    kind: Connector,
    beside: Node<'a>,
    bounds: Option<Bounds>,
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
                side,
            } => self.add_gateway(kind, self.markup.node(beside)?, side)?,
            Change::AddLink { from, to } => self.add_flow(from, to)?,
            Change::AddMessage { like, from } => self.add_message(like, from)?,
            Change::RemoveLink(link) => {
                let flow = self.markup.node(link)?;
                self.markup.remove(flow);
                if let Some(id) = id_of(flow) {
                    diagram::remove(&mut self.markup, id);
                    Side::BOTH
                        .into_iter()
                        .try_for_each(|side| self.detach(link, id, side).map(drop))?;
                }
            }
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

    fn bounds(&self, node: End) -> Option<Bounds> {
        match node {
            End::Old(_) => diagram::bounds(diagram::drawing(&self.markup, &self.id(node)?)?),
            End::New => self.gateway.as_ref()?.bounds,
        }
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

    fn add_gateway(&mut self, kind: Connector, beside: Node<'a>, side: Side) -> Option<()> {
        let id = self.markup.splices.new_id("Gateway_");
        let neighbour = id_of(beside)?;
        let bounds = diagram::add_gateway(&mut self.markup, &id, kind, neighbour, side);
        let in_lane = |node: &Node<'_>| node.name() == "flowNodeRef" && node.text() == neighbour;
        for reference in self.markup.document.root().descendants().filter(in_lane) {
            self.markup.insert_after(
                reference,
                &Tag::like(reference, "flowNodeRef").with_text(&id),
            );
        }
        self.gateway = Some(NewGateway {
            id,
            kind,
            beside,
            bounds,
            flows: Vec::new(),
            default: None,
        });
        Some(())
    }

    fn write_gateway(&mut self) {
        let Some(NewGateway {
            id,
            kind,
            beside,
            mut flows,
            default,
            ..
        }) = self.gateway.take()
        else {
            return;
        };
        flows.retain(|_| self.lists_flows);
        flows.sort_by_key(|(side, _)| *side == Side::Split);
        let flows = flows
            .iter()
            .map(|(side, flow)| Tag::like(beside, list_name(*side)).with_text(flow));
        let mut gateway = Tag::like(beside, tag_name(kind))
            .with("id", id)
            .with_children(flows);
        if let Some(default) = default.filter(|_| has_default(kind)) {
            gateway = gateway.with("default", default);
        }
        self.markup.insert_after(beside, &gateway);
    }

    fn add_flow(&mut self, from: End, to: End) -> Option<()> {
        let id = self.markup.splices.new_id("Flow_");
        let old = from.old().or(to.old())?;
        let node = self.markup.node(old)?;
        let last = node
            .parent()?
            .children_named("sequenceFlow")
            .last()
            .unwrap_or(node);
        let flow = Tag::like(last, "sequenceFlow").with("id", &id);
        self.markup.insert_after(
            last,
            &flow
                .with("sourceRef", self.id(from)?)
                .with("targetRef", self.id(to)?),
        );
        if let Some(ends) = self.bounds(from).zip(self.bounds(to)) {
            diagram::add_flow(&mut self.markup, &id, id_of(node)?, ends);
        }
        self.attach(from, &id, Side::Split)?;
        self.attach(to, &id, Side::Join)
    }

    fn add_message(&mut self, like: ElementId, from: ElementId) -> Option<()> {
        let elements = &self.markup.model.elements;
        let (sibling, sender) = (self.markup.node(like)?, self.markup.node(from)?);
        let to = End::Old(elements[like].link()?.to);
        if elements[from].shape == Shape::End(Trigger::None) {
            let definition = Tag::like(sender, "messageEventDefinition");
            self.markup.insert_child(sender, |_| true, definition);
        }
        let id = self.markup.splices.new_id("Flow_");
        let flow = Tag::like(sibling, "messageFlow")
            .with("id", &id)
            .with("sourceRef", id_of(sender)?)
            .with("targetRef", self.id(to)?);
        self.markup.insert_after(sibling, &flow);
        if let Some(ends) = self.bounds(End::Old(from)).zip(self.bounds(to)) {
            diagram::add_flow(&mut self.markup, &id, id_of(sender)?, ends);
        }
        Some(())
    }

    fn move_flow(&mut self, link: ElementId, side: Side, to: End) -> Option<()> {
        let (flow, node) = (self.markup.node(link)?, self.id(to)?);
        self.markup
            .set_attribute(flow, side.pick("targetRef", "sourceRef"), &node);
        let Some(id) = id_of(flow) else {
            return Some(());
        };
        if let Some(bounds) = self.bounds(to) {
            diagram::move_end(&mut self.markup, id, side, bounds);
        }
        if self.detach(link, id, side)?
            && let Some(gateway) = &mut self.gateway
        {
            gateway.default = Some(id.to_owned());
        }
        self.attach(to, id, side)
    }

    fn attach(&mut self, node: End, flow: &str, side: Side) -> Option<()> {
        match node {
            End::New => self.gateway.as_mut()?.flows.push((side, flow.to_owned())),
            End::Old(node) if self.lists_flows => {
                let (node, name) = (self.markup.node(node)?, list_name(side));
                let goes_before = |child: Node<'_>| {
                    child.name() == name || LEADING_CHILDREN.contains(&child.name())
                };
                self.markup
                    .insert_child(node, goes_before, Tag::like(node, name).with_text(flow));
            }
            End::Old(_) => {}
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
