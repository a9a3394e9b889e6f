//! Gives each slot its height: sequences and long edges are straight, and a split or a join lies
//! in the middle of its branches.
//!
//! Strands are drawn towards their neighbours and pushed apart, by turns.

use joinwise_net::effort::report::HEIGHT_ROUNDS;

use super::lattice::{LEFT, Lattice};
use super::strands::{self, Offset, Strand};

/// Against 1 for the split or join that a strand is a branch of.
const PULL_OF_BRANCHES: f64 = 4.0;
const PULL_OF_A_PARTNER: f64 = 4.0;
/// Keeps parts together that nothing joins.
const PULL_OF_THE_AXIS: f64 = 0.03;
/// An edge that climbs less than this looks like a slip, and is made level if there is room.
const KINK: f64 = 20.0;
/// How much of the gap beside it a strand may take for that.
const LEEWAY: f64 = 5.0;

pub fn of_slots(lattice: &Lattice, columns: &[Vec<usize>]) -> Vec<f64> {
    let (strands, strand_of) = strands::of(&lattice.slots, columns);
    let downwards = strands::from_top_to_bottom(&strands);
    let mut heights = apart(&strands, &downwards, vec![0.0; strands.len()]);
    for _ in 0..HEIGHT_ROUNDS {
        let wishes = (strands.iter().zip(&heights)).map(|(it, &own)| wish(it, own, &heights));
        heights = apart(&strands, &downwards, wishes.collect());
    }
    for (index, strand) in strands.iter().enumerate() {
        heights[index] = without_kink(strand, heights[index], &heights);
    }
    strand_of.iter().map(|&strand| heights[strand]).collect()
}

/// Pushing down and pushing up both keep every distance, and so does the mean of the two.
fn apart(strands: &[Strand], downwards: &[usize], wishes: Vec<f64>) -> Vec<f64> {
    let (mut lowered, mut raised) = (wishes.clone(), wishes);
    for (&from_top, &from_bottom) in downwards.iter().zip(downwards.iter().rev()) {
        lowered[from_top] = lowered[from_top].max(ceiling(&strands[from_top], &lowered));
        raised[from_bottom] = raised[from_bottom].min(floor(&strands[from_bottom], &raised));
    }
    let both = lowered.into_iter().zip(raised);
    both.map(|(low, high)| low.midpoint(high)).collect()
}

/// The least height that the strands above leave it.
fn ceiling(strand: &Strand, heights: &[f64]) -> f64 {
    let limits = strand.above.iter().map(|it| below(it, heights));
    limits.fold(f64::NEG_INFINITY, f64::max)
}

fn floor(strand: &Strand, heights: &[f64]) -> f64 {
    let limits = strand
        .below
        .iter()
        .map(|it| heights[it.strand] - it.distance);
    limits.fold(f64::INFINITY, f64::min)
}

fn below(offset: &Offset, heights: &[f64]) -> f64 {
    heights[offset.strand] + offset.distance
}

/// Its own height counts too, or a split and its branches would swap heights for ever.
fn wish(strand: &Strand, own: f64, heights: &[f64]) -> f64 {
    let (mut sum, mut weights) = (own, 1.0 + PULL_OF_THE_AXIS);
    for ties in strand.ties.iter().filter(|ties| !ties.is_empty()) {
        let weight = if ties.len() > 1 {
            PULL_OF_BRANCHES
        } else {
            1.0
        };
        let [upper, lower] =
            [(ties.len() - 1) / 2, ties.len() / 2].map(|at| below(&ties[at], heights));
        sum += weight * upper.midpoint(lower);
        weights += weight;
    }
    for &partner in strand.partners.iter().flatten() {
        sum += PULL_OF_A_PARTNER * heights[partner];
        weights += PULL_OF_A_PARTNER;
    }
    match strand.gives_way {
        true => (sum / weights)
            .max(ceiling(strand, heights))
            .min(floor(strand, heights)),
        false => sum / weights,
    }
}

/// Level with a neighbour that is nearly so, or with the flow from a boundary event. Those on the
/// left have their last height already.
fn without_kink(strand: &Strand, own: f64, heights: &[f64]) -> f64 {
    let room = ceiling(strand, heights) - LEEWAY..=floor(strand, heights) + LEEWAY;
    let dropped = strand.ties[LEFT].iter().filter(|tie| tie.distance > 0.0);
    let split = strand.partners[LEFT].map(|split| heights[split]);
    let ties = strand.ties.iter().flatten().map(|tie| below(tie, heights));
    let near = (split.into_iter().chain(ties)).filter(|level| (level - own).abs() < KINK);
    let mut levels = near.chain(dropped.map(|tie| below(tie, heights)));
    levels.find(|level| room.contains(level)).unwrap_or(own)
}
