//! Whether a vector is a sum of others, each taken a whole number of times, of either sign.
//!
//! Adding a multiple of one vector to another leaves their sums the same. So Euclid's algorithm, on
//! the first entries of two vectors that begin at one position, ends with vectors that all begin at
//! different ones. Only one of those can supply the target's first entry, and so on.

use hashbrown::HashMap;
use joinwise_net::Limit;
use joinwise_net::effort::Effort;

use super::Row;

pub(crate) fn is_whole_combination(
    mut target: Row,
    vectors: impl IntoIterator<Item = Row>,
    effort: &mut Effort,
) -> Result<bool, Limit> {
    let mut beginning_at = HashMap::<usize, Row>::new();
    // Leaves the remainder at `position`, and says whether there is one.
    let mut divide = |vector: &mut Row, by: &Row, position| {
        effort.spend(4 * (vector.len() + by.len()))?;
        *vector = vector.plus(1, by, -(vector.factor(position) / by.factor(position)))?;
        Ok::<_, Limit>(vector.factor(position) != 0)
    };
    for mut vector in vectors {
        while let Some(&(position, _)) = vector.terms().first() {
            let Some(known) = beginning_at.get_mut(&position) else {
                beginning_at.insert(position, vector);
                break;
            };
            if divide(&mut vector, known, position)? {
                std::mem::swap(&mut vector, known);
            }
        }
    }
    while let Some(&(position, _)) = target.terms().first() {
        match beginning_at.get(&position) {
            Some(known) if !divide(&mut target, known, position)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}
