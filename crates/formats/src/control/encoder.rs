//! Builds the net for a wiring, and keeps track of which place holds what.

use fixedbitset::FixedBitSet;
use hashbrown::HashMap;
use joinwise_model::{
    ElementId, Elements, Invalid, Origins, PlaceRole, Span, StepRole, Translation,
};
use joinwise_net::{
    Budget, Completion, Goal, Marking, Net, PlaceId, Transition, TransitionId, WeightedPlace,
};

use super::blocks::{Blocks, Head};
use super::scopes::{Contents, Demands};
use super::{FlowId, NodeId, ScopeId, Wiring};
use crate::limits;

/// What a token at a node is doing there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stay {
    /// It leaves by the node's flows, or by an interrupting boundary event.
    Running,
    /// It waits inside the node's join.
    Joining,
    /// It is between two steps of what the model does in one.
    Transient,
    /// The non-interrupting boundary event has not yet fired in its host's current run.
    Armed,
}

pub(crate) struct Encoder<'a> {
    pub(super) elements: &'a Elements,
    pub(super) wiring: &'a Wiring,
    pub(super) blocks: Blocks,
    pub(super) translation: Translation,
    pub(super) budget: &'a Budget,
    flow_places: Vec<PlaceId>,
    /// By node.
    pub(super) stays: Vec<Vec<(PlaceId, Stay)>>,
    /// By scope.
    pub(super) contents: Vec<Contents>,
    /// By optional branch of a block: it has arrived at the join, or was skipped.
    pub(super) accounts: HashMap<Head, PlaceId>,
    /// By fork of a block: the places that its join waits for.
    pub(super) block_ends: HashMap<NodeId, Vec<PlaceId>>,
    /// The inclusive joins that are still to encode, and where each puts its token.
    pub(super) inclusive_joins: Vec<(NodeId, PlaceId)>,
    pub(super) demands: Demands,
    safe: Vec<PlaceId>,
    resting: Vec<WeightedPlace>,
}

impl<'a> Encoder<'a> {
    pub fn new(
        elements: &'a Elements,
        wiring: &'a Wiring,
        budget: &'a Budget,
    ) -> Result<Self, Invalid> {
        let mut encoder = Self {
            elements,
            wiring,
            blocks: Blocks::of(wiring),
            translation: Translation::default(),
            budget,
            flow_places: Vec::new(),
            stays: vec![Vec::new(); wiring.nodes.len()],
            contents: wiring.scopes.iter().map(|_| Contents::default()).collect(),
            accounts: HashMap::new(),
            block_ends: HashMap::new(),
            inclusive_joins: Vec::new(),
            demands: Demands::default(),
            safe: Vec::new(),
            resting: Vec::new(),
        };
        for (inner, scope) in wiring.scopes.iter().enumerate() {
            if let Some(parent) = scope.parent {
                encoder.contents[parent].inner_scopes.push(inner);
            }
        }
        for flow in &wiring.flows {
            encoder.check(flow.element)?;
            let (suffix, role) = match elements[flow.element].link() {
                Some(_) => ("", PlaceRole::Holds),
                None => ("ready", PlaceRole::Ready),
            };
            let place = encoder.token(wiring.nodes[flow.to].scope, flow.element, suffix, role);
            encoder.flow_places.push(place);
        }
        encoder.add_accounts();
        Ok(encoder)
    }

    pub fn flow_place(&self, flow: FlowId) -> PlaceId {
        self.flow_places[flow]
    }

    /// Whether the scope holds one token from its start to its end, counting a well-nested block
    /// as one.
    pub fn is_thread(&self, scope: ScopeId) -> bool {
        self.blocks.is_thread[scope]
    }

    /// A place that belongs to no scope, and must be empty in the end.
    pub fn place(&mut self, element: ElementId, suffix: &str, role: PlaceRole) -> PlaceId {
        let name = self.name(element, suffix);
        self.translation.place(name, element, role)
    }

    /// A place that may stay marked in the end, with the tokens that it starts with.
    pub fn resting(
        &mut self,
        element: ElementId,
        suffix: &str,
        role: PlaceRole,
        tokens: u32,
    ) -> PlaceId {
        let place = self.place(element, suffix, role);
        self.resting.push((place, tokens));
        place
    }

    /// A safe place that keeps the scope from completing.
    pub fn token(
        &mut self,
        scope: ScopeId,
        element: ElementId,
        suffix: &str,
        role: PlaceRole,
    ) -> PlaceId {
        let place = self.place(element, suffix, role);
        self.contents[scope].tokens.push(place);
        self.require_safe(place);
        place
    }

    /// A hidden place that keeps the scope from completing, and may hold several tokens.
    pub fn tally(&mut self, scope: ScopeId, element: ElementId, suffix: &str) -> PlaceId {
        let place = self.place(element, suffix, PlaceRole::Bookkeeping);
        self.contents[scope].tokens.push(place);
        place
    }

    /// A place that is emptied with the scope, but does not keep it from completing.
    pub fn flag(&mut self, scope: ScopeId, element: ElementId, suffix: &str) -> PlaceId {
        let place = self.place(element, suffix, PlaceRole::Bookkeeping);
        self.contents[scope].flags.push(place);
        place
    }

    /// A place at a node, which inclusive joins take into account.
    pub fn stay(&mut self, node: NodeId, stay: Stay, suffix: &str, role: PlaceRole) -> PlaceId {
        let (scope, element) = (
            self.wiring.nodes[node].scope,
            self.wiring.nodes[node].element,
        );
        let place = match stay {
            Stay::Armed => self.flag(scope, element, suffix),
            _ => self.token(scope, element, suffix, role),
        };
        self.stays[node].push((place, stay));
        place
    }

    /// A place in a join that all its branches mark. It need not be safe, which spares a search from
    /// trying each order in which they do.
    pub(super) fn shared_stay(&mut self, join: NodeId, suffix: &str) -> PlaceId {
        let node = &self.wiring.nodes[join];
        let place = self.place(node.element, suffix, PlaceRole::Ready);
        self.contents[node.scope].tokens.push(place);
        self.stays[join].push((place, Stay::Joining));
        place
    }

    /// The places that [`Encoder::stay`] has made for the node so far.
    pub fn stays_at(&self, node: NodeId) -> impl Iterator<Item = PlaceId> {
        self.stays[node].iter().map(|&(place, _)| place)
    }

    pub fn require_safe(&mut self, place: PlaceId) {
        self.safe.push(place);
    }

    pub fn step(
        &mut self,
        element: ElementId,
        suffix: &str,
        role: StepRole,
        arcs: Transition,
    ) -> TransitionId {
        let name = self.name(element, suffix);
        self.translation.step(name, element, role, arcs)
    }

    /// Adds to each step so far the effects, by flow, of the flows that it takes. An effect sets
    /// places: it empties them and gives them tokens.
    pub fn when_taken(&mut self, effects: &[Transition]) {
        for step in (0..self.translation.net.transition_count()).map(TransitionId::new) {
            let arcs = &mut self.translation.net[step];
            // The places of the flows were made first, so they share their indexes.
            let taken = arcs
                .outputs
                .iter()
                .filter_map(|arc| effects.get(arc.0.index()));
            let mut settings: Vec<_> = taken.flat_map(|effect| effect.outputs.clone()).collect();
            let taken = arcs
                .outputs
                .iter()
                .filter_map(|arc| effects.get(arc.0.index()));
            let resets: Vec<_> = taken.flat_map(|effect| effect.resets.clone()).collect();
            settings.sort_unstable();
            settings.dedup();
            arcs.outputs.retain(|arc| !resets.contains(&arc.0));
            arcs.outputs.extend(settings);
            arcs.resets.extend(resets);
        }
    }

    /// Holds the translation to the budget and to the limit on a net's size.
    pub fn check(&self, element: ElementId) -> Result<(), Invalid> {
        let (net, span) = (&self.translation.net, self.elements[element].head);
        limits::check_nodes(net.place_count() + net.transition_count(), span)?;
        check_budget(self.budget, span)
    }

    /// The goal has one start for each list of marked places.
    pub fn finish(
        mut self,
        starts: &[Vec<PlaceId>],
        mut must_fire: Vec<Vec<TransitionId>>,
    ) -> Result<((Net, Origins), Goal), Invalid> {
        self.encode_inclusive_joins()?;
        self.encode_scopes()?;
        self.encode_stand_ins()?;
        self.encode_required_tokens(&mut must_fire)?;
        let count = self.translation.net.place_count();
        limits::check_markings(starts.len(), count, Span::default())?;
        let set_of = |places: &mut dyn Iterator<Item = PlaceId>| {
            let mut set = FixedBitSet::with_capacity(count);
            set.extend(places.map(PlaceId::index));
            set
        };
        let mut markings = Vec::new();
        for marked in starts {
            check_budget(self.budget, Span::default())?;
            let tokens = marked.iter().map(|&place| (place, 1));
            markings.push(Marking::with(
                count,
                tokens.chain(self.resting.iter().copied()),
            ));
        }
        let goal = Goal {
            starts: markings,
            completion: Completion::Resting {
                places: set_of(&mut self.resting.iter().map(|&(place, _)| place)),
                must_be_dead: false,
            },
            safe: set_of(&mut self.safe.iter().copied()),
            must_fire,
        };
        Ok((self.translation.finish(), goal))
    }

    fn name(&self, element: ElementId, suffix: &str) -> String {
        let id = &self.elements[element].id;
        match suffix {
            "" => id.clone(),
            _ => format!("{id}.{suffix}"),
        }
    }
}

pub(crate) fn check_budget(budget: &Budget, span: Span) -> Result<(), Invalid> {
    budget
        .check()
        .map_err(|limit| limits::over_budget(limit, span))
}
