//! Which nodes an edge connects, once pins and the borders of structured nodes are seen through.

use joinwise_model::{Finding, Kind, wording::quote};

use super::kinds::NodeKind;
use super::xmi::{self, Index};
use crate::xml::Node;

pub(super) struct Edge<'a> {
    pub xml: Node<'a>,
    pub source: End<'a>,
    pub target: End<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum End<'a> {
    Node(Node<'a>, NodeKind),
    /// An action's pin, met from outside the action.
    Pin {
        pin: Node<'a>,
        action: Node<'a>,
        kind: NodeKind,
    },
    /// A structured node's pin, met from inside, where it acts as an activity's parameter does.
    Parameter {
        pin: Node<'a>,
        owner: Node<'a>,
    },
}

/// `None` for an edge inside an opaque node. The error is a warning: the edge is left out.
pub(super) fn edge<'a>(xml: Node<'a>, index: &Index<'a>) -> Result<Option<Edge<'a>>, Box<Finding>> {
    let (source, target) = (
        stored_end(xml, "source", index)?,
        stored_end(xml, "target", index)?,
    );
    if let [Some(first), Some(second)] = [source, target].map(|end| opaque_around(end, index))
        && xmi::key(first) == xmi::key(second)
    {
        return Ok(None);
    }
    Ok(Some(Edge {
        xml,
        source: end(source, target, xml, index),
        target: end(target, source, xml, index),
    }))
}

fn stored_end<'a>(
    edge: Node<'a>,
    side: &'static str,
    index: &Index<'a>,
) -> Result<Node<'a>, Box<Finding>> {
    let reason = match xmi::references(edge, side)
        .next()
        .map(|id| (id, index.get(id)))
    {
        None => format!("it has no {side}"),
        Some((id, None)) => format!("its {side} {} is not in the file", quote(id)),
        Some((_, Some(end))) if xmi::uml_type(end) == Some("Comment") => {
            format!("its {side} is a comment")
        }
        Some((_, Some(end))) => return Ok(end),
    };
    let message = format!("an edge is left out, since {reason}");
    Err(Box::new(
        Finding::warning(Kind::IgnoredFlow, message).at(edge.start_tag(), ""),
    ))
}

/// The outermost one, which stands for all that is in it.
pub(super) fn opaque_around<'a>(node: Node<'a>, index: &Index<'a>) -> Option<Node<'a>> {
    let around = node.ancestors().skip(1);
    around
        .filter(|&outer| NodeKind::of(outer, index) == Some(NodeKind::Opaque))
        .last()
}

fn end<'a>(node: Node<'a>, other: Node<'a>, edge: Node<'a>, index: &Index<'a>) -> End<'a> {
    let owner = owner_of_pin(node, index);
    if let Some(opaque) = opaque_around(owner.map_or(node, |(owner, _)| owner), index) {
        return End::Node(opaque, NodeKind::Opaque);
    }
    let Some((action, kind)) = owner else {
        return End::Node(node, kind_at_edge(node, edge, index));
    };
    let is_own_pin =
        owner_of_pin(other, index).is_some_and(|(owner, _)| xmi::key(owner) == xmi::key(action));
    let is_inside =
        action.span().range().contains(&xmi::key(other)) && xmi::key(other) != xmi::key(action);
    if kind == NodeKind::Structured && is_inside && !is_own_pin {
        End::Parameter {
            pin: node,
            owner: action,
        }
    } else {
        End::Pin {
            pin: node,
            action,
            kind,
        }
    }
}

fn owner_of_pin<'a>(pin: Node<'a>, index: &Index<'a>) -> Option<(Node<'a>, NodeKind)> {
    if NodeKind::of(pin, index)? != NodeKind::Pin {
        return None;
    }
    let region = index
        .follow(pin, "regionAsInput")
        .or_else(|| index.follow(pin, "regionAsOutput"));
    let owner = region.or(pin.parent())?;
    let kind = NodeKind::of(owner, index).filter(|kind| kind.is_action())?;
    Some((owner, kind))
}

/// Tools let an edge end at nearly anything. An object flow says that it is an object.
fn kind_at_edge(node: Node<'_>, edge: Node<'_>, index: &Index<'_>) -> NodeKind {
    match (NodeKind::of(node, index), xmi::uml_type(node)) {
        (Some(NodeKind::Pin), _) => NodeKind::Object,
        (Some(kind), _) => kind,
        (None, Some("Activity")) => NodeKind::Action,
        (None, Some("Parameter")) => NodeKind::Parameter,
        (None, Some("InstanceSpecification" | "Class" | "Artifact")) => NodeKind::Object,
        (None, _) if node.name() == "ownedParameter" => NodeKind::Parameter,
        (None, _) if xmi::uml_type(edge) == Some("ObjectFlow") => NodeKind::Object,
        (None, _) => NodeKind::Action,
    }
}
