//! Looks for single edits first, and then chains the edits that each mend a part.
//!
//! This is a limited discrepancy search. A chain follows the best lead of every round. When that ends
//! without a repair, the search goes back to the chain that departs least from the best leads. At the
//! end, every edit that the repair can do without is left out.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hashbrown::HashSet;
use joinwise_diagnose::Outcome;
use joinwise_model::ElementId;
use joinwise_net::Limit;
use joinwise_net::effort::repair::{BREADTH, EDITS, REPAIRS};

use super::chain::Chain;
use super::context::Context;
use super::cost::{ANOTHER_SPLIT, Cost, Grade};
use super::round::{Found, Round, Work};
use super::simulation::{Scenario, fingerprint};
use super::subject::Subject;

/// How much a chain changes, and then how unlikely its edits are. Lower is better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Price(usize, u32);

impl Price {
    /// In a flow chart, an edit that changes which tasks run counts as two.
    fn with(self, (grade, rank): Cost, subject: &Subject<'_>) -> Self {
        let is_drastic =
            (grade == Grade::Rewiring || (grade, rank) == ANOTHER_SPLIT) && subject.chart.is_some();
        Self(
            self.0 + 1 + usize::from(is_drastic),
            self.1 + 8 * grade as u32 + rank,
        )
    }
}

/// A chain that has not yet made the model sound.
struct Partial {
    chain: Chain,
    price: Price,
    /// The runs that its next edit must survive.
    known: Vec<Scenario>,
    /// How far its leads were from the best of their rounds.
    discrepancy: usize,
}

pub(super) struct Search<'a> {
    context: &'a Context,
    open: BTreeMap<(usize, Reverse<usize>, usize), Partial>,
    seen: HashSet<u64>,
    /// The price of the first of the repairs.
    best: Price,
    pub work: Work,
    /// The likeliest first.
    pub repairs: Vec<Chain>,
}

impl<'a> Search<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self {
            context,
            open: BTreeMap::new(),
            seen: HashSet::new(),
            best: Price(EDITS + 1, 0),
            work: Work {
                spent: 0,
                allowed: context.effort,
                is_partial: false,
            },
            repairs: Vec::new(),
        }
    }

    /// `known` are the runs of the findings, and `blamed` the elements that they point at.
    pub fn run(
        &mut self,
        start: Chain,
        known: Vec<Scenario>,
        blamed: &[ElementId],
    ) -> Result<(), Limit> {
        let first = Partial {
            chain: start,
            price: Price::default(),
            known,
            discrepancy: 0,
        };
        self.extend(&first, blamed)?;
        while let Some((_, partial)) = self.open.pop_first() {
            if self.can_win(partial.price) && self.work.goes_on(u64::MAX) {
                self.extend(&partial, &[])?;
            }
        }
        self.drop_needless_edits()
    }

    /// Whether a chain of this price can take one more edit and still be the best.
    fn can_win(&self, price: Price) -> bool {
        Price(price.0 + 1, price.1) < self.best
    }

    fn extend(&mut self, partial: &Partial, blamed: &[ElementId]) -> Result<(), Limit> {
        let Partial { chain, known, .. } = partial;
        self.context.options.budget.check()?;
        let Some(subject) = Subject::of(chain, self.context, known, blamed, &mut self.work.spent)
        else {
            return Ok(());
        };
        let wanted = if chain.operations.is_empty() {
            REPAIRS
        } else {
            1
        };
        let mut round = Round::new(&subject, &mut self.work, wanted);
        let ended = round.run();
        let mut found = round.found;
        if let Some((first, _)) = found.repairs.first()
            && partial.price.with(first.cost, &subject) < self.best
        {
            self.best = partial.price.with(first.cost, &subject);
            let repairs = found.repairs.drain(..);
            self.repairs = repairs
                .map(|(it, model)| chain.then(it.operation, model))
                .collect();
        }
        ended.map(|()| self.follow(partial, &subject, found))
    }

    fn follow(&mut self, partial: &Partial, subject: &Subject<'_>, found: Found) {
        let mut leads = found.leads;
        leads.retain(|lead| self.can_win(partial.price.with(lead.cost, subject)));
        leads.sort_by_key(|lead| (lead.score.total(), lead.cost, lead.distance));
        // Rewiring often hides more faults at once. So the best lead that does without it comes
        // second, or in a flow chart first.
        let turn = usize::from(subject.chart.is_none());
        let plain = leads.iter().position(|lead| lead.cost.0 < Grade::Rewiring);
        if let Some(plain) = plain.filter(|&plain| plain > turn) {
            leads[turn..=plain].rotate_right(1);
        }
        let counterexamples = found.counterexamples.iter().take(2 * BREADTH);
        let known: Vec<_> = partial
            .known
            .iter()
            .chain(counterexamples)
            .cloned()
            .collect();
        let edited = leads.into_iter().take(3 * BREADTH).filter_map(|lead| {
            let model = subject.edited(&lead.operation, &mut self.work.spent)?;
            let is_new = self.seen.insert(fingerprint(&model.source.text));
            is_new.then_some((lead, model, self.seen.len()))
        });
        for (rank, (lead, model, age)) in edited.take(BREADTH).enumerate() {
            let longer = Partial {
                chain: partial.chain.then(lead.operation, model),
                price: partial.price.with(lead.cost, subject),
                known: known.clone(),
                discrepancy: partial.discrepancy + rank,
            };
            let depth = Reverse(longer.chain.operations.len());
            self.open.insert((longer.discrepancy, depth, age), longer);
        }
    }

    /// The last edit is needed, since the chain went on to it.
    fn drop_needless_edits(&mut self) -> Result<(), Limit> {
        let (context, [chain]) = (self.context, &mut self.repairs[..]) else {
            return Ok(());
        };
        let is_sound = |chain: &Chain| {
            let decided = context.decide(&chain.last().model, &mut 0);
            decided.is_some_and(|it| matches!(it.outcome, Outcome::Sound))
        };
        for index in (0..chain.operations.len() - 1).rev() {
            context.options.budget.check()?;
            let shorter = chain.without(index, |model, operation| context.apply(model, operation));
            if let Some(shorter) = shorter.filter(is_sound) {
                *chain = shorter;
            }
        }
        Ok(())
    }
}
