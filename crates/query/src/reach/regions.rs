//! Reachability by the state equation, which needs no state space and so serves unbounded nets.
//!
//! Each cube of the proposition is a region of markings. They hold all that are sought, so a proof
//! that none can be reached is exact, and a run counts only if the proposition holds at its end.

use joinwise_ladder::reach::{Region, reach};
use joinwise_net::{Budget, Guard, Limit, Marking, Method, Rule, Run};

use super::cubes::{self, Cube};
use crate::formula::Formula;
use crate::monitored::Monitored;

/// A run to a marking that is sought, unless there is none. `None` if `steps` do not settle it.
pub(crate) fn search(
    monitored: &Monitored<'_>,
    sought: &Formula,
    steps: u64,
    budget: &Budget,
) -> Result<Option<(Option<Run>, Method)>, Limit> {
    let Monitored { net, starts, .. } = monitored;
    let Some(cubes) = cubes::of(monitored, sought, true) else {
        return Ok(None);
    };
    let regions: Vec<_> = cubes
        .into_iter()
        .flat_map(|it| regions(monitored, it))
        .collect();
    // A region of all markings gives the search no direction.
    if regions.iter().any(|region| region.0.is_empty()) {
        return Ok(None);
    }
    let is_sought = |marking: &Marking| monitored.holds(sought, (net, marking));
    match reach(net, starts, &regions, &is_sought, steps, budget) {
        Err(Limit::States) => Ok(None),
        settled => settled.map(Some),
    }
}

fn regions(monitored: &Monitored<'_>, mut cube: Cube) -> Vec<Region> {
    let model = monitored.model;
    let mut regions = match model.goal.as_ref().ok().filter(|_| cube.is_final) {
        None => vec![Region::default()],
        Some(goal) if goal.finals().is_empty() => {
            let (least, most) = (0, 0);
            let busy = model.net.places().filter(|&it| !goal.may_rest_in(it));
            vec![Region(
                busy.map(|place| Guard { place, least, most }).collect(),
            )]
        }
        Some(goal) => goal.finals().iter().map(Region::exactly).collect(),
    };
    cube.tests.normalize();
    let guards = Rule::of(&monitored.net, &cube.tests).guards;
    regions.iter_mut().for_each(|it| it.0.extend(&guards));
    regions
}
