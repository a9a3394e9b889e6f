//! Property tests against the naive search, with the thresholds of [`crate::tuning`] shrunk.

mod diagrams;
mod explore;
mod limits;
mod nets;
mod rule;
mod soundness;
mod space;
mod store;

use std::fmt::Debug;
use std::sync::LazyLock;

use joinwise_testkit::naive::Graph;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The most states that the naive search is asked for.
const NAIVE_STATES: usize = 400;

fn pool(threads: usize) -> ThreadPool {
    let builder = ThreadPoolBuilder::new().num_threads(threads);
    builder.build().unwrap()
}

/// The result of `work`, which must be the same on one thread and on several. The seed picks how many.
#[track_caller]
fn on_any_pool<T: PartialEq + Debug + Send>(seed: u64, work: impl Fn() -> T + Sync) -> T {
    static POOLS: LazyLock<[ThreadPool; 4]> = LazyLock::new(|| [1, 2, 3, 7].map(pool));
    let [alone, together] = [0, 1 + seed as usize % 3].map(|pool| POOLS[pool].install(&work));
    assert_eq!(alone, together, "seed {seed}: the thread count matters");
    alone
}

/// For each state, the number of steps from the nearest of `starts`, which are the first states.
fn depths(graph: &Graph, starts: &[joinwise_net::Marking]) -> Vec<usize> {
    let mut depths = vec![usize::MAX; graph.markings.len()];
    starts.iter().for_each(|it| depths[graph.index[it]] = 0);
    for (state, edges) in graph.edges.iter().enumerate() {
        for &(_, next) in edges {
            depths[next] = depths[next].min(depths[state] + 1);
        }
    }
    depths
}
