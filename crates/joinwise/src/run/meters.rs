//! The clock and the gauge of memory that a budget reads, for each platform.

pub(crate) use platform::{clock, resident};

#[cfg(feature = "host")]
pub(crate) use super::memory::default_limit as default_memory;

/// Where nobody tells what there is.
#[cfg(not(feature = "host"))]
pub(crate) fn default_memory() -> usize {
    1 << 30
}

#[cfg(not(target_arch = "wasm32"))]
mod platform {
    use std::sync::LazyLock;
    use std::time::{Duration, Instant};

    pub(crate) fn clock() -> Duration {
        static FIRST_READING: LazyLock<Instant> = LazyLock::new(Instant::now);
        FIRST_READING.elapsed()
    }

    /// What the process holds now.
    pub(crate) fn resident() -> usize {
        memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem)
    }
}

#[cfg(target_arch = "wasm32")]
mod platform {
    use std::time::Duration;

    /// There is no clock, so time stands still until the embedder gives one.
    pub(crate) fn clock() -> Duration {
        Duration::ZERO
    }

    /// The most that the module has held, since its memory never shrinks.
    pub(crate) fn resident() -> usize {
        const PAGE_BYTES: usize = 1 << 16;
        std::arch::wasm32::memory_size(0).saturating_mul(PAGE_BYTES)
    }
}
