//! Property tests against the naive search, with the thresholds of [`crate::tuning`] shrunk.

mod soundness;

use std::fmt::Debug;
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// The result of `work`, which must be the same on one thread and on three.
#[track_caller]
fn on_every_pool<T: PartialEq + Debug + Send>(case: &str, work: impl Fn() -> T + Sync) -> T {
    static POOLS: LazyLock<[ThreadPool; 2]> = LazyLock::new(|| {
        [1, 3].map(|threads| {
            ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
        })
    });
    let [alone, together] = [0, 1].map(|pool| POOLS[pool].install(&work));
    assert_eq!(alone, together, "{case}: the thread count matters");
    alone
}
