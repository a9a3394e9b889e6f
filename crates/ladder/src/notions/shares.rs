//! Decides generalised soundness by splitting every reachable marking into *shares*.
//!
//! A share is a marking that stands for some number of cases, and can complete exactly those by
//! itself. The start of one case is the first. For each transition, take each least sum of shares
//! that enables it, and fire it. Take out of the result whatever shares fit, by completing them. If
//! something is left, it must complete the cases that are left, and becomes a share too.
//!
//! *If no new share arises*, each step leads from a sum of shares and ended cases to another. So
//! every reachable marking is such a sum, and completes share by share. None is improper, since
//! ended cases stay ended and no token vanishes.
//!
//! *If a remainder cannot complete*, the net is unsound. Each share has a run that leads from the
//! start of some cases to that share and ended cases. Those runs fire side by side in a plain net,
//! so the remainder has one too, and the ended cases cannot help it.
//!
//! No share covers an earlier one, so by Dickson's lemma there are only finitely many.
//!
//! The net must be plain, with one final marking, whose places no transition needs. Every
//! transition that changes anything must need a token and leave one.

use hashbrown::HashSet;
use joinwise_net::effort::Effort;
use joinwise_net::{Goal, Limit, Marking, Net, Run, Tokens, TransitionId};

use crate::reach::{Directed, Region};

#[derive(Clone)]
struct Share {
    tokens: Marking,
    /// How many cases the tokens stand for.
    open: i64,
    /// From the start of `started` cases to the tokens, and the ends of the cases that are not open.
    run: Vec<TransitionId>,
    started: Tokens,
    /// From the tokens to the ends of the open cases.
    completion: Vec<TransitionId>,
}

/// A number of cases, and a run after which they cannot complete. `None` if there is no such.
/// [`Limit::States`] also if the net is of another kind.
pub(super) fn doomed_run(
    net: &Net,
    goal: &Goal,
    effort: &mut Effort,
) -> Result<Option<(Tokens, Run)>, Limit> {
    let ([start], [end]) = (&goal.starts[..], goal.finals()) else {
        return Err(Limit::States);
    };
    let is_sink = |(place, _)| net.consumers(place).is_empty() && net.readers(place).is_empty();
    let passes_on = |step| {
        let rule = net.rule(step);
        rule.effects.is_empty()
            || (rule.needed().next().is_some() && rule.left_marked().next().is_some())
    };
    let applies = !end.is_empty() && end.marked().all(is_sink) && net.transitions().all(passes_on);
    if !applies || !net.is_plain() {
        return Err(Limit::States);
    }
    let mut closure = Closure {
        net,
        goal,
        end,
        shares: Vec::new(),
        effort,
    };
    let first = Share {
        tokens: start.clone(),
        open: 1,
        run: Vec::new(),
        started: 1,
        completion: Vec::new(),
    };
    let doomed = closure.close(first)?;
    Ok(doomed.map(|Share { run, started, .. }| {
        (
            started,
            Run {
                start: 0,
                steps: run,
            },
        )
    }))
}

struct Closure<'a, 'b> {
    net: &'a Net,
    goal: &'a Goal,
    end: &'a Marking,
    shares: Vec<Share>,
    effort: &'a mut Effort<'b>,
}

impl Closure<'_, '_> {
    /// Returns a remainder that cannot complete.
    fn close(&mut self, first: Share) -> Result<Option<Share>, Limit> {
        if let Some(doomed) = self.split(first)? {
            return Ok(Some(doomed));
        }
        let mut latest = 0;
        while latest < self.shares.len() {
            for step in self.net.transitions() {
                if let Some(doomed) = self.fire_in_sums(step, latest)? {
                    return Ok(Some(doomed));
                }
            }
            latest += 1;
        }
        Ok(None)
    }

    /// Goes through the least sums that enable `step`, and whose last share is `latest`.
    fn fire_in_sums(&mut self, step: TransitionId, latest: usize) -> Result<Option<Share>, Limit> {
        let rule = self.net.rule(step);
        self.effort.spend(rule.size())?;
        if rule.needed().all(|it| self.shares[latest].tokens[it] == 0) {
            return Ok(None);
        }
        let (mut pending, mut seen) = (vec![self.shares[latest].clone()], HashSet::new());
        while let Some(mut sum) = pending.pop() {
            let Some(lacking) = rule
                .guards
                .iter()
                .find(|it| !it.admits(sum.tokens[it.place]))
            else {
                self.net.fire(&mut sum.tokens, step)?;
                sum.run.push(step);
                match self.split(sum)? {
                    None => continue,
                    doomed => return Ok(doomed),
                }
            };
            self.effort.spend(latest)?;
            let earlier = self.shares[..=latest].iter().rev();
            for share in earlier.filter(|share| share.tokens[lacking.place] > 0) {
                let size = self.net.place_count() + sum.run.len() + share.run.len();
                self.effort.spend(64 + 4 * size)?;
                let larger = sum.beside(share).ok_or(Limit::Tokens)?;
                if seen.insert((larger.tokens.clone(), larger.open)) {
                    pending.push(larger);
                }
            }
        }
        Ok(None)
    }

    /// Takes out the known shares and the ended cases, and returns the rest if it cannot complete.
    fn split(&mut self, mut rest: Share) -> Result<Option<Share>, Limit> {
        let known = self.shares.iter();
        let known = known.map(|it| (&it.tokens, it.open, &it.completion[..]));
        for (tokens, cases, completion) in known.chain([(self.end, 1, &[][..])]) {
            self.effort.spend(4 + self.net.place_count() / 4)?;
            while rest.tokens.covers(tokens) {
                self.effort
                    .spend(self.net.place_count() + completion.len())?;
                (tokens.marked()).for_each(|(place, count)| rest.tokens[place] -= count);
                rest.open -= cases;
                rest.run.extend(completion);
            }
        }
        if rest.tokens.is_empty() && rest.open == 0 {
            return Ok(None);
        }
        let Some(completion) = self.completion_of(&rest)? else {
            return Ok(Some(rest));
        };
        self.shares.push(Share { completion, ..rest });
        Ok(None)
    }

    fn completion_of(&mut self, share: &Share) -> Result<Option<Vec<TransitionId>>, Limit> {
        let Ok(cases) = Tokens::try_from(share.open) else {
            return Ok(None);
        };
        let (net, ends) = (
            self.net,
            self.goal.times(self.end, cases).ok_or(Limit::Tokens)?,
        );
        self.effort
            .spend(256 * (net.place_count() + net.transition_count()))?;
        let region = Region::exactly(&ends);
        match Directed::new(net, &share.tokens, &region, net.transitions(), self.effort)? {
            Some(mut search) => search.search(None, &|marking| *marking == ends, self.effort),
            None => Ok(None),
        }
    }
}

impl Share {
    /// `None` if a count overflows.
    fn beside(&self, other: &Self) -> Option<Self> {
        let counts = self.tokens.counts().iter().zip(other.tokens.counts());
        let sums: Option<Vec<_>> = counts
            .map(|(ours, &theirs)| ours.checked_add(theirs))
            .collect();
        Some(Self {
            tokens: sums?.into(),
            open: self.open + other.open,
            run: [&self.run[..], &other.run].concat(),
            started: self.started.checked_add(other.started)?,
            completion: Vec::new(),
        })
    }
}
