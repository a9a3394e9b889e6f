//! What the readers of nets share: building the net, and choosing what soundness means for it.

mod count;
mod departures;
mod draft;
mod notion;

pub(crate) use count::{parse_count, parse_weight};
pub(crate) use draft::{Arc, Draft};
pub(crate) use notion::{Declared, Recorded, default_groups};

#[cfg(test)]
mod tests;
