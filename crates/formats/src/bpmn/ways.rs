//! Whether a process has a way to its end, as a function of which of its calls return.
//!
//! The answer is a set of implications, of which the least solution counts. So a process that can
//! complete only once it has completed does not. They follow the drawing: a parallel split needs all
//! its branches to finish, and a choice one. They take every message to come and every join to fire,
//! so a process for which they find no way has none.

use joinwise_model::{Connector, Fact, Implications};

use super::calls::Call;
use super::diagram::{Catcher, Diagram};
use super::kinds;
use super::throws::Throw;
use crate::control::{NodeId, ScopeId, Taken};

pub(super) struct Ways {
    pub implications: Implications,
    nodes: usize,
}

/// What may be true of a node.
#[derive(Clone, Copy)]
enum Claim {
    /// A token can come to it.
    IsReached,
    /// Once it has begun, it can end.
    Passes,
    /// A token can leave it.
    IsLeft,
    /// A token at it, and all that this becomes, can run out.
    Finishes,
}
use Claim::{Finishes, IsLeft, IsReached, Passes};

const CLAIMS: usize = 4;

impl Ways {
    /// Nothing implies yet that one of the `calls` [returns](Self::returns).
    pub fn of(diagram: &Diagram<'_>, calls: &[Call]) -> Self {
        let nodes = diagram.nodes.len();
        let mut ways = Self {
            implications: Implications::over(CLAIMS * nodes + diagram.levels.len()),
            nodes,
        };
        let mut calls = calls.iter().map(|call| call.node).peekable();
        for node in 0..nodes {
            let is_call = calls.next_if_eq(&node).is_some();
            if kinds::may_not_run(diagram.xml(node)) {
                ways.implications.add(fact(Passes, node), []);
            } else if !is_call {
                let contents = diagram.nodes[node].inner.map(|it| ways.completes(it));
                ways.implications.add(fact(Passes, node), contents);
            }
            ways.add_arrival(diagram, node);
            ways.add_departure(diagram, node);
        }
        ways
    }

    pub fn returns(call: NodeId) -> Fact {
        fact(Passes, call)
    }

    pub fn is_reached(node: NodeId) -> Fact {
        fact(IsReached, node)
    }

    pub fn completes(&self, scope: ScopeId) -> Fact {
        (CLAIMS * self.nodes + scope) as Fact
    }

    fn add_arrival(&mut self, diagram: &Diagram<'_>, node: NodeId) {
        let (wiring, reached) = (&diagram.wiring, fact(IsReached, node));
        let incoming = wiring.nodes[node].incoming.iter();
        let sources = incoming.map(|&flow| fact(IsLeft, wiring.flows[flow].from));
        match wiring.join(node) {
            Connector::And => self.implications.add(reached, sources),
            _ => sources.for_each(|source| self.implications.add(reached, [source])),
        }
        let (scope, catcher) = (diagram.scope(node), diagram.catcher(node));
        let facts = &diagram.nodes[node];
        let needs_throw = !diagram.is_spontaneous(node) && facts.mailbox.incoming.is_empty();
        let host = match catcher {
            Some(Catcher::Boundary { host }) => Some(host),
            _ => diagram.levels[scope].host,
        };
        if wiring.nodes[node].is_triggered && !needs_throw {
            self.implications
                .add(reached, host.map(|it| fact(IsReached, it)));
        }
        if diagram.is_start(node) {
            self.implications
                .add(self.completes(scope), [fact(Finishes, node)]);
        }
        let (ended, sequel) = match catcher.filter(|_| diagram.is_interrupting(node)) {
            Some(Catcher::Boundary { host }) => (fact(Finishes, host), fact(Finishes, node)),
            Some(Catcher::Start { subprocess }) => (
                self.completes(diagram.scope(subprocess)),
                self.completes(scope),
            ),
            None => return,
        };
        self.implications.add(ended, [reached, sequel]);
    }

    fn add_departure(&mut self, diagram: &Diagram<'_>, node: NodeId) {
        let wiring = &diagram.wiring;
        let [reached, passes, finishes] = [IsReached, Passes, Finishes].map(|it| fact(it, node));
        match &diagram.nodes[node].throw {
            Some(Throw::Ends(scope)) => {
                return self.implications.add(self.completes(*scope), [reached]);
            }
            Some(Throw::Caught(events)) => {
                for &event in events {
                    self.implications.add(fact(IsReached, event), [reached]);
                }
                if events.iter().all(|&event| diagram.is_interrupting(event)) {
                    return;
                }
            }
            None => {}
        }
        self.implications.add(fact(IsLeft, node), [reached, passes]);
        let outgoing = wiring.nodes[node]
            .outgoing
            .iter()
            .map(|&it| &wiring.flows[it]);
        let (sure, optional): (Vec<_>, Vec<_>) =
            outgoing.partition(|flow| match wiring.split(node) {
                Connector::Or => flow.taken == Taken::Always,
                split => split == Connector::And,
            });
        if optional.is_empty() || !sure.is_empty() {
            let branches = sure.iter().map(|flow| fact(Finishes, flow.to));
            return self.implications.add(finishes, branches.chain([passes]));
        }
        for flow in optional {
            self.implications
                .add(finishes, [passes, fact(Finishes, flow.to)]);
        }
    }
}

fn fact(claim: Claim, node: NodeId) -> Fact {
    (CLAIMS * node + claim as usize) as Fact
}
