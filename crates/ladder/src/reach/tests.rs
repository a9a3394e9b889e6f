use fastrand::Rng;
use joinwise_net::{NetBuilder, Transition, replay};
use joinwise_testkit::naive::Graph;
use joinwise_testkit::{cases, nets};

use super::*;

#[test]
fn a_region_is_reached_exactly_if_the_plain_search_reaches_it() {
    let (budget, mut hits, mut proofs, mut infinite) = (Budget::unlimited(), 0, 0, 0);
    for seed in cases(3_000) {
        let (rng, (net, mut goal)) = (&mut Rng::with_seed(seed), nets::arbitrary(seed));
        goal.safe.clear();
        let guard = |place| {
            let least = rng.u32(..5).saturating_sub(2);
            let most = [least, least, least + 1, Tokens::MAX][rng.usize(..4)];
            rng.bool().then_some(Guard { place, least, most })
        };
        let region = Region(net.places().filter_map(guard).collect());
        let is_sought = |marking: &Marking| region.may_hold(marking);
        let regions = std::slice::from_ref(&region);
        let near = Graph::prefix(&net, &goal, 300);
        match reach(&net, &goal.starts, regions, &is_sought, 1 << 19, &budget) {
            Ok((Some(run), _)) => {
                assert!(
                    is_sought(&replay::run(&net, &goal, &run).unwrap()),
                    "{seed}"
                );
                hits += 1;
            }
            Ok((None, _)) => {
                assert!(!near.markings.iter().any(is_sought), "{seed}");
                proofs += 1;
                infinite += usize::from(!near.is_whole());
            }
            Err(_) => assert!(!near.is_whole(), "{seed}"),
        }
    }
    assert!(
        hits > 300 && proofs > 300 && infinite > 100,
        "{hits} {proofs} {infinite}"
    );
}

/// Places 0 to 3, of which the first has a token. Each transition is its inputs and outputs.
fn answer(transitions: &[(&[usize], &[usize])], end: [Tokens; 4]) -> (bool, Method) {
    let mut builder = NetBuilder::default();
    let places = [(); 4].map(|()| builder.place());
    for (inputs, outputs) in transitions {
        let [inputs, outputs] = [inputs, outputs].map(|ends| ends.iter().map(|&it| places[it]));
        builder.transition(Transition::between(inputs, outputs));
    }
    let (net, end) = (builder.build(), Marking::from(end.to_vec()));
    let (starts, regions) = ([vec![1, 0, 0, 0].into()], [Region::exactly(&end)]);
    let found = reach(
        &net,
        &starts,
        &regions,
        &|it| *it == end,
        1 << 22,
        &Budget::unlimited(),
    );
    found.map(|(run, method)| (run.is_some(), method)).unwrap()
}

#[test]
fn each_argument_refutes_an_unbounded_net_that_the_others_leave() {
    let by_equation = (false, Method::StateEquation);
    // Tokens come and go in pairs.
    let pairs: [(&[_], &[_]); 2] = [(&[0], &[0, 1, 1]), (&[1, 1], &[])];
    assert_eq!(answer(&pairs, [1, 1, 0, 0]), by_equation);
    assert_eq!(answer(&pairs, [1, 40, 0, 0]), (true, Method::GuidedSearch));
    // Place 1 is a trap: it can lose any token but its last.
    let trap: [(&[_], &[_]); 3] = [(&[0], &[1, 2]), (&[1], &[1, 1]), (&[1, 1], &[1])];
    assert_eq!(answer(&trap, [0, 0, 1, 0]), by_equation);
    // The second step needs two tokens in place 0 at once, and gives them back.
    let two: [(&[_], &[_]); 3] = [(&[0], &[0, 1]), (&[0, 0], &[0, 0, 2]), (&[1], &[])];
    assert_eq!(answer(&two, [1, 0, 1, 0]), (false, Method::Coverability));
}
