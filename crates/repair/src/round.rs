//! Tries single edits on one model: those that make it sound, and those that bring it closer.
//!
//! Each edit is screened by the simulated runs. One that leaves no fault in them is decided, and if
//! that finds a fault after all, its run screens the edits to come. The likeliest edits go first, so
//! that the round can end soon after its first repair.

use hashbrown::HashSet;
use joinwise_diagnose::Outcome;
use joinwise_model::Model;
use joinwise_net::effort::repair::{ON_ALTERNATIVES, PER_BATCH};
use joinwise_net::{Fault, Limit};
use rayon::prelude::*;

use super::cost::{self, CERTAIN, Cost, Grade};
use super::operation::Operation;
use super::propose::{self, Neighbourhood, Operations};
use super::simulation::{Scenario, Score};
use super::subject::Subject;

/// The work of a search, counted in steps of simulated runs and never in time.
pub(super) struct Work {
    pub spent: u64,
    pub allowed: u64,
    /// Some edits were left untried for lack of effort.
    pub is_partial: bool,
}

impl Work {
    /// Whether there is effort for a further edit, up to `stop`.
    pub fn goes_on(&mut self, stop: u64) -> bool {
        let goes_on = self.spent < self.allowed.min(stop);
        self.is_partial |= !goes_on;
        goes_on
    }
}

/// An edit that lowers the score.
pub(super) struct Candidate {
    pub operation: Operation,
    pub score: Score,
    pub cost: Cost,
    /// From the fault. It ranks edits of equal cost.
    pub distance: u32,
    /// The edited model, if it was read and may be sound.
    edited: Option<Model>,
}

pub(super) struct Round<'a> {
    subject: &'a Subject<'a>,
    work: &'a mut Work,
    /// How many repairs are sought.
    wanted: usize,
    /// Each with whether it was tried as a lead.
    tried: HashSet<(Operation, bool)>,
    pub found: Found,
}

#[derive(Default)]
pub(super) struct Found {
    /// The likeliest first. Each was proved sound.
    pub repairs: Vec<(Candidate, Model)>,
    /// The edits that mend a part.
    pub leads: Vec<Candidate>,
    /// The faults of edited models that the simulated runs had missed.
    pub counterexamples: Vec<Scenario>,
}

impl<'a> Round<'a> {
    pub fn new(subject: &'a Subject<'a>, work: &'a mut Work, wanted: usize) -> Self {
        Self {
            subject,
            work,
            wanted,
            tried: HashSet::new(),
            found: Found::default(),
        }
    }

    pub fn run(&mut self) -> Result<(), Limit> {
        use Neighbourhood::{Anywhere, Far, Near};
        let effort = self.subject.context.effort;
        if self.subject.chain.operations.is_empty() {
            // A single edit is better than a chain, so it is sought far and wide.
            self.pass(Near, true, effort / 4)?;
            self.pass(
                Anywhere,
                false,
                effort / if self.has_plain_lead() { 16 } else { 8 },
            )?;
            if self.wants((Grade::Rewiring, 0)) {
                self.pass(
                    Far,
                    false,
                    effort / if self.has_plain_lead() { 8 } else { 4 },
                )?;
            }
        } else {
            self.pass(Near, true, effort / 8)?;
        }
        for neighbourhood in [Anywhere, Far] {
            if self.found.repairs.is_empty() && self.found.leads.is_empty() {
                self.pass(neighbourhood, true, effort / 16)?;
            }
        }
        Ok(())
    }

    /// Tries the edits of a neighbourhood, spending about `share` at most. Looking for leads as well
    /// costs more, since an edit is not dropped at its first fault.
    fn pass(
        &mut self,
        neighbourhood: Neighbourhood,
        seeks_leads: bool,
        share: u64,
    ) -> Result<(), Limit> {
        let (subject, began) = (self.subject, self.work.spent);
        let before = subject.baseline.score;
        let most_faults = u32::from(seeks_leads) * before.total().saturating_sub(1);
        let mut operations = propose::operations(subject, neighbourhood);
        let mut doubtful = Vec::new();
        loop {
            let batch = self.next_batch(&mut operations, seeks_leads, began + share);
            if batch.is_empty() {
                break;
            }
            for candidate in self.screen(batch, most_faults)? {
                match candidate.score {
                    _ if candidate.cost == CERTAIN => self.prove(candidate)?,
                    Score { faults: 1.., .. } => self.found.leads.push(candidate),
                    // It has probably cut off a task.
                    Score { unfired, .. }
                        if unfired > before.unfired && candidate.cost.0 > Grade::Slip =>
                    {
                        doubtful.push(candidate)
                    }
                    _ => self.prove(candidate)?,
                }
            }
            // On a large model, a good lead in hand is worth more than the effort to better it.
            let is_late = self.work.spent - began >= PER_BATCH;
            if is_late && seeks_leads && self.has_plain_lead() {
                break;
            }
        }
        doubtful.sort_by_key(|it| (it.score.unfired, it.cost, it.distance));
        doubtful.into_iter().try_for_each(|it| self.prove(it))
    }

    fn has_plain_lead(&self) -> bool {
        self.found
            .leads
            .iter()
            .any(|it| it.cost.0 < Grade::Rewiring)
    }

    /// Whether a repair of this cost would be offered beside those in hand.
    fn wants(&self, cost: Cost) -> bool {
        let mut known = self.found.repairs.iter().map(|(repair, _)| repair.cost);
        known.clone().filter(|&other| other <= cost).count() < self.wanted
            && known.all(|(grade, _)| grade.admits(cost.0))
    }

    /// A short search takes one edit at a time, and so starts no thread. The size of a batch never
    /// depends on the number of threads.
    fn next_batch(
        &mut self,
        operations: &mut Operations<'_>,
        seeks_leads: bool,
        stop: u64,
    ) -> Vec<Operation> {
        let subject = self.subject;
        let size = match self.work.spent < PER_BATCH {
            true => 1,
            false => (PER_BATCH / subject.reading_effort).clamp(2, 64) as usize,
        };
        let mut batch = Vec::new();
        while batch.len() < size
            && let Some(operation) = operations.next()
            && self.work.goes_on(stop)
        {
            // The rules of a chart follow its paths.
            self.work.spent += 16
                + subject
                    .chart
                    .as_ref()
                    .map_or(0, |_| subject.reading_effort / 128);
            let is_wanted = subject.permits(&operation)
                && (self.found.repairs.is_empty() || self.wants(cost::of(subject, &operation)))
                && !self.tried.contains(&(operation.clone(), true))
                && self.tried.insert((operation.clone(), seeks_leads));
            batch.extend(is_wanted.then_some(operation));
        }
        batch
    }

    /// Those that lower the score, the likeliest first.
    fn screen(&mut self, batch: Vec<Operation>, most_faults: u32) -> Result<Vec<Candidate>, Limit> {
        let subject = self.subject;
        let before = subject.baseline.score;
        // A new choice leaves tasks unfired merely because the runs are few.
        let is_progress = |it: &Candidate| {
            it.cost == CERTAIN
                || it.score.total() < before.total().max(1)
                || (it.score.faults == 0 && before.faults > 0 && it.cost.0 <= Grade::Slip)
        };
        let judge = |operation: Operation| {
            subject.context.options.budget.check()?;
            let mut spent = 0;
            let scored = subject.score(
                &operation,
                &subject.baseline.scenarios,
                most_faults,
                &mut spent,
            );
            let candidate = scored.map(|(score, edited)| Candidate {
                cost: cost::of(subject, &operation),
                distance: subject.distance_of(&operation),
                edited: edited.filter(|_| score.faults == 0),
                operation,
                score,
            });
            Ok((candidate.filter(is_progress), spent))
        };
        let judged: Result<Vec<_>, Limit> = match batch.len() {
            1 => batch.into_iter().map(judge).collect(),
            _ => batch.into_par_iter().map(judge).collect(),
        };
        let mut candidates = Vec::new();
        for (candidate, spent) in judged? {
            self.work.spent += spent;
            candidates.extend(candidate);
        }
        candidates.sort_by_key(|it| (it.cost, it.distance));
        Ok(candidates)
    }

    /// Decides the edited model. An edit that is no repair may still be a lead.
    fn prove(&mut self, mut candidate: Candidate) -> Result<(), Limit> {
        if !self.wants(candidate.cost) || !self.work.goes_on(u64::MAX) {
            return Ok(());
        }
        let (subject, spent) = (self.subject, &mut self.work.spent);
        let (operation, known) = (&candidate.operation, &mut self.found.counterexamples);
        let edited = candidate.edited.take();
        if !known.is_empty() && subject.score(operation, known, 0, spent).is_none() {
            self.found.leads.push(candidate);
            return Ok(());
        }
        let Some(model) = edited.or_else(|| subject.edited(operation, spent)) else {
            return Ok(());
        };
        match subject.context.decide(&model, spent).map(|it| it.outcome) {
            Some(Outcome::Sound) => {
                self.keep(candidate, model);
                return Ok(());
            }
            Some(Outcome::Fault(Fault::Unbounded { run, cycle, .. })) => {
                known.push(Scenario::along(&model, &run, &cycle))
            }
            Some(Outcome::Fault(fault)) => {
                known.extend(fault.run().map(|run| Scenario::along(&model, run, &[])))
            }
            Some(Outcome::Unknown(_)) => self.work.is_partial = true,
            _ => {}
        }
        self.found.leads.push(candidate);
        subject.context.options.budget.check()
    }

    fn keep(&mut self, repair: Candidate, model: Model) {
        let subject = self.subject;
        let further = match (repair.cost.0, subject.chain.operations.is_empty()) {
            (Grade::Evident | Grade::Slip, true) => ON_ALTERNATIVES,
            // Only less likely edits are left, and on a large model too few of them could be read.
            (Grade::Guess, true) => ON_ALTERNATIVES.saturating_sub(3 * subject.reading_effort),
            // A better chain, or something better than rewiring, is worth as much effort again.
            _ => self.work.spent.max(subject.context.effort / 32),
        };
        self.work.allowed = self.work.allowed.min(self.work.spent + further);
        let repairs = &mut self.found.repairs;
        if repairs
            .iter()
            .all(|(_, other)| other.source.text != model.source.text)
        {
            repairs.push((repair, model));
        }
        repairs.sort_by_key(|(it, _)| (it.cost, it.distance));
        let best = repairs[0].0.cost.0;
        repairs.retain(|(it, _)| best.admits(it.cost.0));
        repairs.truncate(self.wanted);
    }
}
