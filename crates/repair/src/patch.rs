//! Applies changes to a user's net directly, which is far quicker than reading the edited file.

use joinwise_formats::edit::{Change, End, Side};
use joinwise_model::{ArcKind, ElementId, LinkStyle, Model};
use joinwise_net::{PlaceId, Tokens, Transition, TransitionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NetNode {
    Place(PlaceId),
    Transition(TransitionId),
    /// A WoPeD operator that is stored as several transitions.
    Operator,
}

pub(super) struct Patcher<'a> {
    model: &'a Model,
    nodes: Vec<Option<NetNode>>,
}

struct Arc {
    from: End,
    to: End,
    weight: Tokens,
}

impl<'a> Patcher<'a> {
    pub fn of(model: &'a Model) -> Self {
        let mut nodes = vec![None; model.elements.len()];
        if model.notation.is_net() {
            for place in model.net.places() {
                nodes[model.origins[place].element.index()] = Some(NetNode::Place(place));
            }
            for step in model.net.transitions() {
                let node = &mut nodes[model.origins[step].element.index()];
                *node = Some(node.map_or(NetNode::Transition(step), |_| NetNode::Operator));
            }
        }
        Self { model, nodes }
    }

    pub fn node(&self, element: ElementId) -> Option<NetNode> {
        self.nodes[element.index()]
    }

    /// The transitions that `changes` rewire, or `None` if it takes the reader to tell.
    pub fn patch(&self, changes: &[Change]) -> Option<Vec<(TransitionId, Transition)>> {
        let mut patch = Vec::new();
        for change in changes {
            let (removed, added) = match *change {
                Change::AddLink { from, to } => (
                    None,
                    Some(Arc {
                        from,
                        to,
                        weight: 1,
                    }),
                ),
                Change::RemoveLink(link) => (Some(link), None),
                Change::MoveLink {
                    link,
                    side: Side::Split,
                    to: from,
                } => (
                    Some(link),
                    Some(Arc {
                        from,
                        ..self.arc(link)?
                    }),
                ),
                Change::MoveLink {
                    link,
                    side: Side::Join,
                    to,
                } => (
                    Some(link),
                    Some(Arc {
                        to,
                        ..self.arc(link)?
                    }),
                ),
                Change::SetWeight { link, weight } => (
                    Some(link),
                    Some(Arc {
                        weight,
                        ..self.arc(link)?
                    }),
                ),
                Change::AddNode { .. } | Change::RemovePlace(_) => (None, None),
                _ => return None,
            };
            if let Some(link) = removed {
                self.adjust(&mut patch, &self.arc(link)?, Tokens::saturating_sub)?;
            }
            if let Some(arc) = added {
                self.adjust(&mut patch, &arc, Tokens::saturating_add)?;
            }
        }
        patch.iter_mut().for_each(|(_, arcs)| arcs.normalize());
        Some(patch)
    }

    fn arc(&self, link: ElementId) -> Option<Arc> {
        let link = self.model.elements[link].link()?;
        let LinkStyle::Arc {
            kind: ArcKind::Normal,
            weight,
        } = link.style
        else {
            return None;
        };
        Some(Arc {
            from: End::Old(link.from),
            to: End::Old(link.to),
            weight,
        })
    }

    fn adjust(
        &self,
        patch: &mut Vec<(TransitionId, Transition)>,
        arc: &Arc,
        combine: fn(Tokens, Tokens) -> Tokens,
    ) -> Option<()> {
        let node = |end: End| match end {
            End::Old(element) => self.node(element),
            End::New => Some(NetNode::Place(PlaceId::new(self.model.net.place_count()))),
        };
        let (place, step, is_input) = match (node(arc.from)?, node(arc.to)?) {
            (NetNode::Place(place), NetNode::Transition(step)) => (place, step, true),
            (NetNode::Transition(step), NetNode::Place(place)) => (place, step, false),
            _ => return None,
        };
        if patch.iter().all(|(known, _)| *known != step) {
            patch.push((step, self.model.net[step].clone()));
        }
        let (_, arcs) = patch.iter_mut().find(|(known, _)| *known == step)?;
        let list = if is_input {
            &mut arcs.inputs
        } else {
            &mut arcs.outputs
        };
        match list.iter_mut().find(|(known, _)| *known == place) {
            Some((_, weight)) => *weight = combine(*weight, arc.weight),
            None => list.push((place, combine(0, arc.weight))),
        }
        Some(())
    }
}
