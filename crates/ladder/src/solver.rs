//! Gates over an incremental SAT solver that stops when the budget does.

use std::cell::Cell;
use std::rc::Rc;

use joinwise_net::{Budget, Limit};
use rustsat::encodings::am1::{Encode, Ladder, Pairwise};
use rustsat::encodings::card::{BoundBoth, BoundLower, BoundUpper, Totalizer};
use rustsat::instances::{BasicVarManager, Cnf, ManageVars};
use rustsat::solvers::{Solve, SolveIncremental, SolverResult};
use rustsat::types::{Clause, Lit, TernaryVal};
use rustsat_batsat::BasicSolver;

/// A totalizer has about this many bytes of clauses for each input and each unit of its bound.
const TOTALIZER_BYTES: usize = 256;

/// Up to this many literals, a clause for each pair is no more than a ladder has.
const PAIRWISE_UP_TO: usize = 6;

pub struct Solver {
    sat: BasicSolver,
    variables: BasicVarManager,
    /// The clauses that the solver has not yet seen.
    pending: Cnf,
    budget: Budget,
    patience: Rc<Cell<u64>>,
    pub truth: Lit,
}

impl Solver {
    pub fn new(budget: &Budget) -> Self {
        Self::with_patience(budget, u64::MAX)
    }

    /// Gives up with [`Limit::States`] after about this many decisions in all.
    pub fn with_patience(budget: &Budget, decisions: u64) -> Self {
        let mut sat = BasicSolver::default();
        let patience = Rc::new(Cell::new(decisions));
        let (watched, left) = (budget.clone(), Rc::clone(&patience));
        sat.batsat_mut().cb_mut().set_stop(move || {
            left.set(left.get().saturating_sub(1));
            left.get() == 0 || watched.check().is_err()
        });
        let mut variables = BasicVarManager::default();
        let truth = variables.new_lit();
        let mut pending = Cnf::new();
        pending.add_unit(truth);
        Self {
            sat,
            variables,
            pending,
            budget: budget.clone(),
            patience,
            truth,
        }
    }

    pub fn fresh(&mut self) -> Lit {
        self.variables.new_lit()
    }

    /// From now on, one of `literals` holds.
    pub fn require(&mut self, literals: impl IntoIterator<Item = Lit>) {
        self.pending
            .add_clause(literals.into_iter().collect::<Clause>());
    }

    /// A literal that holds exactly when one of `inputs` does.
    pub fn any(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Lit {
        let inputs: Vec<Lit> = inputs
            .into_iter()
            .filter(|&input| input != !self.truth)
            .collect();
        match inputs[..] {
            [] => !self.truth,
            [only] => only,
            _ if inputs.contains(&self.truth) => self.truth,
            _ => {
                let output = self.fresh();
                for &input in &inputs {
                    self.require([!input, output]);
                }
                self.require(inputs.into_iter().chain([!output]));
                output
            }
        }
    }

    /// A literal that holds exactly when all of `inputs` do.
    pub fn all(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Lit {
        !self.any(inputs.into_iter().map(|input| !input))
    }

    /// A literal that holds exactly when one of the two does, and not the other.
    pub fn differ(&mut self, left: Lit, right: Lit) -> Lit {
        for (constant, other) in [(left, right), (right, left)] {
            if constant.var() == self.truth.var() {
                return if constant == self.truth {
                    !other
                } else {
                    other
                };
            }
        }
        let output = self.fresh();
        self.require([!left, !right, !output]);
        self.require([left, right, !output]);
        self.require([!left, right, output]);
        self.require([left, !right, output]);
        output
    }

    /// From now on, no two of `literals` hold.
    pub fn at_most_one(&mut self, literals: &[Lit]) -> Result<(), Limit> {
        let possible = literals
            .iter()
            .copied()
            .filter(|&literal| literal != !self.truth);
        let (clauses, variables) = (&mut self.pending, &mut self.variables);
        let encoded = match literals.len() {
            ..=PAIRWISE_UP_TO => possible.collect::<Pairwise>().encode(clauses, variables),
            _ => possible.collect::<Ladder>().encode(clauses, variables),
        };
        encoded.map_err(|_| Limit::Memory)
    }

    /// A literal that holds exactly when `count` or more of `inputs` do.
    pub fn at_least(&mut self, count: usize, inputs: &[Lit]) -> Result<Lit, Limit> {
        Ok(match count {
            0 => self.truth,
            1 => self.any(inputs.iter().copied()),
            _ if count == inputs.len() => self.all(inputs.iter().copied()),
            _ if count > inputs.len() => !self.truth,
            _ => {
                self.budget
                    .check_room_for(count * inputs.len() * TOTALIZER_BYTES)?;
                // Within these bounds, the encoding can only fail to allocate.
                self.totalize(count, inputs).ok_or(Limit::Memory)?
            }
        })
    }

    fn totalize(&mut self, count: usize, inputs: &[Lit]) -> Option<Lit> {
        let mut sum: Totalizer = inputs.iter().copied().collect();
        sum.encode_both(count - 1..=count, &mut self.pending, &mut self.variables)
            .ok()?;
        let output = self.fresh();
        for enough in sum.enforce_lb(count).ok()? {
            self.require([!output, enough]);
        }
        for too_few in sum.enforce_ub(count - 1).ok()? {
            self.require([output, too_few]);
        }
        Some(output)
    }

    /// Whether all of `assumptions` can hold. If so, [`Solver::holds`] reads the solution.
    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<bool, Limit> {
        for clause in std::mem::take(&mut self.pending) {
            self.budget.check()?;
            self.sat.add_clause(clause).map_err(|_| Limit::Memory)?;
        }
        self.budget.check()?;
        match self.sat.solve_assumps(assumptions) {
            Ok(SolverResult::Sat) => Ok(true),
            Ok(SolverResult::Unsat) => Ok(false),
            _ if self.patience.get() == 0 => Err(Limit::States),
            // Memory is the one limit that can have passed by the time it is asked for again.
            _ => Err(self.budget.check().err().unwrap_or(Limit::Memory)),
        }
    }

    /// Keeps those of `candidates` whose literal holds in no solution.
    pub fn keep_impossible<T>(&mut self, candidates: &mut Vec<(T, Lit)>) -> Result<(), Limit> {
        while !candidates.is_empty() {
            let is_asked = self.fresh();
            let literals = candidates.iter().map(|&(_, literal)| literal);
            self.require(literals.chain([!is_asked]));
            let is_possible = self.solve(&[is_asked])?;
            self.require([!is_asked]);
            if !is_possible {
                break;
            }
            candidates.retain(|&(_, literal)| !self.holds(literal));
        }
        Ok(())
    }

    pub fn holds(&self, literal: Lit) -> bool {
        matches!(self.sat.lit_val(literal), Ok(TernaryVal::True))
    }
}
