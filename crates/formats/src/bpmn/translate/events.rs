//! Events: what lets them occur, and what they interrupt.

use joinwise_model::{PlaceRole, Repetition, Shape, StepRole};
use joinwise_net::{PlaceId, Transition, TransitionId};

use super::{Translator, combined};
use crate::bpmn::diagram::Catcher;
use crate::bpmn::throws::Throw;
use crate::control::{Exit, NodeId, ScopeId};

/// Arcs for a step, and the scope that the step empties.
#[derive(Clone, Default)]
struct Effect {
    arcs: Transition,
    empties: Option<ScopeId>,
}

impl From<Transition> for Effect {
    fn from(arcs: Transition) -> Self {
        Self {
            arcs,
            empties: None,
        }
    }
}

impl Translator<'_> {
    pub(super) fn add_event(&mut self, node: NodeId, by_flow: Vec<Transition>, exits: Vec<Exit>) {
        let diagram = self.diagram;
        let mut entries = combined(&by_flow, &self.fulfilments(node));
        match diagram.catcher(node) {
            Some(catcher @ Catcher::Boundary { .. }) => {
                for strike in self.strikes(node, catcher, false) {
                    self.occur(node, &self.triggers(node), &strike, exits.clone());
                }
                entries.extend(self.catch(node));
            }
            Some(Catcher::Start { subprocess }) => {
                entries.push(self.begin_by_event(node, subprocess));
                if diagram.table.elements[diagram.element(subprocess)].repetition
                    == Some(Repetition::Loop)
                {
                    entries.push(Transition::between(
                        [self.scopes[diagram.scope(node)].starting],
                        [],
                    ));
                }
            }
            None if diagram.is_start(node) => entries.extend(self.start_entries(node)),
            None => {}
        }
        let steps = match &diagram.nodes[node].throw {
            Some(throw) => self.add_throw(node, throw, &entries, &exits),
            None => self.occur(node, &entries, &Effect::default(), exits),
        };
        let scope = diagram.scope(node);
        let is_plain_end =
            matches!(diagram.shape(node), Shape::End(_)) && diagram.nodes[node].throw.is_none();
        if diagram.is_start(node) {
            self.openings[scope].extend(steps);
        } else if is_plain_end && self.most_firings[node] > 1 && !self.encoder.is_thread(scope) {
            self.busy_ends.push((node, steps));
        }
    }

    fn occur(
        &mut self,
        node: NodeId,
        entries: &[Transition],
        effect: &Effect,
        exits: Vec<Exit>,
    ) -> Vec<TransitionId> {
        if entries.is_empty() {
            return Vec::new();
        }
        let role = match self.diagram.nodes[node].is_opening {
            true => StepRole::Silent,
            false => StepRole::Occurs,
        };
        let entries = combined(entries, &[self.sending(node).with(&effect.arcs)]);
        let steps = self.encoder.pass(node, &role, entries, exits);
        steps.iter().for_each(|&step| self.empty(step, effect));
        steps
    }

    fn empty(&mut self, step: TransitionId, effect: &Effect) {
        if let Some(scope) = effect.empties {
            self.encoder.empty_scope(step, scope);
        }
    }

    /// The ways in which a catcher is set off, other than by a throw.
    fn triggers(&self, catcher: NodeId) -> Vec<Transition> {
        match self.failures.triggers.get(&catcher) {
            Some(failures) => [&self.receipts(catcher)[..], failures].concat(),
            None => self.fulfilments(catcher),
        }
    }

    fn catch(&self, event: NodeId) -> Option<Transition> {
        Some(Transition::between([self.places[event].caught?], []))
    }

    /// The flag that lets the event fire once in a run of its host.
    pub(super) fn flag_of(&self, event: NodeId, catcher: Catcher) -> Option<PlaceId> {
        match catcher {
            Catcher::Boundary { .. } => self.places[event].armed,
            Catcher::Start { subprocess } => self.places[subprocess].armed,
        }
    }

    /// The ways in which the event takes what it needs of its host, and acts on it.
    fn strikes(&self, event: NodeId, catcher: Catcher, is_thrown: bool) -> Vec<Effect> {
        let disarm = Transition::between(self.flag_of(event, catcher), self.places[event].spent);
        let (ways, empties) = match catcher {
            _ if !self.diagram.is_interrupting(event) => (vec![disarm], None),
            Catcher::Start { subprocess } => (vec![disarm], Some(self.diagram.scope(subprocess))),
            Catcher::Boundary { host } => {
                let (running, inner) = (self.places[host].running, self.diagram.nodes[host].inner);
                // A throw finds its host running. With reset arcs anyway, it reduces better untested.
                let stop = match is_thrown && inner.is_some_and(|it| !self.encoder.is_thread(it)) {
                    true => disarm.resetting(running),
                    false => disarm.taking(running),
                };
                (combined(&self.disarmings(host), &[stop]), inner)
            }
        };
        ways.into_iter()
            .map(|arcs| Effect { arcs, empties })
            .collect()
    }

    /// Adds the steps that begin an event subprocess, and returns the entry of its start event.
    fn begin_by_event(&mut self, start: NodeId, subprocess: NodeId) -> Transition {
        let (scope, element) = (self.diagram.scope(start), self.diagram.element(start));
        let triggered = self
            .encoder
            .token(scope, element, "triggered", PlaceRole::Ready);
        for strike in self.strikes(start, Catcher::Start { subprocess }, false) {
            for way in self.triggers(start) {
                let is_confined = self.diagram.nodes[start].catches_failures_in.is_some()
                    && !self.receipts(start).contains(&way);
                let step = self.begin(subprocess, way.with(&strike.arcs).giving([triggered]));
                self.empty(step, &strike);
                if !is_confined {
                    self.confine_to_run(step, self.diagram.scope(subprocess));
                }
            }
        }
        if let Some(catch) = self.catch(start) {
            self.begin(subprocess, catch.giving([triggered]));
        }
        Transition::between([triggered], [])
    }

    fn add_throw(
        &mut self,
        node: NodeId,
        throw: &Throw,
        entries: &[Transition],
        exits: &[Exit],
    ) -> Vec<TransitionId> {
        let own = self.diagram.scope(node);
        let is_alone =
            self.encoder.is_thread(own) && self.diagram.wiring.nodes[node].outgoing.is_empty();
        let mut steps = Vec::new();
        for mut effect in self.outcomes(throw) {
            let exits = match effect.empties {
                Some(_) => vec![Exit::default()],
                None => exits.to_vec(),
            };
            effect
                .empties
                .take_if(|&mut emptied| emptied == own && is_alone);
            steps.extend(self.occur(node, entries, &effect, exits));
        }
        steps
    }

    /// Another start event may have used up the one run of the event subprocess.
    pub(super) fn has_fellow_starts(&self, event: NodeId, catcher: Catcher) -> bool {
        let starts = &self.diagram.wiring.scopes[self.diagram.scope(event)].starts;
        matches!(catcher, Catcher::Start { .. }) && starts.len() > 1
    }

    /// The thrower's own token goes on after those that empty nothing.
    fn outcomes(&self, throw: &Throw) -> Vec<Effect> {
        let events = match *throw {
            Throw::Ends(scope) => {
                let arcs = Transition::between([], self.scopes[scope].done);
                return vec![Effect {
                    arcs,
                    empties: Some(scope),
                }];
            }
            Throw::Caught(ref events) => events,
        };
        let mut outcomes = Vec::new();
        for (event, catcher) in events
            .iter()
            .filter_map(|&it| Some((it, self.diagram.catcher(it)?)))
        {
            if !self.diagram.is_interrupting(event) || self.has_fellow_starts(event, catcher) {
                let has_fired = Transition::default().inhibited_by(self.flag_of(event, catcher));
                outcomes.push(has_fired.into());
            }
            for mut strike in self.strikes(event, catcher, true) {
                // With no flow to go on to, two tokens at the event are no fault, so the second waits.
                let caught = self.places[event].caught;
                let is_dead_end = matches!(catcher, Catcher::Boundary { .. })
                    && self.diagram.wiring.nodes[event].outgoing.is_empty();
                strike.arcs = strike
                    .arcs
                    .giving(caught)
                    .inhibited_by(caught.filter(|_| is_dead_end && self.most_firings[event] > 1));
                outcomes.push(strike);
            }
        }
        outcomes
    }
}
