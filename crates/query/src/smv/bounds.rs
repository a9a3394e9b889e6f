//! A proved upper bound on the tokens in each place.

use joinwise_engine::StateSpace;
use joinwise_model::Model;
use joinwise_net::{Answer, Budget, Limit, Tokens};

/// Past this many states it pays to try for a proof before searching on.
const SMALL_SPACE: u64 = 100_000;

pub(super) fn bounds(model: &Model, budget: &Budget) -> Result<Vec<Tokens>, Limit> {
    match by_search(model, &budget.capped(SMALL_SPACE)) {
        Err(Limit::States) if is_sound_and_safe(model, &budget.capped(SMALL_SPACE)) => {
            Ok(vec![1; model.net.place_count()])
        }
        Err(Limit::States) => by_search(model, budget),
        outcome => outcome,
    }
}

fn by_search(model: &Model, budget: &Budget) -> Result<Vec<Tokens>, Limit> {
    let space = StateSpace::build(&model.net, &model.starts(), budget)?;
    let mut bounds = vec![1; model.net.place_count()];
    for state in 0..space.len() {
        if state.is_multiple_of(1024) {
            budget.check()?;
        }
        for (place, count) in space.state(state).marked() {
            bounds[place.index()] = count.max(bounds[place.index()]);
        }
    }
    Ok(bounds)
}

fn is_sound_and_safe(model: &Model, budget: &Budget) -> bool {
    model.goal.clone().is_ok_and(|mut goal| {
        goal.must_fire.clear();
        goal.safe.insert_range(..);
        joinwise_ladder::decide(&model.net, &goal, budget).answer == Answer::Sound
    })
}
