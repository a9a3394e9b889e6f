//! Where an analysis spent its time, recorded through its [`Budget`](crate::Budget).

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::Net;

/// All the calls of one phase or rung from within another.
#[derive(Clone, Debug)]
pub struct Phase {
    pub name: &'static str,
    pub calls: u64,
    /// Summed over its calls, which may run side by side.
    pub time: Duration,
    /// The net that its first call was given.
    pub before: Option<Size>,
    /// The net that its first call made.
    pub after: Option<Size>,
    /// In the order of their first calls.
    pub parts: Vec<Phase>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub places: usize,
    pub transitions: usize,
}

impl Size {
    pub fn of(net: &Net) -> Self {
        Self {
            places: net.place_count(),
            transitions: net.transition_count(),
        }
    }
}

/// Writes to one phase of a shared tree.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recorder {
    phases: Arc<Mutex<Vec<Phase>>>,
    path: Vec<usize>,
}

impl Recorder {
    /// The recorder of a part of this phase.
    pub fn enter(&self, name: &'static str, net: Option<&Net>) -> Self {
        let mut phases = self.phases();
        let parts = (self.path.iter()).fold(&mut *phases, |parts, &index| &mut parts[index].parts);
        let index = parts
            .iter()
            .position(|part| part.name == name)
            .unwrap_or(parts.len());
        parts.extend((index == parts.len()).then(|| Phase {
            name,
            calls: 0,
            time: Duration::ZERO,
            before: net.map(Size::of),
            after: None,
            parts: Vec::new(),
        }));
        Self {
            phases: Arc::clone(&self.phases),
            path: [&self.path[..], &[index]].concat(),
        }
    }

    pub fn update(&self, change: impl FnOnce(&mut Phase)) {
        if let Some((&first, rest)) = self.path.split_first() {
            let top = &mut self.phases()[first];
            change(
                rest.iter()
                    .fold(top, |phase, &index| &mut phase.parts[index]),
            );
        }
    }

    pub fn phases(&self) -> MutexGuard<'_, Vec<Phase>> {
        self.phases.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
