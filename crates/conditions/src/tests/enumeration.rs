//! The solver against the evaluator, run on every assignment of a grid of values.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{parsed, split_of};
use crate::value::decimal;
use crate::{Condition, Group, Value};

fn pick<'a>(rng: &mut Rng, options: &[&'a str]) -> &'a str {
    options[rng.usize(..options.len())]
}

fn expression(rng: &mut Rng, is_feel: bool, depth: usize) -> String {
    let equality = pick(rng, &[if is_feel { "=" } else { "==" }, "!="]);
    let relation = pick(rng, &[equality, "<", "<=", ">", ">="]);
    match rng.u8(if depth == 0 { 0..4 } else { 0..9 }) {
        0 => format!("x {relation} {}", pick(rng, &["0", "1", "y", "null"])),
        1 => format!("{} {relation} y", pick(rng, &["0", "2", "x"])),
        2 => format!("s {equality} {}", pick(rng, &["\"a\"", "\"\"", "null"])),
        3 if is_feel => pick(rng, &["b", "b = false", "b != null"]).to_owned(),
        3 => pick(rng, &["b", "b != false", "empty b", "empty s", "empty x"]).to_owned(),
        4 => format!("not({})", expression(rng, is_feel, depth - 1)),
        _ => {
            let [left, right] = [(); 2].map(|()| expression(rng, is_feel, depth - 1));
            format!("({left} {} {right})", pick(rng, &["and", "or"]))
        }
    }
}

/// Each set of flows that is true for some values.
fn true_sets(conditions: &[Condition]) -> BTreeSet<Vec<usize>> {
    let with_null = |values: Vec<Value>| [vec![Value::Null], values].concat();
    let numbers = "-2 -1 0 0.3 0.6 1 1.3 1.6 2 3 4"
        .split(' ')
        .filter_map(decimal);
    let numbers = with_null(numbers.map(Value::Number).collect());
    let texts = with_null(["", "a", "b"].map(|it| Value::Text(it.to_owned())).into());
    let flags = with_null([false, true].map(Value::Boolean).into());
    let mut sets = BTreeSet::new();
    for (x, y) in numbers
        .iter()
        .flat_map(|x| numbers.iter().map(move |y| (x, y)))
    {
        for (s, b) in texts.iter().flat_map(|s| flags.iter().map(move |b| (s, b))) {
            let value_of = |name: &str| match name {
                "x" => x,
                "y" => y,
                "s" => s,
                _ => b,
            };
            let flows = 0..conditions.len();
            sets.insert(
                flows
                    .filter(|&at| conditions[at].holds(&value_of))
                    .collect(),
            );
        }
    }
    sets
}

fn allows(groups: &[Group], set: &[usize]) -> bool {
    groups.iter().all(|group| {
        group.choices.iter().any(|choice| {
            let mut fixed = group
                .flows
                .iter()
                .filter(|it| !choice.optional.contains(it));
            fixed.all(|flow| set.contains(flow) == choice.taken.contains(flow))
        })
    })
}

#[test]
fn every_answer_agrees_with_trying_all_values() {
    const FLOWS: usize = 4;
    let (mut dead, mut gaps) = (0, 0);
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let is_feel = rng.bool();
        let mut texts = [(); FLOWS].map(|()| expression(&mut rng, is_feel, 2));
        // A variable with no type might be a string, which the grid does not try.
        texts[0] = format!("{} and (x < 0 or y < 0 or b or true)", texts[0]);
        let texts = texts.map(|it| {
            if is_feel {
                format!("={it}")
            } else {
                format!("${{{it}}}")
            }
        });
        let conditions = parsed(&texts);
        let sets = true_sets(&conditions);
        let mut split = split_of(&conditions).expect("it is small");
        for flow in 0..FLOWS {
            let is_dead = !sets.iter().any(|set| set.first() == Some(&flow));
            let found = split.shadows(flow).map(|it| it.is_some());
            assert_eq!(found, Ok(is_dead), "{texts:?}");
            dead += usize::from(is_dead);
        }
        let has_gap = split.gap().expect("its values are confirmed").is_some();
        assert!(!has_gap || sets.contains(&Vec::new()), "{texts:?}");
        gaps += usize::from(has_gap);
        let (mut outcomes, mut compatible) = (Vec::new(), Vec::new());
        for part in split.independent_parts() {
            outcomes.extend(split.outcomes(&part));
            compatible.extend(split.compatible_sets(&part));
        }
        for bits in 0..1 << FLOWS {
            let set: Vec<usize> = (0..FLOWS).filter(|at| bits >> at & 1 == 1).collect();
            assert_eq!(allows(&outcomes, &set), sets.contains(&set), "{texts:?}");
            let is_within = |larger: &Vec<usize>| set.iter().all(|it| larger.contains(it));
            let is_compatible = sets.iter().any(is_within);
            assert_eq!(
                allows(&compatible, &set),
                is_compatible,
                "{texts:?} {set:?}"
            );
        }
    }
    assert!(dead > 50 && gaps > 20, "{dead} dead flows, {gaps} gaps");
}
