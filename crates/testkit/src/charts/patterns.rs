//! The parts that charts are made of. Each keeps a sound chart sound, except that a token on its way
//! to a terminate or error end holds no inclusive join back, and so can be lapped in a loop.

use fastrand::Rng;

use super::Kind::{self, And, End, Or, Start, Task, Xor};
use super::{Chart, Hole};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Sequence,
    Choice,
    Parallel,
    Loop,
    /// A choice between two forks, whose branches merge before one join.
    Overlap,
    Inclusive,
    /// A choice and a fork that share one inclusive join.
    Gather,
    /// An interrupting boundary event, whose flow rejoins the task's.
    Timeout,
    /// A non-interrupting boundary event, whose flow an inclusive join waits for.
    Reminder,
    Subprocess,
    /// A subprocess with an interrupting timer and an error boundary event.
    Guarded,
    /// A choice to end the whole scope.
    Terminate,
    /// A choice to throw an error.
    Fail,
}

use Pattern::{Choice, Fail, Gather, Guarded, Inclusive, Loop, Overlap, Parallel};
use Pattern::{Reminder, Sequence, Subprocess, Terminate, Timeout};

pub const AND_XOR: &[Pattern] = &[Sequence, Choice, Parallel, Loop, Overlap];
/// All that a workflow graph can hold.
pub const GRAPH: &[Pattern] = &[Sequence, Choice, Parallel, Loop, Overlap, Inclusive, Gather];
pub const BPMN: &[Pattern] = &[
    Sequence, Choice, Parallel, Loop, Overlap, Inclusive, Gather, Timeout, Reminder, Subprocess,
    Guarded, Terminate, Fail,
];

impl Pattern {
    /// Fills the hole, and returns those that are left inside.
    pub(super) fn lay_out(self, chart: &mut Chart, hole: Hole, rng: &mut Rng) -> Vec<Hole> {
        let (from, to) = hole;
        match self {
            Sequence => {
                let middle = chart.beside(Task, from);
                vec![(from, middle), (middle, to)]
            }
            Choice => vec![chart.bracket(Xor, Xor, hole); rng.usize(2..4)],
            Parallel => vec![chart.bracket(And, And, hole); rng.usize(2..4)],
            Inclusive => vec![chart.bracket(Or, Or, hole); rng.usize(2..6)],
            Loop => {
                let (head, tail) = chart.bracket(Xor, Xor, hole);
                vec![(head, tail), (tail, head)]
            }
            Overlap => {
                let (choice, join) = chart.bracket(Xor, And, hole);
                let forks = [And; 2].map(|kind| chart.beside(kind, from));
                let merges = [Xor; 2].map(|kind| chart.beside(kind, from));
                chart.flows.extend(forks.map(|fork| (choice, fork)));
                chart.flows.extend(merges.map(|merge| (merge, join)));
                forks.map(|fork| merges.map(|merge| (fork, merge))).concat()
            }
            Gather => {
                let (choice, join) = chart.bracket(Xor, Or, hole);
                let fork = chart.beside(And, from);
                chart.flows.push((choice, fork));
                vec![(choice, join), (fork, join), (fork, join)]
            }
            Timeout | Reminder => {
                let interrupts = self == Timeout;
                let (host, join) = chart.bracket(Task, if interrupts { Xor } else { Or }, hole);
                let timer = chart.beside(Kind::Timer { host, interrupts }, from);
                vec![(host, join), (timer, join)]
            }
            Subprocess => {
                let subprocess = chart.put(Kind::Subprocess, hole);
                vec![contents(chart, subprocess)]
            }
            Guarded => {
                let (host, merge) = chart.bracket(Kind::Subprocess, Xor, hole);
                let timer = Kind::Timer {
                    host,
                    interrupts: true,
                };
                for event in [timer, Kind::ErrorCatch { host }] {
                    let event = chart.beside(event, from);
                    chart.flows.push((event, merge));
                }
                vec![contents(chart, host), (host, merge)]
            }
            Terminate | Fail => {
                let choice = chart.beside(Xor, from);
                let kind = if self == Fail {
                    Kind::ErrorEnd
                } else {
                    Kind::Terminate
                };
                let end = chart.beside(kind, from);
                chart.flows.extend([(from, choice), (choice, end)]);
                vec![(choice, to)]
            }
        }
    }
}

fn contents(chart: &mut Chart, subprocess: usize) -> Hole {
    [Start, End]
        .map(|kind| chart.node(kind, Some(subprocess)))
        .into()
}
