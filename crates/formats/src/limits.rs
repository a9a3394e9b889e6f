//! The stated limits on input. Each lies far above real use, and past one a file is invalid.

use joinwise_model::{Invalid, Span, wording};

pub const FILE_BYTES: usize = 256 << 20;
/// Of XML elements, JSON values, DOT subgraphs and formulas.
pub const NESTING: usize = 1_000;
/// The nodes of one model, and the places and transitions of its net together.
pub const NODES: usize = 2_000_000;
/// A stored token count, a capacity, or the summed weight between a place and a transition.
pub const TOKENS: u32 = 1_000_000_000;

pub fn check_nesting(depth: usize, span: Span) -> Result<(), Invalid> {
    check(depth, NESTING, span, "levels of nesting")
}

pub fn check_nodes(count: usize, span: Span) -> Result<(), Invalid> {
    check(count, NODES, span, "nodes")
}

fn check(count: usize, limit: usize, span: Span, what: &str) -> Result<(), Invalid> {
    if count <= limit {
        return Ok(());
    }
    let limit = wording::grouped(limit as u64);
    Err(Invalid::too_large(
        span,
        format!("the model is past the limit of {limit} {what}"),
    ))
}
