use std::collections::BTreeSet;

use fastrand::Rng;
use joinwise_model::{ElementId, Model, Notion, PlaceRole};
use joinwise_net::{Marking, Method};
use joinwise_testkit::route_interpreter::{Behaviour, Events};
use joinwise_testkit::{cases, routes};

use super::{goal, model, truth};

fn generated(count: u64) -> impl Iterator<Item = (routes::Step, String, Model)> {
    cases(count).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let size = rng.usize(2..14);
        let route = routes::arbitrary(&mut rng, size);
        let text = route.to_route();
        let model = model(&text);
        (route, text, model)
    })
}

/// The 3 of `t3` or `e3`.
fn number(model: &Model, element: ElementId) -> usize {
    model.elements[element].name()[1..].parse().unwrap()
}

fn snapshot(model: &Model, marking: &Marking) -> (Vec<usize>, Events) {
    let (mut running, mut events) = (Vec::new(), 0);
    for origin in marking.marked().map(|(place, _)| &model.origins[place]) {
        match origin.role {
            PlaceRole::Running => running.push(number(model, origin.element)),
            PlaceRole::Signalled => events |= 1 << number(model, origin.element),
            _ => {}
        }
    }
    (running, events)
}

#[test]
fn the_net_does_what_the_interpreter_does() {
    let mut verdicts = [0, 0];
    for (route, text, model) in generated(1_800).filter(|case| case.2.rounds.is_none()) {
        let Some(net) = truth(&model) else { continue };
        let direct = Behaviour::of(&route, None, 100_000).expect(&text);
        assert_eq!(net.option_to_complete, direct.can_always_complete, "{text}");
        assert!(net.proper_completion, "{text}");
        let dead: BTreeSet<_> = net.dead_groups.iter().copied().collect();
        assert_eq!(dead, direct.dead_tasks, "{text}");
        // The net's first step sets the events of a `state`.
        let markings = net.graph.markings.iter().skip(1);
        let snapshots: BTreeSet<_> = markings.map(|at| snapshot(&model, at)).collect();
        assert_eq!(snapshots, direct.snapshots, "{text}");
        verdicts[usize::from(net.is_sound())] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 400), "{verdicts:?}");
}

#[test]
fn the_first_two_tiers_agree_with_the_net() {
    let mut seen = Vec::new();
    for (route, text, model) in generated(2_500) {
        let Some(settled) = &model.settled else {
            continue;
        };
        if model.rounds.is_some() {
            let direct = Behaviour::of(&route, Some(2), 1_000);
            let is_stuck = direct.is_some_and(|direct| !direct.can_always_complete);
            assert!(!(is_stuck && settled.faults.is_empty()), "{text}");
        } else if let Some(net) = truth(&model) {
            assert_eq!(settled.faults.is_empty(), net.is_sound(), "{text}");
            let named = settled.faults.iter().flat_map(|fault| fault.elements());
            for task in named.filter(|&id| model.elements[id].noun == "task") {
                assert!(net.dead_groups.contains(&number(&model, task)), "{text}");
            }
            seen.push((settled.method, net.is_sound()));
        }
    }
    for kind in [
        (Method::Syntax, true),
        (Method::Position, true),
        (Method::Position, false),
    ] {
        assert!(
            seen.iter().filter(|&&it| it == kind).count() > 50,
            "{kind:?}"
        );
    }
}

#[test]
fn the_net_is_plain_and_has_one_start_place() {
    for (_, text, model) in generated(1_000) {
        let net = &model.net;
        assert!(net.is_plain(), "{text}");
        let sources = net.places().filter(|&at| net.producers(at).is_empty());
        let start = Marking::with(net.place_count(), sources.map(|place| (place, 1)));
        assert_eq!(start.marked().count(), 1, "{text}");
        assert_eq!(goal(&model).starts, [start], "{text}");
    }
}

#[test]
fn the_export_is_an_extended_workflow_net_with_the_same_verdict() {
    for (_, text, model) in generated(600) {
        let again = super::model(
            &crate::pnml::write(&model, &Default::default())
                .unwrap()
                .text,
        );
        assert_eq!(again.notion, Notion::Extended, "{text}");
        assert_eq!(again.goal.as_ref(), Ok(goal(&model)), "{text}");
        assert!(again.net == model.net, "{text}");
    }
}

#[test]
fn the_families_have_the_verdicts_that_they_claim() {
    for is_sound in [true, false] {
        for text in [
            routes::event_ring(3, is_sound),
            routes::event_chain(3, is_sound),
            routes::partial_join(2, 4, is_sound),
            routes::any_sequence_with_wait(4, is_sound),
        ] {
            let model = model(&text);
            assert!(model.settled.is_none(), "{text}");
            assert_eq!(truth(&model).unwrap().is_sound(), is_sound, "{text}");
        }
    }
}
