//! Tries single edits on one model: those that make it sound, and those that bring it closer.

use hashbrown::HashSet;
use joinwise_model::Model;
use joinwise_net::{Answer, Budget, Fault, Limit};
use rayon::prelude::*;

use super::oddity::{self, REWIRING};
use super::propose::{self, Reach};
use super::scene::{Scene, Setting, reading_effort};
use super::step::Step;
use super::trial::{Machine, Scenario, Score};
use joinwise_diagnose::joins;

/// The effort that a search has spent, counted in steps of trial runs and never in time.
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
pub(super) struct Lead {
    pub step: Step,
    pub score: Score,
    /// Ranks edits of equal merit: by [`oddity::of`], then by distance from the fault.
    pub oddity: (u32, u32),
}

impl Lead {
    /// It keeps every path of the model.
    pub fn is_plain(&self) -> bool {
        self.oddity.0 < REWIRING
    }
}

pub(super) struct Round<'a> {
    pub scene: &'a Scene<'a>,
    setting: &'a Setting,
    scenarios: Vec<Scenario>,
    tried: HashSet<Step>,
    /// Each was proved sound.
    pub repairs: Vec<(Lead, Model)>,
    pub leads: Vec<Lead>,
    /// The faults of edited models that the trial runs had missed.
    pub lessons: Vec<Scenario>,
    /// Some edits were left untried for lack of effort.
    pub is_partial: bool,
}

impl<'a> Round<'a> {
    pub fn new(scene: &'a Scene<'a>, setting: &'a Setting) -> Self {
        Self {
            scene,
            setting,
            scenarios: scene.baseline.scenarios.clone(),
            tried: HashSet::new(),
            repairs: Vec::new(),
            leads: Vec::new(),
            lessons: Vec::new(),
            is_partial: false,
        }
    }

    /// Tries the edits within `reach`, spending about `share` at most, until `wanted` are proved.
    /// Looking for leads as well costs more, since an edit is not dropped at its first fault.
    pub fn try_edits(
        &mut self,
        reach: Reach,
        seeks_leads: bool,
        wanted: usize,
        share: u64,
        effort: &mut Effort,
    ) -> Result<(), Limit> {
        let scene = self.scene;
        let stop = effort.allowed.min(effort.spent + share);
        // On a large model, a good edit in hand is worth more than the effort to better it.
        let early_stop = effort.spent + effort.allowed / 64;
        // Each batch is judged by the same scenarios, however many threads share it.
        let batch_size = (BATCH_EFFORT / reading_effort(scene.model)).clamp(2, 64) as usize;
        let most_faults = if seeks_leads {
            scene.baseline.score.total().saturating_sub(1)
        } else {
            0
        };
        let mut steps = propose::steps(scene, reach).peekable();
        let mut faultless = Vec::new();
        while steps.peek().is_some()
            && effort.spent < stop
            && (reach != Reach::Far || self.repairs.len() < wanted)
        {
            let mut batch: Vec<Step> = steps.by_ref().take(batch_size).collect();
            effort.spent += batch.len() as u64;
            batch.retain(|step| {
                !self.tried.contains(step) && (!seeks_leads || self.tried.insert(step.clone()))
            });
            for lead in self.screen(batch, most_faults, effort)? {
                match lead.score.faults == 0 && self.tried.insert(lead.step.clone()) | seeks_leads {
                    true => faultless.push(lead),
                    false => self.leads.push(lead),
                }
            }
            let is_late = effort.spent >= early_stop;
            if reach == Reach::Far || is_late {
                self.prove(std::mem::take(&mut faultless), wanted, effort)?;
            }
            let has_repair = self.repairs.iter().any(|(lead, _)| lead.is_plain());
            if is_late && (has_repair || (seeks_leads && self.has_plain_lead())) {
                break;
            }
        }
        self.is_partial |= steps.peek().is_some() && effort.spent >= stop;
        self.prove(faultless, wanted, effort)
    }

    pub fn has_plain_lead(&self) -> bool {
        self.leads.iter().any(Lead::is_plain)
    }

    fn budget(&self) -> &Budget {
        &self.setting.options.budget
    }

    fn screen(
        &self,
        batch: Vec<Step>,
        most_faults: u32,
        effort: &mut Effort,
    ) -> Result<Vec<Lead>, Limit> {
        let scene = self.scene;
        let judge = |step: Step| {
            self.budget().check()?;
            let mut spent = 0;
            let score = scene.score(&step, &self.scenarios, most_faults, &mut spent);
            Ok((step, score, spent))
        };
        let judged: Vec<_> = batch
            .into_par_iter()
            .map(judge)
            .collect::<Result<_, Limit>>()?;
        let before = scene.baseline.score;
        let mut leads = Vec::new();
        for (step, score, spent) in judged {
            effort.spent += spent;
            if let Some(score) = score.filter(|score| score.total() < before.total().max(1)) {
                let distance = step
                    .elements()
                    .iter()
                    .take(2)
                    .map(|&element| scene.distance(element))
                    .max();
                leads.push(Lead {
                    oddity: (oddity::of(&step, scene.model), distance.unwrap_or(0)),
                    step,
                    score,
                });
            }
        }
        Ok(leads)
    }

    /// Decides the likeliest of `candidates`, until `wanted` better ones are known to be repairs.
    fn prove(
        &mut self,
        mut candidates: Vec<Lead>,
        wanted: usize,
        effort: &mut Effort,
    ) -> Result<(), Limit> {
        candidates.sort_by_key(|lead| (lead.score.unfired, lead.oddity));
        for lead in candidates {
            let better = self
                .repairs
                .iter()
                .filter(|(repair, _)| repair.oddity <= lead.oddity);
            if better.count() >= wanted {
                continue;
            }
            self.is_partial |= effort.left() == 0;
            if effort.left() == 0 {
                break;
            }
            let is_refuted = !self.lessons.is_empty()
                && self
                    .scene
                    .score(&lead.step, &self.lessons, 0, &mut effort.spent)
                    .is_none();
            let edited = (!is_refuted).then(|| self.scene.edited(&lead.step, &mut effort.spent));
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
        if let Some(settled) = &model.settled {
            return Ok(settled.faults.is_empty());
        }
        // Hundreds of inclusive joins are too many for a search, and nothing to the solver.
        if !model.net.is_plain() && joins::proves_sound(model, self.budget())? {
            effort.spent += reading_effort(model);
            return Ok(true);
        }
        let state_effort = 8 + model.net.transition_count() as u64 / 8;
        let states = (effort.allowed / 4 / state_effort).min(MOST_STATES);
        let decision = joinwise_ladder::decide(&model.net, goal, &self.budget().capped(states));
        effort.spent += 2 * reading_effort(model) + decision.states.min(states) * state_effort;
        self.budget().check()?;
        let fault = match decision.answer {
            Answer::Sound => return Ok(true),
            Answer::Unknown(_) => {
                self.is_partial = true;
                return Ok(false);
            }
            Answer::Unsound(fault) => fault,
        };
        if let Some((run, machine)) = fault.run().zip(Machine::new(model, false)) {
            let cycle = if let Fault::Unbounded { cycle, .. } = &fault {
                &cycle[..]
            } else {
                &[]
            };
            self.lessons.push(machine.scenario_of(run, cycle));
        }
        Ok(false)
    }
}

const BATCH_EFFORT: u64 = 400_000;
const MOST_STATES: u64 = 200_000;
