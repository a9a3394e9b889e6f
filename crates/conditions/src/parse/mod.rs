//! From text to an expression.
//!
//! The tokens are cut at `or`, then at `and`, and each piece is matched against the tests that are
//! understood. So a piece that matches none is opaque by itself, and costs its neighbours nothing.
//! Where something might bind looser than `or`, the cuts could be wrong, and all is one opaque part.

mod comparisons;
mod tokens;

use crate::Value;
use crate::expression::{Condition, Dialect, Expression};
pub(crate) use tokens::Token;

/// A longer condition is opaque.
pub const MOST_BYTES: usize = 20_000;
/// So is one with deeper brackets.
pub const MOST_NESTING: usize = 100;

impl Condition {
    /// `is_feel` says that the file names FEEL as the language, which needs no leading `=` then.
    pub fn parse(text: &str, is_feel: bool) -> Self {
        let (dialect, body) = unwrap(text.trim(), is_feel);
        let is_label = |word| dialect == Dialect::Script && body.eq_ignore_ascii_case(word);
        let is_readable = body.len() <= MOST_BYTES && !["yes", "no"].into_iter().any(is_label);
        let expression = match is_readable.then(|| tokens::tokens(body, dialect)).flatten() {
            Some(tokens) => disjunction(&tokens, dialect),
            None => Expression::Opaque(vec![Token::Loose(body.to_owned())]),
        };
        Self {
            expression,
            dialect,
        }
    }
}

fn unwrap(text: &str, is_feel: bool) -> (Dialect, &str) {
    let juel = text.strip_prefix("${").or(text.strip_prefix("#{"));
    if let Some(body) = juel.and_then(|open| open.strip_suffix('}')) {
        (Dialect::Juel, body)
    } else if let Some(body) = text.strip_prefix('=').or(is_feel.then_some(text)) {
        (Dialect::Feel, body)
    } else {
        let statement = text.strip_prefix("return ").unwrap_or(text);
        (Dialect::Script, statement.trim_end_matches(';'))
    }
}

fn disjunction(tokens: &[Token], dialect: Dialect) -> Expression {
    let alternatives = tokens.split(|token| *token == Token::Or);
    let alternatives: Vec<Vec<&[Token]>> = alternatives.map(conjuncts).collect();
    let pieces = || alternatives.iter().flatten();
    // FEEL's engines disagree on where an `in` ends.
    let has_open_in =
        dialect == Dialect::Feel && pieces().count() > 1 && tokens.contains(&Token::In);
    let is_loose = |token: &Token| matches!(token, Token::Loose(_) | Token::Comma);
    if has_open_in || tokens.iter().any(is_loose) || pieces().any(|piece| piece.is_empty()) {
        return Expression::Opaque(tokens.to_vec());
    }
    let conjunction = |pieces: &Vec<&[Token]>| {
        let parts = pieces.iter().map(|piece| negation(piece, dialect));
        joined(parts.collect(), Expression::All)
    };
    joined(
        alternatives.iter().map(conjunction).collect(),
        Expression::Any,
    )
}

/// Cuts at each `and` that does not belong to a `between`.
fn conjuncts(tokens: &[Token]) -> Vec<&[Token]> {
    let mut is_between = false;
    let cuts = |token: &Token| {
        is_between |= *token == Token::Between;
        *token == Token::And && !std::mem::take(&mut is_between)
    };
    tokens.split(cuts).collect()
}

fn joined(parts: Vec<Expression>, join: fn(Vec<Expression>) -> Expression) -> Expression {
    <[Expression; 1]>::try_from(parts).map_or_else(join, |[only]| only)
}

fn negation(tokens: &[Token], dialect: Dialect) -> Expression {
    let run_of =
        |not: Token, from: usize| from + tokens[from..].iter().take_while(|&it| *it == not).count();
    let loose = run_of(Token::LooseNot, 0);
    let tight = run_of(Token::Not, loose);
    let applies = match (&tokens[tight..], dialect) {
        ([Token::Group('(', ..)], Dialect::Feel) => tight == 1,
        (_, Dialect::Feel) => false,
        ([Token::Empty, operand @ ..] | operand, _) => is_primary(operand),
    };
    let nots = if applies { tight } else { loose };
    match &tokens[nots..] {
        [] => Expression::Opaque(tokens.to_vec()),
        rest if nots % 2 == 1 => piece(rest, dialect).negated(),
        rest => piece(rest, dialect),
    }
}

/// A name, literal or bracket, with only calls, indexes and members after it.
fn is_primary(tokens: &[Token]) -> bool {
    let continues = |pair: &[Token]| {
        matches!(
            pair,
            [_, Token::Group(..) | Token::Dot] | [Token::Dot, Token::Name(_)]
        )
    };
    tokens.first().is_some_and(Token::is_operand) && tokens.windows(2).all(continues)
}

fn piece(tokens: &[Token], dialect: Dialect) -> Expression {
    match tokens {
        [Token::Group('(', inner, ')')] => disjunction(inner, dialect),
        [Token::Literal(Value::Boolean(truth))] => Expression::Constant(*truth),
        _ => comparisons::test(tokens, dialect)
            .unwrap_or_else(|| Expression::Opaque(tokens.to_vec())),
    }
}
