//! The time, memory and number of states that an analysis may spend.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::stats::Recorder;
use crate::{Ceiling, Net, Phase, Size};

/// Why an analysis stopped short of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("the time limit was reached")]
    Time,
    #[error("the memory limit was reached")]
    Memory,
    #[error("the limit on stored states was reached")]
    States,
    #[error("a place would hold more than 4,294,967,295 tokens")]
    Tokens,
    #[error("the check was interrupted")]
    Interrupted,
    /// Tokens gather in this place without bound, which the goal allows.
    #[error("the state space is infinite")]
    Infinite(crate::PlaceId),
    #[error("no fault within {0} steps")]
    Steps(u32),
    #[error("there is no fault with up to {0} cases, and no proof for more")]
    Cases(u32),
}

/// What a running search and its caller share.
#[derive(Debug, Default)]
pub struct Progress {
    /// The markings stored by the search now running.
    pub states: AtomicU64,
    pub interrupted: AtomicBool,
}

/// Limits for one model. Every loop that can run long calls [`Budget::check`].
///
/// It is all that an analysis sees of the outside: whoever sets a limit brings the meter for it.
/// Threads are those of the rayon pool that the analysis runs in.
#[derive(Clone, Debug)]
pub struct Budget {
    clock: fn() -> Duration,
    started: Duration,
    timeout: Option<Duration>,
    resident: fn() -> usize,
    memory_ceiling: Option<Ceiling>,
    max_states: u64,
    progress: Arc<Progress>,
    next_memory_sample: Arc<AtomicU64>,
    recorder: Option<Recorder>,
}

/// Asking the system for the resident size takes microseconds, too long for every check.
const MEMORY_SAMPLE_MICROS: u64 = 2_000;

impl Budget {
    pub fn unlimited() -> Self {
        Self {
            clock: || Duration::ZERO,
            started: Duration::ZERO,
            timeout: None,
            resident: || 0,
            memory_ceiling: None,
            max_states: u64::MAX,
            progress: Arc::default(),
            next_memory_sample: Arc::new(AtomicU64::new(MEMORY_SAMPLE_MICROS)),
            recorder: None,
        }
    }

    /// Counts from now. `clock` tells the time since any fixed moment.
    pub fn with_timeout(mut self, timeout: Duration, clock: fn() -> Duration) -> Self {
        (self.clock, self.started) = (clock, clock());
        self.timeout = Some(timeout);
        self
    }

    /// Bounds the resident size of the whole process, so that parallel checks share one limit.
    pub fn with_memory_ceiling(mut self, ceiling: Ceiling, resident: fn() -> usize) -> Self {
        (self.memory_ceiling, self.resident) = (Some(ceiling), resident);
        self
    }

    pub fn with_progress(mut self, progress: Arc<Progress>) -> Self {
        self.progress = progress;
        self
    }

    /// Whether to record each [`Budget::phase`], by the clock of the timeout.
    pub fn with_stats(mut self, wants_stats: bool) -> Self {
        self.recorder = wants_stats.then(Recorder::default);
        self
    }

    /// Runs `work`, on `net` if it has one. The phases under the budget that it gets are its parts.
    pub fn phase<T>(
        &self,
        name: &'static str,
        net: Option<&Net>,
        work: impl FnOnce(&Self) -> T,
    ) -> T {
        let Some(outer) = &self.recorder else {
            return work(self);
        };
        let (recorder, start) = (outer.enter(name, net), self.elapsed());
        let result = work(&Self {
            recorder: Some(recorder.clone()),
            ..self.clone()
        });
        let time = self.elapsed().saturating_sub(start);
        recorder.update(|phase| (phase.calls, phase.time) = (phase.calls + 1, phase.time + time));
        result
    }

    /// Records `net` as the result of the phase that this budget belongs to.
    pub fn has_made(&self, net: &Net) {
        if let Some(recorder) = &self.recorder {
            recorder.update(|phase| phase.after = phase.after.or(Some(Size::of(net))));
        }
    }

    /// Empty unless [`Budget::with_stats`] asked for them.
    pub fn stats(&self) -> Vec<Phase> {
        (self.recorder.as_ref()).map_or_else(Vec::new, |recorder| recorder.phases().clone())
    }

    /// The same budget, for a search that gives up past `states` markings. Unlike a slice of time,
    /// this ends the same way on every run.
    pub fn capped(&self, states: u64) -> Self {
        Self {
            max_states: self.max_states.min(states),
            ..self.clone()
        }
    }

    pub fn timeout(&self) -> Option<Duration> {
        self.timeout
    }

    pub fn memory_ceiling(&self) -> Option<usize> {
        self.memory_ceiling.as_ref().map(Ceiling::bytes)
    }

    pub fn max_states(&self) -> u64 {
        self.max_states
    }

    pub fn elapsed(&self) -> Duration {
        (self.clock)().saturating_sub(self.started)
    }

    /// Costs about as much as reading the clock; call it at least every few milliseconds.
    pub fn check(&self) -> Result<(), Limit> {
        if self.progress.interrupted.load(Relaxed) {
            return Err(Limit::Interrupted);
        }
        let elapsed = self.elapsed();
        if self.timeout.is_some_and(|timeout| elapsed >= timeout) {
            return Err(Limit::Time);
        }
        let now = elapsed.as_micros() as u64;
        if now >= self.next_memory_sample.load(Relaxed) {
            self.check_room_for(0)?;
            self.next_memory_sample
                .store(now + MEMORY_SAMPLE_MICROS, Relaxed);
        }
        Ok(())
    }

    /// [`Budget::check`], for a search that has stored `states` markings so far.
    pub fn check_states(&self, states: u64) -> Result<(), Limit> {
        self.progress.states.store(states, Relaxed);
        if states > self.max_states {
            return Err(Limit::States);
        }
        self.check()
    }

    /// Call this before an allocation of a megabyte or more.
    pub fn check_room_for(&self, bytes: usize) -> Result<(), Limit> {
        let Some(ceiling) = &self.memory_ceiling else {
            return Ok(());
        };
        if !ceiling.admits((self.resident)().saturating_add(bytes)) {
            return Err(Limit::Memory);
        }
        Ok(())
    }
}
