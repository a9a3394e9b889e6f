//! The reachable markings of a net under one order of its places, and the questions put to them.

use fixedbitset::FixedBitSet;
use joinwise_net::{Budget, Guard, Limit, Marking, Net, PlaceId, Run, Tokens};

use super::events::{Events, Link};
use super::forest::{Edge, Forest, Node};
use super::forward::{Forward, Seen};

pub struct Reachable<'a> {
    pub net: &'a Net,
    pub starts: &'a [Marking],
    safe: FixedBitSet,
    pub events: Events,
    pub forest: Forest<'a>,
    pub seen: Seen,
    /// Any one marking, to which a start is then assigned.
    blank: Node,
    /// For each start so far, its assignment and what it reaches.
    from_starts: Vec<(Link, Node)>,
    /// Whole once [`Reachable::saturate`] has succeeded.
    pub all: Node,
}

impl<'a> Reachable<'a> {
    /// No step is made that puts a second token in a `safe` place.
    pub fn new(
        net: &'a Net,
        starts: &'a [Marking],
        safe: FixedBitSet,
        order: Vec<PlaceId>,
        budget: &'a Budget,
    ) -> Self {
        Self {
            net,
            starts,
            safe,
            forest: Forest::new(order.len(), budget),
            events: Events::new(net, starts, order),
            seen: Seen {
                fired: FixedBitSet::with_capacity(net.transition_count()),
                overfilled: None,
            },
            blank: Node::EMPTY,
            from_starts: Vec::new(),
            all: Node::EMPTY,
        }
    }

    fn forward(&mut self) -> (Forward<'_>, &mut Forest<'a>) {
        let forward = Forward {
            events: &self.events,
            safe: &self.safe,
            seen: &mut self.seen,
        };
        (forward, &mut self.forest)
    }

    pub fn is_saturated(&self) -> bool {
        self.from_starts.len() == self.starts.len()
    }

    pub fn saturate(&mut self) -> Result<(), Limit> {
        let mut levels = (0..self.net.place_count()).rev();
        let blank = levels.try_fold(Node::UNIT, |child, level| {
            self.forest.node(level, &[Edge { count: 0, child }])
        })?;
        self.blank = blank;
        for start in &self.starts[self.from_starts.len()..] {
            let link = self.events.assignment(start.counts());
            let (mut forward, forest) = self.forward();
            let reached = forward.image(forest, (0, link), blank)?;
            self.all = self.forest.union(0, self.all, reached)?;
            self.from_starts.push((link, reached));
        }
        Ok(())
    }

    /// The condition that each place's count lies in the range, both ends included.
    pub fn condition(&mut self, range: impl Fn(PlaceId) -> (Tokens, Tokens)) -> Link {
        let guard = |place| {
            let (least, most) = range(place);
            Guard { place, least, most }
        };
        let guards = self.net.places().map(guard);
        (self.events).condition(guards.filter(|it| it.least > 0 || it.has_ceiling()))
    }

    pub fn exactly(&mut self, marking: &Marking) -> Link {
        self.condition(|place| (marking[place], marking[place]))
    }

    /// The reachable markings that enable one of the chains.
    pub fn enabling(&mut self, chains: &[Link]) -> Result<Node, Limit> {
        chains.iter().try_fold(Node::EMPTY, |set, &link| {
            let more = (self.forest).select::<true>(&self.events, (0, link), self.all)?;
            self.forest.union(0, set, more)
        })
    }

    /// The reachable markings that lead to one that enables one of the chains.
    pub fn leading_to(&mut self, chains: &[Link]) -> Result<Node, Limit> {
        chains.iter().try_fold(Node::EMPTY, |set, &link| {
            let more = self.forest.leading_to(&self.events, link, self.all)?;
            self.forest.union(0, set, more)
        })
    }

    pub fn stuck(&mut self, set: Node) -> Result<Node, Limit> {
        self.forest.stuck(&self.events, 0, set)
    }

    /// A run to some marking of `set`, unless that is empty. It need not be the shortest.
    pub fn run_into(&mut self, set: Node) -> Result<Option<Run>, Limit> {
        let mut counts = self.member(set);
        let reaches = |&(_, reached): &(Link, Node)| self.forest.contains(reached, &counts);
        let Some(start) = self.from_starts.iter().position(reaches) else {
            return Ok(None);
        };
        let (link, blank, mut steps) = (self.from_starts[start].0, self.blank, Vec::new());
        let (mut forward, forest) = self.forward();
        forward.undo(forest, (0, link), blank, &mut counts, &mut steps)?;
        steps.reverse();
        Ok(Some(Run { start, steps }))
    }

    /// By level, the counts of a marking that stays near the first start, so that its run is short.
    fn member(&self, mut set: Node) -> Vec<Tokens> {
        let descend = |&place: &PlaceId| {
            let edges = self.forest.edges(set).iter();
            let edge = edges.min_by_key(|edge| edge.count.abs_diff(self.starts[0][place]))?;
            set = edge.child;
            Some(edge.count)
        };
        self.events.places.iter().map_while(descend).collect()
    }
}
