//! Makes changes in a model's source text, and leaves every other byte as it is.
//!
//! New text follows the file's own prefixes, indentation and line ends. Nothing here checks that
//! the result is a valid model: the caller reads it again.

mod editor;
pub(crate) mod markup;
pub(crate) mod splice;
#[cfg(test)]
mod tests;

use encoding_rs::{UTF_16BE, UTF_16LE};
use joinwise_model::{Connector, ElementId, Model, Source};
use joinwise_net::Tokens;

pub use editor::Editor;
pub use joinwise_model::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Old(ElementId),
    /// The node that an earlier [`Change::AddNode`] of the same list adds.
    New,
}

impl End {
    pub fn old(self) -> Option<ElementId> {
        match self {
            Self::Old(node) => Some(node),
            Self::New => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewNode {
    Place,
    Gateway(Connector),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// A gateway changes as a whole, and a task on that side only.
    SetConnector {
        node: ElementId,
        side: Side,
        kind: Connector,
    },
    /// It goes in the scope of `beside`, and is drawn on that side of it.
    AddNode {
        kind: NewNode,
        beside: ElementId,
        side: Side,
    },
    /// Without its arcs, which other changes move or remove.
    RemovePlace(ElementId),
    AddLink {
        from: End,
        to: End,
    },
    /// A BPMN message flow with the target of `like`. A plain end event becomes one that sends.
    AddMessage {
        like: ElementId,
        from: ElementId,
    },
    RemoveLink(ElementId),
    /// Gives a link another source (the `Split` side) or target (`Join`).
    MoveLink {
        link: ElementId,
        side: Side,
        to: End,
    },
    SetWeight {
        link: ElementId,
        weight: Tokens,
    },
    /// Gives a BPMN link event the name of another.
    RenameLink {
        event: ElementId,
        like: ElementId,
    },
    AddTimeout(ElementId),
    MoveAfter {
        element: ElementId,
        after: ElementId,
    },
    /// Gives an XRL element another tag.
    Rename {
        block: ElementId,
        tag: &'static str,
    },
}

/// `text` as bytes, in the encoding of `source` and with its byte-order mark.
pub fn encode(source: &Source, text: &str) -> Vec<u8> {
    let marked = [
        if source.has_byte_order_mark {
            "\u{feff}"
        } else {
            ""
        },
        text,
    ]
    .concat();
    // encoding_rs reads UTF-16 but does not write it.
    match source.encoding {
        encoding if encoding == UTF_16LE => {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        encoding if encoding == UTF_16BE => {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        }
        encoding => encoding.encode(&marked).0.into_owned(),
    }
}

/// A connector's name in a graph.
pub(crate) fn kind_name(kind: Connector) -> Option<&'static str> {
    match kind {
        Connector::And => Some("and"),
        Connector::Xor => Some("xor"),
        Connector::Or => Some("or"),
        _ => None,
    }
}

/// The attribute that holds the connector on one side of a graph's node.
pub(crate) fn kind_attribute(model: &Model, node: ElementId, side: Side) -> &'static str {
    match model.elements[node].shape {
        joinwise_model::Shape::Task => side.pick("join", "split"),
        _ => "kind",
    }
}
