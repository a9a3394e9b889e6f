use joinwise_net::replay;
use joinwise_testkit::{cases, naive::Graph};

use super::nets;

/// The naive search fires by the same rule that the engine packs, so the rule needs its own twin.
#[test]
fn the_firing_rule_is_that_of_the_replay() {
    let mut fired = 0;
    for seed in cases(1500) {
        let (net, goal) = nets::unrestricted(seed);
        let graph = Graph::of(&net, &goal, 50).filter(|_| net.transition_count() < 100);
        for marking in graph.iter().flat_map(|graph| &graph.markings) {
            for step in net.transitions() {
                let mut next = marking.clone();
                let fires = net.is_enabled(marking, step) && net.fire(&mut next, step).is_ok();
                let replayed = replay::steps(&net, marking, &[step]).ok();
                assert_eq!(fires.then_some(next), replayed, "seed {seed}");
                fired += usize::from(fires);
            }
        }
    }
    assert!(fired > 5_000, "{fired}");
}
