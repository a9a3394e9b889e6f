//! Business rules: which activities may occur together in a run that completes.
//!
//! A rule is broken by a final marking whose monitors show a forbidden combination.

use joinwise_net::{Budget, Limit};

use crate::formula::{Formula, Rule};
use crate::monitored::Monitored;
use crate::outcome::{Options, Outcome};
use crate::reach;

impl Rule {
    /// What a run that breaks the rule has done by its end, in terms of `count` atoms.
    pub(crate) fn breach(self, count: usize) -> Formula {
        let done = || (0..count).map(Formula::Atom).collect::<Vec<_>>();
        let some = || Formula::Any(done());
        let combination = match self {
            Self::Always => some().negated(),
            Self::Never => some(),
            Self::Together => Formula::All(vec![some(), Formula::All(done()).negated()]),
            Self::Exclusive => Formula::AtLeastTwo(done()),
            Self::Requires => Formula::All(vec![Formula::Atom(0), Formula::Atom(1).negated()]),
            Self::OneOf => Formula::Any(vec![some().negated(), Formula::AtLeastTwo(done())]),
        };
        Formula::All(vec![Formula::Final, combination])
    }
}

pub(crate) fn check(
    monitored: &Monitored<'_>,
    rule: Rule,
    options: Options,
    budget: &Budget,
) -> Result<Outcome, Limit> {
    let breach = rule.breach(monitored.tests.len());
    let mut outcome = reach::never(monitored, &breach, options, budget)?;
    if outcome.holds {
        let unmonitored = Monitored::new(monitored.model, &[], budget)?;
        outcome.is_vacuous = reach::never(&unmonitored, &Formula::Final, options, budget)?.holds;
    }
    Ok(outcome)
}
