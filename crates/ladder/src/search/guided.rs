//! Looks for a deadlock that takes many particular choices at once, which chance does not find.
//!
//! A SAT solver picks transitions, each at most once, such that the marking equation gives a marking
//! which enables nothing and is not final, and such that no siphon of one place is drawn on while it
//! is empty. The equation knows no order, so that is only a hint: runs that prefer those transitions
//! show whether there is something to it. This rung never proves a net sound.

use fixedbitset::FixedBitSet;
use hashbrown::HashMap;
use joinwise_net::effort::Effort;
use joinwise_net::effort::ladder::{GUIDED_ARC_WEIGHT, RUNS_PER_HINT};
use joinwise_net::{Change, Fault, Limit, Marking, PlaceId, Rule, TransitionId};
use rustsat::types::Lit;

use super::problem::Problem;
use super::runs::Runs;
use crate::solver::Solver;

/// What a clause costs in steps. A decision of the solver costs as much, and more on a large net.
const CLAUSE_COST: usize = 64;
/// With less effort than this, in passes over the net, the clauses would not even get written.
const SETUP_PASSES: usize = 4 * CLAUSE_COST;

pub(super) fn refute(
    problem: &Problem,
    runs: &mut Runs,
    effort: &mut Effort,
) -> Result<Option<Fault>, Limit> {
    if effort.left() < (SETUP_PASSES * problem.rules.size()) as u64 {
        return Ok(None);
    }
    for (start, marking) in problem.goal.starts.iter().enumerate() {
        let mut equation = Equation::new(problem, marking, effort);
        equation.require_deadlock(effort)?;
        while equation.solver.solve(&[])? {
            let hint = equation.hint();
            let mut unfired = hint.clone();
            for _ in 0..RUNS_PER_HINT {
                unfired.clone_from(&hint);
                if let Some(fault) = runs.follow(start, &mut unfired, effort)? {
                    return Ok(Some(fault));
                }
            }
            let refuted = if unfired.is_clear() { hint } else { unfired };
            equation
                .solver
                .require(refuted.ones().map(|step| !equation.fires[step]));
        }
    }
    Ok(None)
}

struct Equation<'a> {
    problem: &'a Problem<'a>,
    start: &'a Marking,
    solver: Solver,
    /// By transition.
    fires: Vec<Lit>,
    /// The place ends with at least so many tokens.
    levels: HashMap<(PlaceId, i64), Lit>,
}

impl<'a> Equation<'a> {
    fn new(problem: &'a Problem<'a>, start: &'a Marking, effort: &Effort) -> Self {
        let decision_cost = (CLAUSE_COST + problem.rules.size() / 256) as u64;
        let mut solver = Solver::with_patience(effort.budget(), effort.left() / decision_cost);
        let is_countable = |rule: &Rule| {
            let mut changes = rule.effects.iter().map(|effect| effect.change);
            changes.all(
                |change| matches!(change, Change::Add(delta) if delta.abs() <= GUIDED_ARC_WEIGHT),
            )
        };
        let rules = &problem.rules;
        let variable = |step: TransitionId| {
            if is_countable(&rules[step]) {
                solver.fresh()
            } else {
                !solver.truth
            }
        };
        let fires = rules.transitions().map(variable).collect();
        Self {
            problem,
            start,
            solver,
            fires,
            levels: HashMap::new(),
        }
    }

    fn require_deadlock(&mut self, effort: &mut Effort) -> Result<(), Limit> {
        let problem = self.problem;
        let rules = &problem.rules;
        let mut is_supplied = Vec::new();
        for place in rules.places() {
            let is_not_negative = self.at_least(place, 0, effort)?;
            self.solver.require([is_not_negative]);
            let raisers = rules[place]
                .raisers
                .iter()
                .map(|step| self.fires[step.index()]);
            let is_marked = (self.start[place] > 0).then_some(self.solver.truth);
            is_supplied.push(self.solver.any(raisers.chain(is_marked)));
        }
        for step in rules.transitions() {
            let mut failing = Vec::new();
            for guard in &rules[step].guards {
                if guard.least > 0 {
                    self.solver
                        .require([!self.fires[step.index()], is_supplied[guard.place.index()]]);
                    failing.push(!self.at_least(guard.place, guard.least.into(), effort)?);
                }
                if guard.has_ceiling() {
                    failing.push(self.at_least(guard.place, i64::from(guard.most) + 1, effort)?);
                }
            }
            self.solver.require(failing);
        }
        // One token out of place is the usual way not to be final, and enough for a hint.
        let strays = problem
            .resting
            .zeroes()
            .map(|place| self.at_least(PlaceId::new(place), 1, effort));
        let strays = strays.collect::<Result<Vec<_>, _>>()?;
        self.solver.require(strays);
        Ok(())
    }

    /// Counts each token that is given, and each that is not taken.
    fn at_least(&mut self, place: PlaceId, tokens: i64, effort: &mut Effort) -> Result<Lit, Limit> {
        if let Some(&known) = self.levels.get(&(place, tokens)) {
            return Ok(known);
        }
        let rules = &self.problem.rules;
        let (mut units, mut wanted) = (Vec::new(), tokens - i64::from(self.start[place]));
        for &step in rules[place].raisers.iter().chain(&rules[place].lowerers) {
            let fires = self.fires[step.index()];
            if let Some(Change::Add(delta)) = rules[step].effect_on(place).map(|it| it.change)
                && fires != !self.solver.truth
            {
                let unit = if delta > 0 { fires } else { !fires };
                units.extend(std::iter::repeat_n(unit, delta.unsigned_abs() as usize));
                wanted -= delta.min(0);
            }
        }
        let wanted = usize::try_from(wanted).unwrap_or(0);
        let nearest_end = wanted.min(units.len().saturating_sub(wanted));
        effort.spend(CLAUSE_COST * units.len() * (1 + nearest_end))?;
        let level = match 2 * wanted > units.len() && wanted <= units.len() {
            true => {
                let missing: Vec<Lit> = units.iter().map(|&unit| !unit).collect();
                !self.solver.at_least(units.len() - wanted + 1, &missing)?
            }
            false => self.solver.at_least(wanted, &units)?,
        };
        self.levels.insert((place, tokens), level);
        Ok(level)
    }

    fn hint(&self) -> FixedBitSet {
        let mut chosen = FixedBitSet::with_capacity(self.fires.len());
        chosen.extend((0..self.fires.len()).filter(|&step| self.solver.holds(self.fires[step])));
        chosen
    }
}
