//! A net under construction, with the table of its elements.

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use joinwise_model::wording::{self, quote};
use joinwise_model::{
    ArcKind, Element, ElementId, Elements, Invalid, Link, LinkStyle, Model, Notation, Notion,
    Origins, PlaceOrigin, PlaceRole, Shape, Source, Span, StepOrigin, StepRole,
};
use joinwise_net::{Marking, NetBuilder, PlaceId, Tokens, Transition, TransitionId};

use super::notion::{self, Declared};
use crate::workflow::NetNode;
use crate::{ReadOptions, limits};

const DISTINCT_IDS: &str = "give each node its own id, also in its arcs; pm4py writes a node's `name` as its id, so there make the names distinct before the export, or hand the net to `joinwise.check_net`";

pub(crate) struct Draft<'a> {
    pub elements: Elements,
    pub net: NetBuilder,
    pub origins: Origins,
    tokens: Vec<Tokens>,
    nodes: HashMap<&'a str, NetNode>,
    options: &'a ReadOptions,
}

pub(crate) struct Arc {
    pub from: NetNode,
    pub to: NetNode,
    pub kind: ArcKind,
    pub weight: Tokens,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(options: &'a ReadOptions) -> Self {
        Self {
            elements: Elements::default(),
            net: NetBuilder::default(),
            origins: Origins::default(),
            tokens: Vec::new(),
            nodes: HashMap::new(),
            options,
        }
    }

    pub(crate) fn element(&mut self, element: Element) -> Result<ElementId, Invalid> {
        self.check_budget(self.elements.len(), element.head)?;
        Ok(self.elements.push(element))
    }

    pub(crate) fn check_budget(&self, steps: usize, span: Span) -> Result<(), Invalid> {
        limits::check_budget(&self.options.budget, steps, span)
    }

    pub(crate) fn place(
        &mut self,
        id: &'a str,
        element: ElementId,
        tokens: Tokens,
    ) -> Result<PlaceId, Invalid> {
        let place = self.net.place();
        self.tokens.push(tokens);
        self.origins.places.push(PlaceOrigin {
            id: id.to_owned(),
            element,
            role: PlaceRole::Holds,
        });
        self.name(id, NetNode::Place(place), self.elements[element].head)?;
        Ok(place)
    }

    pub(crate) fn transition(
        &mut self,
        id: &'a str,
        element: ElementId,
    ) -> Result<TransitionId, Invalid> {
        let transition = self.net.transition(Transition::default());
        let role = match self.elements[element].shape {
            Shape::Transition { is_silent: true } => StepRole::Silent,
            _ => StepRole::Occurs,
        };
        self.origins.steps.push(StepOrigin {
            id: id.to_owned(),
            element,
            role,
        });
        let node = NetNode::Transition(transition);
        self.name(id, node, self.elements[element].head)?;
        Ok(transition)
    }

    /// Gives a node its id, or a further one.
    pub(crate) fn name(&mut self, id: &'a str, node: NetNode, span: Span) -> Result<(), Invalid> {
        limits::check_nodes(self.nodes.len() + 1, span)?;
        let other = match self.nodes.entry(id) {
            Entry::Occupied(taken) => *taken.get(),
            Entry::Vacant(free) => {
                free.insert(node);
                return Ok(());
            }
        };
        let other = &self.elements[self.element_of(other)];
        let clash = Invalid::syntax(span, format!("two nodes share the id {}", quote(id)));
        let note = format!("this {} has it too", other.noun);
        Err(clash.0.at(other.head, note).with_help(DISTINCT_IDS).into())
    }

    pub(crate) fn get(&self, id: &str) -> Option<NetNode> {
        self.nodes.get(id).copied()
    }

    /// The node that `user`, such as "the arc", refers to at `span`.
    pub(crate) fn node(&self, id: &str, user: &str, span: Span) -> Result<NetNode, Invalid> {
        self.get(id).ok_or_else(|| {
            let message = format!("{user} refers to {}, which is not in the net", quote(id));
            let invalid = Invalid::syntax(span, message);
            match wording::nearest(id, self.nodes.keys().copied()).first() {
                Some(near) => invalid.with_help(format!("the nearest id is {}", quote(near))),
                None => invalid,
            }
        })
    }

    pub(crate) fn place_named(&self, id: &str, user: &str, span: Span) -> Result<PlaceId, Invalid> {
        match self.node(id, user, span)? {
            NetNode::Place(place) => Ok(place),
            NetNode::Transition(_) => {
                let message = format!("{user} refers to {}, which is not a place", quote(id));
                Err(Invalid::syntax(span, message))
            }
        }
    }

    /// Adds the arc to the net, and its link to the elements.
    pub(crate) fn arc(
        &mut self,
        arc: &Arc,
        id: Option<&str>,
        span: Span,
    ) -> Result<ElementId, Invalid> {
        let [from, to] = [arc.from, arc.to].map(|end| self.element_of(end));
        let (place, transition, is_input) = match (arc.from, arc.to) {
            (NetNode::Place(place), NetNode::Transition(step)) => (place, step, true),
            (NetNode::Transition(step), NetNode::Place(place)) => (place, step, false),
            _ => return Err(self.ends_of_one_kind(arc, span)),
        };
        let Arc { kind, weight, .. } = *arc;
        let arcs = &mut self.net[transition];
        match kind {
            ArcKind::Normal if is_input => arcs.inputs.push((place, weight)),
            ArcKind::Normal => arcs.outputs.push((place, weight)),
            ArcKind::Read => arcs.reads.push((place, weight)),
            ArcKind::Inhibitor => arcs.inhibitors.push((place, weight)),
            ArcKind::Reset => arcs.resets.push(place),
        }
        // The other kinds mean one thing whichever way they are drawn.
        let is_reversed = kind != ArcKind::Normal && !is_input;
        let (from, to) = if is_reversed { (to, from) } else { (from, to) };
        let style = LinkStyle::Arc { kind, weight };
        let name = id.map_or_else(|| format!("arc{}", self.elements.len()), str::to_owned);
        let mut element = Element::new(name, "arc", Shape::Link(Link { from, to, style }), span);
        element.is_anonymous = id.is_none();
        self.element(element)
    }

    /// Sums parallel arcs, after which [`Transition::takes`] and its like can be used.
    pub(crate) fn merge_arcs(&mut self) -> Result<(), Invalid> {
        for (index, origin) in self.origins.steps.iter().enumerate() {
            let arcs = &mut self.net[TransitionId::new(index)];
            arcs.normalize();
            for &(_, weight) in arcs.inputs.iter().chain(&arcs.outputs) {
                limits::check_tokens(weight.into(), self.elements[origin.element].head)?;
            }
        }
        Ok(())
    }

    pub(crate) fn marking(&self) -> Marking {
        self.tokens.clone().into()
    }

    /// The arcs must have been merged.
    pub(crate) fn finish(
        self,
        name: String,
        notation: &'static Notation,
        source: &std::sync::Arc<Source>,
        declared: Declared,
    ) -> Result<Model, Invalid> {
        let stored = Some(Marking::from(self.tokens)).filter(|marking| !marking.is_empty());
        let net = (self.net.build(), self.origins);
        let undecided = Err(Box::new(super::departures::empty_net()));
        let kind = (notation, Notion::Classical);
        let mut model = Model::new(name, kind, source, self.elements, net, undecided);
        model.stored_marking = stored;
        let head = declared.head;
        notion::choose(&mut model, declared, self.options.notion)?;
        match self.options.cases {
            Some(cases) => notion::with_cases(model, cases.get(), head),
            None => Ok(model),
        }
    }

    fn element_of(&self, node: NetNode) -> ElementId {
        super::departures::element_of(&self.origins, node)
    }

    fn ends_of_one_kind(&self, arc: &Arc, span: Span) -> Invalid {
        let [from, to] =
            [arc.from, arc.to].map(|end| quote(self.elements[self.element_of(end)].name()));
        let (both, missing) = match arc.from {
            NetNode::Place(_) => ("places", "transition"),
            NetNode::Transition(_) => ("transitions", "place"),
        };
        let message = format!("the arc from {from} to {to} connects two {both}");
        Invalid::syntax(span, message).with_help(format!("put a {missing} between them"))
    }
}
