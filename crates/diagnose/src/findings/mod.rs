//! Words a fault of the net as a finding about the user's model, one kind of fault a file.

mod causes;
mod dead;
mod deadlock;
mod flow;
mod gap;
mod history;
mod improper;
mod limit;
mod livelock;
mod phrases;
mod simple;
mod unbounded;
mod unsynchronized;
mod waits;

use joinwise_model::{Finding, Model};
use joinwise_net::{Fault, Goal};

pub(crate) use causes::{causes, meeting};
pub(crate) use dead::{add_dead, dead_regions};
pub(crate) use flow::downstream;
pub use limit::limit;
pub(crate) use livelock::Settling;
pub(crate) use phrases::{distinct, quoted_list};
pub(crate) use simple::lead_with_simple_causes;
pub use unbounded::unbounded;
pub(crate) use unbounded::{piles, piling};

use history::History;

/// `fault` must have passed [`joinwise_net::replay::fault`].
pub(crate) fn describe(model: &Model, goal: &Goal, fault: &Fault) -> Finding {
    let history = |run| History::of(model, goal, run);
    match fault {
        Fault::Deadlock(run) => {
            let history = history(run);
            let finding = gap::stuck_at_splits(&history).next();
            (finding.unwrap_or_else(|| deadlock::deadlock(&history))).with_run(run.clone())
        }
        Fault::Livelock(run) => livelock::livelock(&history(run)).with_run(run.clone()),
        Fault::Improper(run) => {
            causes::anchored_among_peers(model, improper::improper(&history(run)))
                .with_run(run.clone())
        }
        Fault::Unsafe { run, place } => {
            unsynchronized::unsynchronized(&history(run), *place).with_run(run.clone())
        }
        Fault::Unbounded { run, cycle } => unbounded(model, run, cycle),
        Fault::Dead(groups) => dead::dead(model, goal, groups, None),
    }
}
