//! Shares out how much one page draws, so that a large folder gives a file that opens at once.
//!
//! Models with a fault come first: the small ones are drawn whole, and the others around their
//! fault, all to the same size. What is left goes to the other models, each whole or not at all.

use joinwise_model::{Report, Verdict};

use crate::draw::node_count;

const NODES_PER_PAGE: usize = 16_000;
/// A smaller excerpt shows too little to be worth drawing.
const LEAST_EXCERPT: usize = 24;
/// No drawing is larger than this, whatever its allowance.
const LARGEST: usize = crate::draw::MOST_NODES;

/// How many nodes each report may draw; zero for no drawing.
pub fn share(reports: &[&Report]) -> Vec<usize> {
    let needs = reports.iter().map(|report| {
        let nodes = report
            .model
            .as_ref()
            .map_or(0, |model| node_count(&model.elements));
        (nodes.min(LARGEST), report.verdict != Verdict::Sound)
    });
    divide(&needs.collect::<Vec<_>>(), NODES_PER_PAGE)
}

/// A need is a number of nodes, and whether the model has a fault. Faults come first in the list.
fn divide(needs: &[(usize, bool)], total: usize) -> Vec<usize> {
    let faulty = || needs.iter().filter(|(_, is_faulty)| *is_faulty);
    let fits = |level: &usize| faulty().map(|(nodes, _)| nodes.min(level)).sum::<usize>() <= total;
    let level = (LEAST_EXCERPT..=LARGEST)
        .take_while(fits)
        .last()
        .unwrap_or(LEAST_EXCERPT);
    let mut left = total;
    let allowances = needs.iter().map(|&(nodes, is_faulty)| {
        let allowance = if is_faulty { level } else { LARGEST };
        left.checked_sub(nodes.min(allowance)).map_or(0, |rest| {
            left = rest;
            allowance
        })
    });
    allowances.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_faulty_models_share_what_the_small_ones_leave() {
        let needs = [(30, true), (500, true), (900, true), (10, false)];
        assert_eq!(divide(&needs, 230), [100, 100, 100, 0]);
    }

    #[test]
    fn a_sound_model_is_drawn_whole_or_not_at_all() {
        let needs = [(50, true), (60, false), (40, false)];
        assert_eq!(divide(&needs, 100), [LARGEST, 0, LARGEST]);
    }

    #[test]
    fn the_last_of_too_many_faulty_models_get_no_drawing() {
        assert_eq!(
            divide(&[(100, true); 3], 50),
            [LEAST_EXCERPT, LEAST_EXCERPT, 0]
        );
    }
}
