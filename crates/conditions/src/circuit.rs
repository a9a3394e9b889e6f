//! Gates over an incremental SAT solver whose effort is capped.

pub(crate) use batsat::Lit;
use batsat::{Callbacks, ClauseKind, Solver, SolverInterface, SolverOpts, lbool};
use joinwise_net::Budget;
use joinwise_net::effort::formats as effort;

use crate::TooHard;

struct Allowance {
    conflicts: usize,
    budget: Budget,
}

impl Callbacks for Allowance {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            let left = self.conflicts.saturating_sub(1);
            self.conflicts = self.budget.check().map_or(0, |()| left);
        }
    }

    fn stop(&self) -> bool {
        self.conflicts == 0
    }
}

pub(crate) struct Circuit {
    solver: Solver<Allowance>,
    clauses: usize,
    clause: Vec<Lit>,
    pub truth: Lit,
}

impl Circuit {
    pub fn new(budget: &Budget) -> Self {
        let allowance = Allowance {
            conflicts: effort::CONDITION_CONFLICTS,
            budget: budget.clone(),
        };
        let mut solver = Solver::new(SolverOpts::default(), allowance);
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Self {
            solver,
            clauses: 0,
            clause: Vec::new(),
            truth,
        }
    }

    pub fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn check_effort(&self) -> Result<(), TooHard> {
        let fits = self.clauses <= effort::CONDITION_CLAUSES
            && self.solver.num_propagations() <= effort::CONDITION_PROPAGATIONS;
        fits.then_some(()).ok_or(TooHard)
    }

    /// From now on, one of `literals` holds.
    pub fn require(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.clauses += 1;
        self.clause.clear();
        self.clause.extend(literals);
        self.solver.add_clause_reuse(&mut self.clause);
    }

    /// A literal that holds exactly when all of `inputs` do.
    pub fn all(&mut self, inputs: &[Lit]) -> Lit {
        if let [only] = inputs {
            return *only;
        }
        let output = self.fresh();
        for &input in inputs {
            self.require([!output, input]);
        }
        self.require(inputs.iter().map(|&input| !input).chain([output]));
        output
    }

    /// A literal that holds exactly when one of `inputs` does.
    pub fn any(&mut self, inputs: &[Lit]) -> Lit {
        !self.all(&negated(inputs))
    }

    /// Whether all of `assumptions` can hold. If so, [`Circuit::holds`] reads the solution.
    pub fn allows(&mut self, assumptions: &[Lit]) -> Result<bool, TooHard> {
        self.check_effort()?;
        let answer = self.solver.solve_limited(assumptions);
        let is_answered = answer != lbool::UNDEF;
        is_answered.then_some(answer == lbool::TRUE).ok_or(TooHard)
    }

    pub fn holds(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }

    /// Those of `candidates`, by position, that rule out `given`, with none to spare. All of them
    /// together must do so. The earlier ones are kept where there is a choice.
    pub fn least_conflict(
        &mut self,
        given: &[Lit],
        candidates: &[Lit],
    ) -> Result<Vec<usize>, TooHard> {
        let mut needed: Vec<usize> = (0..candidates.len()).collect();
        for spared in (0..candidates.len()).rev() {
            let Ok(position) = needed.binary_search(&spared) else {
                continue;
            };
            needed.remove(position);
            let kept = needed.iter().map(|&at| candidates[at]);
            let assumptions: Vec<Lit> = given.iter().copied().chain(kept).collect();
            if self.allows(&assumptions)? {
                needed.insert(position, spared);
            } else {
                needed.retain(|&at| self.solver.unsat_core_contains_var(candidates[at].var()));
            }
        }
        Ok(needed)
    }
}

pub(crate) fn negated(literals: &[Lit]) -> Vec<Lit> {
    literals.iter().map(|&literal| !literal).collect()
}
