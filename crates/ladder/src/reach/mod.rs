//! Whether a net can reach a marking of some kind, also where it has infinitely many.
//!
//! The state equation refutes, a search that it directs finds runs, and the coverability graph
//! refutes where whole tokens matter. Nobody knows beforehand which will do, so the last two take
//! turns, with ever more effort.

mod coverability;
mod directed;
mod distance;
mod equation;
#[cfg(test)]
mod tests;

use joinwise_net::effort::Effort;
use joinwise_net::effort::structure::FIRST_DIRECTED_STEPS;
use joinwise_net::{Budget, Guard, Limit, Marking, Method, Net, PlaceId, Run, Tokens};

pub use coverability::{Coverability, OMEGA};
pub(crate) use directed::Directed;
use distance::{Distance, Plan};
use equation::Equation;

/// The markings that pass all these guards.
#[derive(Clone, Debug, Default)]
pub struct Region(pub Vec<Guard>);

impl Region {
    /// It says nothing of places that `marking` is too short for.
    pub fn exactly(marking: &Marking) -> Self {
        let exactly = |(index, &count)| Guard {
            place: PlaceId::new(index),
            least: count,
            most: count,
        };
        Self(marking.counts().iter().enumerate().map(exactly).collect())
    }

    /// One guard for each place, in order.
    fn ranges(&self, net: &Net) -> Vec<Guard> {
        let (least, most) = (0, Tokens::MAX);
        let any_count = |place| Guard { place, least, most };
        let mut ranges: Vec<Guard> = net.places().map(any_count).collect();
        for guard in &self.0 {
            let range = &mut ranges[guard.place.index()];
            (range.least, range.most) = (range.least.max(guard.least), range.most.min(guard.most));
        }
        ranges
    }

    fn may_hold(&self, node: &Marking) -> bool {
        (self.0.iter()).all(|it| node[it.place] == OMEGA || it.admits(node[it.place]))
    }
}

/// A run to a marking that `is_sought`, unless there is none, and the method that showed it. Every
/// such marking must lie in one of `regions`. Gives up with [`Limit::States`] after about `steps`.
pub fn reach(
    net: &Net,
    starts: &[Marking],
    regions: &[Region],
    is_sought: &dyn Fn(&Marking) -> bool,
    steps: u64,
    budget: &Budget,
) -> Result<(Option<Run>, Method), Limit> {
    let (mut open, effort) = (Vec::new(), &mut Effort::new(steps, budget));
    for (start, marking) in starts.iter().enumerate() {
        for region in regions {
            effort.spend(64 * (net.place_count() + net.transition_count()))?;
            let search = Directed::new(net, marking, region, net.transitions(), effort)?;
            open.extend(search.map(|search| (start, region, search)));
        }
    }
    let (mut method, mut is_covered) = (Method::StateEquation, false);
    for turn in turns(steps) {
        let share = turn / open.len().max(1) as u64;
        for (start, region, mut search) in std::mem::take(&mut open) {
            match search.search(None, is_sought, &mut Effort::new(share, budget)) {
                Ok(Some(steps)) => return Ok((Some(Run { start, steps }), Method::GuidedSearch)),
                Ok(None) => method = Method::GuidedSearch,
                Err(Limit::States | Limit::Tokens) => open.push((start, region, search)),
                Err(limit) => return Err(limit),
            }
        }
        if !open.is_empty()
            && !is_covered
            && let Some(graph) = whole_graph(net, starts, turn, budget)?
        {
            open.retain(|(_, region, _)| graph.markings.iter().any(|it| region.may_hold(it)));
            (method, is_covered) = (Method::Coverability, true);
        }
        if open.is_empty() {
            return Ok((None, method));
        }
    }
    Err(Limit::States)
}

/// Growing amounts of effort, of which the last is `steps`.
pub(crate) fn turns(steps: u64) -> impl Iterator<Item = u64> {
    let smaller = |&turn: &u64| Some(turn / 8).filter(|&it| it >= FIRST_DIRECTED_STEPS);
    let falling: Vec<u64> = std::iter::successors(Some(steps), smaller).collect();
    falling.into_iter().rev()
}

/// `None` if it takes more than `steps`.
pub(crate) fn whole_graph(
    net: &Net,
    starts: &[Marking],
    steps: u64,
    budget: &Budget,
) -> Result<Option<Coverability>, Limit> {
    let graph = Coverability::of(net, starts, &mut Effort::new(steps, budget), |_| true);
    match graph.limit {
        None => Ok(Some(graph)),
        Some(Limit::States | Limit::Tokens) => Ok(None),
        Some(limit) => Err(limit),
    }
}

/// A reason for a person why a marking is out of reach.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// It marks these places, which no token can reach.
    Unmarked(Vec<PlaceId>),
    /// However often each transition fires, the counts of these places do not all come out right.
    Unbalanced(Vec<PlaceId>),
}

impl Obstacle {
    /// `None` if the reason is none of these, or takes more than `effort` to find.
    pub fn between(net: &Net, start: &Marking, end: &Marking, effort: &mut Effort) -> Option<Self> {
        let mut equation = Equation::new(net, start, &Region::exactly(end), net.transitions());
        let reached = equation.strike_siphon();
        let needed = end.marked().map(|(place, _)| place);
        let unmarked: Vec<_> = needed.filter(|it| !reached.contains(it.index())).collect();
        if !unmarked.is_empty() {
            return Some(Self::Unmarked(unmarked));
        }
        match Distance::new(&equation, false).plan(start, None, effort) {
            Ok(Plan::Impossible(places)) => Some(Self::Unbalanced(places)),
            _ => None,
        }
    }
}
