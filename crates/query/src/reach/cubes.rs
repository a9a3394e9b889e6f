//! A proposition as alternatives, each of which a transition can test with its arcs.
//!
//! What arcs cannot test is taken to hold. So wherever the proposition is true some cube is, but
//! not always the other way round.

use joinwise_net::effort::query::MOST_CUBES;
use joinwise_net::{PlaceId, Transition};

use crate::formula::{Comparison, Formula};
use crate::monitored::{Monitored, Test};

#[derive(Clone, Default)]
pub(super) struct Cube {
    /// Only read and inhibitor arcs.
    pub tests: Transition,
    pub is_final: bool,
}

/// The cubes of the markings in which `formula` has `value`. `None` if they are too many.
pub(super) fn of(monitored: &Monitored<'_>, formula: &Formula, value: bool) -> Option<Vec<Cube>> {
    let part = |part: &Formula, value| of(monitored, part, value);
    let anywhere = || Some(vec![Cube::default()]);
    match (formula, value) {
        (Formula::Constant(constant), _) if *constant != value => Some(Vec::new()),
        (Formula::Final, true) => Some(vec![Cube {
            is_final: true,
            ..Cube::default()
        }]),
        (Formula::Not(inner), _) => part(inner, !value),
        (Formula::All(parts), true) | (Formula::Any(parts), false) => {
            all(parts.iter().map(|it| part(it, value)))
        }
        (Formula::Any(parts), true) | (Formula::All(parts), false) => {
            any(parts.iter().map(|it| part(it, value)))
        }
        (Formula::AtLeastTwo(parts), true) => {
            let pairs = (0..parts.len()).flat_map(|one| (0..one).map(move |other| [one, other]));
            any(pairs.map(|pair| all(pair.map(|index| part(&parts[index], true)))))
        }
        (Formula::Iff(sides), _) => {
            let given = |left| all([part(&sides[0], left), part(&sides[1], left == value)]);
            // Each side is expanded twice, which nested equivalences would make exponential.
            let is_flat = sides.iter().all(Formula::is_literal);
            if is_flat {
                any([true, false].map(given))
            } else {
                anywhere()
            }
        }
        (Formula::Atom(atom), _) => match &monitored.tests[*atom] {
            Test::Enabled(steps) if value => any(steps.iter().map(|&step| {
                let reads = monitored.net[step].needs().collect();
                testing(Transition {
                    reads,
                    ..Transition::default()
                })
            })),
            Test::Tokens(sets, comparison) => {
                let each = sets.iter().map(|places| tokens(places, *comparison, value));
                if value { any(each) } else { all(each) }
            }
            Test::Enabled(_) => anywhere(),
        },
        _ => anywhere(),
    }
}

fn tokens(places: &[PlaceId], comparison: Comparison, value: bool) -> Option<Vec<Cube>> {
    let (least, most) = comparison.bounds(value);
    let mut tests = Transition::default();
    if let Some(too_many) = most.checked_add(1) {
        tests.inhibitors = places.iter().map(|&place| (place, too_many)).collect();
    }
    if least == 0 {
        return testing(tests);
    }
    // Of several places that hold some tokens together, one holds at least one.
    let least = if places.len() == 1 { least } else { 1 };
    any(places.iter().map(|&place| {
        let reads = vec![(place, least)];
        testing(Transition {
            reads,
            ..tests.clone()
        })
    }))
}

fn testing(tests: Transition) -> Option<Vec<Cube>> {
    let is_final = false;
    Some(vec![Cube { tests, is_final }])
}

fn any(parts: impl IntoIterator<Item = Option<Vec<Cube>>>) -> Option<Vec<Cube>> {
    parts.into_iter().try_fold(Vec::new(), |mut cubes, part| {
        cubes.extend(part?);
        (cubes.len() <= MOST_CUBES).then_some(cubes)
    })
}

fn all(parts: impl IntoIterator<Item = Option<Vec<Cube>>>) -> Option<Vec<Cube>> {
    parts
        .into_iter()
        .try_fold(vec![Cube::default()], |cubes, part| {
            let part = part?;
            any(cubes.iter().map(|left| {
                let both = |right: &Cube| Cube {
                    tests: left.tests.clone().with(&right.tests),
                    is_final: left.is_final || right.is_final,
                };
                Some(part.iter().map(both).collect())
            }))
        })
}
