//! Throws, boundary events and event subprocesses.

use super::{Game, Kind, State};
use crate::collaborations::{CODES, Trigger};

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
        if !self.throws(thrower) {
            return Vec::new();
        }
        let is_event_subprocess = |node: usize| model.nodes[node].kind == Kind::EventSubprocess;
        for (below, scope) in model.outwards(thrower).zip(model.outwards(thrower).skip(1)) {
            let siblings = model
                .members(scope)
                .filter(|&it| is_event_subprocess(it) && !is_event_subprocess(below));
            let starts: Vec<usize> = siblings.flat_map(|it| self.firsts(it)).collect();
            let is_attached = |&it: &usize| matches!(model.nodes[it].kind, Kind::Boundary { host, .. } if host == scope);
            for events in [starts, model.all().filter(is_attached).collect()] {
                for wanted in [Fit::Exact, Fit::CatchAll] {
                    let found: Vec<usize> = events
                        .iter()
                        .copied()
                        .filter(|&it| fit(model.nodes[it].trigger, thrown) == Some(wanted))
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

    /// Whether a catcher can fire now without a throw. One for errors or escalations needs a task
    /// that fails.
    pub(super) fn needs_no_throw(&self, state: &State, event: usize) -> bool {
        let model = self.model;
        if !matches!(
            model.nodes[event].trigger,
            Trigger::Error(_) | Trigger::Escalation(_)
        ) {
            return true;
        }
        let (_, host) = self.post(event).expect("the event is listening");
        let is_inside = |&it: &usize| {
            model.nodes[it].kind == Kind::Task && model.outwards(it).any(|around| around == host)
        };
        let in_handler = |task: usize| {
            let mut between = model.outwards(task).take_while(|&it| it != host);
            between.any(|it| model.nodes[it].kind == Kind::EventSubprocess)
        };
        let tasks = || model.all().filter(is_inside);
        (tasks().all(in_handler) || tasks().any(|task| state.running[task] > 0))
            && !model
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

#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Exact,
    CatchAll,
}

fn fit(catcher: Trigger, thrown: Trigger) -> Option<Fit> {
    let ((Trigger::Error(awaited), Trigger::Error(named))
    | (Trigger::Escalation(awaited), Trigger::Escalation(named))) = (catcher, thrown)
    else {
        return None;
    };
    let declared = |number: Option<u8>| CODES.get(usize::from(number?)).copied();
    match (declared(awaited), declared(named)) {
        _ if awaited == named => Some(Fit::Exact),
        (Some(Some(one)), Some(Some(other))) if one == other => Some(Fit::Exact),
        (Some(None), Some(Some(_))) => Some(Fit::CatchAll),
        _ => awaited.is_none().then_some(Fit::CatchAll),
    }
}
