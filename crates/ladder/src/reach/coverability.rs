//! Karp and Miller's coverability graph: a finite picture of a state space that may be infinite.
//!
//! Where a marking of a plain net covers one on the way to it, the steps between them can be
//! repeated for ever, so the places that gained get *omega*, any number of tokens. Two things follow.
//! Every run is a path of the graph, through nodes that agree with its markings wherever they are not
//! omega. And for each node, some run gives all its omega places as many tokens as one likes.
//!
//! With inhibitor arcs, reset arcs or capacities such steps need not repeat, and nothing gets omega.
//! A complete graph without omega is the reachability graph.

use hashbrown::HashMap;
use joinwise_net::effort::Effort;
use joinwise_net::{Limit, Marking, Net, Tokens, TransitionId};

/// Any number of tokens.
pub const OMEGA: Tokens = Tokens::MAX;

#[derive(Default)]
pub struct Coverability {
    /// The distinct starts come first.
    pub markings: Vec<Marking>,
    /// Each from a node, by a transition, to a node.
    pub edges: Vec<(usize, TransitionId, usize)>,
    /// Why the graph is not complete, unless it was asked to stop.
    pub limit: Option<Limit>,
    parents: Vec<Option<usize>>,
    numbers: HashMap<Marking, usize>,
}

impl Coverability {
    /// Grows the graph for as long as `goes_on`, which is shown it before each node is expanded.
    pub fn of(
        net: &Net,
        starts: &[Marking],
        effort: &mut Effort,
        goes_on: impl FnMut(&Self) -> bool,
    ) -> Self {
        let mut graph = Self::default();
        for start in starts {
            graph.intern(start.clone(), None);
        }
        graph.limit = graph.grow(net, effort, goes_on).err();
        graph
    }

    /// For each node, whether a path leads from it to one that `is_target`.
    pub fn leading_to(&self, is_target: impl Fn(&Marking) -> bool) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.markings.len()];
        (self.edges.iter()).for_each(|&(from, _, to)| sources[to].push(from));
        let mut leads: Vec<bool> = self.markings.iter().map(is_target).collect();
        let mut pending: Vec<usize> = (0..leads.len()).filter(|&node| leads[node]).collect();
        while let Some(node) = pending.pop() {
            let is_new = |&&from: &&usize| !std::mem::replace(&mut leads[from], true);
            pending.extend(sources[node].iter().filter(is_new));
        }
        leads
    }

    /// Whether the node may stand for `marking`.
    pub fn admits(node: &Marking, marking: &Marking) -> bool {
        let mut counts = node.counts().iter().zip(marking.counts());
        counts.all(|(&shown, &count)| shown == OMEGA || shown == count)
    }

    fn intern(&mut self, marking: Marking, parent: Option<usize>) -> usize {
        *self.numbers.entry(marking).or_insert_with_key(|marking| {
            self.markings.push(marking.clone());
            self.parents.push(parent);
            self.markings.len() - 1
        })
    }

    fn grow(
        &mut self,
        net: &Net,
        effort: &mut Effort,
        mut goes_on: impl FnMut(&Self) -> bool,
    ) -> Result<(), Limit> {
        if self.markings.iter().any(|it| it.counts().contains(&OMEGA)) {
            return Err(Limit::Tokens);
        }
        let is_plain = net.is_plain();
        let mut pending: Vec<usize> = (0..self.markings.len()).collect();
        while goes_on(self)
            && let Some(parent) = pending.pop()
        {
            effort.spend(net.transition_count())?;
            for step in net.enabled(&self.markings[parent]).collect::<Vec<_>>() {
                let mut marking = successor(net, &self.markings[parent], step)?;
                let is_known = self.numbers.contains_key(&marking);
                let depth = match is_plain && !is_known {
                    true => self.accelerate(&mut marking, parent),
                    false => 0,
                };
                // Storing a marking costs as much as some dozens of comparisons.
                effort.spend((depth + 32) * net.place_count())?;
                let known = self.markings.len();
                let node = self.intern(marking, Some(parent));
                self.edges.push((parent, step, node));
                pending.extend(known..self.markings.len());
            }
        }
        Ok(())
    }

    /// Sets to omega what has grown since an ancestor that `marking` covers. Returns its depth.
    fn accelerate(&self, marking: &mut Marking, parent: usize) -> usize {
        let ancestors = std::iter::successors(Some(parent), |&node| self.parents[node]);
        let mut depth = 0;
        for earlier in ancestors.map(|node| &self.markings[node]) {
            depth += 1;
            if marking.covers(earlier) {
                let counts = marking.counts_mut().iter_mut().zip(earlier.counts());
                counts
                    .filter(|(now, before)| **now > **before)
                    .for_each(|(now, _)| *now = OMEGA);
            }
        }
        depth
    }
}

fn successor(net: &Net, before: &Marking, step: TransitionId) -> Result<Marking, Limit> {
    let mut after = before.clone();
    let effects = net.rule(step).effects.iter();
    for effect in effects.filter(|effect| before[effect.place] != OMEGA) {
        let count = effect.change.apply(before[effect.place]);
        after[effect.place] = count.filter(|&it| it != OMEGA).ok_or(Limit::Tokens)?;
    }
    Ok(after)
}
