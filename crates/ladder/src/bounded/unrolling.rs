//! The runs of a net up to some depth, as clauses.
//!
//! A step fires any set of enabled transitions that are pairwise independent. Runs that differ only
//! in the order of independent transitions end alike, so the clauses admit just one of them: that in
//! which everything fires as early as it can (their Foata normal form). A transition past the first
//! step must therefore depend on one in the step before. A step may be empty, and then so are all
//! that follow.
//!
//! A place gets another bit only once some run needs it, so a safe place stays one literal however
//! deep the search goes.

use joinwise_net::{Budget, Limit, Marking, Net, Run, TransitionId};
use rustsat::types::Lit;

use super::counter::Counter;
use crate::solver::Solver;

pub(super) struct Unrolling<'a> {
    net: &'a Net,
    budget: &'a Budget,
    pub solver: Solver,
    /// One for each start marking.
    starts: Vec<Lit>,
    /// The transitions that each step may fire.
    steps: Vec<Vec<(TransitionId, Lit)>>,
    /// After the last step, by place.
    pub marking: Vec<Counter>,
    /// After the last step, by transition.
    pub enabled: Vec<Lit>,
    /// By transition: it is enabled, and could not have been moved to an earlier step.
    due: Vec<Lit>,
    /// The last step is not empty.
    pub has_moved: Lit,
}

impl<'a> Unrolling<'a> {
    pub fn new(net: &'a Net, starts: &[Marking], budget: &'a Budget) -> Result<Self, Limit> {
        let mut solver = Solver::new(budget);
        let choices: Vec<Lit> = match starts {
            [_] => vec![solver.truth],
            _ => starts.iter().map(|_| solver.fresh()).collect(),
        };
        solver.require(choices.iter().copied());
        solver.at_most_one(&choices)?;
        let marking = net.places().map(|place| {
            budget.check()?;
            let counts = starts.iter().map(|start| start[place]);
            let counts = choices.iter().copied().zip(counts);
            Ok(Counter::one_of(&mut solver, counts))
        });
        let mut runs = Self {
            net,
            budget,
            marking: marking.collect::<Result<_, Limit>>()?,
            has_moved: solver.truth,
            solver,
            starts: choices,
            steps: Vec::new(),
            enabled: Vec::new(),
            due: Vec::new(),
        };
        runs.find_enabled()?;
        runs.due = runs.enabled.clone();
        Ok(runs)
    }

    pub fn depth(&self) -> usize {
        self.steps.len()
    }

    /// Whether some run needs more steps than there are.
    pub fn goes_on(&mut self) -> Result<bool, Limit> {
        let is_due = self.solver.any(self.due.iter().copied());
        self.solver.solve(&[is_due])
    }

    pub fn add_step(&mut self) -> Result<(), Limit> {
        let solver = &mut self.solver;
        let mut fires = vec![!solver.truth; self.net.transition_count()];
        let mut step = Vec::new();
        let mut changes = vec![Vec::new(); self.net.place_count()];
        let mut tests = vec![Vec::new(); self.net.place_count()];
        for (transition, &is_due) in self.net.transitions().zip(&self.due) {
            if is_due == !solver.truth {
                continue;
            }
            self.budget.check()?;
            let is_fired = solver.fresh();
            solver.require([!is_fired, is_due]);
            fires[transition.index()] = is_fired;
            step.push((transition, is_fired));
            let rule = self.net.rule(transition);
            for effect in &rule.effects {
                changes[effect.place.index()].push((is_fired, effect.change));
            }
            for place in rule.tested() {
                tests[place.index()].push(is_fired);
            }
        }
        self.has_moved = solver.any(fires.iter().copied());
        self.steps.push(step);

        let mut uses = Vec::new();
        let mut carries = Vec::new();
        for (place, (changes, tests)) in changes.into_iter().zip(tests).enumerate() {
            self.budget.check()?;
            let changers: Vec<Lit> = changes.iter().map(|&(fires, _)| fires).collect();
            solver.at_most_one(&changers)?;
            let (is_changed, is_tested) = (solver.any(changers), solver.any(tests));
            solver.at_most_one(&[is_changed, is_tested])?;
            uses.push(Use {
                is_changed,
                is_tested,
            });
            let carry = self.marking[place].apply(solver, &changes);
            carries.extend(carry.map(|carry| (place, carry)));
        }
        self.drop_unused(carries)?;
        self.find_enabled()?;
        self.find_due(&fires, &uses)
    }

    /// The run that the solver has just found.
    pub fn solution(&self) -> Run {
        let holds = |&literal: &Lit| self.solver.holds(literal);
        let fired = self
            .steps
            .iter()
            .flatten()
            .filter(|(_, fires)| holds(fires));
        Run {
            start: self.starts.iter().position(holds).unwrap_or(0),
            steps: fired.map(|&(transition, _)| transition).collect(),
        }
    }

    /// By transition, a literal for each step in which it may fire.
    pub fn firings(&self) -> Vec<Vec<Lit>> {
        let mut firings = vec![Vec::new(); self.net.transition_count()];
        for &(transition, fires) in self.steps.iter().flatten() {
            firings[transition.index()].push(fires);
        }
        firings
    }

    fn drop_unused(&mut self, mut carries: Vec<(usize, Lit)>) -> Result<(), Limit> {
        self.solver.keep_impossible(&mut carries)?;
        for (place, _) in carries {
            self.marking[place].narrow(&mut self.solver);
        }
        let fits = self.marking.iter().all(Counter::fits_a_marking);
        fits.then_some(()).ok_or(Limit::Tokens)
    }

    fn find_enabled(&mut self) -> Result<(), Limit> {
        self.enabled.clear();
        for transition in self.net.transitions() {
            self.budget.check()?;
            let is_enabled = self.is_enabled(transition);
            self.enabled.push(is_enabled);
        }
        Ok(())
    }

    fn is_enabled(&mut self, transition: TransitionId) -> Lit {
        let (mut conditions, solver) = (Vec::new(), &mut self.solver);
        for guard in &self.net.rule(transition).guards {
            let count = &self.marking[guard.place.index()];
            conditions.push(count.at_least(solver, guard.least));
            if guard.has_ceiling() {
                conditions.push(!count.at_least(solver, guard.most + 1));
            }
        }
        solver.all(conditions)
    }

    fn find_due(&mut self, fires: &[Lit], uses: &[Use]) -> Result<(), Limit> {
        for (index, rule) in self.net.rules().iter().enumerate() {
            self.budget.check()?;
            let changed = rule.effects.iter().map(|it| &uses[it.place.index()]);
            let tested = rule.tested().map(|place| &uses[place.index()]);
            let reasons = changed
                .flat_map(|used| [used.is_changed, used.is_tested])
                .chain(tested.map(|used| used.is_changed))
                .chain([fires[index]]);
            let had_to_wait = self.solver.any(reasons);
            self.due[index] = self.solver.all([self.enabled[index], had_to_wait]);
        }
        Ok(())
    }
}

/// What one step does with one place.
struct Use {
    is_changed: Lit,
    is_tested: Lit,
}
