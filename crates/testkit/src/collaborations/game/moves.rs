//! All that can happen in one state.

use super::{Game, Kind, State};

impl Game<'_> {
    pub(super) fn moves(&self, state: &State) -> Vec<State> {
        let mut moves = Vec::new();
        for node in self.model.all() {
            match self.model.nodes[node].kind {
                Kind::Process => moves.extend(self.process_moves(state, node)),
                Kind::Task | Kind::Subprocess { .. } | Kind::EventSubprocess => {
                    moves.extend(self.activity_moves(state, node))
                }
                Kind::And | Kind::Xor | Kind::Or | Kind::EventBased => {
                    moves.extend(
                        self.join(state, node)
                            .into_iter()
                            .flat_map(|it| self.leave(it, node)),
                    );
                }
                Kind::Catch => {
                    let caught = self
                        .join(state, node)
                        .into_iter()
                        .flat_map(|it| self.receive(&it, node));
                    moves.extend(caught.flat_map(|it| self.leave(it, node)));
                }
                Kind::Throw | Kind::End => moves.extend(
                    self.join(state, node)
                        .into_iter()
                        .flat_map(|it| self.throw(it, node)),
                ),
                Kind::Instantiating { .. } => {}
                Kind::Start { .. } | Kind::Boundary { .. } => {
                    if self.is_listening(state, node) && self.needs_no_throw(state, node) {
                        moves.extend(
                            self.receive(state, node)
                                .into_iter()
                                .flat_map(|it| self.strike(it, node)),
                        );
                    }
                }
            }
        }
        moves
    }

    fn process_moves(&self, state: &State, process: usize) -> Vec<State> {
        let mut after = state.clone();
        if state.running[process] > 0 {
            after.running[process] = 0;
            return Vec::from_iter(self.is_empty(state, process).then_some(after));
        }
        (after.running[process], after.due[process]) = (1, 0);
        self.rearm(&mut after, process);
        let firsts = self.firsts(process);
        let has_start_events = firsts.iter().any(|&it| self.is_start(it));
        let mut moves = Vec::new();
        if firsts.is_empty() {
            self.clear(&mut after, process);
        }
        if state.due[process] > 0 {
            moves.extend(self.open(&after, process));
        } else if has_start_events {
            for start in firsts {
                moves.extend(self.start(&after, start, false));
            }
        } else if firsts.iter().all(|&first| !self.is_free(first)) {
            for first in firsts
                .into_iter()
                .filter(|&first| self.is_available(state, first))
            {
                moves.push(after.clone());
                moves.last_mut().expect("just pushed").ready[first] += 1;
            }
        }
        moves
    }

    /// Starts a scope that is due.
    fn open(&self, state: &State, scope: usize) -> Vec<State> {
        let mut after = state.clone();
        after.due[scope] = 0;
        let (starts, loose): (Vec<usize>, Vec<usize>) =
            (self.firsts(scope).into_iter()).partition(|&it| self.is_start(it));
        if starts.is_empty() {
            loose.into_iter().for_each(|node| after.ready[node] += 1);
            return vec![after];
        }
        let through = |start: usize| self.start(&after, start, true);
        starts.into_iter().flat_map(through).collect()
    }

    /// A scope that is not due starts only on a modelled message.
    fn start(&self, state: &State, start: usize, is_due: bool) -> Vec<State> {
        let occurrences = |event: usize| match is_due {
            true => self.receive(state, event),
            false => self.by_message(state, event),
        };
        let Kind::Instantiating { is_parallel } = self.model.nodes[start].kind else {
            let begun = occurrences(start).into_iter();
            return begun.flat_map(|it| self.leave(it, start)).collect();
        };
        let flows = self.model.outgoing(start);
        let can_occur = |&flow: &usize| !occurrences(self.model.flows[flow].to).is_empty();
        let taking = |taken: &[usize]| {
            let mut after = state.clone();
            taken.iter().for_each(|&flow| after.on_flow[flow] += 1);
            after
        };
        let choices = flows.chunks(if is_parallel { flows.len() } else { 1 });
        choices
            .filter(|it| it.iter().any(can_occur))
            .map(taking)
            .collect()
    }

    fn activity_moves(&self, state: &State, node: usize) -> Vec<State> {
        let kind = self.model.nodes[node].kind;
        let mut moves = self.join(state, node);
        for after in &mut moves {
            self.begin(after, node);
            after.due[node] += u8::from(kind != Kind::Task);
        }
        if state.due[node] > 0 {
            moves.extend(self.open(state, node));
        }
        if state.running[node] > 0 && self.is_empty(state, node) {
            let mut after = state.clone();
            if kind == (Kind::Subprocess { repeats: true }) {
                let mut again = state.clone();
                again.due[node] = 1;
                self.model
                    .members(node)
                    .for_each(|member| again.spent[member] = false);
                moves.push(again);
            }
            after.running[node] -= 1;
            moves.extend(
                self.receive(&after, node)
                    .into_iter()
                    .flat_map(|it| self.leave(it, node)),
            );
        }
        moves
    }

    pub(super) fn begin(&self, state: &mut State, activity: usize) {
        state.running[activity] += 1;
        self.rearm(state, activity);
        self.send(state, activity);
    }
}
