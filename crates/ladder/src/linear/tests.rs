//! Each method against trying all small vectors.

use fastrand::Rng;
use joinwise_net::Budget;
use joinwise_net::effort::Effort;
use joinwise_testkit::cases;

use super::*;

const VARIABLES: usize = 4;

fn rows(rng: &mut Rng, count: usize, width: usize) -> Vec<Row> {
    let factor = |rng: &mut Rng| if rng.bool() { rng.i128(-2..=2) } else { 0 };
    let mut row = |_| (0..width).map(|at| (at, factor(rng))).collect();
    (0..count).map(&mut row).collect()
}

/// All vectors with entries from 0 to `most`.
fn grid(most: i128) -> impl Iterator<Item = [i128; VARIABLES]> {
    let side = most + 1;
    (0..side.pow(VARIABLES as u32)).map(move |n| [0, 1, 2, 3].map(|at| n / side.pow(at) % side))
}

fn value(row: &Row, point: &[i128]) -> i128 {
    row.terms().iter().map(|&(at, it)| it * point[at]).sum()
}

#[test]
fn the_simplex_method_finds_the_least_sum_for_one_right_side_after_another() {
    let (budget, mut solved, mut conflicts) = (Budget::unlimited(), 0, 0);
    for seed in cases(300) {
        let rng = &mut Rng::with_seed(seed);
        let relations = [Relation::AtLeast, Relation::Equal];
        let constraints: Vec<_> = (rows(rng, 3, VARIABLES).into_iter())
            .map(|row| (row, relations[rng.usize(..2)]))
            .collect();
        let mut simplex = Simplex::new(VARIABLES, constraints.clone());
        for _ in 0..4 {
            let sides = [(); 3].map(|()| rng.i128(-2..=2));
            let meets = |point: &[i128], index: usize| match &constraints[index] {
                (row, Relation::AtLeast) => value(row, point) >= sides[index],
                (row, Relation::Equal) => value(row, point) == sides[index],
            };
            match simplex
                .solve(&sides, &mut Effort::new(1 << 20, &budget))
                .unwrap()
            {
                Solution::Conflict(among) => {
                    assert!(
                        !grid(4).any(|point| among.iter().all(|&it| meets(&point, it))),
                        "{seed}"
                    );
                    conflicts += 1;
                }
                Solution::Least(values) => {
                    // Rounding up adds less than one to each.
                    let floor: i128 = values.iter().map(|it| it.1 - 1).sum();
                    let solutions = grid(4).filter(|point| (0..3).all(|it| meets(point, it)));
                    if let Some(least) = solutions.map(|it| it.iter().sum::<i128>()).min() {
                        assert!(floor < least || least == 0 && values.is_empty(), "{seed}");
                        solved += 1;
                    }
                }
            }
        }
    }
    assert!(solved > 200 && conflicts > 200, "{solved} {conflicts}");
}

#[test]
fn rays_are_the_solutions_with_the_fewest_variables_and_cover_the_cone() {
    let budget = Budget::unlimited();
    for seed in cases(150) {
        let effort = &mut Effort::new(1 << 20, &budget);
        let equations = rows(&mut Rng::with_seed(seed), 2, VARIABLES);
        // No determinant of two such equations is larger.
        let solutions = grid(8).filter(|point| equations.iter().all(|it| value(it, point) == 0));
        let support =
            |point: [i128; VARIABLES]| (0..4).map(|at| u8::from(point[at] > 0) << at).sum();
        let mut supports: Vec<u8> = solutions.map(support).filter(|&it| it > 0).collect();
        supports.sort_unstable();
        supports.dedup();
        let is_minimal = |&set: &u8| supports.iter().all(|&it| it == set || it & set != it);
        let minimal: Vec<u8> = supports.iter().copied().filter(is_minimal).collect();

        let columns = Row::transposed(&equations, VARIABLES);
        for most in [1, 8] {
            let rays = extreme_rays(&columns, 2, most, effort).unwrap();
            let points = rays
                .minimal
                .iter()
                .map(|ray| [0, 1, 2, 3].map(|at| ray.factor(at)));
            assert!(
                points
                    .clone()
                    .all(|it| equations.iter().all(|row| value(row, &it) == 0))
            );
            let mut found: Vec<u8> = points.map(support).collect();
            found.sort_unstable();
            assert!(found.iter().all(|it| minimal.contains(it)), "{seed}");
            assert_eq!(rays.is_complete, minimal.len() <= most, "{seed}");
            assert!(!rays.is_complete || found == minimal, "{seed}");
        }
        let zero = (0..VARIABLES).filter(|at| minimal.iter().all(|set| set >> at & 1 == 0));
        assert_eq!(
            always_zero(equations, &[], effort),
            Ok(zero.collect()),
            "{seed}"
        );
    }
}

#[test]
fn a_whole_combination_is_found_and_parity_refutes_one() {
    let budget = Budget::unlimited();
    for seed in cases(300) {
        let (rng, effort) = (
            &mut Rng::with_seed(seed),
            &mut Effort::new(1 << 20, &budget),
        );
        let vectors = rows(rng, VARIABLES, 3);
        let times = [(); VARIABLES].map(|()| rng.i128(-9..=9));
        let entries = Row::transposed(&vectors, 3);
        let sum: Row = entries
            .iter()
            .map(|it| value(it, &times))
            .enumerate()
            .collect();
        assert_eq!(
            is_whole_combination(sum.clone(), vectors.clone(), effort),
            Ok(true)
        );
        let doubled = vectors.iter().map(|it| it.plus(1, it, 1).unwrap());
        let odd = sum
            .plus(2, &Row::from_iter([(rng.usize(..3), 1)]), 1)
            .unwrap();
        assert_eq!(is_whole_combination(odd, doubled, effort), Ok(false));
    }
}
