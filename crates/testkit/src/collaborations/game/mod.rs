//! Plays a collaboration with tokens on its own flows and activities. It shares nothing with the
//! translation to a net: every gateway fires in one step, and looks at the whole state to do so.

mod gateways;
mod moves;
mod throws;

use std::collections::{BTreeSet, HashMap};

use super::{Collaboration, Kind, Trigger};

#[derive(Debug)]
pub struct Outcome {
    pub is_safe: bool,
    /// This and `dead` are of no meaning for an unsafe model.
    pub can_always_complete: bool,
    /// The ids of the activities that never begin.
    pub dead: BTreeSet<String>,
}

impl Outcome {
    pub fn is_sound(&self) -> bool {
        self.is_safe && self.can_always_complete && self.dead.is_empty()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    on_flow: Vec<u8>,
    /// By node: it has no incoming flow, and its scope has started.
    ready: Vec<u8>,
    /// By process or activity.
    running: Vec<u8>,
    /// By process or subprocess: it is due to start.
    due: Vec<u8>,
    /// By boundary event or event subprocess: it can no longer fire in this run of its host.
    spent: Vec<bool>,
    unread: Vec<u8>,
}

struct Game<'a> {
    model: &'a Collaboration,
    per_process: bool,
}

impl Collaboration {
    /// `None` if there are more than `max_states` states.
    pub fn play(&self, per_process: bool, max_states: usize) -> Option<Outcome> {
        let game = Game {
            model: self,
            per_process,
        };
        let mut states = game.starts();
        let mut numbers: HashMap<State, usize> = states.iter().cloned().zip(0..).collect();
        let mut sources: Vec<Vec<usize>> = vec![Vec::new(); states.len()];
        let mut next = 0;
        while let Some(state) = states.get(next).filter(|state| state.is_safe()) {
            for after in game.moves(state) {
                let number = *numbers.entry(after).or_insert_with_key(|new| {
                    states.push(new.clone());
                    sources.push(Vec::new());
                    states.len() - 1
                });
                sources[number].push(next);
            }
            (states.len() <= max_states).then_some(())?;
            next += 1;
        }
        let mut pending: Vec<usize> = (0..states.len())
            .filter(|&it| states[it].is_final())
            .collect();
        let mut hopeful = BTreeSet::new();
        while let Some(state) = pending.pop() {
            if hopeful.insert(state) {
                pending.extend(&sources[state]);
            }
        }
        let is_dead =
            |&node: &usize| self.is_activity(node) && states.iter().all(|it| it.running[node] == 0);
        Some(Outcome {
            is_safe: next == states.len(),
            can_always_complete: hopeful.len() == states.len(),
            dead: self
                .all()
                .filter(is_dead)
                .map(|node| format!("n{node}"))
                .collect(),
        })
    }
}

impl State {
    fn counts(&self) -> impl Iterator<Item = u8> {
        [&self.on_flow, &self.ready, &self.running, &self.due]
            .into_iter()
            .flatten()
            .copied()
    }

    fn is_safe(&self) -> bool {
        self.counts().all(|count| count <= 1)
    }

    fn is_final(&self) -> bool {
        self.counts().all(|count| count == 0)
    }
}

impl Game<'_> {
    fn starts(&self) -> Vec<State> {
        let model = self.model;
        let with_due = |processes: &[usize]| State {
            on_flow: vec![0; model.flows.len()],
            ready: vec![0; model.nodes.len()],
            running: vec![0; model.nodes.len()],
            due: model
                .all()
                .map(|node| u8::from(processes.contains(&node)))
                .collect(),
            spent: vec![false; model.nodes.len()],
            unread: vec![0; model.messages.len()],
        };
        let is_due = |&node: &usize| {
            let firsts = self.firsts(node);
            model.nodes[node].kind == Kind::Process
                && (firsts.is_empty() || firsts.iter().any(|&it| self.is_free(it)))
        };
        let due: Vec<usize> = model.all().filter(is_due).collect();
        match self.per_process {
            true => due.chunks(1).map(with_due).collect(),
            false => vec![with_due(&due)],
        }
    }

    /// The scope's start events, or else its nodes with no incoming flow.
    fn firsts(&self, scope: usize) -> Vec<usize> {
        let model = self.model;
        let is_start = |&node: &usize| self.is_start(node);
        let is_loose = |&node: &usize| {
            model.incoming(node).is_empty()
                && !matches!(
                    model.nodes[node].kind,
                    Kind::Boundary { .. } | Kind::EventSubprocess
                )
        };
        match model.members(scope).any(|node| is_start(&node)) {
            true => model.members(scope).filter(is_start).collect(),
            false => model.members(scope).filter(is_loose).collect(),
        }
    }

    fn is_start(&self, node: usize) -> bool {
        matches!(
            self.model.nodes[node].kind,
            Kind::Start { .. } | Kind::Instantiating { .. }
        )
    }

    fn is_modelled(&self, message: usize) -> bool {
        !self.per_process && self.model.nodes[self.model.messages[message].0].kind != Kind::Process
    }

    fn inbox(&self, node: usize) -> impl Iterator<Item = usize> {
        (0..self.model.messages.len()).filter(move |&it| self.model.messages[it].1 == node)
    }

    /// It needs no modelled message.
    fn is_free(&self, node: usize) -> bool {
        let model = self.model;
        let is_foreign = |message| !self.is_modelled(message);
        match (model.nodes[node].kind, model.nodes[node].trigger) {
            (Kind::Instantiating { .. }, _) => model
                .outgoing(node)
                .iter()
                .any(|&it| self.is_free(model.flows[it].to)),
            (_, Trigger::AllMessages) => self.inbox(node).all(is_foreign),
            _ => self.inbox(node).next().is_none() || self.inbox(node).any(is_foreign),
        }
    }

    fn is_available(&self, state: &State, node: usize) -> bool {
        self.is_free(node) || !self.by_message(state, node).is_empty()
    }

    fn by_message(&self, state: &State, node: usize) -> Vec<State> {
        let read = |messages: &[usize]| {
            let mut after = state.clone();
            for &message in messages {
                after.unread[message] = after.unread[message].checked_sub(1)?;
            }
            Some(after)
        };
        let inbox: Vec<usize> = self
            .inbox(node)
            .filter(|&it| self.is_modelled(it))
            .collect();
        let at_once = match self.model.nodes[node].trigger {
            Trigger::AllMessages => inbox.len().max(1),
            _ => 1,
        };
        inbox.chunks(at_once).filter_map(read).collect()
    }

    fn receive(&self, state: &State, node: usize) -> Vec<State> {
        let mut states = self.by_message(state, node);
        states.extend(self.is_free(node).then(|| state.clone()));
        states
    }

    fn send(&self, state: &mut State, node: usize) {
        for (message, &(from, _)) in self.model.messages.iter().enumerate() {
            if from == node && self.is_modelled(message) {
                state.unread[message] = 2.min(state.unread[message] + 1);
            }
        }
    }

    fn is_empty(&self, state: &State, scope: usize) -> bool {
        let holds_token = |node: usize| {
            state.ready[node] + state.running[node] > 0
                || self
                    .model
                    .incoming(node)
                    .iter()
                    .any(|&flow| state.on_flow[flow] > 0)
        };
        state.due[scope] == 0 && !self.model.members(scope).any(holds_token)
    }

    /// Removes every token inside the scope, and lets none of its event subprocesses start.
    fn clear(&self, state: &mut State, scope: usize) {
        state.due[scope] = 0;
        for node in self.model.members(scope) {
            (state.ready[node], state.running[node]) = (0, 0);
            state.spent[node] = self.model.nodes[node].kind == Kind::EventSubprocess;
            self.model
                .incoming(node)
                .into_iter()
                .for_each(|flow| state.on_flow[flow] = 0);
            self.clear(state, node);
        }
    }

    /// For a new run of the scope or activity.
    fn rearm(&self, state: &mut State, host: usize) {
        for node in self.model.all() {
            match self.model.nodes[node].kind {
                Kind::Boundary { host: own, .. } if own == host => state.spent[node] = false,
                Kind::EventSubprocess if self.model.nodes[node].scope == Some(host) => {
                    state.spent[node] = false
                }
                _ => {}
            }
        }
    }
}
