//! The arcs that concern a whole scope. They are added last, when all its places are known.

use hashbrown::{HashMap, HashSet};
use joinwise_model::{Invalid, Span, StepOrigin};
use joinwise_net::{PlaceId, TransitionId};

use super::{Encoder, ScopeId};
use crate::limits;

#[derive(Default)]
pub(super) struct Contents {
    pub tokens: Vec<PlaceId>,
    pub flags: Vec<PlaceId>,
    pub inner_scopes: Vec<ScopeId>,
}

#[derive(Default)]
pub(super) struct Demands {
    emptying: Vec<(TransitionId, ScopeId)>,
    awaiting: Vec<(TransitionId, ScopeId)>,
    requiring: Vec<(TransitionId, ScopeId)>,
    sparing: Vec<(TransitionId, Vec<PlaceId>)>,
    /// By place: the one that stands in for it.
    deputies: HashMap<PlaceId, PlaceId>,
}

impl Encoder<'_> {
    /// Makes the step remove every token and flag from the scope, and from those inside it.
    pub fn empty_scope(&mut self, step: TransitionId, scope: ScopeId) {
        self.demands.emptying.push((step, scope));
    }

    /// Makes the step wait until the scope holds no token. An inner scope counts by the place that
    /// says it is running.
    pub fn await_scope(&mut self, step: TransitionId, scope: ScopeId) {
        self.demands.awaiting.push((step, scope));
    }

    /// Makes the step wait until the scope holds a token. It gets a copy for each place in the scope.
    pub fn require_token(&mut self, step: TransitionId, scope: ScopeId) {
        self.demands.requiring.push((step, scope));
    }

    /// As [`Encoder::empty_scope`], but leaves these places as they are.
    pub fn empty_scope_but(&mut self, step: TransitionId, scope: ScopeId, spared: Vec<PlaceId>) {
        self.empty_scope(step, scope);
        self.demands.sparing.push((step, spared));
    }

    /// Makes each step that waits for `place` to be empty wait for `deputy` too.
    pub fn stand_in(&mut self, deputy: PlaceId, place: PlaceId) {
        self.demands.deputies.insert(place, deputy);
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
        let emptied = self
            .demands
            .emptying
            .iter()
            .map(|&(_, scope)| places[scope]);
        let arcs: usize = self
            .demands
            .awaiting
            .iter()
            .map(awaited)
            .chain(emptied)
            .sum();
        limits::check_scope_arcs(arcs, Span::default())?;
        // A net lists each arc at its transition and at its place.
        limits::check_room(self.budget, 2 * arcs * size_of::<PlaceId>())
    }

    pub(super) fn encode_scopes(&mut self) -> Result<(), Invalid> {
        self.check_scope_arcs()?;
        for &(step, scope) in &self.demands.awaiting {
            self.check(self.translation.origins[step].element)?;
            let tokens = self.contents[scope].tokens.iter().map(|&place| (place, 1));
            self.translation.net[step].inhibitors.extend(tokens);
        }
        for &(step, scope) in &self.demands.emptying {
            self.check(self.translation.origins[step].element)?;
            let mut pending = vec![scope];
            while let Some(scope) = pending.pop() {
                let contents = &self.contents[scope];
                let places = contents.tokens.iter().chain(&contents.flags);
                self.translation.net[step].resets.extend(places);
                pending.extend(&contents.inner_scopes);
            }
        }
        for (step, spared) in &self.demands.sparing {
            let spared: HashSet<&PlaceId> = spared.iter().collect();
            self.translation.net[*step]
                .resets
                .retain(|it| !spared.contains(it));
        }
        Ok(())
    }

    pub(super) fn encode_stand_ins(&mut self) -> Result<(), Invalid> {
        if self.demands.deputies.is_empty() {
            return Ok(());
        }
        for step in (0..self.translation.net.transition_count()).map(TransitionId::new) {
            self.check(self.translation.origins[step].element)?;
            let inhibitors = &mut self.translation.net[step].inhibitors;
            let deputies = inhibitors
                .iter()
                .filter_map(|arc| self.demands.deputies.get(&arc.0));
            let deputies: HashSet<PlaceId> = deputies.copied().collect();
            inhibitors.extend(deputies.into_iter().map(|place| (place, 1)));
        }
        Ok(())
    }

    pub(super) fn encode_required_tokens(
        &mut self,
        must_fire: &mut [Vec<TransitionId>],
    ) -> Result<(), Invalid> {
        let mut copies: HashMap<TransitionId, Vec<TransitionId>> = HashMap::new();
        for (step, scope) in std::mem::take(&mut self.demands.requiring) {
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
}
