//! Counts the markings of a diagram, and their edges, without listing any.
//!
//! A node has as many markings as its children together. Its edges are those of its children, and
//! one for each of its markings that enables a transition whose top is its own level.

use hashbrown::HashMap;
use joinwise_net::effort::Effort;
use joinwise_net::{Census, Limit, Liveness, Tokens};
use num_bigint::BigUint;

use super::events::{Events, Link};
use super::forest::{Forest, Node};
use super::reachable::Reachable;

impl Reachable<'_> {
    pub fn census(&mut self, liveness: bool) -> Result<Census, Limit> {
        self.saturate()?;
        let deadlock = self.stuck(self.all)? != Node::EMPTY;
        let liveness = liveness.then(|| self.liveness(deadlock)).transpose()?;
        // The sums cannot be resumed, and they cost less than the diagram did.
        self.forest.effort = Effort::new(u64::MAX, self.forest.effort.budget());
        let mut tally = Tally {
            forest: &mut self.forest,
            events: &self.events,
            markings: HashMap::from([((Link::END, Node::UNIT), 1_u8.into())]),
            edges: HashMap::from([(Node::UNIT, BigUint::ZERO)]),
            most_tokens: 0,
        };
        Ok(Census {
            states: tally.markings(0, Link::END, self.all)?.clone(),
            edges: tally.edges(0, self.all)?.clone(),
            max_tokens_place: tally.most_tokens,
            deadlock,
            liveness,
        })
    }

    fn liveness(&mut self, deadlock: bool) -> Result<Liveness, Limit> {
        let quasi_live = self.seen.fired.is_full();
        let starts: Vec<_> = self.starts.iter().map(|it| self.exactly(it)).collect();
        let reversible = self.leading_to(&starts)? == self.all;
        let mut live = quasi_live && (!deadlock || self.net.transition_count() == 0);
        if !(reversible && starts.len() == 1) {
            for link in self.events.chains.clone() {
                live = live && self.leading_to(&[link])? == self.all;
            }
        }
        Ok(Liveness {
            live,
            quasi_live,
            reversible,
        })
    }
}

struct Tally<'a, 'b> {
    forest: &'a mut Forest<'b>,
    events: &'a Events,
    markings: HashMap<(Link, Node), BigUint>,
    edges: HashMap<Node, BigUint>,
    most_tokens: Tokens,
}

impl Tally<'_, '_> {
    /// How many markings of `set` enable the chain.
    fn markings(&mut self, level: usize, link: Link, set: Node) -> Result<&BigUint, Limit> {
        self.forest.effort.spend(1)?;
        if !self.markings.contains_key(&(link, set)) {
            let (local, mut sum) = (self.events.at(level, link), BigUint::ZERO);
            for position in self.forest.positions(set) {
                let edge = self.forest.edge(position);
                self.most_tokens = self.most_tokens.max(edge.count);
                if local.admits(edge.count) {
                    sum += self.markings(level + 1, local.rest, edge.child)?;
                }
            }
            self.markings.insert((link, set), sum);
        }
        Ok(&self.markings[&(link, set)])
    }

    fn edges(&mut self, level: usize, set: Node) -> Result<&BigUint, Limit> {
        if !self.edges.contains_key(&set) {
            let mut sum = BigUint::ZERO;
            for position in self.forest.positions(set) {
                sum += self.edges(level + 1, self.forest.edge(position).child)?;
            }
            for &(_, link) in &self.events.topped_at[level] {
                sum += self.markings(level, link, set)?;
            }
            self.edges.insert(set, sum);
        }
        Ok(&self.edges[&set])
    }
}
