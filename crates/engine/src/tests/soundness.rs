use joinwise_net::Budget;
use joinwise_testkit::{cases, naive::Truth, nets};

use super::on_every_pool;
use crate::{decide, survey};

#[test]
fn decide_agrees_with_the_naive_search() {
    for seed in cases(2000) {
        let (net, goal) = nets::arbitrary(seed);
        let case = format!("seed {seed}");
        let budget = Budget::unlimited().capped(2000);
        let decision = on_every_pool(&case, || decide(&net, &goal, &budget));
        let survey = on_every_pool(&case, || survey(&net, &goal, &budget));
        if let Some(truth) = Truth::of(&net, &goal, 300) {
            truth.assert_agrees(&net, &goal, &decision.answer, &case);
            assert_eq!(survey.fired, truth.fires, "{case}");
        }
    }
}
