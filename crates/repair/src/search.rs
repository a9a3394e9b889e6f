//! Looks for single edits first, and then chains the edits that each mend a part.
//!
//! A chain follows the best lead of every round. When that ends without a repair, the search goes
//! back to the chain that departs least from the best leads.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hashbrown::HashSet;
use joinwise_model::{Edit, ElementId, Model, Repair};
use joinwise_net::Limit;
use joinwise_net::effort::repair::{BREADTH, EDITS, REPAIRS};

use super::cost::LAST_RESORT;
use super::describe;
use super::propose::Neighbourhood;
use super::round::{Candidate, Effort, Round};
use super::simulation::{Scenario, fingerprint};
use super::subject::{Context, Subject};

/// The edits that lead from the user's model to an edited one.
#[derive(Clone, Default)]
struct Chain {
    edits: Vec<Edit>,
    /// As the user's model numbers them.
    elements: Vec<ElementId>,
    counterexamples: Vec<Scenario>,
    /// How far its leads were from the best of their rounds.
    detours: usize,
    /// The sum over its edits.
    cost: u32,
}

impl Chain {
    /// Lower is better.
    fn cost(&self) -> (usize, u32) {
        (self.edits.len(), self.cost)
    }
}

pub(super) struct Search<'a> {
    original: &'a Model,
    context: &'a Context,
    effort: Effort,
    open: BTreeMap<(usize, Reverse<usize>, usize), (Chain, Model)>,
    seen: HashSet<u64>,
    /// The cost of the first of the repairs.
    best: (usize, u32),
    pub repairs: Vec<Repair>,
    pub is_partial: bool,
}

impl<'a> Search<'a> {
    pub fn new(original: &'a Model, context: &'a Context, allowed: u64) -> Self {
        Self {
            original,
            context,
            effort: Effort { spent: 0, allowed },
            open: BTreeMap::new(),
            seen: HashSet::from([fingerprint(&original.source.text)]),
            best: (EDITS + 1, 0),
            repairs: Vec::new(),
            is_partial: false,
        }
    }

    pub fn run(&mut self, witnesses: Vec<Scenario>, blamed: &[ElementId]) -> Result<(), Limit> {
        self.extend(
            &Chain {
                counterexamples: witnesses,
                ..Chain::default()
            },
            self.original,
            blamed,
        )?;
        while let Some((_, (chain, model))) = self.open.pop_first() {
            if (chain.edits.len() + 1, chain.cost) < self.best {
                self.is_partial |= self.effort.left() == 0;
                if self.effort.left() == 0 {
                    break;
                }
                self.extend(&chain, &model, &[])?;
            }
        }
        Ok(())
    }

    fn extend(&mut self, chain: &Chain, model: &Model, blamed: &[ElementId]) -> Result<(), Limit> {
        self.context.options.budget.check()?;
        let Some(subject) = Subject::of(
            model,
            self.context,
            &chain.counterexamples,
            blamed,
            &mut self.effort.spent,
        ) else {
            return Ok(());
        };
        let mut round = Round::new(&subject, self.context);
        let tried = match chain.edits.is_empty() {
            true => try_everything(&mut round, &mut self.effort),
            false => try_nearby(&mut round, &mut self.effort),
        };
        self.is_partial |= round.is_partial;
        if !round.repairs.is_empty() {
            self.keep(chain, round);
        } else if tried.is_ok() {
            self.follow(chain, round);
        }
        tried
    }

    /// Replaces the repairs so far, if these are better.
    fn keep(&mut self, chain: &Chain, mut round: Round<'_>) {
        round.repairs.sort_by_key(|(lead, _)| lead.cost);
        let cost = self.then(chain, round.subject, &round.repairs[0].0).cost();
        if cost >= self.best {
            return;
        }
        let repair = |(lead, model): &(Candidate, Model)| {
            let chain = self.then(chain, round.subject, lead);
            let instructions = chain.edits.iter().map(|edit| edit.instruction.as_str());
            Repair {
                description: instructions.collect::<Vec<_>>().join("; "),
                edits: chain.edits,
                elements: chain.elements,
                repaired_text: model.source.text.clone(),
            }
        };
        let mut repairs: Vec<Repair> = round.repairs.iter().map(repair).collect();
        repairs.dedup_by(|one, other| one.repaired_text == other.repaired_text);
        repairs.truncate(if chain.edits.is_empty() { REPAIRS } else { 1 });
        if self.repairs.is_empty() {
            // A better chain is worth as much effort again, and no more.
            let allowed = self.effort.allowed;
            self.effort.allowed = (2 * self.effort.spent).clamp(allowed / 32, allowed);
        }
        (self.repairs, self.best) = (repairs, cost);
    }

    fn follow(&mut self, chain: &Chain, mut round: Round<'_>) {
        round
            .leads
            .sort_by_key(|lead| (lead.score.total(), lead.cost));
        // Rewiring often hides more faults at once, so the best lead that does without it is second.
        if let Some(plain @ 2..) = round.leads.iter().position(Candidate::is_plain) {
            round.leads[1..=plain].rotate_right(1);
        }
        let mut followed = 0;
        for lead in round.leads.iter().take(3 * BREADTH) {
            let edited = round
                .subject
                .edited(&lead.operation, &mut self.effort.spent);
            let Some(model) =
                edited.filter(|model| self.seen.insert(fingerprint(&model.source.text)))
            else {
                continue;
            };
            let mut longer = self.then(chain, round.subject, lead);
            longer.detours += followed;
            longer
                .counterexamples
                .extend(round.counterexamples.iter().take(2 * BREADTH).cloned());
            self.open.insert(
                (longer.detours, Reverse(longer.edits.len()), self.seen.len()),
                (longer, model),
            );
            followed += 1;
            if followed == BREADTH {
                break;
            }
        }
    }

    fn then(&self, chain: &Chain, subject: &Subject<'_>, lead: &Candidate) -> Chain {
        let (mut chain, operation) = (chain.clone(), &lead.operation);
        chain.cost += lead.cost.0;
        chain.edits.push(describe::edit(subject.model, operation));
        for element in operation.elements() {
            let original = self.in_original(subject.model, element);
            chain
                .elements
                .extend(original.filter(|known| !chain.elements.contains(known)));
        }
        chain
    }

    /// A link goes by its ends, since the id of an anonymous one changes when another is removed.
    fn in_original(&self, edited: &Model, element: ElementId) -> Option<ElementId> {
        let originals = &self.original.elements;
        let node = |id: ElementId| {
            let mut nodes = originals
                .iter()
                .filter(|(_, original)| original.link().is_none());
            nodes
                .find(|(_, original)| original.id == edited.elements[id].id)
                .map(|(id, _)| id)
        };
        let Some(link) = edited.elements[element].link() else {
            return node(element);
        };
        let ends = (node(link.from)?, node(link.to)?);
        originals
            .links()
            .find(|(_, link)| (link.from, link.to) == ends)
            .map(|(id, _)| id)
    }
}

/// A single edit beats every chain, so it is sought far and wide.
fn try_everything(round: &mut Round<'_>, effort: &mut Effort) -> Result<(), Limit> {
    let share = effort.allowed / 8;
    round.try_edits(Neighbourhood::Near, true, REPAIRS, 2 * share, effort)?;
    // The model may well have several faults, and the chain that mends them needs effort too.
    let share = if round.has_plain_lead() {
        share / 2
    } else {
        share
    };
    round.try_edits(Neighbourhood::Anywhere, false, REPAIRS, share, effort)?;
    let mut costs = round.repairs.iter().map(|(lead, _)| lead.cost.0);
    if costs.all(|cost| cost >= LAST_RESORT) {
        round.try_edits(
            Neighbourhood::Far,
            false,
            round.repairs.len() + 1,
            2 * share,
            effort,
        )?;
    }
    seek_leads_further(round, effort)
}

fn try_nearby(round: &mut Round<'_>, effort: &mut Effort) -> Result<(), Limit> {
    round.try_edits(Neighbourhood::Near, true, 1, effort.allowed / 8, effort)?;
    seek_leads_further(round, effort)
}

fn seek_leads_further(round: &mut Round<'_>, effort: &mut Effort) -> Result<(), Limit> {
    for neighbourhood in [Neighbourhood::Anywhere, Neighbourhood::Far] {
        if round.repairs.is_empty() && round.leads.is_empty() {
            round.try_edits(neighbourhood, true, 1, effort.allowed / 16, effort)?;
        }
    }
    Ok(())
}
