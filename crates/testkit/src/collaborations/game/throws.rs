//! Throws, boundary events and event subprocesses.

use super::{Game, Kind, State};
use crate::collaborations::Trigger;

impl Game<'_> {
    pub(super) fn throw(&self, mut state: State, node: usize) -> Vec<State> {
        self.send(&mut state, node);
        let catchers = self.catchers(node);
        let ended = match self.model.nodes[node].trigger {
            Trigger::Terminate => self.model.nodes[node].scope,
            Trigger::Error(_) if catchers.is_empty() => self.model.outwards(node).last(),
            _ => None,
        };
        if let Some(scope) = ended {
            self.clear(&mut state, scope);
            return vec![state];
        }
        let gone_on = self.leave(state, node);
        if catchers.is_empty() {
            return gone_on;
        }
        let mut outcomes = Vec::new();
        for (catcher, state) in catchers
            .iter()
            .flat_map(|&it| gone_on.iter().map(move |state| (it, state.clone())))
        {
            match self
                .post(catcher)
                .is_some_and(|(once, _)| !state.spent[once])
            {
                true => outcomes.extend(self.strike(state, catcher)),
                false => outcomes.push(state),
            }
        }
        outcomes
    }

    fn catchers(&self, thrower: usize) -> Vec<usize> {
        let (model, thrown) = (self.model, self.model.nodes[thrower].trigger);
        let catch_all = match thrown {
            Trigger::Error(_) if self.throws(thrower) => Trigger::Error(None),
            Trigger::Escalation(_) if self.throws(thrower) => Trigger::Escalation(None),
            _ => return Vec::new(),
        };
        let is_event_subprocess = |node: usize| model.nodes[node].kind == Kind::EventSubprocess;
        for (below, scope) in model.outwards(thrower).zip(model.outwards(thrower).skip(1)) {
            let siblings = model
                .members(scope)
                .filter(|&it| is_event_subprocess(it) && !is_event_subprocess(below));
            let starts: Vec<usize> = siblings.flat_map(|it| self.firsts(it)).collect();
            let is_attached = |&it: &usize| matches!(model.nodes[it].kind, Kind::Boundary { host, .. } if host == scope);
            for events in [starts, model.all().filter(is_attached).collect()] {
                for wanted in [thrown, catch_all] {
                    let found: Vec<usize> = events
                        .iter()
                        .copied()
                        .filter(|&it| model.nodes[it].trigger == wanted)
                        .collect();
                    if !found.is_empty() {
                        return found;
                    }
                }
            }
        }
        Vec::new()
    }

    fn throws(&self, node: usize) -> bool {
        matches!(self.model.nodes[node].kind, Kind::Throw | Kind::End)
    }

    pub(super) fn is_thrown_at(&self, event: usize) -> bool {
        self.model
            .all()
            .any(|thrower| self.catchers(thrower).contains(&event))
    }

    /// What fires once, and the host during whose run it may.
    fn post(&self, event: usize) -> Option<(usize, usize)> {
        let node = self.model.nodes[event];
        match node.kind {
            Kind::Boundary { host, .. } => Some((event, host)),
            _ => {
                let subprocess = node
                    .scope
                    .filter(|&it| self.model.nodes[it].kind == Kind::EventSubprocess)?;
                Some((subprocess, self.model.nodes[subprocess].scope?))
            }
        }
    }

    pub(super) fn is_listening(&self, state: &State, event: usize) -> bool {
        self.post(event).is_some_and(|(once, host)| {
            let has_ended =
                self.model.nodes[host].kind == Kind::Process && self.is_empty(state, host);
            state.running[host] > 0 && !has_ended && !state.spent[once]
        })
    }

    pub(super) fn strike(&self, mut state: State, event: usize) -> Vec<State> {
        let (once, host) = self.post(event).expect("the event is listening");
        let kind = self.model.nodes[event].kind;
        if matches!(
            kind,
            Kind::Start { interrupts: true }
                | Kind::Boundary {
                    interrupts: true,
                    ..
                }
        ) {
            self.clear(&mut state, host);
            state.running[host] -= u8::from(once == event);
        }
        state.spent[once] = true;
        if once != event {
            self.begin(&mut state, once);
        }
        self.leave(state, event)
    }
}
