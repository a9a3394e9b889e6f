//! The figures of a whole state space.

use std::ops::Range;

use joinwise_net::effort::engine::STATES_BEFORE_DIAGRAMS;
use joinwise_net::{
    Budget, Census, Limit, Liveness, Marking, Method, Net, PlaceId, Run, Tokens, TransitionId,
};

use crate::Diagrams;
use crate::fold::fold;
use crate::search::{Pump, Search};
use crate::space::{StateSet, StateSpace};
use crate::tasks;
use crate::tuning::{STATES_BEFORE_FOLDING, UNFOLDED_WORDS};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exploration {
    Finite(Census),
    /// `cycle` can follow `run` for ever, and gains tokens.
    Unbounded {
        run: Run,
        cycle: Vec<TransitionId>,
    },
    Stopped {
        limit: Limit,
        states: u64,
    },
}

/// Counts the whole state space by listing it.
pub fn explore(net: &Net, starts: &[Marking], liveness: bool, budget: &Budget) -> Exploration {
    search_beside(net, starts, liveness, budget, |_| Ok(None))
}

/// Counts the whole state space by listing it or by decision diagrams, and says which. They take
/// turns of about equal length, so it takes about twice as long as the better of them at most.
pub fn count(
    net: &Net,
    starts: &[Marking],
    liveness: bool,
    budget: &Budget,
) -> (Exploration, Method) {
    let mut diagrams = Diagrams::new(net, starts, budget);
    let (mut method, mut next_turn) = (Method::StateSpace, STATES_BEFORE_DIAGRAMS);
    let outcome = search_beside(net, starts, liveness, budget, |states| {
        if states < next_turn {
            return Ok(None);
        }
        next_turn = 2 * states;
        let census = diagrams.census(liveness, states)?;
        Ok(census.inspect(|_| method = Method::DecisionDiagrams))
    });
    let Exploration::Stopped { limit, states } = outcome else {
        return (outcome, method);
    };
    if !matches!(limit, Limit::Memory | Limit::States) || states < STATES_BEFORE_DIAGRAMS {
        return (outcome, method);
    }
    // They ran out of room together, so each gets all of it.
    match diagrams.census(liveness, u64::MAX) {
        Ok(Some(census)) => (Exploration::Finite(census), Method::DecisionDiagrams),
        Ok(None) => (explore(net, starts, liveness, budget), method),
        Err(limit) => (Exploration::Stopped { limit, states }, method),
    }
}

/// After each batch, `rival` is told how many states there are, and may give the figures instead.
/// A large space of long markings is begun again, on the [folded](fold) net.
fn search_beside(
    net: &Net,
    starts: &[Marking],
    liveness: bool,
    budget: &Budget,
    mut rival: impl FnMut(u64) -> Result<Option<Census>, Limit>,
) -> Exploration {
    let mut states = 0;
    let mut list = |net: &Net, starts: &[Marking], counters: Option<usize>| {
        let mut search = Search::unrestricted(net, starts, budget)?;
        while search.advance()? {
            states = search.states();
            if let Some(Pump { run, cycle, .. }) = search.pump.take() {
                return Ok(Some(Exploration::Unbounded { run, cycle }));
            }
            if let Some(census) = rival(states)? {
                return Ok(Some(Exploration::Finite(census)));
            }
            let is_large = search.space.len() > STATES_BEFORE_FOLDING;
            if counters.is_none() && is_large && search.space.layout.words() > UNFOLDED_WORDS {
                return Ok(None);
            }
        }
        let census = census(&search, counters.unwrap_or(0), liveness, budget)?;
        Ok(Some(Exploration::Finite(census)))
    };
    let outcome = list(net, starts, None).transpose().or_else(|| {
        let folded = fold(net, starts, budget);
        (folded.and_then(|it| list(&it.net, &it.starts, Some(it.counters)))).transpose()
    });
    match outcome.unwrap_or(Err(Limit::States)) {
        Ok(exploration) => exploration,
        Err(limit) => Exploration::Stopped { limit, states },
    }
}

/// The first `counters` places each stand for a state machine, which holds one token.
fn census(
    search: &Search,
    counters: usize,
    liveness: bool,
    budget: &Budget,
) -> Result<Census, Limit> {
    let liveness = liveness.then(|| weigh_liveness(search, budget));
    Ok(Census {
        states: search.states().into(),
        edges: search.space.edges.into(),
        max_tokens_place: most_tokens(&search.space, counters, budget)?,
        deadlock: !search.space.stuck.is_empty(),
        liveness: liveness.transpose()?,
    })
}

/// The largest count in any place. A marking is unpacked only if it beats the record so far.
fn most_tokens(space: &StateSpace, counters: usize, budget: &Budget) -> Result<Tokens, Limit> {
    let layout = &space.layout;
    let ceiling = |record: Tokens| {
        let fields = layout.fields().iter().enumerate();
        let most = |at: usize| if at < counters { Tokens::MAX } else { record };
        layout.pack(fields.map(|(at, it)| (PlaceId::new(at), most(at).min(it.most() as Tokens))))
    };
    let widest = layout.fields()[counters..].iter().map(|it| it.most()).max();
    let least = Tokens::from(counters > 0);
    let task = |states: Range<usize>| {
        let (mut record, mut limits) = (least, ceiling(least));
        for marking in states.rev().map(|state| space.packed(state)) {
            if widest.is_none_or(|widest| u64::from(record) >= widest) {
                break;
            }
            if !layout.covers(&limits, marking) {
                let own = layout.marked(marking).filter(|it| it.0.index() >= counters);
                record = own.map(|(_, count)| count).fold(record, Tokens::max);
                limits = ceiling(record);
            }
        }
        record
    };
    let records = tasks::map(0..space.len(), 64 * space.task_states(), budget, task)?;
    Ok(records.into_iter().max().unwrap_or(0))
}

/// A net is live exactly when every bottom component enables every transition.
fn weigh_liveness(search: &Search, budget: &Budget) -> Result<Liveness, Limit> {
    let (space, fired) = (&search.space, search.fired());
    let last_stuck = space.stuck.last().copied();
    let quasi_live = fired.is_full();
    let mut starts = StateSet::with_capacity(space.len());
    starts.insert_range(..space.start_count());
    let reversible = last_stuck.is_none_or(|state| starts.contains(state as usize))
        && space.can_reach(&starts, None, budget)?.is_full();
    let live = if !quasi_live || last_stuck.is_some() {
        fired.is_empty()
    } else if reversible && space.start_count() == 1 {
        true
    } else {
        let enables_all = |states: &[u32]| Ok(space.enabled_in(states, budget)?.is_full());
        space.all_bottom_components(budget, enables_all)?
    };
    Ok(Liveness {
        live,
        quasi_live,
        reversible,
    })
}
