//! The checker that every witness passes before it is reported.
//!
//! It has its own firing rule, in wide signed integers, so that a slip in a search or in
//! [`Net::fire`] cannot vouch for itself.

use crate::{Fault, Goal, Marking, Net, Run, Tokens, TransitionId};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    #[error("step {0} of the witness is not enabled")]
    Disabled(usize),
    #[error("the witness does not show its fault: {0}")]
    NoFault(&'static str),
}

/// The marking after firing `steps` from `start`.
pub fn steps(net: &Net, start: &Marking, steps: &[TransitionId]) -> Result<Marking, ReplayError> {
    let mut marking = start.clone();
    for (position, &step) in steps.iter().enumerate() {
        let changes = changes(net, &marking, step).ok_or(ReplayError::Disabled(position))?;
        for (index, count) in changes {
            marking.counts_mut()[index] = count;
        }
    }
    Ok(marking)
}

/// The marking in which `run` ends.
pub fn run(net: &Net, goal: &Goal, run: &Run) -> Result<Marking, ReplayError> {
    let start = goal
        .starts
        .get(run.start)
        .ok_or(ReplayError::NoFault("no such start"))?;
    steps(net, start, &run.steps)
}

/// Confirms that `witness` ends in a final marking.
pub fn completion(net: &Net, goal: &Goal, witness: &Run) -> Result<(), ReplayError> {
    let is_final = goal.is_final(&run(net, goal, witness)?);
    is_final
        .then_some(())
        .ok_or(ReplayError::NoFault("the run does not complete"))
}

/// Confirms all that a run can show of `fault`. That a livelock has no way out, and that a
/// transition never fires, are claims about every run, and rest on the decider.
pub fn fault(net: &Net, goal: &Goal, fault: &Fault) -> Result<(), ReplayError> {
    let require =
        |holds: bool, otherwise| holds.then_some(()).ok_or(ReplayError::NoFault(otherwise));
    let can_move = |end: &Marking| {
        net.transitions()
            .any(|step| changes(net, end, step).is_some())
    };
    match fault {
        Fault::Unsafe {
            run: witness,
            place,
        } => {
            let end = run(net, goal, witness)?;
            require(
                goal.safe.contains(place.index()),
                "the place need not be safe",
            )?;
            require(end[*place] > 1, "the place holds fewer than two tokens")
        }
        Fault::Improper(witness) => {
            let end = run(net, goal, witness)?;
            require(goal.is_improper(net, &end), "the marking is not improper")
        }
        Fault::Deadlock(witness) => {
            let end = run(net, goal, witness)?;
            require(!goal.is_final(&end), "the marking is final")?;
            require(!can_move(&end), "a transition is enabled")
        }
        Fault::Livelock(witness) => {
            let end = run(net, goal, witness)?;
            require(!goal.is_final(&end), "the marking is final")?;
            require(can_move(&end), "nothing is enabled")
        }
        Fault::Unbounded {
            run: witness,
            cycle,
        } => {
            let before = run(net, goal, witness)?;
            let after = steps(net, &before, cycle)?;
            require(goal.needs_boundedness(net), "the goal allows growth")?;
            require(after.strictly_covers(&before), "the cycle gains no token")
        }
        Fault::Dead(groups) => {
            let exists = |&group: &usize| group < goal.must_fire.len();
            require(
                !groups.is_empty() && groups.iter().all(exists),
                "no such group",
            )
        }
    }
}

/// The new counts of the places that `step` touches, or `None` if it cannot fire.
fn changes(net: &Net, marking: &Marking, step: TransitionId) -> Option<Vec<(usize, Tokens)>> {
    let arcs = &net[step];
    let mut present = arcs.inputs.iter().chain(&arcs.reads);
    if present.any(|&(place, weight)| marking[place] < weight)
        || arcs
            .inhibitors
            .iter()
            .any(|&(place, weight)| marking[place] >= weight)
    {
        return None;
    }
    let moved = arcs.inputs.iter().chain(&arcs.outputs).map(|arc| arc.0);
    moved
        .chain(arcs.resets.iter().copied())
        .map(|place| {
            let left = match arcs.resets.binary_search(&place) {
                Ok(_) => 0,
                Err(_) => i64::from(marking[place]) - i64::from(arcs.takes(place)),
            };
            let given = arcs.gives(place);
            let count = Tokens::try_from(left + i64::from(given)).ok()?;
            let overflows = given > 0 && net.capacity(place).is_some_and(|most| count > most);
            (!overflows).then_some((place.index(), count))
        })
        .collect()
}
