//! A change operation: one edit as a modeller would make it, and the changes to the file that it takes.

use joinwise_formats::edit::{Change, End, NewNode, Side};
use joinwise_model::{Connector, ElementId, Model, Shape, Trigger};
use joinwise_net::Tokens;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    /// A gateway changes as a whole, and a task on that side only.
    ChangeKind {
        node: ElementId,
        side: Side,
        kind: Connector,
    },
    /// Leads links through a new gateway on that side of a node: its own, or a loop's way back too.
    InsertGateway {
        node: ElementId,
        side: Side,
        kind: Connector,
        links: Vec<ElementId>,
    },
    AddLink {
        from: ElementId,
        to: ElementId,
    },
    /// A message flow from a further sender to the receiver of the flow `like`.
    AddMessage {
        like: ElementId,
        from: ElementId,
    },
    RemoveLink(ElementId),
    /// Gives a link another source (the `Split` side) or target (`Join`).
    MoveLink {
        link: ElementId,
        side: Side,
        node: ElementId,
    },
    SetWeight {
        link: ElementId,
        weight: Tokens,
    },
    /// Turns a join into a merge, or a fork into a choice.
    MergePlaces {
        kept: ElementId,
        dropped: ElementId,
    },
    /// Moves `links` to a twin of the place, which turns a merge into a join or a choice into a fork.
    SplitPlace {
        place: ElementId,
        side: Side,
        links: Vec<ElementId>,
    },
    /// Takes an arc from a transition to a new place, and on to the transition `to`.
    Reroute {
        link: ElementId,
        to: ElementId,
    },
    RemovePlace(ElementId),
    /// Gives a link event the name of another.
    RenameLink {
        event: ElementId,
        like: ElementId,
    },
    AddTimeout(ElementId),
    MoveAfter {
        element: ElementId,
        after: ElementId,
    },
    ChangeBlock {
        block: ElementId,
        tag: &'static str,
    },
}

impl Operation {
    pub fn changes(&self, model: &Model) -> Vec<Change> {
        match *self {
            Self::ChangeKind { node, side, kind } => {
                vec![Change::SetConnector { node, side, kind }]
            }
            Self::InsertGateway {
                node,
                side,
                kind,
                ref links,
            } => {
                let new = Change::AddNode {
                    kind: NewNode::Gateway(kind),
                    beside: node,
                    side,
                };
                let moved = links.iter().map(|&link| Change::MoveLink {
                    link,
                    side,
                    to: End::New,
                });
                [new, link_at(End::Old(node), side, End::New)]
                    .into_iter()
                    .chain(moved)
                    .collect()
            }
            Self::AddLink { from, to } => vec![Change::AddLink {
                from: End::Old(from),
                to: End::Old(to),
            }],
            Self::AddMessage { like, from } => vec![Change::AddMessage { like, from }],
            Self::RemoveLink(link) => vec![Change::RemoveLink(link)],
            Self::MoveLink { link, side, node } => vec![Change::MoveLink {
                link,
                side,
                to: End::Old(node),
            }],
            Self::SetWeight { link, weight } => vec![Change::SetWeight { link, weight }],
            Self::MergePlaces { kept, dropped } => merge_places(model, kept, dropped),
            Self::SplitPlace {
                place,
                side,
                ref links,
            } => {
                let moved = links.iter().map(|&link| Change::MoveLink {
                    link,
                    side,
                    to: End::New,
                });
                let shared = model.neighbours(place, side.opposite());
                let shared =
                    shared.map(|other| link_at(End::New, side.opposite(), End::Old(other)));
                [new_place(place)]
                    .into_iter()
                    .chain(moved)
                    .chain(shared)
                    .collect()
            }
            Self::Reroute { link, to } => vec![
                new_place(model.end(link, Side::Join)),
                Change::MoveLink {
                    link,
                    side: Side::Join,
                    to: End::New,
                },
                Change::AddLink {
                    from: End::New,
                    to: End::Old(to),
                },
            ],
            Self::RemovePlace(place) => {
                let arcs = Side::BOTH
                    .into_iter()
                    .flat_map(|side| model.links(place, side));
                arcs.map(|&link| Change::RemoveLink(link))
                    .chain([Change::RemovePlace(place)])
                    .collect()
            }
            Self::RenameLink { event, like } => vec![Change::RenameLink { event, like }],
            Self::AddTimeout(wait) => vec![Change::AddTimeout(wait)],
            Self::MoveAfter { element, after } => vec![Change::MoveAfter { element, after }],
            Self::ChangeBlock { block, tag } => vec![Change::Rename { block, tag }],
        }
    }

    /// The element that stays, but gets another kind, name, weight or position.
    pub fn altered(&self, model: &Model) -> Option<ElementId> {
        match *self {
            Self::ChangeKind { node: one, .. }
            | Self::SetWeight { link: one, .. }
            | Self::RenameLink { event: one, .. }
            | Self::MoveAfter { element: one, .. }
            | Self::ChangeBlock { block: one, .. } => Some(one),
            Self::AddMessage { from, .. } => {
                (model.elements[from].shape == Shape::End(Trigger::None)).then_some(from)
            }
            _ => None,
        }
    }

    /// The elements that it names, the main one first.
    pub fn elements(&self) -> Vec<ElementId> {
        let mut copy = self.clone();
        copy.elements_mut().into_iter().map(|it| *it).collect()
    }

    #[rustfmt::skip]
    pub fn elements_mut(&mut self) -> Vec<&mut ElementId> {
        match self {
            Self::InsertGateway { node, links, .. }
            | Self::SplitPlace { place: node, links, .. } => [node].into_iter().chain(links).collect(),
            Self::ChangeKind { node: one, .. }
            | Self::RemoveLink(one)
            | Self::SetWeight { link: one, .. }
            | Self::RemovePlace(one)
            | Self::AddTimeout(one)
            | Self::ChangeBlock { block: one, .. } => vec![one],
            Self::AddLink { from: one, to: other }
            | Self::MoveLink { link: one, node: other, .. }
            | Self::MergePlaces { dropped: one, kept: other }
            | Self::Reroute { link: one, to: other }
            | Self::MoveAfter { element: one, after: other } => vec![one, other],
            Self::AddMessage { from: one, like } | Self::RenameLink { event: one, like } => vec![one, like],
        }
    }
}

/// A new link on that side of `node`, with `other` at its far end.
fn link_at(node: End, side: Side, other: End) -> Change {
    match side {
        Side::Join => Change::AddLink {
            from: other,
            to: node,
        },
        Side::Split => Change::AddLink {
            from: node,
            to: other,
        },
    }
}

fn new_place(beside: ElementId) -> Change {
    Change::AddNode {
        kind: NewNode::Place,
        beside,
        side: Side::Join,
    }
}

fn merge_places(model: &Model, kept: ElementId, dropped: ElementId) -> Vec<Change> {
    let mut changes = vec![Change::RemovePlace(dropped)];
    for side in Side::BOTH {
        for &link in model.links(dropped, side) {
            let transition = model.end(link, side.opposite());
            changes.push(
                match model
                    .neighbours(kept, side)
                    .any(|other| other == transition)
                {
                    true => Change::RemoveLink(link),
                    false => Change::MoveLink {
                        link,
                        side,
                        to: End::Old(kept),
                    },
                },
            );
        }
    }
    changes
}
