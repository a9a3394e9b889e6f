//! The minimal non-negative ways to combine vectors to zero, by Farkas' algorithm.
//!
//! A combination is *minimal* if no other uses only some of its vectors. Begin with each vector
//! alone, and cancel one position after the other: keep the combinations that are zero there, and add
//! each one that is positive to each one that is negative. Such a sum is minimal unless a third
//! combination uses only vectors of those two (Martínez and Silva).
//!
//! There can be exponentially many. So each position makes only a limited number of sums. The test
//! may then miss its third combination, and the results are checked by their rank instead.

use fixedbitset::FixedBitSet;
use joinwise_net::Limit;
use joinwise_net::effort::Effort;

use super::Row;

pub struct Rays {
    /// How often each vector is taken, in lowest terms. The shortest come first.
    pub minimal: Vec<Row>,
    pub is_complete: bool,
}

struct Combination {
    /// Its sum at each position, and then how often it takes each vector.
    row: Row,
    uses: FixedBitSet,
}

/// Up to `most` of them. The vectors have `positions` entries.
pub fn extreme_rays(
    vectors: &[Row],
    positions: usize,
    most: usize,
    effort: &mut Effort,
) -> Result<Rays, Limit> {
    let words = 1 + vectors.len() / 64;
    effort.spend(8 * words * vectors.len())?;
    let alone = |(index, vector): (usize, &Row)| {
        let mut uses = FixedBitSet::with_capacity(vectors.len());
        uses.insert(index);
        let terms = vector.terms().iter().copied();
        let row = terms.chain([(positions + index, 1)]).collect();
        Combination { row, uses }
    };
    let mut all: Vec<Combination> = vectors.iter().enumerate().map(alone).collect();
    let mut is_complete = true;
    while let Some(position) = cheapest_position(&all, positions, effort)? {
        let side = |sign| {
            let has_sign = |it: &&Combination| it.row.factor(position).signum() == sign;
            all.iter().filter(has_sign).collect::<Vec<_>>()
        };
        let (gaining, losing, mut sums) = (side(1), side(-1), Vec::new());
        let room = (gaining.len() + losing.len()).max(2 * most);
        for (one, other) in
            (gaining.iter()).flat_map(|&one| losing.iter().map(move |&it| (one, it)))
        {
            if sums.len() == room {
                is_complete = false;
                break;
            }
            effort.spend(all.len() * words.div_ceil(4) + 4 * (one.row.len() + other.row.len()))?;
            let uses = &one.uses | &other.uses;
            let mut within = all.iter().filter(|it| it.uses.is_subset(&uses));
            if within.nth(2).is_none() {
                let row = other.row.without(position, &one.row)?;
                sums.push(Combination { row, uses });
            }
        }
        all.retain(|it| it.row.factor(position) == 0);
        all.extend(sums);
    }
    let counts = |it: &Combination| {
        let terms = it.row.terms().iter();
        terms.map(|term| (term.0 - positions, term.1)).collect()
    };
    let mut found: Vec<Row> = all.iter().map(counts).collect();
    found.sort_by(|one, other| (one.len(), one).cmp(&(other.len(), other)));
    found.dedup();
    let mut minimal = Vec::new();
    for ray in found {
        if minimal.len() == most {
            is_complete = false;
            break;
        }
        let used = || ray.variables().map(|index| vectors[index].clone());
        if is_complete || rank(used().collect(), effort)? + 1 == ray.len() {
            minimal.push(ray);
        }
    }
    Ok(Rays {
        minimal,
        is_complete,
    })
}

/// Of the positions that are not yet zero, the one whose cancelling leaves the fewest combinations.
fn cheapest_position(
    all: &[Combination],
    positions: usize,
    effort: &mut Effort,
) -> Result<Option<usize>, Limit> {
    effort.spend(positions + 4 * all.len())?;
    let mut signs = vec![[0_i64; 2]; positions];
    for it in all {
        for &(position, factor) in it.row.terms().iter().take_while(|it| it.0 < positions) {
            signs[position][usize::from(factor > 0)] += 1;
        }
    }
    let open = (0..positions).filter(|&position| signs[position] != [0, 0]);
    Ok(open.min_by_key(|&position| {
        let [losing, gaining] = signs[position];
        losing * gaining - losing - gaining
    }))
}

fn rank(mut vectors: Vec<Row>, effort: &mut Effort) -> Result<usize, Limit> {
    let mut rank = 0;
    while let Some(mut pivot) = vectors.pop() {
        if let Some(&(position, _)) = pivot.terms().first() {
            rank += 1;
            pivot.orient(position);
            for other in &mut vectors {
                effort.spend(other.eliminate(position, &pivot)?)?;
            }
        }
    }
    Ok(rank)
}
