//! The figures of a whole state space.

use std::ops::Range;

use joinwise_net::{
    Budget, Census, Limit, Liveness, Marking, Net, PlaceId, Run, Tokens, TransitionId,
};

use crate::search::Search;
use crate::space::{StateSet, StateSpace};
use crate::tasks;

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

/// Counts the whole state space.
pub fn explore(net: &Net, starts: &[Marking], liveness: bool, budget: &Budget) -> Exploration {
    let mut states = 0;
    let outcome = Search::unrestricted(net, starts, budget).and_then(|mut search| {
        let outcome = count(&mut search, liveness, budget);
        states = search.states();
        outcome
    });
    outcome.unwrap_or_else(|limit| Exploration::Stopped { limit, states })
}

fn count(search: &mut Search, liveness: bool, budget: &Budget) -> Result<Exploration, Limit> {
    while search.advance()? {
        if let Some(pump) = search.pump.take() {
            let (run, cycle) = (pump.run, pump.cycle);
            return Ok(Exploration::Unbounded { run, cycle });
        }
    }
    let liveness = liveness.then(|| weigh_liveness(search, budget));
    Ok(Exploration::Finite(Census {
        states: search.states().into(),
        edges: search.space.edges.into(),
        max_tokens_place: most_tokens(&search.space, budget)?,
        deadlock: !search.space.stuck.is_empty(),
        liveness: liveness.transpose()?,
    }))
}

/// The largest count in any place. A marking is unpacked only if it beats the record so far.
fn most_tokens(space: &StateSpace, budget: &Budget) -> Result<Tokens, Limit> {
    let layout = &space.layout;
    let ceiling = |record: Tokens| {
        let fields = layout.fields().iter().enumerate();
        layout
            .pack(fields.map(|(at, field)| (PlaceId::new(at), record.min(field.most() as Tokens))))
    };
    let widest = layout.fields().iter().map(|field| field.most()).max();
    let task = |states: Range<usize>| {
        let (mut record, mut limits) = (0, ceiling(0));
        for marking in states.rev().map(|state| space.packed(state)) {
            if !layout.covers(&limits, marking) {
                let counts = layout.marked(marking).map(|(_, count)| count);
                record = counts.fold(record, Tokens::max);
                if Some(u64::from(record)) == widest {
                    break;
                }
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
