//! Decides one net again and again, and amends its goal for each accepted fault.

use joinwise_model::{Finding, Kind};
use joinwise_net::effort::diagnose::MOST_AMENDMENTS;
use joinwise_net::{Answer, Decision, Fault, Goal, Limit, Method, Net, Run, TransitionId, replay};

use super::amend::Amendments;
use super::{Ledger, Stop};
use crate::decide::{Decided, Question};
use crate::explain::growth;
use crate::findings::{self, Settling};

/// A net that a rung decides in place of the model's.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub net: &'a Net,
    pub goal: &'a Goal,
    /// The model's transition behind each of the net's, unless they have the same ids.
    pub originals: Option<&'a [TransitionId]>,
}

impl Subject<'_> {
    /// With accepted faults, the only fault in the answer is a whole list of dead groups.
    pub fn decide(self, question: Question) -> Decided {
        let Some(ledger) = question.ledger else {
            return (question
                .strategy
                .decide(self.net, self.goal, question.budget))
            .into();
        };
        let search = Search {
            subject: self,
            question,
            ledger,
            amendments: Amendments::default(),
            fired: None,
        };
        match search.run() {
            Ok(decision) => decision.into(),
            Err(Stop::NotAccepted(finding)) => Decided::by(Method::StateSpace, vec![*finding]),
            Err(Stop::Limit(limit)) => Decided::unknown(limit, Method::StateSpace),
        }
    }

    pub fn in_model(&self, run: &mut Run) {
        if let Some(originals) = self.originals {
            (run.steps.iter_mut()).for_each(|step| *step = originals[step.index()]);
        }
    }
}

struct Search<'a> {
    subject: Subject<'a>,
    question: Question<'a>,
    ledger: &'a Ledger<'a>,
    amendments: Amendments,
    /// Which transitions fire in the net whose growth has been cut off, once that is looked into.
    fired: Option<Result<Vec<bool>, Limit>>,
}

impl Search<'_> {
    fn run(mut self) -> Result<Decision, Stop> {
        let Question {
            strategy, budget, ..
        } = self.question;
        let mut open: Vec<usize> = (0..self.subject.goal.must_fire.len()).collect();
        let mut dead = Vec::new();
        for _ in 0..MOST_AMENDMENTS {
            budget.check()?;
            let (net, goal) = self.amendments.apply(self.subject, &open);
            let decision = strategy.decide(&net, &goal, budget);
            match decision.answer {
                Answer::Unknown(limit) => return Err(limit.into()),
                Answer::Unsound(Fault::Dead(groups)) => {
                    dead.extend(groups.iter().map(|&group| open[group]));
                    dead.sort_unstable();
                    open.retain(|group| dead.binary_search(group).is_err());
                }
                Answer::Unsound(fault) => self.excuse(fault)?,
                Answer::Sound => {
                    let answer = self.among_dead(dead)?;
                    return Ok(Decision { answer, ..decision });
                }
            }
        }
        Err(Limit::States.into())
    }

    /// What fires only after accepted growth is not dead.
    fn among_dead(self, mut dead: Vec<usize>) -> Result<Answer, Limit> {
        if let Some(fired) = self.fired.filter(|_| !dead.is_empty()) {
            let (fired, groups) = (fired?, &self.subject.goal.must_fire);
            dead.retain(|&group| !groups[group].iter().any(|step| fired[step.index()]));
        }
        Ok(if dead.is_empty() {
            Answer::Sound
        } else {
            Answer::Unsound(Fault::Dead(dead))
        })
    }

    /// `claim` is a fault of the amended net.
    fn excuse(&mut self, claim: Fault) -> Result<(), Stop> {
        let Subject { net, goal, .. } = self.subject;
        let model = self.question.model;
        let (fault, bottom) = self.settled(self.unamended(claim))?;
        replay::fault(net, goal, &fault).map_err(|_| Limit::States)?;
        let mut in_model = fault.clone();
        if let Fault::Deadlock(run) | Fault::Livelock(run) = &mut in_model {
            self.subject.in_model(run);
        }
        self.ledger.enter(
            model,
            findings::causes(model, self.question.goal, &in_model),
        )?;
        if self.amendments.is_empty() && goal.needs_boundedness(net) && net == &model.net {
            self.cut_growth()?;
        }
        match fault {
            Fault::Unsafe { place, .. } => self.amendments.cut_overflow(self.subject, place),
            Fault::Improper(_) => {
                let accepted = self.ledger.anchors(Kind::ImproperCompletion);
                self.amendments.allow_leftovers(model, &accepted);
            }
            Fault::Deadlock(_) | Fault::Livelock(_) => {
                self.amendments.end_at(self.subject, &bottom)
            }
            Fault::Unbounded { run, cycle } => {
                let piles = findings::piles(net, &cycle);
                let most = replay::run(net, goal, &run).map_err(|_| Limit::States)?;
                for place in piles {
                    (self.amendments).cut_growth(self.subject, place, most[place])?;
                }
            }
            Fault::Dead(_) => {}
        }
        Ok(())
    }

    /// The steps that an amendment adds end a run. They show a fault only if the end was improper.
    fn unamended(&self, claim: Fault) -> Fault {
        let is_added = |step: &TransitionId| step.index() >= self.subject.net.transition_count();
        match claim
            .run()
            .and_then(|run| Some((run, run.steps.iter().position(is_added)?)))
        {
            Some((run, end)) => Fault::Improper(Run {
                start: run.start,
                steps: run.steps[..end].to_vec(),
            }),
            None => claim,
        }
    }

    /// The fault in which a livelock ends, and a marking at the very end.
    fn settled(&mut self, fault: Fault) -> Result<(Fault, joinwise_net::Marking), Limit> {
        let Subject { net, goal, .. } = self.subject;
        let mut run = fault.run().cloned().unwrap_or_default();
        let end = replay::run(net, goal, &run).map_err(|_| Limit::States)?;
        let fault = match fault {
            Fault::Livelock(_) => fault,
            // An amendment holds back what is still enabled.
            Fault::Deadlock(run) if net.enabled(&end).next().is_some() => Fault::Livelock(run),
            _ => return Ok((fault, end)),
        };
        let Settling { steps, end } = Settling::from(net, goal, end);
        run.steps.extend(steps);
        let fault = match goal.overfull_place(&end) {
            Some(_) if self.amendments.release(net, &end) => fault,
            Some(place) => Fault::Unsafe { run, place },
            None if net.enabled(&end).next().is_none() => Fault::Deadlock(run),
            None => fault,
        };
        Ok((fault, end))
    }

    /// An amended net is not plain, so a search of it would not see growth for what it is.
    fn cut_growth(&mut self) -> Result<(), Stop> {
        let Question { model, budget, .. } = self.question;
        let (piles, fired) = growth(&model.net, &self.subject.goal.starts, budget);
        let piling = |&place| -> Finding { findings::piling(model, place) };
        self.ledger.enter(model, piles.iter().map(piling))?;
        for &place in &piles {
            self.amendments.cut_growth(self.subject, place, 0)?;
        }
        self.fired = (!piles.is_empty()).then_some(fired);
        Ok(())
    }
}
