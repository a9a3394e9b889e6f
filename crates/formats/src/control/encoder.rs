//! Builds the net for a wiring, and keeps track of which place holds what.

use fixedbitset::FixedBitSet;
use hashbrown::HashMap;
use joinwise_model::{
    ElementId, Elements, Invalid, Origins, PlaceRole, Span, StepOrigin, StepRole, Translation,
};
use joinwise_net::{
    Budget, Completion, Goal, Marking, Net, PlaceId, Transition, TransitionId, WeightedPlace,
};

use super::blocks::{Blocks, Head};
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

#[derive(Default)]
struct Contents {
    tokens: Vec<PlaceId>,
    flags: Vec<PlaceId>,
    inner_scopes: Vec<ScopeId>,
}

pub(crate) struct Encoder<'a> {
    pub(super) elements: &'a Elements,
    pub(super) wiring: &'a Wiring,
    pub(super) blocks: Blocks,
    pub(super) translation: Translation,
    budget: &'a Budget,
    flow_places: Vec<PlaceId>,
    /// By node.
    pub(super) stays: Vec<Vec<(PlaceId, Stay)>>,
    /// By scope.
    contents: Vec<Contents>,
    /// By optional branch of a block: it has arrived at the join, or was skipped.
    pub(super) accounts: HashMap<Head, PlaceId>,
    /// By fork of a block: the places that its join waits for.
    pub(super) block_ends: HashMap<NodeId, Vec<PlaceId>>,
    /// The inclusive joins that are still to encode, and where each puts its token.
    pub(super) inclusive_joins: Vec<(NodeId, PlaceId)>,
    emptying: Vec<(TransitionId, ScopeId)>,
    awaiting: Vec<(TransitionId, ScopeId)>,
    requiring: Vec<(TransitionId, ScopeId)>,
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
            emptying: Vec::new(),
            awaiting: Vec::new(),
            requiring: Vec::new(),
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

    /// Makes the step remove every token and flag from the scope, and from those inside it.
    pub fn empty_scope(&mut self, step: TransitionId, scope: ScopeId) {
        self.emptying.push((step, scope));
    }

    /// Makes the step wait until the scope holds no token. An inner scope counts by the place that
    /// says it is running.
    pub fn await_scope(&mut self, step: TransitionId, scope: ScopeId) {
        self.awaiting.push((step, scope));
    }

    /// Makes the step wait until the scope holds a token. It gets a copy for each place in the scope.
    pub fn require_token(&mut self, step: TransitionId, scope: ScopeId) {
        self.requiring.push((step, scope));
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

    /// Their number can be the square of the model's size, so it is held to the limits beforehand.
    fn check_scope_arcs(&self) -> Result<(), Invalid> {
        // An inner scope comes after the one around it.
        let mut places = vec![0; self.contents.len()];
        for (scope, contents) in self.contents.iter().enumerate().rev() {
            let inside: usize = contents
                .inner_scopes
                .iter()
                .map(|&inner| places[inner])
                .sum();
            places[scope] = contents.tokens.len() + contents.flags.len() + inside;
        }
        let awaited = |&(_, scope): &(_, ScopeId)| self.contents[scope].tokens.len();
        let emptied = self.emptying.iter().map(|&(_, scope)| places[scope]);
        let arcs: usize = self.awaiting.iter().map(awaited).chain(emptied).sum();
        limits::check_scope_arcs(arcs, Span::default())?;
        // A net lists each arc at its transition and at its place.
        limits::check_room(self.budget, 2 * arcs * size_of::<PlaceId>())
    }

    fn encode_scopes(&mut self) -> Result<(), Invalid> {
        self.check_scope_arcs()?;
        for &(step, scope) in &self.awaiting {
            self.check(self.translation.origins[step].element)?;
            let tokens = self.contents[scope].tokens.iter().map(|&place| (place, 1));
            self.translation.net[step].inhibitors.extend(tokens);
        }
        for &(step, scope) in &self.emptying {
            self.check(self.translation.origins[step].element)?;
            let mut pending = vec![scope];
            while let Some(scope) = pending.pop() {
                let contents = &self.contents[scope];
                let places = contents.tokens.iter().chain(&contents.flags);
                self.translation.net[step].resets.extend(places);
                pending.extend(&contents.inner_scopes);
            }
        }
        Ok(())
    }

    fn encode_required_tokens(
        &mut self,
        must_fire: &mut [Vec<TransitionId>],
    ) -> Result<(), Invalid> {
        let mut copies: HashMap<TransitionId, Vec<TransitionId>> = HashMap::new();
        for (step, scope) in std::mem::take(&mut self.requiring) {
            let StepOrigin { id, element, role } = self.translation.origins[step].clone();
            let arcs = self.translation.net[step].clone();
            let mut variants = self.contents[scope]
                .tokens
                .iter()
                .map(|&place| arcs.clone().reading([place]));
            self.translation.net[step] = variants.next().unwrap_or_else(|| arcs.clone());
            for variant in variants {
                self.check(element)?;
                let copy = self
                    .translation
                    .step(id.clone(), element, role.clone(), variant);
                copies.entry(step).or_default().push(copy);
            }
        }
        for group in must_fire {
            let added: Vec<_> = group
                .iter()
                .filter_map(|step| copies.remove(step))
                .flatten()
                .collect();
            group.extend(added);
        }
        Ok(())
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
