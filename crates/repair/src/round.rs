//! Tries single edits on one model: those that make it sound, and those that bring it closer.

use hashbrown::HashSet;
use joinwise_model::Model;
use joinwise_net::effort::repair::{PER_BATCH, STATES_PER_PROOF};
use joinwise_net::{Budget, Fault, Limit};
use rayon::prelude::*;

use super::cost::{self, REWIRING};
use super::operation::Operation;
use super::propose::{self, Neighbourhood};
use super::simulation::{Scenario, Score};
use super::subject::{Context, Subject, reading_effort};
use joinwise_diagnose::{Outcome, Strategy, decide};

/// The effort that a search has spent, counted in operations of simulated runs and never in time.
pub(super) struct Effort {
    pub spent: u64,
    pub allowed: u64,
}

impl Effort {
    pub fn left(&self) -> u64 {
        self.allowed.saturating_sub(self.spent)
    }
}

/// An edit that lowers the score.
pub(super) struct Candidate {
    pub operation: Operation,
    pub score: Score,
    /// Ranks edits of equal merit: by [`cost::of`], then by distance from the fault.
    pub cost: (u32, u32),
}

impl Candidate {
    /// It keeps every path of the model.
    pub fn is_plain(&self) -> bool {
        self.cost.0 < REWIRING
    }
}

pub(super) struct Round<'a> {
    pub subject: &'a Subject<'a>,
    context: &'a Context,
    scenarios: Vec<Scenario>,
    tried: HashSet<Operation>,
    /// Each was proved sound.
    pub repairs: Vec<(Candidate, Model)>,
    pub leads: Vec<Candidate>,
    /// The faults of edited models that the simulated runs had missed.
    pub counterexamples: Vec<Scenario>,
    /// Some edits were left untried for lack of effort.
    pub is_partial: bool,
}

impl<'a> Round<'a> {
    pub fn new(subject: &'a Subject<'a>, context: &'a Context) -> Self {
        Self {
            subject,
            context,
            scenarios: subject.baseline.scenarios.clone(),
            tried: HashSet::new(),
            repairs: Vec::new(),
            leads: Vec::new(),
            counterexamples: Vec::new(),
            is_partial: false,
        }
    }

    /// Tries the edits within `neighbourhood`, spending about `share` at most, until `wanted` are proved.
    /// Looking for leads as well costs more, since an edit is not dropped at its first fault.
    pub fn try_edits(
        &mut self,
        neighbourhood: Neighbourhood,
        seeks_leads: bool,
        wanted: usize,
        share: u64,
        effort: &mut Effort,
    ) -> Result<(), Limit> {
        let subject = self.subject;
        let stop = effort.allowed.min(effort.spent + share);
        // On a large model, a good edit in hand is worth more than the effort to better it.
        let early_stop = effort.spent + effort.allowed / 64;
        // Each batch is judged by the same scenarios, however many threads share it.
        let batch_size = (PER_BATCH / reading_effort(subject.model)).clamp(2, 64) as usize;
        let most_faults = if seeks_leads {
            subject.baseline.score.total().saturating_sub(1)
        } else {
            0
        };
        let mut operations = propose::operations(subject, neighbourhood).peekable();
        let mut faultless = Vec::new();
        while operations.peek().is_some()
            && effort.spent < stop
            && (neighbourhood != Neighbourhood::Far || self.repairs.len() < wanted)
        {
            let mut batch: Vec<Operation> = operations.by_ref().take(batch_size).collect();
            effort.spent += batch.len() as u64;
            batch.retain(|operation| {
                !self.tried.contains(operation)
                    && (!seeks_leads || self.tried.insert(operation.clone()))
            });
            for lead in self.screen(batch, most_faults, effort)? {
                match lead.score.faults == 0
                    && self.tried.insert(lead.operation.clone()) | seeks_leads
                {
                    true => faultless.push(lead),
                    false => self.leads.push(lead),
                }
            }
            let is_late = effort.spent >= early_stop;
            if neighbourhood == Neighbourhood::Far || is_late {
                self.prove(std::mem::take(&mut faultless), wanted, effort)?;
            }
            let has_repair = self.repairs.iter().any(|(lead, _)| lead.is_plain());
            if is_late && (has_repair || (seeks_leads && self.has_plain_lead())) {
                break;
            }
        }
        self.is_partial |= operations.peek().is_some() && effort.spent >= stop;
        self.prove(faultless, wanted, effort)
    }

    pub fn has_plain_lead(&self) -> bool {
        self.leads.iter().any(Candidate::is_plain)
    }

    fn budget(&self) -> &Budget {
        &self.context.options.budget
    }

    fn screen(
        &self,
        batch: Vec<Operation>,
        most_faults: u32,
        effort: &mut Effort,
    ) -> Result<Vec<Candidate>, Limit> {
        let subject = self.subject;
        let judge = |operation: Operation| {
            self.budget().check()?;
            let mut spent = 0;
            let score = subject.score(&operation, &self.scenarios, most_faults, &mut spent);
            Ok((operation, score, spent))
        };
        let judged: Vec<_> = batch
            .into_par_iter()
            .map(judge)
            .collect::<Result<_, Limit>>()?;
        let before = subject.baseline.score;
        let mut leads = Vec::new();
        for (operation, score, spent) in judged {
            effort.spent += spent;
            if let Some(score) = score.filter(|score| score.total() < before.total().max(1)) {
                let distance = operation
                    .elements()
                    .iter()
                    .take(2)
                    .map(|&element| subject.distance(element))
                    .max();
                leads.push(Candidate {
                    cost: (cost::of(&operation, subject.model), distance.unwrap_or(0)),
                    operation,
                    score,
                });
            }
        }
        Ok(leads)
    }

    /// Decides the likeliest of `candidates`, until `wanted` better ones are known to be repairs.
    fn prove(
        &mut self,
        mut candidates: Vec<Candidate>,
        wanted: usize,
        effort: &mut Effort,
    ) -> Result<(), Limit> {
        candidates.sort_by_key(|lead| (lead.score.unfired, lead.cost));
        for lead in candidates {
            let better = self
                .repairs
                .iter()
                .filter(|(repair, _)| repair.cost <= lead.cost);
            if better.count() >= wanted {
                continue;
            }
            self.is_partial |= effort.left() == 0;
            if effort.left() == 0 {
                break;
            }
            let is_refuted = !self.counterexamples.is_empty()
                && self
                    .subject
                    .score(&lead.operation, &self.counterexamples, 0, &mut effort.spent)
                    .is_none();
            let edited =
                (!is_refuted).then(|| self.subject.edited(&lead.operation, &mut effort.spent));
            match edited {
                Some(Some(model)) if self.is_sound(&model, effort)? => {
                    self.repairs.push((lead, model))
                }
                Some(None) => {}
                _ => self.leads.push(lead),
            }
        }
        Ok(())
    }

    fn is_sound(&mut self, model: &Model, effort: &mut Effort) -> Result<bool, Limit> {
        let Ok(goal) = &model.goal else {
            return Ok(false);
        };
        let state_effort = 8 + model.net.transition_count() as u64 / 8;
        let states = (effort.allowed / 4 / state_effort).min(STATES_PER_PROOF);
        let decision = decide(model, goal, Strategy::Ladder, &self.budget().capped(states));
        effort.spent += 2 * reading_effort(model) + decision.states.min(states) * state_effort;
        self.budget().check()?;
        match &decision.outcome {
            Outcome::Fault(Fault::Unbounded { run, cycle, .. }) => {
                (self.counterexamples).push(Scenario::along(model, run, cycle))
            }
            Outcome::Fault(fault) => (self.counterexamples)
                .extend(fault.run().map(|run| Scenario::along(model, run, &[]))),
            Outcome::Unknown(_) => self.is_partial = true,
            _ => {}
        }
        Ok(matches!(decision.outcome, Outcome::Sound))
    }
}
