//! The state equation, with siphons and traps: what any run from a start into a region must satisfy.
//!
//! A run ends in its start plus the effects of its steps, in whatever order they fire. So if no
//! non-negative numbers of firings lead into the region, no run does. Inhibitor arcs and capacities
//! only hold runs back, and are left out. A reset is a *drain*: a step of its own that takes the
//! place's spare tokens beforehand.
//!
//! Three tests each strike out steps that no such run has, and take turns until none is left to
//! strike (Fraca and Haddad, "Complexity Analysis of Continuous Petri Nets"):
//!
//! 1. A step needs places that the start or earlier steps mark. The others form an empty siphon.
//! 2. A step is positive in some solution of the equation.
//! 3. A step marks only places that the end or later steps need. The others form a trap.
//!
//! Last, the equation must have a solution in whole numbers, of any sign.

use fixedbitset::FixedBitSet;
use joinwise_net::effort::Effort;
use joinwise_net::{Change, Guard, Limit, Marking, Net, PlaceId, TransitionId};

use super::Region;
use crate::linear::{Row, always_zero, is_whole_combination};

/// A transition or a drain.
pub(super) struct Column {
    /// `None` for a drain.
    pub step: Option<TransitionId>,
    /// The tokens that it needs, by place.
    pub needs: Row,
    pub effect: Row,
    /// The places that are sure to be marked afterwards.
    marks: Vec<usize>,
}

impl Column {
    pub fn of(net: &Net, step: TransitionId) -> Self {
        let rule = net.rule(step);
        let least = |guard: Guard| i128::from(guard.least);
        let needs = rule.guards.iter().map(|&it| (it.place.index(), least(it)));
        let effect = rule.effects.iter().map(|effect| {
            let gain = match effect.change {
                Change::Add(gain) => gain.into(),
                Change::Set(count) => i128::from(count) - least(rule.guard_on(effect.place)),
            };
            (effect.place.index(), gain)
        });
        Self {
            step: Some(step),
            needs: needs.collect(),
            effect: effect.collect(),
            marks: rule.left_marked().map(PlaceId::index).collect(),
        }
    }

    fn drain(place: PlaceId) -> Self {
        Self {
            step: None,
            needs: Row::from_iter([(place.index(), 1)]),
            effect: Row::from_iter([(place.index(), -1)]),
            marks: Vec::new(),
        }
    }
}

pub(super) struct Equation<'a> {
    pub start: &'a Marking,
    /// The range of each place at the end, in order.
    pub ranges: Vec<Guard>,
    /// The steps that are not struck out.
    pub columns: Vec<Column>,
}

impl<'a> Equation<'a> {
    /// For the runs that fire only `steps`.
    pub fn new(
        net: &Net,
        start: &'a Marking,
        region: &Region,
        steps: impl Iterator<Item = TransitionId>,
    ) -> Self {
        let reset = net.places().filter(|&it| !net.resetters(it).is_empty());
        let columns = steps.map(|step| Column::of(net, step));
        Self {
            start,
            ranges: region.ranges(net),
            columns: columns.chain(reset.map(Column::drain)).collect(),
        }
    }

    /// Runs the tests. False if they show that there is no run.
    pub fn narrow(&mut self, effort: &mut Effort) -> Result<bool, Limit> {
        if self.ranges.iter().any(|range| range.least > range.most) {
            return Ok(false);
        }
        loop {
            let before = self.columns.len();
            self.strike_siphon();
            let Some(marked_at_end) = self.strike_unbalanced(effort)? else {
                return Ok(false);
            };
            let (marks, needs) = (|it: &Column| it.marks.clone(), Self::needed);
            self.keep_connected(marked_at_end, marks, needs);
            if self.columns.len() == before {
                return self.has_whole_solution(effort);
            }
        }
    }

    /// The first test. Returns the places that may ever be marked.
    pub fn strike_siphon(&mut self) -> FixedBitSet {
        let marked = self.start.marked().map(|(place, _)| place.index());
        self.keep_connected(marked.collect(), Self::needed, |it| it.marks.clone())
    }

    /// For each place, how each column changes it.
    pub fn effects_by_place(&self) -> Vec<Row> {
        Row::transposed(self.columns.iter().map(|it| &it.effect), self.ranges.len())
    }

    fn needed(column: &Column) -> Vec<usize> {
        column.needs.variables().collect()
    }

    /// Keeps the columns all of whose `near` places are in `pending`, or `far` places of a kept one.
    fn keep_connected(
        &mut self,
        mut pending: Vec<usize>,
        near: fn(&Column) -> Vec<usize>,
        far: fn(&Column) -> Vec<usize>,
    ) -> FixedBitSet {
        let mut waiting = vec![Vec::new(); self.ranges.len()];
        let mut missing = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            let places = near(column);
            missing.push(places.len());
            places.iter().for_each(|&it| waiting[it].push(index));
            pending.extend(places.is_empty().then(|| far(column)).into_iter().flatten());
        }
        let mut reached = FixedBitSet::with_capacity(self.ranges.len());
        while let Some(place) = pending.pop() {
            reached.insert(place);
            for index in std::mem::take(&mut waiting[place]) {
                missing[index] -= 1;
                if missing[index] == 0 {
                    pending.extend(far(&self.columns[index]));
                }
            }
        }
        let mut missing = missing.into_iter();
        self.columns.retain(|_| missing.next() == Some(0));
        reached
    }

    /// The second test. Returns the places that some solution leaves marked, if there is a solution.
    ///
    /// The constants are multiplied by a variable, the scale, which makes the equations homogeneous.
    /// Their solutions with a positive scale are the multiples of the true ones.
    fn strike_unbalanced(&mut self, effort: &mut Effort) -> Result<Option<Vec<usize>>, Limit> {
        let scale = self.columns.len();
        let above_least = |place: PlaceId| scale + 1 + 2 * place.index();
        let mut equations = Vec::new();
        for (effects, range) in self.effects_by_place().iter().zip(&self.ranges) {
            effort.spend(16 + 8 * effects.len())?;
            let (surplus, width) = (above_least(range.place), range.most - range.least);
            let excess = i128::from(self.start[range.place]) - i128::from(range.least);
            let terms = effects.terms().iter().copied();
            let slack = (surplus, -i128::from(width > 0));
            equations.push(terms.chain([(scale, excess), slack]).collect());
            if range.has_ceiling() && width > 0 {
                let within = [(surplus, 1), (surplus + 1, 1), (scale, -i128::from(width))];
                equations.push(Row::from_iter(within));
            }
        }
        let zero = always_zero(equations, &[], effort)?;
        let may_be_positive = |variable| zero.binary_search(&variable).is_err();
        let mut index = 0..;
        self.columns
            .retain(|_| index.next().is_some_and(may_be_positive));
        let is_marked = |range: &&Guard| {
            range.least > 0 || (range.most > 0 && may_be_positive(above_least(range.place)))
        };
        let marked = self.ranges.iter().filter(is_marked);
        Ok(may_be_positive(scale).then(|| marked.map(|range| range.place.index()).collect()))
    }

    /// Looks only at the places whose count at the end is given.
    fn has_whole_solution(&self, effort: &mut Effort) -> Result<bool, Limit> {
        let on_given = |row: &Row| {
            let mut row = row.clone();
            row.retain(|place| self.ranges[place].least == self.ranges[place].most);
            row
        };
        let change = |range: &Guard| {
            let change = i128::from(range.least) - i128::from(self.start[range.place]);
            (range.place.index(), change)
        };
        let target = on_given(&self.ranges.iter().map(change).collect());
        let effects = self.columns.iter().map(|it| on_given(&it.effect));
        is_whole_combination(target, effects, effort)
    }
}
