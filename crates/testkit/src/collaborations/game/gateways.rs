//! How tokens enter and leave a node.

use std::collections::BTreeSet;

use super::{Game, Kind, State};
use crate::collaborations::Guard;

impl Game<'_> {
    /// The states in which the node has taken what it needs to fire.
    pub(super) fn join(&self, state: &State, node: usize) -> Vec<State> {
        let incoming = self.model.incoming(node);
        let marked: Vec<usize> = incoming
            .iter()
            .copied()
            .filter(|&flow| state.on_flow[flow] > 0)
            .collect();
        let taking = |flows: &[usize]| {
            let mut after = state.clone();
            flows.iter().for_each(|&flow| after.on_flow[flow] -= 1);
            after
        };
        match self.model.nodes[node].kind {
            _ if state.ready[node] > 0 => {
                let mut after = state.clone();
                after.ready[node] -= 1;
                vec![after]
            }
            _ if marked.is_empty() => Vec::new(),
            Kind::And => Vec::from_iter((marked == incoming).then(|| taking(&marked))),
            Kind::Or => Vec::from_iter(
                self.has_nothing_to_wait_for(state, node)
                    .then(|| taking(&marked)),
            ),
            _ => marked.chunks(1).map(taking).collect(),
        }
    }

    fn has_nothing_to_wait_for(&self, state: &State, join: usize) -> bool {
        let model = self.model;
        let on_flows = (0..model.flows.len())
            .filter(|&flow| state.on_flow[flow] > 0)
            .map(|flow| vec![flow]);
        let ready = model
            .all()
            .filter(|&node| state.ready[node] > 0)
            .map(|node| self.ways_on(node, None));
        let running = model
            .all()
            .filter(|&node| state.running[node] > 0)
            .map(|node| self.ways_on(node, Some(state)));
        on_flows.chain(ready).chain(running).all(|mut pending| {
            let mut reached = BTreeSet::new();
            while let Some(flow) = pending.pop() {
                if reached.insert(flow) && model.flows[flow].to != join {
                    pending.extend(self.ways_on(model.flows[flow].to, None));
                }
            }
            reached.retain(|&flow| model.flows[flow].to == join);
            reached.is_empty() || reached.iter().any(|&flow| state.on_flow[flow] > 0)
        })
    }

    /// The flows out of a node and out of its boundary events, less those spent in the run that is on.
    fn ways_on(&self, node: usize, current_run: Option<&State>) -> Vec<usize> {
        let model = self.model;
        let is_open = |&event: &usize| {
            matches!(model.nodes[event].kind, Kind::Boundary { host, .. } if host == node)
                && current_run.is_none_or(|state| !state.spent[event])
        };
        model
            .all()
            .filter(is_open)
            .chain([node])
            .flat_map(|it| model.outgoing(it))
            .collect()
    }

    pub(super) fn leave(&self, state: State, node: usize) -> Vec<State> {
        let outgoing = self.model.outgoing(node);
        let alone = |&flow: &usize| vec![flow];
        let choices: Vec<Vec<usize>> = match self.model.nodes[node].kind {
            _ if outgoing.is_empty() => vec![Vec::new()],
            Kind::And => vec![outgoing],
            Kind::Xor => outgoing.iter().map(alone).collect(),
            Kind::EventBased => {
                let is_available =
                    |flow: &&usize| self.is_available(&state, self.model.flows[**flow].to);
                outgoing.iter().filter(is_available).map(alone).collect()
            }
            kind => self.subsets(&outgoing, kind == Kind::Or),
        };
        let taking = |flows: Vec<usize>| {
            let mut after = state.clone();
            flows.into_iter().for_each(|flow| after.on_flow[flow] += 1);
            after
        };
        choices.into_iter().map(taking).collect()
    }

    fn subsets(&self, outgoing: &[usize], is_gateway: bool) -> Vec<Vec<usize>> {
        let having = |guard| {
            outgoing
                .iter()
                .copied()
                .filter(|&flow| self.model.flows[flow].guard == guard)
                .collect::<Vec<_>>()
        };
        let [mut always, mut optional, default] =
            [Guard::None, Guard::Condition, Guard::Default].map(having);
        if is_gateway || (optional.is_empty() && !default.is_empty()) {
            optional.append(&mut always);
        }
        let subset = |set: usize| {
            let chosen = (0..optional.len())
                .filter(|at| set >> at & 1 == 1)
                .map(|at| optional[at]);
            let default = default.iter().filter(|_| set == 0);
            chosen
                .chain(default.chain(&always).copied())
                .collect::<Vec<_>>()
        };
        (0..1 << optional.len())
            .map(subset)
            .filter(|flows| !flows.is_empty())
            .collect()
    }
}
