//! The most memory that the process may hold.

use std::fmt;
use std::panic::UnwindSafe;
use std::sync::{Arc, LazyLock};

type Measure = Box<dyn FnOnce() -> usize + Send + UnwindSafe>;

/// Asking the system what it has free takes longer than a small model does, so a ceiling that
/// depends on that is only measured once it could matter.
#[derive(Clone)]
pub struct Ceiling {
    least: usize,
    measured: Arc<LazyLock<usize, Measure>>,
}

impl Ceiling {
    pub fn at(bytes: usize) -> Self {
        Self::at_least(bytes, move || bytes)
    }

    /// `measure` is called when more than `least` bytes are first asked for.
    pub fn at_least(
        least: usize,
        measure: impl FnOnce() -> usize + Send + UnwindSafe + 'static,
    ) -> Self {
        let measured = Arc::new(LazyLock::new(Box::new(measure) as Measure));
        Self { least, measured }
    }

    pub fn bytes(&self) -> usize {
        self.least.max(**self.measured)
    }

    pub fn admits(&self, bytes: usize) -> bool {
        bytes <= self.least || bytes <= self.bytes()
    }
}

impl fmt::Debug for Ceiling {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "at least {} bytes", self.least)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_measured_only_past_its_least() {
        assert!(Ceiling::at_least(10, || unreachable!()).admits(10));
        let ceiling = Ceiling::at_least(10, || 20);
        assert_eq!([20, 21].map(|it| ceiling.admits(it)), [true, false]);
    }
}
