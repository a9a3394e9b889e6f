//! What a running call shares with other threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use joinwise_net::Progress;

/// Cancels the calls of a [`Checker`](crate::Checker), and tells how far the latest is. Its clones
/// are the same control, so one of them can go to another thread.
///
/// ```
/// use joinwise::{Checker, Control, Verdict};
///
/// let control = Control::new();
/// let checker = Checker::new().control(&control);
/// checker.check("pnml");
/// assert_eq!(control.files_done(), control.files());
///
/// control.cancel();
/// assert_eq!(checker.check("pnml/claim.pnml")[0].verdict(), Verdict::Unknown);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Control {
    pub(crate) search: Arc<Progress>,
    files: Arc<Files>,
    /// Is called whenever a call turns out to take more than an instant.
    #[cfg(feature = "host")]
    pub(crate) when_slow: Option<fn()>,
}

#[derive(Debug, Default)]
struct Files {
    all: AtomicUsize,
    done: AtomicUsize,
}

impl Control {
    /// One that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends the running call within moments, and any later one at once. The verdict on each model
    /// that is not done is unknown.
    pub fn cancel(&self) {
        self.search.interrupted.store(true, Relaxed);
    }

    /// Whether [`Control::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.search.interrupted.load(Relaxed)
    }

    /// How many files the call has.
    pub fn files(&self) -> usize {
        self.files.all.load(Relaxed)
    }

    /// How many of them have been worked on and reported.
    pub fn files_done(&self) -> usize {
        self.files.done.load(Relaxed)
    }

    /// How many states the latest search has stored.
    pub fn states(&self) -> u64 {
        self.search.states.load(Relaxed)
    }

    #[cfg(feature = "host")]
    pub(crate) fn mark_slow(&self) {
        self.when_slow.inspect(|callback| callback());
    }

    pub(crate) fn count_files(&self, done: usize, all: usize) {
        self.files.all.store(all, Relaxed);
        self.files.done.store(done, Relaxed);
    }
}
