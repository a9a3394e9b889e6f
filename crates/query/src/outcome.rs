//! What every method is told, and what it hands back.

use joinwise_model::Witness;
use joinwise_net::{Method, Run};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Only the runs that end in a bottom component count.
    pub fair: bool,
    /// Every answer comes from the state space.
    pub no_reduce: bool,
}

pub(crate) struct Outcome {
    pub holds: bool,
    pub is_vacuous: bool,
    /// In the model's own net.
    pub witness: Option<Witness>,
    pub method: Method,
    pub states: u64,
}

impl Outcome {
    pub fn new(holds: bool, method: Method) -> Self {
        Self {
            holds,
            is_vacuous: false,
            witness: None,
            method,
            states: 0,
        }
    }

    /// It holds if there is no run.
    pub fn refuted_by(run: Option<Run>, method: Method) -> Self {
        let (holds, cycle) = (run.is_none(), Vec::new());
        Self {
            witness: run.map(|run| Witness { run, cycle }),
            ..Self::new(holds, method)
        }
    }
}
