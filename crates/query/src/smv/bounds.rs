//! A proved upper bound on the tokens in each place.

use joinwise_engine::StateSpace;
use joinwise_model::Model;
use joinwise_net::effort::query::{BOUNDS_FIRST_LOOK, NEARBY_STATES};
use joinwise_net::{Answer, Budget, Limit, Tokens};

/// A search gives the least bounds, but a large net's markings soon fill the memory. So a proof that
/// the net is safe comes before a long one.
pub(super) fn bounds(model: &Model, budget: &Budget) -> Result<Vec<Tokens>, Limit> {
    let places = model.net.place_count();
    let brief = budget.capped(NEARBY_STATES.min(BOUNDS_FIRST_LOOK / (1 + places as u64)));
    match by_search(model, &brief) {
        Err(Limit::States) if is_sound_and_safe(model, &budget.capped(NEARBY_STATES)) => {
            Ok(vec![1; places])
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
