//! Rules against a listing of the runs that complete.

use std::collections::{BTreeSet, HashSet};

use fastrand::Rng;
use joinwise_model::{Model, Shape, StepRole};
use joinwise_net::{Method, TransitionId};
use joinwise_testkit::{cases, routes};

use super::{ask, model};

fn ends(model: &Model, step: TransitionId) -> Option<&str> {
    let origin = &model.origins[step];
    let is_end = matches!(origin.role, StepRole::Ends | StepRole::Occurs);
    is_end.then_some(&model.elements[origin.element].id)
}

/// What each run that completes has done. `None` if there is too much to list.
fn completing_runs(model: &Model) -> Option<HashSet<BTreeSet<&str>>> {
    let goal = model.goal.as_ref().unwrap();
    let starts = model.starts().into_iter();
    let mut open: Vec<_> = starts.map(|start| (start, BTreeSet::new())).collect();
    let (mut seen, mut complete) = (HashSet::new(), HashSet::new());
    while let Some((marking, done)) = open.pop() {
        if seen.len() > 600 {
            return None;
        }
        if !seen.insert((marking.clone(), done.clone())) {
            continue;
        }
        if goal.is_final(&marking) || model.halt.is_some_and(|halt| marking[halt] > 0) {
            complete.insert(done.clone());
        }
        let is_halted = model.halt.is_some_and(|halt| marking[halt] > 0);
        for step in model.net.enabled(&marking).filter(|_| !is_halted) {
            let (mut marking, mut done) = (marking.clone(), done.clone());
            model.net.fire(&mut marking, step).unwrap();
            done.extend(ends(model, step));
            open.push((marking, done));
        }
    }
    Some(complete)
}

/// Branches that fork, choose and merge at random, without loops.
fn arbitrary_graph(rng: &mut Rng) -> String {
    let mut text = "digraph { s [kind=start]; e [kind=end]; s -> t0;".to_owned();
    let mut open = vec!["t0".to_owned()];
    let splits = rng.usize(1..5);
    for index in 1.. {
        let kind = ["and", "xor", "xor", "or"][rng.usize(..4)];
        rng.shuffle(&mut open);
        let is_join = open.len() > 1 && (index > splits || rng.u8(..3) == 0);
        if !is_join && index > splits {
            break;
        }
        text += &format!("c{index} [kind={kind}];");
        for from in open.split_off(open.len() - if is_join { 2 } else { 1 }) {
            text += &format!("{from} -> c{index};");
        }
        for branch in 0..if is_join { 1 } else { 2 } {
            open.push(format!("t{index}_{branch}"));
            text += &format!("c{index} -> t{index}_{branch};");
        }
    }
    format!("{text} {} -> e }}", open[0])
}

fn check_rules(model: &Model, rng: &mut Rng, mut count: impl FnMut(bool, bool, Method)) {
    let elements = model.elements.iter().map(|(_, element)| element);
    let is_activity = |shape: &Shape| matches!(shape, Shape::Task | Shape::Transition { .. });
    let names: Vec<&str> = elements
        .filter(|it| is_activity(&it.shape))
        .map(|it| &*it.id)
        .collect();
    let Some(runs) = completing_runs(model).filter(|_| !names.is_empty()) else {
        return;
    };
    type Obeys = fn(&[bool], usize) -> bool;
    let rules: [(&str, usize, Obeys); 6] = [
        ("always", 1, |has, _| has[0]),
        ("never", 1, |has, _| !has[0]),
        ("requires", 2, |has, _| !has[0] || has[1]),
        ("together", rng.usize(2..4), |has, many| {
            many == 0 || many == has.len()
        }),
        ("exclusive", rng.usize(2..4), |_, many| many <= 1),
        ("one_of", rng.usize(1..4), |_, many| many == 1),
    ];
    for (rule, arity, obeys) in rules {
        let named: Vec<&str> = (0..arity)
            .map(|_| names[rng.usize(..names.len())])
            .collect();
        let obeys = |done: &BTreeSet<&str>| {
            let has: Vec<bool> = named.iter().map(|name| done.contains(name)).collect();
            obeys(&has, has.iter().filter(|&&has| has).count())
        };
        let formula = format!("{rule}({})", named.join(", "));
        let case = format!("{formula} on {}", model.source.text);
        let answer = ask(model, &formula);
        assert_eq!(answer.holds, Some(runs.iter().all(obeys)), "{case}");
        assert_eq!(answer.is_vacuous, runs.is_empty(), "{case}");
        assert_eq!(
            answer.witness.is_some(),
            answer.holds == Some(false),
            "{case}"
        );
        if let Some(witness) = &answer.witness {
            let steps = witness.run.steps.iter();
            let done = steps.filter_map(|&step| ends(model, step)).collect();
            assert!(runs.contains(&done) && !obeys(&done), "{case}");
        }
        count(
            answer.witness.is_none(),
            answer.is_vacuous,
            answer.method.unwrap(),
        );
    }
}

#[test]
fn rules_agree_with_a_listing_of_runs() {
    let mut seen = Vec::new();
    for seed in cases(600) {
        let rng = &mut Rng::with_seed(seed);
        let model = match seed % 3 {
            0 => super::arbitrary_net(rng),
            1 => model("a.xrl", &routes::arbitrary(rng, 7).to_route()),
            _ => model("a.dot", &arbitrary_graph(rng)),
        };
        check_rules(&model, rng, |holds, is_vacuous, method| {
            seen.push((holds, is_vacuous, method))
        });
    }
    for method in [Method::StateSpace, Method::Instances] {
        for (holds, is_vacuous) in [(true, true), (true, false), (false, false)] {
            let kind = (holds, is_vacuous, method);
            assert!(
                seen.iter().filter(|&&it| it == kind).count() > 10,
                "{kind:?}"
            );
        }
    }
}

#[test]
fn two_hundred_parallel_branches_need_no_state() {
    let branch = |n| {
        format!(
            "x{n} [kind=xor]; m{n} [kind=xor]; f -> x{n} -> yes{n} -> m{n} -> j; x{n} -> no{n} -> m{n};"
        )
    };
    let branches: String = (0..200).map(branch).collect();
    let text = format!(
        "digraph {{ s [kind=start]; e [kind=end]; f [kind=and]; j [kind=and]; s -> f; j -> e; {branches} }}"
    );
    let model = model("wide.dot", &text);
    for (rule, holds) in [
        ("one_of(yes7, no7)", true),
        ("exclusive(yes7, no199)", false),
    ] {
        let answer = ask(&model, rule);
        assert_eq!((answer.holds, answer.states), (Some(holds), 0), "{rule}");
    }
}
