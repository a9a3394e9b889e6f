//! The stated limits on input. Each lies far above real use, and past one a file is invalid.

use joinwise_model::{Finding, Invalid, Kind, Span, wording};
use joinwise_net::{Budget, Limit, Tokens};

pub const FILE_BYTES: usize = 256 << 20;
/// Of XML elements, JSON values, DOT subgraphs and formulas.
pub const NESTING: usize = 1_000;
/// The nodes of one model, and the places and transitions of its net together.
pub const NODES: usize = 2_000_000;
/// The arcs with which a translation empties its scopes, or waits until they are empty.
pub const SCOPE_ARCS: usize = 100_000_000;
/// A stored token count, a capacity, or the summed weight between a place and a transition.
pub const TOKENS: u32 = 1_000_000_000;
/// The start or final markings of one net, times its places.
pub const MARKING_ENTRIES: usize = 100_000_000;

pub fn oversized_file() -> Finding {
    let message = format!(
        "the file is past the size limit of {} MiB",
        FILE_BYTES >> 20
    );
    Finding::error(Kind::Limit, message)
}

pub fn check_nesting(depth: usize, span: Span) -> Result<(), Invalid> {
    check(depth, NESTING, span, "levels of nesting")
}

pub fn check_nodes(count: usize, span: Span) -> Result<(), Invalid> {
    check(count, NODES, span, "nodes")
}

pub(crate) fn check_scope_arcs(count: usize, span: Span) -> Result<(), Invalid> {
    check(count, SCOPE_ARCS, span, "reset and inhibitor arcs")
}

pub(crate) fn check_tokens(count: u64, span: Span) -> Result<Tokens, Invalid> {
    let count = Tokens::try_from(count).unwrap_or(Tokens::MAX);
    let what = "tokens in a place or on an arc";
    check(count as usize, TOKENS as usize, span, what).map(|()| count)
}

pub(crate) fn check_markings(markings: usize, places: usize, span: Span) -> Result<(), Invalid> {
    let what = "places in all its start or final markings together";
    check(markings.saturating_mul(places), MARKING_ENTRIES, span, what)
}

/// Asks the budget once in a few thousand `steps`, which the caller counts.
pub(crate) fn check_budget(budget: &Budget, steps: usize, span: Span) -> Result<(), Invalid> {
    if !(steps + 1).is_multiple_of(4096) {
        return Ok(());
    }
    budget.check().map_err(|limit| over_budget(limit, span))
}

/// Call this before the memory is taken in one go.
pub(crate) fn check_room(budget: &Budget, bytes: usize) -> Result<(), Invalid> {
    if bytes < 1 << 20 {
        return Ok(());
    }
    let room = budget.check_room_for(bytes);
    room.map_err(|limit| over_budget(limit, Span::default()))
}

pub(crate) fn over_budget(limit: Limit, span: Span) -> Invalid {
    let mut invalid = Invalid::too_large(span, limit.to_string());
    invalid.0.limit = Some(limit);
    invalid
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
