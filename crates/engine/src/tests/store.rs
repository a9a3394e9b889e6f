//! The store under contention: more threads than cores, and tasks that all bring the same markings.

use std::collections::HashMap;

use fastrand::Rng;
use joinwise_net::Budget;
use joinwise_testkit::cases;
use rayon::prelude::*;

use super::pool;
use crate::packed::NO_TRANSITION;
use crate::store::{Candidates, Store, hash};
use crate::tuning::SHARDS;

/// For each batch and each of its tasks, some markings.
type Load = Vec<Vec<Vec<Vec<u64>>>>;

fn load(words: usize, rng: &mut Rng) -> Load {
    let mut marking = |batch: u64| {
        // Later batches draw from more markings, so each has old ones, new ones and duplicates.
        let number = rng.u64(..400 << batch);
        let mut marking = vec![0; words];
        marking[number as usize % words] = number.rotate_left(number as u32 % 3 * 27);
        marking
    };
    let mut batch = |batch| {
        let task = |_| (0..300).map(|_| marking(batch)).collect();
        (0..12).map(task).collect()
    };
    (0..8).map(&mut batch).collect()
}

/// Each marking arrives by the number of its task.
fn fill(words: usize, load: &Load) -> Store {
    let (mut store, budget) = (
        Store::new(words, [12, 300, 70_000][words % 3]),
        &Budget::unlimited(),
    );
    for marking in &load[0][0] {
        store.insert(marking, 0, budget).unwrap();
    }
    let mut new_states = Vec::new();
    for batch in load {
        let gather = |(task, markings): (usize, &Vec<Vec<u64>>)| {
            let mut candidates = Candidates::default();
            (markings.iter()).for_each(|marking| candidates.push(marking, task as u32));
            candidates
        };
        let tasks: Vec<_> = batch.par_iter().enumerate().map(gather).collect();
        let tasks: Vec<_> = tasks.iter().collect();
        store.insert_all(&tasks, &mut new_states, budget).unwrap();
    }
    store
}

#[test]
fn every_marking_is_stored_once_under_the_same_number_on_every_thread_count() {
    let pools = [1, 2, 5, 16].map(pool);
    for seed in cases(6) {
        let words = 1 + seed as usize % 6;
        let load = load(words, &mut Rng::with_seed(seed));
        let mut first_arrivals = HashMap::new();
        for (task, markings) in load.iter().flat_map(|batch| batch.iter().enumerate()) {
            for marking in markings {
                first_arrivals.entry(marking).or_insert(task as u32);
            }
        }
        let stores = pools.each_ref().map(|it| it.install(|| fill(words, &load)));
        for store in &stores {
            assert_eq!(store.len(), first_arrivals.len());
            assert!(store.markings() == stores[0].markings(), "seed {seed}");
            for (&marking, &arrival) in &first_arrivals {
                let state = store.find(marking, hash(marking)).unwrap() as usize;
                assert_eq!(store.marking(state), marking);
                assert_eq!(store.arrival(state), arrival);
            }
        }
    }
}

#[test]
fn markings_with_one_tag_and_one_shard_stay_apart() {
    let mut seen = HashMap::new();
    let key = |number| (hash(&[number]) >> 32, hash(&[number]) as usize % SHARDS);
    let (one, twin) = (100..)
        .find_map(|number| Some((seen.insert(key(number), number)?, number)))
        .unwrap();
    for tasks in [vec![vec![one, twin]], vec![vec![one], vec![twin]]] {
        let task = |numbers: Vec<u64>| numbers.into_iter().map(|it| vec![it]).collect();
        let batches = std::iter::once((0..10).collect()).chain(tasks);
        let store = fill(1, &batches.map(|numbers| vec![task(numbers)]).collect());
        let found = [one, twin].map(|it| store.find(&[it], hash(&[it])));
        assert_eq!((store.len(), found), (12, [Some(10), Some(11)]));
    }
}

#[test]
fn the_last_transition_and_none_are_told_apart_at_every_width() {
    for transitions in [1, 255, 256, 65_535, 65_536, 1 << 31] {
        let (mut store, arrivals) = (
            Store::new(1, transitions),
            [transitions as u32 - 1, NO_TRANSITION, 0],
        );
        for (marking, arrival) in (0..).zip(arrivals) {
            store
                .insert(&[marking], arrival, &Budget::unlimited())
                .unwrap();
        }
        assert_eq!([0, 1, 2].map(|state| store.arrival(state)), arrivals);
    }
}
