//! The reachable markings, by saturation (Ciardo, Lüttgen and Siminiceanu, "Saturation: An
//! Efficient Iteration Strategy for Symbolic State-Space Generation").
//!
//! A node is *saturated* when its set is closed under the transitions that touch no level above it.
//! Every node is saturated before it is stored: its children are so already, and the transitions
//! whose top is its own level are fired until they add nothing. A union of closed sets is closed. So
//! the root is closed under all transitions, and it holds only what firing has led to. The sets in
//! between are nearly as regular as the result, which those of a breadth-first search are not.
//!
//! Each marking got into its node by some first firing, from markings that were there before.
//! Repeating the work on one node shows which, so a run is found by going back along those firings.

use fixedbitset::FixedBitSet;
use joinwise_net::{Change, Limit, PlaceId, Tokens, TransitionId};

use super::events::{Events, Link, Local};
use super::forest::{Edge, Forest, Node, Operation};

/// What has been seen to happen in some reachable marking.
#[derive(Default)]
pub struct Seen {
    /// Indexed by transition.
    pub fired: FixedBitSet,
    /// A step would have put a second token in this safe place, and was left out.
    pub overfilled: Option<PlaceId>,
}

pub struct Forward<'a> {
    pub events: &'a Events,
    pub safe: &'a FixedBitSet,
    pub seen: &'a mut Seen,
}

/// One addition to a node: `result`, under `count`, came of applying `rest` to the edge `source`.
#[derive(Clone, Copy)]
struct Firing {
    /// `None` for the chain that the node is the image of.
    transition: Option<TransitionId>,
    source: Edge,
    rest: Link,
    count: Tokens,
    result: Node,
}

/// A node that is being saturated.
struct Draft<'a> {
    level: usize,
    edges: &'a mut Vec<Edge>,
    log: Option<&'a mut Vec<Firing>>,
}

impl Forward<'_> {
    /// What the chain makes of a saturated set, saturated.
    #[inline]
    pub fn image(
        &mut self,
        forest: &mut Forest,
        (level, link): (usize, Link),
        set: Node,
    ) -> Result<Node, Limit> {
        if link == Link::END {
            return Ok(set);
        }
        let key = Operation::Forward(link).on(set, set);
        forest.compute(level, key, |forest, edges| {
            let log = None;
            self.build(forest, Draft { level, edges, log }, link, set)
        })
    }

    fn build(
        &mut self,
        forest: &mut Forest,
        mut draft: Draft,
        link: Link,
        set: Node,
    ) -> Result<(), Limit> {
        let (events, level) = (self.events, draft.level);
        let local = events.at(level, link);
        for position in forest.positions(set) {
            self.fire(forest, &mut draft, (None, &local), forest.edge(position))?;
        }
        let topped = &events.topped_at[level];
        let mut idle = 0;
        for &(transition, link) in topped.iter().cycle() {
            if idle == topped.len() || draft.edges.is_empty() {
                break;
            }
            let has_grown = self.sweep(forest, &mut draft, transition, &events.at(level, link))?;
            idle = if has_grown { 0 } else { idle + 1 };
        }
        Ok(())
    }

    /// Fires from every edge, in the direction in which the count moves, so that one sweep goes as
    /// far as the transition can. Returns whether the set has grown.
    #[inline]
    fn sweep(
        &mut self,
        forest: &mut Forest,
        draft: &mut Draft,
        transition: TransitionId,
        local: &Local,
    ) -> Result<bool, Limit> {
        let is_upwards = matches!(local.change, Change::Add(0..));
        let (mut done, mut has_grown) = (0, false);
        while done < draft.edges.len() {
            let last = draft.edges.len() - 1;
            let source = draft.edges[if is_upwards { done } else { last - done }];
            has_grown |= self.fire(forest, draft, (Some(transition), local), source)?;
            done += 1;
            forest.effort.spend(1)?;
        }
        Ok(has_grown)
    }

    #[inline]
    fn fire(
        &mut self,
        forest: &mut Forest,
        draft: &mut Draft,
        (transition, local): (Option<TransitionId>, &Local),
        source: Edge,
    ) -> Result<bool, Limit> {
        if !local.admits(source.count) {
            return Ok(false);
        }
        let (count, rest) = (local.apply(source.count)?, local.rest);
        let (place, below) = (self.events.places[draft.level], draft.level + 1);
        if count > 1 && self.safe.contains(place.index()) {
            if forest.select::<true>(self.events, (below, rest), source.child)? != Node::EMPTY {
                self.seen.overfilled.get_or_insert(place);
            }
            return Ok(false);
        }
        let result = self.image(forest, (below, rest), source.child)?;
        if result == Node::EMPTY {
            return Ok(false);
        }
        if let Some(transition) = transition {
            self.seen.fired.insert(transition.index());
        }
        let has_grown = forest.add(draft.level, draft.edges, count, result)?;
        if let Some(log) = draft.log.as_mut().filter(|_| has_grown) {
            log.push(Firing {
                transition,
                source,
                rest,
                count,
                result,
            });
        }
        Ok(has_grown)
    }

    /// Takes `counts`, by level, from a marking of the [image](Self::image) back to one of `set`.
    /// Appends the transitions that follow the chain on the way, from the last to the first.
    pub fn undo(
        &mut self,
        forest: &mut Forest,
        (level, link): (usize, Link),
        set: Node,
        counts: &mut [Tokens],
        steps: &mut Vec<TransitionId>,
    ) -> Result<(), Limit> {
        if link == Link::END {
            return Ok(());
        }
        let (edges, mut firings) = (&mut Vec::new(), Vec::new());
        let log = Some(&mut firings);
        self.build(forest, Draft { level, edges, log }, link, set)?;
        loop {
            forest.effort.spend(firings.len() + counts.len() / 16)?;
            let is_origin = |firing: &&Firing| {
                firing.count == counts[level]
                    && forest.contains(firing.result, &counts[level + 1..])
            };
            let Some(&origin) = firings.iter().find(is_origin) else {
                unreachable!("every marking of a node was added by some firing");
            };
            let below = (level + 1, origin.rest);
            self.undo(forest, below, origin.source.child, counts, steps)?;
            counts[level] = origin.source.count;
            match origin.transition {
                Some(transition) => steps.push(transition),
                None => return Ok(()),
            }
        }
    }
}
