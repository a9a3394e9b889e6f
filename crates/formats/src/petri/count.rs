//! Token counts and weights as they are written.

use joinwise_model::{Invalid, Span, wording};
use joinwise_net::Tokens;

use crate::limits;

/// `what` names the number in a message.
pub(crate) fn parse_count(text: &str, what: &str, span: Span) -> Result<Tokens, Invalid> {
    match whole_number(text) {
        Some(count) => limits::check_tokens(count, span),
        None => Err(refusal(text, what, "a whole number of 0 or more", span)),
    }
}

pub(crate) fn parse_weight(text: &str, span: Span) -> Result<Tokens, Invalid> {
    match whole_number(text) {
        Some(weight @ 1..) => limits::check_tokens(weight, span),
        _ => Err(refusal(text, "weight", "a positive whole number", span)),
    }
}

/// "2.0" is 2, but "2.000" is two thousand in much of the world, so it is no number here.
fn whole_number(text: &str) -> Option<u64> {
    let text = text.trim();
    let unsigned = text.strip_prefix('+').unwrap_or(text);
    let digits = unsigned.strip_suffix(".0").unwrap_or(unsigned);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u64::MAX))
}

fn refusal(text: &str, what: &str, wanted: &str, span: Span) -> Invalid {
    let shown: String = text.chars().take(40).collect();
    let message = format!("the {what} {} is not {wanted}", wording::quote(&shown));
    Invalid::syntax(span, message)
}
