//! Which flows an inclusive split can take together.
//!
//! There can be exponentially many such sets. So the flows fall into groups that share no unknown
//! and choose independently, and only a group's own choices are listed.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use joinwise_net::effort::formats as effort;
use petgraph::unionfind::UnionFind;

use crate::circuit::{Lit, negated};
use crate::{Split, TooHard};

/// Flows of which the split takes one of `choices`, whatever it takes of other groups.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    pub flows: Vec<usize>,
    pub choices: Vec<Choice>,
}

/// All of `taken`, any of `optional`, and no other flow of the group.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    pub taken: Vec<usize>,
    pub optional: Vec<usize>,
}

impl Group {
    /// Any subset of the flows.
    pub fn free(flows: Vec<usize>) -> Self {
        let choices = vec![Choice::any_of(flows.clone())];
        Self { flows, choices }
    }

    pub fn can_take_none(&self) -> bool {
        self.choices.iter().any(|choice| choice.taken.is_empty())
    }

    /// The same group, with `names[flow]` for each flow.
    pub fn renamed(mut self, names: &[usize]) -> Self {
        let chosen =
            (self.choices.iter_mut()).flat_map(|it| it.taken.iter_mut().chain(&mut it.optional));
        for flow in chosen.chain(&mut self.flows) {
            *flow = names[*flow];
        }
        self
    }

    pub fn is_free(&self) -> bool {
        let is_whole = |choice: &Choice| choice.optional.len() == self.flows.len();
        self.choices.iter().any(is_whole)
    }
}

impl Choice {
    fn any_of(optional: Vec<usize>) -> Self {
        let taken = Vec::new();
        Self { taken, optional }
    }
}

impl Split<'_> {
    /// The flows, parted so that no two parts depend on one variable or opaque part.
    pub fn independent_parts(&self) -> Vec<Vec<usize>> {
        let mut related = UnionFind::new(self.conditions.len());
        let mut first_reader = HashMap::new();
        for (flow, condition) in self.conditions.iter().enumerate() {
            let leaves = condition.expression.leaves();
            for unknown in leaves.filter_map(|leaf| self.encoder.unknown(leaf)) {
                related.union(*first_reader.entry(unknown).or_insert(flow), flow);
            }
        }
        let mut parts: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (flow, part) in related.into_labeling().into_iter().enumerate() {
            parts.entry(part).or_default().push(flow);
        }
        parts.into_values().collect()
    }

    /// The sets of these flows whose conditions can hold together.
    pub fn compatible_sets(&mut self, flows: &[usize]) -> Result<Group, TooHard> {
        let is_new = self.encoder.circuit.fresh();
        let mut sets: Vec<Vec<usize>> = Vec::new();
        while self.encoder.circuit.allows(&[is_new])? {
            check_count(sets.len(), flows)?;
            let (set, others) = self.grown_solution(flows)?;
            let others = self.literals(&others);
            self.encoder
                .circuit
                .require(others.into_iter().chain([!is_new]));
            sets.push(set);
        }
        sets.sort_unstable();
        Ok(Group {
            flows: flows.to_vec(),
            choices: sets.into_iter().map(Choice::any_of).collect(),
        })
    }

    /// The sets of these flows whose conditions, and no others, are true for some values.
    pub fn outcomes(&mut self, flows: &[usize]) -> Result<Group, TooHard> {
        let is_new = self.encoder.circuit.fresh();
        let mut sets = Vec::new();
        while self.encoder.circuit.allows(&[is_new])? {
            check_count(sets.len(), flows)?;
            let (set, others) = self.solution(flows);
            let differs = [
                negated(&self.literals(&set)),
                self.literals(&others),
                vec![!is_new],
            ];
            self.encoder.circuit.require(differs.concat());
            sets.push(set);
        }
        let flows = flows.to_vec();
        if sets.len().checked_ilog2() == Some(flows.len() as u32) {
            return Ok(Group::free(flows));
        }
        sets.sort_unstable();
        let only = |taken| Choice {
            taken,
            optional: Vec::new(),
        };
        let choices = sets.into_iter().map(only).collect();
        Ok(Group { flows, choices })
    }

    /// The flows that are true in the last solution, and the others.
    fn solution(&self, flows: &[usize]) -> (Vec<usize>, Vec<usize>) {
        (flows.iter()).partition(|&&flow| self.encoder.circuit.holds(self.is_true[flow]))
    }

    /// As [`Split::solution`], once no further flow can be made true.
    fn grown_solution(&mut self, flows: &[usize]) -> Result<(Vec<usize>, Vec<usize>), TooHard> {
        loop {
            let (set, others) = self.solution(flows);
            let (mut more, further) = (self.literals(&set), self.literals(&others));
            let has_further = self.encoder.circuit.fresh();
            self.encoder
                .circuit
                .require(further.into_iter().chain([!has_further]));
            more.push(has_further);
            let has_grown = self.encoder.circuit.allows(&more)?;
            self.encoder.circuit.require([!has_further]);
            if !has_grown {
                return Ok((set, others));
            }
        }
    }

    fn literals(&self, flows: &[usize]) -> Vec<Lit> {
        flows.iter().map(|&flow| self.is_true[flow]).collect()
    }
}

fn check_count(sets: usize, flows: &[usize]) -> Result<(), TooHard> {
    let fits = sets < flows.len() + effort::CONDITION_COMBINATIONS;
    fits.then_some(()).ok_or(TooHard)
}
