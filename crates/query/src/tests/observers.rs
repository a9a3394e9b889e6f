//! Reachability by the ladder, and by the state equation, against the breadth-first search.

use fastrand::Rng;
use joinwise_engine::StateSpace;
use joinwise_model::Model;
use joinwise_net::{Budget, replay};
use joinwise_testkit::charts::{BPMN, Chart};
use joinwise_testkit::{blocks::Nesting, cases, edits, routes};

use super::{model, net_model, query};
use crate::formula::Body;
use crate::monitored::Monitored;
use crate::names::Names;
use crate::reach::{observers, regions};

fn question(model: &Model, rng: &mut Rng) -> String {
    let step = |rng: &mut Rng| &model.origins.steps[rng.usize(..model.net.transition_count())].id;
    let atom = |rng: &mut Rng| {
        let place = &model.origins.places[rng.usize(..model.net.place_count())].id;
        let relation = rng.choice([">=", "<=", "!=", ">", "<", "="]).unwrap();
        let atom = match rng.u8(..8) {
            0 => "final".to_owned(),
            1 => format!("enabled({})", step(rng)),
            2 => format!("marked({place})"),
            3 => format!("tokens({place}) {relation} {}", rng.u8(..3)),
            4 => format!("done({place})"),
            _ => format!("done({})", step(rng)),
        };
        if rng.bool() { atom } else { format!("!{atom}") }
    };
    let [a, b, c] = [(); 3].map(|()| step(rng));
    let [p, q, r] = [(); 3].map(|()| atom(rng));
    match rng.u8(..10) {
        0 => format!("always({a})"),
        1 => format!("requires({a}, {b})"),
        2 => format!("together({a}, {b}, {c})"),
        3 => format!("one_of({a}, {b})"),
        4 => format!("exclusive({a}, {b}, {c})"),
        5 => format!("({p} <-> {q}) & {r}"),
        6 => format!("!({p} -> {q} | {r})"),
        7 => format!("final & ({p} | {q}) & {r}"),
        _ => format!("{p} & {q} & {r}"),
    }
}

#[test]
fn what_is_settled_without_the_state_space_is_so() {
    let (mut proofs, mut hits, mut by_equation) = (0, 0, 0);
    for seed in cases(2_000) {
        let rng = &mut Rng::with_seed(seed);
        let chart = || Chart::nested(seed, 8, BPMN, Nesting::Bushy);
        let model = match seed % 4 {
            0 => model("a.xrl", &routes::arbitrary(rng, 6).to_route()),
            1 => model("a.bpmn", &chart().to_bpmn()),
            _ => net_model(edits::near_sound(seed)),
        };
        let query = query(&question(&model, rng));
        let Ok(resolved) = Names::of(&model).resolve(&query) else {
            continue;
        };
        let sought = &match &query.body {
            Body::Rule(rule) => rule.breach(query.atoms.len()),
            Body::Ctl(formula) => formula.clone(),
        };
        let monitored = &Monitored::new(&model, &resolved.meanings, &Budget::unlimited()).unwrap();
        let (Monitored { net, starts, .. }, budget) =
            (monitored, Budget::unlimited().capped(2_000));
        let is_by_equation = seed % 8 >= 5;
        let found = match is_by_equation {
            true => regions::search(monitored, sought, 1 << 19, &budget)
                .unwrap()
                .map(|it| it.0),
            false => observers::search(monitored, sought, &budget).map(|it| it.0),
        };
        by_equation += usize::from(is_by_equation && found.is_some());
        match found {
            Some(Some(run)) => {
                let end = replay::steps(net, &starts[run.start], &run.steps).unwrap();
                assert!(monitored.holds(sought, (net, &end)), "seed {seed}");
                hits += 1;
            }
            Some(None) => {
                let found =
                    StateSpace::search(net, starts, &budget, |it| monitored.holds(sought, it));
                assert!(
                    !matches!(found, Ok((Some(_), _))),
                    "seed {seed}: {}",
                    query.text()
                );
                proofs += usize::from(found.is_ok());
            }
            None => {}
        }
    }
    assert!(
        proofs > 200 && hits > 200 && by_equation > 300,
        "{proofs} {hits} {by_equation}"
    );
}
