//! Holds the translation against a direct token game.

use std::collections::BTreeSet;

use joinwise_testkit::cases;
use joinwise_testkit::collaborations::Collaboration;
use joinwise_testkit::naive::Truth;

use crate::ReadOptions;
use crate::fixtures::model_with;

#[test]
fn the_net_behaves_as_the_tokens_on_the_diagram_do() {
    let seen = compare(1_800, Collaboration::arbitrary);
    assert!(seen.iter().all(|&count| count >= 10), "{seen:?}");
}

#[test]
fn so_does_that_of_a_wide_inclusive_block_that_tokens_leave() {
    let seen = compare(200, Collaboration::with_leaky_block);
    assert!(seen[..2].iter().all(|&count| count >= 10), "{seen:?}");
}

/// Returns how many were sound, unsafe, stuck, and with a dead activity.
fn compare(count: u64, draw: fn(u64) -> Collaboration) -> [usize; 4] {
    let mut seen = [0; 4];
    for seed in cases(count) {
        let (drawn, per_process) = (draw(seed), seed % 8 == 0);
        let text = drawn.to_bpmn();
        let options = ReadOptions {
            per_process,
            ..ReadOptions::default()
        };
        let model = model_with("a.bpmn", &text, &options);
        let goal = model.goal.as_ref().unwrap();
        let Some((net, game)) = Truth::of(&model.net, goal, 1_000)
            .and_then(|net| Some((net, drawn.play(per_process, 4_000)?)))
        else {
            continue;
        };
        let case = format!("seed {seed}: {game:?}\n{text}");
        assert_eq!(net.is_sound(), game.is_sound(), "{case}");
        assert_eq!(net.is_safe, game.is_safe, "{case}");
        if game.is_safe {
            assert_eq!(net.option_to_complete, game.can_always_complete, "{case}");
            let activity = |&group: &usize| model.origins[goal.must_fire[group][0]].element;
            let dead = net
                .dead_groups
                .iter()
                .map(activity)
                .map(|it| model.elements[it].id.clone());
            assert_eq!(dead.collect::<BTreeSet<_>>(), game.dead, "{case}");
        }
        let kinds = [
            game.is_sound(),
            !game.is_safe,
            !game.can_always_complete,
            true,
        ];
        seen[kinds.iter().position(|&is_so| is_so).unwrap()] += 1;
    }
    seen
}
