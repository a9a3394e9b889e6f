//! Linear algebra in whole numbers, so that no verdict rests on rounding.
//!
//! A number that outgrows 128 bits ends the work as spent effort does, with
//! [`Limit::States`](joinwise_net::Limit::States).

mod cone;
mod lattice;
mod rays;
mod row;
mod simplex;
#[cfg(test)]
mod tests;

pub use cone::always_zero;
pub(crate) use lattice::is_whole_combination;
pub use rays::{Rays, extreme_rays};
pub use row::Row;
pub(crate) use simplex::{Relation, Simplex, Solution};
