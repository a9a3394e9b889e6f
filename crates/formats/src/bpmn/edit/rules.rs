//! BPMN's rules on the flows at a node. An edit may leave a breach as it is, but never add one.
//!
//! They are those of the standard, and the errors among bpmnlint's recommended rules.

use joinwise_model::{Connector, LinkStyle, Shape, Side, Subtype, Trigger};

use crate::bpmn::kinds::flag;
use crate::edit::markup::Markup;
use crate::edit::{Change, End, NewNode};

/// The model as it would be after some changes.
pub(super) struct Preview<'a> {
    pub markup: &'a Markup<'a>,
    pub changes: &'a [Change],
}

impl Preview<'_> {
    /// The nodes that gain or lose a flow, or whose neighbour changes its kind.
    pub fn touched(&self) -> Vec<End> {
        let model = self.markup.model;
        let ends = |link| Side::BOTH.map(|side| End::Old(model.end(link, side)));
        let mut nodes = Vec::new();
        for change in self.changes {
            match *change {
                Change::SetConnector { node, .. } => {
                    let next = model.neighbours(node, Side::Split);
                    nodes.extend(next.chain([node]).map(End::Old));
                }
                Change::AddLink { from, to } => nodes.extend([from, to]),
                Change::RemoveLink(link) => nodes.extend(ends(link)),
                Change::MoveLink { link, to, .. } => {
                    nodes.extend(ends(link).into_iter().chain([to]))
                }
                _ => {}
            }
        }
        nodes.sort_unstable_by_key(|node| node.old());
        nodes.dedup();
        nodes
    }

    pub fn is_valid(&self) -> bool {
        let before = Preview {
            changes: &[],
            ..*self
        };
        self.touched().into_iter().all(|node| {
            let mut counts = self.breaches(node).into_iter().zip(before.breaches(node));
            let gains_branch = self.unconditional(node) > before.unconditional(node);
            counts.all(|(after, before)| after <= before)
                && !(gains_branch && self.needs_conditions(node))
        })
    }

    /// The value of `gatewayDirection`.
    pub fn direction(&self, gateway: End) -> &'static str {
        match Side::BOTH.map(|side| self.flows(gateway, side).len() > 1) {
            [true, true] => "Mixed",
            [true, false] => "Converging",
            [false, true] => "Diverging",
            [false, false] => "Unspecified",
        }
    }

    /// The far end and the style of each sequence flow on that side.
    fn flows(&self, node: End, side: Side) -> Vec<(End, LinkStyle)> {
        let model = self.markup.model;
        let old = |id| {
            let link = model.elements[id].link()?;
            Some((Some(id), [link.to, link.from].map(End::Old), link.style))
        };
        let own = node.old().map_or(&[][..], |node| model.links(node, side));
        let mut flows: Vec<_> = own.iter().copied().filter_map(old).collect();
        for change in self.changes {
            match *change {
                Change::AddLink { from, to } => flows.push((None, [to, from], LinkStyle::Sequence)),
                Change::RemoveLink(link) => flows.retain(|flow| flow.0 != Some(link)),
                Change::MoveLink { link, side, to } => {
                    flows.retain(|flow| flow.0 != Some(link));
                    flows.extend(old(link).map(|(id, mut ends, style)| {
                        ends[side as usize] = to;
                        (id, ends, style)
                    }));
                }
                _ => {}
            }
        }
        flows.retain(|(_, ends, _)| ends[side as usize] == node);
        let far = side.opposite() as usize;
        flows.iter().map(|flow| (flow.1[far], flow.2)).collect()
    }

    fn shape(&self, node: End) -> Option<Shape> {
        let changed = self.changes.iter().find_map(|change| match *change {
            Change::SetConnector {
                node: old, kind, ..
            } if End::Old(old) == node => Some(kind),
            Change::AddNode {
                kind: NewNode::Gateway(kind),
                ..
            } if node == End::New => Some(kind),
            _ => None,
        });
        let as_written = || Some(self.markup.model.elements[node.old()?].shape.clone());
        changed.map(Shape::Gateway).or_else(as_written)
    }

    fn unconditional(&self, node: End) -> usize {
        let flows = self.flows(node, Side::Split);
        flows
            .iter()
            .filter(|it| it.1 == LinkStyle::Sequence)
            .count()
    }

    /// An engine would have to choose among its flows.
    fn needs_conditions(&self, node: End) -> bool {
        let mut written = self
            .touched()
            .into_iter()
            .filter_map(|it| self.markup.node(it.old()?));
        let process = written
            .next()
            .and_then(|it| it.ancestors().find(|up| up.name() == "process"));
        matches!(
            self.shape(node),
            Some(Shape::Gateway(
                Connector::Xor | Connector::Or | Connector::Complex
            ))
        ) && self.flows(node, Side::Split).len() > 1
            && process.is_some_and(|process| flag(process, "isExecutable") == Some(true))
    }

    /// For each rule, how often the node breaks it.
    fn breaches(&self, node: End) -> [usize; 8] {
        let [incoming, outgoing] = Side::BOTH.map(|side| self.flows(node, side));
        let (shape, plain) = (self.shape(node), self.unconditional(node));
        let is_set = |name| {
            let xml = node.old().and_then(|node| self.markup.node(node));
            xml.is_some_and(|xml| flag(xml, name) == Some(true))
        };
        let (is_entry, is_exit) = match shape {
            Some(Shape::Intermediate {
                trigger: Trigger::Link,
                is_throw,
            }) => (!is_throw, is_throw),
            Some(Shape::Boundary { trigger, .. }) => (true, trigger == Trigger::Compensation),
            _ => (
                is_set("instantiate") || is_set("isForCompensation"),
                is_set("isForCompensation"),
            ),
        };
        let is_gateway = matches!(shape, Some(Shape::Gateway(_)));
        let is_race = |node| self.shape(node) == Some(Shape::Gateway(Connector::EventBased));
        let cannot_race = outgoing
            .iter()
            .filter(|it| !self.awaits(it.0) || it.1 != LinkStyle::Sequence);
        let when = |is_so: bool, count: usize| usize::from(is_so) * count;
        [
            when(is_entry, incoming.len()),
            when(is_exit, outgoing.len()),
            when(
                is_gateway && incoming.len() > 1,
                usize::from(outgoing.len() > 1),
            ),
            // An activity or event splits with no gateway.
            when(!is_gateway, plain.saturating_sub(1)),
            // Some flows have a condition, and these have none.
            when(plain < outgoing.len(), plain),
            when(is_race(node), usize::from(outgoing.len() < 2)),
            when(is_race(node), cannot_race.count()),
            // What a race waits for has no other way in.
            when(
                incoming.iter().any(|it| is_race(it.0)),
                incoming.len().saturating_sub(1),
            ),
        ]
    }

    /// It may follow an event-based gateway.
    fn awaits(&self, node: End) -> bool {
        use Trigger::{Conditional, Message, Multiple, Signal, Timer};
        let element = node.old().map(|node| &self.markup.model.elements[node]);
        element.is_some_and(|element| match element.shape {
            Shape::Intermediate { trigger, is_throw } => {
                !is_throw && matches!(trigger, Message | Timer | Signal | Conditional | Multiple)
            }
            _ => element.subtype == Some(Subtype::ReceiveTask),
        })
    }
}
