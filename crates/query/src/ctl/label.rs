//! The states in which each part of a formula holds.
//!
//! In a space that is not complete, the frontier holds the states whose successors are unknown.
//! The lower bound counts only paths that are stored, and the upper bound supposes that a path can
//! go on from the frontier in whatever way is needed. Negation swaps the two.

use joinwise_engine::{StateSet, StateSpace, complement};
use joinwise_net::{Budget, Limit};

use super::normal::{Node, Normal};
use crate::monitored::Monitored;

struct Label {
    /// Where it surely holds.
    lower: StateSet,
    /// Where it may hold, if that is more.
    upper: Option<StateSet>,
}

impl Label {
    fn upper(&self) -> &StateSet {
        self.upper.as_ref().unwrap_or(&self.lower)
    }
}

pub(super) struct Labels<'a> {
    pub space: &'a StateSpace,
    pub budget: &'a Budget,
    /// The expanded states that enable nothing, each of which repeats for ever.
    pub stuck: StateSet,
    /// `None` in a complete space.
    frontier: Option<StateSet>,
    /// The states in which a path may stay for ever and still count.
    endings: StateSet,
    is_fair: bool,
    labels: Vec<Label>,
}

impl<'a> Labels<'a> {
    pub fn of(
        normal: &Normal<'_>,
        monitored: &Monitored<'_>,
        space: &'a StateSpace,
        is_fair: bool,
        budget: &'a Budget,
    ) -> Result<Self, Limit> {
        let mut expanded = StateSet::with_capacity(space.len());
        expanded.insert_range(..space.expanded_count());
        let stuck = space.stuck_states();
        let frontier = Some(complement(&expanded)).filter(|set| !set.is_clear());
        let stays = |node: &Node<'_>| matches!(node, Node::ExistsGlobally(_));
        let endings = match (is_fair && normal.0.iter().any(stays), &frontier) {
            (false, _) => expanded,
            (true, None) => space.bottom_states(budget)?,
            (true, Some(_)) => stuck.clone(),
        };
        let mut labels = Self {
            space,
            budget,
            stuck,
            frontier,
            endings,
            is_fair,
            labels: Vec::new(),
        };
        for node in &normal.0 {
            budget.check()?;
            let label = labels.label(node, monitored)?;
            labels.labels.push(label);
        }
        Ok(labels)
    }

    /// Whether the formula holds in every start, and a start that shows it.
    pub fn verdict(&self) -> Option<(bool, usize)> {
        let whole = self.labels.len() - 1;
        let mut starts = 0..self.space.start_count();
        match starts.clone().find(|&start| self.is(whole, start, false)) {
            Some(start) => Some((false, start)),
            None => starts
                .all(|start| self.is(whole, start, true))
                .then_some((true, 0)),
        }
    }

    /// Whether the node surely has this value in the state.
    pub fn is(&self, node: usize, state: usize, value: bool) -> bool {
        match value {
            true => self.labels[node].lower.contains(state),
            false => !self.labels[node].upper().contains(state),
        }
    }

    pub fn surely(&self, node: usize) -> &StateSet {
        &self.labels[node].lower
    }

    /// The states from which a path that counts can stay `within` without first going elsewhere.
    pub fn recurrent(&self, within: &StateSet) -> Result<StateSet, Limit> {
        self.space.can_stay(&(within & &self.endings), self.budget)
    }

    fn label(&self, node: &Node<'_>, monitored: &Monitored<'_>) -> Result<Label, Limit> {
        let lower = match *node {
            Node::Proposition(formula) => {
                let lower = self
                    .space
                    .filter(self.budget, |at| monitored.holds(formula, at))?;
                return Ok(Label { lower, upper: None });
            }
            Node::Not(inner) => complement(self.labels[inner].upper()),
            Node::Any(ref parts) => self.union_of(parts.iter().map(|&part| self.surely(part))),
            Node::ExistsNext(inner) => self.next(self.surely(inner))?,
            Node::ExistsUntil(meanwhile, target) => {
                let within = meanwhile.map(|node| self.surely(node));
                self.space
                    .can_reach(self.surely(target), within, self.budget)?
            }
            Node::ExistsGlobally(inner) => {
                let within = self.surely(inner);
                match self.recurrent(within)? {
                    recurrent if self.is_fair => {
                        self.space
                            .can_reach(&recurrent, Some(within), self.budget)?
                    }
                    recurrent => recurrent,
                }
            }
        };
        let frontier = self.frontier.as_ref();
        let upper = frontier
            .map(|frontier| self.upper_bound(node, frontier))
            .transpose()?;
        Ok(Label { lower, upper })
    }

    fn upper_bound(&self, node: &Node<'_>, frontier: &StateSet) -> Result<StateSet, Limit> {
        let maybe = |node: usize| self.labels[node].upper();
        let reaching = |targets: StateSet, within: Option<&StateSet>| {
            let open = within.map_or_else(|| frontier.clone(), |it| it & frontier);
            self.space
                .can_reach(&(&targets | &open), within, self.budget)
        };
        match *node {
            Node::Proposition(_) => unreachable!("a proposition is known in every stored state"),
            Node::Not(inner) => Ok(complement(self.surely(inner))),
            Node::Any(ref parts) => Ok(self.union_of(parts.iter().map(|&part| maybe(part)))),
            Node::ExistsNext(inner) => Ok(&self.next(maybe(inner))? | frontier),
            Node::ExistsUntil(meanwhile, target) => {
                reaching(maybe(target).clone(), meanwhile.map(maybe))
            }
            Node::ExistsGlobally(inner) => {
                let known = maybe(inner) & &complement(frontier);
                reaching(
                    self.space.can_stay(&known, self.budget)?,
                    Some(maybe(inner)),
                )
            }
        }
    }

    fn next(&self, targets: &StateSet) -> Result<StateSet, Limit> {
        let repeating = targets & &self.stuck;
        Ok(&self.space.pre_image(targets, self.budget)? | &repeating)
    }

    fn union_of<'s>(&self, sets: impl Iterator<Item = &'s StateSet>) -> StateSet {
        let mut all = StateSet::with_capacity(self.space.len());
        sets.for_each(|set| all.union_with(set));
        all
    }
}
