//! A net and its goal, in the form that the rungs share.

use fixedbitset::FixedBitSet;
use joinwise_net::{Completion, Goal, Marking, Net, TransitionId};

use super::rules::Rules;

pub(super) struct Problem<'a> {
    pub goal: &'a Goal,
    pub rules: Rules<'a>,
    /// The places that some final marking marks.
    pub resting: FixedBitSet,
    pub needs_boundedness: bool,
    /// By transition: the groups that it is in, in order.
    pub groups_of: Vec<Vec<usize>>,
}

impl<'a> Problem<'a> {
    pub fn new(net: &'a Net, goal: &'a Goal) -> Self {
        let mut resting = FixedBitSet::with_capacity(net.place_count());
        let may_rest = net.places().filter(|&place| goal.may_rest_in(place));
        resting.extend(may_rest.map(|place| place.index()));
        let mut groups_of = vec![Vec::new(); net.transition_count()];
        for (group, steps) in goal.must_fire.iter().enumerate() {
            steps
                .iter()
                .for_each(|step| groups_of[step.index()].push(group));
        }
        Self {
            goal,
            groups_of,
            rules: Rules::of(net),
            resting,
            needs_boundedness: goal.needs_boundedness(net),
        }
    }

    /// The final markings, if the goal lists them.
    pub fn finals(&self) -> Option<&'a [Marking]> {
        match &self.goal.completion {
            Completion::Exactly(finals) => Some(finals),
            Completion::Resting { .. } => None,
        }
    }

    /// Whether it is plain to see that no final marking enables a transition.
    pub fn finals_are_dead(&self) -> bool {
        let mut rules = self.rules.transitions().map(|step| &self.rules[step]);
        rules.all(|rule| match self.finals() {
            Some(finals) => {
                (finals.iter()).all(|end| rule.guards.iter().any(|it| !it.admits(end[it.place])))
            }
            None => rule
                .needed()
                .any(|place| !self.resting.contains(place.index())),
        })
    }

    /// The transitions that put tokens nowhere but in resting places.
    pub fn last_steps(&self) -> Vec<TransitionId> {
        let is_last = |&step: &TransitionId| {
            self.rules[step]
                .raised()
                .all(|it| self.resting.contains(it.index()))
        };
        self.rules.transitions().filter(is_last).collect()
    }

    /// The transitions of [`Goal::groups_outside`].
    pub fn awaited(&self, firing: &FixedBitSet) -> Vec<TransitionId> {
        let groups = self.goal.groups_outside(firing).into_iter();
        groups
            .flat_map(|group| self.goal.must_fire[group].iter().copied())
            .collect()
    }
}
